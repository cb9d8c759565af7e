//! A small picture of a card's symbols, which shows without the net whether the card is still there.

use anyhow::Result;
use glam::{DVec2, Vec3};

use crate::vision::white::{self, PAPER_QUANTILE};
use crate::vision::{Pyramid, Quad};

/// The middle share of a card that holds its symbols.
pub const SYMBOLS_SPAN: f64 = 0.85;
/// In pixels. A larger thumbnail would differ at every tremor, and a smaller one would not tell shapes apart.
const WIDTH: usize = 18;
const HEIGHT: usize = 28;
/// The share of the ink that may differ for the card to be the same: pixel by pixel, and in total. With less, noise
/// has cards read again. With more, a card could be swapped for a similar one unnoticed.
const SAME_PATTERN: f32 = 0.3;
const SAME_INK: f32 = 0.2;
/// The change of light across a card that is allowed for, as a share of white. White cards overexpose under a bright
/// band, so the bands cannot be taken out of them exactly.
const MOST_SHADE: f32 = 0.15;

pub struct Thumbnail {
    /// How far each pixel falls short of white, as a share of it.
    ink: Vec<Vec3>,
    pub white: Vec3,
}

impl Thumbnail {
    pub fn new(pyramid: &mut Pyramid, quad: &Quad) -> Result<Self> {
        let points = quad.grid(WIDTH, HEIGHT, DVec2::splat(SYMBOLS_SPAN));
        let colours = pyramid.colours(Pyramid::level_for(quad.width(), WIDTH as f64), &points)?;
        let white = white::white_of(colours.iter().copied(), PAPER_QUANTILE);
        Ok(Self { ink: colours.into_iter().map(|colour| 1.0 - colour / white).collect(), white })
    }

    pub fn ink_strength(&self) -> f32 {
        norm(&self.ink)
    }

    /// The shares of blue, green and red in what the symbols take from white. They are the same for thin lines.
    pub fn hue(&self) -> Vec3 {
        let taken: Vec3 = self.ink.iter().map(|pixel| pixel * pixel.element_sum().max(0.0)).sum();
        taken / taken.element_sum().max(f32::EPSILON)
    }

    pub fn matches(&self, later: &Self) -> bool {
        let mut difference: Vec<Vec3> = self.ink.iter().zip(&later.ink).map(|(old, new)| old - new).collect();
        for row in 0..HEIGHT {
            discount_shade(&mut difference[row * WIDTH..][..WIDTH], 1);
        }
        for column in 0..WIDTH {
            discount_shade(&mut difference[column..=column + (HEIGHT - 1) * WIDTH], WIDTH);
        }
        let total = |ink: &[Vec3]| ink.iter().sum::<Vec3>().length();
        norm(&difference) <= SAME_PATTERN * norm(&self.ink) && total(&difference) <= SAME_INK * total(&self.ink)
    }
}

/// Both ends of a row or a column are bare card, so a change there is one of light, and holds for the pixels between.
fn discount_shade(line: &mut [Vec3], step: usize) {
    let shade = line[0].midpoint(line[line.len() - 1]).clamp(Vec3::splat(-MOST_SHADE), Vec3::splat(MOST_SHADE));
    for pixel in line.iter_mut().step_by(step) {
        *pixel -= shade;
    }
}

fn norm(ink: &[Vec3]) -> f32 {
    ink.iter().map(|pixel| pixel.length_squared()).sum::<f32>().sqrt()
}
