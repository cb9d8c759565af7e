//! A card that has been read, and where it lies in the picture.

use crate::games::set::rules::card::Card;
use crate::vision::Quad;

/// A card with a smaller chance of being right is marked as doubtful. More marks good cards, and less hides mistakes.
pub const SURE: f32 = 0.9;
/// Two outlines are of one card when the centre of either is in this middle share of the other. With less, a card
/// could be found twice. With more, overlapping cards that can both be read would be taken for one.
const SAME_PLACE: f64 = 0.7;
/// A card begins a new row when it is this many card widths lower than the last. With less, a slanting row would be
/// split, and with more, rows seen from a low camera would be merged.
const ROW_GAP: f64 = 0.4;

#[derive(Clone, Copy)]
pub struct PlacedCard {
    pub card: Card,
    pub quad: Quad,
    pub confidence: f32,
}

impl PlacedCard {
    pub fn is_doubtful(&self) -> bool {
        self.confidence < SURE
    }
}

pub fn same_place(one: &Quad, other: &Quad) -> bool {
    one.holds(other.centre(), SAME_PLACE) || other.holds(one.centre(), SAME_PLACE)
}

/// Rows from the top of the picture, and each from the left.
pub fn sort_in_rows(cards: &mut [PlacedCard]) {
    cards.sort_by(|a, b| a.quad.centre().y.total_cmp(&b.quad.centre().y));
    for row in cards.chunk_by_mut(|a, b| b.quad.centre().y - a.quad.centre().y < ROW_GAP * a.quad.width()) {
        row.sort_by(|a, b| a.quad.centre().x.total_cmp(&b.quad.centre().x));
    }
}
