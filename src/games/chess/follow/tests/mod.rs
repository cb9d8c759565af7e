//! What players do at a board, acted out as readings and checked in the PGN.

mod joining;

use shakmaty::Piece;

use super::event::Correction;
use super::*;
use crate::games::Record as _;
use crate::games::chess::record::Record;
use crate::games::chess::see::photo::{Guess, Verdict};
use crate::games::chess::see::read::{CLASSES, class_of};
use crate::journal::Entry;

struct Table {
    follower: Follower,
    record: Record,
    events: Vec<Event>,
    position: Position,
    board: Board,
    shown: [Option<usize>; 64],
    orientation: Orientation,
    always_empty: Bitboard,
    /// A square whose piece is hard to see, and the chance that it reads as empty.
    faint: Option<(Square, f32)>,
    misread: Option<(Square, Piece)>,
    at: f64,
}

impl Table {
    fn set_up(position: Position, orientation: Orientation) -> Self {
        let mut table = Self::unwatched(position.clone(), orientation);
        table.follower = Follower::new(Some(position), None, Learner::default());
        table.wait(2.0);
        table
    }

    fn unwatched(position: Position, orientation: Orientation) -> Self {
        Self {
            follower: Follower::new(None, None, Learner::default()),
            record: Record::default(),
            events: Vec::new(),
            board: position.board().clone(),
            position,
            shown: [None; 64],
            orientation,
            always_empty: Bitboard::EMPTY,
            faint: None,
            misread: None,
            at: 0.0,
        }
    }

    fn after(moves: &str) -> Self {
        let mut table = Self::set_up(Position::default(), Orientation::default());
        table.play(moves);
        table
    }

    fn from_fen(fen: &str) -> Self {
        Self::set_up(fen.parse().unwrap(), Orientation::default())
    }

    fn log(&mut self, events: Vec<Event>) {
        for event in events {
            self.record.apply(&Entry::for_test(event.clone(), self.at)).unwrap();
            self.events.push(event);
        }
    }

    /// Lets the camera see the board for a while.
    fn wait(&mut self, seconds: f64) {
        let until = self.at + seconds;
        while self.at < until {
            let changes = Square::ALL.into_iter().filter_map(|square| {
                let class = class_of(self.board.piece_at(square).filter(|_| !self.always_empty.contains(square)));
                let mut logits = [0.0; CLASSES];
                if let Some((_, chance)) = self.faint.filter(|faint| faint.0 == square) {
                    logits[0] = 10.0 + (chance / (1.0 - chance)).ln();
                }
                logits[class] = 10.0;
                let cell = self.orientation.cell(square);
                (self.shown[cell].replace(class) != Some(class))
                    .then_some((cell, Reading { logits, embedding: Vec::new() }))
            });
            let view =
                View { readings: changes.collect(), obscured_cells: Bitboard::EMPTY, at: self.at, settled: false };
            let events = self.follower.see(view).into_iter().chain(self.follower.conclude()).collect();
            self.log(events);
            if self.follower.take_whole_read() {
                self.follower.consider(&self.whole_reading());
            }
            self.at += 0.25;
        }
    }

    /// The board as it stands, or more likely with one piece misread.
    fn whole_reading(&self) -> Verdict {
        let guess = |board, chance| Guess { board, orientation: self.orientation, chance };
        let mut misread = self.board.clone();
        let Some((square, piece)) = self.misread else {
            return Verdict { guesses: vec![guess(misread, 1.0)], evidence: 0.0 };
        };
        misread.set_piece_at(square, piece);
        Verdict { guesses: vec![guess(misread, 0.9), guess(self.board.clone(), 0.1)], evidence: 0.0 }
    }

    fn cover(&mut self, seconds: f64) {
        self.follower.see(View { readings: Vec::new(), obscured_cells: Bitboard::FULL, at: self.at, settled: false });
        self.at += seconds;
    }

    fn play_unseen(&mut self, moves: &str) {
        for text in moves.split_whitespace() {
            self.position = self.position.after(self.position.steps_typed_as(text)[0]);
        }
        self.board = self.position.board().clone();
    }

    fn play(&mut self, moves: &str) {
        for text in moves.split_whitespace() {
            self.play_unseen(text);
            self.wait(2.0);
        }
    }

    /// Hand actions, each left in view for `seconds`: `e2e4` moves a piece, `e4` removes one, `Qe8` adds one.
    fn handle(&mut self, actions: &str, seconds: f64) {
        for action in actions.split_whitespace() {
            let square = |start: usize| action[start..start + 2].parse::<Square>().unwrap();
            match action.len() {
                2 => self.board.discard_piece_at(square(0)),
                3 => self.board.set_piece_at(square(1), Piece::from_char(action.chars().next().unwrap()).unwrap()),
                _ => {
                    let piece = self.board.remove_piece_at(square(0)).unwrap();
                    self.board.set_piece_at(square(2), piece);
                }
            }
            self.wait(seconds);
        }
    }

    /// Puts the pieces home one at a time.
    fn tidy(&mut self, random: &mut fastrand::Rng) {
        let (start, mut squares) = (Board::new(), Square::ALL);
        random.shuffle(&mut squares);
        for home in squares {
            let Some(piece) = start.piece_at(home).filter(|&piece| self.board.piece_at(home) != Some(piece)) else {
                continue;
            };
            (self.board.by_piece(piece) & !start.by_piece(piece))
                .first()
                .into_iter()
                .for_each(|stray| self.board.discard_piece_at(stray));
            self.board.set_piece_at(home, piece);
            self.wait(0.75);
        }
        (self.position, self.board) = (Position::default(), start);
        self.wait(3.0);
    }

    fn correct(&mut self, correction: Correction) {
        let events = self.follower.correct(&correction).unwrap();
        self.log(events);
        self.wait(3.0);
    }

    fn games(&self) -> Vec<String> {
        let text = |game: &GameRecord| {
            let moves = game.moves.iter().map(|played| played.san.as_str());
            moves.chain(game.result.as_ref().map(|result| result.0.as_str())).collect::<Vec<_>>().join(" ")
        };
        self.record.games.iter().map(|game| text(game)).collect()
    }

    fn moves_ever_announced(&self) -> usize {
        self.events.iter().filter(|event| matches!(event, Event::Move { .. })).count()
    }

    fn doubts(&self) -> Vec<&str> {
        self.record.games[0].moves.iter().filter_map(|played| Some(played.doubt.as_ref()?.0.as_str())).collect()
    }
}

const ITALIAN: &str = "e4 e5 Nf3 Nc6 Bc4 Bc5";

fn random_moves(random: &mut fastrand::Rng, plies: usize) -> (String, Position) {
    let (mut position, mut moves) = (Position::default(), Vec::new());
    while let Some(step) = random.choice(position.legal_steps()).filter(|_| moves.len() < plies) {
        moves.push(position.notation(step));
        position = position.after(step);
    }
    (moves.join(" "), position)
}

#[test]
fn any_game_comes_back_exactly_from_any_side_mirrored_or_not() {
    let mut random = fastrand::Rng::with_seed(3);
    for orientation in (0..2).flat_map(|_| Orientation::all()) {
        let (moves, end) = random_moves(&mut random, 120);
        let mut table = Table::set_up(Position::default(), orientation);
        table.play(&moves);
        let result = end.outcome().map_or(String::new(), |outcome| format!(" {outcome}"));
        assert_eq!(table.games(), [moves + &result], "{orientation:?}");
        assert!(
            table.record.games[0].moves.iter().all(|played| played.doubt.is_none() || played.step.promotion.is_some())
        );
    }
}

#[test]
fn two_to_four_hidden_plies_are_recovered() {
    for hidden in ["exd5 Qxd5", "exd5 Qxd5 Nc3", "exd5 Qxd5 Nc3 Qa5"] {
        let mut table = Table::after("e4 d5");
        table.play_unseen(hidden);
        table.wait(2.0);
        assert_eq!(table.record.games[0].position().to_string(), table.position.to_string());
        assert_eq!(table.follower.plies(), 2 + hidden.split(' ').count());
    }
}

#[test]
fn hidden_plies_whose_order_cannot_be_known_are_flagged() {
    let mut table = Table::after("");
    table.play_unseen("e4 e5 Nf3 Nc6");
    table.wait(2.0);
    assert_eq!(table.games(), ["e4 e5 Nf3 Nc6"]);
    assert!(table.doubts().contains(&"not seen clearly"));
}

#[test]
fn castling_is_one_move_however_it_is_done() {
    for actions in ["h1f1 e1g1", "e1g1 h1f1", "e1f1 f1g1 h1f1", "e1 h1 Kg1 Rf1"] {
        let mut table = Table::after(ITALIAN);
        table.handle(actions, 3.0);
        table.handle("g8f6", 2.0);
        assert_eq!(table.games(), [format!("{ITALIAN} O-O Nf6")], "{actions}");
    }
}

#[test]
fn a_slide_with_a_pause_is_one_move() {
    let mut table = Table::after("e4 e5");
    table.handle("f1e2 e2d3 d3c4 b8c6", 3.0);
    assert_eq!(table.games(), ["e4 e5 Bc4 Nc6"]);
}

#[test]
fn a_capture_in_two_steps_shows_no_other_move() {
    for actions in ["d5 e4d5", "e4 d5 Pd5"] {
        let mut table = Table::after("e4 d5");
        table.handle(actions, 4.0);
        assert_eq!(table.games(), ["e4 d5 exd5"]);
        assert_eq!(table.moves_ever_announced(), 3, "{actions}");
    }
}

#[test]
fn lifting_the_victim_first_does_not_undo_the_half_seen_move_that_brought_it() {
    let mut table = Table::after("e4 e5 Nf3");
    for (chance_of_empty, moves) in [(0.78, "g5 d3"), (0.5, "d6")] {
        table.faint = Some((Square::G5, chance_of_empty));
        [Square::G5, Square::G6].into_iter().for_each(|passed| table.shown[table.orientation.cell(passed)] = None);
        table.play(moves);
    }
    table.faint = None;
    table.handle("g5", 1.5);
    table.handle("f3g5 b8c6", 2.0);
    assert_eq!(table.games(), ["e4 e5 Nf3 g5 d3 d6 Nxg5 Nc6"]);
}

#[test]
fn a_piece_adjusted_or_knocked_over_is_no_move() {
    let mut table = Table::after(ITALIAN);
    table.handle("f3 Nf3 c5 bc5 c4c3 c3c4 e8 d8 qd8 ke8", 0.75);
    table.play("c3");
    assert_eq!(table.games(), [format!("{ITALIAN} c3")]);
    assert_eq!(table.moves_ever_announced(), 7);
}

#[test]
fn en_passant_in_either_order() {
    for actions in ["e5d6 d5", "d5 e5d6"] {
        let mut table = Table::after("e4 a6 e5 d5");
        table.handle(actions, 2.0);
        assert_eq!(table.games(), ["e4 a6 e5 d5 exd6"], "{actions}");
    }
}

#[test]
fn promotion_follows_the_piece_that_is_swapped_in_late() {
    for piece in ['Q', 'R', 'B', 'N'] {
        for actions in [format!("a7a8 a8 {piece}a8 h6h5"), format!("a7a8 h6h5 a8 {piece}a8")] {
            let mut table = Table::from_fen("8/P7/7k/8/8/8/1P6/4K3 w");
            table.handle(&actions, 3.0);
            assert_eq!(table.games(), [format!("a8={piece} Kh5")], "{actions}");
        }
    }
}

#[test]
fn takebacks_withdraw_moves() {
    let mut table = Table::after(ITALIAN);
    table.handle("c5f8 c4f1", 3.0);
    assert_eq!(table.games(), ["e4 e5 Nf3 Nc6"]);
    table.handle("f1b5", 2.0);
    assert_eq!(table.games(), ["e4 e5 Nf3 Nc6 Bb5"]);
}

#[test]
fn a_missed_check_is_flagged_and_followed_and_the_pgn_goes_on() {
    let mut table = Table::after("e4 d5 Bb5+");
    table.handle("g8f6 b1c3 c7c6 b5a4", 3.0);
    assert_eq!(table.record.games[0].position().board(), &table.board);
    assert_eq!(table.doubts(), ["illegal move"]);
    let pgn = table.record.export();
    assert!(pgn.contains("1. e4 d5 2. Bb5+ {Illegal play: Ng8-f6 Nb1-c3} *"), "{pgn}");
    assert!(pgn.contains("[FEN \"rnbqkb1r/ppp1pppp/5n2/1B1p4/4P3/2N5/PPPP1PPP/R1BQK1NR b KQkq - 3 3\"]"), "{pgn}");
    assert!(pgn.ends_with("3... c6 4. Ba4 *\n\n"), "{pgn}");
}

#[test]
fn an_impossible_move_is_flagged_and_followed() {
    let mut table = Table::after("e4 e5");
    table.handle("g1g3 b8c6 d2d3", 3.0);
    assert_eq!(table.games(), ["e4 e5 Ng1-g3 Nc6 d3"]);
    assert_eq!(table.doubts(), ["illegal move"]);
}

#[test]
fn kings_in_the_centre_give_the_result_and_no_move() {
    for (actions, result) in [("e3e4 g7d5", "1-0"), ("e3d4 g7e5", "0-1"), ("g7e5 e3e4", "1/2-1/2")] {
        let mut table = Table::from_fen("8/p5k1/8/8/8/4K3/7P/8 w");
        table.play("h4 a5");
        table.handle(actions, 2.0);
        table.handle("h4h5 a5a4", 2.0);
        assert_eq!(table.games(), [format!("h4 a5 {result}")]);
    }
}

#[test]
fn analysis_after_mate_changes_nothing() {
    let mut table = Table::after("f3 e5 g4 Qh4");
    table.wait(6.0);
    table.handle("h4d8 g4g2 e2e4", 6.0);
    assert_eq!(table.games(), ["f3 e5 g4 Qh4# 0-1"]);
}

#[test]
fn a_king_that_walks_to_the_centre_is_a_move() {
    let mut table = Table::from_fen("8/8/4k3/3p4/8/4K3/7P/8 w");
    table.play("Kd4 Kd6 h4 Ke6");
    assert_eq!(table.games(), ["Kd4 Kd6 h4 Ke6"]);
}

#[test]
fn tidying_adds_no_moves_and_setting_up_starts_the_next_game() {
    let mut random = fastrand::Rng::with_seed(4);
    for round in 0..16 {
        let (moves, end) = random_moves(&mut random, 20 + round);
        let mut table = Table::after(&moves);
        table.wait(5.0);
        if round % 2 == 1 {
            table.orientation = table.orientation.opposite();
            table.board.rotate_180();
        }
        table.tidy(&mut random);
        table.play("d4 d5");
        let result = end.outcome().map_or(String::new(), |outcome| format!(" {outcome}"));
        assert_eq!(table.games(), [moves + &result, "d4 d5".into()]);
    }
}

#[test]
fn a_game_starts_mid_way_with_white_on_any_side() {
    let fen = "r4rk1/pp3ppp/2n5/3p4/8/2P2N2/P4PPP/R3K2R b KQ - 0 17";
    for orientation in Orientation::all().filter(|orientation| orientation.keeps_colours()) {
        let mut table = Table::set_up(fen.parse().unwrap(), orientation);
        table.play("d4 O-O-O");
        assert!(
            table.record.export().ends_with(&format!("[FEN \"{fen}\"]\n[SetUp \"1\"]\n\n17... d4 18. O-O-O *\n\n"))
        );
    }
}

#[test]
fn a_square_that_is_always_misread_does_no_harm() {
    let mut table = Table::after("");
    table.always_empty = Bitboard::from(Square::H2);
    table.play(ITALIAN);
    assert_eq!(table.games(), [ITALIAN]);
    assert_eq!(table.follower.doubtful_squares(), table.always_empty);
}

#[test]
fn a_move_seen_plainly_and_answered_survives_later_misreading() {
    let mut table = Table::after("e4 e5 Bc4 Nc6 a3 a6");
    // The bishop seems to vanish from c4 and to stand on b5, where it could have gone instead.
    table.handle("c4 Bb5", 3.0);
    assert_eq!(table.record.games[0].moves[2].san, "Bc4");
}

#[test]
fn corrections_overrule_the_camera() {
    let mut table = Table::after("e4 e5 Nf3");
    table.correct(Correction::Undo);
    assert_eq!(table.games(), ["e4 e5"]);
    table.correct(Correction::Move { text: "nh3".into() });
    table.correct(Correction::Move { text: "g1f3".into() });
    table.play("Nc6");
    assert_eq!(table.games(), ["e4 e5 Nf3 Nc6"]);
    let refusal = table.follower.correct(&Correction::Move { text: "Qh8".into() });
    assert_eq!(refusal.unwrap_err(), "Qh8 is not a legal move here");
}

#[test]
fn white_can_be_put_at_the_other_end() {
    let mut table = Table::after("");
    table.correct(Correction::SwapSides);
    table.handle("d7d5 d2d4", 2.0);
    assert_eq!(table.games(), ["e4 e5"]);
}
