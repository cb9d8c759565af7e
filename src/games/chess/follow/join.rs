//! Takes up a game from the picture alone: one already in progress, or one that went on unseen for too long.

use shakmaty::{Bitboard, Board, Color, Square};

use super::Follower;
use super::event::Event;
use super::line::Line;
use super::play::{Moment, Play};
use crate::games::chess::rules::Position;
use crate::games::chess::see::grid::Orientation;
use crate::games::chess::see::photo::{SURE, Verdict};
use crate::games::chess::see::read::{class_of, side_of};

/// A game is lost with this many squares against it, or this many plies unseen in a gap.
const LOST: f32 = 2.8;
const MOST_PLIES_GUESSED: usize = 6;
/// Seconds for which most of the board must be out of sight to make a gap.
const GAP: f64 = 3.0;
/// Seconds of calm before the board is read whole, and before that reading replaces a game without a move.
const READ_AFTER: f64 = 0.5;
const TRUST_AFTER: f64 = 2.0;
/// Runner-up readings are followed too, so that a misread piece is renamed when it moves.
const MOST_READINGS: usize = 8;
const LEAST_CHANCE: f32 = 5e-4;

/// A position read from the picture, followed in silence until it has earned its place in the log.
pub struct Candidate {
    pub play: Play,
    events: Vec<Event>,
    /// It was read surely, and the lost game could have led to it.
    believable: bool,
}

impl Follower {
    /// Anything may have happened between two photos.
    pub(super) fn note_any_gap(&mut self, photo: bool) {
        self.gap |= photo || self.seen_at.iter().filter(|&&seen| self.at - seen > GAP).count() > 32;
    }

    pub(super) fn is_lost(&self) -> bool {
        self.play.as_ref().is_none_or(|play| play.mismatch(&self.evidence) >= LOST || self.guesses_too_much())
    }

    pub(super) fn guesses_too_much(&self) -> bool {
        let unseen = |play: &Play| {
            let line = &play.beam.leader().line;
            line.plies() - line.shared_plies(&play.announced)
        };
        self.gap && self.play.as_ref().is_some_and(|play| unseen(play) > MOST_PLIES_GUESSED)
    }

    /// True once for each state of a calm board that fits no game.
    pub fn take_whole_read(&mut self) -> bool {
        let calm = self.obscured_cells.count() <= 3 && self.at - self.calm_from >= READ_AFTER;
        // What follows a result is analysis or tidying, unless a new game may have begun unseen.
        let finished = !self.gap && self.play.as_ref().is_some_and(|play| play.over);
        calm && !finished && self.candidate.is_none() && self.is_lost() && std::mem::take(&mut self.unread)
    }

    /// The last position of the game that was lost, and how it lay.
    pub fn last_known(&self) -> Option<(&Board, Orientation)> {
        let play = self.play.as_ref().filter(|play| !play.over && play.announced.plies() > 0)?;
        Some((play.announced.board(), play.orientation))
    }

    pub fn consider(&mut self, verdict: &Verdict) {
        let best = verdict.best();
        let firmly_unlike = |play: &Play| {
            let unlike = |cell: &usize| {
                let class = class_of(play.announced.board().piece_at(play.orientation.square(*cell)));
                verdict.chances_on(*cell)[side_of(class)].iter().sum::<f32>() < 1.0 - SURE
            };
            (0..64).filter(unlike).count() >= 3
        };
        if is_being_set_up(&best.board) || !self.play.as_ref().is_none_or(firmly_unlike) {
            return;
        }
        let mut starts = Vec::new();
        for guess in verdict.guesses.iter().take(MOST_READINGS).filter(|guess| guess.chance > LEAST_CHANCE) {
            let positions = [Color::White, Color::Black].map(|turn| Position::seen(guess.board.clone(), turn));
            let legal = positions.into_iter().filter(|position| position.legal().is_some());
            starts.extend(legal.map(|position| (-guess.chance.ln(), guess.orientation, Line::starting_at(position))));
        }
        if starts.first().is_none_or(|start| start.2.board() != &best.board) {
            return;
        }
        let is_doubtful = |cell: &Square| verdict.chances_on(usize::from(*cell)).iter().all(|&chance| chance < SURE);
        let doubtful_cells: Bitboard = Square::ALL.into_iter().filter(is_doubtful).collect();
        let follows =
            self.play.as_ref().is_none_or(|play| play.over || may_follow(play.announced.board(), &best.board));
        let play = Play::from_picture(starts, doubtful_cells);
        let events = vec![play.game_event(&play.announced)];
        self.candidate = Some(Candidate { play, events, believable: follows && doubtful_cells.count() <= 2 });
    }

    /// Follows the candidate, and drops it or puts it in place of the game. `last_word` says that no frame follows.
    pub(super) fn review_candidate(&mut self, last_word: bool, events: &mut Vec<Event>) {
        let (obscured_cells, calm_for) = (self.obscured_cells, self.at - self.calm_from);
        if !self.is_lost() {
            self.gap &= obscured_cells.any() || calm_for < READ_AFTER;
            self.candidate = None;
        }
        let Some(mut candidate) = self.candidate.take() else { return };
        let moment = Moment { evidence: &self.evidence, obscured_cells, calm_for, at: self.at };
        candidate.play.review(&moment, &mut candidate.events);
        let line = candidate.play.announced.clone();
        let astray = line.latest_plies(line.plies()).any(|ply| !ply.legal);
        let mismatch = candidate.play.mismatch(&self.evidence);
        if self.unread && (astray || mismatch >= LOST) {
            return;
        }
        let nothing_to_lose = !self.insists && self.play.as_ref().map_or(!self.resuming, |p| p.announced.plies() == 0);
        let stands = !self.insists && self.gap && candidate.believable && (last_word || calm_for >= TRUST_AFTER);
        let played_on = line.plies() >= if self.gap { 2 } else { 4 } && mismatch < 1.5;
        if !astray && (nothing_to_lose && self.gap || stands || played_on) {
            self.adopt(candidate, events);
        } else {
            self.candidate = Some(candidate);
        }
    }

    fn adopt(&mut self, candidate: Candidate, events: &mut Vec<Event>) {
        self.with_play(|play, moment| play.discount_tidying(moment, events));
        events.extend(candidate.events);
        let (line, doubtful) = (candidate.play.announced.clone(), candidate.play.doubtful_start());
        (self.play, self.resuming, self.insists) = (Some(candidate.play), false, false);
        self.learn(&line, !doubtful);
        self.evidence.set_freshness(0.0);
        events.extend(self.evidence_event((0..64).collect()));
    }
}

/// Nearly every piece is on a square where such a piece starts.
fn is_being_set_up(board: &Board) -> bool {
    let home = (board.white() & Board::new().white()) | (board.black() & Board::new().black());
    let (away, missing) = ((board.occupied() & !home).count(), 32usize.saturating_sub(board.occupied().count()));
    away <= 1 || away <= 3 && missing > away + 2 && home.count() > 3 * away
}

/// Pieces are only ever lost, and pawns never come back.
fn may_follow(earlier: &Board, later: &Board) -> bool {
    Color::ALL.into_iter().all(|side| {
        let counts = |board: &Board| [board.by_color(side), board.by_piece(side.pawn())].map(Bitboard::count);
        counts(later).into_iter().zip(counts(earlier)).all(|(later, earlier)| later <= earlier)
    })
}
