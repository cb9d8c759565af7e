//! Set for people: the window, and what `read` and `eval` print.

mod card_face;
mod draw;
mod examine;
pub mod reader;
pub mod view;
