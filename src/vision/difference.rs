//! Compares colours sampled at the same spots at two times, allowing for shadows and for the camera's exposure.

use glam::Vec3;

use super::median;

/// A thing may touch only a few of a region's spots, so only this many of the largest differences count.
/// With fewer, one noisy spot would.
const COUNTED_SPOTS: usize = 5;
/// A soft shadow dims a whole region alike, within these factors, and tints it within these. Wider bounds would explain
/// away a thing that fills the region.
const LEAST_SHADE: f32 = 0.6;
const MOST_SHADE: f32 = 1.65;
const LEAST_TINT: f32 = 0.9;
const MOST_TINT: f32 = 1.1;
/// Grey levels added before dividing, so that noise in the dark is not taken for a large ratio: to a spot's three
/// channels together, to a region's sum in one channel, and to a spot's brightness.
const SHADE_FLOOR: f32 = 9.0;
const TINT_FLOOR: f32 = 90.0;
const BRIGHTNESS_FLOOR: f32 = 60.0;
/// No camera's exposure swings further than this. A larger ratio comes from a picture that is nearly black.
const LEAST_GAIN: f32 = 0.2;
const MOST_GAIN: f32 = 5.0;
/// In grey levels. Dark and light regions that are closer than this say little about the black level.
const LEAST_SPREAD: f32 = 30.0;

/// How much a region has changed, as a share of its brightness.
pub fn difference(old: &[Vec3], new: &[Vec3]) -> f32 {
    let pairs = || old.iter().zip(new);
    let shades = pairs().map(|(old, new)| (old.element_sum() + SHADE_FLOOR) / (new.element_sum() + SHADE_FLOOR));
    let shade = median(shades).clamp(LEAST_SHADE, MOST_SHADE);
    let tint = (old.iter().sum::<Vec3>() + TINT_FLOOR) / (new.iter().sum::<Vec3>() + TINT_FLOOR);
    let tint = (3.0 * tint / tint.element_sum()).clamp(Vec3::splat(LEAST_TINT), Vec3::splat(MOST_TINT));
    let undo_shadow = shade * tint;
    let gap = |(&old, &new): (&Vec3, &Vec3)| {
        (old - new * undo_shadow).abs().max_element() / ((old + new).max_element() / 2.0 + BRIGHTNESS_FLOOR)
    };
    let mut gaps: Vec<f32> = pairs().map(gap).collect();
    let (largest, ..) = gaps.select_nth_unstable_by(COUNTED_SPOTS, |a, b| b.total_cmp(a));
    largest.iter().sum::<f32>() / COUNTED_SPOTS as f32
}

/// Undoes the camera's swings of exposure and colour.
pub struct Exposure {
    /// The usual ratio of old brightness to new.
    pub ratio: Vec3,
    gain: Vec3,
    offset: Vec3,
}

impl Exposure {
    pub const UNCHANGED: Self = Self { ratio: Vec3::ONE, gain: Vec3::ONE, offset: Vec3::ZERO };

    /// From each region's old and new colours. It takes medians, so some regions may really have changed.
    pub fn fit(regions: &[(&[Vec3], &[Vec3])]) -> Self {
        // One is added so that black can be divided by.
        let mean = |colours: &[Vec3]| colours.iter().sum::<Vec3>() / colours.len() as f32 + 1.0;
        let mut means: Vec<(Vec3, Vec3)> = regions.iter().map(|(old, new)| (mean(old), mean(new))).collect();
        let ratio = median_of(&means, |old, new| old / new).clamp(Vec3::splat(LEAST_GAIN), Vec3::splat(MOST_GAIN));

        // Cameras shift their black level too, which leaves dark and light regions off by different amounts.
        means.sort_by(|a, b| a.0.element_sum().total_cmp(&b.0.element_sum()));
        let (dark, light) = means.split_at(means.len() / 2);
        let [low, high] = [dark, light].map(|half| median_of(half, |old, _| old));
        let [low_miss, high_miss] = [dark, light].map(|half| median_of(half, |old, new| old - new * ratio));
        let slope = (high_miss - low_miss) / (high - low).max(Vec3::splat(LEAST_SPREAD));
        Self { ratio, gain: ratio * (1.0 + slope), offset: low_miss - slope * low }
    }

    /// A new colour, as it would have looked before.
    pub fn undo(&self, colour: Vec3) -> Vec3 {
        (colour * self.gain + self.offset).max(Vec3::ZERO)
    }
}

/// Channel by channel, of a value worked out from each old and new colour.
fn median_of(pairs: &[(Vec3, Vec3)], value: impl Fn(Vec3, Vec3) -> Vec3) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|channel| median(pairs.iter().map(|&(old, new)| value(old, new)[channel]))))
}
