//! Compares the board read in a photo with its label, for `kibitz eval`.

use std::sync::Arc;

use anyhow::Result;
use glam::DVec2;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::draw::{self, Overlay};
use crate::evaluate::{self, Illustration, Marks, Property, Region};
use crate::games::scrabble::rules::language::Language;
use crate::games::scrabble::rules::square::{SIDE, SQUARES, Square};
use crate::games::scrabble::see::read;
use crate::games::scrabble::see::scan::Scan;
use crate::vision::model::Model;
use crate::vision::{Picture, Pyramid, saliency};

/// Saliency maps for one picture. Each runs the net many times.
const MOST_MAPS: usize = 4;

#[derive(Deserialize)]
pub struct Label {
    rows: Vec<String>,
    corners: Option<[[f64; 2]; 4]>,
    language: Option<String>,
}

impl Label {
    pub fn is_whole_board(&self) -> bool {
        self.rows.len() == SIDE && self.faces().len() == SQUARES
    }

    pub fn language_or(&self, default: &Language) -> Result<Language> {
        match &self.language {
            Some(name) => Language::named(name.as_ref()),
            None => Ok(default.clone()),
        }
    }

    fn faces(&self) -> Vec<Option<char>> {
        self.rows.concat().to_uppercase().nfc().map(|face| (face != '.').then_some(face)).collect()
    }
}

/// The classes are an empty square, each face of `language`, and one for the letters of all other languages.
pub fn property(language: &Language) -> Property {
    let mut classes = vec!["empty".to_string()];
    classes.extend(language.tiles.keys().map(ToString::to_string));
    classes.push("other".into());
    Property { name: "tile", classes }
}

fn class(face: Option<char>, language: &Language) -> usize {
    let Some(face) = face else { return 0 };
    1 + language.tiles.keys().position(|tile| tile.face() == face).unwrap_or(language.tiles.len())
}

/// `scan` is None if no board was found. `language` gives the classes.
pub fn mark(scan: Option<&Scan>, label: &Label, language: &Language) -> Marks {
    let mut regions = Vec::new();
    for (square, truth) in Square::all().zip(label.faces()) {
        let true_class = class(truth, language);
        let read = scan.map(|scan| scan.readings[square.0].face());
        // Two letters of other languages share a class, and must not pass for each other.
        let read = read.filter(|&read| read == truth || class(read, language) != true_class);
        regions.push(Region { truth: Some(vec![true_class]), read: read.map(|face| vec![class(face, language)]) });
    }
    let is_found = |corners: [[f64; 2]; 4]| {
        scan.is_some_and(|scan| evaluate::corners_agree(corners.map(DVec2::from), scan.grid.corners(SIDE), SIDE as u8))
    };
    Marks { regions, found: label.corners.map(is_found), sure: scan.is_some_and(|scan| scan.doubtful().is_empty()) }
}

/// `language` is the one that the picture was read in.
pub fn illustrate(
    reader: &Model,
    picture: &Arc<Picture>,
    scan: &Scan,
    label: &Label,
    language: &Language,
) -> Result<Illustration> {
    let truth = label.faces();
    let read = |square: Square| scan.readings[square.0].face();
    let wrong: Vec<Square> = Square::all().filter(|&square| read(square) != truth[square.0]).collect();
    let name = |face: Option<char>| face.map_or("empty".into(), String::from);
    let caption = |&square: &Square| format!("{square}: {} read as {}", name(truth[square.0]), name(read(square)));
    let captions: Vec<String> = wrong.iter().map(caption).collect();
    let annotated = draw::annotated(picture, &scan.grid, &Overlay::new(scan.board(), None, wrong.clone()), &captions)?;

    let cropper = scan.cropper(picture.size());
    let mut pyramid = Pyramid::new(picture.clone());
    let mut maps = Vec::new();
    for (square, caption) in wrong.into_iter().zip(captions).take(MOST_MAPS) {
        let crop = cropper.crop(&mut pyramid, cropper.top(square), 0)?;
        let log_odds = |outputs: &[f32]| read::log_odds(outputs, read(square), language);
        maps.push((caption, saliency::map(reader, &crop, log_odds)?));
    }
    Ok(Illustration { annotated, saliency: maps })
}
