//! Which side is at the bottom of a diagram, before its pieces are weighed.

use anyhow::Result;
use glam::DVec2;

use super::cells::Diagram;
use crate::games::chess::see::crop;
use crate::games::chess::see::grid::{self, Orientation};
use crate::games::chess::see::nets::Nets;
use crate::vision::{Pyramid, quantile};

/// In nats: the cost of Black at the bottom. Players see their own games that way, but books hardly ever do.
const ON_A_SCREEN: f32 = 1.2;
const IN_PRINT: f32 = 5.0;
/// In grey levels, between a pixel's strongest and weakest channel. Print has less, on all but a few of its cells.
const LEAST_COLOUR: f32 = 28.0;
const COLOURLESS_SHARE: f32 = 0.85;
/// In cells from a cell's centre: a spot that pieces leave bare.
const BARE_SPOT: DVec2 = DVec2::new(-0.35, 0.3);
/// Added to the chance of each coordinate, so that no one of them is worth more than 3 nats.
const MISREAD: f32 = 0.05;
/// In nats. Coordinates that were read can overrule any placing of the pieces but a full board's.
const MOST_FROM_COORDINATES: f32 = 15.0;
/// Where the numbers and the letters begin, among a cell's chances.
const FIRST_NUMBER: usize = 1;
const FIRST_LETTER: usize = 9;

/// White at the bottom and Black at the bottom, with their costs.
pub fn orientations(nets: &Nets, pyramid: &mut Pyramid, diagram: &Diagram) -> Result<Vec<(f32, Orientation)>> {
    let usual_cost = if is_colourless(pyramid, diagram) { IN_PRINT } else { ON_A_SCREEN };
    let cost = usual_cost + for_white_at_the_bottom(nets, pyramid, diagram)?;
    Ok(vec![((-cost).max(0.0), Orientation::default()), (cost.max(0.0), Orientation::default().opposite())])
}

fn is_colourless(pyramid: &Pyramid, diagram: &Diagram) -> bool {
    let gains = glam::Vec3::from(crop::white_balance(pyramid, &diagram.plane));
    let colour = |cell: usize| {
        let balanced = pyramid.pixel(diagram.plane.map(grid::centre(cell) + BARE_SPOT)) * gains;
        balanced.max_element() - balanced.min_element()
    };
    quantile((0..64).map(colour), COLOURLESS_SHARE) < LEAST_COLOUR
}

/// In nats: what the coordinates say, in the outer squares and in the margins to the left and below.
fn for_white_at_the_bottom(nets: &Nets, pyramid: &mut Pyramid, diagram: &Diagram) -> Result<f32> {
    let margins = (0..8).map(|index| f64::from(index) + 0.5).flat_map(|along| [[-0.5, along], [along, -0.5]]);
    let margins = diagram.coordinates_at(nets, pyramid, &Vec::from_iter(margins.map(DVec2::from)))?;
    let mut lead = 0.0;
    for index in 0..8 {
        let odds = |chances: &Vec<f32>, first: usize| {
            ((chances[first + index] + MISREAD) / (chances[first + 7 - index] + MISREAD)).ln()
        };
        let numbers = [&margins[2 * index], &diagram.coordinates[8 * index], &diagram.coordinates[8 * index + 7]];
        let letters = [&margins[2 * index + 1], &diagram.coordinates[index]];
        lead += numbers.map(|chances| odds(chances, FIRST_NUMBER)).iter().sum::<f32>();
        lead += letters.map(|chances| odds(chances, FIRST_LETTER)).iter().sum::<f32>();
    }
    Ok(lead.clamp(-MOST_FROM_COORDINATES, MOST_FROM_COORDINATES))
}
