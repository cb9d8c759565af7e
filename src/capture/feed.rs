//! What every kind of source offers once it is open.

use std::time::Duration;

use anyhow::Result;

use crate::vision::Image;

/// A live source that is silent for this long is opened afresh.
pub const STALL: Duration = Duration::from_secs(5);

pub trait Feed: Send {
    /// A picture and its time in the source, or None at the end.
    fn next(&mut self) -> Result<Option<(Image, f64)>>;
    /// A live feed does not wait for us, and may fail and come back.
    fn is_live(&self) -> bool;
    /// Moves on to about `seconds`, if that can be done without reading.
    fn skip_to(&mut self, _seconds: f64) {}
}
