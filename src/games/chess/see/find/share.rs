//! Divides one camera's picture between the boards in it.

use std::sync::Arc;

use anyhow::Result;
use glam::DVec2;

use super::grids::find;
use crate::games::chess::see::grid;
use crate::vision::{Frame, Homography, Picture, Pyramid, Window};

/// Cells from the middle of a board that are painted over once it is found. That takes its outer junctions, and leaves
/// a board that lies close beside it.
const PAINTED_REACH: f64 = 4.3;
const PAINT: u8 = 128;
/// In pixels: the smallest picture that is searched.
const LEAST_WINDOW: f64 = 64.0;

/// Cuts a picture of so many boards into a window for each: from left to right, or from the top if they lie that
/// way. None unless all are found.
pub fn share_out(frame: &Frame, boards: usize) -> Result<Option<Vec<Window>>> {
    let picture = frame.picture();
    let mut remaining = picture.bgr.clone();
    let mut middles = Vec::new();
    while middles.len() < boards {
        let mut pyramid = Pyramid::new(Arc::new(Picture { bgr: remaining.clone(), ..*picture }));
        let Some(&grid) = find(&mut pyramid)?.first() else { return Ok(None) };
        paint_over(&mut remaining, picture.width, &grid);
        middles.push(grid.map(grid::MIDDLE).clamp(DVec2::ZERO, frame.size()));
    }
    let low = middles.iter().copied().fold(frame.size(), DVec2::min);
    let high = middles.iter().copied().fold(DVec2::ZERO, DVec2::max);
    let axis = (high - low).max_position();
    middles.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
    Ok(Some(middles.iter().map(|&own| window_for(own, &middles, frame.size())).collect()))
}

fn paint_over(bgr: &mut [u8], width: usize, grid: &Homography) {
    let to_board = grid.inverse();
    for (index, pixel) in bgr.chunks_exact_mut(3).enumerate() {
        let place = to_board.map(DVec2::new((index % width) as f64, (index / width) as f64));
        if (place - grid::MIDDLE).abs().max_element() < PAINTED_REACH {
            pixel.fill(PAINT);
        }
    }
}

/// Each other board cuts off what is nearer to it, along the axis on which the two are further apart.
fn window_for(own: DVec2, middles: &[DVec2], picture_size: DVec2) -> Window {
    let mut low = DVec2::ZERO;
    let mut high = picture_size;
    for &other in middles.iter().filter(|&&other| other != own) {
        let axis = (own - other).abs().max_position();
        let between = own.midpoint(other)[axis];
        if other[axis] < own[axis] {
            low[axis] = low[axis].max(between);
        } else {
            high[axis] = high[axis].min(between);
        }
    }
    Window { origin: low.as_usizevec2(), size: (high - low).max(DVec2::splat(LEAST_WINDOW)).as_usizevec2() }
}
