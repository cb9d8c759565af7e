//! Marks readings of Scrabble photos for `kibitz eval`.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::DVec2;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::draw;
use super::photo::{self, Reader};
use crate::evaluate::{self, Examiner, Example, Illustration, Marks, Property, Region};
use crate::games::scrabble::rules::board::{SIDE, SQUARES, Square};
use crate::games::scrabble::rules::language::Language;
use crate::games::scrabble::see::read;
use crate::vision::{Picture, Pyramid, saliency};

const MOST_MAPS: usize = 4;

#[derive(Deserialize)]
pub struct Label {
    rows: Vec<String>,
    corners: Option<[[f64; 2]; 4]>,
    language: Option<String>,
}

impl Label {
    fn faces(&self) -> Vec<Option<char>> {
        self.rows.concat().to_uppercase().nfc().map(|face| Some(face).filter(|&face| face != '.')).collect()
    }
}

impl Reader {
    fn language_of(&self, label: &Label) -> Result<Language> {
        label.language.as_ref().map_or(Ok(self.language.clone()), |name| Language::named(name.as_ref()))
    }

    /// The faces of `--language`, after an empty square. Other languages' letters share one last class.
    fn class(&self, face: Option<char>) -> usize {
        let place = |face| self.language.tiles.keys().take_while(|tile| tile.face() != face).count();
        face.map_or(0, |face| 1 + place(face))
    }
}

impl Examiner for Reader {
    type Label = Label;
    const REGION: &'static str = "square";

    fn properties(&self) -> Vec<Property> {
        let faces = self.language.tiles.keys().map(ToString::to_string);
        vec![Property {
            name: "tile",
            classes: ["empty".into()].into_iter().chain(faces).chain(["other".into()]).collect(),
        }]
    }

    fn examples(&self, folder: &Path, split: Option<&str>) -> Result<Vec<Example<Label>>> {
        let examples: Vec<Example<Label>> = evaluate::labelled(folder, split)?;
        for Example { image, label } in &examples {
            let is_whole = label.rows.len() == SIDE && label.faces().len() == SQUARES;
            ensure!(is_whole, "the label of {} needs 15 rows of 15 squares: correct it", image.display());
            self.language_of(label)?;
        }
        Ok(examples)
    }

    fn mark(&self, picture: &Arc<Picture>, label: &Label) -> Marks {
        let scan = self.language_of(label).and_then(|language| self.read(picture, &language)).ok();
        let region = |(square, truth): (Square, Option<char>)| {
            let read = scan.as_ref().map(|scan| scan.glances[square.0].face());
            // Two letters from outside `--language` share a class, and must not pass for each other.
            let read = read.filter(|&read| read == truth || self.class(read) != self.class(truth));
            Region { truth: Some(vec![self.class(truth)]), read: read.map(|face| vec![self.class(face)]) }
        };
        let is_found = |corners: [[f64; 2]; 4]| {
            let agrees = |grid: &crate::vision::Homography| {
                evaluate::corners_agree(corners.map(DVec2::from), grid.corners(SIDE), SIDE as u8)
            };
            scan.as_ref().is_some_and(|scan| agrees(&scan.grid))
        };
        Marks {
            regions: Square::all().zip(label.faces()).map(region).collect(),
            found: label.corners.map(is_found),
            sure: scan.as_ref().is_some_and(|scan| photo::doubtful(scan).is_empty()),
        }
    }

    fn illustrate(&self, picture: &Arc<Picture>, label: &Label) -> Result<Illustration> {
        let language = self.language_of(label)?;
        let (scan, truth) = (self.read(picture, &language)?, label.faces());
        let read = |square: Square| scan.glances[square.0].face();
        let wrong: Vec<Square> = Square::all().filter(|&square| read(square) != truth[square.0]).collect();
        let name = |face: Option<char>| face.map_or("empty".into(), String::from);
        let caption = |square: &Square| format!("{square}: {} read as {}", name(truth[square.0]), name(read(*square)));
        let marks = draw::Marks { board: &scan.board(), ghosts: &Default::default(), doubtful: &wrong };
        let annotated = draw::annotated(picture, &scan.grid, &marks, &Vec::from_iter(wrong.iter().map(caption)))?;
        let (cutter, mut pyramid) = (scan.cutter(picture.size()), Pyramid::new(picture.clone()));
        let map = |square: &Square| {
            let crop = cutter.cut(&mut pyramid, cutter.top(*square), 0)?;
            let odds = |outputs: &[f32]| read::odds(outputs, read(*square), &language);
            Ok((caption(square), saliency::map(&self.nets.reader, &crop, odds)?))
        };
        Ok(Illustration { annotated, saliency: wrong.iter().take(MOST_MAPS).map(map).collect::<Result<_>>()? })
    }
}
