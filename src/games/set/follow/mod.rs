//! Turns cards that come and go into deals and takes. It knows nothing of pictures but where each card lay.

pub mod event;
pub mod watch;
use anyhow::{Context, Result, ensure};

use self::event::{Correction, Event};
use super::record::{MOST_PLAYERS, Record};
use super::rules::card::{self, Card, DECK_SIZE};
use super::show::draw::Placed;
use crate::text;

/// Seconds for which no other card may have gone, before cards are logged as a set, as three that are none,
/// or as merely removed.
const SET_WAIT: f64 = 0.4;
const NO_SET_WAIT: f64 = 2.0;
const REMOVAL_WAIT: f64 = 8.0;
/// More cards than this at once are being gathered up, whatever sets are among them.
const MOST_TAKEN: usize = 6;

/// What is known of the table at one moment. Cards in neither list are hidden.
#[derive(Default)]
pub struct View {
    pub seen: Vec<Placed>,
    /// Each with the card that now lies in its place.
    pub gone: Vec<(Card, Option<Card>)>,
    pub at: f64,
    /// Nothing more will be seen of this table: it is a photo, or the end.
    pub last: bool,
}

#[derive(Default)]
pub struct Follower {
    pub record: Record,
    gone: Vec<Card>,
    gone_since: f64,
    events: Vec<Event>,
}

impl Follower {
    pub fn see(&mut self, view: &View) -> Result<Vec<Event>> {
        let is_gone = |card: &Card| view.gone.iter().any(|gone| gone.0 == *card);
        let gone: Vec<Card> = self.record.table.iter().copied().filter(is_gone).collect();
        if gone != self.gone {
            (self.gone, self.gone_since) = (gone, view.at);
        }
        self.log_departures(view)?;
        self.log_arrivals(view)?;
        Ok(std::mem::take(&mut self.events))
    }

    fn log_departures(&mut self, view: &View) -> Result<()> {
        let replacement = |card: &Card| view.gone.iter().find(|gone| gone.0 == *card)?.1;
        // Once their places are dealt afresh, cards are not coming back. But the rest of their set may be hidden.
        let is_hidden = |card: &Card| !self.gone.contains(card) && view.seen.iter().all(|placed| placed.card != *card);
        let may_be_part = self.gone.len() < 3 && self.record.table.iter().any(is_hidden);
        let settled = view.last || !may_be_part && self.gone.iter().all(|card| replacement(card).is_some());
        let waited = if settled { f64::INFINITY } else { view.at - self.gone_since };
        let dealing = view.seen.iter().any(|placed| self.is_new(placed.card));
        let may_be_takes = self.gone.len() <= MOST_TAKEN;
        while let Some(set) = card::sets(&self.gone).first().filter(|_| may_be_takes && (dealing || waited >= SET_WAIT))
        {
            self.depart(Event::Taken { cards: set.map(|index| self.gone[index]), set: true })?;
        }
        for was in self.gone.clone().into_iter().filter(|_| may_be_takes) {
            if let Some(card) =
                replacement(&was).filter(|&card| self.gone.len() < 3 && self.is_new(card) && card.distance(was) == 1)
            {
                self.depart(Event::Reread { was, card })?;
            }
        }
        let everything = self.gone.len() == self.record.table.len();
        match self.gone[..] {
            [] => Ok(()),
            [a, b, c] if waited >= NO_SET_WAIT => self.depart(Event::Taken { cards: [a, b, c], set: false }),
            _ if waited >= REMOVAL_WAIT || everything && (dealing || waited >= NO_SET_WAIT) => {
                self.depart(Event::Removed { cards: self.gone.clone() })
            }
            _ => Ok(()),
        }
    }

    fn log_arrivals(&mut self, view: &View) -> Result<()> {
        let is_seen = |card: &Card| view.seen.iter().any(|placed| placed.card == *card);
        if let Some(take) = self.record.takes.last() {
            let back: Vec<Card> =
                take.cards.into_iter().filter(|c| is_seen(c) && !self.record.table.contains(c)).collect();
            // One card of a set may only be the top of its winner's pile.
            if back.len() >= if take.set && !take.returned { 3 } else { 1 } && !self.record.cleared {
                self.log(Event::Returned { cards: back })?;
            }
        }
        let won = Card::deck().filter(|&card| self.record.won(card).is_some());
        let (won, shuffled) = (won.count(), view.seen.iter().filter(|p| self.record.won(p.card).is_some()).count());
        let is_over = !self.record.has_begun() || self.record.cleared || won == DECK_SIZE;
        if is_over && !view.seen.is_empty() || shuffled > MOST_TAKEN {
            self.log(Event::Game)?;
        }
        let cards: Vec<_> = view.seen.iter().filter(|placed| self.is_new(placed.card)).map(Placed::logged).collect();
        if cards.is_empty() { Ok(()) } else { self.log(Event::Dealt { cards }) }
    }

    pub fn correct(&mut self, correction: Correction) -> Result<Vec<Event>> {
        let event = match correction {
            Correction::NewGame => Event::Game,
            Correction::Players(names) => players(&names)?,
            Correction::Credit(player) => {
                let take = self.record.takes.len();
                (take > 0).then_some(Event::Credit { take, player }).context("No cards have been taken yet")?
            }
        };
        self.log(event)?;
        Ok(std::mem::take(&mut self.events))
    }

    fn is_new(&self, card: Card) -> bool {
        !self.record.table.contains(&card) && self.record.won(card).is_none()
    }

    fn depart(&mut self, event: Event) -> Result<()> {
        self.log(event)?;
        self.gone.retain(|card| self.record.table.contains(card));
        Ok(())
    }

    fn log(&mut self, event: Event) -> Result<()> {
        self.record.fold(&event)?;
        self.events.push(event);
        Ok(())
    }
}

pub fn players(names: &str) -> Result<Event> {
    let names = text::names(names)?;
    ensure!((1..=MOST_PLAYERS).contains(&names.len()), "name from 1 to {MOST_PLAYERS} players, with commas between");
    Ok(Event::Players { names })
}

#[cfg(test)]
mod tests;
