//! Tells blanks from empty squares by the rest of the board, which the net cannot see: a blank has the colour of the
//! other tiles, and an empty square that of others of its kind. Evidence is in nats.

use anyhow::Result;
use glam::{Vec3, Vec4};

use super::crop::Cropper;
use super::grid;
use super::reading::{SURE, SquareReading};
use crate::games::scrabble::rules::square::{Premium, Square};
use crate::vision::{Pyramid, median};

/// A square's colour is the median of a grid of points, this many across and this many squares apart. A wider grid
/// would reach the lines and the neighbours, and a narrower one would be mostly letter.
const SAMPLES_ACROSS: usize = 6;
const SAMPLE_STEP: f64 = 0.14;
/// They come from a copy of the picture in which a square is about this many pixels wide.
const SAMPLED_WIDTH: f64 = 14.0;
/// Levels out of 255 that are added before taking logarithms, so that noise in a dark channel is not a change of hue.
const BLACK_LEVEL: f32 = 12.0;
/// How much like things differ, as logarithms: in brightness, and in each colour apart from that. With less, uneven
/// light makes a blank unlike the tiles. With more, pale squares are like them.
const BRIGHTNESS_SPREAD: f32 = 0.12;
const HUE_SPREAD: f32 = 0.025;
/// Likeness falls with this power of the squared distance. A steeper fall would let one odd shade decide.
const TAIL: i32 = 3;
/// A square is compared with this many of the nearest. Further ones lie in other light, and fewer are a poor sample.
const NEIGHBOURS: usize = 10;
/// The likeness that anything has to anything, so that a square unlike both gets no verdict.
const FAINTEST_LIKENESS: f32 = 2e-4;

/// The most that colour can say for or against a blank. With more, a shadow could overrule the net.
const MOST_EVIDENCE: f32 = 7.0;
/// The most that it can say for one on the star, which looks like no other square even when it is empty.
const MOST_EVIDENCE_ON_STAR: f32 = 2.0;
/// The most that it can say against a letter. With more, a discoloured tile would vanish.
const MOST_EVIDENCE_AGAINST_LETTER: f32 = MOST_EVIDENCE / 2.0;
/// Against any blank, as the net was shown far more than a bag holds, and against one with no letter beside it. With
/// less, empty squares become blanks, and with more, real blanks are missed.
const RARITY: f32 = 1.5;
const ALONE: f32 = 2.0;
/// Against a blank or an unclear letter on a premium with no tile beside it. Tiles lie in words, and small print on a
/// square of the tiles' colour can pass for an H, an N or a blank that bears print.
const LONE_LETTERING: f32 = 7.0;
/// With fewer letters, the colour of tiles is not known well enough to doubt a letter by.
const FEWEST_LETTERS: usize = 3;
/// With fewer other squares of a kind, their median could be a true blank.
const FEWEST_OF_A_KIND: usize = 4;

/// Adds the evidence of colour to the readings of `squares`, which must be fresh from the net.
pub fn weigh(
    pyramid: &mut Pyramid,
    cropper: &Cropper,
    readings: &mut [SquareReading],
    squares: &[Square],
) -> Result<()> {
    let shades = shades(pyramid, cropper)?;
    let lettered: Vec<Square> = Square::all().filter(|square| readings[square.0].has_letter()).collect();
    let is_unlettered = |square: &Square| !readings[square.0].is_covered && !lettered.contains(square);
    let unlettered: Vec<Square> = Square::all().filter(is_unlettered).collect();
    for &square in squares {
        let is_same_kind = |other: &Square| *other != square && other.premium() == square.premium();
        let same_kind: Vec<Square> = unlettered.iter().copied().filter(is_same_kind).collect();

        let like_a_tile = mean(&likenesses(square, &lettered, &shades));
        // The most alike is left out, as it may be the other blank.
        let like_its_kind = mean(likenesses(square, &same_kind, &shades).get(1..).unwrap_or_default());
        let most = if square == Square::STAR { MOST_EVIDENCE_ON_STAR } else { MOST_EVIDENCE };
        let for_tile = (like_a_tile / like_its_kind).ln().clamp(-MOST_EVIDENCE, MOST_EVIDENCE).min(most);

        // Premiums with no lettering can all look like blanks to the net, and they cannot all be.
        let usual_log_odds = median(same_kind.iter().map(|other| readings[other.0].blank_log_odds));
        let bias = if same_kind.len() >= FEWEST_OF_A_KIND { (usual_log_odds + RARITY).max(0.0) } else { 0.0 };
        let is_beside_a_letter = square.neighbours().any(|other| lettered.contains(&other));
        let alone = if is_beside_a_letter { 0.0 } else { ALONE };
        let lone = if is_lone_premium(square, readings) { LONE_LETTERING } else { 0.0 };
        let for_blank = for_tile - bias - RARITY - alone - lone;

        // A premium's lettering may pass for a tile's, but not if its colour is that of its kind and of no tile.
        let for_letter =
            if lettered.len() >= FEWEST_LETTERS { for_tile.clamp(-MOST_EVIDENCE_AGAINST_LETTER, 0.0) } else { 0.0 };
        let is_unclear = readings[square.0].faces.first().is_some_and(|&(_, chance)| chance < SURE);
        readings[square.0].add_evidence(for_blank, if is_unclear { for_letter - lone } else { for_letter });
    }
    Ok(())
}

fn is_lone_premium(square: Square, readings: &[SquareReading]) -> bool {
    let is_alone = square.neighbours().all(|other| readings[other.0].chance(None) > 0.5);
    is_alone && square.premium() != Premium::NONE
}

/// Each square's hue and brightness, in units of their spreads.
fn shades(pyramid: &mut Pyramid, cropper: &Cropper) -> Result<Vec<Vec4>> {
    let offsets = grid::sample_offsets(SAMPLES_ACROSS, SAMPLE_STEP);
    let level = Pyramid::level_for(grid::square_size(&cropper.pose.plane), SAMPLED_WIDTH);
    let colours = pyramid.colours(level, &cropper.sample_points(&offsets))?;
    Ok(colours.chunks(offsets.len()).map(shade).collect())
}

fn shade(colours: &[Vec3]) -> Vec4 {
    let logarithm = |channel: usize| (median(colours.iter().map(|colour| colour[channel])) + BLACK_LEVEL).ln();
    let logarithms = Vec3::from_array(std::array::from_fn(logarithm));
    let brightness = logarithms.element_sum() / 3.0;
    ((logarithms - brightness) / HUE_SPREAD).extend(brightness / BRIGHTNESS_SPREAD)
}

/// How like a square the nearest of the others are, from 0 to 1, most alike first.
fn likenesses(square: Square, others: &[Square], shades: &[Vec4]) -> Vec<f32> {
    let mut nearest = others.to_vec();
    nearest.sort_by_key(|other| other.place().distance_squared(square.place()));
    let likeness =
        |other: &Square| (1.0 + shades[other.0].distance_squared(shades[square.0]) / TAIL as f32).powi(-TAIL);
    let mut likenesses: Vec<f32> = nearest.iter().take(NEIGHBOURS).map(likeness).collect();
    likenesses.sort_by(|a, b| b.total_cmp(a));
    likenesses
}

fn mean(likenesses: &[f32]) -> f32 {
    likenesses.iter().sum::<f32>() / likenesses.len().max(1) as f32 + FAINTEST_LIKENESS
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::{DMat3, DVec2};

    use super::super::scan::Scan;
    use super::*;
    use crate::games::scrabble::rules::square::SQUARES;
    use crate::games::scrabble::rules::tile::BLANK;
    use crate::vision::{Homography, Picture};

    /// On a board of one colour, so that only the readings can tell tiles from squares.
    fn weighed(tiles: &[(Square, SquareReading)]) -> Vec<SquareReading> {
        let mut readings = vec![lettered(0.001, 0.5); SQUARES];
        for (square, reading) in tiles {
            readings[square.0] = reading.clone();
        }
        let picture = Arc::new(Picture { width: 300, height: 300, bgr: vec![180; 3 * 300 * 300] });
        let cropper = Scan::new(Homography::new(DMat3::from_scale(DVec2::splat(20.0)))).cropper(picture.size());
        weigh(&mut Pyramid::new(picture), &cropper, &mut readings, &Vec::from_iter(Square::all())).unwrap();
        readings
    }

    fn lettered(tile: f32, chance: f32) -> SquareReading {
        let faces = vec![('H', chance), ('N', 1.0 - chance), (BLANK, 0.0)];
        SquareReading { tile, faces, blank_log_odds: -20.0, ..SquareReading::default() }
    }

    fn at(row: usize, column: usize) -> Square {
        Square(15 * row + column)
    }

    #[test]
    fn unclear_lettering_on_a_premium_is_a_tile_only_beside_another() {
        // L12 and N14 lie alone, and K11 beside J11. All but J11 are double-word squares.
        let letters = [(at(11, 11), 0.5), (at(13, 13), 0.99), (at(10, 10), 0.5), (at(10, 9), 0.99)];
        let readings = weighed(&letters.map(|(square, chance)| (square, lettered(0.98, chance))));
        assert_eq!(letters.map(|(square, _)| readings[square.0].has_letter()), [false, true, true, true]);
    }

    #[test]
    fn print_on_a_premium_is_a_blank_only_beside_a_tile() {
        let blank = SquareReading { tile: 0.998, faces: vec![(BLANK, 1.0)], blank_log_odds: 6.0, ..lettered(0.0, 0.0) };
        let (lone, in_a_word) = (at(0, 0), at(0, 14));
        let readings = weighed(&[(lone, blank.clone()), (in_a_word, blank), (at(0, 13), lettered(0.98, 0.99))]);
        assert_eq!([lone, in_a_word].map(|square| readings[square.0].face()), [None, Some(BLANK)]);
    }
}
