//! From pictures to what lies on each square.

pub mod blanks;
pub mod find;
pub mod nets;
pub mod read;
pub mod scan;
pub mod track;
