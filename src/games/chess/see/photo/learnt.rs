//! Corrects the nets for one set. A piece's kind is that of the start position's pieces with the nearest signature.
//! For occupancy and colour, each calibration crop pulls crops that look like it towards its own class.

use anyhow::Result;
use glam::{DMat3, DVec2};
use shakmaty::{Board, Piece, Role, Square};

use super::calibration::Calibration;
use super::cells::{CellReading, Classifier, KnownCells};
use super::kinds::Kinds;
use super::scores::{Scores, dot, kind_score, normalised, side_score, with_kinds};
use crate::games::chess::see::learn::Shades;
use crate::games::chess::see::nets::Nets;
use crate::games::chess::see::read::{COVERED, Reading, class_of, kind_of, piece_of};
use crate::vision::Pyramid;
use crate::vision::pose::Pose;

/// The fall in the cosine of two embeddings over which an example's pull fades by e. Wider, and examples pull on other
/// classes; narrower, and they help only on their own squares.
const KERNEL_WIDTH: f32 = 0.25;
/// The share of each net's embedding in that likeness. The slow net tells pieces apart better.
const SLOW_SHARE: f32 = 0.7;
const QUICK_SHARE: f32 = 0.3;
/// In nats: how far one example can move a score. It must be able to overturn a net that is sure and wrong.
const PLIANCY: f32 = 30.0;
/// The nets' scores are scaled by this while the examples are fitted, so that they pull even where the nets are right.
const SOFTENING: f32 = 0.3;
/// Passes over the examples. More change little, and slow the start.
const PASSES: usize = 40;
/// The weight of the nets' own score for kind, beside the signatures. Training assumes the same.
const TRUST_IN_NET: f32 = 0.4;
/// In cells. Pieces are seldom in the middle of their squares, so a lone photo is also cut this far off it.
const SHIFT: DVec2 = DVec2::new(0.08, 0.05);

struct Example {
    cell: CellReading,
    class: usize,
    /// Its pull on each class.
    coefficients: Scores,
}

pub struct LearntSet {
    examples: Vec<Example>,
    kinds: Option<Kinds>,
    pub shades: Shades,
}

impl LearntSet {
    pub fn new(nets: &Nets, calibration: &Calibration) -> Result<Self> {
        let shifts = if calibration.photos.len() == 1 { &[DVec2::ZERO, SHIFT][..] } else { &[DVec2::ZERO] };
        let mut examples = Vec::new();
        for photo in &calibration.photos {
            let mut pyramid = Pyramid::new(photo.picture.clone());
            for &shift in shifts {
                let pose = Pose::new(photo.grid.after(DMat3::from_translation(shift)), photo.picture.size());
                let cells = Classifier::new(nets, &mut pyramid, pose).read(&mut KnownCells::default())?;
                for (cell, square) in cells.into_iter().zip(Square::ALL) {
                    let class = class_of(Board::new().piece_at(square));
                    examples.push(Example { cell, class, coefficients: [0.0; COVERED] });
                }
            }
        }
        let kinds = Kinds::new(Role::ALL.map(|role| signatures_of(&examples, role)))?;
        let mut set = Self { shades: shades_of(&examples), kinds, examples };
        set.fit();
        Ok(set)
    }

    pub fn correct(&self, cells: &mut [CellReading]) {
        for cell in cells {
            let by_nets = self.as_played(cell.scores);
            cell.scores = self.pulled(by_nets, &self.likenesses(cell));
            if let Some(kinds) = self.kinds.as_ref().filter(|_| !cell.signature.is_empty()) {
                // The signature is taken away, or comparing the board's pieces would count it a second time.
                let costs = kinds.costs(&std::mem::take(&mut cell.signature));
                let score = |class: usize| TRUST_IN_NET * kind_score(&by_nets, class) - costs[kind_of(class)];
                cell.scores = with_kinds(&cell.scores, score);
            }
        }
    }

    /// What the quick net made of each piece.
    pub fn quick_examples(&self) -> impl Iterator<Item = (Reading, Piece)> {
        self.examples.iter().filter_map(|example| Some((example.cell.quick.clone(), piece_of(example.class)?)))
    }

    /// Kernel logistic regression, by dual coordinate ascent.
    fn fit(&mut self) {
        let kernel: Vec<Vec<f32>> = self.examples.iter().map(|example| self.likenesses(&example.cell)).collect();
        for _ in 0..PASSES {
            for (index, likenesses) in kernel.iter().enumerate() {
                let softened = self.as_played(self.examples[index].cell.scores).map(|score| SOFTENING * score);
                let scores = self.pulled(softened, likenesses);
                let example = &mut self.examples[index];
                for (class, coefficient) in example.coefficients.iter_mut().enumerate() {
                    let error = f32::from(class == example.class) - scores[class].exp();
                    // The longest step that cannot overshoot, as a softmax's slope is at most a half.
                    *coefficient += (error - *coefficient) * 2.0 / (2.0 + PLIANCY);
                }
            }
        }
    }

    fn as_played(&self, mut scores: Scores) -> Scores {
        self.shades.apply(&mut scores);
        scores
    }

    /// From 0 to 1, how like each example a cell looks.
    fn likenesses(&self, cell: &CellReading) -> Vec<f32> {
        let kernel = |one: &[f32], other: &[f32]| ((dot(one, other) - 1.0) / KERNEL_WIDTH).exp();
        let likeness = |example: &Example| {
            let slow = match (&cell.embedding, &example.cell.embedding) {
                (Some(own), Some(other)) => kernel(own, other),
                _ => 0.0,
            };
            SLOW_SHARE * slow + QUICK_SHARE * kernel(&cell.quick.embedding, &example.cell.quick.embedding)
        };
        self.examples.iter().map(likeness).collect()
    }

    fn pulled(&self, mut scores: Scores, likenesses: &[f32]) -> Scores {
        for (example, likeness) in self.examples.iter().zip(likenesses) {
            for (score, coefficient) in scores.iter_mut().zip(example.coefficients) {
                *score += PLIANCY * likeness * coefficient;
            }
        }
        normalised(&scores)
    }
}

/// Inverted if the nets give most of the pieces to the other side.
fn shades_of(examples: &[Example]) -> Shades {
    let is_misread = |example: &&Example| {
        let Some(piece) = piece_of(example.class) else { return false };
        let other_side = class_of(Some(piece.role.of(!piece.color)));
        side_score(&example.cell.scores, other_side) > side_score(&example.cell.scores, example.class)
    };
    let pieces = examples.len() / 2;
    if 2 * examples.iter().filter(is_misread).count() > pieces { Shades::Inverted } else { Shades::Usual }
}

fn signatures_of(examples: &[Example], role: Role) -> Vec<&Vec<f32>> {
    let of_kind = examples.iter().filter(|example| piece_of(example.class).is_some_and(|piece| piece.role == role));
    of_kind.map(|example| &example.cell.signature).filter(|own| !own.is_empty()).collect()
}
