//! Finds the grid: a net marks the middles of squares, a lattice joins them, and the premiums say where it ends.

use anyhow::Result;
use glam::{DMat3, DVec2};

use super::grid::{self, MIDDLE};
use super::lattice::{self, Fit, Middle};
use crate::games::scrabble::rules::square::SIDE;
use crate::vision::model::Model;
use crate::vision::{Homography, Pyramid, lens_fit, sigmoid};

/// The side of the net's input, in pixels. It knows squares from 7 to 29 pixels wide.
pub const INPUT: usize = 384;
/// The side of each of its two maps: one of middles, and one of premiums.
const MAP: usize = INPUT / 2;
pub const OUTPUTS: usize = 2 * MAP * MAP;
/// The least chance of a middle. With less, clutter joins the lattice, and with more, faint squares leave holes in it.
const LEAST_PEAK: f32 = 0.3;
/// Keeps the logarithms and the division finite where a peak is placed between cells.
const TINY: f32 = 1e-4;

/// The squares across a straightened search. The margin lets a guess be a few squares off, and more would shrink them.
const STRAIGHTENED_SPAN: f64 = 20.0;
/// A grid has settled when a straightened search moves it by less than this many squares. It must be under one, or a
/// grid that is a whole row off would pass. Much less would cost another search for nothing.
const SETTLED_SHIFT: f64 = 0.7;
/// A guess that has not settled after this many searches is given up.
const MOST_REFINEMENTS: usize = 3;
/// A board shows this many middles, and this many more premiums in their places than out of them. With less, other
/// grids would pass for a board. With more, a board that is crowded or partly covered would not be found.
const FEWEST_MIDDLES: usize = 80;
const LEAST_PATTERN: f32 = 8.0;

/// The map from the board to the picture, unmirrored and as upright as it can be.
pub fn anywhere(finder: &Model, pyramid: &mut Pyramid) -> Result<Option<Homography>> {
    for view in views(pyramid.size()) {
        if let Some(rough) = search(finder, pyramid, view)?
            && let Some(grid) = near(finder, pyramid, &rough.grid)?
        {
            return Ok(Some(grid::upright(&grid)));
        }
    }
    Ok(None)
}

/// The grid, if it lies within a few squares of a guess. It is turned as the guess is.
pub fn near(finder: &Model, pyramid: &mut Pyramid, guess: &Homography) -> Result<Option<Homography>> {
    let scale = DVec2::splat(STRAIGHTENED_SPAN / INPUT as f64);
    let straightened = DMat3::from_scale_angle_translation(scale, 0.0, MIDDLE - STRAIGHTENED_SPAN / 2.0);
    let mut grid = *guess;
    for _ in 0..MOST_REFINEMENTS {
        let Some(fit) = search(finder, pyramid, grid.after(straightened))? else { break };
        let before = grid;
        grid = grid::turned_as(guess, &fit.grid);
        if before.distance(&grid, SIDE) < SETTLED_SHIFT {
            let is_board = fit.middles.len() >= FEWEST_MIDDLES && fit.pattern >= LEAST_PATTERN;
            return Ok(is_board.then_some(grid));
        }
    }
    Ok(None)
}

/// Maps from the net's input to the picture: all of it, and then, for a small board, nine parts of half its size.
fn views(size: DVec2) -> Vec<Homography> {
    let view = |span: f64, alignment: DVec2| {
        let scale = DVec2::splat(span / INPUT as f64);
        Homography::new(DMat3::from_scale_angle_translation(scale, 0.0, (size - span) * alignment))
    };
    let mut views = vec![view(size.max_element(), DVec2::splat(0.5))];
    // The middle is likeliest, so it comes first.
    for y in [0.5, 1.0, 0.0] {
        for x in [0.5, 1.0, 0.0] {
            views.push(view(size.max_element() / 2.0, DVec2::new(x, y)));
        }
    }
    views
}

/// `view` maps the net's input to the picture.
fn search(finder: &Model, pyramid: &mut Pyramid, view: Homography) -> Result<Option<Fit>> {
    let outputs = finder.run(&pyramid.planes(&view, INPUT, INPUT)?)?;
    let Some(fit) = lattice::best_fit(&middles(&outputs[0])) else { return Ok(None) };
    let middles = Vec::from_iter(fit.middles.iter().map(|&(place, point)| (place, view.map(point))));
    let lens = if view.lens.is_flat() { pyramid.lens() } else { view.lens };
    let grid = lens_fit::refine(Homography { lens, ..view.after(fit.grid.matrix) }, &middles);
    Ok(Some(Fit { grid, middles, ..fit }))
}

/// The peaks of the first map, strongest first.
fn middles(logits: &[f32]) -> Vec<Middle> {
    let chances: Vec<f32> = logits.iter().copied().map(sigmoid).collect();
    let mut middles = Vec::new();
    for y in 1..MAP - 1 {
        for x in 1..MAP - 1 {
            let index = y * MAP + x;
            let mut around = (0..9).map(|step| index + step / 3 * MAP + step % 3 - MAP - 1);
            if chances[index] > LEAST_PEAK && around.all(|other| chances[other] <= chances[index]) {
                let across = x as f64 + peak_offset(&chances, index, 1);
                let down = y as f64 + peak_offset(&chances, index, MAP);
                // A cell of the map covers two pixels of the input.
                let point = 2.0 * DVec2::new(across, down) + 0.5;
                middles.push(Middle { point, strength: chances[index], premium: chances[MAP * MAP + index] });
            }
        }
    }
    middles.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    middles
}

/// How many cells from `index` a peak lies along one axis: the top of a parabola through three logarithms.
fn peak_offset(chances: &[f32], index: usize, stride: usize) -> f64 {
    let [before, own, after] = [index - stride, index, index + stride].map(|index| chances[index].max(TINY).ln());
    f64::from((before - after) / (2.0 * (before - 2.0 * own + after)).min(-TINY))
}
