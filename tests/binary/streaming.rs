use std::process::Stdio;

use opencv::core::{Vec3b, Vector};
use opencv::prelude::*;

use crate::common::*;
use crate::web::{self, Browser};

/// Each track's codec and its length in seconds.
fn tracks(folder: &Folder, video: &str) -> Vec<(String, f64)> {
    let arguments = "-v error -count_packets -show_entries stream=codec_name,nb_read_packets -of csv=p=0";
    let output = folder.command("ffprobe").args(arguments.split(' ')).arg(video).output().unwrap().stdout;
    let track = |line: &str| {
        let (codec, packets) = line.split_once(',')?;
        Some((codec.to_string(), packets.parse::<f64>().ok()? / if codec == "aac" { 48000.0 / 1024.0 } else { 30.0 }))
    };
    let mut tracks = Vec::from_iter(String::from_utf8(output).unwrap().lines().filter_map(track));
    tracks.sort_by(|a, b| a.0.cmp(&b.0));
    tracks
}

fn lasts(folder: &Folder, video: &str, seconds: f64) -> bool {
    let tracks = tracks(folder, video);
    tracks.iter().map(|track| &track.0).eq(["aac", "h264"]) && tracks.iter().all(|track| track.1 > seconds)
}

/// In the arrow's green, on a camera's picture that is grey.
fn shows_arrow(jpeg: &[u8]) -> bool {
    let picture = opencv::imgcodecs::imdecode(&Vector::from_slice(jpeg), opencv::imgcodecs::IMREAD_COLOR).unwrap();
    let pixels = picture
        .data_typed::<Vec3b>()
        .unwrap()
        .chunks(picture.cols() as usize)
        .flat_map(|row| &row[..row.len() * 7 / 10]);
    pixels.filter(|pixel| pixel[1] > 150 && pixel[1] - 90 > pixel[2] && pixel[1] - 40 > pixel[0]).count() > 80
}

fn first_frame(url: &str) -> Vec<u8> {
    let stream = web::request("GET", url, &[], "").1;
    stream[stream.windows(2).position(|start| start == b"\xff\xd8").unwrap()..].to_vec()
}

#[test]
fn one_game_gets_pages_and_video_with_or_without_arrows() {
    let (folder, address) = (Folder::new(), format!("127.0.0.1:{}", web::free_port()));
    let url = |path: &str| format!("http://{address}{path}");
    let arguments =
        ["watch", folder.opening("hue=s=0"), "--headless", "--white", "Ann", "--listen", &address, "--delay", "1"];
    let mut kibitz = Running::start(&mut folder.kibitz(&arguments));
    wait_until("the game", || games(&web::get(&url("/games.pgn"))) == [OPENING]);
    let mut browser = Browser::open(&url("/"));
    browser.shows(".san, .white .name", &["Ann", "e4", "e5", "Nf3", "d6"]);
    browser.go(&url("/overlay/1?evaluation"));
    wait_until("the evaluation", || browser.texts(".evaluation .number").len() == 1);
    wait_until("the arrow", || shows_arrow(&first_frame(&url("/video"))));
    assert!(!shows_arrow(&first_frame(&url("/video?arrows=0"))));
    browser.go(&url("/video"));
    let is_fitted = "element.naturalWidth > 0 && element.width == innerWidth";
    wait_until("the picture in a page", || browser.with_element("img", is_fitted) == true);
    assert_eq!(web::request("GET", &url("/video"), &[("Host", "other.example")], "").0, 403);
    kibitz.interrupt();
}

#[test]
fn a_delay_holds_back_the_pages_and_the_video() {
    let (folder, address) = (Folder::new(), format!("127.0.0.1:{}", web::free_port()));
    let mut command = folder.watcher(folder.opening("null"));
    let mut kibitz = Running::start(command.args(["--listen", &address, "--delay", "3600", "--video-out", "out.mkv"]));
    wait_until("the game", || folder.games() == [OPENING]);
    assert!(web::get(&format!("http://{address}/state.json")).contains(r#""moves":[]"#));
    kibitz.interrupt();
    folder.ffmpeg("out.mkv", "-vf fps=1,scale=16:9 -f rawvideo -pix_fmt gray frames");
    let pixels = std::fs::read(folder.path("frames")).unwrap();
    assert!(pixels.len() > 3 * 144 && pixels.iter().all(|&pixel| pixel < 30));
}

#[test]
fn set_and_scrabble_have_pages_too() {
    let shown = [("set", ".set-card", 12), ("scrabble", ".letter", 5)];
    let mut browser = Browser::open("about:blank");
    for (game, selector, count) in shown {
        let (folder, address) = (Folder::new(), format!("127.0.0.1:{}", web::free_port()));
        folder.ffmpeg(&clip(game), "-t 5 -preset ultrafast start.mp4");
        let _kibitz = Running::start(folder.watcher("start.mp4").args([
            "--game",
            game,
            "--players",
            "<i>Ann,Bo",
            "--listen",
            &address,
        ]));
        wait_until("the server", || !web::get(&format!("http://{address}/")).is_empty());
        browser.go(&format!("http://{address}/board/1"));
        wait_until(game, || browser.run(&format!("document.querySelectorAll('{selector}').length")) == count);
        browser.shows(".name", &["<i>Ann", "Bo"]);
    }
}

#[test]
fn video_out_is_as_long_as_the_game_and_has_its_arrow_and_a_sound_track() {
    let folder = Folder::new();
    let arguments = ["watch", folder.opening("hue=s=0"), "--headless", "--video-out", "out.mp4"];
    succeeds(&mut folder.kibitz(&arguments));
    assert!(lasts(&folder, "out.mp4", calm_after(4)) && !lasts(&folder, "out.mp4", calm_after(4) + 1.0));
    folder.ffmpeg("out.mp4", "-vf fps=1 -q:v 2 frame%d.jpg");
    // The video is read faster than it plays, so the engine's first answer may come at any point of it.
    let mut frames = (1..).map_while(|frame| std::fs::read(folder.path(&format!("frame{frame}.jpg"))).ok());
    assert!(frames.any(|frame| shows_arrow(&frame)));
    assert!(fails(&mut folder.kibitz(&arguments), 1).contains("out.mp4 is there already"));
}

#[test]
fn a_video_file_plays_after_a_kill() {
    let folder = Folder::new();
    let kibitz = Running::start(folder.watcher("demo").args(["--realtime", "--video-out", "out.mp4"]));
    wait_until("some video", || folder.events("move").len() > 2 && lasts(&folder, "out.mp4", 2.0));
    drop(kibitz);
    assert!(lasts(&folder, "out.mp4", 2.0));
    folder.ffmpeg("out.mp4", "-ss 1 -frames:v 1 frame.png");
}

#[test]
fn a_stream_waits_for_its_server_and_keeps_its_key_secret() {
    let (folder, address) = (Folder::new(), format!("rtmp://127.0.0.1:{}/live/secretkey", web::free_port()));
    let (video, errors) = (folder.opening("null"), std::fs::File::create(folder.path("errors")).unwrap());
    let mut kibitz =
        Running::start(folder.watcher(video).args(["--video-out", &address, "--listen", "0"]).stderr(errors));
    wait_until("the complaint", || folder.read("errors").contains("cannot stream to rtmp://127.0.0.1"));
    let mut server = folder.command("ffmpeg");
    Running::start(
        server.args(["-listen", "1", "-i", &address, "-t", "3", "-c", "copy", "got.flv"]).stderr(Stdio::null()),
    )
    .ends_cleanly();
    assert!(lasts(&folder, "got.flv", 2.0));
    wait_until("the game", || folder.games() == [OPENING]);
    kibitz.interrupt();
    assert!(!(folder.read("errors") + &folder.read("game.jsonl")).contains("secretkey"));
}
