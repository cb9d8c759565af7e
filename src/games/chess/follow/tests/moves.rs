//! Moves, results and new games, in all the ways that hands make them.

use shakmaty::{Bitboard, Color, Role, Square};

use super::table::{ITALIAN, Misread, Table, random_moves};
use crate::games::Record as _;
use crate::games::chess::follow::event::Correction;
use crate::games::chess::rules::Position;
use crate::games::chess::see::grid::Orientation;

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
    table.cover(1.0);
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
        for passed in [Square::G5, Square::G6] {
            table.shown[table.orientation.cell(passed)] = None;
        }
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

/// A queen is put on a8. The quick net cannot name it, and the slow net takes it for `role`, by so many nats.
fn promoted_and_seen_as(role: Role, lead: f32) -> Table {
    let mut table = Table::from_fen("8/P7/7k/8/8/8/1P6/4K3 w");
    table.faint_kinds = Square::A8.into();
    table.misread = Some(Misread { square: Square::A8, as_piece: Some(role.of(Color::White)), lead });
    table.handle("a7 Qa8 h6h5", 3.0);
    table
}

#[test]
fn a_closer_look_names_a_promoted_piece_only_if_it_is_clear_and_no_pawn() {
    assert_eq!(promoted_and_seen_as(Role::Knight, 9.0).games(), ["a8=N Kh5"]);
    assert_eq!(promoted_and_seen_as(Role::Knight, 2.0).games(), ["a8=Q Kh5"]);
    assert_eq!(promoted_and_seen_as(Role::Pawn, 9.0).games(), ["a8=Q Kh5"]);
}

#[test]
fn a_promoted_piece_is_looked_at_once_it_stands_on_its_square_and_before_any_reply() {
    // The pawn is taken off and the square is left empty, or the pawn stands there until it is swapped.
    for (before, looks_before) in [("a7 b8", 0), ("a7b8", 1)] {
        let mut table = Table::from_fen("1n6/P7/7k/8/8/8/1P6/4K3 w");
        table.faint_kinds = Square::B8.into();
        table.handle(before, 0.5);
        table.wait(2.0);
        assert_eq!((table.games(), table.looks), (vec!["axb8=Q".into()], looks_before), "{before}");
        table.handle("Nb8", 3.0);
        assert_eq!((table.games(), table.looks), (vec!["axb8=N".into()], looks_before + 1), "{before}");
    }
}

#[test]
fn a_promoted_piece_that_was_misnamed_by_its_look_is_renamed_by_its_move() {
    let mut table = promoted_and_seen_as(Role::Knight, 9.0);
    table.misread = None;
    table.handle("a8e4 h5h6 e4e7", 3.0);
    assert_eq!(table.games(), ["a8=Q Kh5 Qe4 Kh6 Qe7"]);
}

#[test]
fn a_pawn_that_is_taken_before_it_is_swapped_was_a_queen() {
    let mut table = Table::from_fen("7r/P7/7k/8/8/8/1P6/4K3 w");
    table.pawns_look_like_bishops = true;
    table.handle("a7a8 h8a8 b2b3", 3.0);
    assert_eq!(table.games(), ["a8=Q Rxa8 b3"]);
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
