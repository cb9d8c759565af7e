//! Decodes the rest of a game again after a correction, from what its log says of each square.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use jiff::Timestamp;

use crate::games::chess::follow::again::{self, Seen};
use crate::games::chess::follow::event::Event;
use crate::games::chess::rules::{GameId, GameRecord, Step};
use crate::journal::{self, Entry};

/// Seconds after a game's last move in which its squares may still be read. Later readings are of the tidying.
const LAST_READINGS: f64 = 2.0;

/// A game as a camera saw it.
#[derive(Clone, Copy)]
pub struct Readings<'a> {
    pub log: &'a Path,
    pub game: &'a GameRecord,
    /// The game after it in the log.
    pub next: Option<GameId>,
}

impl Readings<'_> {
    /// The moves that follow `step`, which takes the place of the game's move at `index`.
    pub fn moves_after(self, index: usize, step: Step) -> Result<Vec<Step>> {
        let (seen, lines) = self.read()?;
        let line_of = |time: Timestamp| lines.get(&time.as_microsecond()).copied();
        let moves = &self.game.moves;
        let began = line_of(index.checked_sub(1).map_or(self.game.began, |last| moves[last].seen)).unwrap_or(0);
        let done = moves.get(index).and_then(|old| line_of(old.seen)).unwrap_or(usize::MAX);
        Ok(again::decode(self.game.position_before(index), step, began, done, &seen))
    }

    /// The game's readings, and the place in the log of each time. The times themselves may be out of order.
    fn read(self) -> Result<(Vec<Seen>, HashMap<i64, usize>)> {
        let has_ended = self.game.result.is_some() || self.next.is_some();
        let last = self.game.moves.last().filter(|_| has_ended);
        let mut seen = Vec::new();
        let mut lines = HashMap::new();
        let mut ended_at = None;
        journal::read(self.log, "chess", |entry: Entry<Event>| {
            let count = lines.len();
            let line = *lines.entry(entry.time.as_microsecond()).or_insert(count);
            let line_of = |time: Timestamp| lines.get(&time.as_microsecond());
            if let Some(last) = last.filter(|last| line_of(last.seen).is_some_and(|&of_last| of_last < line)) {
                ended_at.get_or_insert(last.at.unwrap_or(entry.at));
            }
            let is_within = line_of(self.game.began).is_some() && self.next.and_then(line_of).is_none();
            if let Some(Event::Evidence { squares }) = entry.game_event()
                && is_within
                && ended_at.is_none_or(|end| (end..end + LAST_READINGS).contains(&entry.at))
            {
                seen.push(Seen { squares: Event::chances(squares)?, at: entry.at, line });
            }
            Ok(())
        })?;
        Ok((seen, lines))
    }
}
