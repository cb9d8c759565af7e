//! Games that are met in the middle, or lost from sight.

use shakmaty::{Bitboard, Board, Color, Square};

use super::table::{ITALIAN, Misread, Table, random_moves};
use crate::games::chess::rules::Position;
use crate::games::chess::see::grid::Orientation;

const TEN_PLIES: &str = "c3 Nf6 d4 exd4 cxd4 Bb4+ Bd2 Bxd2+ Nbxd2 d5";

fn met_after(moves: &str) -> Table {
    let mut table = Table::unwatched(Position::default(), Orientation::default());
    table.play_unseen(moves);
    table
}

fn last_board(table: &Table) -> &Board {
    table.record.games.last().unwrap().position().board()
}

#[test]
fn any_game_is_joined_at_any_point_with_either_side_to_move() {
    let mut random = fastrand::Rng::with_seed(11);
    for orientation in (0..2).flat_map(|_| Orientation::all()) {
        let (moves, _) = random_moves(&mut random, 60);
        let moves: Vec<&str> = moves.split(' ').collect();
        let (unseen, seen) = moves.split_at(random.usize(20..moves.len() - 4));
        let mut table = met_after(&unseen.join(" "));
        table.orientation = orientation;
        table.wait(2.0);
        assert_eq!(last_board(&table), &table.board);
        table.play(&seen.join(" "));
        assert_eq!(table.games(), [seen.join(" ")]);
    }
}

#[test]
fn a_misread_piece_is_flagged_and_renamed_when_it_moves() {
    let mut table = met_after(&format!("{ITALIAN} {TEN_PLIES}"));
    table.misread = Some(Misread { square: Square::C4, as_piece: Some(Color::White.pawn()), lead: 2.2 });
    table.wait(2.0);
    assert_eq!(table.record.games[0].doubts_in_picture, Some(Square::C4.into()));
    table.play("O-O O-O Bb5 a6");
    assert_eq!(table.games(), ["O-O O-O Bb5 a6"]);
    assert_eq!(last_board(&table), &table.board);
}

/// Joins with one square misread, which is seen rightly once the first two plies have been played.
fn mended_after(misread: Misread, first_plies: &str, later_plies: &str) -> Table {
    let mut table = met_after(&format!("{ITALIAN} {TEN_PLIES}"));
    let start = table.board.clone();
    table.misread = Some(misread);
    table.wait(2.0);
    table.play(first_plies);
    assert_ne!(table.record.games[0].start.board(), &start);
    table.misread = None;
    table.play(later_plies);
    let game = &table.record.games[0];
    assert_eq!(game.start.board(), &start);
    assert_eq!(table.games(), [format!("{first_plies} {later_plies}")]);
    assert!(table.doubts().is_empty(), "{:?}", table.doubts());
    table
}

#[test]
fn a_piece_that_was_surely_misread_is_renamed_by_its_move_and_the_earlier_moves_stay() {
    let misread = Misread { square: Square::C4, as_piece: Some(Color::White.knight()), lead: 9.0 };
    let table = mended_after(misread, "a3 O-O", "Bb5 a6");
    assert_eq!(table.moves_ever_announced(), 4);
}

#[test]
fn later_looks_remove_a_phantom_and_find_a_hidden_piece() {
    let phantom = Misread { square: Square::H6, as_piece: Some(Color::Black.pawn()), lead: 5.0 };
    let hidden = Misread { square: Square::B7, as_piece: None, lead: 5.0 };
    for misread in [phantom, hidden] {
        let table = mended_after(misread, "a3 O-O", "O-O a6");
        assert!(table.record.games[0].doubts_in_picture.unwrap().is_subset(misread.square));
    }
}

#[test]
fn one_clear_look_outweighs_several_at_a_hidden_square() {
    let mut table = met_after(&format!("{ITALIAN} {TEN_PLIES}"));
    let start = table.board.clone();
    let phantom = |lead| Some(Misread { square: Square::H6, as_piece: Some(Color::Black.pawn()), lead });
    table.hidden = Square::H6.into();
    for (lead, ply) in [(14.0, ""), (4.0, "a3"), (9.0, "O-O"), (4.0, "O-O"), (9.0, "a6")] {
        table.misread = phantom(lead);
        table.wait(2.0);
        table.play(ply);
    }
    assert_ne!(table.record.games[0].start.board(), &start);
    (table.misread, table.hidden) = (phantom(-9.0), Bitboard::EMPTY);
    table.play("b3");
    assert_eq!(table.record.games[0].start.board(), &start);
    assert_eq!(table.games(), ["a3 O-O O-O a6 b3"]);
}

#[test]
fn a_long_gap_ends_one_part_and_begins_another_with_no_move_guessed() {
    let mut table = Table::after(ITALIAN);
    table.cover(60.0);
    table.play_unseen(&format!("{TEN_PLIES} exd5 Nxd5 Qb3 Nce7 O-O"));
    table.wait(3.0);
    assert_eq!(last_board(&table), &table.board);
    table.play("O-O Rfe1");
    assert_eq!(table.games(), [ITALIAN, "O-O Rfe1"]);
    assert_eq!(table.moves_ever_announced(), 8);
}

#[test]
fn a_game_set_up_unseen_after_a_result_is_joined() {
    let mut table = Table::after("f3 e5 g4 Qh4#");
    table.wait(6.0);
    table.cover(120.0);
    table.position = Position::default();
    table.play_unseen(&format!("{ITALIAN} {TEN_PLIES}"));
    table.wait(3.0);
    table.play("exd5 Nxd5");
    assert_eq!(table.games(), ["f3 e5 g4 Qh4# 0-1", "exd5 Nxd5"]);
}

#[test]
fn pieces_upset_in_plain_view_and_put_back_leave_the_game_whole() {
    let mut table = Table::after(ITALIAN);
    table.handle("a2 b2 c2 d2 f3 c4", 0.0);
    table.wait(20.0);
    table.play("c3 Nf6");
    assert_eq!(table.games(), [format!("{ITALIAN} c3 Nf6")]);
}

#[test]
fn a_board_half_set_up_is_no_game() {
    let half = "rnbqk3/pppp4/8/8/8/8/PP6/RN2K3".parse().unwrap();
    let mut table = Table::unwatched(half, Orientation::default());
    table.wait(10.0);
    assert!(table.games().is_empty());
}
