//! Shows which parts of its input a net's answer rests on, by hiding them in turn.

use anyhow::Result;
use glam::Vec3;

use super::Picture;
use super::model::Model;

/// More patches are too small to hide anything that matters, and each costs a run of the net.
const PATCHES_ACROSS: usize = 5;
/// Blue, green and red.
const GLOW: Vec3 = Vec3::new(0.0, 70.0, 255.0);
/// The heat at which the glow would hide the picture. No patch is hotter than 255.
const OPAQUE_HEAT: f32 = 340.0;
/// Drops in the score that are all smaller than this are not stretched to full heat.
const LEAST_DROP: f32 = 1e-3;

/// The input, and beside it the same in grey, glowing where hiding a patch lowers `score` of the first output.
pub fn map(model: &Model, planes: &[f32], score: impl Fn(&[f32]) -> f32) -> Result<Picture> {
    let Model { width, height, .. } = *model;
    let heat = heat_by_patch(model, planes, score)?.resized(width, height)?;
    let colour = |index: usize| Vec3::from_array([2, 1, 0].map(|plane| planes[plane * width * height + index]));
    let glowing = |index: usize| {
        let grey = Vec3::splat(colour(index).element_sum() / 3.0);
        grey.lerp(GLOW, f32::from(heat.bgr[3 * index]) / OPAQUE_HEAT)
    };
    let mut bgr = Vec::new();
    for y in 0..height {
        let row = y * width..(y + 1) * width;
        for pixel in row.clone().map(colour).chain(row.map(glowing)) {
            bgr.extend(pixel.to_array().map(|value| value as u8));
        }
    }
    Ok(Picture { width: 2 * width, height, bgr })
}

/// One grey pixel for each patch, brightest where hiding it lowers the score most.
fn heat_by_patch(model: &Model, planes: &[f32], score: impl Fn(&[f32]) -> f32) -> Result<Picture> {
    let Model { width, height, .. } = *model;
    let side = width.div_ceil(PATCHES_ACROSS);
    let columns = width.div_ceil(side);
    let rows = height.div_ceil(side);
    let patch_of = |index: usize| index % (width * height) / width / side * columns + index % width / side;
    let mean = planes.iter().sum::<f32>() / planes.len() as f32;
    let hide = |patch: usize| {
        planes.iter().enumerate().map(|(index, &value)| if patch_of(index) == patch { mean } else { value }).collect()
    };
    let plain = score(&model.run(planes)?[0]);
    let hidden = model.run_all(&(0..columns * rows).map(hide).collect::<Vec<_>>())?;
    let drops: Vec<f32> = hidden.iter().map(|outputs| plain - score(&outputs[0])).collect();
    let most = drops.iter().copied().fold(LEAST_DROP, f32::max);
    let bgr = drops.iter().flat_map(|drop| [(255.0 * drop / most) as u8; 3]).collect();
    Ok(Picture { width: columns, height: rows, bgr })
}
