//! What the log of a game says: its turns in words, its GCG, and hints.

pub mod advise;
pub mod describe;
pub mod gcg;
pub mod history;
