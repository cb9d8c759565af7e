//! Set for people: the window, and what `read` and `eval` print.

pub mod draw;
pub mod examine;
pub mod photo;
pub mod view;
