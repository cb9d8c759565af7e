//! Games that are met in the middle, or lost from sight.

use shakmaty::{Board, Square};

use super::table::{ITALIAN, Table, random_moves};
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
    table.misread = Some((Square::C4, shakmaty::Color::White.pawn()));
    table.wait(2.0);
    assert_eq!(table.record.games[0].doubts_in_picture, Some(Square::C4.into()));
    table.play("O-O O-O Bb5 a6");
    assert_eq!(table.games(), ["O-O O-O Bb5 a6"]);
    assert_eq!(last_board(&table), &table.board);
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
