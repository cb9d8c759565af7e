//! Pictures and geometry. Nothing here knows the rules of a game.

pub mod change;
pub mod checker;
mod flow;
mod frame;
pub mod grid;
mod homography;
pub mod lattice;
pub mod model;
pub mod motion;
pub mod photo;
mod picture;
pub mod pose;
mod pyramid;
mod quad;
mod saddle;
pub mod saliency;
pub mod stir;
pub mod track;

pub use frame::{Frame, Image, Planes, Window};
pub use homography::Homography;
pub use picture::Picture;
pub use pyramid::{Grey, Pyramid};
pub use quad::Quad;

/// Chances from logits.
pub fn softmax(logits: &[f32]) -> Vec<f32> {
    let top = logits.iter().copied().fold(f32::MIN, f32::max);
    let odds = || logits.iter().map(|logit| (logit - top).max(-40.0).exp());
    let total: f32 = odds().sum();
    odds().map(|odds| odds / total).collect()
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

pub fn median(values: impl IntoIterator<Item = f32>) -> f32 {
    quantile(values, 0.5)
}

/// The value that a share below one of them lie under, or zero when there are none.
pub fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    let rank = (values.len() as f32 * share) as usize;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(rank, f32::total_cmp).1 }
}
