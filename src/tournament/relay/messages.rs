//! What the two sides say to each other. No message has a time of day that matters, so their clocks need not agree.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::games::chess::follow::event::Event;
use crate::games::chess::record::order::Repair;
use crate::journal::Entry;
use crate::table::Health;

/// Between reports from either side.
pub const REPORT_INTERVAL: Duration = Duration::from_secs(1);

/// A place in a log, which is known by the time of its first line.
#[derive(Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct LogPlace {
    pub log: Timestamp,
    pub entries: usize,
}

/// On `TOPIC/up/K`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Up {
    Entries {
        from: LogPlace,
        entries: Vec<Entry<Event>>,
        /// For each, the seconds since it was made.
        #[serde(default)]
        ages: Vec<f64>,
    },
    Health {
        health: Health,
        picture: Option<String>,
    },
}

/// On `TOPIC/down/K`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Down {
    Have { place: LogPlace, wants_picture: bool },
    Repair(Repair),
}
