//! What the operator's page needs of a tournament, or of a log under review.

use std::path::Path;

use anyhow::{Context, Result};
use base64::Engine as _;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::games::chess::follow::event::Event;
use crate::games::chess::record::edit::Order;
use crate::games::chess::rules::GameRecord;
use crate::journal::{self, Entry, Logged};

/// In a review, `board` is the game's number.
#[derive(Deserialize)]
pub struct Request {
    #[serde(default)]
    pub round: u32,
    #[serde(default)]
    pub board: usize,
    /// The game's moves as the page showed them.
    #[serde(default)]
    pub shown: Vec<String>,
    #[serde(flatten)]
    pub action: Action,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Action {
    /// Starts the round that the request names, or starts it again.
    StartRound,
    /// Publishes what the camera sees now in place of the pairing's game.
    Adopt,
    #[serde(untagged)]
    Game(Order),
}

pub trait Console: Send + Sync + 'static {
    fn state(&self, round: Option<u32>) -> Value;
    /// An error refuses it, in words for the operator.
    fn carry_out(&self, request: Request) -> Result<()>;
    /// JPEGs: what a camera sees now, and what it saw at a time in its log.
    fn camera(&self, board: usize) -> Result<Vec<u8>>;
    fn picture(&self, board: usize, seen: Timestamp) -> Result<Vec<u8>>;
    fn export(&self, round: Option<u32>) -> String;
}

/// Adds to a game's card what only the operator may see. `unchecked` counts the moves that are in doubt.
pub fn with_doubts(mut card: Value, game: Option<&GameRecord>) -> Value {
    let moves = game.map_or(&[][..], |game| &game.moves);
    let sightings =
        moves.iter().map(|played| json!({"seen": played.seen, "doubt": played.doubt.as_ref().map(|doubt| &doubt.0)}));
    card["sightings"] = sightings.collect();
    card["began"] = json!(game.map(|game| game.began));
    card["unchecked"] = moves.iter().filter(|played| played.doubt.is_some()).count().into();
    card
}

pub fn logged_picture(log: &Path, seen: Timestamp) -> Result<Vec<u8>> {
    let mut found = None;
    journal::read(log, "chess", |entry: Entry<Event>| {
        if let Logged::Game(Event::Move { picture, .. } | Event::Game { picture, .. }) = entry.event {
            found = picture.filter(|_| entry.time == seen).or(found.take());
        }
        Ok(())
    })?;
    Ok(base64::engine::general_purpose::STANDARD.decode(found.context("no picture was kept")?)?)
}
