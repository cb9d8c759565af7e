use jiff::{SignedDuration, Timestamp};

use super::desk::Seat;
use super::sheet::Sheet;
use super::tape::Tape;
use crate::games::chess::follow::event::{Change, Correction, Event};
use crate::games::chess::rules::{Ending, Position};
use crate::journal::{Entry, Logged};

const ITALIAN: &str = "e4 e5 Nf3 Nc6 Bc4 Bc5 c3 Nf6";

/// A board's log, in which ten seconds pass after each batch.
#[derive(Default)]
struct Table {
    tape: Tape,
    seat: Seat,
    now: Timestamp,
    round_began: Timestamp,
}

impl Table {
    fn playing(moves: &str) -> Self {
        let mut table = Self::default();
        table.set_up().play(moves);
        table
    }

    fn log(&mut self, events: Vec<Event>) -> &mut Self {
        self.tape.play(&Vec::from_iter(events.into_iter().map(|event| Entry {
            event: Logged::Game(event),
            time: self.now,
            at: 0.0,
        })));
        self.now += SignedDuration::from_secs(10);
        self
    }

    fn set_up(&mut self) -> &mut Self {
        self.log(vec![Event::game(Position::default().to_string())])
    }

    fn step(&self, ply: usize, text: &str) -> Event {
        let typed = self.tape.record.games.last().unwrap().position_before(ply - 1).steps_typed_as(text);
        let uci = typed.first().map_or(text.into(), ToString::to_string);
        Event::Move { ply, uci, san: String::new(), fen: String::new(), confidence: 1.0, illegal: false, picture: None }
    }

    fn play(&mut self, moves: &str) -> &mut Self {
        moves.split(' ').fold(self, |table, text| {
            table.log(vec![table.step(table.tape.record.games.last().unwrap().moves.len() + 1, text)])
        })
    }

    fn kings(&mut self, mut before: Vec<Event>) -> &mut Self {
        before.push(Event::Result { result: "0-1".into(), by: Ending::Kings });
        self.log(before)
    }

    fn sheet(&self) -> Sheet {
        Sheet::new(1, 1, &self.seat, &self.tape, self.round_began..Timestamp::MAX, self.now)
    }

    fn published(&self) -> String {
        let sheet = self.sheet();
        Vec::from_iter(sheet.moves(sheet.settled).iter().map(|played| played.san.clone()).chain(sheet.result.clone()))
            .join(" ")
    }

    fn alert(&self) -> String {
        self.sheet().alert(&self.tape).unwrap_or_default()
    }
}

#[test]
fn a_warm_up_is_not_published_even_if_it_runs_into_the_round() {
    let mut table = Table::playing("d4 d5 c4 e6");
    table.round_began = table.now;
    assert_eq!(table.play("Nc3 Nf6").published(), "");
    assert!(table.alert().contains("began before the round"));
    assert_eq!(table.set_up().play(ITALIAN).published(), ITALIAN);
    assert_eq!(table.alert(), "");
}

#[test]
fn a_false_start_gives_way_and_a_real_game_does_not() {
    let mut table = Table::playing("d4");
    assert_eq!(table.set_up().play(ITALIAN).published(), ITALIAN);
    assert_eq!(table.set_up().play("e4 e5 Nf3 d6 d4 Bg4").published(), ITALIAN);
    assert_eq!(table.alert(), "The pieces were set up again. Enter the result");
    table.seat.adopted = table.sheet().rival(&table.tape).map(|take| take.game.began);
    assert_eq!(table.published(), "e4 e5 Nf3 d6 d4 Bg4");
}

#[test]
fn analysis_leaves_the_game_as_it_was_played() {
    let mut table = Table::playing(ITALIAN);
    assert_eq!(table.log(vec![Event::Retract { ply: 7 }]).play("b4 Bxb4 c3 Ba5").published(), ITALIAN);
    assert!(table.alert().starts_with("Moves were taken back"));
    assert_eq!(table.kings(Vec::new()).published(), format!("{ITALIAN} 0-1"));
    assert_eq!(
        table.log(vec![Event::Retract { ply: 1 }]).play("d4 d5 c4 e6 Nc3").set_up().published(),
        format!("{ITALIAN} 0-1")
    );
}

#[test]
fn a_held_game_goes_on_when_its_moves_are_played_again() {
    let mut table = Table::playing(ITALIAN);
    assert_eq!(table.log(vec![Event::Retract { ply: 7 }]).play("c3 Nf6 d3").published(), format!("{ITALIAN} d3"));
    assert_eq!(table.alert(), "");
}

#[test]
fn the_decoder_and_the_operator_may_think_again() {
    let mut table = Table::playing(ITALIAN);
    assert!(table.log(vec![Event::Retract { ply: 8 }, table.step(8, "Nh6")]).published().ends_with("c3 Nh6"));
    assert!(table.play("Ke2").kings(vec![Event::Retract { ply: 9 }]).published().ends_with("c3 Nh6 0-1"));
    let change = Change::Moves { ply: 7, moves: vec!["d2d3".into()] };
    assert!(table.log(vec![Event::Edit { back: 0, change }]).published().ends_with("Bc5 d3 0-1"));
}

#[test]
fn an_illegal_move_holds_the_game_until_it_is_taken_back() {
    let mut table = Table::playing(ITALIAN);
    assert_eq!(table.play("b1b3 a6").published(), ITALIAN);
    assert!(table.alert().starts_with("Illegal move Nb1-b3."));
    assert_eq!(table.log(vec![Event::Retract { ply: 9 }]).play("d3").published(), format!("{ITALIAN} d3"));
}

#[test]
fn the_last_move_waits_to_settle_and_a_ruling_ends_the_game() {
    let mut table = Table::playing(ITALIAN);
    table.now -= SignedDuration::from_secs(9);
    assert_eq!((table.sheet().plies, table.sheet().settled), (8, 7));
    table.seat.result = Some(("1-0".into(), 8));
    assert_eq!(table.play("d4 exd4").published(), format!("{ITALIAN} 1-0"));
}

#[test]
fn only_the_operator_can_begin_a_game_from_another_position() {
    let (mut table, fen) = (Table::playing(ITALIAN), "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1".to_string());
    assert_eq!(table.log(vec![Event::game(fen.clone())]).play("e4").published(), ITALIAN);
    assert!(table.alert().starts_with("The camera lost the game"));
    assert_eq!(
        table
            .log(vec![Event::Correction(Correction::Position { fen: fen.clone() }), Event::game(fen)])
            .play("e3")
            .published(),
        "e3"
    );
}
