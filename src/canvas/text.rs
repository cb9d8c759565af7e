//! Text in DejaVu Sans, which also has many symbols.

use std::collections::HashMap;

use ab_glyph::{Font, FontRef, ScaleFont};
use anyhow::Result;
use glam::{DVec2, IVec2};
use tiny_skia::Pixmap;

use super::colour::Colour;

/// A glyph leaves out pixels of which it covers a smaller share than this, as they would cost time and hardly show.
const FAINTEST_COVER: f32 = 0.01;

#[derive(Clone, Copy)]
pub struct Style {
    /// In pixels.
    pub size: f64,
    pub bold: bool,
    pub colour: Colour,
}

/// The pixels that a glyph touches, from its origin, and how fully.
type Coverage = Vec<(IVec2, f32)>;

#[derive(PartialEq, Eq, Hash)]
struct Glyph {
    letter: char,
    size: u32,
    bold: bool,
}

pub struct Typesetter {
    /// Regular, then bold.
    fonts: [FontRef<'static>; 2],
    glyphs: HashMap<Glyph, Coverage>,
}

impl Typesetter {
    pub fn new() -> Result<Self> {
        let fonts = [FontRef::try_from_slice(dejavu::sans::regular())?, FontRef::try_from_slice(dejavu::sans::bold())?];
        Ok(Self { fonts, glyphs: HashMap::new() })
    }

    pub fn width(&self, text: &str, style: Style) -> f64 {
        text.chars().map(|letter| self.advance(letter, style)).sum()
    }

    pub fn draw(&mut self, pixmap: &mut Pixmap, text: &str, mut at: DVec2, style: Style) {
        let size = IVec2::new(pixmap.width() as i32, pixmap.height() as i32);
        for letter in text.chars() {
            let font = &self.fonts[usize::from(style.bold)];
            let glyph = Glyph { letter, size: style.size as u32, bold: style.bold };
            let coverage = self.glyphs.entry(glyph).or_insert_with_key(|glyph| rasterise(font, letter, glyph.size));
            for &(offset, cover) in coverage.iter() {
                let point = at.round().as_ivec2() + offset;
                if point.min_element() >= 0 && point.cmplt(size).all() {
                    let pixel = &mut pixmap.data_mut()[(point.y * size.x + point.x) as usize * 4..][..3];
                    for (under, ink) in pixel.iter_mut().zip(style.colour) {
                        *under = (f32::from(*under) * (1.0 - cover) + f32::from(ink) * cover) as u8;
                    }
                }
            }
            at.x += self.advance(letter, style);
        }
    }

    /// Whole pixels, so that the gaps between cached glyphs are even.
    fn advance(&self, letter: char, style: Style) -> f64 {
        let font = self.fonts[usize::from(style.bold)].as_scaled(style.size.floor() as f32);
        font.h_advance(font.glyph_id(letter)).round().into()
    }
}

fn rasterise(font: &FontRef, letter: char, size: u32) -> Coverage {
    let mut coverage = Vec::new();
    if let Some(outline) = font.outline_glyph(font.glyph_id(letter).with_scale(size as f32)) {
        let corner = IVec2::new(outline.px_bounds().min.x as i32, outline.px_bounds().min.y as i32);
        outline.draw(|x, y, cover| coverage.push((corner + IVec2::new(x as i32, y as i32), cover.min(1.0))));
    }
    coverage.retain(|&(_, cover)| cover > FAINTEST_COVER);
    coverage
}
