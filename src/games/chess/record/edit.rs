//! Turns a person's orders about any game in a log into events.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Record;
use crate::games::chess::follow::again::{self, Seen};
use crate::games::chess::follow::event::{Change, Correction, Event};
use crate::games::chess::rules::{self, GameRecord, Position, Step, differences};
use crate::journal::{self, Entry, Logged};
use crate::text;

const LONGEST_GAP: usize = 4;
/// Seconds after a game's last move in which its squares may still be read.
const LAST_READINGS: f64 = 2.0;

/// Plies count from 1.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Order {
    /// In place of that ply, or after the last.
    Move {
        ply: usize,
        text: String,
    },
    /// Removes that ply and all after it.
    Cut {
        ply: usize,
    },
    Confirm {
        ply: usize,
    },
    Names {
        white: String,
        black: String,
    },
    Result {
        result: Option<String>,
    },
    Position {
        fen: String,
    },
    /// With the game after it.
    Join,
    /// That ply begins a new game.
    Split {
        ply: usize,
    },
}

/// An order for the game that is `back` before the log's last. `shown` are its moves as the person saw them.
#[derive(Clone, Serialize, Deserialize)]
pub struct Edit {
    pub back: usize,
    pub shown: Vec<String>,
    pub order: Order,
}

pub fn events(record: &Record, log: &Path, Edit { back, shown, order }: &Edit) -> Result<Vec<Event>> {
    if let Order::Position { fen } = order {
        let fen = rules::start_position(fen).map_err(|fault| anyhow!("that {fault}"))?.to_string();
        return Ok(vec![Event::Correction(Correction::Position { fen: fen.clone() }), Event::game(fen)]);
    }
    let index = record.index_back(*back)?;
    let (game, next) = (&record.games[index], record.games.get(index + 1));
    let shown: Vec<Step> = shown.iter().map(|uci| uci.parse()).collect::<Result<_>>()?;
    let before = |ply: usize| shown.get(..ply.wrapping_sub(1)).with_context(|| format!("there is no ply {ply}"));
    let changes = match order {
        Order::Move { ply, text } => {
            let (before, position) = (before(*ply)?, game.start.after_all(before(*ply)?));
            let step = match position.steps_typed_as(text)[..] {
                [step] => step,
                [] => bail!("{text} is not a legal move at {}", position.move_number()),
                _ => bail!("{text} could be several moves: type both squares, as in g1f3"),
            };
            let after = position.after(step);
            // The readings speak of the camera's game, which may have gone on. They say nothing of one that is being
            // held against it.
            let is_followed = game.steps().starts_with(&shown);
            let old = if is_followed { game.steps() } else { shown.clone() };
            let mut later =
                [before.len(), *ply].map(|kept| after.legal_run(old.get(kept..).unwrap_or_default())).to_vec();
            if is_followed {
                let seen = readings(log, game, next.map(|next| next.began))?;
                let line = |time: Timestamp| time.as_microsecond() as usize;
                let began = before.len().checked_sub(1).map_or(game.began, |last| game.moves[last].seen);
                let done = game.moves.get(before.len()).map_or(usize::MAX, |old| line(old.seen));
                later.push(again::decode(&position, step, line(began), done, &seen));
            }
            let merit = |steps: &Vec<Step>| (after.legal_run(steps).len(), std::cmp::Reverse(steps.len()));
            let later = later.into_iter().max_by_key(merit).unwrap_or_default();
            vec![becoming(game, &[before, &[step], &later].concat()), Change::Confirm { ply: *ply }]
        }
        Order::Cut { ply } => vec![becoming(game, before(*ply)?)],
        Order::Confirm { ply } if game.steps().starts_with(&shown) => vec![Change::Confirm { ply: *ply }],
        Order::Confirm { ply } => vec![becoming(game, &shown), Change::Confirm { ply: *ply }],
        Order::Names { white, black } => vec![Change::Names { white: name(white)?, black: name(black)? }],
        Order::Result { result } => vec![Change::Result { result: result.clone() }],
        Order::Split { ply } => vec![Change::Split { ply: *ply }],
        Order::Join => {
            let next = next.context("there is no later game to join it with")?;
            let steps = (0..=LONGEST_GAP).find_map(|plies| bridge(game.position(), next, plies));
            let steps = steps.with_context(|| {
                format!("the next game is over {LONGEST_GAP} plies away: type the missing moves first")
            })?;
            vec![Change::Join { moves: steps.iter().map(Step::to_string).collect() }]
        }
        Order::Position { .. } => Vec::new(),
    };
    Ok(changes.into_iter().map(|change| Event::Edit { back: *back, change }).collect())
}

/// None for one that is left empty.
pub fn name(typed: &str) -> Result<Option<String>> {
    (!typed.trim().is_empty()).then(|| text::name(typed)).transpose()
}

fn becoming(game: &GameRecord, steps: &[Step]) -> Change {
    let shared = game.steps().iter().zip(steps).take_while(|(old, new)| old == new).count();
    Change::Moves { ply: shared + 1, moves: steps[shared..].iter().map(Step::to_string).collect() }
}

/// So many legal plies that lead to the start of a game.
fn bridge(from: &Position, to: &GameRecord, plies: usize) -> Option<Vec<Step>> {
    let apart = differences(from.board(), to.start.board()).count();
    if plies == 0 {
        return (apart == 0 && (to.moves.is_empty() || from.turn() == to.start.turn())).then(Vec::new);
    }
    let steps = if apart <= 2 * plies + 2 { from.legal_steps() } else { Vec::new() };
    steps.into_iter().find_map(|step| Some([vec![step], bridge(&from.after(step), to, plies - 1)?].concat()))
}

fn readings(log: &Path, game: &GameRecord, next: Option<Timestamp>) -> Result<Vec<Seen>> {
    let last = game.moves.last().filter(|_| game.result.is_some() || next.is_some());
    let (mut seen, mut ended_at) = (Vec::new(), None);
    journal::read(log, "chess", |entry: Entry<Event>| {
        ended_at = ended_at.or(last.filter(|last| entry.time > last.seen).map(|last| last.at.unwrap_or(entry.at)));
        let is_within = entry.time >= game.began && next.is_none_or(|next| entry.time < next);
        if let Logged::Game(Event::Evidence { squares }) = &entry.event
            && is_within
            && ended_at.is_none_or(|end| (end..end + LAST_READINGS).contains(&entry.at))
        {
            seen.push(Seen {
                squares: Event::chances(squares)?,
                at: entry.at,
                line: entry.time.as_microsecond() as usize,
            });
        }
        Ok(())
    })?;
    Ok(seen)
}
