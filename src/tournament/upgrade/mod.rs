//! Format 1 of the event's log kept no games. Each pairing's was inferred from the boards' logs and the times of
//! the rounds. That is done once more here, and the outcome is logged as format 2.

mod convert;
mod old_games;
mod old_rounds;

pub use self::convert::to_format_2;
