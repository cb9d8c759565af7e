//! The cards, and what makes a set.

pub mod card;
