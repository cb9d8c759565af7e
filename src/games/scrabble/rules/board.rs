//! The tiles on the board, and the words that they make.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use glam::IVec2;

use super::square::{ACROSS, DOWN, SIDE, SQUARES, Square};
use super::tile::Tile;

pub type Tiles = BTreeMap<Square, Tile>;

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
        for (&square, &tile) in tiles {
            board[square] = Some(tile);
        }
        board
    }

    /// The unbroken line of tiles through a square, which counts as holding one.
    pub fn run(&self, square: Square, direction: IVec2) -> Vec<Square> {
        let holds = |other: &Square| *other == square || self[*other].is_some();
        let start = square.onwards(-direction).take_while(holds).last().unwrap_or(square);
        start.onwards(direction).take_while(holds).collect()
    }

    /// In capitals.
    pub fn word(&self, squares: &[Square]) -> String {
        squares.iter().filter_map(|&square| Some(self[square]?.letter)).collect()
    }

    /// The words across and down through a square.
    pub fn words_at(&self, square: Square) -> impl Iterator<Item = String> {
        let runs = [ACROSS, DOWN].map(|direction| self.run(square, direction));
        runs.into_iter().filter(|run| run.len() > 1).map(|run| self.word(&run))
    }

    /// Whether a play may start from this square: it is the star of an empty board, or empty and beside a tile.
    pub fn is_anchor(&self, square: Square) -> bool {
        let touches = square.neighbours().any(|other| self[other].is_some());
        self[square].is_none() && (touches || (square == Square::STAR && self.is_empty()))
    }

    /// The faces, with a dot for an empty square.
    pub fn rows(&self) -> Vec<String> {
        self.0.chunks(SIDE).map(|row| row.iter().map(|tile| tile.map_or('.', Tile::face)).collect()).collect()
    }
}
