//! The event log, which is the one source of truth, and the game record that is derived from it.

mod log;
mod record_file;

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

pub use self::log::{Log, entries, game_of, read};
pub use self::record_file::{RecordFile, replace};

pub const FORMAT: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry<Event> {
    #[serde(flatten)]
    pub event: Logged<Event>,
    pub time: Timestamp,
    /// Seconds into the source.
    pub at: f64,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Logged<Event> {
    Common(Common),
    Game(Event),
}

/// The events that every game's log has.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Common {
    Start {
        format: u32,
        game: String,
    },
    Source {
        name: String,
        fingerprint: Option<String>,
        photos: bool,
    },
    /// What follows is copied from the log that began at this time.
    Copy {
        log: Timestamp,
    },
}

impl<Event> Entry<Event> {
    #[cfg(test)]
    pub fn for_test(event: Event, at: f64) -> Self {
        Self::batch([Logged::Game(event)], at).remove(0)
    }

    /// Entries that are written together share a time, and no other entries of this process have it.
    pub fn batch(events: impl IntoIterator<Item = Logged<Event>>, at: f64) -> Vec<Self> {
        static LAST: Mutex<Timestamp> = Mutex::new(Timestamp::MIN);
        let (mut last, now, step) = (LAST.lock(), Timestamp::now(), SignedDuration::from_micros(1));
        let now = now.round(jiff::Unit::Microsecond).unwrap_or(now);
        *last = if now == *last { now + step } else { now };
        events.into_iter().map(|event| Self { event, time: *last, at: (at * 1000.0).round() / 1000.0 }).collect()
    }
}
