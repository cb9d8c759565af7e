//! `kibitz play --lichess`, against a stand-in on loopback.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use shakmaty::Color;

use crate::board_api::{BoardApi, uci_of};
use crate::common::*;
use crate::hall::{Hall, TOKEN};
use crate::lichess::LICHESS_TOKEN;
use crate::web::wait_for;

fn online(folder: &Folder, api: &BoardApi, source: &str, more: &[&str]) -> Command {
    let mut command = folder.player(source, &[&["--lichess"], more].concat());
    command.envs([
        ("LICHESS_URL", &*api.url),
        ("LICHESS_TOKEN", LICHESS_TOKEN),
        ("KIBITZ_TOKEN", TOKEN),
        ("no_proxy", "127.0.0.1"),
    ]);
    command.stdin(Stdio::piped());
    command
}

/// Types the true move whenever Kibitz asks, until it ends. A game with no result is drawn once it has been played.
fn answer_questions(running: &mut Running, folder: &Folder, api: &BoardApi, game: &str) {
    let (moves, mut answered) = (uci_of(game), 0);
    wait_until("the end of the clip", || {
        for question in &folder.events("question")[answered..] {
            let right = moves.get(question["ply"].as_u64().unwrap() as usize - 1).map_or("no", String::as_str);
            let _ = writeln!(running.0.stdin.as_mut().unwrap(), "{right}");
            answered += 1;
        }
        let mut state = api.state();
        if state.moves.len() == moves.len() && game.ends_with('*') {
            state.end("draw", None);
        }
        running.0.try_wait().unwrap().is_some()
    });
}

#[test]
fn a_whole_game_with_black_arrives_through_a_dropped_stream_and_a_429() {
    let (folder, game) = (Folder::new(), truth("fussy").remove(0));
    let api = BoardApi::start(&game, Color::Black);
    api.state().limits_ply = Some(10);
    api.state().thinks_after = Some(4);
    let mut running = Running::start(&mut online(&folder, &api, &clip("fussy"), &["--time-control", "10min+5s"]));
    wait_until("two moves", || api.state().moves.len() == 4);
    let mut state = api.state();
    (state.outages, state.thinks_after) = (1, None);
    drop(state);
    answer_questions(&mut running, &folder, &api, &game);
    let state = api.state();
    assert_eq!((&state.moves, &state.wrong), (&uci_of(&game), &Vec::new()));
    assert!(state.pause_after_limit.unwrap() >= Duration::from_secs(60));
    assert_eq!(state.posts[0], "board/seek 10,5,,,random,false");
    assert_eq!(uci_of(&folder.games()[0]), state.moves);
    let pgn = folder.read("game.pgn");
    assert!(
        pgn.contains("[White \"Mary\"]") && pgn.contains("[WhiteElo \"1620\"]") && pgn.contains("[%clk 0:09:5"),
        "{pgn}"
    );
    assert!(!folder.read("game.jsonl").contains(LICHESS_TOKEN));
}

#[test]
fn a_whole_game_with_white_arrives_through_a_kill_and_no_engine_runs_until_it_is_over() {
    let (folder, game) = (Folder::new(), truth("demo").remove(0));
    let api = BoardApi::start(&game, Color::White);
    api.state().thinks_after = Some(9);
    folder.write_program("engine", "touch ran; exec stockfish");
    folder.write("other.pgn", "1. e4 e5 *");
    let flags = ["--friend", "Mary", "--colour", "white", "--engine", "./engine"];
    let running = Running::start(&mut online(&folder, &api, "demo", &flags));
    wait_until("five moves", || folder.events("move").len() == 9);
    let report = |games| folder.kibitz(&["report", games, "--engine", "./engine"]);
    assert!(fails(&mut report("other.pgn"), 1).contains("no engine runs"));
    let photo = folder.photo("photo.jpg", 9, "null");
    let reading = folder.kibitz(&["read", photo, "--json", "--engine", "./engine"]).output().unwrap();
    assert!(String::from_utf8_lossy(&reading.stderr).contains("no engine runs"));
    drop(running);
    for games in ["game.jsonl", "game.pgn"] {
        assert!(fails(&mut report(games), 1).contains("no engine runs"));
    }

    api.state().thinks_after = None;
    answer_questions(&mut Running::start(&mut online(&folder, &api, "demo", &flags)), &folder, &api, &game);
    let state = api.state();
    assert_eq!((folder.games(), &state.moves, &state.wrong), (vec![game.clone()], &uci_of(&game), &Vec::new()));
    assert_eq!(
        state.posts.iter().filter(|post| post.starts_with("challenge")).collect::<Vec<_>>(),
        ["challenge/Mary ,,900,,white,false"]
    );
    assert!(!folder.path("ran").exists() && folder.events("hint").is_empty());
    succeeds(&mut report("other.pgn"));
}

#[test]
fn a_challenge_is_accepted_a_move_is_taken_back_and_the_player_resigns() {
    let hall = Hall::new();
    let api = BoardApi::start(&truth("demo")[0], Color::White);
    api.state().challenger = Some("<Mary>");
    hall.show("camera", &[0]);
    let flags = ["--wait", "--listen", &format!("127.0.0.1:{}", hall.port)];
    let _running = Running::start(&mut online(&hall.folder, &api, &hall.http_camera("camera"), &flags));
    wait_until("the server", || !hall.state().is_null());
    let mut browser = crate::web::Browser::open(&hall.url(&format!("/operator#{TOKEN}")));
    browser.click("Play <Mary>, 10+5, casual", &[]);
    let mut expect = |plies: usize, words: &str| {
        hall.show("camera", &[plies]);
        browser.says(".instruction", words);
    };
    expect(0, "Your move.");
    expect(1, "Black, pawn e7 to e5.");
    expect(2, "Your move.");
    expect(3, "Black, pawn d7 to d6.");
    browser.shows(".playing svg.diagram .called", &[""]);
    let offer = api.state().opponents("takeback");
    api.state().extra.insert(offer, true.into());
    browser.click("Allow the takeback", &[]);
    browser.says(".instruction", "Put the white knight on f3 back on g1.");
    wait_for("the games", &["e4 e5 *"], || hall.folder.games());
    assert_eq!(api.state().moves.len(), 2);
    hall.show("camera", &[2]);
    browser.says(".instruction", "Your move.");
    hall.unplug("camera");
    browser.says(".playing", "The camera gives no picture.");
    hall.show("camera", &[3]);
    wait_until("the move to be sent again", || {
        browser.run("document.querySelector('.answer')?.click()");
        api.state().moves.len() == 4
    });
    assert_eq!([&hall.card(1)["hint"], &hall.card(1)["score"]], [&Value::Null; 2]);
    browser.click("Resign", &[]);
    browser.shows(".instruction", &["Black wins by resignation."]);
    wait_for("the games", &["e4 e5 Nf3 d6 0-1"], || hall.folder.games());
    assert_eq!(api.state().wrong.len(), 0);
}

/// `make clip-figures` renders the games, and runs this.
#[test]
#[ignore = "it needs rendered games"]
fn rendered_games_are_sent_rightly_and_soon() {
    let clips =
        std::fs::read_dir(std::env::var("CLIPS").unwrap() + "/chess").unwrap().map(|entry| entry.unwrap().path());
    let (mut sent, mut questions, mut wrong, mut whole, mut waits) = (0, 0, 0, 0, Vec::new());
    let mut clips = Vec::from_iter(clips);
    clips.sort();
    for (clip, colour) in clips.iter().zip(Color::ALL.into_iter().cycle()) {
        let read = |name| std::fs::read_to_string(clip.join(name)).unwrap();
        let (folder, game) = (Folder::new(), games(&read("truth.pgn")).remove(0));
        let api = BoardApi::start(&game, colour);
        let mut command = online(&folder, &api, clip.join("video.mp4").to_str().unwrap(), &[]);
        answer_questions(&mut Running::start(command.stderr(Stdio::null())), &folder, &api, &game);
        let (asked, times) = (folder.events("question"), serde_json::from_str::<Value>(&read("truth.json")).unwrap());
        for event in folder.events("sent") {
            let hand_left = &times["hand_left"][0][event["ply"].as_u64().unwrap() as usize - 1];
            waits.push(event["at"].as_f64().unwrap() - hand_left.as_f64().unwrap_or(0.0));
        }
        let state = api.state();
        let asked_plies = std::collections::BTreeSet::from_iter(asked.iter().map(|question| question["ply"].as_u64()));
        sent += folder.events("sent").len();
        questions += asked_plies.len();
        wrong += state.wrong.len();
        whole += usize::from(state.moves == uci_of(&game));
        let about = json!(asked.iter().map(|question| [&question["ply"], &question["uci"]]).collect::<Vec<_>>());
        println!("{}: {colour}, {} plies, wrong {:?}, asked {about}", clip.display(), state.moves.len(), state.wrong);
    }
    waits.sort_by(f64::total_cmp);
    let median = waits[waits.len() / 2];
    println!(
        "{whole} of {} games whole. {sent} moves sent, {wrong} wrong, {questions} asked about. Median {median:.2} s",
        clips.len()
    );
    assert_eq!(wrong, 0);
}
