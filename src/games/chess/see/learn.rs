//! Learns the set being watched: known positions are free labels for a correction to the net's last layer.
//! It corrects colour and kind only. Taught occupancy, it grows sure of squares that other pieces hide.

use std::collections::VecDeque;
use std::ops::Range;

use shakmaty::{Piece, Role};

use super::read::{CLASSES, Reading, class_of, side_of};

const PIECES: Range<usize> = 1..13;
const MOST_EXAMPLES: usize = 250;
/// How far one example can move a logit.
const PLIANCY: f32 = 4.0;
const KIND_WEIGHT: f32 = 1.5;

pub type Chances = [f32; CLASSES];

struct Example {
    reading: Reading,
    piece: Piece,
    /// Its share of the weights. Training moves this towards the example's error (dual coordinate ascent).
    pull: Chances,
}

#[derive(Default)]
pub struct Learner {
    examples: VecDeque<Example>,
    weights: Vec<Chances>,
    /// The net takes the lighter pieces for White's. This says that they are Black's.
    inverted: bool,
}

impl Learner {
    pub fn afresh(inverted: bool) -> Self {
        Self { inverted, ..Self::default() }
    }

    pub fn chances(&self, reading: &Reading) -> Chances {
        let mut logits = reading.logits;
        if self.inverted {
            logits[PIECES].rotate_left(6);
        }
        let mut chances = softmax(logits);
        for (weights, feature) in self.weights.iter().zip(&reading.embedding) {
            logits.iter_mut().zip(weights).for_each(|(logit, weight)| *logit += weight * feature);
        }
        let occupied: f32 = chances[PIECES].iter().sum();
        chances[PIECES].copy_from_slice(&given(softmax(logits), PIECES).map(|chance| chance * occupied)[PIECES]);
        chances
    }

    pub fn learn(&mut self, examples: impl Iterator<Item = (Reading, Piece)>) {
        let mut known = std::mem::take(&mut self.examples);
        let plain = examples.filter(|(reading, _)| softmax(reading.logits)[PIECES].iter().sum::<f32>() > 0.9);
        known.extend(plain.map(|(reading, piece)| Example { reading, piece, pull: [0.0; CLASSES] }));
        for oldest in known.drain(..known.len().saturating_sub(MOST_EXAMPLES)) {
            self.add(&oldest.reading, oldest.pull.map(|pull| -pull));
        }
        for _ in 0..12 {
            for example in &mut known {
                let error = error(self.chances(&example.reading), example.piece);
                let step: Chances = std::array::from_fn(|class| 0.15 * (error[class] - example.pull[class]));
                example.pull.iter_mut().zip(step).for_each(|(pull, step)| *pull += step);
                self.add(&example.reading, step);
            }
        }
        self.examples = known;
    }

    fn add(&mut self, reading: &Reading, step: Chances) {
        self.weights.resize(reading.embedding.len(), [0.0; CLASSES]);
        for (weights, feature) in self.weights.iter_mut().zip(&reading.embedding) {
            weights.iter_mut().zip(step).for_each(|(weight, step)| *weight += PLIANCY * step * feature);
        }
    }
}

pub fn softmax(logits: Chances) -> Chances {
    let chances = crate::vision::softmax(&logits);
    std::array::from_fn(|class| chances[class])
}

/// The chances, given that the class is one of `classes`.
fn given(chances: Chances, classes: Range<usize>) -> Chances {
    let total: f32 = chances[classes.clone()].iter().sum();
    std::array::from_fn(|class| if classes.contains(&class) { chances[class] / total } else { 0.0 })
}

/// King and queen are taught as one kind: which is which depends on whether the picture is mirrored.
fn error(chances: Chances, piece: Piece) -> Chances {
    let class = class_of(Some(piece));
    let kind = match piece.role {
        Role::Queen => class..class + 2,
        Role::King => class - 1..class + 1,
        _ => class..class + 1,
    };
    let [any, side, kind] = [PIECES, side_of(class), kind].map(|classes| given(chances, classes));
    std::array::from_fn(|class| side[class] - any[class] + KIND_WEIGHT * (kind[class] - side[class]))
}

#[cfg(test)]
mod tests {
    use shakmaty::Color;

    use super::*;

    #[test]
    fn a_dark_set_taken_for_white_is_learnt_and_occupancy_is_left_alone() {
        let reading = |embedding: [f32; 2]| {
            let mut logits = [0.0; CLASSES];
            (logits[1], logits[7]) = (8.0, 6.0);
            Reading { logits, embedding: embedding.into() }
        };
        let (light, dark) = (reading([1.0, 0.0]), reading([0.6, 0.8]));
        let mut learner = Learner::default();
        let empty = learner.chances(&dark)[0];
        learner
            .learn((0..16).flat_map(|_| [(light.clone(), Color::White.pawn()), (dark.clone(), Color::Black.pawn())]));
        assert!(learner.chances(&light)[1] > 0.85 && learner.chances(&dark)[7] > 0.85);
        assert_eq!(learner.chances(&dark)[0], empty);
    }
}
