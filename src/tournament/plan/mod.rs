//! A tournament as its event file plans it. docs/tournaments.md describes the file.

mod file;
mod pairings;
mod setup;
#[cfg(test)]
mod tests;

pub use self::file::{EXAMPLE, Sources, read};
pub use self::pairings::Pairing;
pub use self::setup::{Board, Broker, Plan, Round, Setup};
