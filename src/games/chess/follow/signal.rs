//! The kings' signal: both put in the centre, on light squares if White won, on dark if Black did, else a draw.

use shakmaty::{Bitboard, Board, Color, KnownOutcome, Square};

use super::beam::Hypothesis;
use super::evidence::{Evidence, FIRM_CONTRADICTION, LineCost};
use super::line::Line;
use crate::games::chess::see::grid::Orientation;

// Margins in nats. Smaller ones let an ordinary move end the game; larger ones miss a half-hidden king.
/// By this much the kings must fit the centre better than their own squares: more than one square can give.
const MARGIN_OVER_STAYING: f32 = 7.0;
/// By this much the signal must explain the picture better than ordinary moves, which fill the centre too.
const MARGIN_OVER_MOVES: f32 = 3.0;
/// By this much each king must be seen to have moved.
const MARGIN_FOR_EACH_KING: f32 = 2.0;
/// The beam may explain the signal by illegal moves. A line is ordinary if this many last plies are legal.
const ORDINARY_PLIES: usize = 3;

struct KingsInCentre {
    cost: f32,
    white: Square,
    black: Square,
    board: Board,
}

/// The result that the kings show, if they stand in the centre rather than where `before` has them.
/// `leader` is the best explanation by moves.
pub fn result(
    evidence: &Evidence,
    before: &Board,
    orientation: Orientation,
    leader: &Hypothesis,
) -> Option<KnownOutcome> {
    let kings = likeliest_placing(evidence, before, orientation).filter(|kings| kings.cost < -MARGIN_OVER_STAYING)?;
    let ordinary = leader.line.backwards().find(|line| line.ends_legally(ORDINARY_PLIES))?;
    let gain =
        evidence.total_cost(ordinary.board(), leader.orientation) - evidence.total_cost(&kings.board, orientation);
    let is_seen_there = |side: Color, to: Square| {
        let Some(from) = before.king_of(side).filter(|&from| from != to) else { return true };
        let cost = |board: &Board| evidence.cost(board, orientation, to) + evidence.cost(board, orientation, from);
        cost(&kings.board) + MARGIN_FOR_EACH_KING < cost(before)
    };
    let outcome = match (kings.white.is_light(), kings.black.is_light()) {
        (true, true) => KnownOutcome::Decisive { winner: Color::White },
        (false, false) => KnownOutcome::Decisive { winner: Color::Black },
        _ => KnownOutcome::Draw,
    };
    let are_both_seen = is_seen_there(Color::White, kings.white) && is_seen_there(Color::Black, kings.black);
    (gain > MARGIN_OVER_MOVES && are_both_seen).then_some(outcome)
}

/// Whether the last move put a king in the centre, or put there a piece that was not seen to leave its square.
pub fn may_be_first_king(line: &Line, evidence: &Evidence, orientation: Orientation) -> bool {
    let Some(ply) = line.last().filter(|ply| Bitboard::CENTER.contains(ply.step.to)) else { return false };
    line.board().kings().contains(ply.step.to)
        || evidence.contradiction(ply.before.board(), orientation, ply.step.from) < FIRM_CONTRADICTION
}

fn likeliest_placing(evidence: &Evidence, before: &Board, orientation: Orientation) -> Option<KingsInCentre> {
    let mut placings = Vec::new();
    for white in Bitboard::CENTER {
        for black in Bitboard::CENTER.without(white) {
            let mut board = before.clone();
            for king in before.kings() {
                board.discard_piece_at(king);
            }
            board.set_piece_at(white, Color::White.king());
            board.set_piece_at(black, Color::Black.king());
            let mut touched = [white, black].into_iter().chain(before.kings());
            if touched.all(|square| evidence.contradiction(&board, orientation, square) < FIRM_CONTRADICTION) {
                let cost = evidence.weigh(LineCost::new(0.0), before, &board, orientation).nats;
                placings.push(KingsInCentre { cost, white, black, board });
            }
        }
    }
    placings.into_iter().min_by(|a, b| a.cost.total_cmp(&b.cost))
}
