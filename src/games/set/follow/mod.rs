//! From the cards that are seen to the events of a game.

pub mod event;
mod follower;
pub mod observer;
pub mod state;
#[cfg(test)]
mod tests;
