//! The games in a log: a fold over its events.

pub mod advise;
pub mod card;
pub mod edit;
pub mod pgn;
pub mod revise;
pub mod uci;

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use shakmaty::{Bitboard, Square};

use super::follow::event::{Event, Hint};
use super::rules::{GameRecord, Position};
use crate::games;
use crate::journal::{Common, Entry, Logged};

#[derive(Clone, Default)]
pub struct Record {
    pub games: Vec<Arc<GameRecord>>,
    players: (Option<String>, Option<String>),
    hint: Option<Hint>,
    timed: bool,
}

impl Record {
    pub fn last_game(&self) -> Option<&GameRecord> {
        self.games.last().map(Arc::as_ref)
    }

    /// The best move in the present position, once it is known.
    pub fn hint(&self) -> Option<&Hint> {
        let game = self.games.last().filter(|game| game.result.is_none())?;
        self.hint.as_ref().filter(|hint| hint.fen == game.position().to_string())
    }

    fn game(&mut self) -> Result<&mut GameRecord> {
        self.games.last_mut().map(Arc::make_mut).context("no game has begun")
    }

    fn begin(&mut self, start: Position, doubts_in_picture: Option<Bitboard>, entry: &Entry<Event>) -> String {
        self.games.pop_if(|game| game.moves.is_empty());
        let from = if start == Position::default() { String::new() } else { format!(" from {start}") };
        let (white, black) = self.players.clone();
        let began_at = self.timed.then_some(entry.at);
        self.games.push(Arc::new(GameRecord {
            start,
            doubts_in_picture,
            began: entry.time,
            white,
            black,
            moves: Vec::new(),
            result: None,
            began_at,
        }));
        let note = self.games.last().and_then(|game| game.note()).map_or(String::new(), |note| format!("\n{note}"));
        format!("Game {}{from}{note}", self.games.len())
    }
}

fn named(squares: &[String]) -> Result<Bitboard> {
    Ok(squares.iter().map(|name| name.parse::<Square>()).collect::<Result<_, _>>()?)
}

impl games::Record<Event> for Record {
    const EXTENSION: &str = "pgn";

    type Repair = games::NoRepair;

    fn apply(&mut self, entry: &Entry<Event>) -> Result<Option<String>> {
        let event = match &entry.event {
            Logged::Game(event) => event,
            Logged::Common(Common::Start { .. } | Common::Copy { .. }) => return Ok(None),
            Logged::Common(Common::Source { photos, .. }) => {
                self.timed = !photos;
                if let Ok(game) = self.game() {
                    game.began_at = None;
                    game.moves.iter_mut().for_each(|played| played.at = None);
                }
                return Ok(None);
            }
        };
        Ok(match event {
            Event::Players { white, black } => {
                self.players = (white.clone().or(self.players.0.take()), black.clone().or(self.players.1.take()));
                if let Some(game) = self.game().ok().filter(|game| game.result.is_none()) {
                    game.white = game.white.take().or(white.clone());
                    game.black = game.black.take().or(black.clone());
                }
                None
            }
            Event::Game { fen, colours_swapped, from_picture, doubtful, .. } => {
                if *colours_swapped {
                    std::mem::swap(&mut self.players.0, &mut self.players.1);
                }
                Some(self.begin(fen.parse()?, from_picture.then_some(named(doubtful)?), entry))
            }
            Event::Move { ply, uci, .. } => {
                let at = self.timed.then_some(entry.at);
                let game = self.game()?;
                ensure!(*ply == game.moves.len() + 1, "ply {ply} is out of order");
                Some(game.play(uci.parse()?, at, entry.time))
            }
            Event::Retract { ply } => {
                let game = self.game()?;
                let first = game.index_of(*ply)?;
                let moves: Vec<String> = (first..game.moves.len()).map(|index| game.numbered(index)).collect();
                game.moves.truncate(first);
                game.result = None;
                Some(format!("Taken back: {}", if moves.is_empty() { "the result".into() } else { moves.join(" ") }))
            }
            Event::Doubt { ply, squares, reason } => {
                let game = self.game()?;
                let index = game.index_of(*ply)?;
                let squares = named(squares)?;
                game.moves.get_mut(index).context("the doubt is about no move")?.doubt =
                    Some((reason.clone(), squares));
                Some(format!("Check {}: {reason}", game.numbered(index)))
            }
            Event::Result { result, by } => {
                self.game()?.result = Some(by.with(result)?);
                Some(format!("Result: {result}"))
            }
            Event::Hint(hint) => {
                self.hint = Some(hint.clone());
                Some(format!("    best: {} {} ({})", hint.fen.parse::<Position>()?.move_number(), hint.san, hint.score))
            }
            Event::Edit { back, change } => Some(self.revise(*back, change, entry.time)?),
            Event::Board { .. } | Event::BoardLost | Event::Evidence { .. } | Event::Correction(_) => None,
        })
    }

    fn export(&self) -> String {
        pgn::write(&self.games)
    }

    fn card(&self) -> serde_json::Value {
        let mut card =
            self.games.last().map_or_else(|| card::with_moves(&Position::default(), &[]), |game| card::of(game));
        card["score"] = serde_json::json!(self.hint().map(|hint| hint.score));
        card
    }
}
