use std::path::Path;

use serde_json::{Value, json};

use crate::common::*;
use crate::home_rig::Home;

/// The cards that each round ended with, as a clip's truth.json has them.
pub fn rounds(folder: &Folder) -> Vec<Value> {
    let hand = |hand: &Value| {
        let (split, doubled) = (hand["split"] == true, hand["doubled"] == true);
        json!({"player": hand["player"], "cards": hand["cards"], "split": split, "doubled": doubled})
    };
    let mut rounds = Vec::new();
    let mut has_ended = true;
    for line in folder.read("game.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        if line["event"] == "cards" {
            rounds.truncate(rounds.len() - usize::from(!has_ended));
            rounds.push(json!({"dealer": line["dealer"], "hands": Vec::from_iter(line["hands"].as_array().unwrap().iter().map(hand))}));
            has_ended = false;
        }
        has_ended |= line["event"] == "ended";
    }
    rounds
}

pub fn played(clip: &Path) -> Vec<Value> {
    serde_json::from_slice(&std::fs::read(clip.with_file_name("truth.json")).unwrap()).unwrap()
}

/// The demo's first deal: 9♥ against 2♦ 9♦ and A♣ 6♣.
fn photo<'a>(folder: &Folder, name: &'a str, filter: &str) -> &'a str {
    folder.ffmpeg(&clip("blackjack"), &format!("-ss 8.8 -vf {filter} -frames:v 1 -q:v 2 {name}"));
    name
}

fn watch(folder: &Folder, more: &[&str]) -> String {
    let arguments = ["watch", "demo", "--game", "blackjack", "--headless", "--log", "game.jsonl"];
    String::from_utf8(succeeds(folder.kibitz(&arguments).args(more)).stdout).unwrap()
}

#[test]
fn the_demo_is_logged_exactly_and_advised_on_and_resumes_and_replays() {
    let folder = Folder::new();
    let printed = watch(&folder, &["--players", "Zoë, Bo"]);
    assert_eq!(rounds(&folder), played(clip("blackjack").as_ref()));
    assert!(printed.contains("Zoë with 11: double +0.23, hit +0.16"), "{printed}");
    let record = folder.read("game.txt");
    assert!(record.contains("Round 1\n  Dealer: 9♥ 8♣ (17)\n  Zoë: 2♦ 9♦ 4♥ (15) doubled, loses 20\n"), "{record}");
    assert!(record.ends_with("Chips: Zoë -30, Bo -10\n"), "{record}");
    assert_eq!(succeeds(&mut folder.kibitz(&["replay", "game.jsonl"])).stdout, record.as_bytes());

    let log = folder.read("game.jsonl");
    folder.write("game.jsonl", &log[..log.find("\"8C\"").unwrap()]);
    watch(&folder, &[]);
    assert_eq!(folder.read("game.txt"), record);
}

#[test]
fn practice_keeps_quiet_and_then_tells_each_slip() {
    let folder = Folder::new();
    let printed = watch(&folder, &["--practice", "--decks", "2", "--soft-17", "HIT"]);
    assert!(folder.events("hint").is_empty() && printed.contains("2 decks, dealer hits soft 17"), "{printed}");
    let slips = Vec::from_iter(printed.lines().filter_map(|line| Some(line.trim().split_once(" was better")?.0)));
    let wanted =
        ["Player 2 chose to stand with A♣ 6♣ (soft 17). To hit", "Player 2 chose to stand with 2♠ 4♦ 9♠ (15). To hit"];
    assert!(wanted.iter().all(|slip| slips.contains(slip)) && !slips.concat().contains("to double with"), "{printed}");
}

#[test]
fn a_photo_reads_the_same_at_any_size_and_upside_down() {
    let folder = Folder::new();
    let read = |more: &[&str]| {
        json_lines(&succeeds(folder.kibitz(&["read", "--game", "blackjack", "--json"]).args(more))).remove(0)
    };
    for (index, filter) in
        ["null", "scale=3360:1890", "pad=2000:1500:500:500", "rotate=0.2:1300:900"].iter().enumerate()
    {
        let reading = read(&[photo(&folder, &format!("{index}.jpg"), filter)]);
        assert_eq!(
            json!([reading["dealer"], reading["hands"]]),
            json!([["9H"], [["2D", "9D"], ["AC", "6C"]]]),
            "{filter}"
        );
        assert_eq!((&reading["advice"], reading["cards"].as_array().unwrap().len()), (&json!(["double", "hit"]), 5));
    }
    let turned = read(&[photo(&folder, "turned.jpg", "hflip,vflip"), "--no-hints", "--annotate", "drawn"]);
    assert_eq!((&turned["hands"], turned.get("advice")), (&json!([["6C", "AC"], ["9D", "2D"]]), None));
    assert!(folder.path("drawn/turned-read.jpg").exists());

    let chess = folder.photo("chess.jpg", 20, "null");
    assert!(fails(&mut folder.kibitz(&["read", "--game", "blackjack", chess]), 1).contains("no cards found"));
    assert!(fails(&mut folder.kibitz(&["read", "--game", "blackjack", chess, "--decks", "9"]), 2).contains("1..=8"));

    folder.write("labels.jsonl", json!({"image": "0.jpg", "cards": ["9H", "2D", "9D", "AC", "6S"]}).to_string());
    succeeds(&mut folder.kibitz(&["eval", ".", "--game", "blackjack"]));
    assert!(folder.read("kibitz-eval.html").contains("suit of 6♣"));
}

#[test]
fn a_round_is_corrected_by_touch_and_the_count_is_checked() {
    let hall = crate::hall::Hall::new();
    photo(&hall.folder, "camera.jpg", "null");
    let flags = ["--game", "blackjack", "--surrender", "yes", "--players", "<i>Ann, Bo"];
    let (kibitz, mut browser) = crate::family::watch(&hall, &flags);
    browser.become_phone();
    browser.shows(".playing-card", &["9♥", "2♦", "9♦", "A♣", "6♣"]);
    browser.says(".hands strong", "double +0.23");
    browser.click("A♣", &[]);
    browser.choose(".box select", "K");
    browser.click("Keep", &[]);
    browser.says(".hands", "Bo: 16");
    browser.click("Check", &["+2"]);
    browser.says(".box", "The count is +1");
    assert!(!browser.scrolls_sideways() && !crate::web::get(&hall.url("/state.json")).contains("double +"));

    drop(kibitz);
    let (_kibitz, mut browser) = crate::family::watch(&hall, &flags);
    browser.shows(".playing-card", &["9♥", "2♦", "9♦", "K♣", "6♣"]);
    browser.click("Bo (16) surrenders", &[]);
    browser.shows(".points", &["0", "-5"]);
    browser.click("End the round", &[]);
    wait_until("the end", || hall.folder.events("ended").len() == 1);
    wait_until("the record", || hall.folder.read("game.txt").contains("Bo: K♣ 6♣ (16) surrenders 5"));
}

#[test]
fn the_home_page_reads_a_photo_and_records_a_game() {
    let home = Home::start();
    let mut browser = home.browser("/photo");
    browser.click("Blackjack", &[]);
    browser.drop_files(&home.folder, &[photo(&home.folder, "cards.jpg", "null")]);
    browser.says(".hands", "Hand 2: soft 17");
    browser.click("6♣", &[]);
    browser.choose(".editor select", "9");
    browser.click("Keep", &[]);
    browser.says(".hands strong", "stand +0.76");

    browser.click("Record", &[]);
    browser.shows("h1", &["Record a game"]);
    browser.click("Blackjack", &[]);
    browser.type_in("[name=players]", "Ann, Bo");
    browser.choose("[name=practice]", "Afterwards");
    home.folder.ffmpeg(&clip("blackjack"), "-preset ultrafast game.mp4");
    browser.drop_files(&home.folder, &["game.mp4"]);
    browser.says(".source", "game.mp4");
    browser.click("Start recording", &[]);
    browser.shows(".points", &["-30", "-10"]);
    browser.says(".box", "Bo chose to stand");
    browser.click("Finish", &[]);
    browser.shows(".games .players", &["Ann – Bo"]);
}
