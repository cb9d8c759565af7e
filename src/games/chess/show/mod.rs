//! Chess for people: the window, and what `read` and `eval` print.

pub mod describe;
pub mod draw;
pub mod examine;
pub mod labels;
pub mod reader;
pub mod view;
