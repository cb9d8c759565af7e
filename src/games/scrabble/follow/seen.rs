//! The board as the camera last saw each square of it, and when each changed.

use crate::games::scrabble::rules::board::{Board, Tiles};
use crate::games::scrabble::rules::square::{SQUARES, Square};
use crate::games::scrabble::rules::tile::Tile;
use crate::games::scrabble::see::reading::SquareReading;
use crate::games::scrabble::see::track::Observation;

#[derive(Clone)]
struct SeenSquare {
    /// From when it was last in view. It is covered only if it has never been.
    reading: SquareReading,
    /// Since when it has shown that face.
    since: f64,
    /// It has been seen to show another face before.
    has_changed: bool,
    /// A person has said that its tile is no play. It counts again once it moves.
    is_dismissed: bool,
}

/// The most that an observation changed on any square.
#[derive(Clone, Copy, PartialEq)]
pub enum Update {
    Nothing,
    Chances,
    Face,
}

/// When the first and the last of some squares changed.
pub struct Span {
    pub first: f64,
    pub last: f64,
}

#[derive(Clone)]
pub struct SeenBoard {
    squares: Vec<SeenSquare>,
    /// Tiles that the log has taken back, until it is seen whether they still lie there.
    leftovers: Tiles,
    /// The time of the last observation.
    pub now: f64,
    /// When any square last changed its face.
    pub changed_at: f64,
}

impl Default for SeenBoard {
    fn default() -> Self {
        let unseen =
            SeenSquare { reading: SquareReading::covered(), since: 0.0, has_changed: false, is_dismissed: false };
        Self { squares: vec![unseen; SQUARES], leftovers: Tiles::new(), now: 0.0, changed_at: 0.0 }
    }
}

impl SeenBoard {
    pub fn update(&mut self, observation: &Observation, at: f64) -> Update {
        self.now = at;
        let mut update = Update::Nothing;
        for ((seen, reading), &is_hidden) in self.squares.iter_mut().zip(observation.readings).zip(observation.hidden) {
            if is_hidden || reading.is_covered || seen.reading == *reading {
                continue;
            }
            let is_first_sight = seen.reading.is_covered;
            if is_first_sight || seen.reading.face() != reading.face() {
                seen.since = at;
                seen.has_changed = !is_first_sight;
                seen.is_dismissed = false;
                self.changed_at = at;
                update = Update::Face;
            } else if update == Update::Nothing {
                update = Update::Chances;
            }
            seen.reading = reading.clone();
        }
        self.dismiss_leftovers();
        update
    }

    pub fn dismiss(&mut self, squares: impl IntoIterator<Item = Square>) {
        for square in squares {
            self.squares[square.0].is_dismissed = true;
        }
    }

    /// Goes on from a log that has `board`, and has taken back `taken_back`. An observer that is new does not know
    /// that those tiles were dismissed, and would log them again.
    pub fn resume(&mut self, board: &Board, taken_back: &Tiles) {
        for (square, _) in board.tiles() {
            self.squares[square.0].is_dismissed = false;
        }
        self.leftovers = taken_back.clone();
    }

    /// It takes most of them to tell, as a few may be matched by chance by the tiles of a later play.
    fn dismiss_leftovers(&mut self) {
        let unmoved: Vec<Square> = self.leftovers.keys().copied().filter(|&square| !self.has_changed(square)).collect();
        let is_as_left = |square: &&Square| self.reading(**square).face() == Some(self.leftovers[square].face());
        if 2 * unmoved.iter().filter(is_as_left).count() > self.leftovers.len() {
            self.dismiss(unmoved);
        }
        if self.leftovers.keys().all(|&square| !self.reading(square).is_covered) {
            self.leftovers.clear();
        }
    }

    pub fn reading(&self, square: Square) -> &SquareReading {
        &self.squares[square.0].reading
    }

    pub fn since(&self, square: Square) -> f64 {
        self.squares[square.0].since
    }

    /// Whether it has changed since it was first seen.
    pub fn has_changed(&self, square: Square) -> bool {
        self.squares[square.0].has_changed
    }

    /// None for a dismissed tile, too.
    pub fn face(&self, square: Square) -> Option<char> {
        if self.squares[square.0].is_dismissed { None } else { self.reading(square).face() }
    }

    pub fn tile_chance(&self, square: Square) -> f32 {
        let seen = &self.squares[square.0];
        if seen.reading.is_covered || seen.is_dismissed { 0.0 } else { seen.reading.tile }
    }

    pub fn span<'a>(&self, squares: impl IntoIterator<Item = &'a Square>) -> Span {
        let mut span = Span { first: self.now, last: f64::MIN };
        for &square in squares {
            span.first = span.first.min(self.since(square));
            span.last = span.last.max(self.since(square));
        }
        span
    }

    /// The tiles that are seen on squares which are empty on `board`.
    pub fn tiles_beyond(&self, board: &Board) -> Tiles {
        let empty = Square::all().filter(|&square| board[square].is_none());
        empty.filter_map(|square| Some((square, Tile::new(self.face(square)?)))).collect()
    }
}
