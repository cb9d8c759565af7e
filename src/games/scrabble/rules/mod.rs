//! The board and the tiles, what makes a play and what it scores, word lists, and the best plays for a rack.

pub mod board;
mod generate;
pub mod language;
pub mod letters;
pub mod lexicon;
pub mod play;
pub mod rack;
pub mod square;
pub mod suggest;
pub mod tile;
pub mod word_list;
