//! The observer: a frame or a correction in, events out. It is timed by the frames alone.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::DVec2;

use super::event::{Correction, Event, Laid};
use super::{Follower, Moment};
use crate::games::scrabble::options::{Rank, WatchOptions};
use crate::games::scrabble::record::{PLAYERS, Record};
use crate::games::scrabble::rules::board::Square;
use crate::games::scrabble::rules::language::Language;
use crate::games::scrabble::rules::lexicon::Lexicon;
use crate::games::scrabble::rules::rack;
use crate::games::scrabble::see::find::MIDDLE;
use crate::games::scrabble::see::nets;
use crate::games::scrabble::see::track::{self, Tracker};
use crate::games::{Observer, Settings, Work};
use crate::text;
use crate::vision::{Frame, Homography};

/// In pixels. Letters are lost on smaller squares.
const SMALLEST_SQUARE: f64 = 17.0;

#[derive(Clone, Default)]
pub struct Sight {
    pub grid: Option<Homography>,
    /// Plays on the board that may not be whole yet.
    pub pending: Vec<Laid>,
    pub trouble: Option<(String, Vec<Square>)>,
    pub has_lexicon: bool,
    pub rank: Rank,
}

pub struct Watcher {
    tracker: Tracker,
    follower: Follower,
    /// What the command line says, as events for the log.
    given: Vec<Event>,
    word_list: Option<PathBuf>,
    rank: Rank,
}

impl Watcher {
    pub fn open(settings: &Settings<WatchOptions>) -> Result<Self> {
        let words = &settings.options.words;
        let named = words.language.as_deref().map(Language::named).transpose()?;
        let language = named.clone().unwrap_or_default();
        let names = settings.options.players.names.as_deref().map(text::names).transpose().context("--players")?;
        ensure!(
            names.iter().all(|names| PLAYERS.contains(&names.len())),
            "--players: name from 2 to 4, with commas between"
        );
        let rack = words.rack.as_deref().map(|rack| rack::typed(rack, &language)).transpose().context("--rack")?;
        let (nets, lexicon) =
            rayon::join(|| nets::open(&settings.models), || Lexicon::open(words.lexicon.as_deref(), &language));
        let given = [
            named.map(Event::Language),
            names.map(|names| Event::Players { names }),
            rack.map(|rack| Event::Rack { rack }),
        ];
        let mut follower = Follower::new(Record::default(), lexicon?.map(Arc::new));
        follower.record.language = Arc::new(language);
        Ok(Self {
            tracker: Tracker::new(nets?, settings.options.pinned.corners.map(track::pinned).transpose()?),
            follower,
            given: given.into_iter().flatten().collect(),
            word_list: words.lexicon.clone(),
            rank: words.rank.unwrap_or_default(),
        })
    }

    pub fn resume(&mut self, record: &Record) -> Result<Vec<Event>> {
        let opened_for = std::mem::replace(&mut self.follower.record, record.clone()).language;
        let mut events = std::mem::take(&mut self.given);
        events.retain(|event| !matches!(event, Event::Language(language) if !record.knows_language || *language == *record.language));
        events.splice(..0, (!record.knows_language).then(|| Event::Language((*opened_for).clone())));
        events.iter().try_for_each(|event| self.follower.record.fold(event).map(drop))?;
        if self.follower.record.language != opened_for {
            self.follower.lexicon =
                Lexicon::open(self.word_list.as_deref(), &self.follower.record.language)?.map(Arc::new);
        }
        Ok(events)
    }
}

impl Observer for Watcher {
    type Event = Event;
    type Correction = Correction;
    type Sight = Sight;

    fn observe(&mut self, frame: &Frame) -> Result<Vec<Event>> {
        let record = &self.follower.record;
        let has_looked = self.tracker.observe(frame, &record.language, &record.board())?;
        let Some(scan) = self.tracker.scan.as_ref().filter(|_| has_looked) else { return Ok(Vec::new()) };
        let moment = if frame.settled { Moment::Photo } else { Moment::Video };
        self.follower.see(&scan.glances, &self.tracker.hidden, frame.at, moment)
    }

    fn correct(&mut self, correction: Correction) -> Result<Vec<Event>> {
        let Correction::Corners(corners) = correction else { return self.follower.correct(correction) };
        self.tracker.pin(track::pinned(corners.map(DVec2::from))?);
        Ok(Vec::new())
    }

    fn finish(&mut self) -> Result<Vec<Event>> {
        self.follower.finish()
    }

    fn sight(&self) -> Sight {
        Sight {
            grid: self.tracker.scan.as_ref().filter(|_| !self.tracker.is_lost).map(|scan| scan.grid),
            pending: self.follower.pending().into(),
            trouble: self.follower.trouble(),
            has_lexicon: self.follower.lexicon.is_some(),
            rank: self.rank,
        }
    }

    fn trouble(sight: &Sight) -> Option<&str> {
        match sight.grid {
            None => Some("No board in view: point the camera at all of it, or press C to mark its corners"),
            Some(grid) if grid.cell_size(MIDDLE).1 < SMALLEST_SQUARE => {
                Some("The tiles look small, and may be misread: move the camera closer")
            }
            _ => sight.trouble.as_ref().map(|trouble| trouble.0.as_str()),
        }
    }

    fn work(&self) -> Work {
        self.tracker.work.clone()
    }
}
