//! Names a promoted piece. The moves say what every other piece is, so it is compared with them.

use shakmaty::{Piece, Role, Square};

use super::board_state::BoardState;
use super::evidence::Costs;
use super::line::Line;
use crate::games::chess::rules::PROMOTIONS;
use crate::games::chess::see::grid::Orientation;
use crate::games::chess::see::photo::{self, CellReading};
use crate::games::chess::see::read::{COVERED, class_of};

/// For this many plies a promoted piece may still be the pawn that stands in for it.
pub const PLIES_TO_SWAP_PAWN: usize = 6;
/// In nats: the lead that a queen has before it is seen. Players choose one about 30 times as often as any other piece.
const QUEEN_IS_USUAL: f32 = 3.4;
/// In nats. It is less than an illegal move costs, so a piece that goes on to move as another kind is renamed.
const MOST_FROM_A_LOOK: f32 = 4.0;

/// How far the slow net has got with the latest promotion.
#[derive(Default)]
pub struct PromotionLooks {
    /// The game's plies at the last look, and when the quick net had last read the promoted piece's cell.
    last_look: Option<(usize, f64)>,
    /// The game just before the last promotion that a look has named.
    named: Option<Line>,
}

impl PromotionLooks {
    /// Once after each ply and each change on its square, until the pawn has been swapped. A look holds up a live
    /// camera, so there is none while the square is empty or covered: the new piece is then about to come.
    pub fn wants_look(&self, line: &Line, orientation: Orientation, state: &BoardState) -> bool {
        let Some((_, square)) = self.unnamed(line) else { return false };
        let cell = orientation.cell(square);
        let is_in_view = !state.evidence.seems_empty(cell) && !state.is_obscured(orientation, square);
        is_in_view && self.last_look != Some((line.plies(), state.evidence.read_at(cell)))
    }

    /// What these readings add to the cost of each class on the promoted piece's cell.
    pub fn look(
        &mut self,
        line: &Line,
        orientation: Orientation,
        state: &BoardState,
        cells: &[CellReading],
    ) -> Option<(usize, Costs)> {
        let (before, square) = self.unnamed(line)?;
        let cell = orientation.cell(square);
        self.last_look = Some((line.plies(), state.evidence.read_at(cell)));
        let logged = line.board().piece_at(square)?;
        let seen = photo::kinds_beside(line.board(), square, |square| &cells[orientation.cell(square)]);
        let likeliest = Role::ALL.into_iter().max_by(|&a, &b| seen.get(a).total_cmp(seen.get(b)))?;
        if likeliest == Role::Pawn || !cells[cell].is_occupied() {
            return None;
        }
        self.named = Some(before.clone());

        let score = |role: Role| seen.get(role) + if role == Role::Queen { QUEEN_IS_USUAL } else { 0.0 };
        let best = PROMOTIONS.into_iter().map(score).fold(f32::MIN, f32::max);
        let cost = |role: Role| (best - score(role)).min(MOST_FROM_A_LOOK);
        // Beside the logged piece, as the look is to say nothing on whether the move was made.
        let mut costs = [0.0; COVERED];
        for role in PROMOTIONS {
            costs[class_of(Some(Piece { role, ..logged }))] = cost(role) - cost(logged.role);
        }
        Some((cell, costs))
    }

    /// The game before a recent promotion whose piece has not left its square, and that square.
    fn unnamed<'a>(&self, line: &'a Line) -> Option<(&'a Line, Square)> {
        let mut recent = line.latest_plies(PLIES_TO_SWAP_PAWN).enumerate();
        let (since, ply) = recent.find(|(_, ply)| ply.step.promotion.is_some())?;
        let has_left = line.latest_plies(since).any(|later| [later.step.from, later.step.to].contains(&ply.step.to));
        (!has_left && self.named.as_ref() != Some(&ply.before)).then_some((&ply.before, ply.step.to))
    }
}
