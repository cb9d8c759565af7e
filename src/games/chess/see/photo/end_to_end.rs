//! The method of Masouris and van Gemert: one net from the whole picture to all 64 squares.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use shakmaty::{Board, Square};

use super::look::{Scores, log_odds, normalised};
use super::{Given, Method, SURE, Sighted};
use crate::games::chess::see::read::{COVERED, class_of, piece_of};
use crate::vision::model::Model;
use crate::vision::{Picture, saliency};

pub struct EndToEnd(Model);

impl EndToEnd {
    pub fn open(path: &Path) -> Result<Self> {
        let model = Model::open(path)?;
        let outputs = model.run(&vec![0.0; 3 * model.width * model.height])?;
        let fits = outputs.first().is_some_and(|logits| logits.len() == 64 * COVERED);
        ensure!(fits, "{} has not 64×13 outputs: `make end-to-end` makes such a net", path.display());
        Ok(Self(model))
    }

    fn planes(&self, picture: &Picture) -> Result<Vec<f32>> {
        let small = picture.resized(self.0.width, self.0.height)?;
        Ok([2, 1, 0].into_iter().flat_map(|c| small.bgr[c..].iter().step_by(3).map(|&value| value.into())).collect())
    }
}

impl Method for EndToEnd {
    fn read(&self, picture: &Arc<Picture>, _: Given) -> Result<Sighted> {
        let likeliest = |scores: Scores| scores.into_iter().enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        let logits = self.0.run(&self.planes(picture)?)?.swap_remove(0);
        let mut sighted = Sighted {
            board: Board::empty(),
            grid: None,
            doubtful: Default::default(),
            side_is_sure: true,
            confidence: 1.0,
        };
        for (square, (class, score)) in
            Square::ALL.into_iter().zip(logits.chunks(COVERED).map(normalised).flat_map(likeliest))
        {
            piece_of(class).into_iter().for_each(|piece| sighted.board.set_piece_at(square, piece));
            sighted.doubtful.set(square, score.exp() < SURE);
            sighted.confidence *= score.exp();
        }
        Ok(sighted)
    }

    fn saliency(&self, picture: &Arc<Picture>, sighted: &Sighted, square: Square) -> Result<Picture> {
        let (first, class) = (usize::from(square) * COVERED, class_of(sighted.board.piece_at(square)));
        saliency::map(&self.0, &self.planes(picture)?, |logits| log_odds(&logits[first..first + COVERED], class))
    }
}
