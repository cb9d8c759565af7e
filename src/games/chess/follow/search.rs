//! Looks for the board, and picks from the finder's grids the one whose pieces best fit the game.

use anyhow::Result;

use super::follower::Follower;
use crate::games::chess::see::board::{BoardLocator, FoundBoard};
use crate::games::chess::see::nets::Nets;
use crate::games::chess::see::read::Reading;
use crate::games::chess::see::{find, grid};
use crate::timing::Timings;
use crate::vision::grid::{Found, Status};
use crate::vision::pose::Pose;
use crate::vision::{Frame, Homography, Pyramid};

/// A grid that agrees with the game in all but this many squares is taken without reading the rest. Higher, and a
/// grid that is a rank off may pass; lower, and every search reads every grid.
const GOOD_MISMATCH: f32 = 4.0;
/// The mismatch that a covered cell counts as. Without it, a grid that lies on a sleeve would contradict nothing.
const COVERED_MISMATCH: f32 = 0.2;
/// Squares by which a later grid must beat an earlier one, so that noise cannot unseat the grid in use.
const CLEAR_LEAD: f32 = 1.0;
/// In cells. A grid this close to the one in use is that grid, neither turned nor moved.
const SAME_GRID: f64 = 0.01;

/// Each with the number of its cell.
pub type Readings = Vec<(usize, Reading)>;

/// One frame's search.
pub struct Search<'a> {
    nets: &'a Nets,
    follower: &'a Follower,
    frame: &'a Frame,
    /// The readings of all cells, if a new grid was found.
    pub readings: Option<Readings>,
    pub squares_classified: u64,
}

struct FittedGrid {
    mismatch: f32,
    /// Turned so that its cells are numbered as the game's were.
    grid: Homography,
    readings: Readings,
}

impl<'a> Search<'a> {
    pub fn new(nets: &'a Nets, follower: &'a Follower, frame: &'a Frame) -> Self {
        Self { nets, follower, frame, readings: None, squares_classified: 0 }
    }

    pub fn run(
        &mut self,
        locator: &mut BoardLocator,
        status: Status,
        pyramid: &mut Pyramid,
        timings: &mut Timings,
    ) -> Result<Found> {
        let mut grids = match locator.pinned.and_then(|corners| Homography::from_corners(corners, 8)) {
            Some(grid) => vec![grid::normalised(&pyramid.grey(0)?, grid)],
            None => timings.time("find", || find::find(pyramid))?,
        };
        let in_use = locator.board.as_ref().filter(|_| status == Status::InSight);
        if let Some(board) = in_use {
            let is_same = |grid: &Homography| find::same_board(grid, &board.pose.plane);
            let rivals = if !board.proven && self.follower.is_confused() { grids.len() } else { 1 };
            if grids.iter().take(rivals).all(is_same) {
                return Ok(Found::SameGrid);
            }
            grids.retain(|grid| !is_same(grid));
            grids.insert(0, board.pose.plane);
        }
        let Some(best) = self.best_of(grids, pyramid, timings)? else { return Ok(Found::Nothing) };
        let is_new = in_use.is_none_or(|board| board.pose.plane.distance(&best.grid, 8) > SAME_GRID);
        if !is_new {
            return Ok(Found::SameGrid);
        }
        locator.board = Some(FoundBoard::new(pyramid, best.grid, self.frame)?);
        self.readings = Some(best.readings);
        Ok(Found::NewGrid)
    }

    fn best_of(
        &mut self,
        grids: Vec<Homography>,
        pyramid: &mut Pyramid,
        timings: &mut Timings,
    ) -> Result<Option<FittedGrid>> {
        let mut best: Option<FittedGrid> = None;
        for grid in grids {
            let fitted = self.fit(grid, pyramid, timings)?;
            let is_good = fitted.mismatch < GOOD_MISMATCH;
            if best.as_ref().is_none_or(|best| fitted.mismatch < best.mismatch - CLEAR_LEAD) {
                best = Some(fitted);
            }
            if is_good {
                break;
            }
        }
        Ok(best)
    }

    fn fit(&mut self, grid: Homography, pyramid: &mut Pyramid, timings: &mut Timings) -> Result<FittedGrid> {
        let pose = Pose::new(grid, self.frame.size());
        let cells = Vec::from_iter(0..64);
        let readings = timings.time("classify", || self.nets.read_cells(pyramid, &pose, &cells))?;
        self.squares_classified += 64;
        let (mismatch, turn) = self.follower.recognise(&readings);
        let covered = readings.iter().filter(|(_, reading)| self.follower.is_covered(reading)).count();
        Ok(FittedGrid {
            mismatch: mismatch + COVERED_MISMATCH * covered as f32,
            grid: turn.apply(grid),
            readings: readings.into_iter().map(|(cell, reading)| (turn.square(cell).into(), reading)).collect(),
        })
    }
}
