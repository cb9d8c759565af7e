//! Our own font's letters and numbers, as patches to match against print.

use anyhow::Result;
use glam::DVec2;

use crate::canvas::{Canvas, Style};

/// In pixels, where a square is 48: from the smallest print that can be read to the largest that fits a margin.
const FONT_SIZES: [usize; 4] = [10, 13, 17, 22];
/// Where the baseline lies, as a share of the size from the top.
const BASELINE: f64 = 0.8;
/// Pixels along each side of the canvas, which must hold the largest glyph.
const CANVAS_SIDE: usize = 48;

/// A square patch of ink, of length one and with a mean of zero along each row.
pub type Glyph = Vec<f32>;

/// Eight characters in one size.
pub struct Font {
    /// Pixels along each side of a glyph.
    pub side: usize,
    /// The eight glyphs, for each number of quarter turns.
    pub turned: [Vec<Glyph>; 4],
}

/// The characters in each size.
pub fn fonts(characters: &str) -> Result<Vec<Font>> {
    let mut canvas = Canvas::new(CANVAS_SIDE, CANVAS_SIDE)?;
    let font = |side: usize| {
        let glyphs = |turns| characters.chars().map(|character| draw(&mut canvas, character, side, turns)).collect();
        Font { side, turned: std::array::from_fn(glyphs) }
    };
    Ok(FONT_SIZES.map(font).into())
}

/// Takes each row's mean out of it, so that ruled lines match nothing.
pub fn level_rows(values: &mut [f32], width: usize) {
    for row in values.chunks_mut(width) {
        let mean = row.iter().sum::<f32>() / width as f32;
        for value in row {
            *value -= mean;
        }
    }
}

fn draw(canvas: &mut Canvas, character: char, side: usize, quarter_turns: usize) -> Glyph {
    let text = character.to_string();
    let style = Style { size: side as f64, bold: false, colour: [255; 4] };
    canvas.clear([0; 4]);
    let left = (style.size - canvas.text_width(&text, style)) / 2.0;
    canvas.text(&text, DVec2::new(left, BASELINE * style.size), style);
    let picture = canvas.to_picture();
    let ink_at = |index: usize| {
        let (x, y) = (0..quarter_turns).fold((index % side, index / side), |(x, y), _| (y, side - 1 - x));
        f32::from(picture.bgr[3 * (y * CANVAS_SIDE + x)])
    };
    let mut ink: Vec<f32> = (0..side * side).map(ink_at).collect();
    level_rows(&mut ink, side);
    let length = ink.iter().map(|value| value * value).sum::<f32>().sqrt();
    ink.into_iter().map(|value| value / length).collect()
}
