//! A board's games as format 1 inferred them. These rules must never change, or old events would change with them.

use std::ops::Range;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use super::old_rounds::OldPairing;
use crate::games::chess::follow::event::{Change, Correction, Event};
use crate::games::chess::record::Record;
use crate::games::chess::rules::{Ending, GameRecord, Position};
use crate::journal::Entry;

/// A move was settled by its reply, by a result, or by standing this long.
const SETTLING: SignedDuration = SignedDuration::from_secs(3);
const SETTLING_IN_DOUBT: SignedDuration = SignedDuration::from_secs(30);
/// The decoder could think again about so many plies, and a game no longer than this could be a false start.
const REVISABLE: usize = 4;

/// A game as it would have been published.
struct OldGame {
    game: Arc<GameRecord>,
    /// The camera's game has gone another way.
    is_held: bool,
    /// The operator gave its start.
    is_set: bool,
}

#[derive(Default)]
pub struct OldGames {
    record: Record,
    games: Vec<OldGame>,
}

/// What one batch of a log did, besides changing games.
#[derive(Default)]
struct Circumstances {
    time: Timestamp,
    sets_position: bool,
    begins_a_game: bool,
}

impl OldGames {
    pub fn play(&mut self, batch: &[Entry<Event>]) {
        let mut circumstances = Circumstances::default();
        // Each game that the batch changed, and whether a person did it.
        let mut touched: Vec<(Arc<GameRecord>, bool)> = Vec::new();
        for entry in batch {
            let event = entry.game_event();
            let back = if let Some(Event::Edit { back, .. }) = event { *back } else { 0 };
            if let Some(Event::Edit { change: Change::Join { .. }, .. }) = event {
                let absorbed = self.record.games.iter().rev().nth(back.wrapping_sub(1)).map(|game| game.began);
                self.games.retain(|old| Some(old.game.began) != absorbed);
            }
            circumstances.time = entry.time;
            circumstances.sets_position |= matches!(event, Some(Event::Correction(Correction::Position { .. })));
            circumstances.begins_a_game |= matches!(event, Some(Event::Game { .. }));
            if let Ok(Some(_)) = self.record.fold(entry)
                && let Some(game) = self.record.games.iter().rev().nth(back)
            {
                touched.retain(|(other, _)| other.began != game.began);
                touched.push((game.clone(), matches!(event, Some(Event::Edit { .. }))));
            }
        }
        for (game, by_person) in touched {
            self.take(game, by_person, &circumstances);
        }
    }

    fn take(&mut self, game: Arc<GameRecord>, by_person: bool, circumstances: &Circumstances) {
        self.games.pop_if(|old| old.game.moves.is_empty() && old.game.began != game.began);
        let Some(old) = self.games.iter_mut().rfind(|old| old.game.began == game.began) else {
            return self.games.push(OldGame { game, is_held: false, is_set: circumstances.sets_position });
        };
        let is_over = match (&old.game.result, old.game.moves.last()) {
            (Some((_, Ending::Rules)), Some(last)) => last.seen + SETTLING < circumstances.time,
            (result, _) => result.is_some(),
        };
        let settled = settled_plies(&old.game, circumstances.time);
        let shared = old.game.moves.iter().zip(&game.moves).take_while(|(old, new)| old.step == new.step).count();
        let has_signal = matches!(game.result, Some((_, Ending::Kings)));
        let may_shorten = has_signal || circumstances.begins_a_game;
        let is_revision = shared + REVISABLE >= settled && (game.moves.len() >= settled || may_shorten);
        let follows = shared >= settled || settled <= REVISABLE || is_revision && !old.is_held;
        if by_person || follows && !is_over {
            old.game = game;
            old.is_held = false;
        } else if game.moves.is_empty() {
            self.games.push(OldGame { game, is_held: false, is_set: false });
        } else if !is_over {
            old.is_held = !has_signal;
            if has_signal {
                Arc::make_mut(&mut old.game).result = game.result.clone();
            }
        }
    }

    /// The operator's choice, or else the first real game that began within the round.
    pub fn chosen(&self, pairing: &OldPairing, span: &Range<Timestamp>) -> Option<&GameRecord> {
        let is_ruled =
            |old: &&OldGame| Some(old.game.began) == pairing.adopted || old.is_set && span.contains(&old.game.began);
        let is_eligible = |(index, old): &(usize, &OldGame)| {
            let began_within = old.game.moves.first().is_some_and(|first| span.contains(&first.seen));
            began_within && !old.is_set && (old.game.start == Position::default() || *index == 0)
        };
        let is_real =
            |old: &&OldGame| old.game.moves.len() > REVISABLE || old.game.result.is_some() || pairing.result.is_some();
        let mut eligible = self.games.iter().enumerate().filter(is_eligible).map(|(_, old)| old);
        let real = eligible.clone().find(is_real);
        self.games.iter().rfind(is_ruled).or(real).or(eligible.next_back()).map(|old| old.game.as_ref())
    }
}

fn settled_plies(game: &GameRecord, now: Timestamp) -> usize {
    let is_fresh = game.moves.last().is_some_and(|last| {
        let settling = if last.doubt.is_some() { SETTLING_IN_DOUBT } else { SETTLING };
        last.seen + settling > now && game.result.is_none()
    });
    game.legal_plies().min(game.moves.len() - usize::from(is_fresh))
}
