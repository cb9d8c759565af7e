//! Draws a small picture of a card.

use std::f64::consts::TAU;

use glam::DVec2;

use crate::canvas::{Area, Canvas, Colour};
use crate::games::set::rules::card::{Card, DIAMOND, OVAL, SOLID, STRIPED};

/// A card's width over its length.
pub const ASPECT: f64 = 0.66;
const PAPER: Colour = [248, 247, 242, 255];
/// Red, green and purple.
const INKS: [Colour; 3] = [[222, 36, 44, 255], [16, 150, 72, 255], [98, 44, 150, 255]];
/// As shares of the card: half the size of a symbol, the step from one to the next, and the widths of lines.
const SYMBOL_REACH: DVec2 = DVec2::new(0.37, 0.115);
const SYMBOL_STEP: f64 = 0.3;
const OUTLINE_PEN: f64 = 0.03;
const STRIPE_PEN: f64 = 0.02;
/// Where the stripes cross a symbol that reaches from -1 to 1.
const STRIPES: [f64; 5] = [-0.66, -0.33, 0.0, 0.33, 0.66];
const OUTLINE_POINTS: u32 = 40;
/// A squiggle is an oval of this thickness, bent along a sine wave of this height and frequency.
const SQUIGGLE_THICKNESS: f64 = 0.68;
const SQUIGGLE_HEIGHT: f64 = 0.36;
const SQUIGGLE_FREQUENCY: f64 = 4.0;

/// An upright card that fills `area`.
pub fn draw(canvas: &mut Canvas, area: Area, Card([number, colour, fill, shape]): Card) {
    canvas.rectangle(area, PAPER);
    let reach = area.size * SYMBOL_REACH;
    let ink = INKS[colour];
    for index in 0..=number {
        let down = 0.5 + SYMBOL_STEP * (index as f64 - number as f64 / 2.0);
        let centre = area.origin + area.size * DVec2::new(0.5, down);
        let edge = |angle: f64| centre + reach * symbol_edge(shape, angle);
        let angles = (0..OUTLINE_POINTS).map(|step| TAU * f64::from(step) / f64::from(OUTLINE_POINTS));
        let outline: Vec<DVec2> = angles.map(edge).collect();
        if fill == SOLID {
            canvas.polygon(&outline, ink);
        } else if fill == STRIPED {
            for x in STRIPES {
                canvas.outline(&[edge(x.acos()), edge(-x.acos())], STRIPE_PEN * area.size.x, ink);
            }
        }
        canvas.outline(&outline, OUTLINE_PEN * area.size.x, ink);
    }
}

/// A point on the outline of an oval, a diamond or a squiggle that reaches from -1 to 1.
fn symbol_edge(shape: usize, angle: f64) -> DVec2 {
    let x = angle.cos();
    let side = angle.sin().signum();
    let oval = side * (1.0 - x.abs().powi(5)).max(0.0).sqrt();
    let y = match shape {
        OVAL => oval,
        DIAMOND => side * (1.0 - x.abs()),
        _ => SQUIGGLE_THICKNESS * oval + SQUIGGLE_HEIGHT * (SQUIGGLE_FREQUENCY * x).sin(),
    };
    DVec2::new(x, y)
}
