//! Cuts a card upright and classifies it. Twin of training/set/geometry.py.

use std::ops::Range;

use anyhow::{Result, ensure};
use glam::{DMat3, DVec2};

use super::find::Candidate;
use super::ink::{self, Ink};
use super::placed::same_place;
use super::thumbnail::{SYMBOLS_SPAN, Thumbnail};
use crate::games::set::rules::card::{COLOUR, Card, NUMBER, PROPERTIES, SHAPE};
use crate::vision::model::Model;
use crate::vision::white::{self, PAPER_QUANTILE};
use crate::vision::{Pyramid, Quad, sigmoid};

/// The size of a crop, and of the card in it, in pixels.
pub const WIDTH: usize = 96;
pub const HEIGHT: usize = 128;
const CARD_IN_CROP: DVec2 = DVec2::new(76.0, 112.0);
/// The border of a crop, in pixels, that may show the table and so has no say in the card's white.
const BORDER: usize = 16;
/// One for being a card at all, and then one for each value of each property.
const LOGITS: usize = 1 + 3 * PROPERTIES.len();
/// After the logits comes an offset for each corner.
pub const OUTPUTS: usize = LOGITS + 4 * 2;
/// The furthest that the net may move a corner, as a share of the card's side. More could land on a neighbour.
const MOST_CORNER_OFFSET: f64 = 0.3;

/// A first reading with a confidence in this range is repeated, with the corners that it found. A wider range costs
/// crops, and a narrower one keeps the mistakes of a badly cut crop.
const WORTH_REREADING: Range<f32> = 0.01..0.995;
/// The evidence, in nats, that makes a card: on its own, and beside a clear card of about its size.
/// Nearly all cards have over 16, and chess pieces, lettered squares and card backs up to 15.
const EVIDENCE_ALONE: f32 = 15.5;
const EVIDENCE_IN_COMPANY: f32 = 10.0;
/// The ratios of two widths that count as about one size. Perspective needs some room, and more lets in clutter.
const LIKE_SIZES: Range<f64> = 0.6..1.67;
/// How many times the finder's log-odds count in the evidence, against the reader's once.
const FINDER_WEIGHT: f32 = 2.0;
/// The nats that a card loses if all its symbols lie outside the picture, whose edge passes for a card's.
const OUT_OF_SIGHT_COST: f32 = 30.0;
/// The points across and down at which that is tested.
const SIGHT_SAMPLES: usize = 8;
/// The least chance of being wrong that a net is given, so that its certainty cannot outweigh all other evidence.
const LEAST_DOUBT: f32 = 0.001;
/// A card that is read twice gives way to a second choice with more than this chance. With less, a card of a second
/// deck would get a false name, and with more, a misread card would stay a twin.
const SECOND_CHOICE: f32 = 0.003;
/// A colour with more than this chance is clear. Any other is compared with the inks of the clear ones.
const CLEAR_COLOUR: f32 = 0.9;

#[derive(Clone)]
pub struct Reading {
    pub quad: Quad,
    logits: [f32; LOGITS],
}

impl Reading {
    /// A deck holds each card once. `prior` multiplies a card's chance.
    pub fn likeliest_unused(&self, is_used: impl Fn(Card) -> bool, prior: impl Fn(Card) -> f32) -> Option<Card> {
        let merit = |card: Card| self.chance(card) * prior(card);
        let best = Card::deck().filter(|&card| !is_used(card)).max_by(|a, b| merit(*a).total_cmp(&merit(*b)));
        best.filter(|&card| self.chance(card) > SECOND_CHOICE)
    }

    pub fn is_card(&self) -> bool {
        self.chance_of_card() > 0.5
    }

    pub fn likeliest(&self) -> Card {
        Card::deck().max_by(|a, b| self.chance(*a).total_cmp(&self.chance(*b))).unwrap_or(Card([0; 4]))
    }

    /// The chance that it is a card, and this one.
    pub fn confidence(&self, card: Card) -> f32 {
        self.chance_of_card() * self.chance(card)
    }

    fn chance_of_card(&self) -> f32 {
        sigmoid(self.logits[0])
    }

    /// Given that it is a card.
    fn chance(&self, card: Card) -> f32 {
        (0..PROPERTIES.len()).map(|property| property_chance(&self.logits, property, card.0[property])).product()
    }

    /// The evidence that it is a card, in nats. Each net is fooled by different things, so both count. And what fools
    /// them seldom has a clear number and shape.
    fn evidence(&self, candidate: &Candidate, picture: &Pyramid) -> f32 {
        let likeliest = self.likeliest();
        let clarity = |property: usize| property_chance(&self.logits, property, likeliest.0[property]);
        let symbols = self.quad.grid(SIGHT_SAMPLES, SIGHT_SAMPLES, DVec2::splat(SYMBOLS_SPAN));
        let unseen = symbols.iter().filter(|&&point| !picture.contains(point)).count() as f32 / symbols.len() as f32;
        self.logits[0] + FINDER_WEIGHT * logit(candidate.score) + logit(clarity(NUMBER) * clarity(SHAPE))
            - OUT_OF_SIGHT_COST * unseen
    }
}

/// The chance that a property has a value, from the net's outputs.
pub fn property_chance(logits: &[f32], property: usize, value: usize) -> f32 {
    let logits = &logits[1 + 3 * property..][..3];
    1.0 / logits.iter().map(|other| (other - logits[value]).exp()).sum::<f32>()
}

fn logit(chance: f32) -> f32 {
    (chance / (1.0 - chance).max(LEAST_DOUBT)).ln()
}

/// A reading of each candidate, and the number of crops classified. `known` are cards already on the table.
pub fn cards(
    reader: &Model,
    pyramid: &mut Pyramid,
    candidates: &[Candidate],
    known: &[Quad],
) -> Result<(Vec<Reading>, u64)> {
    let quads: Vec<Quad> = candidates.iter().map(|candidate| candidate.quad).collect();
    let mut readings = classify(reader, pyramid, &quads)?;
    let more_crops = reread_unsure(reader, pyramid, &mut readings)?;

    for (reading, candidate) in readings.iter_mut().zip(candidates) {
        reading.logits[0] = reading.evidence(candidate, pyramid);
    }
    let clear = readings.iter().filter(|reading| reading.logits[0] > EVIDENCE_ALONE).map(|reading| &reading.quad);
    let widths: Vec<f64> = clear.chain(known).map(Quad::width).collect();
    for reading in &mut readings {
        let has_company = widths.iter().any(|width| LIKE_SIZES.contains(&(reading.quad.width() / width)));
        reading.logits[0] -= if has_company { EVIDENCE_IN_COMPANY } else { EVIDENCE_ALONE };
    }
    Ok((readings, (candidates.len() + more_crops) as u64))
}

/// Lets the table's inks have a say in each colour that is unclear. `known` are those of the cards already there.
pub fn compare_inks(pyramid: &mut Pyramid, readings: &mut [Reading], mut known: Vec<Ink>) -> Result<()> {
    let mut unclear = Vec::new();
    for reading in readings {
        let (colour, hue) = (reading.likeliest().0[COLOUR], Thumbnail::new(pyramid, &reading.quad)?.hue());
        if property_chance(&reading.logits, COLOUR, colour) > CLEAR_COLOUR {
            known.push(Ink { colour, hue });
        } else {
            unclear.push((reading, hue));
        }
    }
    for (reading, hue) in unclear {
        for (logit, doubt) in reading.logits[1 + 3 * COLOUR..].iter_mut().zip(ink::doubts(hue, &known)) {
            *logit -= doubt;
        }
    }
    Ok(())
}

/// Replaces each unsure reading with the mean of two more, one each way up. Returns the number of crops.
fn reread_unsure(reader: &Model, pyramid: &mut Pyramid, readings: &mut [Reading]) -> Result<usize> {
    let is_unsure = |reading: &Reading| WORTH_REREADING.contains(&reading.confidence(reading.likeliest()));
    let unsure: Vec<&mut Reading> = readings.iter_mut().filter(|reading| is_unsure(reading)).collect();
    let half_turn = |quad: Quad| Quad(quad.0.after(DMat3::from_scale(-DVec2::ONE)));
    let quads: Vec<Quad> = unsure.iter().flat_map(|reading| [reading.quad, half_turn(reading.quad)]).collect();
    let again = classify(reader, pyramid, &quads)?;
    for (reading, pair) in unsure.into_iter().zip(again.chunks_exact(2)) {
        let logits = std::array::from_fn(|index| pair[0].logits[index].midpoint(pair[1].logits[index]));
        *reading = Reading { quad: pair[0].quad, logits };
    }
    Ok(again.len())
}

/// The readings that are of cards, surest first and one to a place.
pub fn distinct(mut readings: Vec<Reading>) -> Vec<Reading> {
    readings.sort_by(|a, b| b.logits[0].total_cmp(&a.logits[0]));
    let mut kept: Vec<Reading> = Vec::new();
    for reading in readings.into_iter().filter(Reading::is_card) {
        if !kept.iter().any(|other| same_place(&other.quad, &reading.quad)) {
            kept.push(reading);
        }
    }
    kept
}

fn classify(reader: &Model, pyramid: &mut Pyramid, quads: &[Quad]) -> Result<Vec<Reading>> {
    let crops: Vec<_> = quads.iter().map(|quad| crop(pyramid, quad)).collect::<Result<_>>()?;
    let mut readings = Vec::new();
    for (quad, outputs) in quads.iter().zip(reader.run_all(&crops)?) {
        ensure!(outputs[0].iter().all(|value| value.is_finite()), "the model gives no numbers: train it again");
        let (logits, offsets) = outputs[0].split_at(LOGITS);
        let offset = |corner: usize| DVec2::new(offsets[2 * corner].into(), offsets[2 * corner + 1].into());
        let offsets = std::array::from_fn(|corner| offset(corner).clamp_length_max(MOST_CORNER_OFFSET));
        readings.push(Reading { quad: quad.adjusted(offsets), logits: logits.try_into()? });
    }
    Ok(readings)
}

/// The net's input for a card. Colours are taken against the card's own white.
pub fn crop(pyramid: &mut Pyramid, quad: &Quad) -> Result<Vec<f32>> {
    let points = quad.grid(WIDTH, HEIGHT, DVec2::new(WIDTH as f64, HEIGHT as f64) / CARD_IN_CROP);
    let colours = pyramid.colours(Pyramid::level_for(quad.width(), CARD_IN_CROP.x), &points)?;
    let rows = colours.chunks_exact(WIDTH).take(HEIGHT - BORDER).skip(BORDER).step_by(2);
    let middle = rows.flat_map(|row| row[BORDER..WIDTH - BORDER].iter().step_by(2).copied());
    Ok(white::whitened_planes(&colours, white::white_of(middle, PAPER_QUANTILE)))
}
