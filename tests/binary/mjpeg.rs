//! MJPEG, whose pictures Kibitz decodes itself, and only when it needs them.

use crate::common::*;

/// With none of GStreamer's decoders for JPEG, so that a picture which does not stay compressed is missed.
fn watch(folder: &Folder, source: &str) -> Vec<String> {
    std::fs::remove_file(folder.path("game.jsonl")).unwrap_or_default();
    std::fs::remove_file(folder.path("game.pgn")).unwrap_or_default();
    succeeds(folder.watcher(source).env("GST_PLUGIN_FEATURE_RANK", "jpegdec:NONE,avdec_mjpeg:NONE"));
    folder.games()
}

#[test]
fn it_is_followed_in_any_container_and_with_any_share_of_colour() {
    let folder = Folder::new();
    let opening = folder.opening("null");
    for (name, format) in [
        ("a.mkv", "-pix_fmt yuvj422p"),
        ("b.avi", "-pix_fmt yuvj444p -vf scale=641:359"),
        ("c.mjpg", "-pix_fmt yuvj420p -r 30 -f mpjpeg"),
    ] {
        folder.ffmpeg(opening, &format!("-c:v mjpeg -q:v 4 {format} {name}"));
        assert_eq!(watch(&folder, name), [OPENING], "{name}");
    }
    assert_eq!(watch(&folder, "gst:filesrc location=a.mkv ! matroskademux"), [OPENING]);
}

#[test]
fn damaged_pictures_lose_no_move() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(3));
    folder.ffmpeg(folder.opening("null"), "-r 30 -q:v 4 %d.jpg");
    let mut stream = Vec::new();
    for mut jpeg in (1..).map_while(|number| std::fs::read(folder.path(&format!("{number}.jpg"))).ok()) {
        match random.u8(..30) {
            0 => jpeg.truncate(random.usize(1..jpeg.len())),
            1 => jpeg[..100].fill(0),
            _ => {}
        }
        stream.extend(format!("--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n", jpeg.len()).bytes());
        stream.extend(jpeg.into_iter().chain(*b"\r\n"));
    }
    folder.write("damaged.mjpg", stream);
    assert_eq!(watch(&folder, "damaged.mjpg"), [OPENING]);
}
