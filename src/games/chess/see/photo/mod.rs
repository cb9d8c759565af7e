//! Reads a whole position from one picture.

pub mod arrangement;
pub mod calibration;
mod cells;
mod coordinates;
pub mod end_to_end;
mod glyphs;
mod hidden;
mod kinds;
mod learnt;
mod lookalikes;
mod method;
mod occlusion;
mod orientations;
mod prior;
mod reader;
mod reason;
pub mod relative;
mod scores;
mod sides;
pub mod start;

pub use self::cells::{CellReading, KnownCells};
pub use self::lookalikes::kinds_beside;
pub use self::method::{Given, Method, PositionReading, SURE};
pub use self::reader::{BoardReader, position_on};
pub use self::reason::{Posterior, Trust, decide};
pub use self::scores::{Scores, mean, normalised};
