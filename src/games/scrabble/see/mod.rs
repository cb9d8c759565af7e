//! From pictures to what lies on each square.

mod blanks;
pub mod crop;
pub mod find;
pub mod grid;
mod lattice;
mod locator;
pub mod nets;
pub mod read;
pub mod reading;
pub mod scan;
pub mod track;
