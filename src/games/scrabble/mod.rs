//! Scrabble: find the grid, read tiles, follow and score plays, advise, record and draw.

mod advise;
mod blanks;
mod board;
mod draw;
mod event;
mod examine;
mod find;
mod follow;
mod gcg;
mod generate;
mod language;
mod lexicon;
mod nets;
mod photo;
mod rack;
mod read;
mod record;
mod rules;
mod scan;
mod track;
mod view;
pub mod watch;
