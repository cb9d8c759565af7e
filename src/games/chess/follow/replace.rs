//! Puts a position that was read from the picture in place of a game that is lost.

use super::event::Event;
use super::follower::{CALM_BEFORE_WHOLE_READ, Follower};
use super::join::{Candidate, LOST_MISMATCH};
use super::setup;

/// Plies played from the position that prove it a game, after a gap and without one. Pieces that are put back or
/// tidied in plain view often make a legal move or two.
const PROVING_PLIES_AFTER_GAP: usize = 2;
const PROVING_PLIES: usize = 4;
/// Squares that may still disagree with it then: one misread, but not a move's two.
const PROVEN_MISMATCH: f32 = 1.5;
/// A game that needs more unseen plies than this after a gap is lost: their order would be a guess.
const MOST_PLIES_GUESSED: usize = 6;

impl Follower {
    pub(super) fn is_lost(&self) -> bool {
        let Some(game) = &self.game else { return true };
        game.mismatch(&self.state.evidence) >= LOST_MISMATCH || self.guesses_too_much()
    }

    pub(super) fn guesses_too_much(&self) -> bool {
        let Some(game) = self.game.as_ref().filter(|_| self.after_gap) else { return false };
        let guess = game.beam.leader();
        let unseen_plies = guess.line.plies_beyond(&game.announced);
        // Between two photos, several illegal moves may really have been played, and nothing else would show them.
        let is_forced =
            !guess.line.ends_legally(unseen_plies) || setup::leaves_unexplained(&self.state.evidence, guess);
        unseen_plies > MOST_PLIES_GUESSED || unseen_plies > 1 && is_forced && !self.state.is_photo
    }

    /// Follows the candidate, and drops it or puts it in place of the game.
    /// With no move played in it, it must stand for `calm_needed` seconds.
    pub(super) fn review_candidate(&mut self, calm_needed: f64, events: &mut Vec<Event>) {
        if !self.is_lost() {
            self.after_gap &= self.state.obscured_cells.any() || self.state.calm_for() < CALM_BEFORE_WHOLE_READ;
            self.candidate = None;
        }
        let Some(mut candidate) = self.candidate.take() else { return };
        candidate.game.review(&self.state, &mut candidate.events);
        let plies = candidate.game.announced.plies();
        let is_legal = candidate.game.announced.ends_legally(plies);
        let mismatch = candidate.game.mismatch(&self.state.evidence);
        if self.changed_since_whole_read && (!is_legal || mismatch >= LOST_MISMATCH) {
            return;
        }
        let nothing_to_lose = self.game.as_ref().map_or(!self.awaited.goes_on(), |game| game.announced.plies() == 0);
        let has_stood = candidate.is_believable && self.state.calm_for() >= calm_needed;
        let needs_no_moves = self.after_gap && !self.insists && (nothing_to_lose || has_stood);
        let proving_plies = if self.after_gap { PROVING_PLIES_AFTER_GAP } else { PROVING_PLIES };
        let is_proven = plies >= proving_plies && mismatch < PROVEN_MISMATCH;
        if is_legal && (needs_no_moves || is_proven) {
            self.adopt(candidate, events);
        } else {
            self.candidate = Some(candidate);
        }
    }

    fn adopt(&mut self, Candidate { mut game, events: held_back, .. }: Candidate, events: &mut Vec<Event>) {
        self.discount_tidying(events);
        events.extend(held_back);
        self.insists = false;
        game.learn_position(&mut self.state, !game.doubtful_start());
        self.state.evidence.set_freshness(0.0);
        self.follow(game, events);
    }
}
