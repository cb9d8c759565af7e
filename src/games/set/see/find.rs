//! Finds what may be cards, at any size and angle. training/set/nets.py describes the net's outputs.

use anyhow::Result;
use glam::DVec2;

use super::placed::same_place;
use crate::vision::model::Model;
use crate::vision::white;
use crate::vision::{Pyramid, Quad, peaks, sigmoid};

/// The size of the net's input, in pixels.
pub const WIDTH: usize = 512;
pub const HEIGHT: usize = 384;
const INPUT: DVec2 = DVec2::new(WIDTH as f64, HEIGHT as f64);
/// The net answers once for each cell of this many pixels across.
const CELL: usize = 8;
const COLUMNS: usize = WIDTH / CELL;
const CELLS: usize = COLUMNS * (HEIGHT / CELL);
const OUTPUTS_PER_CELL: usize = 8;
pub const OUTPUTS: usize = OUTPUTS_PER_CELL * CELLS;
/// The net gives half of each side of a card as the logarithm of its ratio to this many pixels.
const USUAL_HALF_SIDE: f64 = 24.0;
/// Limits on that logarithm, so that a wild output cannot give a card of no size or of any size.
const LEAST_LOG_SIDE: f64 = -2.0;
const MOST_LOG_SIDE: f64 = 2.5;

/// The least score, from 0 to 1, of a candidate. The reader rejects what is no card, so a low one only costs time,
/// while a high one loses cards.
const FAINT: f32 = 0.12;
/// The least score of a candidate that has a say in the scale. With less, clutter would set off more searches.
const CLEAR: f32 = 0.45;
/// With fewer clear candidates, the cards may be too large for the net to know.
const FEWEST_CLEAR: usize = 3;
/// More than a whole deck. It bounds the reader's work on a cluttered picture.
const MOST_CANDIDATES: usize = 120;
/// Widths of a card in pixels of the input, outside which another scale is tried. A narrower range costs more
/// searches, and a wider one misses cards.
const SMALL: f64 = 30.0;
const LARGE: f64 = 100.0;
/// How many times smaller the picture is made to find large cards.
const ZOOM_OUT: f64 = 3.5;
/// A closer search covers each clear card grown this many times, to take in the neighbours that were missed.
const ZOOM_IN_GROWTH: f64 = 3.0;
/// The least width of the copy of the picture that is sampled, as a share of the input's. Less blurs, and more aliases.
const LEAST_RESOLUTION: f64 = 0.75;
/// The quantile of the picture's colours that is taken for white. It is high, as cards may cover little of the table.
const WHITE_QUANTILE: f32 = 0.97;
/// One pixel in this many is enough to find that quantile.
const WHITE_SAMPLE_STEP: usize = 13;

#[derive(Clone, Copy)]
pub struct Candidate {
    pub quad: Quad,
    pub score: f32,
}

/// Likeliest first.
pub fn candidates(finder: &Model, pyramid: &mut Pyramid) -> Result<Vec<Candidate>> {
    let size = pyramid.size();
    let whole = window(size / 2.0, size);
    let mut found = search(finder, pyramid, &whole)?;

    let clear: Vec<Quad> = found.iter().filter(|card| card.score > CLEAR).map(|card| card.quad).collect();
    let widths: Vec<f64> = clear.iter().map(|quad| quad.width() / whole.width() * INPUT.x).collect();
    if clear.len() < FEWEST_CLEAR || widths.iter().any(|&width| width > LARGE) {
        found.extend(search(finder, pyramid, &window(size / 2.0, size * ZOOM_OUT))?);
    }
    if widths.iter().any(|&width| width < SMALL) {
        let corners = clear.iter().flat_map(|quad| quad.corners(ZOOM_IN_GROWTH));
        let low = corners.clone().fold(size, DVec2::min).max(DVec2::ZERO);
        let high = corners.fold(DVec2::ZERO, DVec2::max).min(size);
        found.extend(search(finder, pyramid, &window(low.midpoint(high), high - low))?);
    }

    found.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut kept: Vec<Candidate> = Vec::new();
    for card in found.into_iter().filter(|card| pyramid.contains(card.quad.centre())) {
        if kept.len() < MOST_CANDIDATES && !kept.iter().any(|other| same_place(&other.quad, &card.quad)) {
            kept.push(card);
        }
    }
    Ok(kept)
}

/// The least part of the picture that has the input's shape and holds an area. It is turned for an upright area.
fn window(centre: DVec2, size: DVec2) -> Quad {
    let across = if size.x >= size.y { DVec2::X } else { DVec2::Y };
    let span = INPUT * (DVec2::new(size.max_element(), size.min_element()) / INPUT).max_element();
    Quad::parallelogram(centre - 0.5, across * span.x, across.perp() * span.y)
}

fn search(finder: &Model, pyramid: &mut Pyramid, window: &Quad) -> Result<Vec<Candidate>> {
    let level = Pyramid::level_for(window.width(), LEAST_RESOLUTION * INPUT.x);
    let colours = pyramid.colours(level, &window.grid(WIDTH, HEIGHT, DVec2::ONE))?;
    // What lies outside the picture is black.
    let inside = colours.iter().step_by(WHITE_SAMPLE_STEP).copied().filter(|colour| colour.max_element() > 0.0);
    let white = white::white_of(inside, WHITE_QUANTILE);
    let outputs = finder.run(&white::whitened_planes(&colours, white))?.swap_remove(0);
    Ok(peaks(&outputs[..CELLS], COLUMNS, FAINT).map(|cell| candidate(&outputs, cell, window)).collect())
}

fn candidate(outputs: &[f32], cell: usize, window: &Quad) -> Candidate {
    let values: [f64; OUTPUTS_PER_CELL] = std::array::from_fn(|plane| outputs[plane * CELLS + cell].into());
    let [_, x, y, cosine, sine, log_length, log_width, shear] = values;
    let half_side = |log: f64| USUAL_HALF_SIDE * log.clamp(LEAST_LOG_SIDE, MOST_LOG_SIDE).exp();
    let half_length = half_side(log_length);
    let half_width = half_side(log_width);
    // A card looks the same after half a turn, so the net gives twice its angle.
    let along = DVec2::from_angle(f64::atan2(sine, cosine) / 2.0);
    let cell_corner = DVec2::new((cell % COLUMNS * CELL) as f64, (cell / COLUMNS * CELL) as f64);
    let centre = cell_corner + DVec2::new(x, y) * half_width;
    let across = -2.0 * half_width * (along.perp() + shear * along);
    let down = 2.0 * half_length * along;
    let in_window = Quad::parallelogram((centre + 0.5) / INPUT - 0.5, across / INPUT, down / INPUT);
    Candidate { quad: in_window.moved(&window.0), score: sigmoid(outputs[cell]) }
}
