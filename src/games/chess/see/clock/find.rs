//! Looks for a clock: near a board, in a box, or anywhere in a photo.

use anyhow::Result;
use glam::{DMat3, DVec2};

use super::band::Band;
use super::read::{ClockReading, Sureness, read};
use crate::games::chess::see::grid;
use crate::vision::model::Nets;
use crate::vision::{Homography, Pyramid, sigmoid};

/// In pixels of the finder's input: its size, the width of each of its cells, and the usual half length and half
/// height of a band. It knows bands from 24 to 100 long.
const INPUT: DVec2 = DVec2::new(384.0, 288.0);
const CELL: f64 = 8.0;
const USUAL_HALF_LENGTH: f64 = 24.0;
const USUAL_HALF_HEIGHT: f64 = 5.0;
/// A clock's band is two to three squares long, so a square is shown to the finder this wide.
const SQUARE_WIDTH: f64 = 22.0;
/// In squares from the board's middle, as seen on the table. A clock that is further off is another board's.
const FURTHEST: f64 = 9.0;
/// How wide a box that was dragged round a clock is shown. It may be tight or loose.
const BOX_WIDTHS: [f64; 2] = [70.0, 140.0];
/// How long a photo is shown: from a clock that fills it to one whose digits are barely legible.
const PHOTO_LENGTHS: [f64; 5] = [90.0, 180.0, 384.0, 768.0, 1500.0];
/// Parts of a photo overlap by this much, so that each clock is whole in one of them.
const OVERLAP: f64 = 80.0;

/// The reader decides, so the finder errs towards too many places.
const LEAST_HEAT: f32 = 0.15;
const MOST_PLACES: usize = 20;
/// From this chance, a clock in a photo is taken for a picture on a box. In a video, one that runs is none.
const PRINTED: f32 = 0.9;
/// A band is fitted to its digits and read again, until it shifts by less than this share of its length.
const STEADY_SHIFT: f64 = 0.03;
const MOST_FITS: usize = 4;
/// Lettering and fences are read as digits too, but seldom with a mean chance as high.
const LEAST_CLARITY: f32 = 0.8;

struct Place {
    band: Band,
    heat: f32,
    printed: f32,
}

/// Not where the `still` one is.
pub fn near_board(
    nets: &Nets,
    pyramid: &mut Pyramid,
    board: &Homography,
    still: Option<Band>,
) -> Result<Option<ClockReading>> {
    let size = pyramid.size();
    let scale = board.cell_size(grid::MIDDLE).0 / SQUARE_WIDTH;
    let reach = (scale * INPUT).min(size) / 2.0;
    let mut places = places(nets, pyramid, board.map(grid::MIDDLE).clamp(reach, size - reach), scale)?;
    places.retain(|place| (board.inverse().map(place.band.middle()) - grid::MIDDLE).abs().max_element() < FURTHEST);
    places.retain(|place| still.is_none_or(|still| still.middle().distance(place.band.middle()) > still.length()));
    best(nets, pyramid, places)
}

/// A person says that it is there, so the box itself is read if the finder sees nothing in it.
pub fn in_box(nets: &Nets, pyramid: &mut Pyramid, corners: [DVec2; 2]) -> Result<Option<ClockReading>> {
    let (middle, half) = (corners[0].midpoint(corners[1]), (corners[1] - corners[0]).abs() / 2.0);
    let mut found = Vec::new();
    for width in BOX_WIDTHS {
        found.extend(places(nets, pyramid, middle, 2.0 * half.x / width)?);
    }
    found.retain(|place| (place.band.middle() - middle).abs().cmple(half).all());
    let bands = found.into_iter().map(|place| place.band).chain([0.2, 0.4, 0.7].map(|height| Band {
        ends: [-0.75, 0.75].map(|along| middle + DVec2::X * along * half.x),
        downs: [DVec2::Y * height * half.y; 2],
    }));
    best(nets, pyramid, bands.map(|band| Place { band, heat: 1.0, printed: 0.0 }).collect())
}

pub fn anywhere(nets: &Nets, pyramid: &mut Pyramid) -> Result<Option<ClockReading>> {
    let size = pyramid.size();
    let mut found = Vec::new();
    for length in PHOTO_LENGTHS.into_iter().filter(|&length| length < 1.5 * size.max_element()) {
        let scale = size.max_element() / length;
        let parts = ((size / scale - OVERLAP) / (INPUT - OVERLAP)).ceil().max(DVec2::ONE);
        for index in 0..parts.element_product() as u32 {
            let part = DVec2::new(f64::from(index) % parts.x, (f64::from(index) / parts.x).floor());
            let middle = size / 2.0 + (part - (parts - 1.0) / 2.0) * (INPUT - OVERLAP) * scale;
            found.extend(places(nets, pyramid, middle, scale)?);
        }
    }
    found.retain(|place| place.printed < PRINTED);
    best(nets, pyramid, found)
}

/// In the part of the picture round that middle, at so many of its pixels to one of the finder's.
fn places(nets: &Nets, pyramid: &mut Pyramid, middle: DVec2, scale: f64) -> Result<Vec<Place>> {
    let view = DMat3::from_scale_angle_translation(DVec2::splat(scale), 0.0, middle - scale * INPUT / 2.0);
    // In a black border, any picture looks like the side of a box.
    let planes = pyramid.planes_without_border(&Homography::new(view), nets.finder.width, nets.finder.height)?;
    let output = nets.finder.run(&planes)?.swap_remove(0);
    let (columns, cells) = ((INPUT.x / CELL) as usize, (INPUT / CELL).element_product() as usize);
    let is_peak = |&cell: &usize| {
        let neighbours = [1, columns - 1, columns, columns + 1].into_iter();
        let mut neighbours = neighbours.flat_map(|step| [cell.wrapping_sub(step), cell + step]);
        sigmoid(output[cell]) > LEAST_HEAT && neighbours.all(|other| other >= cells || output[other] <= output[cell])
    };
    let place = |cell: usize| {
        let step = |plane: usize| DVec2::from([plane, plane + 1].map(|plane| f64::from(output[plane * cells + cell])));
        let at = DVec2::new((cell % columns) as f64, (cell / columns) as f64);
        let centre = view.transform_point2(CELL * (at + step(2)));
        let (right, down) = (scale * USUAL_HALF_LENGTH * step(4), scale * USUAL_HALF_HEIGHT * step(6));
        let band = Band { ends: [centre - right, centre + right], downs: [down; 2] };
        Place { band, heat: sigmoid(output[cell]), printed: sigmoid(output[cells + cell]) }
    };
    Ok((0..cells).filter(is_peak).map(place).collect())
}

/// Of several clocks, the largest is the nearest. Of several readings of one, the fullest and clearest is kept.
fn best(nets: &Nets, pyramid: &mut Pyramid, mut places: Vec<Place>) -> Result<Option<ClockReading>> {
    places.sort_by(|a, b| b.heat.total_cmp(&a.heat));
    let mut readings = Vec::new();
    for place in places.iter().take(MOST_PLACES) {
        let Some(reading) = fitted(nets, pyramid, place.band)? else { continue };
        let displays = reading.whole_displays().iter().flatten().count();
        // A word can pass for one display, but not plainly.
        let has_plain = reading.displays.iter().flatten().any(|shown| shown.sureness == Sureness::Plain);
        if reading.clarity > LEAST_CLARITY && (displays == 2 || has_plain) {
            let trust = reading.clarity.powi(2) * (1.0 - place.printed / 2.0);
            readings.push((displays as f64 * reading.band.length() * f64::from(trust), reading));
        }
    }
    Ok(readings.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, reading)| reading))
}

fn fitted(nets: &Nets, pyramid: &mut Pyramid, mut band: Band) -> Result<Option<ClockReading>> {
    let mut last = None;
    for _ in 0..MOST_FITS {
        last = read(&nets.reader, pyramid, &band)?;
        match last {
            Some(reading) if reading.band.shift_from(&band) > STEADY_SHIFT => band = reading.band,
            _ => break,
        }
    }
    Ok(last)
}
