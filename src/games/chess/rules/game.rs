//! One game, with all that is known of each move.

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use shakmaty::Bitboard;

use super::position::{Position, Step};

#[derive(Clone)]
pub struct Played {
    pub step: Step,
    pub san: String,
    pub legal: bool,
    pub after: Position,
    pub doubt: Option<(String, Bitboard)>,
    /// When it was seen, unless that says nothing about thinking time.
    pub at: Option<f64>,
    pub seconds: Option<f64>,
    /// The time of its line in the log.
    pub seen: Timestamp,
}

#[derive(Clone)]
pub struct GameRecord {
    pub start: Position,
    /// For a start that was read from the picture, the squares that may be misread.
    pub doubts_in_picture: Option<Bitboard>,
    pub began: Timestamp,
    pub white: Option<String>,
    pub black: Option<String>,
    pub moves: Vec<Played>,
    pub result: Option<(String, Ending)>,
    pub began_at: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Rules,
    Kings,
    Person,
}

impl Ending {
    pub fn with(self, result: &str) -> Result<(String, Self)> {
        ensure!(["1-0", "0-1", "1/2-1/2"].contains(&result), "{result:?} is not a result");
        Ok((result.into(), self))
    }
}

impl GameRecord {
    pub fn position(&self) -> &Position {
        self.position_before(self.moves.len())
    }

    pub fn position_before(&self, index: usize) -> &Position {
        index.checked_sub(1).map_or(&self.start, |last| &self.moves[last].after)
    }

    pub fn shown_result(&self) -> bool {
        matches!(self.result, Some((_, Ending::Kings | Ending::Person)))
    }

    /// What a reader of the game should know about its start.
    pub fn note(&self) -> Option<String> {
        let names: Vec<String> = self.doubts_in_picture?.into_iter().map(|square| square.to_string()).collect();
        let check = if names.is_empty() { String::new() } else { format!(" Check {}.", names.join(", ")) };
        Some(format!("The position was read from the picture.{check}"))
    }

    /// As in `12... Nf6`.
    pub fn numbered(&self, index: usize) -> String {
        format!("{} {}", self.position_before(index).move_number(), self.moves[index].san)
    }

    pub fn steps(&self) -> Vec<Step> {
        self.moves.iter().map(|played| played.step).collect()
    }

    pub fn index_of(&self, ply: usize) -> Result<usize> {
        ply.checked_sub(1)
            .filter(|&index| index <= self.moves.len())
            .with_context(|| format!("ply {ply} is out of order"))
    }

    pub fn next(&self, step: Step, at: Option<f64>, seen: Timestamp) -> Played {
        let before = self.position();
        let previous = self.moves.last().map_or(self.began_at, |last| last.at);
        Played {
            step,
            san: before.notation(step),
            legal: before.legal_steps().contains(&step),
            after: before.after(step),
            doubt: None,
            at,
            seconds: at.zip(previous).map(|(at, previous)| (at - previous).max(0.0)),
            seen,
        }
    }

    pub fn play(&mut self, step: Step, at: Option<f64>, seen: Timestamp) -> String {
        self.moves.push(self.next(step, at, seen));
        self.result = None;
        self.numbered(self.moves.len() - 1)
    }
}
