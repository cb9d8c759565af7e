//! What is likely on a board before it is seen: where pieces stand, and how many there are of each.

use std::sync::LazyLock;

use shakmaty::{Bitboard, Board, Color, File, Role, Square};

use super::scores::Scores;
use crate::games::chess::see::read::{COVERED, EMPTY, PIECES, kind_of, piece_of};

// Costs in nats of odd counts. The rarer a thing is on a real board, the more it costs. All are finite, so that a
// clear picture can show any of them.
const MISSING_KING: f32 = 7.0;
const EXTRA_KING_OR_PAWN: f32 = 9.0;
const SECOND_QUEEN: f32 = 4.5;
const OTHER_PROMOTION: f32 = 6.5;

// Costs in nats of what games seldom show, though each piece stands on a likely square. training/chess/oddities.py
// measures them.
const DOUBLED_PAWN: f32 = 1.9;
const DOUBLED_WITH_NO_CAPTURE: f32 = 8.4;
const PIECE_AHEAD: f32 = 0.5;
const QUEEN_AHEAD: f32 = 0.9;
/// For the logarithm of the lead in pawns, as a game that is lopsided may as well be very lopsided.
const MATERIAL_AHEAD: f32 = 0.8;
/// Their sum on a board that is drawn square by square. Taking it off leaves the chance of a game as it was.
const USUAL_ODDITY: f32 = 3.1;
/// In pawns, from pawn to king.
const WORTH: [i32; 6] = [1, 3, 3, 5, 9, 0];

/// The share of pieces in a game that stand anywhere at all, so that a square the table never saw is not ruled out.
const WANDERING: f32 = 0.04;
/// The part of that which is left for a pawn on a back rank.
const IMPOSSIBLE_PLACE: f32 = 0.01;
/// The table counts in so many positions.
const TABLE_POSITIONS: f32 = 1e4;

/// On the boards that the occlusion net learnt from, the shares of empty squares, of each colour's pawn, and of each
/// other piece.
const TRAINED_EMPTY: f32 = 0.555;
const TRAINED_PAWN: f32 = 0.064;
const TRAINED_PIECE: f32 = 0.032;
/// Among pieces put anywhere, the share of each kind of one colour, from pawn to king: roughly as in the box.
const SCATTERED_SHARES: [f32; 6] = [0.2, 0.07, 0.07, 0.07, 0.045, 0.045];
/// No more are assumed, so that any square may still be empty.
const MOST_SCATTERED: usize = 48;

#[derive(Clone, Copy, PartialEq)]
pub enum BackRanks {
    Usual,
    /// As in Chess960, where any piece is as likely on one of its side's first squares as on another.
    Shuffled,
}

/// Where pieces stand in games that have about so many left.
#[derive(serde::Deserialize)]
pub struct Stage {
    fewest_pieces: usize,
    /// For each white piece and square, how often it stands there.
    pawn_to_king: [Vec<f32>; 6],
}

static STAGES: LazyLock<Vec<Stage>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../../../models/placement.json")).expect("the built-in table is valid")
});

impl Stage {
    pub fn with_pieces(pieces: usize) -> &'static Self {
        STAGES.iter().find(|stage| pieces >= stage.fewest_pieces).unwrap_or(&STAGES[0])
    }

    /// What to add to the nets' scores for a square, in a position from a game.
    pub fn scores(&self, square: Square, back_ranks: BackRanks) -> Scores {
        let mut shares: [f32; COVERED] = std::array::from_fn(|class| {
            let Some(piece) = piece_of(class) else { return 0.0 };
            let table = &self.pawn_to_king[kind_of(class)];
            let is_shuffled = back_ranks == BackRanks::Shuffled && square.rank() == piece.color.backrank();
            let here = if is_shuffled {
                table[..8].iter().sum::<f32>() / 8.0
            } else {
                table[usize::from(piece.color.fold_wb(square, square.flip_vertical()))]
            };
            let is_impossible = piece.role == Role::Pawn && Bitboard::BACKRANKS.contains(square);
            let part = if is_impossible { IMPOSSIBLE_PLACE } else { 1.0 };
            let wandering = WANDERING * table.iter().sum::<f32>() / 64.0 * part;
            ((1.0 - WANDERING) * here + wandering) / TABLE_POSITIONS
        });
        shares[EMPTY] = 1.0 - shares[PIECES].iter().sum::<f32>();
        against_training(shares)
    }
}

/// What to add to the nets' scores for any square, when so many pieces are put anywhere.
pub fn scattered(pieces: usize) -> Scores {
    let full = pieces.clamp(1, MOST_SCATTERED) as f32 / 64.0;
    let share = |class: usize| if class == EMPTY { 1.0 - full } else { full * SCATTERED_SHARES[kind_of(class)] };
    against_training(std::array::from_fn(share))
}

/// The cost of a board's counts of pieces, in a game.
pub fn count_cost(board: &Board) -> f32 {
    let missing_kings = Color::ALL.into_iter().filter(|side| board.by_piece(side.king()).is_empty()).count();
    MISSING_KING * missing_kings as f32 + excess_cost(board)
}

/// The cost of the pieces that one box does not hold.
pub fn excess_cost(board: &Board) -> f32 {
    side_excess_cost(board, Color::White) + side_excess_cost(board, Color::Black)
}

fn side_excess_cost(board: &Board, side: Color) -> f32 {
    let count = |pieces: Bitboard| (pieces & board.by_color(side)).count();
    let extra = |pieces: Bitboard, usual: usize| count(pieces).saturating_sub(usual) as f32;
    let extra_pawns = extra(board.pawns(), 8);
    let extra_queens = extra(board.queens(), 1);
    let extra_others = extra(board.knights(), 2)
        + extra(board.rooks(), 2)
        + extra(board.bishops() & Bitboard::LIGHT_SQUARES, 1)
        + extra(board.bishops() & Bitboard::DARK_SQUARES, 1);
    // A promoted piece costs more if no pawn is missing to account for it.
    let beyond_eight_pawns = (count(board.pawns()) as f32 + extra_queens + extra_others - 8.0).max(0.0);
    EXTRA_KING_OR_PAWN * (extra(board.kings(), 1) + extra_pawns)
        + SECOND_QUEEN * (extra_queens + beyond_eight_pawns - extra_pawns)
        + OTHER_PROMOTION * extra_others
}

/// How unlike play a board is as a whole. It is below zero for most positions from games.
pub fn oddity(board: &Board) -> f32 {
    let lead = |pieces: Bitboard| (pieces & board.white()).count() as i32 - (pieces & board.black()).count() as i32;
    let material: i32 = Role::ALL.into_iter().zip(WORTH).map(|(role, worth)| worth * lead(board.by_role(role))).sum();
    doubling_cost(board, Color::White)
        + doubling_cost(board, Color::Black)
        + PIECE_AHEAD * lead(!board.pawns() & !board.kings()).abs() as f32
        + QUEEN_AHEAD * lead(board.queens()).abs() as f32
        + MATERIAL_AHEAD * (material.abs() as f32).ln_1p()
        - USUAL_ODDITY
}

/// A pawn leaves its file only by taking something.
fn doubling_cost(board: &Board, side: Color) -> f32 {
    let on_file = |file: File| (board.by_piece(side.pawn()) & Bitboard::from_file(file)).count();
    let doubled: usize = File::ALL.into_iter().map(|file| on_file(file).saturating_sub(1)).sum();
    let taken = 16usize.saturating_sub(board.by_color(!side).count());
    DOUBLED_PAWN * doubled as f32 + DOUBLED_WITH_NO_CAPTURE * doubled.saturating_sub(taken) as f32
}

/// Turns the shares of each class into scores, taking out the shares that the nets saw in training.
fn against_training(shares: [f32; COVERED]) -> Scores {
    let trained = |class: usize| match piece_of(class) {
        None => TRAINED_EMPTY,
        Some(piece) if piece.role == Role::Pawn => TRAINED_PAWN,
        Some(_) => TRAINED_PIECE,
    };
    std::array::from_fn(|class| (shares[class] / trained(class)).ln())
}
