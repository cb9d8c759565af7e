//! Chess: find the board, read its squares, follow the game, advise, record and draw.

pub mod advise;
mod board;
pub mod card;
mod crop;
pub mod draw;
pub mod edit;
pub mod event;
pub mod find;
pub mod follow;
pub mod grid;
pub mod learn;
mod nets;
pub mod pgn;
pub mod photo;
pub mod read;
pub mod record;
mod revise;
pub mod rules;
mod uci;
mod view;
pub mod watch;
