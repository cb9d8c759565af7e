//! Finds the board, with the pieces on it.

use std::sync::Arc;

use anyhow::Result;
use glam::{DMat3, DVec2, IVec2};

use super::grid;
use crate::vision::lattice::{self, Lattice};
use crate::vision::{Frame, Grey, Homography, Picture, Pyramid, Window, checker, median, track};

/// Scores count junctions in plain view, of 49.
const LEAST_SCORE: f32 = 9.0;
const CLEAR_SCORE: f32 = 30.0;
/// Pieces can hide a whole row of junctions. Grids that score within this of the best are left for the pieces to decide.
const CLOSE_SCORE: f32 = 3.0;
const MOST_CANDIDATES: usize = 4;

/// The likeliest grids, best first; none if no board is in view.
pub fn find(pyramid: &mut Pyramid) -> Result<Vec<Homography>> {
    let usual = Pyramid::level_for(pyramid.full().size().max_element(), 520.0);
    let mut scored = Vec::new();
    // Then coarser for a blurred or lined board, and finer for a distant one.
    for level in [Some(usual), Some(usual + 1), usual.checked_sub(1)].into_iter().flatten() {
        let grey = pyramid.grey(level)?;
        for lattice in lattice::find(&grey)? {
            scored.extend(windows(&grey, &lattice));
        }
        if scored.iter().any(|window| window.0 >= CLEAR_SCORE) {
            break;
        }
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let least = scored.first().map_or(0.0, |best| best.0 - CLOSE_SCORE).max(LEAST_SCORE);
    let mut grids: Vec<Homography> = Vec::new();
    for (_, window) in scored.into_iter().take_while(|window| window.0 >= least) {
        let grey = grey_for(pyramid, &window)?;
        let rough = grid::normalised(&grey, window);
        let exact = track::snap(&grey, rough, 8)?.map_or(rough, |snapped| snapped.0);
        if !grids.iter().any(|known| same_board(known, &exact)) {
            grids.push(exact);
        }
        if grids.len() == MOST_CANDIDATES {
            break;
        }
    }
    Ok(grids)
}

/// Cuts a picture of so many boards into a window for each: from left to right, or from the top if they lie that
/// way. None unless all are found.
pub fn share_out(frame: &Frame, boards: usize) -> Result<Option<Vec<Window>>> {
    let (picture, mut middles) = (frame.picture(), Vec::new());
    let mut rest = picture.bgr.clone();
    while middles.len() < boards {
        let mut pyramid = Pyramid::new(Arc::new(Picture { bgr: rest.clone(), ..*picture }));
        let Some(&grid) = find(&mut pyramid)?.first() else { return Ok(None) };
        let to_board = grid.inverse();
        for (index, pixel) in rest.chunks_exact_mut(3).enumerate() {
            let place = to_board.map(DVec2::new((index % picture.width) as f64, (index / picture.width) as f64));
            if (place - grid::MIDDLE).abs().max_element() < 4.3 {
                pixel.fill(128);
            }
        }
        middles.push(grid.map(grid::MIDDLE).clamp(DVec2::ZERO, frame.size()));
    }
    let spread =
        middles.iter().flat_map(|one| middles.iter().map(move |other| one - other)).fold(DVec2::ZERO, DVec2::max);
    middles.sort_by(|a, b| a[spread.max_position()].total_cmp(&b[spread.max_position()]));
    // Each other board cuts off what is nearer to it, along the axis on which the two are further apart.
    let window = |own: &DVec2| {
        let (mut low, mut high) = (DVec2::ZERO, frame.size());
        for other in middles.iter().filter(|other| *other != own) {
            let (axis, between) = ((own - other).abs().max_position(), own.midpoint(*other));
            if other[axis] < own[axis] {
                low[axis] = low[axis].max(between[axis])
            } else {
                high[axis] = high[axis].min(between[axis])
            }
        }
        Window { origin: low.as_usizevec2(), size: (high - low).max(DVec2::splat(64.0)).as_usizevec2() }
    };
    Ok(Some(middles.iter().map(window).collect()))
}

/// In grey, at about the size at which junctions are measured.
fn grey_for(pyramid: &mut Pyramid, grid: &Homography) -> Result<Grey> {
    pyramid.grey(Pyramid::level_for(grid.cell_size(grid::MIDDLE).1, 24.0))
}

/// Half the junctions show.
pub fn is_plain(pyramid: &mut Pyramid, grid: &Homography) -> Result<bool> {
    let grey = grey_for(pyramid, grid)?;
    Ok(checker::inner_nodes(8).filter(|&node| checker::contrast(&grey, grid, node) > 4.0).count() >= 25)
}

pub fn same_board(one: &Homography, other: &Homography) -> bool {
    grid::Orientation::all().any(|orientation| one.distance(&orientation.apply(*other), 8) < 0.5)
}

/// Scores each 8×8 part of a lattice by the junctions inside it.
fn windows(grey: &Grey, lattice: &Lattice) -> Vec<(f32, Homography)> {
    const REACH: i32 = 8;
    let usual = median(lattice.nodes.iter().map(|node| checker::contrast(grey, &lattice.plane, node.0))).max(2.0);
    let worth = |node: IVec2| {
        let saddle = lattice.nodes.iter().any(|known| known.0 == node);
        0.7 * (checker::contrast(grey, &lattice.plane, node) / (0.6 * usual)).clamp(0.0, 1.0) + 0.3 * f32::from(saddle)
    };
    let row = |y: i32| (-REACH..=REACH).map(|x| worth(IVec2::new(x, y))).collect();
    let worths: Vec<Vec<f32>> = (-REACH..=REACH).map(row).collect();
    let scored = |origin: IVec2| {
        let nodes = checker::inner_nodes(8).map(|node| (origin + node + REACH).as_usizevec2());
        let window = lattice.plane.after(DMat3::from_translation(origin.as_dvec2()));
        (nodes.map(|node| worths[node.y][node.x]).sum(), window)
    };
    let origins = checker::inner_nodes(10).map(|node| node - 9);
    origins.map(scored).filter(|window| window.0 >= LEAST_SCORE && is_plausible(grey, &window.1)).collect()
}

/// A board is nearly all in the picture, and not seen edge on.
fn is_plausible(grey: &Grey, window: &Homography) -> bool {
    let in_view = (0..64).filter(|&cell| grey.at(window.map(grid::centre(cell))).is_some()).count();
    let (long, short) = window.cell_size(grid::MIDDLE);
    in_view >= 56 && short > 0.12 * long && Homography::from_corners(window.corners(8), 8).is_some()
}

/// What is wrong with the camera's place, if anything.
pub fn complaint(grid: &Homography, picture_size: DVec2) -> Option<&'static str> {
    let (long, short) = grid.cell_size(grid::MIDDLE);
    let outside = |cell: usize| {
        let point = grid.map(grid::centre(cell));
        point.min_element() < 0.0 || (picture_size - point).min_element() < 0.0
    };
    if (0..64).any(outside) {
        Some("Part of the board is out of the picture: move the camera back")
    } else if (short / long).asin().to_degrees() < 18.0 {
        Some("The view is too low, so pieces hide each other: raise the camera")
    } else if long < 20.0 {
        Some("The board is too small in the picture: move the camera closer")
    } else {
        None
    }
}
