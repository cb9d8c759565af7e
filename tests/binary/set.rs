//! `--game set`.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use crate::common::*;
use crate::poor_pictures::BANDS;

/// Events with their cards. Cards may be dealt in any number of events.
fn lines<'a>(events: impl IntoIterator<Item = &'a Value>) -> Vec<(String, BTreeSet<String>)> {
    let mut lines: Vec<(String, BTreeSet<String>)> = Vec::new();
    for event in events.into_iter().filter(|event| event["cards"].is_array()) {
        let kind = format!("{} {}", event["event"], event["set"]);
        match lines.last_mut() {
            Some(last) if last.0 == kind => last.1.extend(cards(event)),
            _ => lines.push((kind, cards(event))),
        }
    }
    lines
}

fn cards(holder: &Value) -> BTreeSet<String> {
    let name = |card: &Value| card.get("card").unwrap_or(card).as_str().unwrap().to_string();
    holder["cards"].as_array().unwrap().iter().map(name).collect()
}

fn played() -> Vec<Value> {
    serde_json::from_slice(&std::fs::read(Path::new(&clip("set")).with_file_name("truth.json")).unwrap()).unwrap()
}

pub fn is_logged_exactly(folder: &Folder, clip: &Path) -> bool {
    let truth: Vec<Value> = serde_json::from_slice(&std::fs::read(clip.with_file_name("truth.json")).unwrap()).unwrap();
    lines(&logged(folder)) == lines(&truth)
}

fn logged(folder: &Folder) -> Vec<Value> {
    folder.read("game.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The first deal, through any ffmpeg filter.
pub fn photo<'a>(folder: &Folder, name: &'a str, filter: &str) -> &'a str {
    folder.ffmpeg(&clip("set"), &format!("-vf {filter} -frames:v 1 -q:v 2 {name}"));
    name
}

#[test]
fn the_demo_is_logged_exactly_and_replays() {
    let folder = Folder::new();
    let watch = ["watch", "demo", "--game", "SET", "--headless", "--log", "game.jsonl", "--players", "Zoë, Bo"];
    let printed = String::from_utf8(succeeds(&mut folder.kibitz(&watch)).stdout).unwrap();
    assert_eq!(lines(&logged(&folder)), lines(&played()));
    let first_set = &folder.events("hint")[0]["sets"][0];
    assert!(printed.contains(&[0, 1, 2].map(|index| first_set[index].as_str().unwrap()).join(", ")), "{printed}");
    let record = folder.read("game.txt");
    assert!(record.contains("Taken, not a set") && record.ends_with("Score: Zoë 0, Bo 0\n"), "{record}");
    assert_eq!(succeeds(&mut folder.kibitz(&["replay", "game.jsonl"])).stdout, record.as_bytes());
    assert!(fails(&mut folder.watcher("demo"), 1).contains("add --game set"));
}

#[test]
fn a_patterned_cloth_loses_no_take() {
    let (folder, clip) = (Folder::new(), clip("set-on-cloth"));
    succeeds(folder.watcher(&clip).args(["--game", "set"]));
    assert!(is_logged_exactly(&folder, clip.as_ref()), "{}", folder.read("game.txt"));
}

#[test]
fn a_dark_ink_is_told_from_the_other_cards() {
    let (folder, clip) = (Folder::new(), clip("set-dark-inks"));
    succeeds(folder.watcher(&clip).args(["--game", "set"]));
    assert!(is_logged_exactly(&folder, clip.as_ref()), "{}", folder.read("game.txt"));
}

#[test]
fn open_cards_with_thick_outlines_are_not_striped() {
    let truth: Value = serde_json::from_slice(&std::fs::read(beside_clip("set-app", "truth.json")).unwrap()).unwrap();
    let readings = Folder::new().readings(&["--game", "set", &beside_clip("set-app", "picture.png")]);
    assert_eq!(cards(&readings[0]), cards(&truth));
}

#[test]
fn rolling_bands_lose_no_take() {
    let folder = Folder::new();
    folder.ffmpeg(&clip("set"), &format!("-vf fps=5,{BANDS} -preset ultrafast banded.mp4"));
    succeeds(folder.watcher("banded.mp4").args(["--game", "set"]));
    assert_eq!(lines(&logged(&folder)), lines(&played()));
}

#[test]
fn a_log_that_was_cut_short_goes_on_with_nothing_lost() {
    let folder = Folder::new();
    succeeds(folder.watcher("demo").args(["--game", "set"]));
    let log = folder.read("game.jsonl");
    folder.write("game.jsonl", &log[..log.find("\"set\":false").unwrap()]);
    succeeds(folder.watcher("demo").args(["--game", "set"]));
    assert_eq!(lines(&logged(&folder)), lines(&played()));
}

#[test]
fn a_still_table_classifies_nothing_and_a_covered_lens_takes_nothing() {
    let classified = |seconds: u32, filter: &str| {
        let folder = Folder::new();
        let still = format!("trim=end_frame=1,tpad=stop_mode=clone:stop_duration={seconds},noise=alls=6:allf=t");
        folder.ffmpeg(&clip("set"), &format!("-vf {still},{filter} -r 5 -preset ultrafast still.mp4"));
        succeeds(folder.watcher("still.mp4").args(["--game", "set", "--stats", "stats.json"]));
        assert_eq!(lines(&logged(&folder)), lines(&played()[..1]));
        folder.read("stats.json").parse::<Value>().unwrap()["squares_classified"].as_u64().unwrap()
    };
    assert_eq!(classified(2, "null"), classified(10, "null"));
    classified(20, "drawbox=c=black:t=fill:enable=between(t\\,2\\,18)");
}

#[test]
fn a_folder_of_photos_gives_the_take_between_them() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("photos")).unwrap();
    photo(&folder, "photos/1.jpg", "null");
    folder.ffmpeg(&clip("set"), "-ss 10.5 -vf hflip,vflip -frames:v 1 -q:v 2 photos/2.jpg");
    succeeds(folder.watcher("photos").args(["--game", "set"]));
    assert_eq!(lines(&logged(&folder)), lines(&played()[..3]));
}

#[test]
fn photos_give_the_same_cards_however_they_are_turned_lit_or_sized() {
    let folder = Folder::new();
    let filters = [
        "null",
        "transpose=clock",
        "rotate=0.6:ow=1000:oh=900",
        "lutrgb=g=0.7*val:b=0.4*val",
        "pad=2400:1800:900:500:gray",
    ];
    let names = filters.map(|filter| format!("{}.jpg", &filter[..3]));
    let photos = names.iter().zip(filters).map(|(name, filter)| photo(&folder, name, filter));
    let readings = json_lines(&succeeds(folder.kibitz(&["read", "--game", "set", "--json"]).args(photos)));
    assert_eq!(readings.len(), filters.len());
    for reading in &readings {
        assert_eq!(cards(reading), cards(&played()[0]), "{reading}");
        let set = |set: &Value| {
            cards(
                &json!({"cards": Vec::from_iter((0..3).map(|at| &reading["cards"][set[at].as_u64().unwrap() as usize]))}),
            )
        };
        assert!(reading["sets"].as_array().unwrap().iter().any(|found| set(found) == cards(&played()[1])), "{reading}");
    }
    let alone = folder.readings(&["--game", "set", photo(&folder, "one.png", "crop=120:170:205:50,scale=900:-1")]);
    assert_eq!((cards(&alone[0]).len(), &alone[0]["cards"][0]["card"]), (1, &readings[0]["cards"][0]["card"]));
    assert!(alone[0]["sets"].is_null());
}

#[test]
fn other_games_and_face_down_cards_are_no_cards_and_other_games_flags_are_refused() {
    let folder = Folder::new();
    for picture in [folder.photo("chess.jpg", 20, "null"), photo(&folder, "pile.jpg", "crop=260:400:700:70")] {
        assert!(fails(&mut folder.kibitz(&["read", "--game", "set", picture]), 1).contains("no cards found"));
    }
    let table = photo(&folder, "table.jpg", "null");
    assert!(fails(&mut folder.kibitz(&["read", table]), 1).contains("no board found"));
    assert!(
        fails(&mut folder.kibitz(&["read", "--game", "set", table, "--turn", "w"]), 2)
            .contains("--turn is not for set")
    );
    let chess_net = concat!(env!("CARGO_MANIFEST_DIR"), "/models/squares.onnx");
    assert!(
        fails(&mut folder.kibitz(&["read", "--game", "set", table, "--model", chess_net]), 1)
            .contains("not a net for Set")
    );
}

#[test]
fn a_table_with_no_set_says_so_and_is_annotated() {
    let folder = Folder::new();
    let two = photo(&folder, "two.jpg", "crop=225:170:205:50");
    let text =
        String::from_utf8(succeeds(&mut folder.kibitz(&["read", "--game", "set", two, "--annotate", "out"])).stdout)
            .unwrap();
    assert!(text.lines().count() == 3 && text.contains("No set: deal"), "{text}");
    assert_eq!(imagesize::size(folder.path("out/two-read.jpg")).unwrap().height, 900);
}

#[test]
fn eval_reports_each_property() {
    let folder = Folder::new();
    let image = photo(&folder, "a.jpg", "null");
    let mut labelled = Vec::from_iter(cards(&played()[0]));
    labelled.pop();
    let mislabelled = labelled.iter_mut().find(|card| card.contains("red")).unwrap();
    *mislabelled = mislabelled.replace("red", "GREEN");
    folder.write("labels.jsonl", json!({"image": image, "cards": labelled}).to_string());
    let figures = json_lines(&succeeds(&mut folder.kibitz(&["eval", ".", "--game", "set", "--json"]))).remove(0);
    assert_eq!(
        [0, 1, 2, 3].map(|index| (11.0 * figures["properties"][index]["right"].as_f64().unwrap()).round()),
        [11.0, 10.0, 11.0, 11.0]
    );
    assert_eq!((&figures["invented"], &figures["properties"][1]["classes"][1]["read_as"][0]), (&json!(1), &json!(1)));
    let page = folder.read("kibitz-eval.html");
    assert_eq!((page.matches("class=\"matrix\"").count(), page.matches("Saliency map").count()), (4, 4));
}
