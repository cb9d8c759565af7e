//! Cuts each square upright, at a fixed scale, with its foot at a fixed spot. Twin of training/chess/geometry.py.

use anyhow::Result;
use glam::DVec2;
use opencv::core::{self, Mat, Scalar, Size};
use opencv::imgproc;
use opencv::prelude::*;

use super::grid;
use crate::vision::pose::Pose;
use crate::vision::{Homography, Picture, Pyramid};

#[derive(Clone, Copy)]
pub struct Framing {
    pub width: usize,
    pub height: usize,
    pixels_per_square: f64,
    foot: DVec2,
}

/// For the quick net, and for the slow one.
pub const SQUARE: Framing = Framing { width: 48, height: 80, pixels_per_square: 32.0, foot: DVec2::new(24.0, 58.0) };
pub const PIECE: Framing = Framing { width: 64, height: 112, pixels_per_square: 46.0, foot: DVec2::new(32.0, 86.0) };

/// Gains for blue, green and red that bring the light squares to the same grey in any light.
pub fn white_balance(picture: &Picture, grid: &Homography) -> [f32; 3] {
    let spot = |index: i32| (DVec2::new((index % 32).into(), (index / 32).into()) + 0.5) / 4.0;
    let mut pixels: Vec<[u8; 3]> = (0..1024).map(|index| picture.pixel(grid.map(spot(index)))).collect();
    let light = [0, 1, 2].map(|c| f32::from(pixels.select_nth_unstable_by_key(1024 * 85 / 100, |p| p[c]).1[c]));
    let floor = light.iter().fold(16.0, |floor: f32, channel| floor.max(channel / 2.0));
    light.map(|channel| 200.0 / channel.max(floor))
}

impl Framing {
    /// A net's input for the piece that stands at `centre`: its red, green and blue planes.
    pub fn cut(self, pyramid: &mut Pyramid, pose: &Pose, centre: DVec2, gains: [f32; 3]) -> Result<Vec<f32>> {
        let scale = pose.plane.cell_size(centre).0 / self.pixels_per_square;
        let level = ((scale.log2() + 0.3) as usize).min(6);
        let down = -pose.up(centre) * scale;
        let right = -down.perp();
        let origin = pose.plane.map(centre) - right * self.foot.x - down * self.foot.y;
        let rows = [right.x, down.x, origin.x, right.y, down.y, origin.y].map(|value| value / f64::from(1 << level));
        let mut crop = Mat::default();
        imgproc::warp_affine(
            &pyramid.level(level)?.mat()?,
            &mut crop,
            &Mat::new_rows_cols_with_data(2, 3, &rows)?,
            Size::new(self.width as i32, self.height as i32),
            imgproc::INTER_LINEAR | imgproc::WARP_INVERSE_MAP,
            core::BORDER_CONSTANT,
            Scalar::default(),
        )?;
        let bgr = crop.data_bytes()?;
        let plane = |c: usize| bgr.chunks_exact(3).map(move |pixel| (f32::from(pixel[c]) * gains[c]).min(255.0));
        Ok([2, 1, 0].into_iter().flat_map(plane).collect())
    }
}

/// Where to look for change: on each cell's floor, and up the body of a piece whose foot may be hidden.
pub fn watch_spots(pose: &Pose) -> Vec<DVec2> {
    let spots = |centre: DVec2| {
        let floor =
            (0..25).map(move |index| centre + 0.16 * DVec2::new((index % 5 - 2).into(), (index / 5 - 2).into()));
        let sideways = pose.up(centre).perp() * pose.plane.cell_size(centre).0;
        let body = [(0.3, -0.13), (0.3, 0.13), (0.45, 0.0), (0.6, -0.08), (0.6, 0.08), (0.75, 0.0)];
        let body = body.map(|(height, aside)| pose.map(centre, height) + sideways * aside);
        floor.map(|spot| pose.plane.map(spot)).chain(body)
    };
    (0..64).map(grid::centre).flat_map(spots).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[derive(serde::Deserialize)]
    struct Reference {
        corners: [[f64; 2]; 4],
        bgr: [Vec<f32>; 2],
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
                pyramid.full().size(),
            );
            let gains = white_balance(pyramid.full(), &pose.plane);
            for (framing, expected) in [SQUARE, PIECE].into_iter().zip(&reference.bgr) {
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
