//! Finds the grids of 8×8 cells that best fit a chequered pattern in the picture.

use anyhow::Result;
use glam::{DMat3, IVec2};

use crate::games::chess::see::grid;
use crate::vision::lattice::{self, Lattice};
use crate::vision::{Grey, Homography, Pyramid, checker, junctions, median};

/// Pixels along the longer side of the picture that is searched first. More is slower, and finds the grain of wood;
/// fewer loses a small board.
const SEARCHED_SIDE: f64 = 520.0;
/// Pixels across a cell when its junctions are measured: enough to sample them clear of the pieces' feet.
const MEASURED_CELL: f64 = 24.0;

// Scores count junctions in plain view, of 49.
/// Lower, and any patch of pattern is a board; higher, and a full board seen from low down is not.
const LEAST_SCORE: f32 = 9.0;
/// With this score, no other size of picture is searched.
const CLEAR_SCORE: f32 = 30.0;
/// Pieces can hide a whole row of junctions. Grids within this of the best are left for the pieces to decide.
const CLOSE_SCORE: f32 = 3.0;
/// Each costs a reading of all its cells.
const MOST_GRIDS: usize = 4;
/// A junction scores by its contrast, in full from a share of the usual one, and by being a saddle point. Contrast
/// weighs more, as it survives a piece that stands close.
const CONTRAST_WEIGHT: f32 = 0.7;
const FULL_CONTRAST_SHARE: f32 = 0.6;
const SADDLE_WEIGHT: f32 = 0.3;
/// Nodes from a lattice's origin that a board which holds that origin can reach.
const REACH: i32 = 8;

/// A board may have one rank's worth of cells out of the picture. With more, a grid that is a rank off fits as well.
const LEAST_CELLS_IN_VIEW: usize = 56;
/// A cell's shortest side over its longest. Anything flatter is stripes, or a board seen edge on.
const FLATTEST_CELL: f64 = 0.12;
/// A board is plain if half of its junctions show this contrast, in grey levels, which is clear of noise.
const PLAIN_JUNCTIONS: usize = 25;
const PLAIN_CONTRAST: f32 = 4.0;
/// In cells. Grids that are nearer than this put every piece on the same cell.
const SAME_BOARD: f64 = 0.5;

struct ScoredGrid {
    score: f32,
    grid: Homography,
}

/// The likeliest grids, best first; none if no board is in view.
pub fn find(pyramid: &mut Pyramid) -> Result<Vec<Homography>> {
    // If no board is clear, try coarser for a blurred or lined board, and finer for a distant one.
    let usual = usual_level(pyramid);
    let mut parts = Vec::new();
    for level in [Some(usual), Some(usual + 1), usual.checked_sub(1)].into_iter().flatten() {
        parts.extend(parts_at(pyramid, level)?);
        if parts.iter().any(|part| part.score >= CLEAR_SCORE) {
            break;
        }
    }
    fit_the_best(pyramid, parts)
}

/// As `find`, at the usual size alone.
pub fn find_quickly(pyramid: &mut Pyramid) -> Result<Vec<Homography>> {
    let parts = parts_at(pyramid, usual_level(pyramid))?;
    fit_the_best(pyramid, parts)
}

/// Every grid at these levels of the pyramid, best first, as its lattice has it.
pub fn at_levels(pyramid: &mut Pyramid, levels: impl Iterator<Item = usize>) -> Result<Vec<Homography>> {
    let mut parts = Vec::new();
    for level in levels {
        parts.extend(parts_at(pyramid, level)?);
    }
    parts.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(parts.into_iter().map(|part| part.grid).collect())
}

fn usual_level(pyramid: &Pyramid) -> usize {
    Pyramid::level_for(pyramid.size().max_element(), SEARCHED_SIDE)
}

/// Each 8×8 part of each lattice, with its score.
fn parts_at(pyramid: &mut Pyramid, level: usize) -> Result<Vec<ScoredGrid>> {
    let grey = pyramid.grey(level)?;
    Ok(lattice::find(&grey)?.iter().flat_map(|lattice| score_parts(&grey, lattice)).collect())
}

/// Fits the best ones exactly, and keeps those that differ.
fn fit_the_best(pyramid: &mut Pyramid, mut parts: Vec<ScoredGrid>) -> Result<Vec<Homography>> {
    parts.sort_by(|a, b| b.score.total_cmp(&a.score));
    let least = parts.first().map_or(0.0, |best| best.score - CLOSE_SCORE).max(LEAST_SCORE);
    let mut grids: Vec<Homography> = Vec::new();
    for part in parts.into_iter().take_while(|part| part.score >= least) {
        let grey = grey_for_junctions(pyramid, &part.grid)?;
        let rough = grid::normalised(&grey, part.grid);
        let exact = junctions::snap(&grey, rough, 8)?.map_or(rough, |(snapped, _)| snapped);
        if !grids.iter().any(|known| same_board(known, &exact)) {
            grids.push(exact);
        }
        if grids.len() == MOST_GRIDS {
            break;
        }
    }
    Ok(grids)
}

/// Whether the pattern under a grid is beyond doubt a board's.
pub fn is_plain(pyramid: &mut Pyramid, grid: &Homography) -> Result<bool> {
    let grey = grey_for_junctions(pyramid, grid)?;
    let plain = checker::inner_nodes(8).filter(|&node| checker::contrast(&grey, grid, node) > PLAIN_CONTRAST);
    Ok(plain.count() >= PLAIN_JUNCTIONS)
}

pub fn same_board(one: &Homography, other: &Homography) -> bool {
    distance(one, other) < SAME_BOARD
}

/// In cells, whichever way round each is numbered.
pub fn distance(one: &Homography, other: &Homography) -> f64 {
    grid::Orientation::all().map(|orientation| one.distance(&orientation.apply(*other), 8)).fold(f64::MAX, f64::min)
}

fn grey_for_junctions(pyramid: &mut Pyramid, grid: &Homography) -> Result<Grey> {
    let (_, shortest_side) = grid.cell_size(grid::MIDDLE);
    pyramid.grey(Pyramid::level_for(shortest_side, MEASURED_CELL))
}

/// Scores each 8×8 part of a lattice by the junctions inside it.
fn score_parts(grey: &Grey, lattice: &Lattice) -> Vec<ScoredGrid> {
    let contrast = |node: IVec2| checker::contrast(grey, &lattice.plane, node);
    let usual = median(lattice.nodes.iter().map(|&(node, _)| contrast(node))).max(checker::LEAST_CONTRAST);
    let node_score = |node: IVec2| {
        let is_saddle = lattice.nodes.iter().any(|&(known, _)| known == node);
        let clarity = (contrast(node) / (FULL_CONTRAST_SHARE * usual)).clamp(0.0, 1.0);
        CONTRAST_WEIGHT * clarity + SADDLE_WEIGHT * f32::from(is_saddle)
    };
    let row = |y: i32| (-REACH..=REACH).map(|x| node_score(IVec2::new(x, y))).collect();
    let node_scores: Vec<Vec<f32>> = (-REACH..=REACH).map(row).collect();

    let mut parts = Vec::new();
    for y in -REACH..=0 {
        for x in -REACH..=0 {
            let corner = IVec2::new(x, y);
            let places = checker::inner_nodes(8).map(|node| (corner + node + REACH).as_usizevec2());
            let score = places.map(|place| node_scores[place.y][place.x]).sum();
            let grid = lattice.plane.after(DMat3::from_translation(corner.as_dvec2()));
            if score >= LEAST_SCORE && is_plausible(grey, &grid) {
                parts.push(ScoredGrid { score, grid });
            }
        }
    }
    parts
}

fn is_plausible(grey: &Grey, grid: &Homography) -> bool {
    let in_view = (0..64).filter(|&cell| grey.at(grid.map(grid::centre(cell))).is_some()).count();
    let (long, short) = grid.cell_size(grid::MIDDLE);
    let is_convex = || Homography::from_corners(grid.corners(8), 8).is_some();
    in_view >= LEAST_CELLS_IN_VIEW && short > FLATTEST_CELL * long && is_convex()
}
