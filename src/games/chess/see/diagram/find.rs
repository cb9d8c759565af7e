//! Finds the diagrams in a picture, and a real board beside them.

use std::sync::Arc;

use anyhow::Result;
use glam::DVec2;

use super::cells::Diagram;
use super::chequering::Chequering;
use super::frames;
use crate::games::chess::see::nets::Nets;
use crate::games::chess::see::{find, grid};
use crate::vision::{Homography, Pyramid};

/// A page of exercises has up to twelve.
const MOST_DIAGRAMS: usize = 16;
/// Pixels along the longer side of the pictures that are searched. The largest shows a small diagram on a page, and
/// the smallest blurs the hatching of one that fills the picture.
const LARGEST_SEARCHED: f64 = 1000.0;
const SMALLEST_SEARCHED: f64 = 90.0;
/// Each grid that is tried on one board costs a reading of all its cells.
const MOST_TRIES: usize = 3;
/// In nats of clarity: a reading this clear is not bettered, and a later grid must beat an earlier one by as much.
const CLEAR: f32 = 1.0;
/// In cells. Grids that are nearer than this read alike.
const SAME_GRID: f64 = 0.08;
/// A diagram less than this share of the largest one's size is a thumbnail beside it, and comes later.
const SAME_SIZE: f64 = 0.75;
/// In cells: how far the corners of a board in a screen's overlay may lie from an upright square's.
const SQUARE_ON: f64 = 0.1;

/// The largest first, and those of one size in reading order. `known` is what the usual search found.
pub fn all_in(nets: &Nets, pyramid: &mut Pyramid, known: &[Homography]) -> Result<Vec<Diagram>> {
    let mut real = None;
    if let Some(first) = known.first()
        && find::is_plain(pyramid, first)?
        && Diagram::under(nets, pyramid, *first)?.is_none()
    {
        real = Some(*first);
        // Its pieces will be read next, and the search below takes only one core.
        nets.load_ahead();
    }
    let mut diagrams: Vec<Diagram> = Vec::new();
    // Each search finds only so many junctions, so it goes on without the boards that it has found.
    while diagrams.len() < MOST_DIAGRAMS {
        let found = Vec::from_iter(diagrams.iter().map(|diagram| diagram.plane).chain(real));
        let mut rest = without(pyramid, &found)?;
        let mut chequering = Chequering::default();
        // Beside a real board there can only be an overlay, which is plain to see.
        let seen =
            if real.is_some() { find::find_quickly(&mut rest)? } else { every_grid(&mut rest, &mut chequering)? };
        let mut grids = Vec::new();
        for grid in seen {
            if !found.iter().any(|found| overlap(found, &grid)) && chequering.under(&mut rest, &grid)?.is_chequered() {
                grids.push(grid);
            }
        }
        while let Some(&first) = grids.first() {
            let rivals = Vec::from_iter(grids.extract_if(.., |grid| overlap(&first, grid) || *grid == first));
            diagrams.extend(clearest(nets, pyramid, &rivals)?);
        }
        if diagrams.len() + usize::from(real.is_some()) == found.len() {
            break;
        }
    }
    diagrams.truncate(MOST_DIAGRAMS);
    Ok(in_order(diagrams))
}

/// As `find::find`, but for a board drawn on a broadcast's picture, if that shows a real one too.
pub fn real_grids(nets: &Nets, pyramid: &mut Pyramid) -> Result<Vec<Homography>> {
    let grids = find::find(pyramid)?;
    let Some(&first) = grids.first().filter(|grid| is_square_on(grid)) else { return Ok(grids) };
    let others = find::find_quickly(&mut without(pyramid, &[first])?)?;
    Ok(if !others.is_empty() && Diagram::under(nets, pyramid, first)?.is_some() { others } else { grids })
}

fn is_square_on(grid: &Homography) -> bool {
    let reach = 4.0 * grid.cell_size(grid::MIDDLE).0;
    let is_in_place =
        |corner: DVec2| ((corner - grid.map(grid::MIDDLE)).abs() - reach).length() < SQUARE_ON * reach / 4.0;
    grid.corners(8).into_iter().all(is_in_place)
}

pub fn without(pyramid: &Pyramid, boards: &[Homography]) -> Result<Pyramid> {
    Ok(Pyramid::new(Arc::new(find::painted_over(pyramid.full(), boards)?)))
}

/// Those with the most junctions first, and then those that only a frame shows.
fn every_grid(pyramid: &mut Pyramid, chequering: &mut Chequering) -> Result<Vec<Homography>> {
    let side = pyramid.size().max_element();
    let levels = Pyramid::level_for(side, LARGEST_SEARCHED)..=Pyramid::level_for(side, SMALLEST_SEARCHED);
    Ok([find::at_levels(pyramid, levels)?, frames::grids(pyramid, chequering)?].concat())
}

pub fn overlap(one: &Homography, other: &Homography) -> bool {
    let holds_a_cell_of = |outer: &Homography, inner: &Homography| {
        let to_outer = outer.inverse();
        (0..64).any(|cell| (to_outer.map(inner.map(grid::centre(cell))) - grid::MIDDLE).abs().max_element() < 4.0)
    };
    holds_a_cell_of(one, other) || holds_a_cell_of(other, one)
}

/// Of several grids on one board. The last is tried too, as a frame's comes last.
fn clearest(nets: &Nets, pyramid: &mut Pyramid, rivals: &[Homography]) -> Result<Option<Diagram>> {
    let mut tried: Vec<Homography> = Vec::new();
    let mut best: Option<Diagram> = None;
    for &grid in rivals.first().into_iter().chain(rivals.last()).chain(rivals) {
        if tried.len() == MOST_TRIES || best.as_ref().is_some_and(|best| best.clarity() > -CLEAR) {
            break;
        }
        // A grid that is a rank off may read as clearly, so the junctions decide between such grids.
        let is_shifted = best.as_ref().is_some_and(|best| !find::same_board(&best.plane, &grid));
        if !is_shifted && tried.iter().all(|tried| find::distance(tried, &grid) > SAME_GRID) {
            tried.push(grid);
            let is_better = |new: &Diagram| best.as_ref().is_none_or(|best| new.clarity() > best.clarity() + CLEAR);
            best = Diagram::under(nets, pyramid, grid)?.filter(is_better).or(best);
        }
    }
    Ok(best)
}

fn in_order(mut diagrams: Vec<Diagram>) -> Vec<Diagram> {
    let size = |diagram: &Diagram| 8.0 * diagram.plane.cell_size(grid::MIDDLE).0;
    let middle = |diagram: &Diagram| diagram.plane.map(grid::MIDDLE);
    let largest = diagrams.iter().map(size).fold(0.0, f64::max);
    diagrams.sort_by(|a, b| middle(a).y.total_cmp(&middle(b).y));
    for row in diagrams.chunk_by_mut(|a, b| middle(b).y - middle(a).y < largest / 2.0) {
        row.sort_by(|a, b| middle(a).x.total_cmp(&middle(b).x));
    }
    diagrams.sort_by_key(|diagram| size(diagram) < SAME_SIZE * largest);
    diagrams
}
