//! `kibitz calibrate`, and what `--calibration` does.

use crate::common::*;

/// A set that the nets get wrong: White's pieces are the darker ones.
const NEGATIVE: &str = "negate";

fn calibrate(folder: &Folder, arguments: &[&str]) -> std::process::Command {
    let mut command = folder.kibitz(&["calibrate", "--out", "set.json"]);
    command.args(arguments);
    command
}

#[test]
fn a_set_that_is_misread_is_read_rightly_once_learnt() {
    let folder = Folder::new();
    let (start, later) = (folder.photo("start.png", 0, NEGATIVE), folder.photo("later.png", 20, NEGATIVE));
    let corners = &folder.readings(&[folder.photo("plain.png", 0, "null")])[0]["corners"];
    let white = if corners[0][0].as_f64() < corners[3][0].as_f64() { "left" } else { "right" };
    assert_ne!(folder.readings(&[later])[0]["fen"], MIDDLE);
    succeeds(&mut calibrate(&folder, &[start, "--white-side", white]));
    assert_eq!(folder.readings(&[later, "--calibration", "set.json"])[0]["fen"], MIDDLE);
    assert!(folder.read("set.json").len() < 300_000);
    // The squares' colours are swapped too, so the board looks mirrored until a queen moves.
    folder
        .ffmpeg(&clip("demo"), &format!("-t {} -vf scale=640:360,{NEGATIVE} -preset ultrafast a.mp4", calm_after(10)));
    assert_eq!(folder.watch("a.mp4", &["--calibration", "set.json"]), ["e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 *"]);
}

#[test]
fn kings_and_queens_are_learnt_rightly_from_a_mirrored_picture() {
    let folder = Folder::new();
    succeeds(&mut calibrate(&folder, &[folder.photo("start.png", 0, "hflip")]));
    let later = folder.photo("later.png", 20, "null");
    assert_eq!(folder.readings(&[later, "--calibration", "set.json"])[0]["fen"], MIDDLE);
}

#[test]
fn a_set_is_learnt_from_the_first_seconds_of_a_video() {
    let folder = Folder::new();
    let output = succeeds(&mut calibrate(&folder, &["demo"]));
    assert!(String::from_utf8_lossy(&output.stdout).contains("from 2 pictures"));
    assert_eq!(folder.readings(&[folder.photo("end.jpg", 33, "null"), "--calibration", "set.json"])[0]["fen"], MATE);
}

#[test]
fn any_other_position_is_refused_and_nothing_is_written() {
    let folder = Folder::new();
    let (start, moved) = (folder.photo("start.jpg", 0, "null"), folder.photo("moved.jpg", 1, "null"));
    let refusal = fails(&mut calibrate(&folder, &[start, moved]), 1);
    assert!(refusal.contains("moved.jpg: this is not the start position") && refusal.contains("e4"), "{refusal}");
    assert!(
        fails(&mut calibrate(&folder, &[folder.photo("end.jpg", 33, "null")]), 1).contains("not the start position")
    );
    assert!(!folder.path("set.json").exists());
    assert!(fails(&mut folder.kibitz(&["calibrate", start, "--out", start]), 1).contains("is not a learnt set"));
}

/// tests/set-format-1.json must never be made afresh: it stands for the files that users keep.
#[test]
fn a_file_of_format_one_opens_as_saved_or_edited_and_others_are_explained() {
    let (folder, stored) = (Folder::new(), include_str!("../set-format-1.json"));
    let read = ["read", folder.photo("end.jpg", 33, "null"), "--calibration", "set.json"];
    let pretty = serde_json::to_string_pretty(&stored.parse::<serde_json::Value>().unwrap()).unwrap();
    for text in [stored.into(), format!("\u{feff}{}\r\n\r\n", pretty.replace('\n', "\r\n"))] {
        folder.write("set.json", text);
        assert_eq!(folder.readings(&read[1..])[0]["fen"], MATE);
    }
    let damaged = [
        (stored.replace("\"format\":1", "\"format\":2"), "newer Kibitz"),
        (stored[..stored.len() / 2].into(), "kibitz calibrate"),
        (stored.replace("/9j/", "AAAA"), "damaged"),
        (r#"{"format":1,"game":"chess","views":[]}"#.into(), "from 1 to 4 views"),
    ];
    for (text, cause) in damaged {
        folder.write("set.json", text);
        assert!(fails(&mut folder.kibitz(&read), 1).contains(cause), "{cause}");
    }
}
