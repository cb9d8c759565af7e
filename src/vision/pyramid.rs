//! A picture at several sizes, so that each job can use the smallest that will do.

use std::sync::Arc;

use anyhow::Result;
use glam::{DVec2, Vec3};
use opencv::boxed_ref::BoxedRef;
use opencv::core::Mat;
use opencv::imgproc;
use opencv::prelude::*;

use super::lens::Lens;
use super::planes::Halvings;
use super::{Frame, Homography, Image, Picture, Planes};

/// Pixels of the picture for each of a net's input, at least. A little under one, so that a level that is only just
/// too coarse is preferred to one that is nearly twice too fine, which would alias.
const LEAST_PIXELS_PER_INPUT: f64 = 0.85;

/// A picture and its halvings, each made when first asked for.
pub struct Pyramid {
    full: Arc<Image>,
    halvings: Vec<Picture>,
    halved_planes: Halvings,
}

/// A reduced grey picture. Its methods take points of the full picture.
pub struct Grey {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<u8>,
    /// Its size over that of the full picture.
    pub scale: f64,
    /// Of the full picture, with no distortion.
    pub lens: Lens,
}

impl Pyramid {
    /// Six halvings leave one pixel of the smallest picture that is accepted.
    pub const COARSEST_LEVEL: usize = 6;

    pub fn new(picture: Arc<Picture>) -> Self {
        Self { full: Arc::new(Image::Colour(picture)), halvings: Vec::new(), halved_planes: Halvings::default() }
    }

    pub fn of(frame: &Frame) -> Self {
        Self { full: frame.image.clone(), halvings: Vec::new(), halved_planes: Halvings::default() }
    }

    pub fn size(&self) -> DVec2 {
        self.full.size().as_dvec2()
    }

    pub fn contains(&self, point: DVec2) -> bool {
        point.min_element() >= 0.0 && (self.size() - point).min_element() >= 0.0
    }

    fn size_at(&self, level: usize) -> DVec2 {
        (self.size() / f64::from(1 << level)).ceil()
    }

    /// Of a frame of video, this costs all its colours.
    pub fn full(&self) -> &Picture {
        self.full.picture()
    }

    /// With no distortion.
    pub fn lens(&self) -> Lens {
        self.full.lens()
    }

    /// The picture halved so many times.
    fn level(&mut self, level: usize) -> Result<&Picture> {
        for known in self.halvings.len()..level {
            let half = self.level(known)?.halved()?;
            self.halvings.push(half);
        }
        Ok(if level == 0 { self.full() } else { &self.halvings[level - 1] })
    }

    /// The smallest level at which `length` still spans `pixels`.
    pub fn level_for(length: f64, pixels: f64) -> usize {
        ((length / pixels).log2() as usize).min(Self::COARSEST_LEVEL)
    }

    pub fn grey(&mut self, level: usize) -> Result<Grey> {
        let pixels = match self.full.planes().and_then(Planes::yuv) {
            Some(yuv) => self.halved_planes.grey(&yuv, level)?,
            None => {
                let mut grey = Mat::default();
                imgproc::cvt_color_def(&self.level(level)?.mat()?, &mut grey, imgproc::COLOR_BGR2GRAY)?;
                grey.data_bytes()?.to_vec()
            }
        };
        let [width, height] = self.size_at(level).as_usizevec2().into();
        Ok(Grey { width, height, pixels, scale: 0.5f64.powi(level as i32), lens: self.lens() })
    }

    /// The colour of the nearest pixel, or of the edge for a point outside.
    pub fn pixel(&self, point: DVec2) -> Vec3 {
        match self.full.planes().and_then(Planes::yuv) {
            Some(yuv) => yuv.pixel(point),
            None => self.full().pixel(point).map(f32::from).into(),
        }
    }

    /// Moves each point to the nearest place at which that level has a colour.
    pub fn keep_inside(&self, level: usize, points: &mut [DVec2]) {
        // A colour needs the next pixel too.
        let last = (self.size_at(level) - 1.01) * f64::from(1 << level);
        points.iter_mut().for_each(|point| *point = point.min(last).max(DVec2::ZERO));
    }

    /// The colours at points of the full picture, smoothed to the given level.
    pub fn colours(&mut self, level: usize, points: &[DVec2]) -> Result<Vec<Vec3>> {
        if let Some(yuv) = self.full.planes().and_then(Planes::yuv) {
            return self.halved_planes.colours(&yuv, level, points);
        }
        let picture = self.level(level)?;
        let pixel = |index: usize| Vec3::from_array(std::array::from_fn(|c| f32::from(picture.bgr[index * 3 + c])));
        let colour = |point: &DVec2| {
            neighbours(*point / f64::from(1 << level), picture.width, picture.height)
                .map_or(Vec3::ZERO, |around| around.iter().map(|&(index, weight)| pixel(index) * weight).sum())
        };
        Ok(points.iter().map(colour).collect())
    }

    /// A net's input: red, green and blue planes. `view` maps their pixels to the full picture's.
    pub fn planes(&mut self, view: &Homography, width: usize, height: usize) -> Result<Vec<f32>> {
        self.sample(view, width, height, false)
    }

    /// The same, with the picture's edge drawn out where `planes` has black.
    pub fn planes_without_border(&mut self, view: &Homography, width: usize, height: usize) -> Result<Vec<f32>> {
        self.sample(view, width, height, true)
    }

    fn sample(&mut self, view: &Homography, width: usize, height: usize, stays_inside: bool) -> Result<Vec<f32>> {
        let level =
            Self::level_for(view.cell_size(DVec2::new(width as f64, height as f64) / 2.0).1, LEAST_PIXELS_PER_INPUT);
        let mut points = grid_of(width, height, |pixel| view.map(pixel));
        if stays_inside {
            self.keep_inside(level, &mut points);
        }
        Ok(rgb_planes(&self.colours(level, &points)?, Vec3::ONE))
    }
}

/// For each pixel of a picture of that size, row by row, the point that it shows.
pub fn grid_of(width: usize, height: usize, point: impl Fn(DVec2) -> DVec2) -> Vec<DVec2> {
    let mut points = Vec::with_capacity(width * height);
    for y in 0..height as u32 {
        points.extend((0..width as u32).map(|x| point(DVec2::new(x.into(), y.into()))));
    }
    points
}

/// A net's input, from BGR colours and their gains: a red, a green and a blue plane.
pub fn rgb_planes(colours: &[Vec3], gains: Vec3) -> Vec<f32> {
    let mut planes = Vec::with_capacity(3 * colours.len());
    planes.extend(colours.iter().map(|bgr| (bgr.z * gains.z).min(255.0)));
    planes.extend(colours.iter().map(|bgr| (bgr.y * gains.y).min(255.0)));
    planes.extend(colours.iter().map(|bgr| (bgr.x * gains.x).min(255.0)));
    planes
}

impl Grey {
    pub fn mat(&self) -> Result<BoxedRef<'_, Mat>> {
        Ok(Mat::new_rows_cols_with_data(self.height as i32, self.width as i32, &self.pixels)?)
    }

    /// None outside the picture.
    pub fn at(&self, point: DVec2) -> Option<f32> {
        let around = neighbours(point * self.scale, self.width, self.height)?;
        Some(around.iter().map(|&(index, weight)| f32::from(self.pixels[index]) * weight).sum())
    }
}

/// The four pixels around a point, with their bilinear weights.
fn neighbours(point: DVec2, width: usize, height: usize) -> Option<[(usize, f32); 4]> {
    let inside = (0.0..width as f64 - 1.0).contains(&point.x) && (0.0..height as f64 - 1.0).contains(&point.y);
    inside.then(|| {
        let column = point.x as usize;
        let row = point.y as usize;
        let x = (point.x - column as f64) as f32;
        let y = (point.y - row as f64) as f32;
        let first = row * width + column;
        let below = first + width;
        [(first, (1.0 - x) * (1.0 - y)), (first + 1, x * (1.0 - y)), (below, (1.0 - x) * y), (below + 1, x * y)]
    })
}
