//! Pieces of one kind look alike, even in a set that the nets misread. So a board scores by how close the signatures
//! of each of its kinds are, and two bishops that both pass for pawns are still found to be a kind of their own.

use shakmaty::{Bitboard, Board, ByRole, Role, Square};

use super::cells::CellReading;
use super::scores::{kind_score, mean, squared_distance};
use crate::games::chess::see::read::{PIECES, class_of, kind_of, piece_of};
use crate::vision::log_sum;

// These gave the true kinds the highest chance on rendered games and on real sets that were held aside.
/// In nats: for a piece that has the very signature of many others of its kind, against being the first of a kind.
const ALIKE: f32 = 5.0;
/// In nats: the most that an odd signature says against a kind, as a piece may be half hidden or from another set.
const UNLIKE: f32 = -3.5;
/// The squared distance from a kind's true signature that costs a nat.
const SPREAD: f32 = 0.7;
/// The signatures of six kinds differ in so many directions.
const DIRECTIONS: f32 = 5.0;

pub struct Lookalikes<'a> {
    /// For each square. Empty where there is none.
    signatures: [&'a Vec<f32>; 64],
    /// What each square is expected to score. It is taken off, so that likeness names pieces and never invents one.
    expected: [f32; 64],
}

impl<'a> Lookalikes<'a> {
    pub fn new(seen: impl Fn(Square) -> &'a CellReading) -> Self {
        let mut as_seen = Board::empty();
        for square in Square::ALL {
            if let Some(piece) = seen(square).likeliest_piece().and_then(piece_of) {
                as_seen.set_piece_at(square, piece);
            }
        }
        let raw = Self { signatures: Square::ALL.map(|square| &seen(square).signature), expected: [0.0; 64] };
        let expected = |square: Square| {
            let scores = &seen(square).scores;
            let by_role = Role::ALL.map(|role| raw.score(square, as_seen.by_role(role).without(square)));
            log_sum(PIECES.map(|class| scores[class] + by_role[kind_of(class)]))
                - log_sum(scores[PIECES].iter().copied())
        };
        Self { expected: Square::ALL.map(expected), ..raw }
    }

    /// In nats: for the piece on `square` being of the same kind as those on `others`.
    pub fn score(&self, square: Square, others: Bitboard) -> f32 {
        let signature_on = |square: Square| self.signatures[usize::from(square)];
        let others = Vec::from_iter(others.into_iter().map(signature_on).filter(|other| !other.is_empty()));
        let expected = self.expected[usize::from(square)];
        if others.is_empty() || signature_on(square).is_empty() {
            return -expected;
        }
        // The mean of a few is itself some way from the kind's true signature.
        let widening = 1.0 + 1.0 / others.len() as f32;
        let distance = squared_distance(signature_on(square), &mean(&others)) / (SPREAD * widening);
        log_sum([ALIKE - distance - DIRECTIONS / 2.0 * widening.ln(), UNLIKE]) - expected
    }
}

/// In nats: for each kind that the piece on `square` may be, on a board whose other pieces are known.
pub fn kinds_beside<'a>(board: &Board, square: Square, seen: impl Fn(Square) -> &'a CellReading) -> ByRole<f32> {
    let lookalikes = Lookalikes::new(&seen);
    ByRole::new_with(|role| {
        let class = class_of(board.color_at(square).map(|side| role.of(side)));
        kind_score(&seen(square).scores, class) + lookalikes.score(square, board.by_role(role).without(square))
    })
}
