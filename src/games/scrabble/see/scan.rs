//! What every square of a found board seems to hold, which way up it is, and how high its tiles stand.

use anyhow::Result;
use glam::DVec2;

use super::crop::Cropper;
use super::read::{Effort, SquareReader};
use super::reading::{SURE, SquareReading};
use super::{blanks, grid};
use crate::games::scrabble::rules::board::Board;
use crate::games::scrabble::rules::square::{SQUARES, Square};
use crate::games::scrabble::rules::tile::Tile;
use crate::vision::Homography;
use crate::vision::pose::Pose;

/// How many squares the tops of tiles stand off the board: until it is measured, and at most.
pub const USUAL_TILE_HEIGHT: f64 = 0.2;
const MOST_TILE_HEIGHT: f64 = 0.6;
/// A small height, in squares, by which a tile is raised to see which way its top moves in the picture.
const TRIAL_HEIGHT: f64 = 0.1;
/// Added to the sum of squared slants in the fit of the height. With less, a few tiles seen from overhead would give a
/// wild height. With more, a true one would be approached slowly.
const HEIGHT_DAMPING: f64 = 0.5;
/// A new height is taken if it moves a crop by more than this many squares. Less has the board read again for nothing,
/// and more leaves tiles off the middle of their crops.
const TOLERABLE_SHIFT: f64 = 0.07;
/// A square with no more chance of a tile than this is not worth a second crop.
const FAINTEST_TILE: f32 = 0.01;
/// By how much, from 0 to 1, the letters must read better in a mirror. With less, letters that look the same both ways
/// could flip the board. With more, a mirrored picture would go unnoticed.
const MIRROR_MARGIN: f32 = 0.12;

/// The way up is scored in recorded tiles that are in their places. A covered square probably holds its tile.
const COVERED_TILE_SCORE: f32 = 0.7;
/// Recorded tiles count only if this share of them fit one way up. With less, a new game would be turned to fit the
/// last. With more, lifting a play would lose the way up.
const SAME_GAME_SHARE: f32 = 0.6;
/// The score of an upright letter. It is less than a recorded tile's, since players may lay tiles to face themselves.
const UPRIGHT_LETTER_SCORE: f32 = 0.3;
/// The score for not turning, so that noise cannot spin an empty board. One clear letter must outweigh it.
const UNTURNED_SCORE: f32 = 0.12;

pub struct Scan {
    pub grid: Homography,
    tile_height: f64,
    pub readings: Vec<SquareReading>,
    /// How many the net has been run on.
    pub crops: usize,
}

impl Scan {
    pub fn new(grid: Homography) -> Self {
        Self { grid, tile_height: USUAL_TILE_HEIGHT, readings: vec![SquareReading::covered(); SQUARES], crops: 0 }
    }

    pub fn cropper(&self, picture_size: DVec2) -> Cropper {
        Cropper { pose: Pose::new(self.grid, picture_size), tile_height: self.tile_height }
    }

    /// The faces that are likeliest, with no letters for blanks.
    pub fn board(&self) -> Board {
        let mut board = Board::default();
        for square in Square::all() {
            board[square] = self.readings[square.0].face().map(Tile::new);
        }
        board
    }

    pub fn doubtful(&self) -> Vec<Square> {
        Square::all().filter(|square| self.readings[square.0].confidence() < SURE).collect()
    }

    /// Reads a few squares. Returns false if they show that the board is turned, mirrored or of another height than
    /// was thought, so that all of it must be read.
    pub fn read_some(&mut self, reader: &mut SquareReader, squares: &[Square], recorded: &Board) -> Result<bool> {
        self.read(reader, squares, Effort::Thorough)?;
        self.weigh_blanks(reader, squares)?;
        if self.quarters_to_turn(recorded) != 0 || (recorded.is_empty() && self.may_be_mirrored()) {
            return Ok(false);
        }
        Ok(!self.fit_height(reader.picture_size()))
    }

    /// Reads every square, turned to fit the recorded board, or else so that its letters are upright.
    pub fn read_all(&mut self, reader: &mut SquareReader, recorded: &Board) -> Result<()> {
        // Some cameras mirror their picture. Once tiles have been recorded under this grid, that is settled.
        let is_first_reading = self.readings.iter().all(|reading| reading.is_covered);
        let is_mirroring_unknown = recorded.is_empty() || is_first_reading;
        self.read_and_turn(reader, recorded)?;
        if is_mirroring_unknown && self.may_be_mirrored() {
            let mut mirrored = Self::new(grid::mirrored(&self.grid));
            mirrored.read_and_turn(reader, recorded)?;
            let crops = self.crops + mirrored.crops;
            if mirrored.legibility() > self.legibility() + MIRROR_MARGIN {
                *self = mirrored;
            }
            self.crops = crops;
        }
        Ok(())
    }

    fn read_and_turn(&mut self, reader: &mut SquareReader, recorded: &Board) -> Result<()> {
        let all: Vec<Square> = Square::all().collect();
        self.read(reader, &all, Effort::Quick)?;
        let quarters = self.quarters_to_turn(recorded);
        let has_new_height = self.fit_height(reader.picture_size());
        self.grid = grid::turned(&self.grid, quarters);
        self.readings = Square::all().map(|square| self.reading_if_turned(square, quarters).clone()).collect();

        let needs_rereading = |square: &Square| {
            let reading = &self.readings[square.0];
            if reading.tile > FAINTEST_TILE || reading.is_covered {
                has_new_height || quarters > 0 || !reading.is_clear()
            } else {
                has_new_height && square.neighbours().any(|other| self.readings[other.0].face().is_some())
            }
        };
        let again: Vec<Square> = Square::all().filter(needs_rereading).collect();
        self.read(reader, &again, Effort::Thorough)?;
        self.weigh_blanks(reader, &all)
    }

    fn read(&mut self, reader: &mut SquareReader, squares: &[Square], effort: Effort) -> Result<()> {
        let cropper = self.cropper(reader.picture_size());
        let (readings, crops) = reader.read(&cropper, squares, effort)?;
        for (square, reading) in squares.iter().zip(readings) {
            self.readings[square.0] = reading;
        }
        self.crops += crops;
        Ok(())
    }

    fn weigh_blanks(&mut self, reader: &mut SquareReader, squares: &[Square]) -> Result<()> {
        let cropper = self.cropper(reader.picture_size());
        blanks::weigh(reader.pyramid, &cropper, &mut self.readings, squares)
    }

    /// The mean chance that a letter is upright and read right. One perfect letter is added, for a board with none.
    fn legibility(&self) -> f32 {
        let letters = self.readings.iter().filter(|reading| reading.has_letter());
        let sum: f32 = letters.clone().map(|reading| reading.confidence() * reading.turns[0]).sum();
        (sum + 1.0) / (letters.count() + 1) as f32
    }

    /// Whether the letters read badly enough for a mirror to do clearly better.
    fn may_be_mirrored(&self) -> bool {
        self.legibility() < 1.0 - MIRROR_MARGIN
    }

    /// The reading that a square would have if the board as read were turned clockwise.
    fn reading_if_turned(&self, square: Square, quarters: usize) -> &SquareReading {
        &self.readings[square.turned(4 - quarters).0]
    }

    /// How far clockwise the board as read must turn. Letters decide only where the recorded tiles do not.
    fn quarters_to_turn(&self, recorded: &Board) -> usize {
        let tiles_in_place = [0, 1, 2, 3].map(|quarters| {
            let readings = recorded.tiles().map(|(square, _)| self.reading_if_turned(square, quarters));
            readings.map(|reading| if reading.is_covered { COVERED_TILE_SCORE } else { reading.tile }).sum::<f32>()
        });
        let is_same_game =
            tiles_in_place.iter().any(|&tiles| tiles > SAME_GAME_SHARE * recorded.tiles().count() as f32);
        let score = |quarters: usize| {
            let tiles = if is_same_game { tiles_in_place[quarters] } else { 0.0 };
            let letters: f32 = self.readings.iter().map(|reading| reading.turns[(4 - quarters) % 4]).sum();
            let unturned = if quarters == 0 { UNTURNED_SCORE } else { 0.0 };
            tiles + UPRIGHT_LETTER_SCORE * letters + unturned
        };
        (0..4).max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or(0)
    }

    /// Fits the height at which the tiles' tops lie where they were seen, by least squares.
    /// Returns whether it changed.
    fn fit_height(&mut self, picture_size: DVec2) -> bool {
        let raised = Cropper { tile_height: TRIAL_HEIGHT, ..self.cropper(picture_size) };
        // How far a tile's top seems to move for each square of height.
        let slant = |square: Square| (raised.top(square) - square.centre()) / TRIAL_HEIGHT;
        let tiles = Square::all().filter(|square| self.readings[square.0].face().is_some());
        let pairs: Vec<(DVec2, DVec2)> = tiles.map(|square| (slant(square), self.readings[square.0].offset)).collect();
        let spread = pairs.iter().map(|(slant, _)| slant.length_squared()).sum::<f64>() + HEIGHT_DAMPING;
        let rise = pairs.iter().map(|(slant, offset)| slant.dot(*offset)).sum::<f64>() / spread;
        let height = (self.tile_height + rise).clamp(0.0, MOST_TILE_HEIGHT);
        let change = (height - self.tile_height).abs();
        let moves_a_crop = pairs.iter().any(|(slant, _)| slant.length() * change > TOLERABLE_SHIFT);
        if moves_a_crop {
            self.tile_height = height;
        }
        moves_a_crop
    }
}
