//! The ways that a board may lie in a picture, before its pieces are looked at.

use glam::DVec2;

use crate::games::chess::options::Edge;
use crate::games::chess::see::grid::{self, Orientation};
use crate::vision::Homography;

/// Costs in nats of a light square at a1, and of a mirrored picture. Both happen, so a few pieces can outweigh them.
const LIGHT_CORNER: f32 = 3.0;
const MIRRORED: f32 = 3.0;
/// A mirrored and an unmirrored way face an edge equally, but for rounding.
const ROUNDING: f64 = 1e-6;

/// Webcams may mirror their pictures. Photos are taken not to.
#[derive(Clone, Copy, PartialEq)]
pub enum Mirroring {
    Possible,
    RuledOut,
}

/// Each with its cost.
pub fn possible(plane: &Homography, white_side: Option<Edge>, mirroring: Mirroring) -> Vec<(f32, Orientation)> {
    let is_possible = |orientation: &Orientation| {
        (mirroring == Mirroring::Possible || !orientation.mirrored)
            && white_side.is_none_or(|edge| puts_white_at(edge, *orientation, plane))
    };
    let cost = |orientation: Orientation| {
        LIGHT_CORNER * f32::from(!orientation.keeps_colours()) + MIRRORED * f32::from(orientation.mirrored)
    };
    Orientation::all().filter(is_possible).map(|orientation| (cost(orientation), orientation)).collect()
}

fn puts_white_at(edge: Edge, orientation: Orientation, plane: &Homography) -> bool {
    let outward = match edge {
        Edge::Bottom => DVec2::Y,
        Edge::Left => -DVec2::X,
        Edge::Top => -DVec2::Y,
        Edge::Right => DVec2::X,
    };
    let facing = |way: Orientation| -way.apply(*plane).jacobian(grid::MIDDLE).y_axis.normalize().dot(outward);
    Orientation::all().all(|other| facing(other) <= facing(orientation) + ROUNDING)
}
