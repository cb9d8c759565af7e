//! The lines of a Set log. docs/log-format.md describes them, and they are a promise.

use serde::{Deserialize, Serialize};

use crate::games::set::rules::card::Card;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Players { names: Vec<String> },
    Game,
    Dealt { cards: Vec<Dealt> },
    Taken { cards: [Card; 3], set: bool },
    Removed { cards: Vec<Card> },
    Returned { cards: Vec<Card> },
    Reread { was: Card, card: Card },
    Credit { take: usize, player: usize },
    Hint { cards: usize, sets: Vec<[Card; 3]> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dealt {
    pub card: Card,
    pub corners: [[i32; 2]; 4],
    pub confidence: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "action", content = "value", rename_all = "snake_case")]
pub enum Correction {
    /// Gives the last three cards taken to a player, counted from 1.
    Credit(usize),
    /// Names with commas between.
    Players(String),
    NewGame,
}
