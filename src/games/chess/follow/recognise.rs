//! Arrangements that mean something other than a move: pieces set up to play, and kings put in the centre.

use shakmaty::{Bitboard, Board, Color, KnownOutcome, Role, Square};

use super::evidence::{Account, Evidence};
use super::line::Line;
use crate::games::chess::see::grid::Orientation;

/// Costs of a light square at a1, of a mirrored picture, and of both, which is how swapped kings and queens look.
const LIGHT_CORNER: f32 = 4.0;
const MIRRORED: f32 = 1.5;
const BOTH: f32 = 10.0;
/// By this much the kings must fit the centre better than their own squares.
const SIGNAL_MARGIN: f32 = 7.0;

pub struct Fit {
    /// The ways that the board may lie, with their costs, likeliest first.
    pub orientations: Vec<(f32, Orientation)>,
    /// Roughly, how many squares are wrongly full or empty in the likeliest.
    pub misplaced: f32,
}

/// `mirrored` says whether the picture is thought to be.
pub fn fit(evidence: &Evidence, board: &Board, mirrored: bool) -> Fit {
    let cost = |orientation: Orientation| {
        let oddity = match (orientation.keeps_colours(), orientation.mirrored == mirrored) {
            (true, true) => 0.0,
            (true, false) => MIRRORED,
            (false, true) => LIGHT_CORNER,
            (false, false) => BOTH,
        };
        evidence.total_cost(board, orientation) + oddity
    };
    let mut orientations: Vec<_> = Orientation::all().map(|orientation| (cost(orientation), orientation)).collect();
    orientations.sort_by(|a, b| a.0.total_cmp(&b.0));
    let best = orientations[0].1;
    let misplaced = Square::ALL.into_iter().map(|square| evidence.occupancy_mismatch(board, best, square)).sum();
    Fit { orientations, misplaced }
}

/// If the kings stand in the centre rather than where `before` has them: the result that they show, and the board.
pub fn result_signal(evidence: &Evidence, before: &Board, orientation: Orientation) -> Option<(KnownOutcome, Board)> {
    let centre = Bitboard::CENTER;
    let pairs = centre.into_iter().flat_map(|white| centre.without(white).into_iter().map(move |black| (white, black)));
    let options = pairs.filter_map(|(white, black)| {
        let mut board = before.clone();
        before.kings().into_iter().for_each(|king| board.discard_piece_at(king));
        board.set_piece_at(white, Color::White.king());
        board.set_piece_at(black, Color::Black.king());
        let mut touched = [white, black].into_iter().chain(before.kings());
        let believable = touched.all(|square| evidence.contradiction(&board, orientation, square) < 0.7);
        believable.then(|| (evidence.weigh(Account::new(0.0), before, &board, orientation).cost, white, black, board))
    });
    let (cost, white, black, board) = options.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let outcome = match (white.is_light(), black.is_light()) {
        (true, true) => KnownOutcome::Decisive { winner: Color::White },
        (false, false) => KnownOutcome::Decisive { winner: Color::Black },
        _ => KnownOutcome::Draw,
    };
    (cost < -SIGNAL_MARGIN).then_some((outcome, board))
}

/// Whether the last move puts a piece back where it starts a game, as tidying does.
pub fn ends_homeward(line: &Line) -> bool {
    line.last().is_some_and(|ply| {
        let home = Board::new().piece_at(ply.step.to).filter(|_| ply.before.board().piece_at(ply.step.to).is_none());
        home == line.board().piece_at(ply.step.to) && home.is_some_and(|piece| piece.role != Role::Pawn || !ply.legal)
    })
}
