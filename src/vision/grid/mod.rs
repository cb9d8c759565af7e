//! Watches a board of square cells: stir, track, search, gate.

mod absence;
mod locator;
mod pacing;
#[cfg(test)]
mod tests;
mod watcher;

pub use self::locator::{Found, Known, Locator, Spots, Status, Tracked};
pub use self::pacing::{Pacing, Tracking};
pub use self::watcher::GridWatcher;
