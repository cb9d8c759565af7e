//! The observer: a frame or a correction in, events out. It is timed by the frames alone.

use anyhow::{Context, Result};
use glam::DVec2;

use super::Follower;
use super::event::{Correction, Event};
use crate::games::set::follow;
use crate::games::set::options::WatchOptions;
use crate::games::set::record::Record;
use crate::games::set::see::track::Tracker;
use crate::games::set::see::{find, nets, read};
use crate::games::set::show::draw::Placed;
use crate::games::{Observer, Settings, Work};
use crate::vision::model::Nets;
use crate::vision::motion::{Change, Motion};
use crate::vision::{Frame, Pyramid};

/// Seconds between looks at a table on which something moves.
const LOOK_INTERVAL: f64 = 0.3;
/// In pixels. Stripes are lost on narrower cards.
const NARROWEST_CARD: f64 = 32.0;

#[derive(Clone, Default)]
pub struct Sight {
    pub cards: Vec<Placed>,
}

pub struct Watcher {
    nets: Nets,
    players: Option<Event>,
    motion: Motion,
    tracker: Tracker,
    follower: Follower,
    /// The picture has changed since the last look.
    stale: bool,
    next_look: f64,
    /// The last frame's size and time.
    last: (DVec2, f64),
    work: Work,
}

impl Watcher {
    fn look(&mut self, pyramid: &mut Pyramid, at: f64) -> Result<()> {
        let stages = &mut self.work.stages;
        let mut candidates = stages.time("find", || find::candidates(&self.nets.finder, pyramid))?;
        stages.time("gate", || self.tracker.recognise(pyramid, &mut candidates, at))?;
        let known = Vec::from_iter(self.tracker.cards().iter().map(|placed| placed.quad));
        let (readings, crops) =
            stages.time("classify", || read::cards(&self.nets.reader, pyramid, &candidates, &known))?;
        self.work.squares_classified += crops;
        self.tracker.add(pyramid, &candidates, readings, at)?;
        self.tracker.survey(pyramid)
    }
}

impl Watcher {
    pub fn open(settings: &Settings<WatchOptions>) -> Result<Self> {
        Ok(Self {
            players: settings.options.players.names.as_deref().map(follow::players).transpose().context("--players")?,
            nets: nets::open(&settings.models)?,
            motion: Motion::default(),
            tracker: Tracker::default(),
            follower: Follower::default(),
            stale: false,
            next_look: f64::MIN,
            last: Default::default(),
            work: Work::default(),
        })
    }

    pub fn resume(&mut self, record: &Record) -> Result<Vec<Event>> {
        self.follower.record = record.clone();
        Ok(Vec::from_iter(self.players.take()))
    }
}

impl Observer for Watcher {
    type Event = Event;
    type Correction = Correction;
    type Sight = Sight;

    fn observe(&mut self, frame: &Frame) -> Result<Vec<Event>> {
        let mut pyramid = Pyramid::of(frame);
        let change = self.work.stages.time("track", || self.motion.update(&mut pyramid, &self.tracker.landmarks()))?;
        if let Change::Camera(motion) = &change {
            self.tracker.follow_camera(motion);
        }
        self.stale |= !matches!(change, Change::None);
        self.last = (frame.size(), frame.at);
        if !frame.settled && frame.at < self.next_look {
            return Ok(Vec::new());
        }
        if std::mem::take(&mut self.stale) {
            self.look(&mut pyramid, frame.at)?;
        }
        self.next_look = frame.at + LOOK_INTERVAL;
        let view = self.tracker.view(&self.follower.record.table, frame.size(), frame.at, frame.settled);
        self.follower.see(&view)
    }

    fn correct(&mut self, correction: Correction) -> Result<Vec<Event>> {
        self.follower.correct(correction)
    }

    fn finish(&mut self) -> Result<Vec<Event>> {
        let view = self.tracker.view(&self.follower.record.table, self.last.0, self.last.1, false);
        self.follower.see(&follow::View { last: true, ..view })
    }

    fn sight(&self) -> Sight {
        Sight { cards: self.tracker.cards() }
    }

    fn trouble(sight: &Sight) -> Option<&str> {
        let narrow = sight.cards.iter().filter(|placed| placed.quad.width() < NARROWEST_CARD).count();
        match sight.cards.len() {
            0 => Some("No cards in view: deal some, or point the camera at them"),
            cards if 2 * narrow > cards => Some("The cards look small, and may be misread: move the camera closer"),
            _ => None,
        }
    }

    fn work(&self) -> Work {
        self.work.clone()
    }
}
