//! Decides which game is on the board, and hands it the readings. `begin.rs` and `replace.rs` change games.

use shakmaty::{Bitboard, Board, Color, Square};

use super::board_state::{BoardState, Observation};
use super::event::Event;
use super::evidence::FIRM_CONTRADICTION;
use super::followed::FollowedGame;
use super::gaps::GAP_SECONDS;
use super::join::Candidate;
use super::line::Line;
use super::setup;
use crate::games::chess::rules::{GameRecord, Position};
use crate::games::chess::see::grid::Orientation;
use crate::games::chess::see::learn::Learner;
use crate::games::chess::see::photo::{CellReading, Posterior};
use crate::games::chess::see::read::{self, Reading};

/// In nats. A reading that changes no cost by more than this cannot suggest a move, so no search is spent on it.
const NOTABLE_COST: f32 = 1.0;
/// Seconds of calm before a square is marked as doubtful. Sooner, and the squares of every move would flash.
const CALM_BEFORE_DOUBT: f64 = 1.0;
/// Seconds of calm before the board is read whole. That is slow, so it is not spent on a hand's pause.
pub(super) const CALM_BEFORE_WHOLE_READ: f64 = 0.5;
/// Seconds of calm before a position read from the picture begins a game with no move played in it. Sooner, and a
/// board that is being rearranged would begin one.
const CALM_BEFORE_JOINING: f64 = 2.0;

pub struct Follower {
    pub(super) state: BoardState,
    pub(super) game: Option<FollowedGame>,
    /// What to look for while there is no game.
    pub(super) awaited: Awaited,
    /// A position read from the picture, which may take the game's place.
    pub(super) candidate: Option<Candidate>,
    /// How the last game lay, when it is no longer being followed.
    pub(super) last_orientation: Option<Orientation>,
    /// A person gave the position, so only moves played from another one can overrule it.
    pub(super) insists: bool,
    /// The board has been out of sight since it last fitted the game.
    pub(super) after_gap: bool,
    /// The board has changed since it was last read whole.
    pub(super) changed_since_whole_read: bool,
    pub(super) set_up_check: SetUpCheck,
    looked_twice: bool,
}

/// Of the back ranks before play.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SetUpCheck {
    Done,
    /// One has changed.
    Due,
    /// No move is announced until the slow net has looked.
    NeedsLook,
}

pub(super) enum Awaited {
    /// A game that is not yet in the log.
    New(Line),
    /// The log's last game, which goes on.
    Resumed(Line),
    /// The same, after a person has edited it. `overruled` is the position that had been announced before.
    Edited { line: Line, overruled: Option<Board> },
    /// The log's last game has a result, and its pieces may still be standing.
    Finished(Line),
}

impl Awaited {
    pub fn next_game() -> Self {
        Self::New(Line::default())
    }

    /// What follows a game that the kings or a person have given a result.
    pub fn after_result(line: Line) -> Self {
        // Where the pieces are at home, they are already set up for the next game.
        if *line.board() == Board::new() { Self::next_game() } else { Self::Finished(line) }
    }

    /// The game that is expected to be played next.
    pub fn line(&self) -> Line {
        match self {
            Self::New(line) | Self::Resumed(line) | Self::Edited { line, .. } => line.clone(),
            Self::Finished(_) => Line::default(),
        }
    }

    pub fn goes_on(&self) -> bool {
        matches!(self, Self::Resumed(_) | Self::Edited { .. })
    }
}

impl Follower {
    /// Goes on with the log's last game, unless `start` asks for another.
    pub fn new(start: Option<Position>, logged: Option<&GameRecord>, learner: Learner) -> Self {
        let is_wanted = |game: &&GameRecord| start.as_ref().is_none_or(|fen| fen.to_string() == game.start.to_string());
        let logged = logged.filter(is_wanted);
        Self {
            state: BoardState::new(learner),
            game: None,
            insists: start.is_some() && logged.is_none(),
            awaited: match logged {
                Some(game) if game.shown_result() => Awaited::after_result(Line::of(game)),
                Some(game) => Awaited::Resumed(Line::of(game)),
                None => Awaited::New(Line::starting_at(start.unwrap_or_default())),
            },
            candidate: None,
            last_orientation: None,
            after_gap: true,
            changed_since_whole_read: true,
            set_up_check: SetUpCheck::Done,
            looked_twice: false,
        }
    }

    pub fn orientation(&self) -> Option<Orientation> {
        self.game.as_ref().map(|game| game.orientation)
    }

    pub fn plies(&self) -> usize {
        self.game.as_ref().map_or(0, |game| game.announced.plies())
    }

    pub fn turn(&self) -> Option<Color> {
        self.game.as_ref().map(|game| game.announced.position().turn())
    }

    /// The side to move has pressed the clock, so a hand that rests over the board is no longer making that move.
    pub fn note_press(&mut self) -> Vec<Event> {
        self.state.assume_calm();
        self.conclude()
    }

    /// Whether the last game has a result that stands, so that only setting up the pieces means anything.
    pub fn is_over(&self) -> bool {
        self.game.as_ref().map_or(matches!(self.awaited, Awaited::Finished(_)), |game| game.over)
    }

    pub fn is_playing(&self) -> bool {
        self.game.as_ref().is_some_and(|game| !game.over)
    }

    pub fn is_confused(&self) -> bool {
        self.game.is_none() || self.in_disorder()
    }

    pub fn in_disorder(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.in_disorder(&self.state.evidence))
    }

    pub fn is_covered(&self, reading: &Reading) -> bool {
        read::is_covered(&self.state.learner.chances(reading))
    }

    /// Squares in plain view that do not look as the game says they should.
    pub fn doubtful_squares(&self) -> Bitboard {
        match &self.game {
            Some(game) if !game.over && self.state.is_calm_longer_than(CALM_BEFORE_DOUBT) => {
                self.contradicted(game.announced.board(), game.orientation)
            }
            _ => Bitboard::EMPTY,
        }
    }

    /// The last position of the game that was lost, and how it lay.
    pub fn last_known(&self) -> Option<(&Board, Orientation)> {
        let game = self.game.as_ref().filter(|game| !game.over && game.announced.plies() > 0)?;
        Some((game.announced.board(), game.orientation))
    }

    /// For readings under a newly found grid: roughly how many squares disagree with what is expected,
    /// and how to turn that grid so that its cells are numbered as before.
    pub fn recognise(&self, readings: &[(usize, Reading)]) -> (f32, Orientation) {
        let chances =
            Vec::from_iter(readings.iter().map(|(cell, reading)| (*cell, self.state.learner.chances(reading))));
        match (&self.game, &self.awaited) {
            (Some(game), _) => setup::match_game(&chances, game.beam.leader()),
            (None, Awaited::Finished(line)) => setup::match_awaited(&chances, line.board()),
            (None, awaited) => setup::match_awaited(&chances, awaited.line().board()),
        }
    }

    /// Takes in readings and returns them as an event, after any gap that they end. `conclude` says what they mean.
    pub fn see(&mut self, mut observation: Observation) -> Vec<Event> {
        if let Some(game) = &self.game {
            let squares = game.promotion_squares();
            for (cell, reading) in &mut observation.readings {
                if squares.contains(game.orientation.square(*cell)) {
                    reading.let_pawn_be_any_promotion();
                }
            }
        }
        let gap = self.gap_before(&observation);
        gap.into_iter().chain(self.weigh(observation)).collect()
    }

    /// A covered board is a gap too, but the log has its own event for that.
    fn gap_before(&mut self, observation: &Observation) -> Option<Event> {
        let seconds = observation.at - self.state.at;
        let has_jumped = self.state.shows_a_jump(observation);
        if has_jumped {
            self.state.gaps.note_unknown(observation.at);
            self.after_gap = true;
        }
        let has_stalled = !observation.settled && seconds > GAP_SECONDS;
        (self.is_playing() && (has_jumped || has_stalled))
            .then(|| Event::Gap { seconds: has_stalled.then(|| seconds.round()) })
    }

    fn weigh(&mut self, observation: Observation) -> Option<Event> {
        // Anything may have happened between two photos.
        self.after_gap |= observation.settled || self.state.has_gap_before(observation.at);
        self.looked_twice &= observation.obscured_cells.is_empty();
        let charges = self.state.update(observation);
        if charges.is_empty() {
            return None;
        }
        let is_notable = charges.iter().flat_map(|(_, costs)| costs).any(|cost| cost.abs() > NOTABLE_COST);
        self.changed_since_whole_read |= is_notable;
        let candidate = self.candidate.as_mut().map(|candidate| &mut candidate.game);
        for game in self.game.iter_mut().chain(candidate) {
            game.beam.charge(&charges);
            if game.over {
                continue;
            }
            if is_notable {
                game.beam.search(&self.state.evidence);
            } else {
                game.beam.prune();
            }
        }
        self.note_changes_to_set_up(charges.iter().map(|&(cell, _)| cell));
        let game = self.game.as_ref().filter(|game| !game.over)?;
        Some(self.state.evidence_event(game.orientation, charges.iter().map(|&(cell, _)| cell)))
    }

    /// True once for each photo or each time that hands leave, if what changed makes no clear move.
    pub fn take_second_look(&mut self, is_photo: bool) -> bool {
        let Some(game) = self.game.as_ref().filter(|game| !game.over) else { return false };
        let is_due = is_photo || !self.looked_twice && self.state.is_calm_longer_than(0.0);
        let photo_shows_no_move = is_photo && game.beam.leader().line == game.announced;
        let is_wanted = is_due && (game.is_unclear(&self.state.evidence) || photo_shows_no_move);
        self.looked_twice |= is_wanted;
        is_wanted
    }

    /// True once for each state of a calm board that fits no game. Give the reading to `consider`.
    pub fn take_whole_read(&mut self) -> bool {
        let is_calm = self.state.is_in_plain_view() && self.state.calm_for() >= CALM_BEFORE_WHOLE_READ;
        // What follows a result is analysis or tidying, unless a new game may have begun unseen.
        let is_after_result = !self.after_gap && self.is_over();
        let is_wanted = is_calm && !is_after_result && self.candidate.is_none() && self.is_lost();
        is_wanted && std::mem::take(&mut self.changed_since_whole_read)
    }

    pub fn consider(&mut self, whole_read: &Posterior, cells: Vec<CellReading>) {
        if let Some(candidate) = Candidate::from_picture(whole_read, cells, self.game.as_ref()) {
            self.candidate = Some(candidate);
        }
    }

    pub fn may_promote_soon(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.promotion_squares().any())
    }

    /// The cells in doubt, if the slow net could say more of the start or of a promotion. Give its readings to `look`.
    pub fn wanted_look(&self) -> Option<Vec<usize>> {
        let game = self.game.as_ref()?;
        let may_look =
            game.wants_look(&self.state) && self.state.is_in_plain_view() && self.state.is_calm_longer_than(0.0);
        let doubtful = game.doubtful_start().into_iter().map(|square| game.orientation.cell(square));
        (may_look || self.set_up_check == SetUpCheck::NeedsLook).then(|| doubtful.collect())
    }

    pub fn look(&mut self, cells: Vec<CellReading>) -> Vec<Event> {
        let mut events = Vec::new();
        if self.set_up_check == SetUpCheck::NeedsLook {
            self.look_at_set_up(cells, &mut events);
        } else if let Some(game) = &mut self.game {
            game.look(cells, &self.state, &mut events);
        }
        events
    }

    /// The events that the readings so far make sure.
    pub fn conclude(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        self.look_for_a_game(&mut events);
        self.let_first_mover_be_white(&mut events);
        self.check_set_up();
        self.review_candidate(CALM_BEFORE_JOINING, &mut events);
        self.review_game(&mut events);
        events
    }

    /// The source has ended, so there is nothing more to wait for.
    pub fn finish(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        if self.state.obscured_cells.is_empty() {
            self.state.assume_calm();
            self.review_candidate(0.0, &mut events);
            self.review_game(&mut events);
        }
        if self.in_disorder() {
            self.discount_tidying(&mut events);
        }
        events
    }

    pub(super) fn contradicted(&self, board: &Board, orientation: Orientation) -> Bitboard {
        let contradiction = |square: Square| self.state.evidence.contradiction(board, orientation, square);
        Square::ALL.into_iter().filter(|&square| contradiction(square) > FIRM_CONTRADICTION).collect()
    }

    pub(super) fn discount_tidying(&mut self, events: &mut Vec<Event>) {
        if let Some(game) = &mut self.game {
            game.discount_tidying(&self.state, events);
        }
    }

    fn review_game(&mut self, events: &mut Vec<Event>) {
        // A whole reading may soon do better than the guess.
        let awaits_whole_read = self.guesses_too_much() && (self.changed_since_whole_read || self.candidate.is_some());
        if awaits_whole_read || self.set_up_check == SetUpCheck::NeedsLook {
            return;
        }
        // What was played in a gap is judged as a whole.
        let Some(game) = self.game.as_mut().filter(|_| !self.state.is_catching_up()) else { return };
        let before = events.len();
        game.review(&self.state, events);
        if events[before..].iter().any(|event| matches!(event, Event::Move { .. })) {
            self.insists = false;
            self.state.evidence.age_by_a_move();
            game.learn_from_play(&mut self.state);
        }
    }
}
