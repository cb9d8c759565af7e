//! Begins a game when the pieces are set up for one, and takes up one that is in the log.

use shakmaty::{Bitboard, Board, Rank, Square};

use super::event::Event;
use super::followed::FollowedGame;
use super::follower::{Awaited, Follower, SetUpCheck};
use super::line::Line;
use super::setup;
use crate::games::chess::see::grid::Orientation;

/// The freshness of all cells when a game begins: enough to find moves made before we looked, and too little for a
/// few misread squares to pass for one.
const FIRST_FRESHNESS: f32 = 0.6;

impl Follower {
    /// Begins a game if the pieces stand as they should for one.
    pub(super) fn look_for_a_game(&mut self, events: &mut Vec<Event>) {
        let mirrored = self.orientation().or(self.last_orientation).is_some_and(|orientation| orientation.mirrored);
        let evidence = &self.state.evidence;
        let start = setup::fit(evidence, &Board::new(), mirrored);
        if let Some(game) = &self.game {
            if setup::is_set_up_again(&start, game, &self.state) {
                self.discount_tidying(events);
                self.begin(Line::default(), &start.orientations, events);
            }
            return;
        }
        if let Awaited::Finished(line) = &self.awaited {
            let last = setup::fit(evidence, line.board(), mirrored);
            if last.misplaced <= setup::allowance(line.board(), true) && last.misplaced < start.misplaced {
                return self.take_up_finished(line.clone(), &last.orientations);
            }
        }
        let line = self.awaited.line();
        let awaited = setup::fit(evidence, line.board(), mirrored);
        let is_near = awaited.misplaced <= setup::allowance(line.board(), self.awaited.goes_on());
        if is_near && awaited.misplaced < start.misplaced + setup::AWAITED_LEAD {
            match &self.awaited {
                Awaited::New(_) | Awaited::Finished(_) => self.begin(line, &awaited.orientations, events),
                Awaited::Resumed(_) => self.take_up(FollowedGame::new(line, &awaited.orientations), events),
                Awaited::Edited { overruled, .. } => {
                    self.take_up_edited(line, overruled.clone(), &awaited.orientations, events);
                }
            }
        } else if start.misplaced <= setup::MOST_MISPLACED_AT_START {
            self.begin(Line::default(), &start.orientations, events);
        }
    }

    /// Logs a new game, and follows it.
    pub(super) fn begin(&mut self, line: Line, orientations: &[(f32, Orientation)], events: &mut Vec<Event>) {
        let game = FollowedGame::new(line, orientations);
        // The players keep their seats, so White at the other end means that they have swapped colours.
        let is_turned = |last: Orientation| last.square(game.orientation.cell(Square::E1)).rank() == Rank::Eighth;
        events.push(Event::Game {
            fen: game.announced.position().to_string(),
            colours_swapped: self.orientation().or(self.last_orientation).is_some_and(is_turned),
            from_picture: false,
            doubtful: Vec::new(),
            picture: None,
            corners: None,
        });
        self.take_up(game, events);
        self.set_up_check = SetUpCheck::Due;
    }

    /// Follows a game that is in the log, and looks for moves that were made before we saw it.
    pub(super) fn take_up(&mut self, mut game: FollowedGame, events: &mut Vec<Event>) {
        let promoted = game.reopen_last_moves(&self.state.evidence);
        game.learn_position(&mut self.state, !promoted);
        if !self.state.is_photo {
            self.state.gaps.note_unknown(self.state.at);
        }
        self.state.evidence.set_freshness(FIRST_FRESHNESS);
        // The squares of the last move count as if it had just been seen, so that the rest of a castling can follow.
        for square in game.announced.last().into_iter().flat_map(|ply| [ply.step.from, ply.step.to]) {
            self.state.evidence.refresh(game.orientation.cell(square));
        }
        game.beam.search(&self.state.evidence);
        self.follow(game, events);
    }

    /// The person has overruled what the camera made of the board, so that must not come back as moves. But what had
    /// not been announced yet is news, if it makes legal moves: play may have gone on before the edit arrived.
    fn take_up_edited(
        &mut self,
        line: Line,
        overruled: Option<Board>,
        orientations: &[(f32, Orientation)],
        events: &mut Vec<Event>,
    ) {
        let mut game = FollowedGame::new(line, orientations);
        let edited = game.announced.board();
        // If a game was followed, the set is known, and a square that disagrees has not been put right yet.
        let unrestored =
            if overruled.is_some() { self.contradicted(edited, game.orientation) } else { Bitboard::EMPTY };
        let overruled = overruled.unwrap_or_else(|| edited.clone());
        game.learn_position(&mut self.state, !unrestored);

        let unannounced = self.contradicted(&overruled, game.orientation);
        self.state.evidence.set_freshness(0.0);
        let mut with_news = self.state.evidence.clone();
        for square in unannounced {
            with_news.refresh(game.orientation.cell(square));
        }
        let mut beam = game.beam.clone();
        beam.search(&with_news);
        let leader = beam.leader();
        let new_plies = leader.line.plies_beyond(&game.announced);
        let is_play = new_plies > 0 && leader.line.begins_with(&game.announced) && leader.line.ends_legally(new_plies);
        if is_play && !setup::leaves_unexplained(&with_news, leader) {
            game.beam = beam;
            self.state.evidence = with_news;
        }
        self.follow(game, events);
    }

    /// Follows a game that has its result, as if the kings had just shown it.
    pub(super) fn take_up_finished(&mut self, line: Line, orientations: &[(f32, Orientation)]) {
        let mut game = FollowedGame::new(line, orientations);
        game.over = true;
        self.game = Some(game);
        self.candidate = None;
        self.after_gap = false;
    }

    pub(super) fn follow(&mut self, game: FollowedGame, events: &mut Vec<Event>) {
        events.push(self.state.evidence_event(game.orientation, 0..64));
        self.game = Some(game);
        self.candidate = None;
    }
}
