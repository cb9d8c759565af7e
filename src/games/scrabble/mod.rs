//! Scrabble. Each part imports only from those before it: rules, see, follow, record, show.

mod follow;
mod game;
mod options;
mod record;
pub mod rules;
mod see;
mod show;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

pub use self::game::Scrabble;
