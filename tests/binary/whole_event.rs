//! A whole event, faster than real time: a phone over each of 48 boards, for five rounds.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::common::*;
use crate::hall::{Hall, opening};
use crate::phone_rig::{self, ScriptedPhone};

const BOARDS: usize = 48;
const ROUNDS: usize = 5;
const MOST_PLIES: usize = 16;
/// Milliseconds for which each position stands.
const THINKING: u64 = 6000;
/// A phone that drops out misses this ply, and so its next picture shows two.
const MISSED_PLY: usize = 3;

fn plies(round: usize, board: usize) -> usize {
    MOST_PLIES - (round + board) % 8
}

fn result(round: usize, board: usize) -> &'static str {
    ["1-0", "0-1", "1/2-1/2"][(round + board) % 3]
}

/// In each round, a few.
fn drops_out(round: usize, board: usize) -> bool {
    (board + round).is_multiple_of(7)
}

/// Its last move is never seen, and the operator types it.
fn is_repaired(round: usize, board: usize) -> bool {
    (board + 2 * round).is_multiple_of(11)
}

struct Event {
    hall: Hall,
    kibitz: Option<Running>,
    phones: Vec<ScriptedPhone>,
    /// The board after each number of plies.
    pictures: Vec<Vec<u8>>,
}

impl Event {
    fn start_kibitz(&mut self) -> Vec<String> {
        self.kibitz = None;
        let folder = &self.hall.folder;
        let (kibitz, addresses) = phone_rig::start(folder, &mut folder.kibitz(&["serve", "event.toml"]), BOARDS);
        self.kibitz = Some(kibitz);
        wait_until("the server", || !self.hall.state().is_null());
        addresses
    }

    fn show(&mut self, board: usize, plies: usize) {
        self.phones[board - 1].show(&self.pictures[plies], THINKING);
    }

    fn games_begun(&self, board: usize) -> usize {
        self.hall.count(&format!("games/logs/board-{board}.jsonl"), "game")
    }

    fn set_up(&mut self, round: usize) {
        (1..=BOARDS).for_each(|board| self.show(board, 0));
        (1..=BOARDS).for_each(|board| wait_until("the pieces to be set up", || self.games_begun(board) >= round));
        if round > 1 {
            self.hall.order(1, json!({"action": "start_round", "round": round}));
        }
    }

    fn play(&mut self, round: usize, ply: usize) {
        let is_seen = |&board: &usize| ply + usize::from(is_repaired(round, board)) <= plies(round, board);
        let (away, shown): (Vec<_>, Vec<_>) =
            (1..=BOARDS).filter(is_seen).partition(|&board| ply == MISSED_PLY && drops_out(round, board));
        for board in away {
            let now = &mut self.phones[board - 1].message["now"];
            *now = json!(now.as_u64().unwrap() + THINKING);
        }
        shown.iter().for_each(|&board| self.show(board, ply));
        shown.iter().for_each(|&board| self.hall.wait_for_plies(board, ply));
    }

    fn finish(&self, round: usize, board: usize) {
        let plies = plies(round, board);
        if is_repaired(round, board) {
            let last = truth("demo")[0].split(' ').nth(plies - 1).unwrap().to_string();
            self.hall.order(board, json!({"action": "move", "ply": plies, "text": last}));
            self.hall.wait_for_plies(board, plies);
        }
        self.hall.order(board, json!({"action": "result", "result": result(round, board), "plies": plies}));
    }
}

#[test]
#[ignore = "takes several minutes: `make endurance`"]
fn every_game_reaches_its_round_through_drop_outs_kills_and_repairs() {
    let (hall, began) = (Hall::new(), Instant::now());
    let pairing = |round, board| format!("{round},{board},White {round}.{board},Black {round}.{board}\n");
    let pairings = (1..=ROUNDS).flat_map(|round| (1..=BOARDS).map(move |board| pairing(round, board)));
    hall.folder.write("pairings.csv", format!("Round,Board,White,Black\n{}", String::from_iter(pairings)));
    let boards = "[[board]]\nsource = 'phone'\n".repeat(BOARDS);
    hall.plan(&format!("phone_listen = '127.0.0.1:0'\npairings = 'pairings.csv'\n{boards}"));
    let picture = |plies| std::fs::read(hall.folder.path(hall.folder.photo("still.jpg", plies, "null"))).unwrap();
    let pictures = (0..=MOST_PLIES).map(picture).collect();
    let mut event = Event { hall, kibitz: None, phones: Vec::new(), pictures };
    event.phones = event.start_kibitz().iter().map(|address| ScriptedPhone::new(address, "phone")).collect();

    let mut megabytes = Vec::new();
    for round in 1..=ROUNDS {
        event.set_up(round);
        for ply in 1..=MOST_PLIES {
            event.play(round, ply);
            // The last four rounds are nearly one run, so that its memory can be compared.
            if [(1, 6), (2, 1)].contains(&(round, ply)) {
                event.start_kibitz();
                event.phones.iter_mut().for_each(ScriptedPhone::send_again);
            }
        }
        (1..=BOARDS).for_each(|board| event.finish(round, board));
        megabytes.push(event.kibitz.as_ref().unwrap().megabytes().unwrap());
    }

    for round in 1..=ROUNDS {
        let file = format!("games/round-{round}/games.pgn");
        let played = Vec::from_iter((1..=BOARDS).map(|board| opening(plies(round, board), result(round, board))));
        wait_until(&file, || games(&event.hall.folder.read(&file)) == played);
        let pgn = event.hall.folder.read(&file);
        assert!(
            (1..=BOARDS).all(|board| pgn.contains(&format!("{round}.{board}\"]\n[White \"White {round}.{board}\"]")))
        );
    }
    let simulated = Duration::from_millis(event.phones[0].message["now"].as_u64().unwrap());
    println!("{simulated:.0?} of play in {:.0?}. Megabytes after each round: {megabytes:?}", began.elapsed());
    assert!(megabytes[ROUNDS - 1] <= megabytes[1] * 11 / 10, "{megabytes:?}");
}
