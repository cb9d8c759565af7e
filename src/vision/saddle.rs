//! Points where two dark and two light patches meet.

use std::f64::consts::TAU;

use anyhow::Result;
use glam::{DMat2, DVec2};
use opencv::core::{self, Mat, Size};
use opencv::imgproc;
use opencv::prelude::*;

use super::Grey;

/// Bounds on the work in a busy picture. A board has far fewer junctions, and they are among the strongest.
const MOST_PEAKS: usize = 4000;
const MOST_SADDLES: usize = 400;

// Lengths in pixels of the reduced picture.
/// The blur's sigma: enough to smooth noise and a printed line, and not to merge the junctions of a small board.
const BLUR: f64 = 1.5;
/// The ring around a point lies beyond the blur, and inside the smallest cells.
const RING_RADIUS: f64 = 3.5;
/// A saddle that is estimated to lie further than this from its peak is not that peak's.
const LONGEST_STEP: f64 = 2.0;
/// A peak is compared with pixels up to this far away, so none is looked for nearer the edge.
const BORDER: usize = 2;
const LEAST_WIDTH: usize = 8;

/// The weakest peak of curvature that is looked at. It only keeps flat areas out, so that faint boards are found.
const LEAST_RESPONSE: f32 = 0.02;
/// In grey levels: the contrast that must be left around a ring after the two faults below are taken off.
const LEAST_CLARITY: f32 = 0.5;
/// The weight of differences across the ring. It is above one, so that a corner or an edge comes out negative.
const ASYMMETRY_WEIGHT: f32 = 1.3;
/// The weight of a centre that is not midway between dark and light, as on a line through the point.
const CENTRE_WEIGHT: f32 = 0.5;
/// Pairs of opposite points on the ring.
const SPOKES: usize = 8;

/// Saddle points in the full picture's pixels, clearest first.
pub fn find(grey: &Grey) -> Result<Vec<DVec2>> {
    if grey.width < LEAST_WIDTH {
        return Ok(Vec::new());
    }
    let mut exact = Mat::default();
    let mut blurred = Mat::default();
    grey.mat()?.convert_to_def(&mut exact, core::CV_32F)?;
    imgproc::gaussian_blur_def(&exact, &mut blurred, Size::default(), BLUR)?;
    let surface = Surface { values: blurred.data_typed()?, width: grey.width, height: grey.height };
    let mut saddles = Vec::new();
    for index in surface.peaks().into_iter().take(MOST_PEAKS) {
        let step = surface.newton_step(index);
        let point = (DVec2::new((index % grey.width) as f64, (index / grey.width) as f64) - step) / grey.scale;
        if step.length() < LONGEST_STEP
            && let Some(clarity) = clarity(grey, point)
            && clarity > LEAST_CLARITY
        {
            saddles.push((clarity, point));
        }
    }
    saddles.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(saddles.into_iter().take(MOST_SADDLES).map(|(_, point)| point).collect())
}

/// A blurred picture, with its brightness as height.
struct Surface<'a> {
    values: &'a [f32],
    width: usize,
    height: usize,
}

impl Surface<'_> {
    /// The second derivatives: across, down and mixed.
    #[inline]
    fn curvature(&self, i: usize) -> [f32; 3] {
        let Self { values, width, .. } = *self;
        let xx = values[i - 1] + values[i + 1] - 2.0 * values[i];
        let yy = values[i - width] + values[i + width] - 2.0 * values[i];
        let xy = (values[i + width + 1] + values[i - width - 1] - values[i + width - 1] - values[i - width + 1]) / 4.0;
        [xx, yy, xy]
    }

    /// The pixels where it is most like a saddle, strongest first.
    fn peaks(&self) -> Vec<usize> {
        let width = self.width;
        let rows = BORDER..self.height.saturating_sub(BORDER);
        let interior = rows.flat_map(|y| y * width + BORDER..(y + 1) * width - BORDER);
        let mut response = vec![0.0; self.values.len()];
        for index in interior.clone() {
            let [xx, yy, xy] = self.curvature(index);
            response[index] = xy * xy - xx * yy;
        }
        let is_peak = |&i: &usize| {
            let beats = |step: usize| response[i] > response[i + step] && response[i] >= response[i - step];
            response[i] > LEAST_RESPONSE && [1, width - 1, width, width + 1, 2, 2 * width].into_iter().all(beats)
        };
        let mut peaks: Vec<usize> = interior.filter(is_peak).collect();
        peaks.sort_by(|&a, &b| response[b].total_cmp(&response[a]));
        peaks
    }

    /// How far a pixel lies from the point near it where the slope is zero.
    fn newton_step(&self, i: usize) -> DVec2 {
        let Self { values, width, .. } = *self;
        let [xx, yy, xy] = self.curvature(i);
        let rise = DVec2::new((values[i + 1] - values[i - 1]).into(), (values[i + width] - values[i - width]).into());
        DMat2::from_cols_array(&[xx, xy, xy, yy].map(f64::from)).inverse() * (rise / 2.0)
    }
}

/// A junction looks the same after a half turn, from any angle. Corners and edges of other things do not.
fn clarity(grey: &Grey, centre: DVec2) -> Option<f32> {
    let mut shades = [0.0; SPOKES];
    let mut asymmetry = 0.0;
    for (spoke, shade) in shades.iter_mut().enumerate() {
        let reach = DVec2::from_angle(TAU * spoke as f64 / (2 * SPOKES) as f64) * RING_RADIUS / grey.scale;
        let one = grey.at(centre + reach)?;
        let opposite = grey.at(centre - reach)?;
        *shade = (one + opposite) / 2.0;
        asymmetry += (one - opposite).abs() / (2 * SPOKES) as f32;
    }
    let mean = shades.iter().sum::<f32>() / SPOKES as f32;
    let contrast = shades.iter().map(|shade| (shade - mean).abs()).sum::<f32>() / SPOKES as f32;
    Some(contrast - ASYMMETRY_WEIGHT * asymmetry - CENTRE_WEIGHT * (grey.at(centre)? - mean).abs())
}
