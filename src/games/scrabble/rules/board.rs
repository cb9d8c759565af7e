//! Squares, tiles and the board.

use std::fmt::{self, Display};
use std::ops::{Index, IndexMut};
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail};
use glam::{DVec2, IVec2};
use serde_plain::{derive_deserialize_from_fromstr, derive_serialize_from_display};

pub const SIDE: usize = 15;
pub const SQUARES: usize = SIDE * SIDE;
pub const ACROSS: IVec2 = IVec2::X;
pub const DOWN: IVec2 = IVec2::Y;
pub const BLANK: char = '?';

/// The top left quarter. Small letters multiply a letter, and capitals a word.
const PREMIUMS: [&[u8; 8]; 8] =
    [b"T..d...T", b".D...t..", b"..D...d.", b"d..D...d", b"....D...", b".t...t..", b"..d...d.", b"T..d...D"];

/// Row by row from A1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Square(pub usize);

impl Square {
    pub const STAR: Self = Self(SQUARES / 2);

    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..SQUARES).map(Self)
    }

    pub fn at(place: IVec2) -> Option<Self> {
        let inside = place.min_element() >= 0 && place.max_element() < SIDE as i32;
        inside.then(|| Self(place.y as usize * SIDE + place.x as usize))
    }

    pub fn place(self) -> IVec2 {
        IVec2::new((self.0 % SIDE) as i32, (self.0 / SIDE) as i32)
    }

    pub fn centre(self) -> DVec2 {
        self.place().as_dvec2() + 0.5
    }

    pub fn step(self, way: IVec2) -> Option<Self> {
        Self::at(self.place() + way)
    }

    /// This square and those after it, to the edge.
    pub fn onwards(self, way: IVec2) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |square| square.step(way))
    }

    pub fn neighbours(self) -> impl Iterator<Item = Self> {
        [ACROSS, DOWN, -ACROSS, -DOWN].into_iter().filter_map(move |way| self.step(way))
    }

    /// Where it goes when the board turns clockwise.
    pub fn turned(self, quarters: usize) -> Self {
        (0..quarters).fold(self, |Self(index), _| Self(index % SIDE * SIDE + SIDE - 1 - index / SIDE))
    }

    /// What it multiplies a letter and a word by.
    pub fn premium(self) -> (i32, i32) {
        let folded = |index: usize| index.min(SIDE - 1 - index);
        match PREMIUMS[folded(self.0 / SIDE)][folded(self.0 % SIDE)] {
            b'd' => (2, 1),
            b't' => (3, 1),
            b'D' => (1, 2),
            b'T' => (1, 3),
            _ => (1, 1),
        }
    }

    /// As players write the start of a word: the row first if it runs across.
    pub fn heading(self, way: IVec2) -> String {
        let name = self.to_string();
        if way == ACROSS { format!("{}{}", &name[1..], &name[..1]) } else { name }
    }

    pub fn with_way(text: &str) -> Result<(Self, IVec2)> {
        let name = text.to_ascii_uppercase();
        let is_column = |letter: char| letter.is_ascii_uppercase();
        let parts = match (name.strip_prefix(is_column), name.strip_suffix(is_column)) {
            (Some(row), _) => Some((name.bytes().next(), row, DOWN)),
            (_, row) => row.map(|row| (name.bytes().last(), row, ACROSS)),
        };
        let square = parts.and_then(|(column, row, way)| {
            Some((Self::at(IVec2::new(i32::from(column? - b'A'), i32::from(row.parse::<u8>().ok()?) - 1))?, way))
        });
        square.with_context(|| format!("{text} is no square: give a column from A to O and a row from 1 to 15"))
    }
}

impl Display for Square {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", char::from(b'A' + (self.0 % SIDE) as u8), self.0 / SIDE + 1)
    }
}

derive_serialize_from_display!(Square);
derive_deserialize_from_fromstr!(Square, "a square");

impl FromStr for Square {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self::with_way(text)?.0)
    }
}

/// A blank stands for a letter, which is `BLANK` until it is known.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Tile {
    pub letter: char,
    pub blank: bool,
}

impl Tile {
    /// As the notation has it: a small letter is a blank.
    pub fn new(written: char) -> Self {
        Self { letter: written.to_uppercase().next().unwrap_or(written), blank: !written.is_uppercase() }
    }

    pub fn written(self) -> char {
        self.letter.to_lowercase().next().filter(|_| self.blank).unwrap_or(self.letter)
    }

    /// What is printed on it.
    pub fn face(self) -> char {
        if self.blank { BLANK } else { self.letter }
    }
}

impl Display for Tile {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.written().fmt(formatter)
    }
}

derive_serialize_from_display!(Tile);
derive_deserialize_from_fromstr!(Tile, "a tile");

impl FromStr for Tile {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse::<char>() {
            Ok(letter) if letter.is_alphabetic() || letter == BLANK => Ok(Self::new(letter)),
            _ => bail!("{text} is no tile"),
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct Board([Option<Tile>; SQUARES]);

impl Default for Board {
    fn default() -> Self {
        Self([None; SQUARES])
    }
}

impl Index<Square> for Board {
    type Output = Option<Tile>;

    fn index(&self, square: Square) -> &Option<Tile> {
        &self.0[square.0]
    }
}

impl IndexMut<Square> for Board {
    fn index_mut(&mut self, square: Square) -> &mut Option<Tile> {
        &mut self.0[square.0]
    }
}

impl Board {
    pub fn tiles(&self) -> impl Iterator<Item = (Square, Tile)> {
        Square::all().filter_map(|square| Some((square, self[square]?)))
    }

    pub fn is_empty(&self) -> bool {
        self.tiles().next().is_none()
    }

    pub fn with<'a>(&self, tiles: impl IntoIterator<Item = (&'a Square, &'a Tile)>) -> Self {
        let mut board = self.clone();
        tiles.into_iter().for_each(|(&square, &tile)| board[square] = Some(tile));
        board
    }

    /// The unbroken line of tiles through a square, which counts as holding one.
    pub fn run(&self, square: Square, way: IVec2) -> Vec<Square> {
        let holds = |other: &Square| *other == square || self[*other].is_some();
        square.onwards(-way).take_while(holds).last().unwrap_or(square).onwards(way).take_while(holds).collect()
    }

    /// In capitals.
    pub fn word(&self, squares: &[Square]) -> String {
        squares.iter().filter_map(|&square| Some(self[square]?.letter)).collect()
    }

    /// The words across and down through a square.
    pub fn words_at(&self, square: Square) -> impl Iterator<Item = String> {
        [ACROSS, DOWN]
            .map(|way| self.run(square, way))
            .into_iter()
            .filter(|run| run.len() > 1)
            .map(|run| self.word(&run))
    }

    /// Whether a play may start from this square: it is the star of an empty board, or empty and beside a tile.
    pub fn is_anchor(&self, square: Square) -> bool {
        let touches = square.neighbours().any(|other| self[other].is_some());
        self[square].is_none() && (touches || square == Square::STAR && self.is_empty())
    }

    /// The faces, with a dot for an empty square.
    pub fn rows(&self) -> Vec<String> {
        self.0.chunks(SIDE).map(|row| row.iter().map(|tile| tile.map_or('.', Tile::face)).collect()).collect()
    }
}

pub fn names(squares: impl IntoIterator<Item = Square>) -> String {
    Vec::from_iter(squares.into_iter().map(|square| square.to_string())).join(", ")
}
