use serde_json::Value;

use crate::common::*;
use crate::hall::TOKEN;
use crate::web::{self, Browser};

pub fn review(folder: &Folder) -> (Running, Browser) {
    let address = format!("127.0.0.1:{}", web::free_port());
    let running =
        Running::start(folder.kibitz(&["review", "game.jsonl", "--listen", &address]).env("KIBITZ_TOKEN", TOKEN));
    wait_until("the page", || !web::get(&format!("http://{address}/operator")).is_empty());
    (running, Browser::open(&format!("http://{address}/operator#{TOKEN}")))
}

#[test]
fn a_corrected_move_brings_back_those_after_it_and_games_can_be_split_joined_and_named() {
    let folder = Folder::new();
    assert_eq!(folder.watch(&clip("fussy"), &[]), [FUSSY]);
    // As if 3. exd6 had been misread and doubted, and the rest of the game lost for it.
    let misread = |line: &str| {
        let mut event: Value = serde_json::from_str(line).unwrap();
        match event["ply"].as_u64() {
            Some(5) if event["event"] == "move" => {
                event["uci"] = "e5e6".into();
                let doubt = serde_json::json!({"event": "doubt", "ply": 5, "squares": [], "reason": "not seen clearly", "time": event["time"], "at": event["at"]});
                format!("{event}\n{doubt}\n")
            }
            Some(5..) => String::new(),
            _ => format!("{line}\n"),
        }
    };
    folder.write("game.jsonl", String::from_iter(folder.read("game.jsonl").lines().map(misread)));
    let (mut kibitz, mut browser) = review(&folder);
    let becomes = |games: &[&str]| wait_until(games[0], || folder.games() == games);
    browser.shows(".station .alert", &["1 move to check"]);
    browser.click("Game 1", &[]);
    browser.shows(".move.current .san", &["e6"]);
    browser.shows("figure:has(img[src]) figcaption", &["Before", "After"]);
    browser.click("Replace", &["ed6"]);
    becomes(&[FUSSY]);

    browser.shows(".move.current .san", &["exd6"]);
    browser.click("New game from here", &[]);
    becomes(&["e4 Nf6 e5 d5 *", FUSSY.strip_prefix("e4 Nf6 e5 d5 ").unwrap()]);
    browser.shows(".move.current .san", &["d5"]);
    browser.click("Remove from here", &[]);
    browser.shows(".san", &["e4", "Nf6", "e5"]);
    browser.click("Join with the next game", &[]);
    browser.shows(".move.current .san", &["b5"]);
    browser.click("0–1", &[]);
    browser.click("Rename", &["Ann", "Bo"]);
    wait_until("the names", || folder.read("game.pgn").contains("[White \"Ann\"]\n[Black \"Bo\"]\n[Result \"0-1\"]"));
    becomes(&[&FUSSY.replace('*', "0-1")]);
    browser.click("Undo the change of names", &[]);
    browser.click("Undo the change of result", &[]);
    becomes(&[FUSSY]);
    assert!(!folder.read("game.pgn").contains("Ann"));
    kibitz.interrupt();
    assert_eq!(succeeds(&mut folder.kibitz(&["replay", "game.jsonl"])).stdout, folder.read("game.pgn").as_bytes());
}
