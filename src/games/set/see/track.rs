//! Keeps each card's identity from look to look, and tells a card that has gone from one that is hidden.

use anyhow::Result;
use glam::{DVec2, Vec3};

use super::find::{self, Candidate};
use super::read::{self, Reading};
use crate::games::set::follow::View;
use crate::games::set::rules::card::Card;
use crate::games::set::show::draw::{self, Placed};
use crate::vision::{Homography, Pyramid, Quad, median};

const THUMBNAIL: (usize, usize) = (18, 28);
/// The share of a thumbnail's ink that may differ, pixel by pixel and in all, for the card to be the same.
const SAME_PATTERN: f32 = 0.3;
const SAME_INK: f32 = 0.2;
/// Seconds for which a card must lie unchanged to count: a sure new one on a bare place, and any other.
const QUICK: f64 = 0.25;
const SLOW: f64 = 1.2;
/// Seconds after which a card is gone when its place is not plainly bare, as under a card dealt face down.
const LOST_AFTER: f64 = 12.0;
/// A place is bare when this share of a ring round it looks as it did. No hand can cover it without an arm.
const UNCROSSED: f32 = 0.85;
/// A card grown by this much holds its blurred edge and its shadow.
const EDGE: f64 = 1.3;

/// Something that the finder pointed at, and how it looked when it was read.
struct Patch {
    quad: Quad,
    ink: Vec<Vec3>,
    white: Vec3,
    /// None if it is not a card.
    card: Option<(Card, f32)>,
    since: f64,
    counts: bool,
    missing_since: Option<f64>,
    surroundings: Vec<Vec3>,
    is_bare: bool,
}

#[derive(Default)]
pub struct Tracker {
    patches: Vec<Patch>,
}

impl Patch {
    fn placed(&self) -> Option<Placed> {
        self.card.map(|(card, confidence)| Placed { card, quad: self.quad, confidence })
    }

    fn is(&self, card: Card) -> bool {
        self.card.is_some_and(|own| own.0 == card)
    }

    fn is_seen(&self) -> bool {
        self.missing_since.is_none()
    }
}

impl Tracker {
    pub fn landmarks(&self) -> Vec<DVec2> {
        let cards = self.patches.iter().filter(|patch| patch.counts && patch.is_seen());
        cards.flat_map(|patch| [patch.quad.corners(1.0), patch.quad.corners(0.4)]).flatten().collect()
    }

    pub fn follow_camera(&mut self, motion: &Homography) {
        self.patches.iter_mut().for_each(|patch| patch.quad = patch.quad.moved(motion));
    }

    /// Finds which patches look as they did, and drops the candidates that they account for.
    pub fn recognise(&mut self, pyramid: &mut Pyramid, candidates: &mut Vec<Candidate>, at: f64) -> Result<()> {
        for patch in &mut self.patches {
            let unchanged = is_alike(&patch.ink, &ink(pyramid, &patch.quad)?.0);
            patch.missing_since = if unchanged { None } else { patch.missing_since.or(Some(at)) };
            candidates.retain(|candidate| !unchanged || !find::same_place(&patch.quad, &candidate.quad));
        }
        self.patches.retain(|patch| patch.counts || patch.is_seen());
        Ok(())
    }

    pub fn add(
        &mut self,
        pyramid: &mut Pyramid,
        candidates: &[Candidate],
        readings: Vec<Reading>,
        at: f64,
    ) -> Result<()> {
        let mut patch = |quad: Quad, card| -> Result<Patch> {
            let ((ink, white), surroundings) = (ink(pyramid, &quad)?, Vec::new());
            Ok(Patch {
                quad,
                ink,
                white,
                card,
                since: at,
                counts: false,
                missing_since: None,
                surroundings,
                is_bare: false,
            })
        };
        let refused = candidates.iter().zip(&readings).filter(|(_, reading)| reading.chance_of_card() <= 0.5);
        for (candidate, _) in refused {
            self.patches.push(patch(candidate.quad, None)?);
        }
        for reading in read::distinct(readings) {
            let is_here = |other: &Patch| find::same_place(&other.quad, &reading.quad);
            let lies_elsewhere = |card: Card| self.patches.iter().any(|other| other.is(card) && other.is_seen());
            if self.patches.iter().any(|other| other.card.is_some() && other.is_seen() && is_here(other)) {
                continue;
            }
            // A card that was just there is a better guess than a near tie.
            let was_here = |card| self.patches.iter().any(|other| other.is(card) && !other.is_bare && is_here(other));
            let weight = |card: Card| if was_here(card) { 10.0 } else { 1.0 };
            let Some(card) = reading.likeliest_unused(lies_elsewhere, weight) else {
                self.patches.push(patch(reading.quad, None)?);
                continue;
            };
            let mut new = patch(reading.quad, Some((card, reading.confidence(card))))?;
            // Back in its place, a card need not prove itself. Elsewhere it may be in a hand, so its place is kept.
            let is_back = |old: &Patch| new.quad.corners(1.0).iter().all(|&corner| old.quad.holds(corner, 1.2));
            if let Some(index) = self.patches.iter().position(|old| old.is(card) && is_back(old)) {
                let old = self.patches.swap_remove(index);
                new.card = old.card.map(|(card, before)| (card, before.max(reading.confidence(card))));
                (new.counts, new.since, new.surroundings) = (true, old.since, old.surroundings);
                if new.quad.at(DVec2::Y).distance(old.quad.at(DVec2::Y)) > new.quad.width() {
                    new.surroundings.reverse();
                }
            }
            self.patches.push(new);
        }
        Ok(())
    }

    /// A missing card's place is bare if it looks like the table, or if all round it, cards included, is as it was.
    pub fn survey(&mut self, pyramid: &mut Pyramid) -> Result<()> {
        let table = self.colour_of_table(pyramid)?;
        let cards = self.patches.iter().filter(|patch| patch.card.is_some());
        let changed_at = |patch: &Patch| if patch.is_seen() { patch.since } else { f64::INFINITY };
        let changes: Vec<(Quad, f64)> = cards.map(|patch| (patch.quad, changed_at(patch))).collect();
        for patch in self.patches.iter_mut().filter(|patch| patch.card.is_some()) {
            let ring = ring(&patch.quad);
            let colours = blurred(pyramid, &patch.quad, &ring)?;
            if patch.is_seen() {
                // A hand that is taking the card must not become part of its surroundings.
                let keeps = |(old, new): (&Vec3, &Vec3)| old.lerp(*new, if is_near(*old, *new) { 1.0 } else { 0.1 });
                let kept: Vec<Vec3> = patch.surroundings.iter().zip(&colours).map(keeps).collect();
                (patch.surroundings, patch.is_bare) =
                    (if patch.counts && !kept.is_empty() { kept } else { colours }, false);
                continue;
            }
            let is_witness = |&index: &usize| {
                let has_changed =
                    |(quad, at): &(Quad, f64)| Some(*at) >= patch.missing_since && quad.holds(ring[index], EDGE);
                pyramid.full().contains(ring[index]) && !changes.iter().any(has_changed)
            };
            let witnesses: Vec<usize> = (0..ring.len().min(patch.surroundings.len())).filter(is_witness).collect();
            let unchanged =
                witnesses.iter().filter(|&&index| is_near(patch.surroundings[index], colours[index])).count();
            let (ink, white) = ink(pyramid, &patch.quad)?;
            let is_blank = strength(&ink) < 0.5 * strength(&patch.ink) || !is_near(patch.white, white);
            let is_uncrossed = witnesses.len() >= 6 && unchanged as f32 >= UNCROSSED * witnesses.len() as f32;
            let inside = blurred(pyramid, &patch.quad, &patch.quad.grid(3, 5, DVec2::splat(0.8)))?;
            let is_table = table.is_some_and(|table| inside.iter().all(|&colour| is_shade_of(table, colour)));
            let is_bare = is_blank && (is_uncrossed || is_table) || is_uncrossed && unchanged == witnesses.len();
            patch.is_bare |= is_bare && pyramid.full().contains(patch.quad.centre());
        }
        Ok(())
    }

    /// Round the cards that are in view.
    fn colour_of_table(&self, pyramid: &mut Pyramid) -> Result<Option<Vec3>> {
        let cards = Vec::from_iter(self.patches.iter().filter(|p| p.card.is_some() && p.is_seen()).map(|p| p.quad));
        let mut colours = Vec::new();
        for quad in &cards {
            let mut points = ring(quad);
            points.retain(|&point| pyramid.full().contains(point) && !cards.iter().any(|card| card.holds(point, EDGE)));
            colours.extend(blurred(pyramid, quad, &points)?);
        }
        let channel = |channel: usize| median(colours.iter().map(|colour| colour[channel]));
        Ok((!colours.is_empty()).then(|| Vec3::from_array(std::array::from_fn(channel))))
    }

    /// `in_play` are the cards that the log has on the table. A `photo` is judged at once.
    pub fn view(&mut self, in_play: &[Card], size: DVec2, at: f64, photo: bool) -> View {
        self.patches.retain(|patch| patch.is_seen() || patch.card.is_some_and(|card| in_play.contains(&card.0)));
        let hidden: Vec<Quad> = self.patches.iter().filter(|p| !p.is_seen() && !p.is_bare).map(|p| p.quad).collect();
        let has_left: Vec<Card> =
            self.patches.iter().filter(|p| !p.is_seen()).filter_map(|p| Some(p.card?.0)).collect();
        for patch in self.patches.iter_mut().filter(|patch| patch.is_seen()) {
            let Some(placed) = patch.placed() else { continue };
            let is_free = !hidden.iter().any(|quad| find::same_place(quad, &patch.quad));
            let is_plain = is_free && !placed.is_doubtful() && !has_left.contains(&placed.card);
            patch.counts |= photo || at - patch.since >= if is_plain { QUICK } else { SLOW };
        }
        let mut seen: Vec<Placed> =
            self.patches.iter().filter(|p| p.counts && p.is_seen()).filter_map(Patch::placed).collect();
        draw::sort_as_read(&mut seen);
        self.patches.retain(|patch| patch.is_seen() || !seen.iter().any(|placed| patch.is(placed.card)));
        let fate = |&card: &Card| {
            let Some(patch) = self.patches.iter().filter(|patch| patch.is(card)).max_by_key(|p| p.is_seen()) else {
                // It is known only from the log.
                let first_sight =
                    self.patches.iter().filter(|patch| patch.counts).map(|patch| patch.since).reduce(f64::min);
                return (photo || at - first_sight? >= 2.0 * SLOW).then_some((card, None));
            };
            let (missing_for, centre) = (at - patch.missing_since?, patch.quad.centre());
            let replacement = seen.iter().find(|placed| find::same_place(&placed.quad, &patch.quad)).map(|p| p.card);
            let in_sight = !seen.is_empty() && (photo || centre.min(size - centre).min_element() >= 0.0);
            let is_lost = in_sight && (photo || missing_for >= LOST_AFTER);
            (patch.is_bare || is_lost || replacement.is_some()).then_some((card, replacement))
        };
        View { gone: in_play.iter().filter_map(fate).collect(), seen, at, last: photo }
    }

    /// The cards that lie on the table, hidden ones included.
    pub fn cards(&self) -> Vec<Placed> {
        self.patches.iter().filter(|patch| patch.counts && !patch.is_bare).filter_map(Patch::placed).collect()
    }
}

/// How far each pixel of a small picture of the symbols falls short of the card's white, and that white.
fn ink(pyramid: &mut Pyramid, quad: &Quad) -> Result<(Vec<Vec3>, Vec3)> {
    let points = quad.grid(THUMBNAIL.0, THUMBNAIL.1, DVec2::splat(0.85));
    let colours = pyramid.colours(Pyramid::level_for(quad.width(), THUMBNAIL.0 as f64), &points)?;
    let white = read::white_of(colours.iter().copied(), 0.8);
    Ok((colours.into_iter().map(|colour| 1.0 - colour / white).collect(), white))
}

/// Reversed, it is the ring of the same card turned half round.
fn ring(quad: &Quad) -> Vec<DVec2> {
    quad.grid(9, 11, DVec2::new(1.8, 1.55)).into_iter().filter(|&point| !quad.holds(point, EDGE)).collect()
}

fn blurred(pyramid: &mut Pyramid, card: &Quad, points: &[DVec2]) -> Result<Vec<Vec3>> {
    pyramid.colours(Pyramid::level_for(card.width(), 12.0), points)
}

/// The same colour, in more or less light.
fn is_shade_of(table: Vec3, colour: Vec3) -> bool {
    let light = (colour.element_sum() / table.element_sum().max(1.0)).clamp(0.7, 1.4);
    (colour - light * table).abs().max_element() < 8.0 + 0.06 * table.max_element()
}

fn strength(ink: &[Vec3]) -> f32 {
    ink.iter().map(|pixel| pixel.length_squared()).sum::<f32>().sqrt()
}

fn is_alike(one: &[Vec3], other: &[Vec3]) -> bool {
    let difference: Vec<Vec3> = one.iter().zip(other).map(|(one, other)| one - other).collect();
    let total = |ink: &[Vec3]| ink.iter().sum::<Vec3>().length();
    strength(&difference) <= SAME_PATTERN * strength(one) && total(&difference) <= SAME_INK * total(one)
}

fn is_near(one: Vec3, other: Vec3) -> bool {
    (one - other).abs().max_element() < 8.0 + 0.15 * one.max_element()
}
