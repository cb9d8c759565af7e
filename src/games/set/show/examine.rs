//! Compares the cards read in a photo with its label, for `kibitz eval`.

use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;

use super::draw;
use crate::evaluate::{Illustration, Marks, Region};
use crate::games::set::rules::card::{Card, PROPERTIES};
use crate::games::set::see::placed::PlacedCard;
use crate::games::set::see::read;
use crate::vision::model::Model;
use crate::vision::{Picture, Pyramid, saliency};

/// Added to a chance, so that certainty has finite log-odds.
const TINY_CHANCE: f32 = 1e-7;

#[derive(Deserialize)]
pub struct Label {
    cards: Vec<Card>,
}

/// A true card and its reading. Either may have no partner.
struct Pair {
    truth: Option<Card>,
    read: Option<PlacedCard>,
}

impl Pair {
    fn card_read(&self) -> Option<Card> {
        self.read.map(|placed| placed.card)
    }

    fn is_right(&self) -> bool {
        self.truth == self.card_read()
    }

    fn region(&self) -> Region {
        let classes = |card: Card| card.0.to_vec();
        Region { truth: self.truth.map(classes), read: self.card_read().map(classes) }
    }

    fn caption(&self) -> String {
        let name = |card: Option<Card>| card.map_or("nothing".into(), |card| card.to_string());
        format!("{} read as {}", name(self.truth), name(self.card_read()))
    }
}

pub fn mark(cards: &[PlacedCard], label: &Label) -> Marks {
    Marks {
        regions: paired(&label.cards, cards).iter().map(Pair::region).collect(),
        found: Some(cards.len() == label.cards.len()),
        sure: !cards.is_empty() && !cards.iter().any(PlacedCard::is_doubtful),
    }
}

pub fn illustrate(reader: &Model, picture: &Arc<Picture>, cards: &[PlacedCard], label: &Label) -> Result<Illustration> {
    let pairs = paired(&label.cards, cards);
    let notes: Vec<String> = pairs.iter().filter(|pair| !pair.is_right()).map(Pair::caption).collect();
    // With no confidence, a wrong card is drawn as a doubtful one.
    let marked = |pair: &Pair| Some(PlacedCard { confidence: f32::from(pair.is_right()), ..pair.read? });
    let marked: Vec<PlacedCard> = pairs.iter().filter_map(marked).collect();
    let annotated = draw::annotated(picture, &marked, &[], &notes)?;

    let mut maps = Vec::new();
    // The worst card that was found comes last, and gets a map for each property.
    if let Some(PlacedCard { card, quad, .. }) = marked.last() {
        let crop = read::crop(&mut Pyramid::new(picture.clone()), quad)?;
        for (property, (name, _)) in PROPERTIES.iter().enumerate() {
            let log_odds = |logits: &[f32]| {
                let chance = read::property_chance(logits, property, card.0[property]);
                (chance + TINY_CHANCE).ln() - (1.0 - chance + TINY_CHANCE).ln()
            };
            maps.push((format!("{name} of {card}"), saliency::map(reader, &crop, log_odds)?));
        }
    }
    Ok(Illustration { annotated, saliency: maps })
}

/// Labels give no places, so each true card is paired with the reading most like it, best pairs first.
fn paired(truth: &[Card], read: &[PlacedCard]) -> Vec<Pair> {
    let mut truth = truth.to_vec();
    let mut read = read.to_vec();
    let mut pairs = Vec::new();
    for distance in 0..=PROPERTIES.len() {
        for card in std::mem::take(&mut truth) {
            match read.iter().position(|placed| placed.card.distance(card) == distance) {
                Some(index) => pairs.push(Pair { truth: Some(card), read: Some(read.remove(index)) }),
                None => truth.push(card),
            }
        }
    }
    pairs.extend(truth.into_iter().map(|card| Pair { truth: Some(card), read: None }));
    pairs.extend(read.into_iter().map(|placed| Pair { truth: None, read: Some(placed) }));
    pairs
}
