//! A log's own clock. It runs with the steady clock, and the time of day is asked only how long Kibitz was stopped.

use jiff::Timestamp;

use super::entry::Entry;
use crate::system::clock::{Clock, Now};

/// Seconds by which the time of day may stray from the steady clock before that is logged. A restart can shorten
/// the delay by as much.
const LARGEST_DRIFT: f64 = 2.0;

/// The `time` and `elapsed` of one entry.
pub type Stamp = (Timestamp, f64);

#[derive(Clone)]
pub struct LogClock {
    clock: Clock,
    ahead_of_steady: f64,
}

impl LogClock {
    pub fn continuing(last: Option<Stamp>, clock: Clock) -> Self {
        let now = clock.now();
        let elapsed = last.map_or(0.0, |(time, elapsed)| elapsed + seconds_since(time, now).max(0.0));
        Self { clock, ahead_of_steady: elapsed - now.steady }
    }

    pub fn stamp(&self) -> Stamp {
        let now = self.clock.now();
        (now.time, now.steady + self.ahead_of_steady)
    }

    /// Seconds since an entry was made.
    pub fn age<Event>(&self, entry: &Entry<Event>) -> f64 {
        let now = self.clock.now();
        let age = entry.elapsed.map(|elapsed| now.steady + self.ahead_of_steady - elapsed);
        age.unwrap_or_else(|| seconds_since(entry.time, now)).max(0.0)
    }

    pub fn has_time_changed_since(&self, (time, elapsed): Stamp) -> bool {
        let now = self.clock.now();
        (seconds_since(time, now) - (now.steady + self.ahead_of_steady - elapsed)).abs() > LARGEST_DRIFT
    }
}

fn seconds_since(time: Timestamp, now: Now) -> f64 {
    now.time.duration_since(time).as_secs_f64()
}
