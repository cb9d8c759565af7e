//! Decides when a turn is over, and logs what the board then says.

use std::sync::Arc;

use anyhow::Result;

use super::event::{Correction, Event, LoggedPlay};
use super::interpret::{Changes, Interpreter};
use super::seen::{SeenBoard, Update};
use super::spell::{Source, Speller};
use super::state::{Action, GameState};
use super::waits::{BEFORE_WARNING, LONGEST_PAUSE, LONGEST_REST, REST, REST_IF_UNLISTED};
use super::{correct, missed};
use crate::games::scrabble::rules::lexicon::Lexicon;
use crate::games::scrabble::rules::rack::RACK_SIZE;
use crate::games::scrabble::rules::square::{self, Square};
use crate::games::scrabble::rules::tile::Tile;
use crate::games::scrabble::rules::word_list;
use crate::games::scrabble::see::track::Observation;

/// A doubtful tile takes another letter only from a reading with more confidence than this. With less, it could go
/// back and forth. With more, a misreading would stay.
const CONFIDENCE_TO_REREAD: f32 = 0.97;
/// No more squares than this fit in a warning.
const MOST_SQUARES_NAMED: usize = 7;

#[derive(Clone, Copy, PartialEq)]
pub enum FrameKind {
    Video,
    /// It ends a turn.
    Photo,
    /// Nothing more will be seen.
    Last,
}

/// Tiles that a person should see to.
#[derive(Clone, Debug, PartialEq)]
pub struct Trouble {
    pub message: String,
    pub squares: Vec<Square>,
}

#[derive(Clone)]
pub struct Follower {
    pub game: GameState,
    pub lexicon: Option<Arc<Lexicon>>,
    seen: SeenBoard,
    /// Kept until the game or the board as seen changes, as it is dear to work out.
    changes: Option<Changes>,
    /// When a hand was last beside a square that has changed.
    touched_at: f64,
    /// When the last turn's last tile was laid, while more may still join it.
    open_since: Option<f64>,
    /// When a person last entered something.
    typed_at: f64,
    frame_kind: FrameKind,
}

impl Follower {
    pub fn new(lexicon: Option<Arc<Lexicon>>) -> Self {
        Self {
            game: GameState::default(),
            lexicon,
            seen: SeenBoard::default(),
            changes: None,
            touched_at: 0.0,
            open_since: None,
            typed_at: f64::MIN,
            frame_kind: FrameKind::Video,
        }
    }

    /// Goes on from a game as the log has it. What has been seen of the board is kept.
    pub fn resume(&mut self, game: GameState) {
        let board = game.board();
        if game.turns.len() != self.game.turns.len() || board != self.game.board() {
            self.open_since = None;
        }
        self.seen.resume(&board, &game.taken_back);
        self.changes = None;
        self.game = game;
    }

    pub fn observe(&mut self, observation: &Observation, at: f64, frame_kind: FrameKind) -> Result<Vec<Event>> {
        self.frame_kind = frame_kind;
        let update = self.seen.update(observation, at);
        let mut changes = match self.changes.take() {
            Some(changes) if update == Update::Nothing => changes,
            _ => self.interpret()?,
        };

        let changed = changes.squares();
        let is_hidden = |square: Square| observation.hidden[square.0];
        let is_touched = changed.iter().any(|&square| is_hidden(square) || square.neighbours().any(is_hidden));
        if is_touched {
            self.touched_at = at;
        }
        let is_turn_over = match frame_kind {
            FrameKind::Last => true,
            // A hand in a photo may hide part of the word, so the next photo is waited for.
            FrameKind::Photo => !(is_touched && update == Update::Face),
            FrameKind::Video => self.has_rested(&changes),
        };
        // Once another play has begun, those before it are over. But a doubtful tile may be a fingertip.
        let has_sure_tile = |play: &LoggedPlay| play.doubtful.len() < play.tiles.len();
        let is_next_sure = matches!(&changes.plays[..], [_, .., last] if has_sure_tile(last));
        let has_next_begun = is_next_sure && changes.loose.is_empty() && !may_be_one_play(&changed);

        let mut events = Vec::new();
        if is_turn_over {
            self.log_changes(&changes, &mut events)?;
            self.log_rereadings(&mut events)?;
        } else if frame_kind == FrameKind::Video && has_next_begun && !is_touched {
            changes.plays.pop();
            self.log_changes(&changes, &mut events)?;
            self.open_since = None;
            self.log_rereadings(&mut events)?;
        }
        self.changes = Some(if events.is_empty() { changes } else { self.interpret()? });
        Ok(events)
    }

    /// Logs whatever lies on the board, without waiting.
    pub fn finish(&mut self) -> Result<Vec<Event>> {
        self.observe(&Observation::NOTHING_NEW, self.seen.now, FrameKind::Last)
    }

    /// Whatever lies on the board is logged first. A correction that is refused changes nothing.
    pub fn correct(&mut self, correction: Correction) -> Result<Vec<Event>> {
        let mut trial = self.clone();
        // A rack may be typed while another player is laying a word, so it must not end that turn.
        if matches!(correction, Correction::Held(player, _) if player != self.game.to_play() + 1) {
            let mut events = Vec::new();
            trial.log(correct::event_for(correction, self.speller())?, &mut events)?;
            *self = trial;
            return Ok(events);
        }
        let mut events = trial.finish()?;
        let event = correct::event_for(correction, trial.speller())?;
        trial.dismiss_tiles_taken_back_by(&event);
        trial.log(event.clone(), &mut events)?;
        if let Some(missed) = trial.lexicon.as_ref().and_then(|lexicon| missed::event(&trial.game, lexicon)) {
            trial.log(missed, &mut events)?;
        }
        // Last of all that can fail, as the file cannot be put back.
        if let Event::Accepted { words } = &event {
            word_list::accept(words, &trial.game.language)?;
        }
        trial.open_since = None;
        trial.typed_at = self.seen.now;
        trial.frame_kind = self.frame_kind;
        *self = trial;
        Ok(events)
    }

    /// Tiles that make plays but are not logged yet.
    pub fn pending(&self) -> &[LoggedPlay] {
        self.changes.as_ref().map_or(&[], |changes| &changes.plays)
    }

    /// What has been wrong with the board for a while.
    pub fn trouble(&self) -> Option<Trouble> {
        let changes = self.changes.as_ref().filter(|changes| changes.before_plays.is_none())?;
        let (squares, fault) = if !changes.mismatched.is_empty() {
            (&changes.mismatched, "are not as recorded: put them back, or press K")
        } else if !changes.loose.is_empty() {
            (&changes.loose, "make no play: finish it, move them, or press K")
        } else {
            return None;
        };
        if self.frame_kind == FrameKind::Video && self.seen.now - self.seen.span(squares).last <= BEFORE_WARNING {
            return None;
        }
        let named = square::names(&squares[..squares.len().min(MOST_SQUARES_NAMED)]);
        let more = if squares.len() > MOST_SQUARES_NAMED { " and more" } else { "" };
        Some(Trouble { message: format!("The tiles on {named}{more} {fault}"), squares: squares.clone() })
    }

    fn speller(&self) -> Speller<'_> {
        Speller { game: &self.game, lexicon: self.lexicon.as_deref() }
    }

    fn interpret(&self) -> Result<Changes> {
        let interpreter = Interpreter {
            game: &self.game,
            speller: self.speller(),
            seen: &self.seen,
            open_since: self.open_since,
            typed_at: self.typed_at,
        };
        interpreter.changes()
    }

    fn has_rested(&self, changes: &Changes) -> bool {
        let unchanged_for = self.seen.now - self.seen.changed_at;
        let untouched_for = self.seen.now - self.seen.changed_at.max(self.touched_at);
        unchanged_for >= LONGEST_REST || untouched_for >= self.rest_needed(changes)
    }

    fn rest_needed(&self, changes: &Changes) -> f64 {
        if changes.loose.iter().any(|&square| self.seen.now - self.seen.since(square) < LONGEST_REST) {
            LONGEST_REST
        } else if self.may_have_a_gap(changes) {
            LONGEST_PAUSE
        } else if changes.plays.last().is_some_and(|play| !play.unlisted.is_empty()) {
            REST_IF_UNLISTED
        } else {
            REST
        }
    }

    /// Plays in one line may be the two ends of a word whose middle is still to come.
    fn may_have_a_gap(&self, changes: &Changes) -> bool {
        let mut parts: Vec<&LoggedPlay> = changes.plays.iter().collect();
        let is_last_open = self.open_since.is_some_and(|since| self.seen.changed_at - since < LONGEST_PAUSE);
        if is_last_open && let Some(last) = self.game.last_play() {
            parts.push(last.logged);
        }
        let squares: Vec<Square> = parts.iter().flat_map(|part| part.tiles.keys()).copied().collect();
        parts.len() > 1 && may_be_one_play(&squares)
    }

    fn log_changes(&mut self, changes: &Changes, events: &mut Vec<Event>) -> Result<()> {
        if let Some(event) = &changes.before_plays {
            self.open_since = match event {
                Event::Amend { play, .. } => Some(self.seen.span(play.tiles.keys()).last),
                _ => None,
            };
            self.log(event.clone(), events)?;
        }
        for play in &changes.plays {
            if let Some(amendment) = self.speller().rename_blank(&play.tiles) {
                self.log(amendment, events)?;
            }
            self.open_since = (self.frame_kind == FrameKind::Video).then(|| self.seen.span(play.tiles.keys()).last);
            // A blank with a new letter changes the play's words.
            let play = self.speller().complete(&self.game.board(), play.clone())?;
            self.log(Event::Play(play), events)?;
        }
        Ok(())
    }

    /// A doubtful tile takes the letter that a better reading gives it.
    fn log_rereadings(&mut self, events: &mut Vec<Event>) -> Result<()> {
        let mut better = Vec::new();
        for standing in self.game.standing() {
            for &square in &standing.logged.doubtful {
                if let Some(tile) = standing.logged.tiles.get(&square)
                    && let Some(face) = self.seen.face(square)
                    && face != tile.face()
                    && self.seen.reading(square).confidence() > CONFIDENCE_TO_REREAD
                {
                    better.push((square, Tile::new(face)));
                }
            }
        }
        for (square, tile) in better {
            let amendment = self.speller().replace_tile(square, tile, Source::Inferred)?;
            self.log(amendment, events)?;
        }
        Ok(())
    }

    /// They may still lie on the board, and would be logged again at once.
    fn dismiss_tiles_taken_back_by(&mut self, event: &Event) {
        match event {
            Event::Game => self.seen.dismiss(self.game.board().tiles().map(|(square, _)| square)),
            Event::Retract { turn } => {
                if let Action::Play { logged, .. } = &self.game.turns[turn - 1].action {
                    self.seen.dismiss(logged.tiles.keys().copied());
                }
            }
            _ => {}
        }
    }

    fn log(&mut self, event: Event, events: &mut Vec<Event>) -> Result<()> {
        self.game.apply(&event)?;
        self.changes = None;
        events.push(event);
        Ok(())
    }
}

fn may_be_one_play(squares: &[Square]) -> bool {
    let is_in_line = |axis: usize| squares.iter().all(|square| square.place()[axis] == squares[0].place()[axis]);
    squares.len() <= RACK_SIZE && (is_in_line(0) || is_in_line(1))
}
