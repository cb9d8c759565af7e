//! Reads the letters and numbers printed round a board, by matching them with our own font.

use anyhow::Result;
use glam::{DMat3, DVec2};
use opencv::core::{Mat, Size};
use opencv::imgproc;
use opencv::prelude::*;
use rayon::prelude::*;

use super::glyphs::{self, Font, Glyph};
use super::scores::dot;
use crate::games::chess::see::grid::{self, Orientation};
use crate::vision::{Grey, Homography, Pyramid, bridge};

/// Pixels to a square, in the strip that is cut along each edge, and how far out from the board it reaches.
const SCALE: usize = 48;
const STRIP_DEPTH: usize = 40;
/// Pixels by which a character may lie to either side of the middle of its square.
const SIDEWAYS_SLACK: usize = 4;
/// The characters of one line may lie at this many neighbouring depths, as the grid is never exact.
const DEPTH_SLACK: usize = 3;
/// In grey levels squared, added for each pixel, so that a blank margin's noise is not stretched to look like print.
const NOISE_FLOOR: f32 = 4.0;
/// By this much, on average, the right characters must correlate better than the same ones in reverse order.
/// Smaller leads come from the grain of a blank margin.
const LEAST_LEAD: f32 = 0.07;
/// Nats for each unit of lead beyond that, so that clear print on one edge is enough to reach the most.
const COST_PER_LEAD: f32 = 25.0;
/// Some players set up against the print, so it never counts for more than this, in nats.
const MOST_COST: f32 = 4.0;

/// Adds to each orientation's cost what the print says against it.
pub fn charge(pyramid: &mut Pyramid, plane: &Homography, orientations: &mut [(f32, Orientation)]) -> Result<()> {
    let grey = pyramid.grey(Pyramid::level_for(plane.cell_size(grid::MIDDLE).0, SCALE as f64))?;
    let digits = glyphs::fonts("12345678")?;
    let small_letters = glyphs::fonts("abcdefgh")?;
    let capitals = glyphs::fonts("ABCDEFGH")?;
    let strips = Orientation::all().take(4).map(|orientation| strip(&grey, &orientation.apply(*plane)));
    let runs_in = |strip: Vec<u8>| {
        (best_run(&strip, &digits), best_run(&strip, &small_letters).better(best_run(&strip, &capitals)))
    };
    let runs: Vec<_> = strips.collect::<Result<Vec<_>>>()?.into_par_iter().map(runs_in).collect();
    // For each number of quarter turns. Edge n is the first rank if the board lies n quarter turns round.
    let mut support = [0.0; 4];
    for (edge, (numbers, letters)) in runs.into_iter().enumerate() {
        // Letters run along a first or last rank, and numbers along the edge a quarter turn from it.
        let (run, turns) = if letters.fit > numbers.fit { (letters, edge) } else { (numbers, edge + 3) };
        let turns = if run.forwards { turns } else { turns + 2 };
        support[turns % 4] += (run.lead - LEAST_LEAD).max(0.0);
    }
    let most = support.into_iter().fold(0.0, f32::max);
    for (cost, orientation) in orientations {
        *cost += (COST_PER_LEAD * (most - support[orientation.quarter_turns()])).min(MOST_COST);
    }
    Ok(())
}

/// How well eight characters fit along an edge, and how much better than in the other direction.
#[derive(Clone, Copy, Default)]
struct Run {
    fit: f32,
    lead: f32,
    forwards: bool,
}

impl Run {
    fn better(self, other: Self) -> Self {
        if other.fit > self.fit { other } else { self }
    }
}

/// The margin beyond the first rank, as White sees it.
fn strip(grey: &Grey, plane: &Homography) -> Result<Vec<u8>> {
    // A bent margin is read along the straight line between its ends.
    let straight = Homography::from_corners(plane.corners(8), 8).filter(|_| !plane.lens.is_flat()).unwrap_or(*plane);
    let to_board = DMat3::from_scale_angle_translation(DVec2::new(1.0, -1.0) / SCALE as f64, 0.0, DVec2::ZERO);
    let rows = (DMat3::from_scale(DVec2::splat(grey.scale)) * straight.matrix * to_board).transpose().to_cols_array();
    let mut strip = Mat::default();
    bridge::warp_perspective(
        &grey.mat()?,
        &mut strip,
        &Mat::new_rows_cols_with_data(3, 3, &rows)?,
        Size::new(8 * SCALE as i32, STRIP_DEPTH as i32),
        imgproc::INTER_LINEAR | imgproc::WARP_INVERSE_MAP,
        opencv::core::BORDER_REPLICATE,
        opencv::core::Scalar::default(),
    )?;
    Ok(strip.data_bytes()?.to_vec())
}

/// At one depth in the strip: for each of the eight squares, a patch at each sideways shift.
type PatchRow = [Vec<Vec<f32>>; 8];

/// Print lies in one line, in one style and one shade of ink, so all eight places must agree on those.
fn best_run(strip: &[u8], fonts: &[Font]) -> Run {
    let mut best = Run::default();
    for font in fonts {
        let rows: Vec<PatchRow> = (0..=STRIP_DEPTH - font.side).map(|top| patch_row(strip, top, font.side)).collect();
        for glyphs in &font.turned {
            let forwards = line_fit(&rows, |place| &glyphs[place]);
            let backwards = line_fit(&rows, |place| &glyphs[7 - place]);
            let lead = (forwards - backwards).abs();
            best = best.better(Run { fit: forwards.max(backwards), lead, forwards: forwards > backwards });
        }
    }
    best
}

fn patch_row(strip: &[u8], top: usize, side: usize) -> PatchRow {
    let patch = |left: usize| {
        let rows = strip.chunks(8 * SCALE).skip(top).take(side);
        let mut patch: Vec<f32> = rows.flat_map(|row| &row[left..left + side]).map(|&pixel| pixel.into()).collect();
        glyphs::level_rows(&mut patch, side);
        let length = patch.iter().map(|value| value * value + NOISE_FLOOR).sum::<f32>().sqrt();
        patch.into_iter().map(|value| value / length).collect()
    };
    std::array::from_fn(|place| {
        let centred = place * SCALE + (SCALE - side) / 2;
        (centred - SIDEWAYS_SLACK..=centred + SIDEWAYS_SLACK).map(patch).collect()
    })
}

/// The mean correlation of eight glyphs with the strip, at the best depth and in the better shade of ink.
fn line_fit<'a>(rows: &[PatchRow], glyph_at: impl Fn(usize) -> &'a Glyph) -> f32 {
    let mut light_ink = vec![[0.0f32; 8]; rows.len()];
    let mut dark_ink = light_ink.clone();
    for (top, row) in rows.iter().enumerate() {
        for (place, patches) in row.iter().enumerate() {
            for patch in patches {
                let fit = dot(patch, glyph_at(place));
                light_ink[top][place] = light_ink[top][place].max(fit);
                dark_ink[top][place] = dark_ink[top][place].max(-fit);
            }
        }
    }
    let total = |depths: &[[f32; 8]]| -> f32 {
        (0..8).map(|place| depths.iter().map(|fits| fits[place]).fold(0.0, f32::max)).sum()
    };
    light_ink.windows(DEPTH_SLACK).chain(dark_ink.windows(DEPTH_SLACK)).map(total).fold(0.0, f32::max) / 8.0
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::canvas::{Canvas, Style};

    /// The cost of each way round, for a board drawn as White sees it.
    fn costs(files: &str, ranks: &str) -> Vec<f32> {
        let plane =
            Homography::new(DMat3::from_scale_angle_translation(DVec2::new(60.0, -60.0), 0.0, DVec2::new(60.0, 540.0)));
        let mut canvas = Canvas::new(600, 600).unwrap();
        let style = Style { size: 23.0, bold: true, colour: [30, 60, 40, 255] };
        canvas.clear([225, 220, 205, 255]);
        for (index, (file, rank)) in files.chars().zip(ranks.chars()).enumerate() {
            let along = index as f64 + 0.5;
            for (letter, at) in [(file, DVec2::new(along, -0.35)), (rank, DVec2::new(-0.35, along))] {
                canvas.text(&letter.to_string(), plane.map(at) + DVec2::new(-8.0, 8.0), style);
            }
        }
        let mut ways: Vec<_> = Orientation::all().take(4).map(|way| (0.0, way)).collect();
        charge(&mut Pyramid::new(Arc::new(canvas.to_picture())), &plane, &mut ways).unwrap();
        ways.into_iter().map(|way| way.0.round()).collect()
    }

    #[test]
    fn print_tells_whites_side_and_a_blank_margin_tells_nothing() {
        assert_eq!(costs("abcdefgh", "12345678"), [0.0, MOST_COST, MOST_COST, MOST_COST]);
        assert_eq!(costs("HGFEDCBA", "87654321"), [MOST_COST, MOST_COST, 0.0, MOST_COST]);
        assert_eq!(costs("", ""), [0.0; 4]);
    }
}
