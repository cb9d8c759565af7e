//! Keeps each card's identity from look to look, and says which cards are seen and which have gone.

use anyhow::Result;
use glam::DVec2;

use super::find::{self, Candidate};
use super::patch::Patch;
use super::placed::{self, PlacedCard, same_place};
use super::read::{self, Reading};
use super::surroundings;
use super::thumbnail::Thumbnail;
use crate::games::Work;
use crate::games::set::rules::card::Card;
use crate::vision::model::Nets;
use crate::vision::{Frame, Homography, Pyramid, Quad};

/// Seconds for which a card must lie unchanged to be confirmed: a sure new one on a free place, and any other. With
/// less, cards in a moving hand would be dealt, and with more, every deal shows late.
const QUICK_CONFIRMATION: f64 = 0.25;
const SLOW_CONFIRMATION: f64 = 1.2;
/// Seconds from the first card seen until one that is only in the log has gone. Even a slow card is confirmed by then.
const NEVER_SEEN_AFTER: f64 = 2.0 * SLOW_CONFIRMATION;
/// Seconds after which a card has gone although its place is not plainly bare, as under a card dealt face down. With
/// less, a resting hand would remove cards, and with more, such a take is logged later still.
const LOST_AFTER: f64 = 12.0;
/// How many times likelier a card is for having just been in that place. It should settle a near tie, and no more.
const SAME_CARD_PRIOR: f32 = 10.0;
/// A card is back in its place if it fits in its old outline grown this many times. With more, a card that hovers
/// over its place in a hand would count.
const BACK_IN_PLACE_GROWTH: f64 = 1.2;
/// In widths of a card: how far two readings of one that lies still may differ. No hand holds it as steadily.
const UNMOVED: f64 = 0.02;
/// The corners of this middle share of a card lie among its symbols, which are easy to follow.
const SYMBOL_LANDMARKS: f64 = 0.4;

/// What is known of the table at one moment. Cards in neither list are hidden.
pub struct Observation {
    pub seen: Vec<PlacedCard>,
    pub gone: Vec<GoneCard>,
    pub at: f64,
    /// Nothing more will be seen of this table: it is a photo, or the end.
    pub is_final: bool,
}

#[derive(Clone, Copy)]
pub struct GoneCard {
    pub card: Card,
    /// The card that now lies in its place.
    pub replacement: Option<Card>,
}

/// The size, time and kind of a frame, without its pixels.
#[derive(Clone, Copy, Default)]
pub struct FrameInfo {
    pub size: DVec2,
    pub at: f64,
    /// A photo is judged at once, as there is nothing to wait for.
    pub is_photo: bool,
}

impl FrameInfo {
    pub fn of(frame: &Frame) -> Self {
        Self { size: frame.size(), at: frame.at, is_photo: frame.settled }
    }
}

#[derive(Default)]
pub struct Tracker {
    patches: Vec<Patch>,
}

impl Tracker {
    /// Points by which the camera's movement can be measured.
    pub fn landmarks(&self) -> Vec<DVec2> {
        let cards = self.patches.iter().filter(|patch| patch.is_confirmed && patch.is_seen());
        cards.flat_map(|patch| [patch.quad.corners(1.0), patch.quad.corners(SYMBOL_LANDMARKS)]).flatten().collect()
    }

    pub fn follow_camera(&mut self, motion: &Homography) {
        for patch in &mut self.patches {
            patch.quad = patch.quad.moved(motion);
        }
    }

    /// The cards that lie on the table, hidden ones included.
    pub fn cards(&self) -> Vec<PlacedCard> {
        self.patches.iter().filter(|patch| patch.is_confirmed && !patch.is_bare).filter_map(Patch::placed).collect()
    }

    /// Finds the cards in a picture, and reads those that are new.
    pub fn look(&mut self, nets: &Nets, pyramid: &mut Pyramid, at: f64, work: &mut Work) -> Result<()> {
        let mut candidates = work.stages.time("find", || find::candidates(&nets.finder, pyramid))?;
        work.stages.time("gate", || self.recognise(pyramid, &mut candidates, at))?;
        let changed = Vec::from_iter(self.patches.extract_if(.., |patch| !patch.is_confirmed && !patch.is_seen()));

        let known: Vec<Quad> = self.cards().iter().map(|placed| placed.quad).collect();
        let (readings, crops) =
            work.stages.time("classify", || read::cards(&nets.reader, pyramid, &candidates, &known))?;
        work.squares_classified += crops;

        for (candidate, reading) in candidates.iter().zip(&readings) {
            if !reading.is_card() {
                self.patches.push(Patch::new(pyramid, candidate.quad, at)?);
            }
        }
        let mut readings = read::distinct(readings);
        read::compare_inks(pyramid, &mut readings, self.patches.iter().filter_map(Patch::ink).collect())?;
        for reading in readings {
            self.add_card(pyramid, &reading, at)?;
        }
        self.keep_ages(&changed);
        surroundings::update(&mut self.patches, pyramid)
    }

    /// A new card whose picture has changed, as in flickering light, has lain still if it is read again in its place.
    fn keep_ages(&mut self, changed: &[Patch]) {
        for new in self.patches.iter_mut().filter(|patch| patch.card.is_some() && !patch.is_confirmed) {
            let is_unmoved = |old: &&Patch| old.quad.centre().distance(new.quad.centre()) < UNMOVED * new.quad.width();
            if let Some(old) = changed.iter().filter(|old| old.card == new.card).find(is_unmoved) {
                new.since = old.since;
            }
        }
    }

    /// Finds which patches look as they did, and drops the candidates that they account for.
    fn recognise(&mut self, pyramid: &mut Pyramid, candidates: &mut Vec<Candidate>, at: f64) -> Result<()> {
        for patch in &mut self.patches {
            if patch.thumbnail.matches(&Thumbnail::new(pyramid, &patch.quad)?) {
                patch.missing_since = None;
                candidates.retain(|candidate| !same_place(&patch.quad, &candidate.quad));
            } else if patch.is_seen() {
                patch.missing_since = Some(at);
            }
        }
        Ok(())
    }

    fn add_card(&mut self, pyramid: &mut Pyramid, reading: &Reading, at: f64) -> Result<()> {
        let is_here = |patch: &Patch| same_place(&patch.quad, &reading.quad);
        if self.patches.iter().any(|patch| patch.is_seen_card() && is_here(patch)) {
            return Ok(());
        }
        let lies_elsewhere = |card| self.patches.iter().any(|patch| patch.is(card) && patch.is_seen());
        let was_here = |card| self.patches.iter().any(|patch| patch.is(card) && !patch.is_bare && is_here(patch));
        let prior = |card| if was_here(card) { SAME_CARD_PRIOR } else { 1.0 };
        let mut new = Patch::new(pyramid, reading.quad, at)?;
        if let Some(card) = reading.likeliest_unused(lies_elsewhere, prior) {
            new.card = Some(card);
            new.confidence = reading.confidence(card);
            self.replace_if_back(&mut new);
        }
        self.patches.push(new);
        Ok(())
    }

    /// A card that is back in its place is confirmed at once. Elsewhere it may be in a hand, so its old patch stays.
    fn replace_if_back(&mut self, new: &mut Patch) {
        let corners = new.quad.corners(1.0);
        let holds_it = |old: &Patch| corners.iter().all(|&corner| old.quad.holds(corner, BACK_IN_PLACE_GROWTH));
        let Some(index) = self.patches.iter().position(|old| old.card == new.card && holds_it(old)) else { return };
        let old = self.patches.swap_remove(index);
        new.confidence = old.confidence.max(new.confidence);
        new.is_confirmed = true;
        new.since = old.since;
        new.surroundings = old.surroundings;
        let is_turned_round = new.quad.at(DVec2::Y).distance(old.quad.at(DVec2::Y)) > new.quad.width();
        if is_turned_round {
            new.surroundings.reverse();
        }
    }

    /// `in_play` are the cards that the log has on the table.
    pub fn observation(&mut self, in_play: &[Card], frame: FrameInfo) -> Observation {
        self.patches.retain(|patch| patch.is_seen() || patch.card.is_some_and(|card| in_play.contains(&card)));
        self.confirm(frame);
        let confirmed = self.patches.iter().filter(|patch| patch.is_confirmed && patch.is_seen());
        let mut seen: Vec<PlacedCard> = confirmed.filter_map(Patch::placed).collect();
        placed::sort_in_rows(&mut seen);
        // A card that is confirmed in a new place has only been moved.
        self.patches.retain(|patch| patch.is_seen() || !seen.iter().any(|placed| patch.is(placed.card)));
        let gone = in_play.iter().filter_map(|&card| self.gone(card, &seen, frame)).collect();
        Observation { seen, gone, at: frame.at, is_final: frame.is_photo }
    }

    fn confirm(&mut self, frame: FrameInfo) {
        let missing = self.patches.iter().filter(|patch| !patch.is_seen());
        let hidden: Vec<Quad> = missing.clone().filter(|patch| !patch.is_bare).map(|patch| patch.quad).collect();
        let missing_cards: Vec<Card> = missing.filter_map(|patch| patch.card).collect();
        for patch in self.patches.iter_mut().filter(|patch| patch.is_seen()) {
            let Some(placed) = patch.placed() else { continue };
            let is_on_free_place = !hidden.iter().any(|quad| same_place(quad, &patch.quad));
            let is_plain_deal = is_on_free_place && !placed.is_doubtful() && !missing_cards.contains(&placed.card);
            let wait = if is_plain_deal { QUICK_CONFIRMATION } else { SLOW_CONFIRMATION };
            patch.is_confirmed |= frame.is_photo || frame.at - patch.since >= wait;
        }
    }

    /// None if the card is seen, or may only be hidden.
    fn gone(&self, card: Card, seen: &[PlacedCard], frame: FrameInfo) -> Option<GoneCard> {
        let Some(patch) = self.patches.iter().filter(|patch| patch.is(card)).max_by_key(|patch| patch.is_seen()) else {
            // The card is known only from the log.
            let confirmed = self.patches.iter().filter(|patch| patch.is_confirmed);
            let first_sight = confirmed.map(|patch| patch.since).reduce(f64::min);
            let has_gone = frame.is_photo || first_sight.is_some_and(|first| frame.at - first >= NEVER_SEEN_AFTER);
            return has_gone.then_some(GoneCard { card, replacement: None });
        };
        let missing_for = frame.at - patch.missing_since?;
        let replacement = seen.iter().find(|placed| same_place(&placed.quad, &patch.quad)).map(|placed| placed.card);
        let centre = patch.quad.centre();
        let is_in_picture = centre.min(frame.size - centre).min_element() >= 0.0;
        // With no card in view, the camera is more likely covered or turned away.
        let is_lost = !seen.is_empty() && (frame.is_photo || (is_in_picture && missing_for >= LOST_AFTER));
        (patch.is_bare || is_lost || replacement.is_some()).then_some(GoneCard { card, replacement })
    }
}
