//! Reads the letters and numbers printed round a board, by matching them with our own font.

use anyhow::Result;
use glam::{DMat3, DVec2};
use opencv::core::{Mat, Size};
use opencv::imgproc;
use opencv::prelude::*;

use crate::canvas::{Canvas, Style};
use crate::games::chess::see::grid::{self, Orientation};
use crate::vision::{Grey, Homography, Pyramid};

/// Pixels to a square, in the strip that is cut along each edge.
const SCALE: usize = 48;
const STRIP_DEPTH: usize = 40;
const FONT_SIZES: [f64; 4] = [10.0, 13.0, 17.0, 22.0];
const ALPHABETS: [&str; 3] = ["12345678", "abcdefgh", "ABCDEFGH"];
/// By this much, on average, the right characters must match better than the same ones in reverse order.
const NOISE: f32 = 0.07;
/// Some players set up against the print, so it never counts for more than this, in nats.
const MOST_COST: f32 = 4.0;

/// Adds to each way's cost what the print says against it.
pub fn charge(pyramid: &mut Pyramid, plane: &Homography, ways: &mut [(f32, Orientation)]) -> Result<()> {
    let grey = pyramid.grey(Pyramid::level_for(plane.cell_size(grid::MIDDLE).0, SCALE as f64))?;
    let glyphs = glyphs()?;
    // Edge n is the first rank if the board lies n quarter turns round.
    let mut support = [0.0; 4];
    for (edge, way) in Orientation::all().take(4).enumerate() {
        let strip = strip(&grey, &way.apply(*plane))?;
        let [numbers, small, capitals] = [0, 1, 2].map(|alphabet| best_run(&strip, &glyphs[alphabet]));
        let (numbers, letters) = (numbers?, [small?, capitals?].into_iter().fold(Run::default(), Run::better));
        let (run, first) = if letters.fit > numbers.fit { (letters, edge) } else { (numbers, (edge + 3) % 4) };
        support[(first + if run.forwards { 0 } else { 2 }) % 4] += (run.lead - NOISE).max(0.0);
    }
    let most = support.into_iter().fold(0.0, f32::max);
    for (cost, way) in ways {
        let turns = Orientation::all().position(|other| other == *way).unwrap_or(0) % 4;
        *cost += (25.0 * (most - support[turns])).min(MOST_COST);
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
fn strip(grey: &Grey, plane: &Homography) -> Result<Mat> {
    let to_board = DMat3::from_scale_angle_translation(DVec2::new(1.0, -1.0) / SCALE as f64, 0.0, DVec2::ZERO);
    let rows = (DMat3::from_scale(DVec2::splat(grey.scale)) * plane.0 * to_board).transpose().to_cols_array();
    let mut strip = Mat::default();
    imgproc::warp_perspective(
        &grey.mat()?,
        &mut strip,
        &Mat::new_rows_cols_with_data(3, 3, &rows)?,
        Size::new(8 * SCALE as i32, STRIP_DEPTH as i32),
        imgproc::INTER_LINEAR | imgproc::WARP_INVERSE_MAP,
        opencv::core::BORDER_REPLICATE,
        opencv::core::Scalar::default(),
    )?;
    Ok(strip)
}

/// A square patch of ink, with a mean of zero along each row so that ruled lines do not match it.
struct Glyph {
    side: usize,
    ink: Vec<f32>,
}

/// For each alphabet, its eight characters in each size and rotation.
fn glyphs() -> Result<Vec<Vec<Vec<Glyph>>>> {
    let mut canvas = Canvas::new(SCALE, SCALE)?;
    let mut draw = |letter: char, size: f64, turns: usize| {
        let (style, side) = (Style { size, bold: false, colour: [255; 4] }, size as usize);
        canvas.clear([0; 4]);
        let left = (size - canvas.text_width(&letter.to_string(), style)) / 2.0;
        canvas.text(&letter.to_string(), DVec2::new(left, 0.8 * size), style);
        let picture = canvas.to_picture();
        let ink_at = |index: usize| {
            let (x, y) = (0..turns).fold((index % side, index / side), |(x, y), _| (y, side - 1 - x));
            f32::from(picture.bgr[3 * (y * SCALE + x)])
        };
        let mut ink: Vec<f32> = (0..side * side).map(ink_at).collect();
        level_rows(&mut ink, side);
        let length = ink.iter().map(|value| value * value).sum::<f32>().sqrt();
        Glyph { side, ink: ink.into_iter().map(|value| value / length).collect() }
    };
    let styles: Vec<(f64, usize)> = FONT_SIZES.into_iter().flat_map(|size| (0..4).map(move |t| (size, t))).collect();
    let mut alphabet = |letters: &str| {
        styles.iter().map(|&(size, turns)| letters.chars().map(|c| draw(c, size, turns)).collect()).collect()
    };
    Ok(ALPHABETS.map(&mut alphabet).into())
}

fn level_rows(values: &mut [f32], width: usize) {
    for row in values.chunks_mut(width) {
        let mean = row.iter().sum::<f32>() / width as f32;
        row.iter_mut().for_each(|value| *value -= mean);
    }
}

/// Print lies in one line, in one style and one shade of ink, so all eight places must agree on those.
fn best_run(strip: &Mat, styles: &[Vec<Glyph>]) -> Result<Run> {
    let pixels = strip.data_bytes()?;
    let mut best = Run::default();
    for same_size in styles.chunks(4) {
        let side = same_size[0][0].side;
        let patch = |place: usize, top: usize, shift: usize| {
            let left = place * SCALE + (SCALE - side) / 2 + shift - 4;
            let rows = pixels.chunks(8 * SCALE).skip(top).take(side);
            let mut patch: Vec<f32> = rows.flat_map(|row| &row[left..left + side]).map(|&p| p.into()).collect();
            level_rows(&mut patch, side);
            // A blank margin must not be stretched until its noise looks like print.
            let length = (patch.iter().map(|value| value * value + 4.0).sum::<f32>()).sqrt();
            patch.into_iter().map(|value| value / length).collect::<Vec<_>>()
        };
        let patches: Vec<Vec<Vec<Vec<f32>>>> = (0..=STRIP_DEPTH - side)
            .map(|top| (0..8).map(|place| (0..=8).map(|shift| patch(place, top, shift)).collect()).collect())
            .collect();
        for glyphs in same_size {
            // For each direction and shade of ink, then each depth, then each place.
            let mut fits = vec![vec![[0.0f32; 8]; patches.len()]; 4];
            for (top, place) in (0..patches.len()).flat_map(|top| (0..8).map(move |place| (top, place))) {
                for (direction, glyph) in [&glyphs[place], &glyphs[7 - place]].into_iter().enumerate() {
                    for fit in patches[top][place].iter().map(|patch| dot(patch, &glyph.ink)) {
                        for (shade, fit) in [fit, -fit].into_iter().enumerate() {
                            let known = &mut fits[2 * direction + shade][top][place];
                            *known = known.max(fit);
                        }
                    }
                }
            }
            let line = |three: &[[f32; 8]]| (0..8).map(|p| three.iter().fold(0.0, |a, row| row[p].max(a))).sum::<f32>();
            let fit =
                |both: &[Vec<[f32; 8]>]| both.iter().flat_map(|f| f.windows(3)).map(line).fold(0.0, f32::max) / 8.0;
            let (forwards, backwards) = (fit(&fits[..2]), fit(&fits[2..]));
            let lead = (forwards - backwards).abs();
            best = best.better(Run { fit: forwards.max(backwards), lead, forwards: forwards > backwards });
        }
    }
    Ok(best)
}

fn dot(one: &[f32], other: &[f32]) -> f32 {
    super::look::likeness(one, other)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    /// The cost of each way round, for a board drawn as White sees it.
    fn costs(files: &str, ranks: &str) -> Vec<f32> {
        let plane =
            Homography(DMat3::from_scale_angle_translation(DVec2::new(60.0, -60.0), 0.0, DVec2::new(60.0, 540.0)));
        let (mut canvas, style) =
            (Canvas::new(600, 600).unwrap(), Style { size: 23.0, bold: true, colour: [30, 60, 40, 255] });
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
