//! The nets judge a piece's side by itself, but brown is White in one set and Black in another. So the pieces of one
//! photo are compared with each other.

use glam::Vec3;
use shakmaty::Color;

use super::cells::CellReading;
use super::method::SURE;
use crate::games::chess::see::learn::Shades;
use crate::games::chess::see::paints::{self, Example, Paints};
use crate::games::chess::see::read::{BLACK, PIECES, WHITE};
use crate::vision::{log_sum, median};

/// White's pieces are plainly the lighter if they are this many times as light. Light and shade make less difference.
const PLAINLY_LIGHTER: f32 = 1.25;
/// Where the nets are sure of most pieces, colour counts for this share: a half-hidden piece has that of the one in front.
const WEIGHT_BESIDE_SURE_NETS: f32 = 0.25;
/// How light red, green and blue look, by ITU-R BT.601.
const LUMA: Vec3 = Vec3::new(0.299, 0.587, 0.114);

/// Leans each piece to the side whose colour it has. If either side may be White, as with a red and green set, it also
/// gives the cells with the sides swapped. A user who names White's side overrules the lighter paint too, unless the
/// nets are sure.
pub fn compare_colours(cells: &mut [CellReading], side_is_given: bool) -> Option<Vec<CellReading>> {
    let pieces = pieces(cells);
    let paints = Paints::telling_apart(&pieces)?;
    let nets_are_unsure = paints::are_needed(&pieces);
    lean_to(paints, if nets_are_unsure { 1.0 } else { WEIGHT_BESIDE_SURE_NETS }, cells);
    (!white_is_plainly_lighter(&pieces) || side_is_given && nets_are_unsure).then(|| swapped(cells))
}

/// Occupancy keeps its chance.
fn lean_to(paints: Paints, weight: f32, cells: &mut [CellReading]) {
    for cell in cells {
        let Some(colour) = cell.quick.colour else { continue };
        let occupied = log_sum(cell.scores[PIECES].iter().copied());
        cell.scores[WHITE].iter_mut().for_each(|score| *score += weight * paints.log_odds(colour));
        let gain = log_sum(cell.scores[PIECES].iter().copied()) - occupied;
        cell.scores[PIECES].iter_mut().for_each(|score| *score -= gain);
    }
}

fn white_is_plainly_lighter(pieces: &[Example]) -> bool {
    let lightness =
        |side: Color| median(pieces.iter().filter(|piece| piece.side == side).map(|piece| piece.colour.dot(LUMA)));
    lightness(Color::White) >= PLAINLY_LIGHTER * lightness(Color::Black)
}

fn swapped(cells: &[CellReading]) -> Vec<CellReading> {
    let mut cells = cells.to_vec();
    cells.iter_mut().for_each(|cell| Shades::Inverted.apply(&mut cell.scores));
    cells
}

/// Each on the side that the nets give it, or by its colour if they are unsure.
fn pieces(cells: &[CellReading]) -> Vec<Example> {
    let example = |cell: &CellReading| {
        let [white, black] = [WHITE, BLACK].map(|side| log_sum(cell.scores[side].iter().copied()).exp());
        let side = Color::from_white(white > black);
        Some(Example { colour: cell.quick.colour?, side, nets_chance: white.max(black) / (white + black) })
    };
    let mut pieces = Vec::from_iter(cells.iter().filter(|cell| cell.is_occupied()).filter_map(example));
    let Some(paints) = Paints::usual_for(&pieces) else { return split_by_hue(&pieces).unwrap_or(pieces) };
    for piece in pieces.iter_mut().filter(|piece| piece.nets_chance < SURE) {
        piece.side = paints.side_of(piece.colour);
    }
    pieces
}

/// For pieces that the nets give nearly all to one side, as they do green and blue. White's are the more like White.
fn split_by_hue(pieces: &[Example]) -> Option<Vec<Example>> {
    let mut ranked = Vec::from_iter(pieces);
    ranked.sort_by(|a, b| b.chance_of(Color::White).total_cmp(&a.chance_of(Color::White)));
    let on_side = |piece: &Example, side| Example { side, nets_chance: piece.chance_of(side), ..*piece };
    let halves =
        ranked.iter().enumerate().map(|(rank, piece)| on_side(piece, Color::from_white(2 * rank < pieces.len())));
    let paints = Paints::usual_for(&Vec::from_iter(halves)).filter(Paints::are_plainly_apart)?;
    Some(pieces.iter().map(|piece| on_side(piece, paints.side_of(piece.colour))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::chess::see::photo::scores::side_score;
    use crate::games::chess::see::read::{CLASSES, EMPTY, Reading};

    const CREAM: Vec3 = Vec3::new(200.0, 160.0, 100.0);
    const BROWN: Vec3 = Vec3::new(95.0, 50.0, 35.0);
    const ORANGE: Vec3 = Vec3::new(200.0, 80.0, 20.0);
    const GREEN: Vec3 = Vec3::new(30.0, 150.0, 40.0);

    /// A pawn that the nets take for White's by `lead` nats.
    fn pawn(colour: Vec3, lead: f32) -> CellReading {
        let mut logits = [-20.0; CLASSES];
        (logits[EMPTY], logits[WHITE.start], logits[BLACK.start]) = (-3.0, lead / 2.0, -lead / 2.0);
        CellReading::from_quick_net(Reading { logits, embedding: Vec::new(), colour: Some(colour) })
    }

    fn eight_of_each(white: CellReading, black: CellReading) -> Vec<CellReading> {
        [vec![white; 8], vec![black; 8]].concat()
    }

    fn chance_of_black(cell: &CellReading) -> f32 {
        side_score(&cell.scores, BLACK.start).exp()
    }

    #[test]
    fn a_brown_piece_joins_the_side_that_is_brown() {
        let mut cells = eight_of_each(pawn(CREAM, 8.0), pawn(BROWN, -1.0));
        cells.push(pawn(BROWN, 1.0));
        let empty = cells[16].scores[EMPTY];
        compare_colours(&mut cells, false);
        assert!(chance_of_black(&cells[16]) > 0.95 && chance_of_black(&cells[0]) < 0.01);
        assert_eq!(cells[16].scores[EMPTY], empty);
    }

    #[test]
    fn where_the_nets_are_sure_a_piece_does_not_take_the_colour_of_one_in_front() {
        let mut cells = eight_of_each(pawn(CREAM, 8.0), pawn(BROWN, -8.0));
        cells.push(pawn(CREAM, -5.0));
        compare_colours(&mut cells, false);
        assert!(chance_of_black(&cells[16]) > 0.9);
    }

    #[test]
    fn a_side_that_the_nets_split_in_two_is_made_one() {
        let mut cells = [vec![pawn(ORANGE, 1.0); 5], vec![pawn(ORANGE, -1.0); 3], vec![pawn(GREEN, -8.0); 8]].concat();
        compare_colours(&mut cells, false);
        assert!(cells[..8].iter().all(|cell| chance_of_black(cell) < 0.01));
    }

    #[test]
    fn pieces_that_all_pass_for_black_are_split_by_hue_and_not_by_shade() {
        let whites = |colour: Vec3| {
            let mut cells = eight_of_each(pawn(colour, -3.0), pawn(GREEN, -6.0));
            compare_colours(&mut cells, false);
            cells.iter().filter(|cell| chance_of_black(cell) < 0.5).count()
        };
        assert_eq!([whites(ORANGE), whites(1.6 * GREEN)], [8, 0]);
    }

    #[test]
    fn either_side_may_be_white_if_neither_is_plainly_the_lighter_or_the_user_says_so() {
        let may = |cells: Vec<CellReading>| {
            [false, true].map(|is_given| compare_colours(&mut cells.clone(), is_given).is_some())
        };
        assert_eq!(may(eight_of_each(pawn(CREAM, 8.0), pawn(BROWN, -8.0))), [false, false]);
        assert_eq!(may(eight_of_each(pawn(ORANGE, 8.0), pawn(GREEN, -8.0))), [true, true]);
        assert_eq!(may(eight_of_each(pawn(GREEN, 1.0), pawn(BROWN, -1.0))), [false, true]);
        let swapped = compare_colours(&mut eight_of_each(pawn(ORANGE, 8.0), pawn(GREEN, -8.0)), false).unwrap();
        assert!(chance_of_black(&swapped[0]) > 0.99 && chance_of_black(&swapped[8]) < 0.01);
    }
}
