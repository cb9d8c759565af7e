//! Arithmetic on log-chances, and on the vectors that the nets give.

use crate::games::chess::see::read::{COVERED, EMPTY, side_of};
use crate::vision::log_sum;

/// The log-chance of each class but covered.
pub type Scores = [f32; COVERED];

pub fn normalised(logits: &[f32]) -> Scores {
    let total = log_sum(logits[..COVERED].iter().copied());
    std::array::from_fn(|class| logits[class] - total)
}

/// `one` counts for `share`, and `other` for the rest. The result is not normalised.
pub fn blended(one: &Scores, other: &Scores, share: f32) -> Scores {
    std::array::from_fn(|class| share * one[class] + (1.0 - share) * other[class])
}

/// The score of a class's occupancy and colour.
pub fn side_score(scores: &Scores, class: usize) -> f32 {
    log_sum(scores[side_of(class)].iter().copied())
}

/// The score of a class's kind of piece, given its colour.
pub fn kind_score(scores: &Scores, class: usize) -> f32 {
    scores[class] - side_score(scores, class)
}

/// The occupancy and colour of `sides`, with the kinds of `kinds`.
pub fn combined(sides: &Scores, kinds: &Scores) -> Scores {
    std::array::from_fn(|class| side_score(sides, class) + kind_score(kinds, class))
}

/// The occupancy and colour of `sides`, with the kinds that `kind` favours. It scores each class of piece.
pub fn with_kinds(sides: &Scores, kind: impl Fn(usize) -> f32) -> Scores {
    let kinds: Scores = std::array::from_fn(|class| if class == EMPTY { 0.0 } else { kind(class) });
    normalised(&combined(sides, &kinds))
}

/// Of one class against all others.
pub fn log_odds(logits: &[f32], class: usize) -> f32 {
    let others = logits.iter().enumerate().filter(|&(other, _)| other != class).map(|(_, &logit)| logit);
    logits[class] - log_sum(others)
}

pub fn squared_distance(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(a, b)| (a - b).powi(2)).sum()
}

pub fn dot(one: &[f32], other: &[f32]) -> f32 {
    /// A single sum must wait for each addition in turn. This many fill two of the narrowest vectors.
    const SUMS: usize = 8;
    let whole = one.len().min(other.len()) / SUMS * SUMS;
    let mut sums = [0.0; SUMS];
    for (one, other) in one.as_chunks::<SUMS>().0.iter().zip(other.as_chunks::<SUMS>().0) {
        sums = std::array::from_fn(|index| sums[index] + one[index] * other[index]);
    }
    one[whole..].iter().zip(&other[whole..]).map(|(a, b)| a * b).chain(sums).sum()
}

/// Empty if there are none.
pub fn mean(vectors: &[&Vec<f32>]) -> Vec<f32> {
    let mean_at = |index: usize| vectors.iter().map(|vector| vector[index]).sum::<f32>() / vectors.len() as f32;
    (0..vectors.first().map_or(0, |first| first.len())).map(mean_at).collect()
}
