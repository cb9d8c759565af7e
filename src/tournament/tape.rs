//! A board's games as a tournament sees them. The camera follows whatever is done to the pieces; a game that has
//! been published may grow and be corrected, but analysis and tidying must not take it apart.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use crate::games::Record as _;
use crate::games::chess::follow::event::{Change, Correction, Event};
use crate::games::chess::record::Record;
use crate::games::chess::rules::{Ending, GameRecord};
use crate::journal::{Entry, Logged};

/// A move is settled by its reply, by a result, or by standing this long.
const SETTLING: SignedDuration = SignedDuration::from_secs(3);
const SETTLING_IN_DOUBT: SignedDuration = SignedDuration::from_secs(30);
/// The decoder may think again about so many plies, and a game no longer than this may have been a false start.
pub const REVISABLE: usize = 4;

#[derive(Clone)]
pub struct Take {
    pub game: Arc<GameRecord>,
    /// The camera's game has gone another way.
    pub is_held: bool,
    /// The operator gave its start.
    pub is_set: bool,
}

#[derive(Default)]
pub struct Tape {
    pub record: Record,
    pub takes: Vec<Take>,
}

pub fn legal_plies(game: &GameRecord) -> usize {
    game.moves.iter().take_while(|played| played.legal).count()
}

pub fn settled_plies(game: &GameRecord, now: Timestamp) -> usize {
    let is_fresh = game.moves.last().is_some_and(|last| {
        last.seen + if last.doubt.is_some() { SETTLING_IN_DOUBT } else { SETTLING } > now && game.result.is_none()
    });
    legal_plies(game).min(game.moves.len() - usize::from(is_fresh))
}

impl Tape {
    /// Entries that were written together have the same time, and are judged together.
    pub fn play(&mut self, entries: &[Entry<Event>]) {
        for batch in entries.chunk_by(|a, b| a.time == b.time) {
            let (mut touched, mut is_set, mut begins_another) = (Vec::new(), false, false);
            for entry in batch {
                let Logged::Game(event) = &entry.event else {
                    drop(self.record.apply(entry));
                    continue;
                };
                let back = if let Event::Edit { back, .. } = event { *back } else { 0 };
                if let Event::Edit { change: Change::Join { .. }, .. } = event {
                    let absorbed = self.record.games.iter().rev().nth(back.wrapping_sub(1)).map(|game| game.began);
                    self.takes.retain(|take| Some(take.game.began) != absorbed);
                }
                is_set |= matches!(event, Event::Correction(Correction::Position { .. }));
                begins_another |= matches!(event, Event::Game { .. });
                // Whoever wrote the log has folded each entry already, so none is refused.
                if let Ok(Some(_)) = self.record.apply(entry)
                    && let Some(game) = self.record.games.iter().rev().nth(back)
                {
                    touched.retain(|(other, _): &(Arc<GameRecord>, _)| other.began != game.began);
                    touched.push((game.clone(), matches!(event, Event::Edit { .. })));
                }
            }
            for (game, by_person) in touched {
                self.take(game, by_person, is_set, begins_another, batch[0].time);
            }
        }
    }

    fn take(&mut self, game: Arc<GameRecord>, by_person: bool, is_set: bool, is_tidied: bool, now: Timestamp) {
        self.takes.pop_if(|take| take.game.moves.is_empty() && take.game.began != game.began);
        let Some(take) = self.takes.iter_mut().rfind(|take| take.game.began == game.began) else {
            return self.takes.push(Take { game, is_held: false, is_set });
        };
        let old = &take.game;
        let is_over = match (&old.result, old.moves.last()) {
            (Some((_, Ending::Rules)), Some(last)) => last.seen + SETTLING < now,
            (result, _) => result.is_some(),
        };
        let settled = settled_plies(old, now);
        let shared = old.moves.iter().zip(&game.moves).take_while(|(old, new)| old.step == new.step).count();
        let has_signal = matches!(game.result, Some((_, Ending::Kings)));
        // The decoder thinks again by giving other moves for as many plies. It only shortens a game when it finds
        // that the last moves were a result being shown, or the pieces being put away.
        let is_revision = shared + REVISABLE >= settled && (game.moves.len() >= settled || has_signal || is_tidied);
        let follows = shared >= settled || settled <= REVISABLE || is_revision && !take.is_held;
        if by_person || follows && !is_over {
            (take.game, take.is_held) = (game, false);
        } else if game.moves.is_empty() {
            self.takes.push(Take { game, is_held: false, is_set: false });
        } else if !is_over {
            take.is_held = !has_signal;
            if has_signal {
                Arc::make_mut(&mut take.game).result = game.result.clone();
            }
        }
    }
}
