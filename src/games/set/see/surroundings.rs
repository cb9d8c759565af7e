//! Tells a card that has gone from one under a hand, by the table in and round its place.

use anyhow::Result;
use glam::{DVec2, Vec3};

use super::patch::Patch;
use super::thumbnail::Thumbnail;
use crate::vision::{Pyramid, Quad};

/// A card grown this many times holds its blurred edge and its shadow.
const EDGE_GROWTH: f64 = 1.3;
/// The ring is a grid of points over the card grown this many times across and along, less those on the card and its
/// edge. A wider ring would take in more that has nothing to do with this card.
const RING_SPAN: DVec2 = DVec2::new(1.8, 1.55);
const RING_COLUMNS: usize = 9;
const RING_ROWS: usize = 11;
/// The grid of points at which the place itself is compared with the table, and the middle share of it that they span.
const INSIDE_COLUMNS: usize = 5;
const INSIDE_ROWS: usize = 7;
const INSIDE_SPAN: f64 = 0.8;
/// Colours come from a copy of the picture in which a card is about this many pixels wide, to blur the table's grain.
const BLURRED_WIDTH: f64 = 12.0;
/// A colour is the table's if it is found at this share of the points round the cards. With less, the top of the pile
/// would count, and with more, one stripe of a cloth would not.
const COMMON_COLOUR: f32 = 0.1;
/// A place shows the table if this share of it has those colours. The rest may be a print that the card had hidden.
const MOSTLY_TABLE: f32 = 0.5;

/// No arm crosses the ring when this share of it looks as it did, or like the table. With less, a thin arm would pass,
/// and with more, so little as a shadow would hold up a take.
const UNCROSSED_SHARE: f32 = 0.85;
/// With fewer points of the ring to compare, an arm could pass between them.
const FEWEST_RING_POINTS: usize = 6;
/// The symbols have gone when less than this share of their ink is left. With more, a blurred card would seem gone.
const FADED_INK: f32 = 0.5;
/// The share of a large change that the remembered ring takes on at each look. With more, a hand that is taking the
/// card would become part of its surroundings. With none, a lasting change would never be learnt.
const LEARNING_RATE: f32 = 0.1;

/// How much a channel may differ for a colour to be the same: levels out of 255 for the camera's noise, plus a share
/// of the brightness. With less, bare places are missed, and with more, a hand passes for the table.
const NOISE: f32 = 8.0;
const SAME_COLOUR: f32 = 0.15;
/// The same share, once the amount of light has been allowed for.
const SAME_HUE: f32 = 0.06;
/// How many times darker or lighter than the rest one part of the table may be.
const DARKEST_SHADE: f32 = 0.7;
const LIGHTEST_SHADE: f32 = 1.4;

/// Remembers the surroundings of each card that is seen, and marks the places of missing ones that are bare.
pub fn update(patches: &mut [Patch], pyramid: &mut Pyramid) -> Result<()> {
    let cards = patches.iter().filter(|patch| patch.card.is_some());
    let places: Vec<Place> = cards.map(Place::of).collect();
    let is_any_missing = patches.iter().any(|patch| patch.card.is_some() && !patch.is_seen());
    let table = if is_any_missing { colours_of_table(patches, &places) } else { Vec::new() };
    for patch in patches.iter_mut().filter(|patch| patch.card.is_some()) {
        match patch.missing_since {
            None => {
                remember(patch, pyramid)?;
                patch.is_bare = false;
            }
            Some(missing_since) => {
                let changed = places.iter().filter(|place| place.changed_at >= missing_since);
                let changed: Vec<Quad> = changed.map(|place| place.quad).collect();
                patch.is_bare |= looks_bare(patch, pyramid, &changed, &table)?;
            }
        }
    }
    Ok(())
}

/// A card's place, and when it last changed. That of a missing card may be changing still.
struct Place {
    quad: Quad,
    changed_at: f64,
}

impl Place {
    fn of(patch: &Patch) -> Self {
        Self { quad: patch.quad, changed_at: if patch.is_seen() { patch.since } else { f64::INFINITY } }
    }
}

fn remember(patch: &mut Patch, pyramid: &mut Pyramid) -> Result<()> {
    let colours = blurred(pyramid, &patch.quad, &ring(&patch.quad))?;
    let learn =
        |(old, new): (&Vec3, &Vec3)| old.lerp(*new, if is_same_colour(*old, *new) { 1.0 } else { LEARNING_RATE });
    let learnt: Vec<Vec3> = patch.surroundings.iter().zip(&colours).map(learn).collect();
    patch.surroundings = if patch.is_confirmed && !learnt.is_empty() { learnt } else { colours };
    Ok(())
}

/// A place is bare if it looks like the table, or if all round it is as it was: no hand gets there without an arm.
/// `changed` are the places of cards that have come or gone meanwhile, which say nothing about arms.
fn looks_bare(patch: &Patch, pyramid: &mut Pyramid, changed: &[Quad], table: &[Vec3]) -> Result<bool> {
    let ring = ring(&patch.quad);
    let colours = blurred(pyramid, &patch.quad, &ring)?;
    let mut compared = 0;
    let mut unchanged = 0;
    let mut clear = 0;
    for ((&point, &old), &new) in ring.iter().zip(&patch.surroundings).zip(&colours) {
        if pyramid.contains(point) && !changed.iter().any(|quad| quad.holds(point, EDGE_GROWTH)) {
            compared += 1;
            unchanged += usize::from(is_same_colour(old, new));
            // A hand that rested beside the card may have been remembered in the table's place.
            clear += usize::from(is_same_colour(old, new) || is_colour_of(table, new));
        }
    }
    let is_uncrossed = compared >= FEWEST_RING_POINTS && clear as f32 >= UNCROSSED_SHARE * compared as f32;
    let is_untouched = is_uncrossed && unchanged == compared;

    let now = Thumbnail::new(pyramid, &patch.quad)?;
    let has_faded = now.ink_strength() < FADED_INK * patch.thumbnail.ink_strength();
    let shows_no_card = has_faded || !is_same_colour(patch.thumbnail.white, now.white);

    let points = patch.quad.grid(INSIDE_COLUMNS, INSIDE_ROWS, DVec2::splat(INSIDE_SPAN));
    let inside = blurred(pyramid, &patch.quad, &points)?;
    let shows_table = inside.iter().filter(|&&colour| is_colour_of(table, colour)).count() as f32
        >= MOSTLY_TABLE * inside.len() as f32;

    // Any one of the three can be deceived by a hand, a white table or a sleeve of the table's colour.
    let signs = [shows_no_card, is_uncrossed, shows_table].into_iter().filter(|&sign| sign).count();
    let is_bare = is_untouched || signs >= 2;
    Ok(is_bare && pyramid.contains(patch.quad.centre()))
}

/// The colours that are remembered round the cards. They have no arm in them, as those of the present picture may.
fn colours_of_table(patches: &[Patch], places: &[Place]) -> Vec<Vec3> {
    let remembered = patches.iter().flat_map(|patch| ring(&patch.quad).into_iter().zip(&patch.surroundings));
    let is_beside_cards = |point: DVec2| !places.iter().any(|place| place.quad.holds(point, EDGE_GROWTH));
    // What lies outside the picture is black.
    remembered
        .filter(|&(point, &colour)| colour != Vec3::ZERO && is_beside_cards(point))
        .map(|(_, &colour)| colour)
        .collect()
}

/// A cloth may have several colours.
fn is_colour_of(table: &[Vec3], colour: Vec3) -> bool {
    table.iter().filter(|&&known| is_shade_of(known, colour)).count() as f32 > COMMON_COLOUR * table.len() as f32
}

/// Reversed, it is the ring of the same card turned half round.
fn ring(quad: &Quad) -> Vec<DVec2> {
    let mut points = quad.grid(RING_COLUMNS, RING_ROWS, RING_SPAN);
    points.retain(|&point| !quad.holds(point, EDGE_GROWTH));
    points
}

fn blurred(pyramid: &mut Pyramid, card: &Quad, points: &[DVec2]) -> Result<Vec<Vec3>> {
    pyramid.colours(Pyramid::level_for(card.width(), BLURRED_WIDTH), points)
}

/// The same colour, in more or less light.
fn is_shade_of(table: Vec3, colour: Vec3) -> bool {
    let light = (colour.element_sum() / table.element_sum().max(1.0)).clamp(DARKEST_SHADE, LIGHTEST_SHADE);
    (colour - light * table).abs().max_element() < NOISE + SAME_HUE * table.max_element()
}

fn is_same_colour(old: Vec3, new: Vec3) -> bool {
    (old - new).abs().max_element() < NOISE + SAME_COLOUR * old.max_element()
}
