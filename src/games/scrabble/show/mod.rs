//! Scrabble for people: the window, video, and what `read` and `eval` print.

mod draw;
mod examine;
pub mod reader;
pub mod view;
