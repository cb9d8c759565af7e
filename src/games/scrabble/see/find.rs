//! Finds the grid: a net marks the middles of squares, a lattice joins them, and the premiums say where it ends.

use std::collections::BTreeMap;

use anyhow::Result;
use glam::{DMat3, DVec2, IVec2};

use crate::games::scrabble::rules::board::{SIDE, Square};
use crate::vision::model::Model;
use crate::vision::{Homography, Pyramid, sigmoid};

pub const INPUT: usize = 384;
const MAP: usize = INPUT / 2;
pub const OUTPUTS: usize = 2 * MAP * MAP;
pub const MIDDLE: DVec2 = DVec2::splat(SIDE as f64 / 2.0);
/// Squares across the second, straightened look.
const STRAIGHT_SPAN: f64 = 20.0;
const LEAST_PEAK: f32 = 0.3;
/// How far from its node a middle may lie, in squares.
const TOLERANCE: f64 = 0.24;
const SEEDS: usize = 8;
const FEWEST_ROUGH: usize = 20;
/// A board shows this many middles, and this many more premiums in their places than out of them.
const FEWEST_MIDDLES: usize = 80;
const LEAST_PATTERN: f32 = 8.0;

#[derive(Clone, Copy)]
struct Middle {
    /// In the net's input.
    point: DVec2,
    strength: f32,
    premium: f32,
}

type Nodes = BTreeMap<[i32; 2], Middle>;

struct Fit {
    /// From the board to the picture.
    grid: Homography,
    middles: usize,
    pattern: f32,
}

/// The map from the board to the picture, unmirrored and as upright as it can be.
pub fn grid(finder: &Model, pyramid: &mut Pyramid) -> Result<Option<Homography>> {
    let size = pyramid.full().size();
    let whole = size.max_element();
    // The net knows squares from 7 to 29 pixels wide, so a small board needs a closer look.
    let closer =
        (0..9).map(|part| (whole / 2.0, DVec2::new(f64::from((part + 1) % 3), f64::from((part / 3 + 1) % 3)) / 2.0));
    for (span, share) in [(whole, DVec2::splat(0.5))].into_iter().chain(closer) {
        let view = DMat3::from_scale_angle_translation(DVec2::splat(span / INPUT as f64), 0.0, (size - span) * share);
        if let Some(rough) = look(finder, pyramid, Homography(view))?
            && let Some(grid) = near(finder, pyramid, &rough.grid)?
        {
            return Ok(Some(turned_as(&Homography(DMat3::IDENTITY), &grid)));
        }
    }
    Ok(None)
}

/// The grid, if it lies within a few squares of a guess. It is turned as the guess is.
pub fn near(finder: &Model, pyramid: &mut Pyramid, guess: &Homography) -> Result<Option<Homography>> {
    let (scale, mut grid) = (DVec2::splat(STRAIGHT_SPAN / INPUT as f64), *guess);
    let straight = DMat3::from_scale_angle_translation(scale, 0.0, MIDDLE - STRAIGHT_SPAN / 2.0);
    for _ in 0..3 {
        let Some(fit) = look(finder, pyramid, grid.after(straight))? else { break };
        let before = std::mem::replace(&mut grid, turned_as(guess, &fit.grid));
        if before.distance(&grid, SIDE) < 0.7 {
            return Ok((fit.middles >= FEWEST_MIDDLES && fit.pattern >= LEAST_PATTERN).then_some(grid));
        }
    }
    Ok(None)
}

/// The same grid with its squares renumbered, as `Square::turned` does.
pub fn turned(grid: &Homography, quarters: usize) -> Homography {
    let back = DMat3::from_angle(-std::f64::consts::FRAC_PI_2 * quarters as f64);
    grid.after(DMat3::from_translation(MIDDLE) * back * DMat3::from_translation(-MIDDLE))
}

pub fn mirrored(grid: &Homography) -> Homography {
    grid.after(DMat3::from_scale_angle_translation(DVec2::new(-1.0, 1.0), 0.0, DVec2::X * SIDE as f64))
}

/// Of the eight ways to number a grid, the one whose axes run most as the model's do.
pub fn turned_as(model: &Homography, grid: &Homography) -> Homography {
    let wanted = model.jacobian(MIDDLE);
    let agreement = |grid: &Homography| {
        let axes = grid.jacobian(MIDDLE);
        axes.x_axis.normalize().dot(wanted.x_axis.normalize()) + axes.y_axis.normalize().dot(wanted.y_axis.normalize())
    };
    let is_mirrored = grid.jacobian(MIDDLE).determinant() * wanted.determinant() < 0.0;
    let ways = (0..4).map(|quarters| turned(&if is_mirrored { mirrored(grid) } else { *grid }, quarters));
    ways.max_by(|a, b| agreement(a).total_cmp(&agreement(b))).unwrap_or(*grid)
}

/// `view` maps the net's input to the picture.
fn look(finder: &Model, pyramid: &mut Pyramid, view: Homography) -> Result<Option<Fit>> {
    let outputs = finder.run(&pyramid.planes(&view, INPUT, INPUT)?)?;
    let middles = middles(&outputs[0]);
    let (mut best, mut tried): (Option<Fit>, Vec<DVec2>) = (None, Vec::new());
    let mut seeds = 0..SEEDS;
    for seed in &middles {
        if !tried.contains(&seed.point) && seeds.next().is_some() {
            let nodes = grow(&middles, seed.point).unwrap_or_default();
            // A small lattice may have grown askew, so its points may be tried again.
            tried.extend(nodes.values().map(|middle| middle.point).filter(|_| nodes.len() > 2 * FEWEST_ROUGH));
            best = best.into_iter().chain(board_in(&nodes)).max_by(|a, b| a.merit().total_cmp(&b.merit()));
        }
    }
    Ok(best.map(|fit| Fit { grid: view.after(fit.grid.0), ..fit }))
}

impl Fit {
    fn merit(&self) -> f32 {
        self.middles as f32 + 2.0 * self.pattern
    }
}

/// The peaks of the first map, strongest first.
fn middles(logits: &[f32]) -> Vec<Middle> {
    let chances: Vec<f32> = logits.iter().copied().map(sigmoid).collect();
    let inner = (1..MAP - 1).flat_map(|y| (1..MAP - 1).map(move |x| y * MAP + x));
    let peak = |index: usize| {
        let around = (0..9).map(|step| index + step / 3 * MAP + step % 3 - MAP - 1);
        let is_peak = chances[index] > LEAST_PEAK && around.clone().all(|other| chances[other] <= chances[index]);
        is_peak.then(|| {
            let shift = |step: usize| {
                let [before, own, after] =
                    [index - step, index, index + step].map(|index| chances[index].max(1e-4).ln());
                f64::from((before - after) / (2.0 * (before - 2.0 * own + after)).min(-1e-4))
            };
            let cell = DVec2::new((index % MAP) as f64 + shift(1), (index / MAP) as f64 + shift(MAP));
            Middle { point: 2.0 * cell + 0.5, strength: chances[index], premium: chances[MAP * MAP + index] }
        })
    };
    let mut middles: Vec<Middle> = inner.filter_map(peak).collect();
    middles.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    middles
}

fn grow(middles: &[Middle], seed: DVec2) -> Option<Nodes> {
    let steps = || middles.iter().map(|middle| middle.point - seed).filter(|step| step.length() > 3.0);
    let shorter = |a: &DVec2, b: &DVec2| a.length_squared().total_cmp(&b.length_squared());
    let across = steps().min_by(shorter)?;
    let down = steps().filter(|step| step.normalize().perp_dot(across.normalize()).abs() > 0.5).min_by(shorter)?;
    let mut plane = Homography(DMat3::from_cols(across.extend(0.0), down.extend(0.0), seed.extend(1.0)));
    let mut nodes = Nodes::new();
    for reach in [1.5, 2.5, 3.5, 5.5, 7.5, 10.5, 14.5, 22.5, 30.5] {
        let back = plane.inverse();
        // The strongest come last, and win their nodes.
        let placed = middles.iter().rev().map(|middle| (back.map(middle.point), *middle));
        let close =
            placed.filter(|(place, _)| place.distance(place.round()) < TOLERANCE && place.abs().max_element() < reach);
        nodes = close.map(|(place, middle)| (place.round().as_ivec2().into(), middle)).collect();
        plane = fitted(nodes.iter().map(|(&node, middle)| (IVec2::from(node).as_dvec2(), middle)))?;
    }
    (nodes.len() >= FEWEST_ROUGH).then_some(nodes)
}

fn fitted<'a>(places: impl Iterator<Item = (DVec2, &'a Middle)>) -> Option<Homography> {
    Homography::fit(&Vec::from_iter(places.map(|(place, middle)| (place, middle.point))))
}

/// The 15×15 nodes that look most like a board. From a low camera, the lattice may have grown along a diagonal.
fn board_in(nodes: &Nodes) -> Option<Fit> {
    let mut best = (f32::MIN, Vec::new(), 0.0);
    for shear in [IVec2::ZERO, IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y] {
        let sheared = |(&[x, y], middle): (&[i32; 2], _)| (IVec2::new(x + shear.x * y, y + shear.y * x), middle);
        let places: Vec<(IVec2, &Middle)> = nodes.iter().map(sheared).collect();
        let centre = places.iter().map(|place| place.0).sum::<IVec2>() / places.len().max(1) as i32;
        for corner in Square::all().map(|square| centre - square.place()) {
            let inside = || places.iter().filter_map(|&(place, middle)| Some((Square::at(place - corner)?, middle)));
            let sign = |square: Square| if square.premium() == (1, 1) { -1.0 } else { 1.0 };
            let pattern: f32 = inside().map(|(square, middle)| sign(square) * middle.premium).sum();
            let merit = inside().count() as f32 + 2.0 * pattern;
            if merit > best.0 {
                best = (merit, inside().collect(), pattern);
            }
        }
    }
    let (_, squares, pattern) = best;
    let grid = fitted(squares.iter().map(|&(square, middle)| (square.centre(), middle)))?;
    Some(Fit { grid, middles: squares.len(), pattern })
}
