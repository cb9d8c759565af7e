use std::io::Write;
use std::net::TcpListener;
use std::path::Path;
use std::time::Duration;

use gstreamer::glib;
use gstreamer_rtsp_server::prelude::*;
use gstreamer_rtsp_server::{RTSPMediaFactory, RTSPServer};

use crate::common::*;

/// A photo of the demo's start and of the board after each of its first four plies.
fn photos(folder: &Folder, names: [&str; 5]) {
    folder.watch(folder.opening("null"), &[]);
    let times = folder.events("move").into_iter().map(|event| event["at"].as_f64().unwrap() + 0.4);
    std::fs::create_dir(folder.path("photos")).unwrap();
    for (time, name) in [0.0].into_iter().chain(times).zip(names) {
        folder.ffmpeg("opening.mp4", &format!("-ss {time} -frames:v 1 -q:v 3 photos/{name}"));
    }
    for name in ["game.jsonl", "game.pgn"] {
        std::fs::remove_file(folder.path(name)).unwrap();
    }
}

#[test]
fn photos_go_in_natural_order_whatever_their_case_and_rotation() {
    let folder = Folder::new();
    photos(&folder, ["img2.jpg", "IMG9.JPG", "img10.png", "img11.jpeg", "Img100.jpg"]);
    folder.ffmpeg("photos/img11.jpeg", "-vf transpose=cclock -q:v 3 turned.jpg");
    let turned = std::fs::read(folder.path("turned.jpg")).unwrap();
    let exif = b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    folder.write("photos/img11.jpeg", [&turned[..2], exif, &turned[2..]].concat());
    folder.write("photos/._img2.jpg", "a Mac's side file");
    folder.write("photos/notes.txt", "not a photo");
    assert_eq!(folder.watch("photos", &[]), [OPENING]);
    assert_eq!(folder.events("board").len(), 1);
    assert!(!folder.read("game.pgn").contains("%emt"));
}

#[test]
fn a_phone_video_is_turned_upright_and_its_sound_ignored() {
    let folder = Folder::new();
    folder.ffmpeg(
        folder.opening("transpose=clock"),
        "-f lavfi -i sine -shortest -c:v copy -metadata:s:v rotate=90 phone.MOV",
    );
    assert_eq!(folder.watch("phone.MOV", &[]), [OPENING]);
    let corners = folder.events("board")[0]["corners"].clone();
    assert!((0..4).all(|index| corners[index][1].as_f64().unwrap() < 365.0), "{corners}");
}

#[test]
fn an_animated_gif_is_followed_at_its_own_times() {
    let folder = Folder::new();
    let mut list = String::new();
    for (plies, seconds) in [(0, 2), (1, 4), (2, 2), (3, 2), (4, 2)] {
        list +=
            &format!("file {}\nduration {seconds}\n", folder.photo(&format!("{plies}.jpg"), plies, "scale=640:360"));
    }
    folder.write("list.ffconcat", format!("ffconcat version 1.0\n{list}"));
    folder
        .ffmpeg("list.ffconcat", "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse -vsync vfr -final_delay 200 a.gif");
    assert_eq!(folder.watch("a.gif", &[]), [OPENING]);
    let reply = folder.events("move")[1]["at"].as_f64().unwrap();
    assert!((6.0..8.0).contains(&reply), "{reply}");

    let whole = std::fs::read(folder.path("a.gif")).unwrap();
    folder.write("cut.gif", &whole[..whole.len() - 1000]);
    assert!(fails(&mut folder.watcher("cut.gif"), 1).contains("cut short"));
}

#[test]
fn a_pipeline_with_padded_rows() {
    let folder = Folder::new();
    assert_eq!(folder.watch(&format!("gst:filesrc location={}", folder.opening("scale=854:480")), &[]), [OPENING]);
}

#[test]
fn a_file_plays_in_real_time_and_ctrl_c_ends_cleanly() {
    let folder = Folder::new();
    let mut kibitz = Running::start(folder.watcher("demo").args(["--realtime", "--stats", "stats.json"]));
    wait_until("a move", || !folder.events("move").is_empty());
    kibitz.interrupt();
    assert!(folder.games()[0].starts_with("e4 ") && folder.games()[0].ends_with('*'));
    assert!(folder.read("stats.json").contains("frames_dropped"));
}

/// Plays the video once to each viewer. Returns its address, which has a password.
fn rtsp_camera(video: &Path) -> String {
    gstreamer::init().unwrap();
    let (server, factory) = (RTSPServer::new(), RTSPMediaFactory::new());
    server.set_address("127.0.0.1");
    server.set_service("0");
    factory.set_launch(&format!("( filesrc location={} ! qtdemux ! rtph264pay name=pay0 )", video.display()));
    server.mount_points().unwrap().add_factory("/live", factory);
    let context = glib::MainContext::new();
    let _source = server.attach(Some(&context)).unwrap();
    std::thread::spawn(move || glib::MainLoop::new(Some(&context), false).run());
    format!("rtsp://anna:hunter2@127.0.0.1:{}/live", server.bound_port())
}

/// What it says goes to the file `errors`.
fn start_watching(folder: &Folder, source: &str) -> Running {
    Running::start(folder.watcher(source).stderr(std::fs::File::create(folder.path("errors")).unwrap()))
}

#[test]
fn an_rtsp_stream_that_ends_is_reopened_and_its_password_kept_secret() {
    let folder = Folder::new();
    let mut kibitz = start_watching(&folder, &rtsp_camera(&folder.path(folder.opening("null"))));
    wait_until("the game", || folder.games().first().is_some_and(|game| game == OPENING));
    wait_until("the stream to come back", || folder.read("errors").contains("is back"));
    kibitz.interrupt();
    assert!(!(folder.read("errors") + &folder.read("game.jsonl")).contains("hunter2"));
}

#[test]
fn an_rtsp_stream_that_ends_while_its_packets_are_buffered_is_seen_to_end() {
    let folder = Folder::new();
    // Two frames have come and ended before the jitter buffer gives out its first packet.
    folder.ffmpeg(&clip("demo"), "-frames:v 2 -vf scale=640:360 -preset ultrafast short.mp4");
    let mut kibitz = start_watching(&folder, &rtsp_camera(&folder.path("short.mp4")));
    wait_until("the stream to come back three times", || folder.read("errors").matches("is back").count() >= 3);
    kibitz.interrupt();
    let errors = folder.read("errors");
    assert!(errors.contains("it ended") && !errors.contains(NOT_STOPPED), "{errors}");
}

/// One branch sleeps for over an hour on its first picture, and cannot be woken. Once its queue is full, the other
/// branch gets no more pictures.
const STUCK: &str = "gst:videotestsrc is-live=true name=hunter2 ! tee name=both \
    ! queue ! identity sleep-time=4000000000 ! fakesink async=false both. ! queue";
const NOT_STOPPED: &str = "will not let go";

#[test]
fn a_pipeline_that_will_not_stop_is_reported_and_reopened() {
    let folder = Folder::new();
    let mut kibitz = start_watching(&folder, STUCK);
    wait_until("the pipeline to come back", || folder.read("errors").contains("is back"));
    kibitz.interrupt();
    let errors = folder.read("errors");
    assert!(errors.contains(NOT_STOPPED) && errors.contains("Trying again") && !errors.contains("hunter2"), "{errors}");
}

#[test]
fn a_pipeline_that_gives_no_picture_and_will_not_stop_lets_the_program_end() {
    let folder = Folder::new();
    let mut kibitz = start_watching(&folder, &format!("{STUCK} ! identity drop-probability=1"));
    wait_until("the process to end", || kibitz.0.try_wait().unwrap().is_some());
    let errors = folder.read("errors");
    assert_eq!(kibitz.0.wait().unwrap().code(), Some(1), "{errors}");
    assert!(errors.contains(NOT_STOPPED) && errors.contains("no pictures arrive"), "{errors}");
}

#[test]
fn an_http_camera_that_stalls_is_reopened_and_the_game_goes_on() {
    let folder = Folder::new();
    let names = ["0.jpg", "1.jpg", "2.jpg", "3.jpg", "4.jpg"];
    photos(&folder, names);
    let pictures = names.map(|name| std::fs::read(folder.path("photos").join(name)).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, log) = (listener.local_addr().unwrap(), folder.path("game.jsonl"));
    std::thread::spawn(move || -> std::io::Result<()> {
        let mut stalled = Vec::new();
        for positions in [0..2, 3..5] {
            let mut client = listener.accept()?.0;
            client.write_all(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n")?;
            for ply in positions {
                let logged = if ply == 0 { r#""event":"game""#.into() } else { format!(r#""ply":{ply},"#) };
                while !std::fs::read_to_string(&log).unwrap_or_default().contains(&logged) {
                    write!(
                        client,
                        "--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n",
                        pictures[ply].len()
                    )?;
                    client.write_all(&[&pictures[ply][..], b"\r\n"].concat())?;
                    std::thread::sleep(Duration::from_millis(60));
                }
            }
            stalled.push(client);
        }
        Ok(())
    });
    let mut kibitz = Running::start(folder.watcher(&format!("http://{address}/video")).env("no_proxy", "127.0.0.1"));
    wait_until("the whole game", || folder.games() == [OPENING]);
    kibitz.interrupt();
}
