//! The lines of a Set log. docs/log-format.md describes them, and they are a promise.

use serde::{Deserialize, Serialize};

use crate::games::set::rules::card::Card;
use crate::games::set::see::placed::PlacedCard;
use crate::vision::rounded_chance;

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

impl From<&PlacedCard> for Dealt {
    fn from(placed: &PlacedCard) -> Self {
        let confidence = rounded_chance(placed.confidence);
        Self { card: placed.card, corners: placed.quad.pixel_corners(), confidence }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "action", content = "value", rename_all = "snake_case")]
pub enum Correction {
    /// Gives the last three cards taken to a player, counted from 1.
    Credit(usize),
    /// Gives any take to a player, or with 0 to nobody. Both count from 1.
    CreditTake(usize, usize),
    /// That player has called a set, and is credited with the next take.
    Call(usize),
    /// Names with commas between.
    Players(String),
    NewGame,
}
