//! Explains how the board as seen differs from the game as logged. The follower decides when to log the explanation.

use anyhow::Result;

use super::event::{Event, LoggedPlay};
use super::seen::SeenBoard;
use super::separate;
use super::spell::Speller;
use super::state::{GameState, StandingPlay};
use super::waits::{LONGEST_PAUSE, LONGEST_PAUSE_IF_MENDED, SECOND_THOUGHTS, TOGETHER};
use crate::games::scrabble::rules::board::Board;
use crate::games::scrabble::rules::rack::RACK_SIZE;
use crate::games::scrabble::rules::square::Square;
use crate::games::scrabble::see::reading::SURE;

/// The board has been cleared when the last play has gone, and more than this percentage of the tiles before it. With
/// less, a jolt would end the game. With more, a new game that reuses some squares would not be noticed.
const CLEARED_PERCENT: usize = 70;
/// Tiles that are being swept up make plays by chance, so more plays than this on a cleared board are no new game.
const MOST_OPENING_PLAYS: usize = 3;
/// Nothing is logged while more earlier tiles are out of place than both this percentage and this number, as the board
/// has been upset. With less, a few misread tiles would stop the game. With more, shifted tiles would become plays.
const UPSET_PERCENT: usize = 25;
const UPSET_TILES: usize = 3;
/// A first sight of the board is a game only if it has this many tiles in plays for each loose one, or no more loose
/// ones than a rack. Otherwise they have been tipped out to be turned over.
const PLAYED_TILES_PER_LOOSE: usize = 3;

/// What the board says that the log does not.
#[derive(Clone, Default)]
pub struct Changes {
    /// What comes before the plays: a withdrawal, an amendment or a new game.
    pub before_plays: Option<Event>,
    pub plays: Vec<LoggedPlay>,
    /// Tiles that make no play.
    pub loose: Vec<Square>,
    /// Logged tiles whose squares plainly hold something else.
    pub mismatched: Vec<Square>,
}

impl Changes {
    /// Every square that is not as logged.
    pub fn squares(&self) -> Vec<Square> {
        let played = self.plays.iter().flat_map(|play| play.tiles.keys());
        played.chain(&self.loose).chain(&self.mismatched).copied().collect()
    }
}

pub struct Interpreter<'a> {
    pub game: &'a GameState,
    pub speller: Speller<'a>,
    pub seen: &'a SeenBoard,
    /// When the last turn's last tile was laid, while more may still join it.
    pub open_since: Option<f64>,
    /// When a person last entered something. What the camera saw before then does not argue with it.
    pub typed_at: f64,
}

impl Interpreter<'_> {
    pub fn changes(&self) -> Result<Changes> {
        let Some(last) = self.game.last_play() else { return self.plays_on(Board::default(), None) };
        let before_last = self.game.board_before(last.turn);
        let earlier_tiles = before_last.tiles().count();
        let earlier = self.game.standing().filter(|standing| standing.turn < last.turn);
        let mismatched_earlier: Vec<Square> = earlier.flat_map(|standing| self.mismatched(standing.logged)).collect();
        let mismatched_last = self.mismatched(last.logged);
        let has_last_gone = 2 * mismatched_last.len() > last.logged.tiles.len();
        let is_more_than = |percent: usize| 100 * mismatched_earlier.len() > percent * earlier_tiles;

        // 1. The board has been cleared.
        if has_last_gone && is_more_than(CLEARED_PERCENT) {
            let changes = self.plays_on(Board::default(), Some(Event::Game))?;
            let has_begun = (1..=MOST_OPENING_PLAYS).contains(&changes.plays.len()) && changes.loose.is_empty();
            return Ok(if has_begun { changes } else { Changes::default() });
        }
        // 2. It has been upset.
        let mismatched = [mismatched_earlier.as_slice(), &mismatched_last].concat();
        if mismatched_earlier.len() > UPSET_TILES && is_more_than(UPSET_PERCENT) {
            return Ok(Changes { mismatched, ..Changes::default() });
        }
        // 3. The last play's player has gone on laying or mending it.
        if !has_last_gone && let Some(play) = self.amended(last, &before_last, &mismatched_last) {
            return Ok(Changes { before_plays: Some(Event::Amend { turn: last.turn, play }), ..Changes::default() });
        }
        // 4. The last play has been lifted or not, and new ones may follow. A play may have been typed because the
        // camera cannot see it, so after a restart it counts as lifted only if its squares are seen to change.
        let is_unseen = |&square: &Square| last.logged.typed.contains(&square) && !self.seen.has_changed(square);
        let changes = if has_last_gone && !mismatched_last.iter().all(is_unseen) {
            self.plays_on(before_last, Some(self.lifted(last, &mismatched_last)))?
        } else {
            self.plays_on(self.game.board(), None)?
        };
        Ok(Changes { mismatched, ..changes })
    }

    /// The squares of a play that plainly hold something else now.
    fn mismatched(&self, play: &LoggedPlay) -> Vec<Square> {
        let mut squares = Vec::new();
        for (&square, tile) in &play.tiles {
            let reading = self.seen.reading(square);
            let is_typed = play.typed.contains(&square);
            let may_be_misread = reading.face().is_some() && (is_typed || play.doubtful.contains(&square));
            let is_overruled = is_typed && self.seen.since(square) <= self.typed_at;
            let differs = reading.face() != Some(tile.face()) && reading.confidence() > SURE;
            if differs && !may_be_misread && !is_overruled {
                squares.push(square);
            }
        }
        squares
    }

    /// Nobody challenges a good word off at once, so then its player has thought again.
    fn lifted(&self, last: StandingPlay, gone: &[Square]) -> Event {
        let was_quick = self.open_since.is_some_and(|since| self.seen.span(gone).first - since < SECOND_THOUGHTS);
        if was_quick && last.logged.unlisted.is_empty() {
            Event::Retract { turn: last.turn }
        } else {
            Event::Withdrawn { turn: last.turn }
        }
    }

    /// The last play as it now lies, if it has changed soon enough to be the same turn. `before` lacks its tiles.
    fn amended(&self, last: StandingPlay, before: &Board, mismatched: &[Square]) -> Option<LoggedPlay> {
        let open_since = self.open_since?;
        let mut added = self.seen.tiles_beyond(&self.game.board());
        added.retain(|&square, _| self.seen.since(square) > open_since);
        if last.turn != self.game.turns.len() || (added.is_empty() && mismatched.is_empty()) {
            return None;
        }
        let mut tiles = self.seen.tiles_beyond(before);
        tiles.retain(|square, _| added.contains_key(square) || last.logged.tiles.contains_key(square));
        let play = self.speller.spell(self.seen, before, tiles).ok()?;

        let pause = self.seen.span(added.keys().chain(mismatched)).first - open_since;
        let is_mended = !last.logged.unlisted.is_empty() && play.unlisted.is_empty();
        let longest_pause = if is_mended { LONGEST_PAUSE_IF_MENDED } else { LONGEST_PAUSE };
        (play.tiles != last.logged.tiles && pause < longest_pause).then_some(play)
    }

    fn plays_on(&self, mut board: Board, before_plays: Option<Event>) -> Result<Changes> {
        let was_empty = board.is_empty();
        let mut plays = Vec::new();
        for tiles in separate::plays(self.seen, self.speller, &board) {
            let play = self.speller.spell(self.seen, &board, tiles)?;
            board = board.with(&play.tiles);
            plays.push(play);
        }
        let times: Vec<f64> = plays.iter().map(|play| self.seen.span(play.tiles.keys()).last).collect();
        for (play, time) in plays.iter_mut().zip(&times) {
            play.guessed = times.iter().filter(|other| (*other - time).abs() < TOGETHER).count() > 1;
        }
        let unexplained = self.seen.tiles_beyond(&board).into_keys();
        let mut loose: Vec<Square> = unexplained.filter(|&square| self.seen.tile_chance(square) > SURE).collect();
        let is_tipped_out = was_empty && loose.len() > RACK_SIZE.max(board.tiles().count() / PLAYED_TILES_PER_LOOSE);
        if is_tipped_out {
            loose.extend(plays.drain(..).flat_map(|play| play.tiles.into_keys()));
        }
        Ok(Changes { before_plays, plays, loose, mismatched: Vec::new() })
    }
}
