//! Names a promoted piece. The moves say what every other piece is, so it is compared with them.

use shakmaty::{Piece, Role, Square};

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
    /// The game's plies at the last look.
    looked_after: usize,
    /// The game just before the last promotion that a look has named.
    named: Option<Line>,
}

impl PromotionLooks {
    /// Once after each ply, until the pawn has been swapped.
    pub fn wants_look(&self, line: &Line) -> bool {
        self.looked_after != line.plies() && self.unnamed(line).is_some()
    }

    /// What these readings add to the cost of each class on the promoted piece's cell.
    pub fn look(&mut self, line: &Line, orientation: Orientation, cells: &[CellReading]) -> Option<(usize, Costs)> {
        self.looked_after = line.plies();
        let (before, square) = self.unnamed(line)?;
        let logged = line.board().piece_at(square)?;
        let cell = orientation.cell(square);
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
