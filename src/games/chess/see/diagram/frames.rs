//! Grids within the frames that are printed round diagrams.

use anyhow::Result;
use glam::{DMat3, DVec2};
use opencv::core::{Mat, Point, Vector};
use opencv::imgproc;

use super::chequering::Chequering;
use crate::vision::{Grey, Homography, Pyramid, bridge};

/// Pixels along the longer side of the picture that is searched: enough for a thin frame to stay whole.
const SEARCHED_SIDE: f64 = 700.0;
/// Ink is this many grey levels darker than the mean of a block of so many pixels around it.
const INK_CONTRAST: f64 = 12.0;
const INK_BLOCK: i32 = 31;
/// In pixels: round a board whose squares are too small to read.
const LEAST_PERIMETER: f64 = 4.0 * 80.0;
/// The share of its perimeter by which a frame may stray from four straight sides.
const STRAIGHTNESS: f64 = 0.02;
/// In cells: how far inside a frame the squares may begin, as behind a second line or a margin with coordinates.
const INSETS: [f64; 9] = [0.0, 0.04, 0.08, 0.13, 0.19, 0.26, 0.34, 0.44, 0.56];

pub fn grids(pyramid: &mut Pyramid, chequering: &mut Chequering) -> Result<Vec<Homography>> {
    let grey = pyramid.grey(Pyramid::level_for(pyramid.size().max_element(), SEARCHED_SIDE))?;
    let mut grids = Vec::new();
    for frame in frames(&grey)? {
        let mut best = (0.0, frame);
        for inset in INSETS {
            let scale = DVec2::splat(1.0 - inset / 4.0);
            let grid = frame.after(DMat3::from_scale_angle_translation(scale, 0.0, DVec2::splat(inset)));
            let strength = chequering.under(pyramid, &grid)?.strength();
            if strength > best.0 {
                best = (strength, grid);
            }
        }
        grids.push(best.1);
    }
    Ok(grids)
}

/// The outlines of ink that have four sides.
fn frames(grey: &Grey) -> Result<Vec<Homography>> {
    let mut ink = Mat::default();
    let (mean, darker) = (imgproc::ADAPTIVE_THRESH_MEAN_C, imgproc::THRESH_BINARY_INV);
    imgproc::adaptive_threshold(&grey.mat()?, &mut ink, 255.0, mean, darker, INK_BLOCK, INK_CONTRAST)?;
    let mut outlines: Vector<Vector<Point>> = Vector::new();
    imgproc::find_contours_def(&ink, &mut outlines, imgproc::RETR_LIST, imgproc::CHAIN_APPROX_SIMPLE)?;
    let mut frames = Vec::new();
    for outline in outlines {
        let mut hull: Vector<Point> = Vector::new();
        bridge::convex_hull_def(&outline, &mut hull)?;
        let perimeter = bridge::arc_length(&hull, true)?;
        if perimeter >= LEAST_PERIMETER {
            let mut corners: Vector<Point> = Vector::new();
            bridge::approx_poly_dp(&hull, &mut corners, STRAIGHTNESS * perimeter, true)?;
            let corners = Vec::from_iter(corners.iter().map(|at| DVec2::new(at.x.into(), at.y.into()) / grey.scale));
            frames.extend(corners.try_into().ok().and_then(|corners| Homography::from_corners(corners, 8)));
        }
    }
    Ok(frames)
}
