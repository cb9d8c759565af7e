//! The one game that a pairing publishes.

use std::ops::Range;
use std::sync::Arc;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::desk::Seat;
use super::plan::{Pairing, Setup};
use super::tape::{self, REVISABLE, Take, Tape};
use crate::games::chess::follow::event::Score;
use crate::games::chess::record::{card, pgn};
use crate::games::chess::rules::{GameRecord, Played, Position};

#[derive(Clone)]
pub struct Sheet {
    pub round: u32,
    pub board: usize,
    pub pairing: Pairing,
    pub result: Option<String>,
    pub take: Option<Take>,
    /// How many of its moves the pages show, and how many of those go into PGN.
    pub plies: usize,
    pub settled: usize,
    pub score: Option<Score>,
    span: Range<Timestamp>,
}

fn first_move_within(take: &Take, span: &Range<Timestamp>) -> bool {
    take.game.moves.first().is_some_and(|first| span.contains(&first.seen))
}

/// The operator's choice, or else the first real game that began within the round.
fn chosen<'a>(tape: &'a Tape, seat: &Seat, span: &Range<Timestamp>) -> Option<&'a Take> {
    let ruled = tape
        .takes
        .iter()
        .rfind(|take| Some(take.game.began) == seat.adopted || take.is_set && span.contains(&take.game.began));
    // A game that was joined in the middle may be analysis, unless the camera has seen nothing before it.
    let is_eligible = |(index, take): &(usize, &Take)| {
        first_move_within(take, span) && !take.is_set && (take.game.start == Position::default() || *index == 0)
    };
    let mut eligible = tape.takes.iter().enumerate().filter(is_eligible).map(|(_, take)| take);
    let real = eligible
        .clone()
        .find(|take| take.game.moves.len() > REVISABLE || take.game.result.is_some() || seat.result.is_some());
    ruled.or(real).or(eligible.next_back())
}

impl Sheet {
    pub fn new(round: u32, board: usize, seat: &Seat, tape: &Tape, span: Range<Timestamp>, now: Timestamp) -> Self {
        let take = chosen(tape, seat, &span).cloned();
        let game = take.as_ref().map(|take| &*take.game);
        let (legal, settled) = game.map_or((0, 0), |game| (tape::legal_plies(game), tape::settled_plies(game, now)));
        let seen = game.filter(|game| legal == game.moves.len()).and_then(|game| Some(game.result.clone()?.0));
        let (result, plies, settled) = match &seat.result {
            Some((result, plies)) => (Some(result.clone()), legal.min(*plies), legal.min(*plies)),
            None => (seen.or(seat.pairing.result.clone()), legal, settled),
        };
        Self { round, board, pairing: seat.pairing.clone(), result, take, plies, settled, score: None, span }
    }

    pub fn game(&self) -> Option<&Arc<GameRecord>> {
        self.take.as_ref().map(|take| &take.game)
    }

    pub fn looks_as(&self, other: &Self) -> bool {
        let facts =
            |sheet: &Self| (sheet.game().map(Arc::as_ptr), sheet.plies, sheet.settled, sheet.score, sheet.span.start);
        facts(self) == facts(other) && (&self.pairing, &self.result) == (&other.pairing, &other.result)
    }

    fn start(&self) -> Position {
        self.game().map(|game| game.start.clone()).unwrap_or_default()
    }

    pub fn moves(&self, plies: usize) -> &[Played] {
        self.game().map_or(&[], |game| &game.moves[..plies])
    }

    pub fn position(&self) -> Position {
        self.moves(self.plies).last().map_or_else(|| self.start(), |last| last.after.clone())
    }

    pub fn card(&self, plies: usize) -> Value {
        let mut card = card::with_moves(&self.start(), self.moves(plies));
        let Pairing { white, black, white_elo, black_elo, .. } = &self.pairing;
        let facts = json!({
            "round": self.round, "board": self.board, "result": self.result, "score": self.score,
            "white": white, "black": black, "white_elo": white_elo, "black_elo": black_elo,
        });
        card.as_object_mut().zip(facts.as_object()).into_iter().for_each(|(card, facts)| card.extend(facts.clone()));
        card
    }

    /// Lichess matches games by their tags, so only the result and what the organiser changes may vary.
    pub fn pgn(&self, setup: &Setup) -> String {
        let Pairing { white, black, white_elo, black_elo, .. } = &self.pairing;
        let round = format!("{}.{}", self.round, self.board);
        let id = format!("{:08x}", crc32fast::hash(format!("{} {round}", setup.name).as_bytes()));
        let tags = [
            ("Event", Some(setup.name.clone())),
            ("Site", setup.site.clone()),
            ("Date", Some(self.span.start.to_zoned(TimeZone::system()).strftime("%Y.%m.%d").to_string())),
            ("Round", Some(round)),
            ("White", white.clone()),
            ("Black", black.clone()),
            ("Result", self.result.clone()),
            ("Board", Some(self.board.to_string())),
            ("GameId", Some(id)),
            ("WhiteElo", white_elo.map(|elo| elo.to_string())),
            ("BlackElo", black_elo.map(|elo| elo.to_string())),
        ];
        pgn::one(tags, &pgn::Part { start: &self.start(), legal: self.moves(self.settled), illegal: &[], note: None })
    }

    /// A game on the board that is not this pairing's, and that the operator may publish instead.
    pub fn rival<'a>(&self, tape: &'a Tape) -> Option<&'a Take> {
        let is_other = |take: &&Take| self.game().is_none_or(|game| !Arc::ptr_eq(game, &take.game));
        let is_timely = |take: &&Take| take.game.moves.last().is_some_and(|last| self.span.contains(&last.seen));
        tape.takes.last().filter(is_other).filter(is_timely)
    }

    /// What the operator must decide.
    pub fn alert(&self, tape: &Tape) -> Option<String> {
        let (game, last) = (self.game(), tape.takes.last()?);
        let illegal = game.and_then(|game| game.moves.get(tape::legal_plies(game)));
        Some(match &self.take {
            _ if self.result.is_some() => return None,
            _ if let Some(played) = illegal => {
                format!("Illegal move {}. The game is held before it: have it taken back, or correct it", played.san)
            }
            None if self.rival(tape).is_some() => {
                "The game on the board began before the round or was joined late, so it is not published".into()
            }
            None => return None,
            Some(take) if take.is_held => {
                "Moves were taken back, so the game is held. Enter its result, or follow the board".into()
            }
            Some(take) if Arc::ptr_eq(&take.game, &last.game) || take.game.moves.len() <= REVISABLE => return None,
            Some(_) if last.game.start == Position::default() => {
                "The pieces were set up again. Enter the result".into()
            }
            Some(_) => {
                "The camera lost the game and read the board afresh. Join the two parts, or enter the result".into()
            }
        })
    }
}
