//! Takes colours against the white of the scene, so that the nets see the same in any light.

use glam::Vec3;

use super::maths::quantile;
use super::pyramid::rgb_planes;

/// The level, out of 255, that white has in the nets' input. Training uses the same.
const WHITE: f32 = 200.0;
/// The least level of a channel of white: as a share of the brightest channel, and out of 255. With less, the noise in
/// a dark channel would be blown up. With more, strongly coloured or dim light would not be undone.
const LEAST_CHANNEL_SHARE: f32 = 0.25;
const LEAST_CHANNEL_LEVEL: f32 = 12.0;
/// The quantile of a card's colours that is taken for its paper. Lower may be ink, and higher may be glare.
pub const PAPER_QUANTILE: f32 = 0.8;

/// In each channel, the value that a share of the colours lie below.
pub fn white_of(colours: impl Iterator<Item = Vec3> + Clone, share: f32) -> Vec3 {
    let level = |channel: usize| quantile(colours.clone().map(|colour| colour[channel]), share);
    let white = Vec3::from_array(std::array::from_fn(level));
    white.max(Vec3::splat((white.max_element() * LEAST_CHANNEL_SHARE).max(LEAST_CHANNEL_LEVEL)))
}

/// From BGR colours to a red, a green and a blue plane.
pub fn whitened_planes(colours: &[Vec3], white: Vec3) -> Vec<f32> {
    rgb_planes(colours, WHITE / white)
}
