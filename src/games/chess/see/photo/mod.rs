//! Reads a whole position from one picture.

pub mod calibration;
mod cells;
mod coordinates;
pub mod end_to_end;
mod glyphs;
mod learnt;
mod method;
mod orientations;
mod prior;
mod reader;
mod reason;
mod scores;
pub mod start;

pub use self::method::{Given, Method, PositionReading, SURE};
pub use self::reader::BoardReader;
#[cfg(test)]
pub use self::reason::Guess;
pub use self::reason::Posterior;
