//! The usual method: find the board, classify it square by square, and reason about the whole.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::DVec2;
use shakmaty::{Bitboard, Board, Square};

use super::calibration::Calibration;
use super::cells::{self, CellReading, Classifier};
use super::learnt::LearntSet;
use super::method::{Given, Method, PositionReading, SURE};
use super::orientations::{self, Mirroring};
use super::reason::{self, Guess, Posterior};
use super::{coordinates, scores};
use crate::games::chess::see::grid::{self, Orientation};
use crate::games::chess::see::nets::Nets;
use crate::games::chess::see::read::class_of;
use crate::games::chess::see::{crop, find};
use crate::vision::pose::Pose;
use crate::vision::{Homography, Picture, Pyramid, saliency};

/// In nats: the cost of White having changed ends in a gap. It is rare, but the pieces must be able to show it.
const SIDES_SWAPPED: f32 = 5.0;
/// In nats: the cost of a grid that was not the finder's first choice, so that a close call goes to the finder.
const RUNNER_UP: f32 = 4.0;
/// Printed coordinates are slow to read, so they are skipped when the pieces give White's side this chance.
const SIDE_BEYOND_DOUBT: f32 = 0.999;
/// Rows of cards or tiles can pass for a faint grid, but their squares do not read as a chess board's.
const MOST_DOUBTS_ON_A_FAINT_BOARD: usize = 12;
const NO_BOARD: &str = "no board found: get the whole board into the picture, from higher up if you can";

pub struct BoardReader {
    pub nets: Nets,
    pub learnt: Option<LearntSet>,
}

impl BoardReader {
    pub fn open(models: &[PathBuf], calibration: Option<&Path>) -> Result<Self> {
        let nets = Nets::with_files(models)?;
        let calibration = calibration.map(Calibration::open).transpose()?;
        let learnt = calibration.map(|calibration| LearntSet::new(&nets, &calibration)).transpose()?;
        Ok(Self { nets, learnt })
    }

    /// Reads under a grid that is already known. `expected` is the position last seen, and how it lay.
    /// Also returns the number of crops classified.
    pub fn read_grid(
        &self,
        pyramid: &mut Pyramid,
        pose: Pose,
        expected: Option<(&Board, Orientation)>,
    ) -> Result<(Posterior, u64)> {
        let mut classifier = Classifier::new(&self.nets, pyramid, pose);
        let mut cells = classifier.read_quickly()?;
        self.refine(&mut classifier, &mut cells)?;
        let crops = classifier.crops_classified;
        let posterior = if let Some((board, orientation)) = expected {
            cells::favour_unmoved(&mut cells, |cell| class_of(board.piece_at(orientation.square(cell))));
            reason::decide(&cells, &[(0.0, orientation), (SIDES_SWAPPED, orientation.opposite())])
        } else {
            let orientations = orientations::possible(&pose.plane, None, Mirroring::Possible);
            decide_with_coordinates(pyramid, &pose.plane, &cells, orientations)?
        };
        Ok((posterior, crops))
    }

    /// The grid on which the pieces make most sense, and its cells as both nets read them.
    pub(super) fn find_and_classify(
        &self,
        pyramid: &mut Pyramid,
        corners: Option<[DVec2; 4]>,
    ) -> Result<(Homography, Vec<CellReading>)> {
        let grids = self.find_grids(pyramid, corners)?;
        let mut options = Vec::new();
        for (rank, &grid) in grids.iter().enumerate() {
            let pose = Pose::new(grid, pyramid.full().size());
            let cells = Classifier::new(&self.nets, pyramid, pose).read_quickly()?;
            let orientations = orientations::possible(&grid, None, Mirroring::RuledOut);
            let evidence = if grids.len() > 1 { reason::decide(&cells, &orientations).evidence } else { 0.0 };
            options.push((evidence - if rank > 0 { RUNNER_UP } else { 0.0 }, pose, cells));
        }
        let (_, pose, mut cells) = options.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).context(NO_BOARD)?;
        self.refine(&mut Classifier::new(&self.nets, pyramid, pose), &mut cells)?;
        Ok((pose.plane, cells))
    }

    fn find_grids(&self, pyramid: &mut Pyramid, corners: Option<[DVec2; 4]>) -> Result<Vec<Homography>> {
        if let Some(grid) = corners.and_then(|corners| Homography::from_corners(corners, 8)) {
            return Ok(vec![grid::normalised(&pyramid.grey(0)?, grid)]);
        }
        // The nets load on first use. Loading the slow one now keeps a second core busy while the finder runs.
        std::thread::scope(|scope| {
            scope.spawn(|| self.nets.pieces());
            let grids = find::find(pyramid);
            self.nets.squares();
            grids
        })
    }

    /// Adds the slow net, and what has been learnt of the set.
    fn refine(&self, classifier: &mut Classifier, cells: &mut [CellReading]) -> Result<()> {
        classifier.add_slow_net(cells)?;
        if let Some(learnt) = &self.learnt {
            learnt.correct(cells);
        }
        Ok(())
    }
}

impl Method for BoardReader {
    fn read(&self, picture: &Arc<Picture>, given: Given) -> Result<PositionReading> {
        let mut pyramid = Pyramid::new(picture.clone());
        let (plane, cells) = self.find_and_classify(&mut pyramid, given.corners)?;
        let orientations = orientations::possible(&plane, given.white_side, Mirroring::RuledOut);
        let posterior = decide_with_coordinates(&mut pyramid, &plane, &cells, orientations)?;
        let best = posterior.best();
        let is_doubtful = |&square: &Square| {
            let cell = best.orientation.cell(square);
            let is_unseen = cells[cell].is_covered() || !picture.contains(plane.map(grid::centre(cell)));
            is_unseen || posterior.chances_on(cell)[class_of(best.board.piece_at(square))] < SURE
        };
        let doubtful: Bitboard = Square::ALL.into_iter().filter(is_doubtful).collect();
        let is_a_guess = given.corners.is_none() && doubtful.count() > MOST_DOUBTS_ON_A_FAINT_BOARD;
        ensure!(!is_a_guess || find::is_plain(&mut pyramid, &plane)?, NO_BOARD);
        let agrees_on_side = |guess: &Guess| guess.orientation == best.orientation || guess.board == best.board;
        Ok(PositionReading {
            board: best.board.clone(),
            grid: Some(best.orientation.apply(plane)),
            doubtful,
            side_is_sure: posterior.chance(agrees_on_side) >= SURE,
            confidence: posterior.chance(|guess| guess.board == best.board),
        })
    }

    fn saliency(&self, picture: &Arc<Picture>, reading: &PositionReading, square: Square) -> Result<Picture> {
        let pose = Pose::new(reading.grid.context(NO_BOARD)?, picture.size());
        let gains = crop::white_balance(picture, &pose.plane);
        let planes = crop::PIECE.cut(&mut Pyramid::new(picture.clone()), &pose, grid::centre(square.into()), gains)?;
        let class = class_of(reading.board.piece_at(square));
        saliency::map(self.nets.pieces(), &planes, |logits| scores::log_odds(logits, class))
    }
}

fn decide_with_coordinates(
    pyramid: &mut Pyramid,
    plane: &Homography,
    cells: &[CellReading],
    mut orientations: Vec<(f32, Orientation)>,
) -> Result<Posterior> {
    let posterior = reason::decide(cells, &orientations);
    if posterior.chance(|guess| guess.orientation == posterior.best().orientation) > SIDE_BEYOND_DOUBT {
        return Ok(posterior);
    }
    coordinates::charge(pyramid, plane, &mut orientations)?;
    Ok(reason::decide(cells, &orientations))
}
