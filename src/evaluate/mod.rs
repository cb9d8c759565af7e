//! Measures a reader on labelled pictures. Nothing here knows a game.

mod examiner;
mod figures;
mod labels;
mod marks;
pub mod report;

pub use self::examiner::{Examiner, Illustration};
pub use self::figures::Figures;
pub use self::labels::{Example, MOST_MEGABYTES, labelled};
pub use self::marks::{Marks, Property, Region, corners_agree};
