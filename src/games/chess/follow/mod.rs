//! Turns readings of cells into games.

pub mod again;
mod beam;
mod correct;
pub mod event;
mod evidence;
mod join;
mod line;
mod play;
mod recognise;
mod search;
#[cfg(test)]
mod tests;
pub mod watch;

use shakmaty::{Bitboard, Board, Rank, Square};

use self::event::Event;
use self::evidence::Evidence;
use self::join::Candidate;
use self::line::Line;
use self::play::{Moment, Play};
use super::see::grid::Orientation;
use super::see::learn::Learner;
use super::see::read::{COVERED, Reading};
use crate::games::chess::rules::{GameRecord, Position, differences};

/// Seconds after which a hand that rests on the board no longer holds up decisions.
const RESTING_HAND: f64 = 1.5;
const FIRST_FRESHNESS: f32 = 0.6;

pub struct View {
    /// Only cells that have changed and are not covered.
    pub readings: Vec<(usize, Reading)>,
    pub obscured_cells: Bitboard,
    pub at: f64,
    pub settled: bool,
}

pub struct Follower {
    learner: Learner,
    /// Each cell's latest reading, and whether it has been learnt from.
    readings: Vec<Option<(Reading, bool)>>,
    evidence: Evidence,
    obscured_cells: Bitboard,
    /// When each cell was last in plain view.
    seen_at: [f64; 64],
    calm_from: f64,
    looked_twice: bool,
    at: f64,
    /// What to look for while there is no game.
    awaited: Line,
    resuming: bool,
    /// How the last game lay, when it is no longer being followed.
    last_orientation: Option<Orientation>,
    play: Option<Play>,
    candidate: Option<Candidate>,
    /// The user named the start, so only moves played from another position can overrule it.
    insists: bool,
    /// The board has been out of sight since it last fitted the game.
    gap: bool,
    /// The board has changed since it was last read whole.
    unread: bool,
    /// How much the first sight of a game may say that moves have been played in it.
    first_freshness: f32,
}

impl Follower {
    /// Goes on with an unfinished game, unless `start` asks for another.
    pub fn new(start: Option<Position>, logged: Option<&GameRecord>, learner: Learner) -> Self {
        let same = |game: &&GameRecord| start.as_ref().is_none_or(|start| start.to_string() == game.start.to_string());
        let logged = logged.filter(same);
        let insists = start.is_some() && logged.is_none();
        let awaited = match logged {
            Some(game) if game.shown_result() => Line::starting_at(Position::default()),
            Some(game) => game.moves.iter().fold(Line::starting_at(game.start.clone()), |l, m| l.then(m.step, m.legal)),
            None => Line::starting_at(start.unwrap_or_default()),
        };
        Self {
            learner,
            readings: vec![None; 64],
            evidence: Evidence::default(),
            obscured_cells: Bitboard::FULL,
            seen_at: [0.0; 64],
            calm_from: 0.0,
            looked_twice: false,
            at: 0.0,
            awaited,
            resuming: logged.is_some_and(|game| !game.shown_result()),
            last_orientation: None,
            play: None,
            candidate: None,
            insists,
            gap: true,
            unread: true,
            first_freshness: FIRST_FRESHNESS,
        }
    }

    /// Goes on with a game as a person has edited it, against whatever the camera saw before.
    pub fn edited(&mut self, game: Option<&GameRecord>) {
        *self = Self { first_freshness: 0.0, ..Self::new(None, game, std::mem::take(&mut self.learner)) };
    }

    pub fn orientation(&self) -> Option<Orientation> {
        self.play.as_ref().map(|play| play.orientation)
    }

    pub fn plies(&self) -> usize {
        self.play.as_ref().map_or(0, |play| play.announced.plies())
    }

    /// True once for each photo or each time that hands leave, if what changed makes no clear move.
    pub fn take_second_look(&mut self, photo: bool) -> bool {
        let puzzled = |play: &Play| {
            let leader = play.beam.leader();
            let unexplained = self.evidence.fresh_mismatch(leader.line.board(), leader.orientation) > 0.6;
            let unsure = play.beam.chance(|line| line.board() == leader.line.board()) < 0.95;
            !play.over && (unexplained || unsure || photo && leader.line == play.announced)
        };
        let due = photo || !self.looked_twice && self.at > self.calm_from;
        let wanted = due && self.play.as_ref().is_some_and(puzzled);
        self.looked_twice |= wanted;
        wanted
    }

    pub fn is_confused(&self) -> bool {
        self.play.is_none() || self.in_disorder()
    }

    pub fn in_disorder(&self) -> bool {
        self.play.as_ref().is_some_and(|play| play.in_disorder(&self.evidence))
    }

    pub fn chances(&self, reading: &Reading) -> super::see::learn::Chances {
        self.learner.chances(reading)
    }

    pub fn is_covered(&self, reading: &Reading) -> bool {
        self.chances(reading)[COVERED] > 0.5
    }

    /// Squares in plain view that do not look as the game says they should.
    pub fn doubtful_squares(&self) -> Bitboard {
        let Some(play) = self.play.as_ref().filter(|play| !play.over && self.at > self.calm_from + 1.0) else {
            return Bitboard::EMPTY;
        };
        let doubtful =
            |&square: &Square| self.evidence.contradiction(play.announced.board(), play.orientation, square) > 0.7;
        Square::ALL.into_iter().filter(doubtful).collect()
    }

    /// For readings under a newly found grid: roughly how many squares disagree with what is expected,
    /// and how to turn that grid so that its cells are numbered as before.
    pub fn recognise(&self, readings: &[(usize, Reading)]) -> (f32, Orientation) {
        let evidence_under = |turn: Orientation| {
            let mut evidence = Evidence::default();
            for (cell, reading) in readings {
                evidence.reinterpret(turn.square(*cell).into(), &self.chances(reading));
            }
            evidence
        };
        let as_found = evidence_under(Orientation::default());
        let set_up = |board: &Board| (recognise::fit(&as_found, board, false).misplaced, Orientation::default());
        let mut options = vec![set_up(&Board::new())];
        match &self.play {
            None => options.push(set_up(self.awaited.board())),
            Some(play) => {
                // A game that has barely begun must not be mistaken for a new one the other way round.
                options[0].0 += 4.0;
                let leader = play.beam.leader();
                options.extend(Orientation::all().filter(|turn| turn.keeps_colours()).map(|turn| {
                    let mismatch = evidence_under(turn).mismatch(leader.line.board(), leader.orientation);
                    (mismatch + if turn.mirrored { 3.0 } else { 0.0 }, turn)
                }));
            }
        }
        options.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    }

    /// Takes in readings and returns them as an event. `conclude` then says what they mean.
    pub fn see(&mut self, view: View) -> Option<Event> {
        let changed = !view.readings.is_empty();
        self.at = view.at;
        self.note_any_gap(view.settled);
        self.looked_twice &= view.obscured_cells.is_empty();
        let cells: Vec<usize> = view.readings.iter().map(|reading| reading.0).collect();
        let mut telling = false;
        for (cell, reading) in view.readings {
            // What a photo shows anew happened after all that the photo before showed.
            let hidden_since = self.seen_at[cell] + if view.settled { 0.5 } else { 0.0 };
            let costs = self.evidence.replace(cell, &self.learner.chances(&reading), hidden_since, view.at);
            let candidate = self.candidate.as_mut().map(|candidate| &mut candidate.play);
            self.play.iter_mut().chain(candidate).for_each(|play| play.beam.charge(cell, &costs));
            self.readings[cell] = Some((reading, false));
            telling |= costs.iter().any(|cost| cost.abs() > 1.0);
        }
        if view.settled {
            self.calm_from = view.at - if view.obscured_cells.count() > 3 { 0.0 } else { 1.0 };
        } else if view.obscured_cells != self.obscured_cells || cells.iter().any(|&cell| self.evidence.is_new(cell)) {
            self.calm_from = view.at + if view.obscured_cells.any() { RESTING_HAND } else { 0.0 };
        }
        self.obscured_cells = view.obscured_cells;
        (!view.obscured_cells).into_iter().for_each(|cell| self.seen_at[usize::from(cell)] = view.at);
        self.unread |= telling;
        let candidate = self.candidate.as_mut().map(|candidate| &mut candidate.play);
        for play in self.play.iter_mut().chain(candidate).filter(|play| changed && !play.over) {
            if telling { play.beam.search(&self.evidence) } else { play.beam.prune() }
        }
        self.play.as_ref().filter(|play| changed && !play.over)?;
        self.evidence_event(cells)
    }

    pub fn conclude(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        self.look_for_a_game(&mut events);
        self.review_candidate(false, &mut events);
        self.review(&mut events);
        events
    }

    /// The source has ended, so there is nothing more to wait for.
    pub fn finish(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        if self.obscured_cells.is_empty() {
            self.calm_from = self.calm_from.min(self.at - 1.0);
            self.review_candidate(true, &mut events);
            self.review(&mut events);
        }
        if self.in_disorder() {
            self.with_play(|play, moment| play.discount_tidying(moment, &mut events));
        }
        events
    }

    fn with_play(&mut self, act: impl FnOnce(&mut Play, &Moment)) {
        let (obscured_cells, calm_for) = (self.obscured_cells, self.at - self.calm_from);
        if let Some(play) = &mut self.play {
            act(play, &Moment { evidence: &self.evidence, obscured_cells, calm_for, at: self.at });
        }
    }

    fn review(&mut self, events: &mut Vec<Event>) {
        if self.guesses_too_much() && (self.unread || self.candidate.is_some()) {
            return;
        }
        let before = events.len();
        self.with_play(|play, moment| play.review(moment, events));
        let is_move = |event: &Event| matches!(event, Event::Move { .. });
        if events[before..].iter().any(is_move) {
            self.insists = false;
            self.evidence.age_by_a_move();
            self.learn_from_play();
        }
    }

    fn look_for_a_game(&mut self, events: &mut Vec<Event>) {
        let start = Line::starting_at(Position::default());
        let mirrored = self.orientation().or(self.last_orientation).is_some_and(|orientation| orientation.mirrored);
        let fresh = recognise::fit(&self.evidence, start.board(), mirrored);
        let Some(play) = &self.play else {
            let awaited = recognise::fit(&self.evidence, self.awaited.board(), mirrored);
            // Allows for a few moves made before we looked, and for a set not yet learnt.
            let allowed = (0.25 * self.awaited.board().occupied().count() as f32).max(2.5) + f32::from(self.resuming);
            if awaited.misplaced <= allowed && awaited.misplaced < fresh.misplaced + 2.5 {
                self.begin(self.awaited.clone(), &awaited.orientations, events);
            } else if fresh.misplaced <= 4.5 {
                self.resuming = false;
                self.begin(start, &fresh.orientations, events);
            }
            return;
        };
        let mismatch = self.evidence.mismatch(start.board(), fresh.orientations[0].1);
        let game_mismatch = play.mismatch(&self.evidence);
        // From a low camera a few squares always look wrong, so hands at rest must show that the setting up is done.
        let roughly_set_up = mismatch < 7.0 && game_mismatch > mismatch + 8.0 && self.at > self.calm_from + 0.6;
        if roughly_set_up || mismatch < 2.5 && game_mismatch > mismatch + if play.over { 0.0 } else { 3.0 } {
            self.with_play(|play, moment| play.discount_tidying(moment, events));
            self.begin(start, &fresh.orientations, events);
        }
    }

    fn begin(&mut self, line: Line, orientations: &[(f32, Orientation)], events: &mut Vec<Event>) {
        let play = Play::new(line.clone(), orientations);
        if !std::mem::take(&mut self.resuming) {
            // The players keep their seats, so White at the other end means that they have swapped colours.
            let turned = |last: Orientation| last.square(play.orientation.cell(Square::E1)).rank() == Rank::Eighth;
            let colours_swapped = self.orientation().or(self.last_orientation).is_some_and(turned);
            events.push(Event::Game {
                fen: line.position().to_string(),
                colours_swapped,
                from_picture: false,
                doubtful: Vec::new(),
                picture: None,
            });
        }
        (self.play, self.candidate) = (Some(play), None);
        self.learn(&line, Bitboard::FULL);
        self.evidence.set_freshness(std::mem::replace(&mut self.first_freshness, FIRST_FRESHNESS));
        self.play.iter_mut().for_each(|play| play.beam.search(&self.evidence));
        events.extend(self.evidence_event((0..64).collect()));
    }

    /// Learns from the squares that no likely game has touched lately.
    fn learn_from_play(&mut self) {
        let Some(play) = &self.play else { return };
        let Some(earlier) =
            play.announced.backwards().nth(2).filter(|line| play.beam.chance(|other| other.begins_with(line)) > 0.9)
        else {
            return;
        };
        let later = play.beam.leader().line.backwards().take_while(|line| line.plies() > earlier.plies());
        let touched = later.fold(Bitboard::EMPTY, |all, line| all | differences(line.board(), earlier.board()));
        let board = earlier.board();
        let promoted = earlier.latest_plies(6).filter(|ply| ply.step.promotion.is_some()).map(|ply| ply.step.to);
        let suspect =
            Square::ALL.into_iter().filter(|&s| self.evidence.fresh_contradiction(board, play.orientation, s) > 0.6);
        let known = !(touched | promoted.chain(suspect).collect::<Bitboard>());
        self.learn(&earlier.clone(), known);
    }

    fn learn(&mut self, line: &Line, squares: Bitboard) {
        let Some(play) = &mut self.play else { return };
        self.learner.learn(squares.into_iter().filter_map(|square| {
            let (reading, learnt) = self.readings[play.orientation.cell(square)].as_mut()?;
            line.board()
                .piece_at(square)
                .filter(|_| !std::mem::replace(learnt, true))
                .map(|piece| (reading.clone(), piece))
        }));
        for (cell, reading) in self.readings.iter().enumerate() {
            if let Some((reading, _)) = reading {
                play.beam.charge(cell, &self.evidence.reinterpret(cell, &self.learner.chances(reading)));
            }
        }
        play.beam.prune();
    }

    fn evidence_event(&self, cells: Vec<usize>) -> Option<Event> {
        let orientation = self.orientation()?;
        let seen = |cell: usize| Some((orientation.square(cell), self.chances(&self.readings[cell].as_ref()?.0)));
        Some(Event::evidence(cells.into_iter().filter_map(seen)))
    }
}
