//! Holds log entries back. It goes by the times in the log, so a restart changes nothing.

use std::collections::VecDeque;

use jiff::Timestamp;

use crate::journal::Entry;

/// A day.
pub const LONGEST: u32 = 86_400;

pub struct Delayed<Event>(VecDeque<Entry<Event>>);

impl<Event> Default for Delayed<Event> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<Event> Delayed<Event> {
    pub fn hold(&mut self, entries: impl IntoIterator<Item = Entry<Event>>) {
        self.0.extend(entries);
    }

    pub fn release(&mut self, until: Timestamp) -> Vec<Entry<Event>> {
        std::iter::from_fn(|| self.0.pop_front_if(|entry| entry.time <= until)).collect()
    }
}

/// The latest time that the public may know of.
pub fn horizon(seconds: u32) -> Timestamp {
    Timestamp::now() - jiff::SignedDuration::from_secs(seconds.into())
}
