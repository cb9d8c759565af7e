//! Marks on the real cards, and small pictures of cards.

use std::f64::consts::TAU;

use anyhow::Result;
use glam::DVec2;

use crate::canvas::sheet::Sheet;
use crate::canvas::{Area, Canvas, Colour, Style};
use crate::games::set::follow::event::Dealt;
use crate::games::set::rules::card::Card;
use crate::games::set::see::read::SURE;
use crate::vision::{Homography, Picture, Quad};

const FOUND: Colour = [40, 190, 255, 190];
const DOUBT: Colour = [255, 96, 64, 255];
const PAPER: Colour = [248, 247, 242, 255];
const INKS: [Colour; 3] = [[222, 36, 44, 255], [16, 150, 72, 255], [98, 44, 150, 255]];
const SET_COLOURS: [Colour; 6] = [
    [40, 220, 110, 255],
    [255, 214, 64, 255],
    [255, 90, 210, 255],
    [70, 130, 255, 255],
    [0, 230, 230, 255],
    [170, 120, 255, 255],
];
/// A card's width over its length.
pub const ASPECT: f64 = 0.66;

#[derive(Clone, Copy)]
pub struct Placed {
    pub card: Card,
    pub quad: Quad,
    pub confidence: f32,
}

impl Placed {
    pub fn is_doubtful(&self) -> bool {
        self.confidence < SURE
    }

    pub fn logged(&self) -> Dealt {
        let confidence = (f64::from(self.confidence) * 1000.0).floor() / 1000.0;
        Dealt { card: self.card, corners: self.quad.pixel_corners(), confidence }
    }
}

/// Rows from the top of the picture, and each from the left.
pub fn sort_as_read(cards: &mut [Placed]) {
    cards.sort_by(|a, b| a.quad.centre().y.total_cmp(&b.quad.centre().y));
    let same_row = |a: &Placed, b: &Placed| b.quad.centre().y - a.quad.centre().y < 0.4 * a.quad.width();
    cards.chunk_by_mut(same_row).for_each(|row| row.sort_by(|a, b| a.quad.centre().x.total_cmp(&b.quad.centre().x)));
}

pub fn set_colour(number: usize) -> Colour {
    SET_COLOURS[number % SET_COLOURS.len()]
}

/// `shown` are sets or parts of sets, each with its number. A card in several gets a ring for each.
pub fn on_table(canvas: &mut Canvas, to_canvas: &Homography, cards: &[Placed], shown: &[(usize, Vec<Card>)]) {
    for placed in cards {
        let quad = placed.quad.moved(to_canvas);
        let pen = (0.05 * quad.width()).clamp(2.0, 8.0);
        let mut rings = shown.iter().filter(|set| set.1.contains(&placed.card)).map(|set| set_colour(set.0)).peekable();
        if rings.peek().is_none() {
            canvas.outline(&quad.corners(1.0), 1.5, FOUND);
        }
        for (ring, colour) in rings.take(5).enumerate() {
            canvas.outline(&quad.corners(1.04 - 0.1 * ring as f64), pen, colour);
        }
        if placed.is_doubtful() {
            badge(canvas, quad.at(DVec2::splat(0.36)), "?", DOUBT);
        }
    }
}

fn badge(canvas: &mut Canvas, centre: DVec2, text: &str, colour: Colour) {
    let style = Style { size: 18.0, bold: true, colour: [255; 4] };
    canvas.disc(centre, 14.0, colour);
    canvas.text(text, centre + DVec2::new(-canvas.text_width(text, style) / 2.0, 6.0), style);
}

/// An upright card that fills `area`.
pub fn card(canvas: &mut Canvas, area: Area, Card([number, colour, fill, shape]): Card) {
    canvas.rectangle(area, PAPER);
    let (reach, ink) = (area.size * DVec2::new(0.37, 0.115), INKS[colour]);
    for index in 0..=number {
        let centre = area.origin + area.size * DVec2::new(0.5, 0.5 + 0.3 * (index as f64 - number as f64 / 2.0));
        let edge = |angle: f64| centre + reach * symbol_edge(shape, angle);
        let outline: Vec<DVec2> = (0..40).map(|step| edge(TAU * f64::from(step) / 40.0)).collect();
        if fill == 0 {
            canvas.polygon(&outline, ink);
        }
        for x in [-0.66, -0.33, 0.0, 0.33, 0.66].into_iter().filter(|_| fill == 1) {
            canvas.outline(&[edge(f64::acos(x)), edge(-f64::acos(x))], 0.02 * area.size.x, ink);
        }
        canvas.outline(&outline, 0.03 * area.size.x, ink);
    }
}

/// A point on the outline of an oval, a diamond or a squiggle that reaches from -1 to 1.
fn symbol_edge(shape: usize, angle: f64) -> DVec2 {
    let (x, side) = (angle.cos(), angle.sin().signum());
    let rounded = side * (1.0 - x.abs().powi(5)).max(0.0).sqrt();
    DVec2::new(x, [rounded, side * (1.0 - x.abs()), 0.68 * rounded + 0.36 * (4.0 * x).sin()][shape])
}

/// The picture with its cards numbered and its sets outlined, beside the cards as read.
pub fn annotated(picture: &Picture, cards: &[Placed], sets: &[[usize; 3]], notes: &[String]) -> Result<Picture> {
    let mut sheet = Sheet::new(picture)?;
    let shown: Vec<_> = sets.iter().map(|set| set.map(|index| cards[index].card).into()).enumerate().collect();
    on_table(&mut sheet.canvas, &sheet.from_picture, cards, &shown);
    let columns = ((cards.len() as f64 / ASPECT).sqrt().ceil() as usize).max(5);
    let cell = DVec2::new(1.0, 1.0 / ASPECT) * sheet.side.size.x / columns as f64;
    for (index, placed) in cards.iter().enumerate() {
        let origin = sheet.side.origin + cell * DVec2::new((index % columns) as f64, (index / columns) as f64);
        card(&mut sheet.canvas, Area { origin: origin + 0.08 * cell, size: 0.86 * cell }, placed.card);
        for at in [origin + 4.0, sheet.from_picture.map(placed.quad.at(DVec2::splat(-0.4)))] {
            badge(
                &mut sheet.canvas,
                at,
                &(index + 1).to_string(),
                if placed.is_doubtful() { DOUBT } else { [20, 90, 160, 255] },
            );
        }
    }
    Ok(sheet.with_notes(notes, cell.y * cards.len().div_ceil(columns) as f64))
}
