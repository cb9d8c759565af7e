//! The squares of the board: their names, their neighbours and their premiums.

use std::fmt::{self, Display};
use std::str::FromStr;

use anyhow::{Context, Error, Result};
use glam::{DVec2, IVec2};
use serde_plain::{derive_deserialize_from_fromstr, derive_serialize_from_display};

pub const SIDE: usize = 15;
pub const SQUARES: usize = SIDE * SIDE;
/// The two directions of a word, as the step from one letter to the next.
pub const ACROSS: IVec2 = IVec2::X;
pub const DOWN: IVec2 = IVec2::Y;

/// The top left quarter. Small letters multiply a letter, and capitals a word.
const PREMIUMS: [&[u8; 8]; 8] =
    [b"T..d...T", b".D...t..", b"..D...d.", b"d..D...d", b"....D...", b".t...t..", b"..d...d.", b"T..d...D"];

/// The other one of the two directions.
pub fn crosswise(direction: IVec2) -> IVec2 {
    IVec2::ONE - direction
}

/// What a square multiplies a letter and a word by.
#[derive(Clone, Copy, PartialEq)]
pub struct Premium {
    pub letter: i32,
    pub word: i32,
}

impl Premium {
    pub const NONE: Self = Self { letter: 1, word: 1 };
}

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

    /// Its column and row, from 0.
    pub fn place(self) -> IVec2 {
        IVec2::new((self.0 % SIDE) as i32, (self.0 / SIDE) as i32)
    }

    /// In squares from the outer corner of A1.
    pub fn centre(self) -> DVec2 {
        self.place().as_dvec2() + 0.5
    }

    pub fn step(self, direction: IVec2) -> Option<Self> {
        Self::at(self.place() + direction)
    }

    /// This square and those after it, to the edge.
    pub fn onwards(self, direction: IVec2) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |square| square.step(direction))
    }

    pub fn neighbours(self) -> impl Iterator<Item = Self> {
        [ACROSS, DOWN, -ACROSS, -DOWN].into_iter().filter_map(move |direction| self.step(direction))
    }

    /// Where it goes when the board turns clockwise.
    pub fn turned(self, quarters: usize) -> Self {
        (0..quarters).fold(self, |Self(index), _| Self(index % SIDE * SIDE + SIDE - 1 - index / SIDE))
    }

    pub fn premium(self) -> Premium {
        let folded = |index: usize| index.min(SIDE - 1 - index);
        match PREMIUMS[folded(self.0 / SIDE)][folded(self.0 % SIDE)] {
            b'd' => Premium { letter: 2, word: 1 },
            b't' => Premium { letter: 3, word: 1 },
            b'D' => Premium { letter: 1, word: 2 },
            b'T' => Premium { letter: 1, word: 3 },
            _ => Premium::NONE,
        }
    }

    /// As players write the start of a word: 8D if it runs across, and D8 if it runs down.
    pub fn coordinates(self, direction: IVec2) -> String {
        let name = self.to_string();
        if direction == ACROSS { format!("{}{}", &name[1..], &name[..1]) } else { name }
    }

    /// The start and the direction of a word.
    pub fn from_coordinates(text: &str) -> Result<(Self, IVec2)> {
        parse_coordinates(&text.to_ascii_uppercase())
            .with_context(|| format!("{text} is no square: give a column from A to O and a row from 1 to 15"))
    }
}

fn parse_coordinates(name: &str) -> Option<(Square, IVec2)> {
    let is_column = |letter: char| letter.is_ascii_uppercase();
    let (column, row, direction) = match name.strip_prefix(is_column) {
        Some(row) => (name.bytes().next()?, row, DOWN),
        None => (name.bytes().last()?, name.strip_suffix(is_column)?, ACROSS),
    };
    let row: u8 = row.parse().ok()?;
    let square = Square::at(IVec2::new(i32::from(column - b'A'), i32::from(row) - 1))?;
    Some((square, direction))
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
        Ok(Self::from_coordinates(text)?.0)
    }
}

pub fn names(squares: &[Square]) -> String {
    squares.iter().map(Square::to_string).collect::<Vec<_>>().join(", ")
}
