//! The games in a log: how they follow from its events, how a person repairs them, and their PGN and hints.

pub mod advise;
pub mod card;
pub mod change;
mod games;
pub mod join;
pub mod order;
pub mod pgn;
pub mod readings;
pub mod repair;
#[cfg(test)]
mod tests;
pub mod typed;
pub mod uci;
pub mod undo;

pub use self::games::Record;
