//! Turns readings of cells into games.

pub mod again;
mod announce;
mod arranging;
mod beam;
mod begin;
mod board_state;
mod clock;
mod confidence;
mod correct;
pub mod event;
mod evidence;
mod followed;
mod follower;
mod gaps;
mod join;
mod line;
mod mend;
pub mod play;
mod promotion;
mod replace;
mod search;
mod setup;
mod sides;
mod signal;
#[cfg(test)]
mod tests;
mod transition;
pub mod watch;

pub use self::board_state::Observation;
pub use self::follower::Follower;
