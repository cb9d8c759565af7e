//! From pictures to the cards on the table.

pub mod find;
pub mod nets;
pub mod read;
pub mod track;
