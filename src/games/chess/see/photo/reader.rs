//! The usual method: find the board, classify it square by square, and reason about the whole.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::DVec2;
use shakmaty::{Bitboard, Board, Square};

use super::calibration::Calibration;
use super::cells::{self, CellReading, Classifier, KnownCells};
use super::learnt::LearntSet;
use super::method::{Given, Method, PositionReading, SURE};
use super::orientations::{self, Mirroring};
use super::reason::{self, Guess, Posterior, Trust};
use super::{coordinates, scores, sides};
use crate::games::chess::see::diagram::{self, Diagram};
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
/// In nats: the cost of overruling the nets on which of two colours is White. It is low, so that they only break a tie.
const COLOURS_SWAPPED: f32 = 1.0;
/// Printed coordinates are slow to read, so they are skipped when the pieces give White's side this chance.
const SIDE_BEYOND_DOUBT: f32 = 0.999;
/// Rows of cards or tiles can pass for a faint grid, but their squares do not read as a chess board's.
const MOST_DOUBTS_ON_A_FAINT_BOARD: usize = 12;
/// The chance that a square which is covered, or out of the picture, was read rightly all the same.
const RIGHT_UNSEEN: f32 = 0.85;
/// Fewer chess pieces may well stand on one colour.
const FEWEST_DRAUGHTSMEN: usize = 7;
/// A draughtsman may seem to stand on the other colour. It takes so many more to make up for each that does.
const FOR_EACH_STRAY: usize = 4;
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

    /// The nets' readings under a grid that is already found, and the number of crops that they took.
    pub fn read_cells(
        &self,
        pyramid: &mut Pyramid,
        pose: Pose,
        known: &mut KnownCells,
    ) -> Result<(Vec<CellReading>, u64)> {
        let mut classifier = Classifier::new(&self.nets, pyramid, pose);
        Ok((self.as_learnt(classifier.read(known)?), classifier.crops_classified))
    }

    /// The grid on which the pieces make most sense, and its cells as the nets read them.
    pub(super) fn classify(
        &self,
        pyramid: &mut Pyramid,
        grids: &[Homography],
    ) -> Result<(Homography, Vec<CellReading>)> {
        let mut options = Vec::new();
        for (rank, &grid) in grids.iter().enumerate() {
            let pose = Pose::new(grid, pyramid.size());
            let cells = Classifier::new(&self.nets, pyramid, pose).read_quickly()?;
            let orientations = orientations::possible(&grid, None, Mirroring::RuledOut);
            let evidence =
                if grids.len() > 1 { reason::decide(&cells, &orientations, Trust::PHOTO).evidence } else { 0.0 };
            options.push((evidence - if rank > 0 { RUNNER_UP } else { 0.0 }, pose, cells));
        }
        let (_, pose, cells) = options.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).context(NO_BOARD)?;
        Ok((pose.plane, self.as_learnt(Classifier::new(&self.nets, pyramid, pose).read_on(cells)?)))
    }

    pub(super) fn find_grids(&self, pyramid: &mut Pyramid, corners: Option<[DVec2; 4]>) -> Result<Vec<Homography>> {
        self.nets.load_for_a_photo();
        if let Some(grid) = corners.and_then(|corners| Homography::from_corners(corners, 8)) {
            return Ok(vec![grid::normalised(&pyramid.grey(0)?, grid)]);
        }
        find::find(pyramid)
    }

    /// Adds what has been learnt of the set.
    fn as_learnt(&self, mut cells: Vec<CellReading>) -> Vec<CellReading> {
        if let Some(learnt) = &self.learnt {
            learnt.correct(&mut cells);
        }
        cells
    }

    fn read_real_board(&self, pyramid: &mut Pyramid, grids: &[Homography], given: Given) -> Result<PositionReading> {
        let (plane, mut cells) = self.classify(pyramid, grids)?;
        let swapped = match self.learnt {
            Some(_) => None,
            None => sides::compare_colours(&mut cells, given.white_side.is_some()),
        };
        let decide = |orientations: &[(f32, Orientation)]| {
            let as_seen = reason::decide(&cells, orientations, Trust::PHOTO);
            let Some(swapped) = &swapped else { return as_seen };
            as_seen.or(reason::decide(swapped, orientations, Trust::PHOTO), COLOURS_SWAPPED)
        };
        let orientations = orientations::possible(&plane, given.white_side, Mirroring::RuledOut);
        let posterior = decide_with_coordinates(pyramid, &plane, orientations, decide)?;
        let reading = reading_of(pyramid, plane, &cells, &posterior);
        let is_a_guess = given.corners.is_none() && reading.doubtful.count() > MOST_DOUBTS_ON_A_FAINT_BOARD;
        ensure!(!is_a_guess || find::is_plain(pyramid, &plane)?, NO_BOARD);
        // A flat disc passes for the head of a piece on the next square, unless it is read as flat.
        let is_flat_draughts =
            reading.is_probably_wrong() && keep_to_one_colour(diagram::filled_cells(&self.nets, pyramid, &plane)?);
        ensure!(
            !is_draughts(&reading) && !is_flat_draughts,
            "this looks like draughts, so there is no chess position to read"
        );
        Ok(reading)
    }
}

/// The position on cells from a camera. `expected` is the position last seen, and how it lay.
pub fn position_on(
    pyramid: &mut Pyramid,
    plane: &Homography,
    cells: &mut [CellReading],
    expected: Option<(&Board, Orientation)>,
) -> Result<Posterior> {
    let Some((board, orientation)) = expected else {
        let orientations = orientations::possible(plane, None, Mirroring::Possible);
        return decide_with_coordinates(pyramid, plane, orientations, |orientations| {
            reason::decide(cells, orientations, Trust::FOLLOWED)
        });
    };
    cells::favour_unmoved(cells, |cell| class_of(board.piece_at(orientation.square(cell))));
    Ok(reason::decide(cells, &[(0.0, orientation), (SIDES_SWAPPED, orientation.opposite())], Trust::FOLLOWED))
}

fn read_diagram(nets: &Nets, pyramid: &mut Pyramid, diagram: &Diagram, given: Given) -> Result<PositionReading> {
    let cells = Vec::from_iter(diagram.readings.iter().cloned().map(CellReading::from_quick_net));
    let orientations = match given.white_side {
        Some(_) => orientations::possible(&diagram.plane, given.white_side, Mirroring::RuledOut),
        None => diagram::orientations(nets, pyramid, diagram)?,
    };
    let posterior = reason::decide(&cells, &orientations, Trust::DIAGRAM);
    Ok(PositionReading { is_diagram: true, ..reading_of(pyramid, diagram.plane, &cells, &posterior) })
}

fn reading_of(picture: &Pyramid, plane: Homography, cells: &[CellReading], posterior: &Posterior) -> PositionReading {
    let best = posterior.best();
    let is_unseen = |&cell: &usize| cells[cell].is_covered() || !picture.contains(plane.map(grid::centre(cell)));
    let unseen = Vec::from_iter((0..64).filter(is_unseen));
    let doubtful = posterior.doubtful_cells().into_iter().map(usize::from).chain(unseen.iter().copied());
    let agrees_on_side = |guess: &Guess| guess.orientation == best.orientation || guess.board == best.board;
    PositionReading {
        board: best.board.clone(),
        grid: Some(best.orientation.apply(plane)),
        doubtful: doubtful.map(|cell| best.orientation.square(cell)).collect(),
        side_is_sure: posterior.chance(agrees_on_side) >= SURE,
        confidence: posterior.chance(|guess| guess.board == best.board) * RIGHT_UNSEEN.powi(unseen.len() as i32),
        is_diagram: false,
        others: Vec::new(),
    }
}

/// Draughtsmen keep to one colour, as a few chess pieces may. Those have a sure pair of kings among them.
fn is_draughts(PositionReading { board, doubtful, .. }: &PositionReading) -> bool {
    let has_sure_kings = (board.kings() & !*doubtful).count() >= 2 && board.occupied().count() < 2 * FEWEST_DRAUGHTSMEN;
    keep_to_one_colour(board.occupied()) && !has_sure_kings
}

fn keep_to_one_colour(occupied: Bitboard) -> bool {
    let [on_dark, on_light] =
        [Bitboard::DARK_SQUARES, Bitboard::LIGHT_SQUARES].map(|colour| (occupied & colour).count());
    on_dark.max(on_light) >= FEWEST_DRAUGHTSMEN + FOR_EACH_STRAY * on_dark.min(on_light)
}

impl Method for BoardReader {
    /// A real board comes before any diagram.
    fn read(&self, picture: &Arc<Picture>, given: Given) -> Result<PositionReading> {
        let mut pyramid = Pyramid::new(picture.clone());
        let mut grids = self.find_grids(&mut pyramid, given.corners)?;
        let diagrams = match given.corners.and(grids.first()) {
            Some(&grid) => Vec::from_iter(Diagram::under(&self.nets, &mut pyramid, grid)?),
            None => diagram::all_in(&self.nets, &mut pyramid, &grids)?,
        };
        if diagrams.is_empty() {
            return self.read_real_board(&mut pyramid, &grids, given);
        }
        let planes = Vec::from_iter(diagrams.iter().map(|diagram| diagram.plane));
        grids =
            if given.corners.is_none() { find::find(&mut diagram::without(&pyramid, &planes)?)? } else { Vec::new() };
        grids.retain(|grid| !planes.iter().any(|plane| diagram::overlap(plane, grid)));
        let real = self.read_real_board(&mut pyramid, &grids, given).ok();
        let real =
            real.filter(|real| real.board.occupied().any() && real.doubtful.count() <= MOST_DOUBTS_ON_A_FAINT_BOARD);
        let mut readings = Vec::from_iter(real);
        for diagram in &diagrams {
            readings.push(read_diagram(&self.nets, &mut pyramid, diagram, given)?);
        }
        let first = readings.remove(0);
        Ok(PositionReading { others: readings, ..first })
    }

    fn saliency(&self, picture: &Arc<Picture>, reading: &PositionReading, square: Square) -> Result<Picture> {
        let pose = Pose::new(reading.grid.context(NO_BOARD)?, picture.size());
        let mut pyramid = Pyramid::new(picture.clone());
        let gains = crop::white_balance(&pyramid, &pose.plane);
        let planes = crop::PIECE.cut(&mut pyramid, &pose, grid::centre(square.into()), gains)?;
        let class = class_of(reading.board.piece_at(square));
        saliency::map(self.nets.pieces(), &planes, |logits| scores::log_odds(logits, class))
    }
}

fn decide_with_coordinates(
    pyramid: &mut Pyramid,
    plane: &Homography,
    mut orientations: Vec<(f32, Orientation)>,
    decide: impl Fn(&[(f32, Orientation)]) -> Posterior,
) -> Result<Posterior> {
    let posterior = decide(&orientations);
    if posterior.chance(|guess| guess.orientation == posterior.best().orientation) > SIDE_BEYOND_DOUBT {
        return Ok(posterior);
    }
    coordinates::charge(pyramid, plane, &mut orientations)?;
    Ok(decide(&orientations))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_pieces_that_mostly_share_a_colour_are_not_draughts() {
        let is_draughts = |(dark, light): (usize, usize)| {
            let on_dark = Bitboard::DARK_SQUARES.into_iter().take(dark);
            keep_to_one_colour(on_dark.chain(Bitboard::LIGHT_SQUARES.into_iter().take(light)).collect())
        };
        assert_eq!([(6, 0), (1, 6), (8, 1), (12, 2)].map(is_draughts), [false; 4]);
        assert_eq!([(7, 0), (1, 11), (21, 3)].map(is_draughts), [true; 3]);
    }
}
