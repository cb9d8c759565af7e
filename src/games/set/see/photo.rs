//! Reads every card in one picture.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::find;
use super::placed::{self, PlacedCard};
use super::read::{self, Reading};
use crate::vision::model::Nets;
use crate::vision::{Picture, Pyramid};

const NO_CARDS: &str = "no cards found: get them into the picture face up, from higher up if you can";

/// Row by row.
pub fn cards(nets: &Nets, picture: &Arc<Picture>) -> Result<Vec<PlacedCard>> {
    let mut pyramid = Pyramid::new(picture.clone());
    let candidates = find::candidates(&nets.finder, &mut pyramid)?;
    let (readings, _) = read::cards(&nets.reader, &mut pyramid, &candidates, &[])?;
    let mut readings = read::distinct(readings);
    read::compare_inks(&mut pyramid, &mut readings, Vec::new())?;
    let mut cards = each_card_once(readings);
    ensure!(!cards.is_empty(), NO_CARDS);
    placed::sort_in_rows(&mut cards);
    Ok(cards)
}

/// The surest readings choose first.
fn each_card_once(mut readings: Vec<Reading>) -> Vec<PlacedCard> {
    readings.sort_by(|a, b| b.confidence(b.likeliest()).total_cmp(&a.confidence(a.likeliest())));
    let mut cards: Vec<PlacedCard> = Vec::new();
    for reading in readings {
        let is_used = |card| cards.iter().any(|placed| placed.card == card);
        let (card, confidence) = match reading.likeliest_unused(is_used, |_| 1.0) {
            Some(card) => (card, reading.confidence(card)),
            // It has a twin, and either of the two may be the wrong one.
            None => (reading.likeliest(), reading.confidence(reading.likeliest()) / 2.0),
        };
        cards.push(PlacedCard { card, quad: reading.quad, confidence });
    }
    cards
}
