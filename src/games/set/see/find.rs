//! Finds what may be cards, at any size and angle. training/set/nets.py describes the net's outputs.

use anyhow::Result;
use glam::DVec2;

use super::read;
use crate::vision::model::Model;
use crate::vision::{Pyramid, Quad, sigmoid};

pub const WIDTH: usize = 512;
pub const HEIGHT: usize = 384;
const CELL: usize = 8;
const COLUMNS: usize = WIDTH / CELL;
const CELLS: usize = COLUMNS * (HEIGHT / CELL);
pub const OUTPUTS: usize = 8 * CELLS;
const INPUT: DVec2 = DVec2::new(WIDTH as f64, HEIGHT as f64);
const USUAL_HALF_SIDE: f64 = 24.0;

/// The reader has the last word, so faint candidates are kept.
const FAINT: f32 = 0.12;
const CLEAR: f32 = 0.45;
/// More than a whole deck.
const MOST_CANDIDATES: usize = 120;
/// Widths of a card in the net's input, outside which another scale is tried.
const SMALL: f64 = 30.0;
const LARGE: f64 = 100.0;
const FAR_VIEW: f64 = 3.5;

#[derive(Clone, Copy)]
pub struct Candidate {
    pub quad: Quad,
    pub score: f32,
}

/// Likeliest first.
pub fn candidates(finder: &Model, pyramid: &mut Pyramid) -> Result<Vec<Candidate>> {
    let size = pyramid.full().size();
    let whole = window(size / 2.0, size);
    let mut found = search(finder, pyramid, &whole)?;
    let clear: Vec<Quad> = found.iter().filter(|card| card.score > CLEAR).map(|card| card.quad).collect();
    let widths = || clear.iter().map(|quad| quad.width() / whole.width() * INPUT.x);
    if clear.len() < 3 || widths().any(|width| width > LARGE) {
        found.extend(search(finder, pyramid, &window(size / 2.0, size * FAR_VIEW))?);
    }
    if widths().any(|width| width < SMALL) {
        let around = || clear.iter().flat_map(|quad| quad.corners(3.0));
        let (low, high) = (around().fold(size, DVec2::min), around().fold(DVec2::ZERO, DVec2::max));
        let (low, high) = (low.max(DVec2::ZERO), high.min(size));
        found.extend(search(finder, pyramid, &window(low.midpoint(high), high - low))?);
    }
    found.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut kept: Vec<Candidate> = Vec::new();
    for card in found.into_iter().filter(|card| pyramid.full().contains(card.quad.centre())) {
        if kept.len() < MOST_CANDIDATES && !kept.iter().any(|other| same_place(&other.quad, &card.quad)) {
            kept.push(card);
        }
    }
    Ok(kept)
}

/// Overlapping cards lie further apart than this, or the lower could not be read.
pub fn same_place(one: &Quad, other: &Quad) -> bool {
    one.holds(other.centre(), 0.7) || other.holds(one.centre(), 0.7)
}

/// The least part of the picture that has the input's shape and holds an area. It is turned for an upright area.
fn window(centre: DVec2, size: DVec2) -> Quad {
    let across = if size.x >= size.y { DVec2::X } else { DVec2::Y };
    let span = INPUT * (DVec2::new(size.max_element(), size.min_element()) / INPUT).max_element();
    Quad::parallelogram(centre - 0.5, across * span.x, across.perp() * span.y)
}

fn search(finder: &Model, pyramid: &mut Pyramid, window: &Quad) -> Result<Vec<Candidate>> {
    let level = Pyramid::level_for(window.width(), 0.75 * INPUT.x);
    let colours = pyramid.colours(level, &window.grid(WIDTH, HEIGHT, DVec2::ONE))?;
    let white = read::white_of(colours.iter().step_by(13).copied().filter(|colour| colour.max_element() > 0.0), 0.97);
    let outputs = finder.run(&read::whitened_planes(&colours, white))?.swap_remove(0);
    let is_peak = |&cell: &usize| {
        let around = [0, COLUMNS, 2 * COLUMNS].into_iter().flat_map(|row| cell + row..cell + row + 3);
        let mut around = around.filter_map(|other| other.checked_sub(COLUMNS + 1)).filter(|&other| other < CELLS);
        sigmoid(outputs[cell]) > FAINT && around.all(|other| outputs[other] <= outputs[cell])
    };
    let candidate = |cell: usize| {
        let [_, x, y, cosine, sine, length, width, shear] = std::array::from_fn(|i| outputs[i * CELLS + cell].into());
        let [length, width] = [length, width].map(|log: f64| USUAL_HALF_SIDE * log.clamp(-2.0, 2.5).exp());
        let along = DVec2::from_angle(f64::atan2(sine, cosine) / 2.0);
        let at = DVec2::new((cell % COLUMNS * CELL) as f64, (cell / COLUMNS * CELL) as f64) + DVec2::new(x, y) * width;
        let (across, down) = (-2.0 * width * (along.perp() + shear * along), 2.0 * length * along);
        let quad = Quad::parallelogram((at + 0.5) / INPUT - 0.5, across / INPUT, down / INPUT).moved(&window.0);
        Candidate { quad, score: sigmoid(outputs[cell]) }
    };
    Ok((0..CELLS).filter(is_peak).map(candidate).collect())
}
