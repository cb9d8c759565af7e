//! Cuts the reader's input from a picture. Twin of training/scrabble/geometry.py.

use std::f64::consts::FRAC_PI_2;

use anyhow::Result;
use glam::{DMat3, DVec2};

use crate::games::scrabble::rules::square::Square;
use crate::vision::Pyramid;
use crate::vision::pose::Pose;

/// The side of a crop, in pixels and in squares. The net was trained on these.
pub const SIZE: usize = 48;
const SPAN: f64 = 1.6;

/// Cuts crops round the tops of tiles.
pub struct Cropper {
    pub pose: Pose,
    /// How many squares those tops stand off the board.
    pub tile_height: f64,
}

impl Cropper {
    /// Where on the board the top of a tile on this square seems to lie.
    pub fn top(&self, square: Square) -> DVec2 {
        self.pose.plane.inverse().map(self.pose.map(square.centre(), self.tile_height))
    }

    /// A tile that lies turned by `quarters` is upright in the crop.
    pub fn crop(&self, pyramid: &mut Pyramid, centre: DVec2, quarters: usize) -> Result<Vec<f32>> {
        let scale = DVec2::splat(SPAN / SIZE as f64);
        let to_board = DMat3::from_scale_angle_translation(scale, FRAC_PI_2 * quarters as f64, centre);
        let from_middle = DMat3::from_translation(DVec2::splat(-(SIZE as f64 - 1.0) / 2.0));
        pyramid.planes(&self.pose.plane.after(to_board * from_middle), SIZE, SIZE)
    }

    /// For each square in turn, the points of the picture at these offsets from the middle of its tile's top.
    pub fn sample_points(&self, offsets: &[DVec2]) -> Vec<DVec2> {
        let places = Square::all().flat_map(|square| offsets.iter().map(move |offset| square.centre() + offset));
        places.map(|place| self.pose.map(place, self.tile_height)).collect()
    }
}
