//! One line of a log. docs/log-format.md describes it.

use std::fmt;

use jiff::Timestamp;
use serde::de::value::MapDeserializer;
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

#[derive(Clone, Serialize)]
pub struct Entry<Event> {
    #[serde(flatten)]
    pub event: Logged<Event>,
    /// Entries that were written together share it. It says nothing of their order, as the clock may have jumped.
    pub time: Timestamp,
    /// Seconds into the source.
    pub at: f64,
    /// Seconds on the log's own clock, which never jumps. Older logs have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elapsed: Option<f64>,
    /// This entry counts only together with the next.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub more: bool,
}

#[derive(Clone, Serialize)]
#[serde(untagged)]
pub enum Logged<Event> {
    Common(Common),
    Game(Event),
    /// From a later release or another program. It is kept, and has no effect.
    Unknown {
        event: String,
        #[serde(flatten)]
        fields: Map<String, Value>,
    },
}

/// The events that every log may have.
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
    /// The time of day has jumped. This line ties it to `elapsed` again, for the next start.
    TimeChanged,
}

impl<Event> Entry<Event> {
    pub fn game_event(&self) -> Option<&Event> {
        match &self.event {
            Logged::Game(event) => Some(event),
            _ => None,
        }
    }

    pub fn was_written_with(&self, other: &Self) -> bool {
        self.time == other.time
    }

    #[cfg(test)]
    pub fn for_test(event: Event, at: f64) -> Self {
        Self { event: Logged::Game(event), time: Timestamp::now(), at, elapsed: None, more: false }
    }
}

#[derive(Deserialize)]
struct Line {
    event: String,
    time: Option<Timestamp>,
    at: Option<f64>,
    elapsed: Option<f64>,
    #[serde(default)]
    more: bool,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

impl<'de, Event: DeserializeOwned> Deserialize<'de> for Entry<Event> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Line { event, time, at, elapsed, more, mut fields } = Line::deserialize(deserializer)?;
        let is_common = has_event::<Common>(&event);
        if !is_common && !has_event::<Event>(&event) {
            let event = Logged::Unknown { event, fields };
            return Ok(Self { event, time: time.unwrap_or_default(), at: at.unwrap_or_default(), elapsed, more });
        }
        fields.insert("event".into(), event.into());
        let event = if is_common {
            Common::deserialize(fields).map(Logged::Common)
        } else {
            Event::deserialize(fields).map(Logged::Game)
        };
        Ok(Self {
            event: event.map_err(de::Error::custom)?,
            time: time.ok_or_else(|| de::Error::missing_field("time"))?,
            at: at.ok_or_else(|| de::Error::missing_field("at"))?,
            elapsed,
            more,
        })
    }
}

/// Tells an event that is unknown from a known one that is damaged, by reading its name alone.
fn has_event<Event: DeserializeOwned>(name: &str) -> bool {
    let only_the_name = MapDeserializer::new([("event", name)].into_iter());
    !matches!(Event::deserialize(only_the_name), Err(NameError::Unknown))
}

#[derive(Debug)]
enum NameError {
    Unknown,
    /// Such as the fields that go with a known name.
    Other,
}

impl de::Error for NameError {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self::Other
    }

    fn unknown_variant(_: &str, _: &[&str]) -> Self {
        Self::Unknown
    }
}

impl std::error::Error for NameError {}

impl fmt::Display for NameError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}
