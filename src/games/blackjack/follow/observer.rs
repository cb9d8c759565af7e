//! The observer: a frame or a correction in, events out. It is timed by the frames alone.

use anyhow::{Context, Result};
use glam::DVec2;

use super::correct::players_event;
use super::event::{Correction, Event};
use super::follower::Follower;
use super::round::Laid;
use super::state::GameState;
use crate::games::blackjack::options::{Answer, Shuffle, WatchOptions};
use crate::games::blackjack::see::nets;
use crate::games::blackjack::see::placed::{self, INDEX, PlacedCard};
use crate::games::blackjack::see::table::CardReader;
use crate::games::{Observer, Settings, Work};
use crate::vision::Frame;
use crate::vision::loose::{Glance, TableWatcher};
use crate::vision::model::Nets;

/// Seconds. A table that has changed is looked at once it has been still for the first, or else after the second.
/// Each look runs the finder, so less costs processor time, and more makes cards show late.
const STILL_FOR: f64 = 0.1;
const LOOK_INTERVAL: f64 = 0.6;
/// Seconds for which a card must lie in one place to count. With less, a card in the dealer's hand would.
const LIES_FOR: f64 = 0.25;
/// In widths of a card: how far two readings of one that lies still may differ.
const UNMOVED: f64 = 0.12;
/// The width in pixels below which the suit in a card's index is lost.
const NARROWEST_CARD: f64 = 45.0;

#[derive(Clone, Default)]
pub struct Sight {
    /// The round's hands as they are numbered, the dealer's first, with the cards whose places are known.
    pub hands: Vec<Vec<PlacedCard>>,
    pub camera_advice: Option<&'static str>,
}

pub struct BlackjackObserver {
    nets: Nets,
    /// Until they are logged.
    options: Option<WatchOptions>,
    watcher: TableWatcher,
    reader: CardReader,
    follower: Follower,
    /// The cards of the last look, each with the time since which it has lain there.
    found: Vec<(PlacedCard, f64)>,
    looked_at: Option<f64>,
    work: Work,
}

impl BlackjackObserver {
    pub fn open(settings: &Settings<WatchOptions>) -> Result<Self> {
        settings.options.players.names.as_deref().map(players_event).transpose().context("--players")?;
        Ok(Self {
            nets: nets::open(&settings.models)?,
            options: Some(settings.options.clone()),
            watcher: TableWatcher::default(),
            reader: CardReader::default(),
            follower: Follower::default(),
            found: Vec::new(),
            looked_at: None,
            work: Work::default(),
        })
    }

    /// Goes on from a game as the log has it, and logs what the command line changes.
    pub fn resume(&mut self, game: &GameState) -> Result<Vec<Event>> {
        self.follower.resume(game);
        let Some(options) = self.options.take() else { return Ok(Vec::new()) };
        if let Some(names) = &options.players.names {
            self.follower.log(players_event(names)?)?;
        }
        let mut house = options.house.applied_to(game.house);
        house.shuffles_each_round = options.shuffle.map_or(house.shuffles_each_round, |when| when == Shuffle::Round);
        let practice = options.practice.map_or(game.is_practice, |answer| answer == Answer::Yes);
        if (house, practice) != (game.house, game.is_practice) {
            self.follower.log(Event::Rules { house, practice })?;
        }
        Ok(self.follower.take_events())
    }

    fn keep(&mut self, cards: Vec<PlacedCard>, at: f64) {
        let since = |new: &PlacedCard| {
            let is_same = |old: &PlacedCard| old.card == new.card && placed::distance(&old.quad, &new.quad) < UNMOVED;
            self.found.iter().find(|(old, _)| is_same(old)).map_or(at, |&(_, since)| since)
        };
        self.found = cards.into_iter().map(|new| (new, since(&new))).collect();
    }
}

impl Observer for BlackjackObserver {
    type Event = Event;
    type Correction = Correction;
    type Sight = Sight;

    fn observe(&mut self, frame: &Frame) -> Result<Vec<Event>> {
        let points = |placed: &PlacedCard| {
            [INDEX, -INDEX, DVec2::new(0.5, -0.5), DVec2::new(-0.5, 0.5)].map(|point| placed.quad.at(point))
        };
        let landmarks = || self.found.iter().flat_map(|(placed, _)| points(placed)).collect();
        let glance = self.watcher.glance(frame, landmarks, &mut self.work.stages)?;
        let Some(Glance { mut pyramid, camera, is_resized, still_for }) = glance else { return Ok(Vec::new()) };
        if is_resized {
            (self.reader, self.found) = Default::default();
            self.follower.follow_camera(None);
        }
        if let Some(motion) = &camera {
            self.follower.follow_camera(Some(motion));
            self.found.iter_mut().for_each(|(placed, _)| placed.quad = placed.quad.moved(motion));
        }

        let since_look = self.looked_at.map_or(f64::INFINITY, |at| frame.seconds_since(at));
        let has_settled = still_for >= STILL_FOR && since_look >= LIES_FOR;
        if (frame.settled || has_settled || since_look >= LOOK_INTERVAL) && self.watcher.take_change() {
            if frame.settled {
                self.reader.forget_width();
            }
            let cards = self.reader.look(&self.nets, &mut pyramid, &mut self.work)?;
            self.keep(cards, frame.at);
            self.looked_at = Some(frame.at);
        }
        if self.watcher.has_changed() {
            return Ok(Vec::new());
        }
        // Stillness before a look counts, as the picture was then the same.
        let lies = |since: f64| frame.settled || frame.seconds_since(since).max(still_for) >= LIES_FOR;
        let seen = Vec::from_iter(self.found.iter().filter(|&&(_, since)| lies(since)).map(|&(placed, _)| placed));
        // Cards that do not count yet may be those of the round, after a knock.
        if seen.is_empty() && !self.found.is_empty() {
            return Ok(Vec::new());
        }
        self.follower.observe(&seen, frame.at)
    }

    fn correct(&mut self, correction: Correction) -> Result<Vec<Event>> {
        self.follower.correct(correction)
    }

    /// The round stays open, as its cards may still lie there when watching goes on.
    fn finish(&mut self) -> Result<Vec<Event>> {
        Ok(Vec::new())
    }

    fn sight(&self) -> Sight {
        let round = &self.follower.round;
        let placed = |spot: usize| round.spots[spot].cards.iter().filter_map(Laid::placed).collect();
        Sight { hands: round.order().into_iter().map(placed).collect(), camera_advice: self.watcher.advice() }
    }

    fn trouble(sight: &Sight) -> Option<&str> {
        let cards = sight.hands.concat();
        let narrow = cards.iter().filter(|placed| placed.quad.width() < NARROWEST_CARD).count();
        let advice =
            (2 * narrow > cards.len()).then_some("The cards look small, and may be misread: move the camera closer");
        sight.camera_advice.or(advice)
    }

    fn work(&self) -> Work {
        self.work.clone()
    }
}
