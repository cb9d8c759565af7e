//! Benchmarks that only chess has.

pub mod hall;
pub mod library;
pub mod long_game;
pub mod long_log;
mod phone;
pub mod phones;
pub mod serving;
