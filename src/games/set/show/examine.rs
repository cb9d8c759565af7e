//! Marks readings of Set photos for `kibitz eval`.

use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;

use super::draw::{self, Placed};
use super::photo::Reader;
use crate::evaluate::{Examiner, Illustration, Marks, Property, Region};
use crate::games::set::rules::card::{Card, PROPERTIES};
use crate::games::set::see::read;
use crate::vision::{Picture, Pyramid, saliency};

#[derive(Deserialize)]
pub struct Label {
    cards: Vec<Card>,
}

impl Examiner for Reader {
    type Label = Label;
    const REGION: &'static str = "card";

    fn properties(&self) -> Vec<Property> {
        PROPERTIES.map(|(name, values)| Property { name, classes: values.map(String::from).into() }).into()
    }

    fn mark(&self, picture: &Arc<Picture>, label: &Label) -> Marks {
        let cards = self.read(picture).unwrap_or_default();
        let classes = |card: Card| card.0.to_vec();
        let region = |(truth, read): Pair| Region { truth: truth.map(classes), read: read.map(|p| classes(p.card)) };
        Marks {
            regions: paired(&label.cards, &cards).into_iter().map(region).collect(),
            found: Some(cards.len() == label.cards.len()),
            sure: !cards.is_empty() && !cards.iter().any(Placed::is_doubtful),
        }
    }

    fn illustrate(&self, picture: &Arc<Picture>, label: &Label) -> Result<Illustration> {
        let cards = self.read(picture)?;
        let pairs = paired(&label.cards, &cards);
        let is_wrong = |(truth, read): &&Pair| *truth != read.map(|placed| placed.card);
        let notes: Vec<String> = pairs.iter().filter(is_wrong).map(caption).collect();
        let outlined = |pair: &Pair| Some(Placed { confidence: f32::from(!is_wrong(&pair)), ..pair.1? });
        let annotated = draw::annotated(picture, &Vec::from_iter(pairs.iter().filter_map(outlined)), &[], &notes)?;
        let mut maps = Vec::new();
        // The worst card that was found comes last, and gets a map for each property.
        if let Some(Placed { card, quad, .. }) = pairs.iter().rev().find_map(|pair| pair.1) {
            let crop = read::cut(&mut Pyramid::new(picture.clone()), &quad)?;
            for (property, (name, _)) in PROPERTIES.iter().enumerate() {
                let chance = |logits: &[f32]| read::property_chance(logits, property, card.0[property]);
                let odds = |logits: &[f32]| (chance(logits) + 1e-7).ln() - (1.0 - chance(logits) + 1e-7).ln();
                maps.push((format!("{name} of {card}"), saliency::map(&self.nets.reader, &crop, odds)?));
            }
        }
        Ok(Illustration { annotated, saliency: maps })
    }
}

type Pair = (Option<Card>, Option<Placed>);

/// Labels give no places, so each true card is paired with the reading most like it, best pairs first.
fn paired(truth: &[Card], read: &[Placed]) -> Vec<Pair> {
    let (mut truth, mut read, mut pairs) = (truth.to_vec(), read.to_vec(), Vec::new());
    for distance in 0..=PROPERTIES.len() {
        truth.retain(|&card| {
            let nearest = read.iter().position(|placed| placed.card.distance(card) == distance);
            pairs.extend(nearest.map(|index| (Some(card), Some(read.remove(index)))));
            nearest.is_none()
        });
    }
    pairs.extend(truth.into_iter().map(|card| (Some(card), None)));
    pairs.extend(read.into_iter().map(|placed| (None, Some(placed))));
    pairs
}

fn caption((truth, read): &Pair) -> String {
    let name = |card: Option<Card>| card.map_or("nothing".into(), |card| card.to_string());
    format!("{} read as {}", name(*truth), name(read.map(|placed| placed.card)))
}
