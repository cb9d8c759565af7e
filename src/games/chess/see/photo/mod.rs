//! Reads a whole position from one picture.

pub mod calibration;
mod coordinates;
pub mod end_to_end;
mod learnt;
mod look;
mod reason;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::DVec2;
use shakmaty::{Bitboard, Board, Square};

use self::calibration::Calibration;
use self::learnt::LearntSet;
use self::look::{Look, Viewer};
pub use self::reason::{Guess, Verdict};
use super::grid::{self, Orientation};
use super::nets::Nets;
use super::read::class_of;
use super::{crop, find};
use crate::games::chess::options::Edge;
use crate::vision::pose::Pose;
use crate::vision::{Homography, Picture, Pyramid, saliency};

/// A square whose reading is less likely than this is doubtful, and so is White's side.
pub const SURE: f32 = 0.97;
/// Costs in nats: of a light square at a1, a mirrored picture, White having changed ends in a gap,
/// and a grid that was not the finder's first choice.
const LIGHT_CORNER: f32 = 3.0;
const MIRRORED: f32 = 3.0;
const SIDES_SWAPPED: f32 = 5.0;
const RUNNER_UP: f32 = 4.0;
/// Rows of cards or tiles can pass for a faint grid, but their squares do not read as a chess board's.
const MOST_DOUBTS_ON_A_FAINT_BOARD: usize = 12;
const NO_BOARD: &str = "no board found: get the whole board into the picture, from higher up if you can";

/// What the user knows of a picture.
#[derive(Clone, Copy, Default)]
pub struct Given {
    pub corners: Option<[DVec2; 4]>,
    pub white_side: Option<Edge>,
}

pub struct Sighted {
    pub board: Board,
    /// In files and ranks. The end-to-end method finds none.
    pub grid: Option<Homography>,
    pub doubtful: Bitboard,
    pub side_is_sure: bool,
    /// The chance that the whole reading is right.
    pub confidence: f32,
}

/// A way to read a position.
pub trait Method: Sync {
    fn read(&self, picture: &Arc<Picture>, given: Given) -> Result<Sighted>;
    /// Where the net looked to decide a square.
    fn saliency(&self, picture: &Arc<Picture>, sighted: &Sighted, square: Square) -> Result<Picture>;
}

/// Finds the board, and classifies it square by square.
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

    /// Reads under a grid that is already known. `expected` holds what was last seen on each cell.
    /// Also returns the number of crops classified.
    pub fn read_grid(
        &self,
        pyramid: &mut Pyramid,
        pose: Pose,
        expected: Option<(&Board, Orientation)>,
    ) -> Result<(Verdict, u64)> {
        let mut viewer = Viewer { nets: &self.nets, pyramid, pose, crops_classified: 0 };
        let mut looks = viewer.glance()?;
        self.look_closer(&mut viewer, &mut looks)?;
        let verdict = match expected {
            Some((board, orientation)) => {
                look::favour_unmoved(&mut looks, |cell| class_of(board.piece_at(orientation.square(cell))));
                reason::decide(&looks, &[(0.0, orientation), (SIDES_SWAPPED, orientation.opposite())])
            }
            None => decide(&mut viewer, &looks, ways(&pose.plane, None, true))?,
        };
        Ok((verdict, viewer.crops_classified))
    }

    /// The grid on which the pieces make most sense, and both nets' word on its cells.
    fn look<'a>(&'a self, pyramid: &'a mut Pyramid, corners: Option<[DVec2; 4]>) -> Result<(Viewer<'a>, Vec<Look>)> {
        let grids = match corners.and_then(|corners| Homography::from_corners(corners, 8)) {
            Some(grid) => vec![grid::normalised(&pyramid.grey(0)?, grid)],
            None => std::thread::scope(|scope| {
                // Loading the slow net would otherwise leave a core idle.
                scope.spawn(|| self.nets.pieces());
                let grids = find::find(pyramid);
                self.nets.squares();
                grids
            })?,
        };
        let mut options = Vec::new();
        for (rank, &grid) in grids.iter().enumerate() {
            let pose = Pose::new(grid, pyramid.full().size());
            let looks = Viewer { nets: &self.nets, pyramid, pose, crops_classified: 0 }.glance()?;
            let evidence =
                if grids.len() > 1 { reason::decide(&looks, &ways(&grid, None, false)).evidence } else { 0.0 };
            options.push((evidence - if rank > 0 { RUNNER_UP } else { 0.0 }, pose, looks));
        }
        let (_, pose, mut looks) = options.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).context(NO_BOARD)?;
        let mut viewer = Viewer { nets: &self.nets, pyramid, pose, crops_classified: 0 };
        self.look_closer(&mut viewer, &mut looks)?;
        Ok((viewer, looks))
    }

    fn look_closer(&self, viewer: &mut Viewer, looks: &mut [Look]) -> Result<()> {
        viewer.look_closer(looks)?;
        self.learnt.iter().for_each(|learnt| learnt.correct(looks));
        Ok(())
    }
}

impl Method for BoardReader {
    fn read(&self, picture: &Arc<Picture>, given: Given) -> Result<Sighted> {
        let mut pyramid = Pyramid::new(picture.clone());
        let (mut viewer, looks) = self.look(&mut pyramid, given.corners)?;
        let ways = ways(&viewer.pose.plane, given.white_side, false);
        let verdict = decide(&mut viewer, &looks, ways)?;
        let (best, plane) = (verdict.best(), viewer.pose.plane);
        let is_doubtful = |&square: &Square| {
            let cell = best.orientation.cell(square);
            let unseen = looks[cell].is_covered() || !picture.contains(plane.map(grid::centre(cell)));
            unseen || verdict.chances_on(cell)[class_of(best.board.piece_at(square))] < SURE
        };
        let doubtful: Bitboard = Square::ALL.into_iter().filter(is_doubtful).collect();
        let is_a_guess = given.corners.is_none() && doubtful.count() > MOST_DOUBTS_ON_A_FAINT_BOARD;
        ensure!(!is_a_guess || find::is_plain(viewer.pyramid, &plane)?, NO_BOARD);
        let same = |guess: &Guess| guess.orientation == best.orientation || guess.board == best.board;
        Ok(Sighted {
            board: best.board.clone(),
            grid: Some(best.orientation.apply(plane)),
            doubtful,
            side_is_sure: verdict.chance(same) >= SURE,
            confidence: verdict.chance(|guess| guess.board == best.board),
        })
    }

    fn saliency(&self, picture: &Arc<Picture>, sighted: &Sighted, square: Square) -> Result<Picture> {
        let pose = Pose::new(sighted.grid.context(NO_BOARD)?, picture.size());
        let gains = crop::white_balance(picture, &pose.plane);
        let planes = crop::PIECE.cut(&mut Pyramid::new(picture.clone()), &pose, grid::centre(square.into()), gains)?;
        let class = class_of(sighted.board.piece_at(square));
        saliency::map(self.nets.pieces(), &planes, |logits| look::log_odds(logits, class))
    }
}

impl Sighted {
    /// With White's side in doubt, no piece's square is sure.
    pub fn all_doubtful(&self) -> Bitboard {
        self.doubtful | if self.side_is_sure { Bitboard::EMPTY } else { self.board.occupied() }
    }
}

/// Printed coordinates are slow to read, so they are asked only when the pieces leave White's side open.
fn decide(viewer: &mut Viewer, looks: &[Look], mut ways: Vec<(f32, Orientation)>) -> Result<Verdict> {
    let verdict = reason::decide(looks, &ways);
    if verdict.chance(|guess| guess.orientation == verdict.best().orientation) > 0.999 {
        return Ok(verdict);
    }
    coordinates::charge(viewer.pyramid, &viewer.pose.plane, &mut ways)?;
    Ok(reason::decide(looks, &ways))
}

/// The ways that the board may lie, with their costs. Webcams may mirror their pictures; photos are taken not to.
fn ways(plane: &Homography, white_side: Option<Edge>, may_be_mirrored: bool) -> Vec<(f32, Orientation)> {
    let facing = |way: &Orientation, edge: Edge| {
        let outward = [DVec2::Y, -DVec2::X, -DVec2::Y, DVec2::X][edge as usize];
        -way.apply(*plane).jacobian(grid::MIDDLE).y_axis.normalize().dot(outward)
    };
    let fits = |way: &Orientation| {
        let is_nearest = |edge| Orientation::all().all(|other| facing(&other, edge) <= facing(way, edge) + 1e-6);
        (may_be_mirrored || !way.mirrored) && white_side.is_none_or(is_nearest)
    };
    let cost = |way: Orientation| LIGHT_CORNER * f32::from(!way.keeps_colours()) + MIRRORED * f32::from(way.mirrored);
    Orientation::all().filter(fits).map(|way| (cost(way), way)).collect()
}
