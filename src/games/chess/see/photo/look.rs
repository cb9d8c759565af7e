//! What the nets make of each cell, before any rule of chess is applied.

use anyhow::Result;
use glam::DVec2;

use crate::games::chess::see::crop::{self, Framing};
use crate::games::chess::see::grid;
use crate::games::chess::see::learn::softmax;
use crate::games::chess::see::nets::{self, Nets};
use crate::games::chess::see::read::{COVERED, Reading, side_of};
use crate::vision::Pyramid;
use crate::vision::model::Model;
use crate::vision::pose::Pose;

/// The log-chance of each class but covered.
pub type Scores = [f32; COVERED];

/// A cell at least this likely to be empty is not shown to the slow net.
const SURELY_EMPTY: f32 = 0.99;
/// A cell whose likeliest class falls short of this is looked at again, mirrored.
const SURE: f32 = 0.995;
/// The quick net's share in the word on occupancy and colour, and in that on kind.
const QUICK_SHARES: (f32, f32) = (0.4, 0.15);
const UNMOVED: f32 = 3.0;

#[derive(Clone)]
pub struct Look {
    pub scores: Scores,
    pub quick: Reading,
    /// The slow net's embedding, if it was asked.
    pub embedding: Option<Vec<f32>>,
    /// Close for pieces of one kind in one set. Empty if the slow net was not asked.
    pub signature: Vec<f32>,
}

impl Look {
    pub fn is_covered(&self) -> bool {
        softmax(self.quick.logits)[COVERED] > 0.5
    }
}

/// A reading, and the signature if the net gives one.
type Signed = (Reading, Vec<f32>);

pub struct Viewer<'a> {
    pub nets: &'a Nets,
    pub pyramid: &'a mut Pyramid,
    pub pose: Pose,
    pub crops_classified: u64,
}

impl Viewer<'_> {
    /// All 64 cells, by the quick net alone.
    pub fn glance(&mut self) -> Result<Vec<Look>> {
        let readings = self.read(self.nets.squares(), crop::SQUARE, (0..64).map(grid::centre), false)?;
        let look = |(reading, _): (Reading, _)| Look {
            scores: normalised(&reading.logits),
            quick: reading,
            embedding: None,
            signature: Vec::new(),
        };
        Ok(readings.into_iter().map(look).collect())
    }

    /// Adds the slow net's word wherever there may be a piece.
    pub fn look_closer(&mut self, looks: &mut [Look]) -> Result<()> {
        let cells: Vec<usize> = (0..64).filter(|&cell| looks[cell].scores[0] < SURELY_EMPTY.ln()).collect();
        let mut readings = self.read_pieces(cells.iter().map(|&cell| grid::centre(cell)), false)?;
        let is_unsure = |&index: &usize| softmax(readings[index].0.logits).iter().all(|&chance| chance < SURE);
        let unsure: Vec<usize> = (0..cells.len()).filter(is_unsure).collect();
        let mirrored = self.read_pieces(unsure.iter().map(|&index| grid::centre(cells[index])), true)?;
        for (index, second) in unsure.into_iter().zip(mirrored) {
            let (Reading { logits, .. }, signature) = &mut readings[index];
            let pairs = logits.iter_mut().zip(second.0.logits).chain(signature.iter_mut().zip(second.1));
            pairs.for_each(|(one, other)| *one = one.midpoint(other));
        }
        for (cell, (reading, signature)) in cells.into_iter().zip(readings) {
            looks[cell].scores = blend(&looks[cell].scores, &normalised(&reading.logits));
            (looks[cell].embedding, looks[cell].signature) = (Some(reading.embedding), signature);
        }
        Ok(())
    }

    fn read_pieces(&mut self, feet: impl Iterator<Item = DVec2>, mirrored: bool) -> Result<Vec<Signed>> {
        self.read(self.nets.pieces(), crop::PIECE, feet, mirrored)
    }

    fn read(
        &mut self,
        model: &Model,
        framing: Framing,
        feet: impl Iterator<Item = DVec2>,
        mirrored: bool,
    ) -> Result<Vec<Signed>> {
        let gains = crop::white_balance(self.pyramid.full(), &self.pose.plane);
        let mut crops: Vec<_> =
            feet.map(|foot| framing.cut(self.pyramid, &self.pose, foot, gains)).collect::<Result<_>>()?;
        if mirrored {
            crops.iter_mut().flat_map(|crop| crop.chunks_mut(framing.width)).for_each(<[f32]>::reverse);
        }
        self.crops_classified += crops.len() as u64;
        let signed = |outputs: Vec<Vec<f32>>| {
            let signature = outputs.get(2).cloned().unwrap_or_default();
            Ok((nets::reading(outputs)?, signature))
        };
        model.run_all(&crops)?.into_iter().map(signed).collect()
    }
}

pub fn log_sum(logs: impl IntoIterator<Item = f32> + Clone) -> f32 {
    let top = logs.clone().into_iter().fold(f32::MIN, f32::max);
    top + logs.into_iter().map(|log| (log - top).exp()).sum::<f32>().ln()
}

pub fn normalised(logits: &[f32]) -> Scores {
    let total = log_sum(logits[..COVERED].iter().copied());
    std::array::from_fn(|class| logits[class] - total)
}

/// A class's score as that of its occupancy and colour, and that of its kind given those.
pub fn split(scores: &Scores, class: usize) -> (f32, f32) {
    let side = log_sum(scores[side_of(class)].iter().copied());
    (side, scores[class] - side)
}

fn blend(quick: &Scores, slow: &Scores) -> Scores {
    let mix = |quick: f32, slow: f32, share: f32| share * quick + (1.0 - share) * slow;
    let kinds: Scores = std::array::from_fn(|class| mix(split(quick, class).1, split(slow, class).1, QUICK_SHARES.1));
    let score = |class| mix(split(quick, class).0, split(slow, class).0, QUICK_SHARES.0) + split(&kinds, class).1;
    normalised(&std::array::from_fn::<_, COVERED, _>(score))
}

pub fn squared_distance(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(a, b)| (a - b).powi(2)).sum()
}

/// The occupancy and colour of `sides`, with the kinds that `kind` favours. It scores each class of piece.
pub fn with_kinds(sides: &Scores, kind: impl Fn(usize) -> f32) -> Scores {
    let kinds: Scores = std::array::from_fn(|class| if class == 0 { 0.0 } else { kind(class) });
    normalised(&std::array::from_fn::<_, COVERED, _>(|class| split(sides, class).0 + split(&kinds, class).1))
}

pub fn likeness(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

/// Of one class against all others.
pub fn log_odds(logits: &[f32], class: usize) -> f32 {
    logits[class] - log_sum(logits.iter().enumerate().filter(|logit| logit.0 != class).map(|logit| *logit.1))
}

/// A piece that stands where one of its colour last stood is most likely that one.
pub fn favour_unmoved(looks: &mut [Look], last_class: impl Fn(usize) -> usize) {
    for (cell, look) in looks.iter_mut().enumerate() {
        let mut favoured = look.scores;
        favoured[last_class(cell)] += UNMOVED;
        look.scores = std::array::from_fn(|class| split(&look.scores, class).0 + split(&favoured, class).1);
    }
}
