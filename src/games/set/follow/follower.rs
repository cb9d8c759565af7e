//! Turns cards that come and go into deals and takes. It knows nothing of pictures but where each card lay.

use anyhow::{Result, ensure};

use super::event::{Correction, Dealt, Event};
use super::state::{GameState, MOST_PLAYERS};
use crate::games::set::rules::card::{self, Card, DECK_SIZE};
use crate::games::set::see::track::Observation;
use crate::text;

/// Seconds for which no other card may have gone, before cards are logged: as a set, as three that are no set, or as
/// merely removed. With less, a take of which only part has gone would be logged as something else, or a card that is
/// lifted for a moment would leave the game. With more, the log lags behind the table.
const SET_WAIT: f64 = 0.4;
const NO_SET_WAIT: f64 = 2.0;
const REMOVAL_WAIT: f64 = 8.0;
/// Two sets may be taken at once. More cards than that are being gathered up, whatever sets are among them.
const MOST_TAKEN: usize = 6;
/// When more cards that were won are in view than this, the deck has been dealt again. Fewer may be winners' piles.
const MOST_WON_IN_VIEW: usize = 6;
/// Seconds after a call for which nobody else can call, and for which a take is still the caller's. A take is logged
/// only once the hand has gone.
const CALL_LOCKS_FOR: f64 = 8.0;
const CALL_HOLDS_FOR: f64 = 20.0;

#[derive(Default)]
pub struct Follower {
    pub game: GameState,
    /// Cards that have left the table but are still in play, and when that list last changed.
    gone: Vec<Card>,
    gone_since: f64,
    /// Who has called a set, counted from 1, and when.
    call: Option<(usize, f64)>,
    at: f64,
    /// Applied to `game`, and not yet returned.
    events: Vec<Event>,
}

impl Follower {
    pub fn observe(&mut self, observation: &Observation) -> Result<Vec<Event>> {
        self.at = observation.at;
        let is_gone = |card: &Card| observation.gone.iter().any(|gone| gone.card == *card);
        let gone: Vec<Card> = self.game.table.iter().copied().filter(is_gone).collect();
        if gone != self.gone {
            self.gone = gone;
            self.gone_since = observation.at;
        }
        self.log_departures(observation)?;
        self.log_returns(observation)?;
        self.log_deals(observation)?;
        Ok(std::mem::take(&mut self.events))
    }

    pub fn correct(&mut self, correction: Correction) -> Result<Vec<Event>> {
        let event = match correction {
            Correction::NewGame => Event::Game,
            Correction::Players(names) => players_event(&names)?,
            Correction::Credit(player) => {
                ensure!(!self.game.takes.is_empty(), "No cards have been taken yet");
                ensure!(player > 0, "there is no player 0");
                Event::Credit { take: self.game.takes.len(), player }
            }
            Correction::CreditTake(take, player) => Event::Credit { take, player },
            Correction::Call(player) => {
                ensure!((1..=MOST_PLAYERS).contains(&player), "there is no player {player}");
                match self.caller() {
                    Some(first) => ensure!(first == player, "{} called first", self.game.name(first)),
                    None => self.call = Some((player, self.at)),
                }
                return Ok(Vec::new());
            }
        };
        self.log(event)?;
        Ok(std::mem::take(&mut self.events))
    }

    /// While nobody else can call.
    pub fn caller(&self) -> Option<usize> {
        self.call.filter(|(_, at)| self.at - at < CALL_LOCKS_FOR).map(|(player, _)| player)
    }

    fn log_departures(&mut self, observation: &Observation) -> Result<()> {
        let waited = if self.is_departure_over(observation) { f64::INFINITY } else { observation.at - self.gone_since };
        let is_dealing = observation.seen.iter().any(|placed| self.game.is_new(placed.card));
        if self.gone.len() <= MOST_TAKEN {
            if is_dealing || waited >= SET_WAIT {
                self.log_sets()?;
            }
            self.log_misreadings(observation)?;
        }
        let is_table_empty = self.gone.len() == self.game.table.len();
        let is_removal = waited >= REMOVAL_WAIT || (is_table_empty && (is_dealing || waited >= NO_SET_WAIT));
        match self.gone[..] {
            [] => Ok(()),
            [a, b, c] if waited >= NO_SET_WAIT => self.log_departure(Event::Taken { cards: [a, b, c], set: false }),
            _ if is_removal => self.log_departure(Event::Removed { cards: self.gone.clone() }),
            _ => Ok(()),
        }
    }

    /// Once their places are dealt afresh, cards are not coming back. But the rest of their set may still be hidden.
    fn is_departure_over(&self, observation: &Observation) -> bool {
        let is_hidden = |&card: &Card| !self.gone.contains(&card) && !is_seen(observation, card);
        let may_be_part_of_a_set = self.gone.len() < 3 && self.game.table.iter().any(is_hidden);
        let are_all_replaced = self.gone.iter().all(|&card| replacement(observation, card).is_some());
        observation.is_final || (are_all_replaced && !may_be_part_of_a_set)
    }

    fn log_sets(&mut self) -> Result<()> {
        while let Some(set) = card::sets(&self.gone).first() {
            self.log_departure(Event::Taken { cards: set.map(|index| self.gone[index]), set: true })?;
        }
        Ok(())
    }

    /// A card that is no part of a take, and turns into one that differs in a single property, was misread.
    fn log_misreadings(&mut self, observation: &Observation) -> Result<()> {
        for was in self.gone.clone() {
            if let Some(card) = replacement(observation, was)
                && self.gone.len() < 3
                && self.game.is_new(card)
                && card.distance(was) == 1
            {
                self.log_departure(Event::Reread { was, card })?;
            }
        }
        Ok(())
    }

    fn log_returns(&mut self, observation: &Observation) -> Result<()> {
        let Some(take) = self.game.takes.last() else { return Ok(()) };
        let is_back = |&card: &Card| is_seen(observation, card) && !self.game.table.contains(&card);
        let cards: Vec<Card> = take.cards.into_iter().filter(is_back).collect();
        // One card of a set may only be the top of its winner's pile.
        let needed = if take.is_won() { 3 } else { 1 };
        if cards.len() >= needed && !self.game.is_cleared {
            self.log(Event::Returned { cards })?;
        }
        Ok(())
    }

    fn log_deals(&mut self, observation: &Observation) -> Result<()> {
        let won = Card::deck().filter(|&card| self.game.is_won(card)).count();
        let won_in_view = observation.seen.iter().filter(|placed| self.game.is_won(placed.card)).count();
        let is_between_games = !self.game.has_begun() || self.game.is_cleared || won == DECK_SIZE;
        if (is_between_games && !observation.seen.is_empty()) || won_in_view > MOST_WON_IN_VIEW {
            self.log(Event::Game)?;
        }
        let mut cards: Vec<Dealt> = Vec::new();
        for placed in &observation.seen {
            // Two places can show one card for a while, and a game can hold it only once.
            if self.game.is_new(placed.card) && !cards.iter().any(|dealt| dealt.card == placed.card) {
                cards.push(placed.into());
            }
        }
        if !cards.is_empty() {
            self.log(Event::Dealt { cards })?;
        }
        Ok(())
    }

    fn log_departure(&mut self, event: Event) -> Result<()> {
        let call = self.call.take_if(|_| matches!(event, Event::Taken { .. }));
        self.log(event)?;
        if let Some((player, _)) = call.filter(|(_, at)| self.at - at < CALL_HOLDS_FOR) {
            self.log(Event::Credit { take: self.game.takes.len(), player })?;
        }
        self.gone.retain(|card| self.game.table.contains(card));
        Ok(())
    }

    fn log(&mut self, event: Event) -> Result<()> {
        self.game.apply(&event)?;
        self.events.push(event);
        Ok(())
    }
}

fn is_seen(observation: &Observation, card: Card) -> bool {
    observation.seen.iter().any(|placed| placed.card == card)
}

fn replacement(observation: &Observation, card: Card) -> Option<Card> {
    observation.gone.iter().find(|gone| gone.card == card)?.replacement
}

/// From names with commas between.
pub fn players_event(names: &str) -> Result<Event> {
    Ok(Event::Players { names: text::players(names, MOST_PLAYERS)? })
}
