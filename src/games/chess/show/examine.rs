//! Marks readings of chess photos for `kibitz eval`.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use glam::DVec2;
use shakmaty::{Bitboard, Board, Piece, Square};

use super::describe::draw_reading;
use super::draw;
use super::labels::{self, Label, ROLE_NAMES};
use super::reader::Reader;
use crate::evaluate::{self, Examiner, Example, Illustration, Marks, Property, Region};
use crate::games::chess::rules::differences;
use crate::games::chess::see::photo::{Given, Sighted};
use crate::games::chess::see::read::{COVERED, class_of, piece_of};
use crate::vision::Picture;

const MOST_SALIENCY_MAPS: usize = 3;

impl Examiner for Reader {
    type Label = Label;
    const REGION: &'static str = "square";

    fn properties(&self) -> Vec<Property> {
        vec![Property { name: "piece", classes: (0..COVERED).map(|class| name(piece_of(class))).collect() }]
    }

    fn examples(&self, folder: &Path, split: Option<&str>) -> Result<Vec<Example<Label>>> {
        match folder.join("annotations.json") {
            path if path.exists() => labels::chessred(&path, split.unwrap_or("test")),
            _ => evaluate::labelled(folder, split),
        }
    }

    fn mark(&self, picture: &Arc<Picture>, label: &Label) -> Marks {
        let sighted = self.method.read(picture, Given::default()).ok();
        let truth = sighted.as_ref().map_or(label.board.clone(), |sighted| truth_for(sighted, label));
        let classes = |square| {
            let class = |board: &Board| vec![class_of(board.piece_at(square))];
            Region { truth: Some(class(&truth)), read: sighted.as_ref().map(|sighted| class(&sighted.board)) }
        };
        let found = |corners: [[f64; 2]; 4]| match &sighted {
            Some(sighted) => {
                sighted.grid.map(|grid| evaluate::corners_agree(corners.map(DVec2::from), grid.corners(8), 8))
            }
            None => Some(false),
        };
        Marks {
            regions: Square::ALL.map(classes).into(),
            found: label.corners.and_then(found),
            sure: sighted.as_ref().is_some_and(|sighted| sighted.all_doubtful().is_empty()),
        }
    }

    fn illustrate(&self, picture: &Arc<Picture>, label: &Label) -> Result<Illustration> {
        let sighted = self.method.read(picture, Given::default())?;
        let truth = truth_for(&sighted, label);
        let wrong = differences(&truth, &sighted.board);
        let caption = |square: Square| match [&truth, &sighted.board].map(|board| name(board.piece_at(square))) {
            [truth, read] if truth == read => format!("{square}: {truth}"),
            [truth, read] => format!("{square}: {truth} read as {read}"),
        };
        let marks = draw::Marks { doubtful: wrong, ..Default::default() };
        let annotated = draw_reading(picture, &sighted, &marks, &Vec::from_iter(wrong.into_iter().map(caption)))?;
        let shown: Bitboard = if wrong.any() { wrong } else { truth.kings() | truth.knights() };
        let map = |square| Ok((caption(square), self.method.saliency(picture, &sighted, square)?));
        Ok(Illustration {
            annotated,
            saliency: shown.into_iter().take(MOST_SALIENCY_MAPS).map(map).collect::<Result<_>>()?,
        })
    }
}

/// Where the label does not know White's side, it is turned to fit the reading.
fn truth_for(sighted: &Sighted, label: &Label) -> Board {
    let turned = std::iter::successors(Some(label.board.clone()), |board| {
        let mut next = board.clone();
        next.rotate_90();
        Some(next)
    });
    let options = turned.take(if label.oriented { 1 } else { 4 });
    options.min_by_key(|board| differences(board, &sighted.board).count()).unwrap_or_default()
}

fn name(piece: Option<Piece>) -> String {
    piece.map_or("empty".into(), |piece| format!("{} {}", piece.color, ROLE_NAMES[usize::from(piece.role) - 1]))
}
