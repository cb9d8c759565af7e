//! Cuts each square upright, at a fixed scale, with its foot at a fixed spot. Twin of training/chess/geometry.py.

use anyhow::Result;
use glam::{DVec2, Vec3};

use super::grid;
use crate::vision::pose::Pose;
use crate::vision::{Homography, Pyramid, grid_of, median, quantile, rgb_planes};

/// The shape of a net's input.
#[derive(Clone, Copy)]
pub struct Framing {
    pub width: usize,
    pub height: usize,
    pixels_per_square: f64,
    /// The pixel on which the centre of the square falls.
    foot: DVec2,
    /// Otherwise, the part of a crop that lies outside the picture is black.
    draws_edge_out: bool,
}

/// For the quick net, and for the slow one.
pub const SQUARE: Framing =
    Framing { width: 48, height: 80, pixels_per_square: 32.0, foot: DVec2::new(24.0, 58.0), draws_edge_out: false };
pub const PIECE: Framing =
    Framing { width: 64, height: 112, pixels_per_square: 46.0, foot: DVec2::new(32.0, 86.0), ..SQUARE };
/// For the transformer, in whole patches. It takes in the head of a king that is tall for its board.
pub const TALL_PIECE: Framing = Framing { width: 56, height: 140, foot: DVec2::new(28.0, 108.0), ..PIECE };
/// In a game, a black strip beside a piece is taken for a sleeve, and the square would be waited for in vain.
pub const WATCHED_SQUARE: Framing = Framing { draws_edge_out: true, ..SQUARE };

// The nets were trained with the framings and the next five numbers, which cannot change without training again.
/// The board is sampled at this many points along each side, to find the colour of its light squares.
const BALANCE_SAMPLES: usize = 32;
/// That colour is this quantile of each channel: above the dark squares and pieces, and below any glare.
const LIGHT_QUANTILE: f32 = 0.85;
/// The grey level that it is brought to, which leaves room for white pieces.
const BALANCED_LIGHT: f32 = 200.0;
/// No channel counts as darker than this grey level, or than half of another, so that gains do not blow up noise.
const DARKEST_LIGHT: f32 = 16.0;
/// In octaves: a level of the pyramid is used even if it is this much coarser than the crop.
const LEVEL_BIAS: f64 = 0.3;

/// A cell's floor is watched at so many spots each way from its centre, so many cells apart. That keeps them off its
/// edges, where a slight shift of the grid would look like change.
const FLOOR_SPOTS: i32 = 2;
const FLOOR_SPACING: f64 = 0.16;
/// Spots that even a pawn's body covers: how high, and how far to the side, in cells.
const BODY_SPOTS: [(f64, f64); 6] = [(0.3, -0.13), (0.3, 0.13), (0.45, 0.0), (0.6, -0.08), (0.6, 0.08), (0.75, 0.0)];

/// In cells: how far to each side of its foot, and how far up the picture, a piece's colour is sampled.
const BODY_REACH: DVec2 = DVec2::new(0.1, 0.3);

/// Gains for blue, green and red that bring the light squares to the same grey in any light.
pub fn white_balance(pyramid: &Pyramid, grid: &Homography) -> [f32; 3] {
    let spots = grid_of(BALANCE_SAMPLES, BALANCE_SAMPLES, |spot| grid.map((spot + 0.5) * 8.0 / BALANCE_SAMPLES as f64));
    let pixels = Vec::from_iter(spots.into_iter().map(|spot| pyramid.pixel(spot)));
    let light = [0, 1, 2].map(|channel| quantile(pixels.iter().map(|pixel| pixel[channel]), LIGHT_QUANTILE));
    let floor = light.iter().fold(DARKEST_LIGHT, |floor, channel| floor.max(channel / 2.0));
    light.map(|channel| BALANCED_LIGHT / channel.max(floor))
}

impl Framing {
    /// A net's input for the piece that stands at `centre`: its red, green and blue planes.
    pub fn cut(self, pyramid: &mut Pyramid, pose: &Pose, centre: DVec2, gains: [f32; 3]) -> Result<Vec<f32>> {
        // The crop is square in a picture with no distortion. Over so small a part, a lens only squeezes it.
        let flat = pose.undistorted();
        let through_lens = pose.plane.jacobian(centre) * flat.plane.jacobian(centre).inverse();
        let flat_down = -flat.up(centre) * flat.plane.cell_size(centre).0 / self.pixels_per_square;
        let down = through_lens * flat_down;
        let right = through_lens * -flat_down.perp();
        let level = ((down.length().min(right.length()).log2() + LEVEL_BIAS) as usize).min(Pyramid::COARSEST_LEVEL);
        let origin = pose.plane.map(centre) - right * self.foot.x - down * self.foot.y;
        let mut points = grid_of(self.width, self.height, |pixel| origin + pixel.x * right + pixel.y * down);
        if self.draws_edge_out {
            pyramid.keep_inside(level, &mut points);
        }
        Ok(rgb_planes(&pyramid.colours(level, &points)?, gains.into()))
    }

    /// The usual colour of the part of a crop that even a pawn covers.
    pub fn body_colour(self, crop: &[f32]) -> Vec3 {
        let first = (self.foot - BODY_REACH * self.pixels_per_square).as_usizevec2();
        let last = (self.foot + BODY_REACH.with_y(0.0) * self.pixels_per_square).as_usizevec2();
        let pixels = || (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| y * self.width + x));
        let plane = self.width * self.height;
        Vec3::from_array([0, 1, 2].map(|channel| median(pixels().map(|pixel| crop[channel * plane + pixel]))))
    }
}

/// Where to look for change: on each cell's floor, and up the body of a piece whose foot may be hidden.
pub fn watch_spots(pose: &Pose) -> Vec<DVec2> {
    let mut spots = Vec::new();
    for centre in (0..64).map(grid::centre) {
        for y in -FLOOR_SPOTS..=FLOOR_SPOTS {
            for x in -FLOOR_SPOTS..=FLOOR_SPOTS {
                spots.push(pose.plane.map(centre + FLOOR_SPACING * DVec2::new(x.into(), y.into())));
            }
        }
        let sideways = pose.up(centre).perp() * pose.plane.cell_size(centre).0;
        spots.extend(BODY_SPOTS.map(|(height, aside)| pose.map(centre, height) + sideways * aside));
    }
    spots
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::vision::Picture;

    #[derive(serde::Deserialize)]
    struct Reference {
        corners: [[f64; 2]; 4],
        bgr: [Vec<f32>; 3],
    }

    /// training/chess/reference.py wrote the samples.
    #[test]
    fn crops_are_those_that_the_net_was_trained_on() {
        let wave = |value: usize| (value * 2 % 400).abs_diff(200) as u8;
        let bgr = (0..768).flat_map(|y| (0..1024).flat_map(move |x| [x, y, x + y].map(wave))).collect();
        let mut pyramid = Pyramid::new(Arc::new(Picture { width: 1024, height: 768, bgr }));
        let references: [Reference; 3] =
            serde_json::from_str(include_str!("../../../../tests/crop-reference.json")).unwrap();
        for reference in references {
            let pose = Pose::new(
                crate::vision::Homography::from_corners(reference.corners.map(DVec2::from), 8).unwrap(),
                pyramid.size(),
            );
            let gains = white_balance(&pyramid, &pose.plane);
            for (framing, expected) in [SQUARE, PIECE, TALL_PIECE].into_iter().zip(&reference.bgr) {
                let mut samples = Vec::new();
                for cell in (0..64).step_by(9) {
                    let crop = framing.cut(&mut pyramid, &pose, grid::centre(cell), gains).unwrap();
                    for (y, x) in [5, 39, 73].into_iter().flat_map(|y| [(y, 4), (y, 43)]) {
                        samples.extend([2, 1, 0].map(|plane| crop[(plane * framing.height + y) * framing.width + x]));
                    }
                }
                assert_eq!(samples.len(), expected.len());
                let worst =
                    samples.iter().zip(expected).map(|(ours, theirs)| (ours - theirs).abs()).fold(0.0, f32::max);
                assert!(worst < 3.0, "off by {worst} for {:?}", reference.corners);
            }
        }
    }
}
