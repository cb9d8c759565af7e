//! Cuts a card upright and classifies it. Twin of training/set/geometry.py.

use anyhow::{Result, ensure};
use glam::{DVec2, Vec3};

use super::find::{self, Candidate};
use crate::games::set::rules::card::Card;
use crate::vision::model::Model;
use crate::vision::{Picture, Pyramid, Quad, sigmoid};

pub const WIDTH: usize = 96;
pub const HEIGHT: usize = 128;
pub const OUTPUTS: usize = 1 + 12 + 8;
const CARD_IN_CROP: DVec2 = DVec2::new(76.0, 112.0);
const WHITE: f32 = 200.0;
/// A card that is less likely than this to be right is doubtful.
pub const SURE: f32 = 0.9;
/// A first reading between these is repeated, with the corners that it found.
const OPEN_QUESTION: std::ops::Range<f32> = 0.01..0.995;
/// The evidence, in nats, that makes a card: on its own, and beside a plain one of about its size.
/// Nearly all cards have over 16, and chess pieces, lettered squares and card backs up to 15.
const ALONE: f32 = 15.5;
const IN_COMPANY: f32 = 10.0;
const LIKE_SIZES: std::ops::Range<f64> = 0.6..1.67;
/// The cost of lying wholly outside the picture, whose edge passes for a card's.
const OUT_OF_SIGHT: f32 = 30.0;

#[derive(Clone)]
pub struct Reading {
    pub quad: Quad,
    /// That it is a card at all, and then for each value of each property.
    logits: [f32; 13],
}

/// A card that is read twice gives way to a second choice at least this likely. Otherwise two decks are mixed.
const SECOND_CHOICE: f32 = 0.003;

impl Reading {
    /// A deck holds each card once.
    pub fn likeliest_unused(&self, is_used: impl Fn(Card) -> bool, weight: impl Fn(Card) -> f32) -> Option<Card> {
        let merit = |card: Card| self.chance(card) * weight(card);
        let best = Card::deck().filter(|&card| !is_used(card)).max_by(|a, b| merit(*a).total_cmp(&merit(*b)));
        best.filter(|&card| self.chance(card) > SECOND_CHOICE)
    }

    pub fn chance_of_card(&self) -> f32 {
        sigmoid(self.logits[0])
    }

    /// Given that it is a card.
    pub fn chance(&self, card: Card) -> f32 {
        (0..4).map(|property| property_chance(&self.logits, property, card.0[property])).product()
    }

    pub fn likeliest(&self) -> Card {
        Card::deck().max_by(|a, b| self.chance(*a).total_cmp(&self.chance(*b))).unwrap_or(Card([0; 4]))
    }

    pub fn confidence(&self, card: Card) -> f32 {
        self.chance_of_card() * self.chance(card)
    }

    /// That it is a card. Each net is fooled by other things, and those seldom have a plain number and shape.
    fn evidence(&self, candidate: &Candidate, picture: &Picture) -> f32 {
        let plainness = |property| property_chance(&self.logits, property, self.likeliest().0[property]);
        let symbols = self.quad.grid(8, 8, DVec2::splat(0.85));
        let unseen = symbols.iter().filter(|&&point| !picture.contains(point)).count() as f32 / symbols.len() as f32;
        self.logits[0] + 2.0 * logit(candidate.score) + logit(plainness(0) * plainness(3)) - OUT_OF_SIGHT * unseen
    }
}

pub fn property_chance(logits: &[f32], property: usize, value: usize) -> f32 {
    let logits = &logits[1 + 3 * property..][..3];
    1.0 / logits.iter().map(|other| (other - logits[value]).exp()).sum::<f32>()
}

fn logit(chance: f32) -> f32 {
    (chance / (1.0 - chance).max(0.001)).ln()
}

/// A reading of each candidate, and the number of crops classified. `known` are cards already on the table.
pub fn cards(
    reader: &Model,
    pyramid: &mut Pyramid,
    candidates: &[Candidate],
    known: &[Quad],
) -> Result<(Vec<Reading>, u64)> {
    let mut readings = classify(reader, pyramid, candidates.iter().map(|candidate| candidate.quad))?;
    let is_open = |reading: &&mut Reading| OPEN_QUESTION.contains(&reading.confidence(reading.likeliest()));
    let open: Vec<&mut Reading> = readings.iter_mut().filter(is_open).collect();
    let half_turn = |quad: Quad| Quad(quad.0.after(glam::DMat3::from_scale(-DVec2::ONE)));
    let again = classify(reader, pyramid, open.iter().flat_map(|reading| [reading.quad, half_turn(reading.quad)]))?;
    for (reading, pair) in open.into_iter().zip(again.chunks_exact(2)) {
        let logits = std::array::from_fn(|index| pair[0].logits[index].midpoint(pair[1].logits[index]));
        *reading = Reading { quad: pair[0].quad, logits };
    }
    for (reading, candidate) in readings.iter_mut().zip(candidates) {
        reading.logits[0] = reading.evidence(candidate, pyramid.full());
    }
    let plain = readings.iter().filter(|reading| reading.logits[0] > ALONE).map(|reading| &reading.quad);
    let widths: Vec<f64> = plain.chain(known).map(Quad::width).collect();
    for reading in &mut readings {
        let has_company = widths.iter().any(|width| LIKE_SIZES.contains(&(reading.quad.width() / width)));
        reading.logits[0] -= if has_company { IN_COMPANY } else { ALONE };
    }
    Ok((readings, (candidates.len() + again.len()) as u64))
}

/// The readings that are of cards, surest first and one to a place.
pub fn distinct(mut readings: Vec<Reading>) -> Vec<Reading> {
    readings.sort_by(|a, b| b.logits[0].total_cmp(&a.logits[0]));
    let mut kept: Vec<Reading> = Vec::new();
    for reading in readings.into_iter().filter(|reading| reading.chance_of_card() > 0.5) {
        if !kept.iter().any(|other| find::same_place(&other.quad, &reading.quad)) {
            kept.push(reading);
        }
    }
    kept
}

fn classify(reader: &Model, pyramid: &mut Pyramid, quads: impl Iterator<Item = Quad>) -> Result<Vec<Reading>> {
    let quads: Vec<Quad> = quads.collect();
    let crops: Vec<_> = quads.iter().map(|quad| cut(pyramid, quad)).collect::<Result<_>>()?;
    let reading = |(quad, outputs): (&Quad, Vec<Vec<f32>>)| {
        let (logits, offsets) = outputs[0].split_at(13);
        ensure!(outputs[0].iter().all(|value| value.is_finite()), "the model gives no numbers: train it again");
        let offset = |index: usize| DVec2::new(offsets[2 * index].into(), offsets[2 * index + 1].into());
        let offsets = std::array::from_fn(|index| offset(index).clamp_length_max(0.3));
        Ok(Reading { quad: quad.adjusted(offsets), logits: logits.try_into()? })
    };
    quads.iter().zip(reader.run_all(&crops)?).map(reading).collect()
}

/// Colours are taken against the card's own white.
pub fn cut(pyramid: &mut Pyramid, quad: &Quad) -> Result<Vec<f32>> {
    let points = quad.grid(WIDTH, HEIGHT, DVec2::new(WIDTH as f64, HEIGHT as f64) / CARD_IN_CROP);
    let colours = pyramid.colours(Pyramid::level_for(quad.width(), CARD_IN_CROP.x), &points)?;
    let rows = colours.chunks_exact(WIDTH).take(HEIGHT - 16).skip(16).step_by(2);
    let white = white_of(rows.flat_map(|row| row[16..WIDTH - 16].iter().step_by(2).copied()), 0.8);
    Ok(whitened_planes(&colours, white))
}

/// In each channel, the value that a share of the colours lie below.
pub fn white_of(colours: impl Iterator<Item = Vec3> + Clone, share: f32) -> Vec3 {
    let white = Vec3::from_array(std::array::from_fn(|channel| {
        crate::vision::quantile(colours.clone().map(|colour| colour[channel]), share)
    }));
    white.max(Vec3::splat((white.max_element() / 4.0).max(12.0)))
}

pub fn whitened_planes(colours: &[Vec3], white: Vec3) -> Vec<f32> {
    let plane = |channel: usize| colours.iter().map(move |bgr| (bgr[channel] * WHITE / white[channel]).min(255.0));
    [2, 1, 0].into_iter().flat_map(plane).collect()
}
