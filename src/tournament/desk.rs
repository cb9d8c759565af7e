//! The event's own log: rounds, pairings and the operator's rulings. docs/log-format.md describes it.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::plan::{self, Pairing};
use crate::journal::{Entry, Logged};

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Note {
    Round { round: u32 },
    Lichess { round: u32, id: String },
    Pairing { round: u32, board: usize, pairing: Option<Pairing> },
    Names { round: u32, board: usize, white: Option<String>, black: Option<String> },
    Result { round: u32, board: usize, result: Option<String>, plies: usize },
    Adopt { round: u32, board: usize, began: Timestamp },
}

#[derive(Default)]
pub struct Seat {
    /// As the event file has it, and with the operator's names.
    listed: Pairing,
    pub pairing: Pairing,
    /// The operator's, and how many plies the game had then.
    pub result: Option<(String, usize)>,
    pub adopted: Option<Timestamp>,
}

#[derive(Default)]
pub struct Round {
    pub began: Timestamp,
    pub lichess: Option<String>,
    pub seats: BTreeMap<usize, Seat>,
}

#[derive(Default)]
pub struct Desk {
    pub rounds: BTreeMap<u32, Round>,
}

impl Desk {
    pub fn current(&self) -> Option<u32> {
        self.rounds.last_key_value().map(|(number, _)| *number)
    }

    /// From a round's start to the next one's.
    pub fn span(&self, round: u32) -> std::ops::Range<Timestamp> {
        let mut starts = self.rounds.range(round..).map(|(_, round)| round.began);
        starts.next().unwrap_or(Timestamp::MAX)..starts.next().unwrap_or(Timestamp::MAX)
    }

    pub fn apply(&mut self, entry: &Entry<Note>) -> Option<()> {
        let Logged::Game(note) = &entry.event else { return None };
        match note.clone() {
            Note::Round { round } => {
                let round = self.rounds.entry(round).or_default();
                round.began = entry.time;
                // A forfeit stands when a round is started again. A warm-up's result does not.
                for seat in round.seats.values_mut() {
                    (seat.result, seat.adopted) = (seat.result.take().filter(|(_, plies)| *plies == 0), None);
                }
            }
            Note::Lichess { round, id } => self.rounds.get_mut(&round)?.lichess = Some(id),
            Note::Pairing { round, board, pairing: None } => drop(self.rounds.get_mut(&round)?.seats.remove(&board)),
            Note::Pairing { round, board, pairing: Some(listed) } => {
                let seat = self.rounds.get_mut(&round)?.seats.entry(board).or_default();
                let is_renamed = (&seat.listed.white, &seat.listed.black) != (&listed.white, &listed.black);
                let named = if is_renamed { &listed } else { &seat.pairing };
                seat.pairing = Pairing { white: named.white.clone(), black: named.black.clone(), ..listed.clone() };
                seat.listed = listed;
            }
            Note::Names { round, board, white, black } => {
                let pairing = &mut self.seat(round, board)?.pairing;
                (pairing.white, pairing.black) = (white, black);
            }
            Note::Result { round, board, result, plies } => {
                self.seat(round, board)?.result = result.map(|result| (result, plies))
            }
            Note::Adopt { round, board, began } => {
                let seat = self.seat(round, board)?;
                (seat.adopted, seat.result) = (Some(began), None);
            }
        }
        Some(())
    }

    fn seat(&mut self, round: u32, board: usize) -> Option<&mut Seat> {
        self.rounds.get_mut(&round)?.seats.get_mut(&board)
    }

    /// What the event file now says of a round that the log does not. With no pairings, every board plays.
    pub fn news(&self, round: u32, planned: Option<&plan::Round>, boards: usize) -> Vec<Note> {
        let (unplanned, known) = (plan::Round::default(), self.rounds.get(&round));
        let planned = planned.unwrap_or(&unplanned);
        let id = planned.lichess.clone().filter(|id| known.is_none_or(|known| known.lichess.as_ref() != Some(id)));
        let pairing = |board: usize| {
            let listed = known.and_then(|known| known.seats.get(&board)).map(|seat| seat.listed.clone());
            let pairing = match planned.pairings.is_empty() {
                true if known.is_some() => return None,
                true => Some(Pairing::default()),
                false => planned.pairings.get(&board).cloned(),
            };
            (pairing != listed).then_some(Note::Pairing { round, board, pairing })
        };
        id.map(|id| Note::Lichess { round, id }).into_iter().chain((1..=boards).filter_map(pairing)).collect()
    }
}
