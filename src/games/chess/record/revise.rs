//! Folds a person's edits into the record.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use shakmaty::Bitboard;

use super::Record;
use crate::games::chess::follow::event::Change;
use crate::games::chess::rules::{Ending, GameRecord, Played, Step};

const INFERRED: &str = "worked out after a correction";

impl Record {
    pub fn index_back(&self, back: usize) -> Result<usize> {
        self.games.len().checked_sub(back.saturating_add(1)).context("no such game has begun")
    }

    /// Returns a line for the user.
    pub(super) fn revise(&mut self, back: usize, change: &Change, time: Timestamp) -> Result<String> {
        let (index, steps) = (self.index_back(back)?, |moves: &[String]| {
            moves.iter().map(|uci| uci.parse()).collect::<Result<Vec<Step>>>()
        });
        let mut game = (*self.games[index]).clone();
        match change {
            Change::Moves { ply, moves } => {
                let old = game.moves.split_off(game.index_of(*ply)?);
                let result = game.result.take().filter(|(_, by)| *by != Ending::Rules);
                game.extend(&steps(moves)?, &old, time);
                game.result = game.position().outcome().map(|outcome| (outcome.to_string(), Ending::Rules)).or(result);
            }
            Change::Confirm { ply } => {
                game.moves.get_mut(ply.wrapping_sub(1)).context("there is no such move")?.doubt = None
            }
            Change::Names { white, black } => (game.white, game.black) = (white.clone(), black.clone()),
            Change::Result { result } => {
                game.result = result.as_deref().map(|result| Ending::Person.with(result)).transpose()?
            }
            Change::Join { moves } => {
                ensure!(back > 0, "there is no later game to join it with");
                let next = self.games.remove(index + 1);
                game.extend(&steps(moves)?, &[], next.began);
                game.extend(&next.steps(), &next.moves, time);
                game.result = next.result.clone();
            }
            Change::Split { ply } => {
                ensure!((2..=game.moves.len()).contains(ply), "a new game must begin at a move after the first");
                let moves = game.moves.split_off(ply - 1);
                let (start, began) = (game.position().clone(), moves[0].seen);
                let later = GameRecord {
                    start,
                    began,
                    moves,
                    result: game.result.take(),
                    doubts_in_picture: None,
                    ..game.clone()
                };
                self.games.insert(index + 1, Arc::new(later));
            }
        }
        self.games[index] = Arc::new(game);
        Ok(format!("Game {} was edited", index + 1))
    }
}

impl GameRecord {
    /// A step that was among the `old` moves, at about the same place, keeps its times and its picture.
    fn extend(&mut self, steps: &[Step], old: &[Played], time: Timestamp) {
        for (index, &step) in steps.iter().enumerate() {
            let near = old.iter().enumerate().filter(|(place, old)| old.step == step && place.abs_diff(index) <= 2);
            let same = near.min_by_key(|(place, _)| place.abs_diff(index)).map(|(_, old)| old);
            let like = same.or(old.get(index));
            let mut played = self.next(step, like.and_then(|old| old.at), like.map_or(time, |old| old.seen));
            played.seconds = like.and_then(|old| old.seconds);
            played.doubt = match same {
                Some(old) if old.legal == played.legal => old.doubt.clone(),
                Some(_) if played.legal => None,
                _ => Some((
                    if played.legal { INFERRED } else { "illegal move" }.into(),
                    Bitboard::from_iter([step.from, step.to]),
                )),
            };
            self.moves.push(played);
        }
    }
}
