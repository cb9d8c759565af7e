//! Judges each cell beside the pieces that stand in front of it. A crop cannot tell the head of a nearer king from a
//! piece of its own, or know that a pawn could be hidden. Twin of training/chess/occlusion.py.

use anyhow::Result;

use super::scores::{Scores, blended, kind_score, normalised, with_kinds};
use crate::games::chess::see::grid;
use crate::games::chess::see::read::{COVERED, EMPTY};
use crate::vision::model::Model;
use crate::vision::pose::Pose;

/// The net's share in a score. It learnt from renders, and at full weight it explains away real pieces.
const TRUST: f32 = 0.5;
/// In nats. On photos and renders held aside, this evens the pieces that are missed with those that are imagined.
const FOR_A_PIECE: f32 = 0.3;
/// Scores for kind are scaled by this. The nets are as sure of a real set that they have not seen as of a render, but
/// more often wrong. Real sets that were held aside did best near 0.7, and renders at 1.
const TRUST_IN_KINDS: f32 = 0.75;

/// One cell, judged by itself.
pub struct Alone {
    pub by_all_nets: Scores,
    pub by_quick_net: Scores,
    pub slow_net_was_asked: bool,
}

/// The scores of all 64 cells.
pub fn rescore(net: &Model, cells: &[Alone], pose: &Pose) -> Result<Vec<Scores>> {
    let (middle_size, _) = pose.plane.cell_size(grid::MIDDLE);
    let mut features = Vec::new();
    for (index, cell) in cells.iter().enumerate() {
        let centre = grid::centre(index);
        let (size, _) = pose.plane.cell_size(centre);
        let foot = (pose.plane.map(centre) - pose.plane.map(grid::MIDDLE)) / middle_size;
        let up = pose.up(centre);
        let rise = pose.map(centre, 1.0).distance(pose.plane.map(centre)) / size;
        features.extend(cell.by_all_nets);
        features.extend(cell.by_quick_net);
        features.push(f32::from(cell.slow_net_was_asked));
        features.extend([foot.x, foot.y, up.x, up.y, size / middle_size, rise].map(|value| value as f32));
    }
    let outputs = net.run(&features)?;
    let together = outputs[0].chunks(COVERED).map(normalised);
    Ok(cells.iter().zip(together).map(|(cell, together)| blend(&cell.by_all_nets, &together)).collect())
}

fn blend(alone: &Scores, together: &Scores) -> Scores {
    let mut scores = blended(together, alone, TRUST);
    scores[EMPTY] -= FOR_A_PIECE;
    with_kinds(&scores, |class| TRUST_IN_KINDS * kind_score(&scores, class))
}
