//! `kibitz read`.

use serde_json::{Value, json};

use crate::common::*;

fn corners(reading: &Value) -> Vec<[f64; 2]> {
    serde_json::from_value(reading["corners"].clone()).unwrap()
}

#[test]
fn a_photo_gives_a_diagram_a_fen_best_moves_and_a_link() {
    let folder = Folder::new();
    let photo = folder.photo("a.jpg", 30, "null");
    let text = String::from_utf8(succeeds(&mut folder.kibitz(&["read", photo])).stdout).unwrap().replace('?', " ");
    let link = format!("https://lichess.org/analysis/standard/{SACRIFICE}_w_k_-_0_1");
    for part in
        ["8  . . . . k b . r", &format!("FEN: {SACRIFICE} w"), "White: Qb8+ (White mates in 2)", "for Black", &link]
    {
        assert!(text.contains(part), "{part} is not in {text}");
    }
    let one_side = json_lines(&succeeds(&mut folder.kibitz(&["read", photo, "--json", "--turn", "WHITE"])));
    assert_eq!(one_side[0]["best"], json!({"white": "Qb8+"}));
    let mate = succeeds(&mut folder.kibitz(&["read", folder.photo("b.jpg", 33, "null")]));
    assert!(String::from_utf8_lossy(&mate.stdout).contains("Black has no legal move"));
}

#[test]
fn photos_read_the_same_however_a_phone_saved_them() {
    let folder = Folder::new();
    let sideways = std::fs::read(folder.path(folder.photo("turned.jpg", 20, "transpose=cclock"))).unwrap();
    let turn_clockwise = b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    folder.write("IMG 1.JPEG", [&sideways[..2], turn_clockwise, &sideways[2..]].concat());
    let [png, webp] = ["a.PNG", "a.webp"].map(|name| folder.photo(name, 20, "null"));
    let readings =
        folder.readings(&[png, webp, "IMG 1.JPEG", folder.photo("50 megapixels.jpg", 20, "scale=9600:5400")]);
    for (reading, scale) in readings.iter().zip([1.0, 1.0, 1.0, 7.5]) {
        assert_eq!(reading["fen"], MIDDLE, "{reading}");
        let pairs = corners(reading).concat().into_iter().zip(corners(&readings[0]).concat());
        assert!(pairs.into_iter().all(|(ours, plain)| (ours / scale - plain).abs() < 4.0), "{reading}");
    }
    assert_eq!(readings.len(), 4);
}

#[test]
fn an_iphones_heic_is_read_alone_and_in_a_folder() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("photos")).unwrap();
    std::fs::copy(beside_clip("demo", "start.heic"), folder.path("photos/IMG_1.HEIC")).unwrap();
    assert_eq!(folder.readings(&["photos/IMG_1.HEIC"])[0]["fen"], START);
    folder.photo("photos/IMG_2.jpg", 1, "null");
    assert_eq!(folder.watch("photos", &[]), ["e4 *"]);
}

#[test]
fn a_reading_that_is_probably_wrong_says_so_and_gets_no_advice() {
    let folder = Folder::new();
    let photo = folder.photo("blurred.jpg", 20, "gblur=sigma=9");
    let corners = corners(&folder.readings(&[folder.photo("sharp.jpg", 20, "null")])[0]).concat();
    let corners = Vec::from_iter(corners.iter().map(f64::to_string)).join(",");
    let text = String::from_utf8(succeeds(&mut folder.kibitz(&["read", photo, "--corners", &corners])).stdout).unwrap();
    assert!(
        text.contains("probably wrong") && text.contains("lichess.org/editor") && !text.contains("Best for"),
        "{text}"
    );
}

#[test]
fn each_bad_picture_gets_its_own_line_and_the_rest_are_read() {
    let folder = Folder::new();
    folder.write("a.heic", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic\0\0\0\x08meta");
    folder.write("huge.png", b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\x3e\x80\0\0\x3e\x80\x08\x02\0\0\0");
    folder.write("empty.jpg", "");
    let bad = [
        (folder.photo("table.jpg", 0, "boxblur=60"), "no board found"),
        ("a.heic", "export it again as JPEG"),
        ("huge.png", "over 120 megapixels"),
        ("empty.jpg", "not a readable photo"),
        ("missing.jpg", "check the path"),
    ];
    let mut read = folder.kibitz(&["read", "--json", "--no-hints"]);
    let output = read.args(bad.map(|case| case.0)).arg(folder.photo("good.jpg", 0, "null")).output().unwrap();
    let lines = json_lines(&output);
    for (line, (image, cause)) in lines.iter().zip(bad) {
        assert!(
            line["image"] == image && line["error"].as_str().unwrap().contains(cause) && line["fen"].is_null(),
            "{line}"
        );
    }
    assert_eq!((&lines[5]["fen"], output.status.code()), (&json!(START), Some(1)));
    assert!(fails(&mut folder.kibitz(&["read", "table.jpg"]), 1).contains("table.jpg: no board found"));
}

#[test]
fn given_corners_and_whites_side_overrule_the_picture() {
    let folder = Folder::new();
    let photo = folder.photo("a.jpg", 33, "null");
    let found = corners(&folder.readings(&[photo])[0]);
    let given = [1, 0, 3, 2].map(|index| format!("{},{}", found[index][0], found[index][1])).join(",");
    assert_eq!(folder.readings(&[photo, "--corners", &given])[0]["fen"], MATE);
    let first_rank_x =
        |edge| corners(&folder.readings(&[photo, "--white-side", edge])[0])[..2].iter().map(|c| c[0]).sum::<f64>();
    assert!(first_rank_x("left") + 600.0 < first_rank_x("Right"));
}

#[test]
fn either_colour_of_a_painted_set_is_white_if_the_user_says_so() {
    let folder = Folder::new();
    folder.ffmpeg(&clip("painted"), "-vf hue=h=120 -frames:v 1 painted.png");
    for edge in ["left", "right"] {
        let reading = folder.readings(&["painted.png", "--white-side", edge]).remove(0);
        assert!(reading["fen"].as_str().unwrap().contains("/pppppppp/8/8/8/8/PPPPPPPP/"), "{edge}: {reading}");
    }
}

#[test]
fn annotated_pictures_show_the_best_move_and_replace_no_photo() {
    let folder = Folder::new();
    let photos = [folder.photo("a.png", 30, "hue=s=0"), folder.photo("a-read.jpg", 0, "null")];
    let original = std::fs::read(folder.path("a-read.jpg")).unwrap();
    let arrow_pixels = |more: &[&str]| {
        succeeds(folder.kibitz(&["read", "--annotate", "."]).args(photos).args(more));
        folder.ffmpeg("a-read-2.jpg", "-f rawvideo -pix_fmt rgb24 drawn.rgb");
        let is_green = |pixel: &&[u8]| pixel[1].saturating_sub(pixel[0]) > 90 && pixel[1].saturating_sub(pixel[2]) > 50;
        std::fs::read(folder.path("drawn.rgb")).unwrap().chunks(3).filter(is_green).count()
    };
    assert!(arrow_pixels(&[]) > 2000 && arrow_pixels(&["--no-hints"]) < 50);
    assert_eq!(std::fs::read(folder.path("a-read.jpg")).unwrap(), original);
}
