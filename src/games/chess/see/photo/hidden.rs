//! How much of each cell nearer pieces hide.

use glam::DVec2;

use crate::games::chess::see::grid;
use crate::games::chess::see::read::KINDS;
use crate::vision::pose::Pose;

/// In cells, from pawn to king, as in a club set.
const HEIGHTS: [f64; KINDS] = [0.85, 1.05, 1.25, 0.95, 1.45, 1.65];
/// In cells: half the width of a base.
const RADIUS: f64 = 0.33;
/// In cells: the heights that show whether anything stands on a cell. Most are low, as every piece has a base.
const TELLING_HEIGHTS: [f64; 4] = [0.0, 0.15, 0.35, 0.65];

/// From 0 to 1. `kinds` has the kind of piece on each cell.
pub fn share(cell: usize, kinds: &[Option<usize>], pose: &Pose) -> f32 {
    let centre = grid::centre(cell);
    let is_nearer =
        |other: usize| (pose.map(grid::centre(other), 0.0) - pose.map(centre, 0.0)).dot(pose.up(centre)) < 0.0;
    let pieces = kinds.iter().enumerate().filter_map(|(other, &kind)| Some((other, kind?)));
    let in_front = Vec::from_iter(pieces.filter(|&(other, _)| is_nearer(other)));
    let is_hidden =
        |&&height: &&f64| in_front.iter().any(|&(other, kind)| covers(other, kind, pose, pose.map(centre, height)));
    TELLING_HEIGHTS.iter().filter(is_hidden).count() as f32 / TELLING_HEIGHTS.len() as f32
}

/// Whether a point of the picture lies within the outline of the piece on a cell.
fn covers(cell: usize, kind: usize, pose: &Pose, point: DVec2) -> bool {
    let centre = grid::centre(cell);
    let foot = pose.map(centre, 0.0);
    let axis = pose.map(centre, HEIGHTS[kind]) - foot;
    let along = ((point - foot).dot(axis) / axis.length_squared().max(f64::EPSILON)).clamp(0.0, 1.0);
    point.distance(foot + along * axis) < RADIUS * pose.plane.cell_size(centre).0
}

#[cfg(test)]
mod tests {
    use shakmaty::{Color, Piece, Square};

    use super::*;
    use crate::games::chess::see::read::{class_of, kind_of};
    use crate::vision::Homography;

    /// From a1 to a8, in a picture of 1280 by 720.
    const FROM_LOW: [[f64; 2]; 4] = [[90.0, 640.0], [1190.0, 640.0], [900.0, 335.0], [380.0, 335.0]];
    const FROM_ABOVE: [[f64; 2]; 4] = [[320.0, 680.0], [960.0, 680.0], [960.0, 40.0], [320.0, 40.0]];

    fn share_beside(piece: Piece, corners: [[f64; 2]; 4], square: Square) -> f32 {
        let plane = Homography::from_corners(corners.map(DVec2::from), 8).unwrap();
        let kinds = Square::ALL.map(|square| (square == Square::E5).then(|| kind_of(class_of(Some(piece)))));
        share(square.into(), &kinds, &Pose::new(plane, DVec2::new(1280.0, 720.0)))
    }

    #[test]
    fn a_piece_hides_the_squares_behind_it_from_a_low_camera_and_none_from_above() {
        let (king, pawn) = (Color::White.king(), Color::White.pawn());
        let squares = [Square::E6, Square::E5, Square::C6, Square::E4];
        assert_eq!(squares.map(|square| share_beside(king, FROM_LOW, square)), [1.0, 0.0, 0.0, 0.0]);
        assert!(share_beside(pawn, FROM_LOW, Square::E7) < share_beside(king, FROM_LOW, Square::E7));
        assert_eq!(squares.map(|square| share_beside(king, FROM_ABOVE, square)), [0.0; 4]);
    }
}
