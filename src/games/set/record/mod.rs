//! The games in a log: a fold over its events.

pub mod advise;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::follow::event::{Dealt, Event};
use super::rules::card::{self, Card};
use super::see::read::SURE;
use crate::games;
use crate::journal::{Entry, Logged};

/// As many as there are digit keys.
pub const MOST_PLAYERS: usize = 9;

#[derive(Clone)]
pub struct Take {
    pub cards: [Card; 3],
    pub set: bool,
    /// Counted from 1.
    pub player: Option<usize>,
    /// The cards went back on the table, so they win nothing.
    pub returned: bool,
}

#[derive(Clone, Default)]
pub struct Record {
    pub players: Vec<String>,
    /// The cards in play, in the order dealt.
    pub table: Vec<Card>,
    /// Of the present game.
    pub takes: Vec<Take>,
    /// Cards were removed until none was left, which ends a game.
    pub cleared: bool,
    games: usize,
    /// Everything that has happened, in words.
    story: String,
}

impl Record {
    pub fn sets(&self) -> Vec<[Card; 3]> {
        card::sets(&self.table).into_iter().map(|set| set.map(|index| self.table[index])).collect()
    }

    pub fn has_begun(&self) -> bool {
        self.games > 0
    }

    /// The take that won a card.
    pub fn won(&self, card: Card) -> Option<&Take> {
        self.takes.iter().find(|take| take.set && !take.returned && take.cards.contains(&card))
    }

    pub fn name(&self, player: usize) -> String {
        self.players.get(player - 1).cloned().unwrap_or_else(|| format!("Player {player}"))
    }

    /// A set wins a point, and three cards that are no set lose one.
    pub fn scores(&self) -> Vec<(String, i32)> {
        let players = self.takes.iter().filter_map(|take| take.player).fold(self.players.len(), usize::max);
        let points = |take: &Take| if take.set { i32::from(!take.returned) } else { -1 };
        let score = |player| self.takes.iter().filter(|take| take.player == Some(player)).map(points).sum();
        (1..=players).map(|player| (self.name(player), score(player))).collect()
    }

    fn score_line(&self) -> String {
        let scores: Vec<String> = self.scores().iter().map(|(name, score)| format!("{name} {score}")).collect();
        if scores.is_empty() || !self.has_begun() { String::new() } else { format!("Score: {}\n", scores.join(", ")) }
    }

    /// Returns a line for the user.
    pub fn fold(&mut self, event: &Event) -> Result<String> {
        let line = match event {
            Event::Hint { cards, sets } => {
                let lines = sets.iter().map(|set| format!("\n  {}", card::names(set)));
                return Ok(advise::count(sets.len(), *cards) + &String::from_iter(lines));
            }
            Event::Players { names } => {
                self.players = names.clone();
                format!("Players: {}", names.join(", "))
            }
            Event::Game => {
                let story = format!("{}{}{}", self.story, self.score_line(), if self.has_begun() { "\n" } else { "" });
                *self = Self { players: self.players.clone(), games: self.games + 1, story, ..Self::default() };
                format!("Game {}", self.games)
            }
            Event::Dealt { cards } => {
                self.lay(cards.iter().map(|dealt| dealt.card))?;
                let name = |Dealt { card, confidence, .. }: &Dealt| {
                    format!("{card}{}", if *confidence < SURE.into() { " (doubtful)" } else { "" })
                };
                format!("Dealt: {}", Vec::from_iter(cards.iter().map(name)).join(", "))
            }
            &Event::Taken { cards, set } => {
                self.lift(&cards)?;
                self.takes.push(Take { cards, set, player: None, returned: false });
                format!("Taken, {}: {}", if set { "a set" } else { "not a set" }, card::names(&cards))
            }
            Event::Removed { cards } => {
                self.lift(cards)?;
                self.cleared = self.table.is_empty();
                format!("Removed: {}", card::names(cards))
            }
            Event::Returned { cards } => {
                self.lay(cards.iter().copied())?;
                let undone = self.takes.iter_mut().filter(|take| take.cards.iter().any(|card| cards.contains(card)));
                undone.for_each(|take| take.returned = true);
                format!("Put back: {}", card::names(cards))
            }
            &Event::Reread { was, card } => {
                self.lift(&[was])?;
                self.lay([card].into_iter())?;
                format!("Misread: {was} is {card}")
            }
            &Event::Credit { take, player } => {
                ensure!((1..=MOST_PLAYERS).contains(&player), "there is no player {player}");
                let name = self.name(player);
                let take =
                    self.takes.get_mut(take.wrapping_sub(1)).with_context(|| format!("there is no take {take}"))?;
                take.player = Some(player);
                format!("Taken by {name}: {}", card::names(&take.cards))
            }
        };
        self.story += &format!("{line}\n");
        Ok(line)
    }

    fn lay(&mut self, cards: impl Iterator<Item = Card>) -> Result<()> {
        for card in cards {
            ensure!(!self.table.contains(&card), "{card} is on the table already");
            self.table.push(card);
        }
        self.cleared = false;
        Ok(())
    }

    fn lift(&mut self, cards: &[Card]) -> Result<()> {
        for card in cards {
            let index = self.table.iter().position(|other| other == card);
            self.table.remove(index.with_context(|| format!("{card} is not on the table"))?);
        }
        Ok(())
    }
}

impl games::Record<Event> for Record {
    const EXTENSION: &str = "txt";

    type Repair = games::NoRepair;

    fn apply(&mut self, entry: &Entry<Event>) -> Result<Option<String>> {
        let Logged::Game(event) = &entry.event else { return Ok(None) };
        self.fold(event).map(Some)
    }

    fn export(&self) -> String {
        self.story.clone() + &self.score_line()
    }

    fn card(&self) -> Value {
        let turn = |take: &Take| {
            let who = take.player.map_or(String::new(), |player| format!("{}: ", self.name(player)));
            format!("{who}{}{}", card::names(&take.cards), if take.set { "" } else { " (not a set)" })
        };
        json!({"cards": self.table, "scores": self.scores(), "turns": Vec::from_iter(self.takes.iter().map(turn))})
    }
}
