//! A person's corrections to the round on the table.

use anyhow::{Context, Result, bail, ensure};

use super::event::{Correction, Event};
use super::follower::Follower;
use super::round::Laid;
use super::state::{MOST_CARDS, MOST_PLAYERS};
use crate::games::blackjack::rules::card::Card;
use crate::text;

impl Follower {
    pub fn correct(&mut self, correction: Correction) -> Result<Vec<Event>> {
        match correction {
            Correction::Card { hand, place, card } => self.name_card(self.spot(hand)?, place, card)?,
            Correction::Misread(text) => self.rename(&text)?,
            Correction::Double(hand) => {
                let spot = self.players_spot(hand)?;
                ensure!(self.round.spots[spot].cards.len() <= 3, "a hand that is doubled gets only one more card");
                self.round.spots[spot].is_doubled = Some(!self.round.spots[spot].is_doubled());
            }
            Correction::Surrender(hand) => {
                let spot = self.players_spot(hand)?;
                let spot = &mut self.round.spots[spot];
                let is_allowed = self.game.house.surrender && spot.cards.len() == 2 && !spot.is_split;
                ensure!(is_allowed || spot.is_surrendered, "only the first two cards, where the house rules allow it");
                spot.is_surrendered = !spot.is_surrendered;
            }
            Correction::Count(text) => {
                let said = text.trim().replace('−', "-").parse().ok().context("give the count as in 3, +3 or -2")?;
                self.log(Event::Count { said, running: self.game.running_count() })?;
            }
            Correction::Shuffled => self.log(Event::Shuffled)?,
            Correction::NextRound => self.end_round()?,
            Correction::Players(names) => self.log(players_event(&names)?)?,
            Correction::NewGame => {
                if self.game.shown.is_some() {
                    self.end_round()?;
                }
                self.log(Event::Game)?;
            }
        }
        self.log_cards()?;
        Ok(self.take_events())
    }

    fn spot(&self, hand: usize) -> Result<usize> {
        let spot = self.round.order().get(hand).copied();
        spot.filter(|_| self.game.shown.is_some()).context("there is no such hand on the table")
    }

    fn players_spot(&self, hand: usize) -> Result<usize> {
        ensure!(hand > 0, "the dealer has no choice");
        self.spot(hand)
    }

    fn name_card(&mut self, spot: usize, place: usize, card: Option<Card>) -> Result<()> {
        let cards = &mut self.round.spots[spot].cards;
        match (cards.get_mut(place), card) {
            (Some(laid), Some(card)) => laid.name(card),
            (Some(_), None) => self.take_out(spot, place),
            (None, Some(card)) => {
                ensure!(cards.len() < MOST_CARDS, "no hand holds so many cards");
                cards.push(Laid::told(card, self.at));
            }
            (None, None) => bail!("there is no such card on the table"),
        }
        Ok(())
    }

    /// Of two with that name, the less sure is meant.
    fn rename(&mut self, text: &str) -> Result<()> {
        let words = Vec::from_iter(text.split([' ', ',']).filter(|word| !word.is_empty()));
        let [read, .., truth] = words[..] else { bail!("give the card as it was read and as it is, as in KS KC") };
        let (read, truth): (Card, Card) = (read.parse()?, truth.parse()?);
        let named = self.round.cards_mut().filter(|laid| laid.card == read);
        let laid = named.min_by(|a, b| a.confidence.total_cmp(&b.confidence));
        let laid = laid.with_context(|| format!("no {read} is on the table"))?;
        laid.name(truth);
        Ok(())
    }
}

/// From names with commas between.
pub fn players_event(names: &str) -> Result<Event> {
    Ok(Event::Players { names: text::players(names, MOST_PLAYERS)? })
}
