//! Marks on the real cards.

use anyhow::Result;
use glam::DVec2;

use super::card_face::{self, ASPECT};
use crate::canvas::sheet::Sheet;
use crate::canvas::{Area, Canvas, Colour, Style};
use crate::games::set::rules::card::Card;
use crate::games::set::see::placed::PlacedCard;
use crate::vision::{Homography, Picture};

const FOUND: Colour = [40, 190, 255, 190];
const DOUBT: Colour = [255, 96, 64, 255];
const NUMBERED: Colour = [20, 90, 160, 255];
const SET_COLOURS: [Colour; 6] = [
    [40, 220, 110, 255],
    [255, 214, 64, 255],
    [255, 90, 210, 255],
    [70, 130, 255, 255],
    [0, 230, 230, 255],
    [170, 120, 255, 255],
];
/// In pixels.
const FOUND_PEN: f64 = 1.5;
const THINNEST_RING_PEN: f64 = 2.0;
const THICKEST_RING_PEN: f64 = 8.0;
const BADGE_RADIUS: f64 = 14.0;
const BADGE_BASELINE: f64 = 6.0;
const BADGE_INSET: f64 = 4.0;
const BADGE_STYLE: Style = Style { size: 18.0, bold: true, colour: [255; 4] };
/// As shares of a card: the width of a ring, the size of the outermost, and the step to the next.
const RING_PEN: f64 = 0.05;
const OUTER_RING: f64 = 1.04;
const RING_STEP: f64 = 0.1;
/// More rings would hide the symbols.
const MOST_RINGS: usize = 5;
/// Where badges go on a card, which reaches from -0.5 to 0.5.
const DOUBT_BADGE: DVec2 = DVec2::splat(0.36);
const NUMBER_BADGE: DVec2 = DVec2::splat(-0.4);
/// The cards as read are drawn in a grid. These are its least width, and a card's inset and size as shares of a cell.
const FEWEST_COLUMNS: usize = 5;
const CARD_INSET: f64 = 0.08;
const CARD_IN_CELL: f64 = 0.86;

/// A set, or the part of it that a hint gives away.
pub struct ShownSet {
    /// Its place among the sets on the table, which gives it its colour.
    pub index: usize,
    pub cards: Vec<Card>,
}

impl ShownSet {
    pub fn all(sets: impl IntoIterator<Item = [Card; 3]>) -> Vec<Self> {
        sets.into_iter().enumerate().map(|(index, cards)| Self { index, cards: cards.into() }).collect()
    }

    pub fn colour(&self) -> Colour {
        SET_COLOURS[self.index % SET_COLOURS.len()]
    }
}

/// A card that is in several sets gets a ring for each.
pub fn on_table(canvas: &mut Canvas, to_canvas: &Homography, cards: &[PlacedCard], sets: &[ShownSet]) {
    for placed in cards {
        let quad = placed.quad.moved(to_canvas);
        let own_sets: Vec<&ShownSet> = sets.iter().filter(|set| set.cards.contains(&placed.card)).collect();
        if own_sets.is_empty() {
            canvas.outline(&quad.corners(1.0), FOUND_PEN, FOUND);
        }
        let pen = (RING_PEN * quad.width()).clamp(THINNEST_RING_PEN, THICKEST_RING_PEN);
        for (ring, set) in own_sets.iter().take(MOST_RINGS).enumerate() {
            canvas.outline(&quad.corners(OUTER_RING - RING_STEP * ring as f64), pen, set.colour());
        }
        if placed.is_doubtful() {
            badge(canvas, quad.at(DOUBT_BADGE), "?", DOUBT);
        }
    }
}

fn badge(canvas: &mut Canvas, centre: DVec2, text: &str, colour: Colour) {
    canvas.disc(centre, BADGE_RADIUS, colour);
    let start = centre + DVec2::new(-canvas.text_width(text, BADGE_STYLE) / 2.0, BADGE_BASELINE);
    canvas.text(text, start, BADGE_STYLE);
}

/// The picture with its cards numbered and its sets outlined, beside the cards as read. `sets` are indices of `cards`.
pub fn annotated(picture: &Picture, cards: &[PlacedCard], sets: &[[usize; 3]], notes: &[String]) -> Result<Picture> {
    let mut sheet = Sheet::new(picture)?;
    let sets = ShownSet::all(sets.iter().map(|set| set.map(|index| cards[index].card)));
    on_table(&mut sheet.canvas, &sheet.from_picture, cards, &sets);
    let columns = ((cards.len() as f64 / ASPECT).sqrt().ceil() as usize).max(FEWEST_COLUMNS);
    let cell = DVec2::new(1.0, 1.0 / ASPECT) * sheet.side.size.x / columns as f64;
    for (index, placed) in cards.iter().enumerate() {
        let origin = sheet.side.origin + cell * DVec2::new((index % columns) as f64, (index / columns) as f64);
        let area = Area { origin: origin + CARD_INSET * cell, size: CARD_IN_CELL * cell };
        card_face::draw(&mut sheet.canvas, area, placed.card);
        let number = (index + 1).to_string();
        let colour = if placed.is_doubtful() { DOUBT } else { NUMBERED };
        badge(&mut sheet.canvas, origin + BADGE_INSET, &number, colour);
        badge(&mut sheet.canvas, sheet.from_picture.map(placed.quad.at(NUMBER_BADGE)), &number, colour);
    }
    Ok(sheet.with_notes(notes, cell.y * cards.len().div_ceil(columns) as f64))
}
