//! From pictures to the cards on the table.

mod find;
mod ink;
pub mod nets;
mod patch;
pub mod photo;
pub mod placed;
pub mod read;
mod surroundings;
mod thumbnail;
pub mod track;
