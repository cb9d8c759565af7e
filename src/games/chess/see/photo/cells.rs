//! What the nets make of each cell, before any rule of chess is applied.

use std::f32::consts::FRAC_1_SQRT_2;

use anyhow::Result;

use super::scores::{Scores, blended, combined, normalised};
use super::{hidden, occlusion};
use crate::games::chess::see::crop::{self, Framing};
use crate::games::chess::see::grid;
use crate::games::chess::see::learn::softmax;
use crate::games::chess::see::nets::{self, Nets};
use crate::games::chess::see::read::{self, EMPTY, PIECES, Reading, kind_of};
use crate::vision::Pyramid;
use crate::vision::model::Model;
use crate::vision::pose::Pose;

/// A cell at least this likely to be empty is not shown to the next net. Lower saves time, and loses faint pieces.
const SURELY_EMPTY: f32 = 0.99;
/// The transformer's share beside the slow net. It is the better of the two, but on real sets that were held aside it
/// makes more sure mistakes alone.
const TRANSFORMER_SHARE: f32 = 0.65;
/// The quick net's share in a score. With more, sets that were held aside are read worse.
const QUICK_SHARE: f32 = 0.15;
/// The length in a signature of a top's full hue. This named the most pieces rightly on renders held aside.
const PAINT_WEIGHT: f32 = 2.0;
/// In nats: the lead of the kind that last stood on a cell. It settles a doubtful reading, and yields to a clear one.
const UNMOVED: f32 = 3.0;

#[derive(Clone)]
pub struct CellReading {
    pub scores: Scores,
    pub quick: Reading,
    /// The slow net's embedding, if it was asked.
    pub embedding: Option<Vec<f32>>,
    /// Close for pieces of one kind in one set. Empty if the cell is surely empty, or a learnt set has used it.
    pub signature: Vec<f32>,
    /// From 0 to 1: how much of it nearer pieces hide.
    pub hidden: f32,
}

impl CellReading {
    pub fn from_quick_net(quick: Reading) -> Self {
        Self { scores: normalised(&quick.logits), quick, embedding: None, signature: Vec::new(), hidden: 0.0 }
    }

    pub fn is_occupied(&self) -> bool {
        self.scores[EMPTY] < 0.5f32.ln()
    }

    /// The class of the piece on it, if it is occupied.
    pub fn likeliest_piece(&self) -> Option<usize> {
        let likeliest = PIECES.max_by(|&a, &b| self.scores[a].total_cmp(&self.scores[b]));
        likeliest.filter(|_| self.is_occupied())
    }

    pub fn is_covered(&self) -> bool {
        read::is_covered(&softmax(self.quick.logits))
    }
}

/// What the nets made of the cells that have not changed since, each by itself.
pub struct KnownCells(Vec<Option<CellReading>>);

impl Default for KnownCells {
    fn default() -> Self {
        Self(vec![None; 64])
    }
}

impl KnownCells {
    pub fn forget(&mut self, cells: impl IntoIterator<Item = usize>) {
        for cell in cells {
            self.0[cell] = None;
        }
    }
}

struct NetOutput {
    reading: Reading,
    /// Empty if the net gives none.
    signature: Vec<f32>,
}

impl NetOutput {
    /// The signatures are joined end to end, and scaled so that a squared distance is the mean of the two nets'.
    fn add_transformer(&mut self, second: Self) {
        for (logit, other) in self.reading.logits.iter_mut().zip(second.reading.logits) {
            *logit += TRANSFORMER_SHARE * (other - *logit);
        }
        self.signature.extend(second.signature);
        self.signature.iter_mut().for_each(|part| *part *= FRAC_1_SQRT_2);
    }
}

/// Runs the nets on the cells of one grid.
pub struct Classifier<'a> {
    nets: &'a Nets,
    pyramid: &'a mut Pyramid,
    pose: Pose,
    pub crops_classified: u64,
}

impl<'a> Classifier<'a> {
    pub fn new(nets: &'a Nets, pyramid: &'a mut Pyramid, pose: Pose) -> Self {
        // The transformer is needed last, so it loads while the other nets run.
        nets.load_ahead();
        Self { nets, pyramid, pose, crops_classified: 0 }
    }

    /// All 64 cells, by the quick net alone.
    pub fn read_quickly(&mut self) -> Result<Vec<CellReading>> {
        self.read_some_quickly(&Vec::from_iter(0..64))
    }

    /// All 64 cells by all nets, but for those that are known, and judged beside each other.
    pub fn read(&mut self, known: &mut KnownCells) -> Result<Vec<CellReading>> {
        let unknown = Vec::from_iter((0..64).filter(|&cell| known.0[cell].is_none()));
        let mut readings = self.read_some_quickly(&unknown)?;
        self.add_slow_net(&unknown, &mut readings)?;
        for (cell, reading) in unknown.into_iter().zip(readings) {
            known.0[cell] = Some(reading);
        }
        self.judged_together(known.0.iter().flatten().cloned().collect())
    }

    /// As `read`, after `read_quickly`.
    pub fn read_on(&mut self, mut cells: Vec<CellReading>) -> Result<Vec<CellReading>> {
        self.add_slow_net(&Vec::from_iter(0..64), &mut cells)?;
        self.judged_together(cells)
    }

    fn judged_together(&self, mut cells: Vec<CellReading>) -> Result<Vec<CellReading>> {
        let alone = cells.iter().map(|cell| occlusion::Alone {
            by_all_nets: cell.scores,
            by_quick_net: normalised(&cell.quick.logits),
            slow_net_was_asked: cell.embedding.is_some(),
        });
        let all_scores = occlusion::rescore(self.nets.occlusion(), &Vec::from_iter(alone), &self.pose)?;
        for (cell, scores) in cells.iter_mut().zip(all_scores) {
            cell.scores = scores;
        }
        let kinds = Vec::from_iter(cells.iter().map(|cell| cell.likeliest_piece().map(kind_of)));
        for (index, cell) in cells.iter_mut().enumerate() {
            cell.hidden = hidden::share(index, &kinds, &self.pose);
        }
        Ok(cells)
    }

    fn read_some_quickly(&mut self, numbers: &[usize]) -> Result<Vec<CellReading>> {
        let crops = self.cut(crop::SQUARE, numbers)?;
        let outputs = self.classify(self.nets.squares(), &crops)?;
        let with_colour = |(output, crop): (NetOutput, &Vec<f32>)| {
            CellReading::from_quick_net(Reading { colour: Some(crop::SQUARE.body_colour(crop)), ..output.reading })
        };
        Ok(outputs.into_iter().zip(&crops).map(with_colour).collect())
    }

    /// Blends in the readings of the slow net and the transformer wherever there may be a piece. `numbers` says which
    /// cell each is.
    fn add_slow_net(&mut self, numbers: &[usize], cells: &mut [CellReading]) -> Result<()> {
        let occupied = Vec::from_iter((0..cells.len()).filter(|&index| may_be_a_piece(&cells[index].scores)));
        let asked = Vec::from_iter(occupied.iter().map(|&index| numbers[index]));
        let crops = self.cut(crop::PIECE, &asked)?;
        let mut outputs = self.classify(self.nets.pieces(), &crops)?;
        let paints = self.nets.tops().run_all(&crops)?;
        self.add_transformer(&asked, &mut outputs)?;

        for ((cell, NetOutput { reading, mut signature }), paint) in occupied.into_iter().zip(outputs).zip(paints) {
            if !signature.is_empty() {
                signature.extend(paint[0].iter().map(|hue| PAINT_WEIGHT * hue));
            }
            let cell = &mut cells[cell];
            cell.scores = normalised(&blended(&cell.scores, &normalised(&reading.logits), QUICK_SHARE));
            cell.embedding = Some(reading.embedding);
            cell.signature = signature;
        }
        Ok(())
    }

    /// Wherever the slow net too sees what may be a piece. `numbers` says which cell each output is of.
    fn add_transformer(&mut self, numbers: &[usize], outputs: &mut [NetOutput]) -> Result<()> {
        let Some(transformer) = self.nets.transformer() else { return Ok(()) };
        let (mut asked, mut pieces) = (Vec::new(), Vec::new());
        for (&number, output) in numbers.iter().zip(outputs) {
            if may_be_a_piece(&normalised(&output.reading.logits)) {
                asked.push(number);
                pieces.push(output);
            } else {
                // Half a signature cannot be compared with whole ones.
                output.signature.clear();
            }
        }
        let crops = self.cut(crop::TALL_PIECE, &asked)?;
        for (output, second) in pieces.into_iter().zip(self.classify(transformer, &crops)?) {
            output.add_transformer(second);
        }
        Ok(())
    }

    fn cut(&mut self, framing: Framing, cells: &[usize]) -> Result<Vec<Vec<f32>>> {
        let gains = crop::white_balance(self.pyramid, &self.pose.plane);
        cells.iter().map(|&cell| framing.cut(self.pyramid, &self.pose, grid::centre(cell), gains)).collect()
    }

    fn classify(&mut self, model: &Model, crops: &[Vec<f32>]) -> Result<Vec<NetOutput>> {
        self.crops_classified += crops.len() as u64;
        let parse = |outputs: Vec<Vec<f32>>| {
            let signature = outputs.get(2).cloned().unwrap_or_default();
            Ok(NetOutput { reading: nets::reading(outputs)?, signature })
        };
        model.run_all(crops)?.into_iter().map(parse).collect()
    }
}

/// A piece that stands where one of its colour last stood is most likely that one.
pub fn favour_unmoved(cells: &mut [CellReading], last_class: impl Fn(usize) -> usize) {
    for (index, cell) in cells.iter_mut().enumerate() {
        let mut favoured = cell.scores;
        favoured[last_class(index)] += UNMOVED;
        cell.scores = combined(&cell.scores, &favoured);
    }
}

fn may_be_a_piece(scores: &Scores) -> bool {
    scores[EMPTY] < SURELY_EMPTY.ln()
}
