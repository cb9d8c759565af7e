//! What every square of a found board seems to hold, which way up it is, and how high its tiles stand.

use anyhow::Result;
use glam::DVec2;

use super::read::{self, Cutter, Glance};
use super::{blanks, find};
use crate::games::scrabble::rules::board::{BLANK, Board, SQUARES, Square, Tile};
use crate::games::scrabble::rules::language::Language;
use crate::vision::model::Model;
use crate::vision::pose::Pose;
use crate::vision::{Homography, Pyramid};

/// In squares.
pub const USUAL_HEIGHT: f64 = 0.2;
/// A crop that is off by more than this is cut again.
const TOLERABLE_SHIFT: f64 = 0.07;
const CLEARLY_BETTER: f32 = 0.12;

pub struct Scan {
    pub grid: Homography,
    pub height: f64,
    pub glances: Vec<Glance>,
    pub crops: usize,
}

/// What reading a picture takes.
pub struct Eyes<'a> {
    pub reader: &'a Model,
    pub pyramid: &'a mut Pyramid,
    pub language: &'a Language,
}

impl Scan {
    pub fn new(grid: Homography) -> Self {
        Self { grid, height: USUAL_HEIGHT, glances: vec![Glance::covered(); SQUARES], crops: 0 }
    }

    pub fn cutter(&self, picture: DVec2) -> Cutter {
        Cutter { pose: Pose::new(self.grid, picture), height: self.height }
    }

    /// The faces that are likeliest, with no letters for blanks.
    pub fn board(&self) -> Board {
        let mut board = Board::default();
        Square::all().for_each(|square| board[square] = self.glances[square.0].face().map(Tile::new));
        board
    }

    pub fn read_some(&mut self, eyes: &mut Eyes, squares: &[Square]) -> Result<()> {
        self.read(eyes, squares, true)?;
        self.weigh_blanks(eyes, squares)
    }

    fn weigh_blanks(&mut self, eyes: &mut Eyes, squares: &[Square]) -> Result<()> {
        blanks::weigh(eyes.pyramid, &self.cutter(eyes.pyramid.full().size()), &mut self.glances, squares)
    }

    fn read(&mut self, eyes: &mut Eyes, squares: &[Square], thorough: bool) -> Result<()> {
        let cutter = self.cutter(eyes.pyramid.full().size());
        let (glances, crops) = read::squares(eyes.reader, eyes.pyramid, &cutter, squares, eyes.language, thorough)?;
        squares.iter().zip(glances).for_each(|(square, glance)| self.glances[square.0] = glance);
        self.crops += crops;
        Ok(())
    }

    /// Reads every square, turned to fit the board that is `known`, or else so that its letters are upright.
    /// Some cameras mirror their picture, so letters that read badly are tried that way too.
    pub fn read_all(&mut self, eyes: &mut Eyes, known: &Board) -> Result<()> {
        self.read_as_it_lies(eyes, known)?;
        if self.may_be_mirrored() && known.is_empty() {
            let mut other = Self::new(find::mirrored(&self.grid));
            other.read_as_it_lies(eyes, known)?;
            let crops = self.crops + other.crops;
            if other.legibility() > self.legibility() + CLEARLY_BETTER {
                *self = other;
            }
            self.crops = crops;
        }
        Ok(())
    }

    /// The mean confidence of the letters, in the way up that the board has.
    fn legibility(&self) -> f32 {
        let letters = self.glances.iter().filter(|glance| glance.face().is_some_and(|face| face != BLANK));
        (letters.clone().map(|glance| glance.confidence() * glance.turns[0]).sum::<f32>() + 1.0)
            / (letters.count() + 1) as f32
    }

    pub fn may_be_mirrored(&self) -> bool {
        self.legibility() < 1.0 - CLEARLY_BETTER
    }

    fn read_as_it_lies(&mut self, eyes: &mut Eyes, known: &Board) -> Result<()> {
        self.read(eyes, &Vec::from_iter(Square::all()), false)?;
        let quarters = self.quarters_to_turn(known);
        let has_risen = self.fit_height(eyes.pyramid.full().size());
        self.grid = find::turned(&self.grid, quarters);
        self.glances = Square::all().map(|square| self.glances[square.turned(4 - quarters).0].clone()).collect();
        let is_beside_a_tile = |square: Square| square.neighbours().any(|other| self.glances[other.0].face().is_some());
        let needs_more = |square: &Square| {
            let glance = &self.glances[square.0];
            let may_be_tile = glance.tile > 0.01 || glance.is_covered;
            may_be_tile && (quarters > 0 || !glance.is_plain())
                || has_risen && (may_be_tile || is_beside_a_tile(*square))
        };
        self.read(eyes, &Vec::from_iter(Square::all().filter(needs_more)), true)?;
        self.weigh_blanks(eyes, &Vec::from_iter(Square::all()))
    }

    /// How far clockwise the board as read must turn. Letters decide only where the known tiles do not.
    pub fn quarters_to_turn(&self, known: &Board) -> usize {
        let matches = [0, 1, 2, 3].map(|quarters| {
            let seen = |(square, _): (Square, Tile)| &self.glances[square.turned(4 - quarters).0];
            known.tiles().map(seen).map(|glance| if glance.is_covered { 0.7 } else { glance.tile }).sum::<f32>()
        });
        let is_same_game = matches.iter().any(|&matched| matched > 0.6 * known.tiles().count() as f32);
        let merit = |quarters: &usize| {
            let letters: f32 = self.glances.iter().map(|glance| glance.turns[(4 - quarters) % 4]).sum();
            f32::from(is_same_game) * matches[*quarters] + 0.3 * letters + 0.12 * f32::from(*quarters == 0)
        };
        (0..4).max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or(0)
    }

    /// Takes the height at which the tiles' tops lie where they were seen. Returns whether that moves the crops.
    pub fn fit_height(&mut self, picture: DVec2) -> bool {
        let rise = Cutter { height: 0.1, ..self.cutter(picture) };
        let tiles = Square::all().filter(|square| self.glances[square.0].face().is_some());
        let pairs = Vec::from_iter(
            tiles.map(|square| ((rise.top(square) - square.centre()) / 0.1, self.glances[square.0].offset)),
        );
        let spread = pairs.iter().map(|(slant, _)| slant.length_squared()).sum::<f64>() + 0.5;
        let fitted = (self.height + pairs.iter().map(|(slant, offset)| slant.dot(*offset)).sum::<f64>() / spread)
            .clamp(0.0, 0.6);
        let moves = pairs.iter().any(|(slant, _)| slant.length() * (fitted - self.height).abs() > TOLERABLE_SHIFT);
        self.height = if moves { fitted } else { self.height };
        moves
    }
}
