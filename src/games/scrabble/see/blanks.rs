//! Tells blanks from empty squares by the rest of the board, which the net cannot see: a blank has the colour of the
//! other tiles, and an empty square that of others of its kind.

use anyhow::Result;
use glam::{DVec2, Vec3};

use super::find::MIDDLE;
use super::read::{Cutter, Glance};
use crate::games::scrabble::rules::board::{BLANK, Square};
use crate::vision::{Pyramid, median};

const NEIGHBOURS: usize = 10;
/// How much like things differ, as logarithms: in brightness, and in each colour apart from that.
const BRIGHTNESS_SPREAD: f32 = 0.12;
const HUE_SPREAD: f32 = 0.025;
/// The likeness that anything has to anything, so that a square unlike both gets no verdict.
const FAINTEST_LIKENESS: f32 = 2e-4;
/// Logarithms of odds. The net was shown far more blanks than a set has, and a blank seldom lies alone.
const STRONGEST_WORD: f32 = 7.0;
const RARITY: f32 = 1.5;
const ALONE: f32 = 2.0;

/// Weighs again the glances at `squares`, which must be fresh from the net.
pub fn weigh(pyramid: &mut Pyramid, cutter: &Cutter, glances: &mut [Glance], squares: &[Square]) -> Result<()> {
    let level = Pyramid::level_for(cutter.pose.plane.cell_size(MIDDLE).1, 14.0);
    let spot = |index: i32| 0.14 * (DVec2::new((index % 6).into(), (index / 6).into()) - 2.5);
    let spots =
        |square: Square| (0..36).map(move |index| cutter.pose.map(square.centre() + spot(index), cutter.height));
    let shade = |colours: &[Vec3]| {
        let logarithms = Vec3::from_array(
            [0, 1, 2].map(|channel| (median(colours.iter().map(|colour| colour[channel])) + 12.0).ln()),
        );
        let brightness = logarithms.element_sum() / 3.0;
        ((logarithms - brightness) / HUE_SPREAD).extend(brightness / BRIGHTNESS_SPREAD)
    };
    let shades =
        Vec::from_iter(pyramid.colours(level, &Vec::from_iter(Square::all().flat_map(spots)))?.chunks(36).map(shade));
    let is_lettered = |square: &Square| glances[square.0].face().is_some_and(|face| face != BLANK);
    let lettered = Vec::from_iter(Square::all().filter(is_lettered));
    let unlettered = Square::all().filter(|square| !glances[square.0].is_covered && !lettered.contains(square));
    let unlettered = Vec::from_iter(unlettered.map(|square| (square, glances[square.0].seen_blank)));
    for &square in squares {
        let likenesses = |mut others: Vec<Square>| {
            others.sort_by_key(|other| other.place().distance_squared(square.place()));
            let like = |other: &Square| (1.0 + shades[other.0].distance_squared(shades[square.0]) / 3.0).powi(-3);
            let mut likenesses = Vec::from_iter(others.iter().take(NEIGHBOURS).map(like));
            likenesses.sort_by(|a, b| b.total_cmp(a));
            likenesses
        };
        let mean = |values: &[f32]| values.iter().sum::<f32>() / values.len().max(1) as f32 + FAINTEST_LIKENESS;
        let kindred = || unlettered.iter().filter(|(other, _)| *other != square && other.premium() == square.premium());
        // The most alike may be the other blank.
        let as_empty = mean(likenesses(kindred().map(|(other, _)| *other).collect()).get(1..).unwrap_or_default());
        let word = (mean(&likenesses(lettered.clone())) / as_empty).ln().clamp(-STRONGEST_WORD, STRONGEST_WORD);
        // No other square looks like the star, so its unlikeness to them says nothing.
        let word = if square == Square::STAR { word.min(2.0) } else { word };
        // Premiums with no lettering can all look like blanks, and they cannot all be.
        let bias = (median(kindred().map(|(_, odds)| *odds)) + RARITY).max(0.0) * f32::from(kindred().count() > 3);
        let is_alone = !square.neighbours().any(|other| lettered.contains(&other));
        // A premium's lettering may pass for a tile's, but not if its colour is that of its kind and of no tile.
        let letter = if lettered.len() > 2 { word.clamp(-STRONGEST_WORD / 2.0, 0.0) } else { 0.0 };
        glances[square.0].favour(word - bias - RARITY - ALONE * f32::from(is_alone), letter);
    }
    Ok(())
}
