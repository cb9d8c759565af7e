//! A colour picture in memory.

use anyhow::Result;
use base64::Engine as _;
use glam::{DVec2, USizeVec2};
use opencv::boxed_ref::BoxedRef;
use opencv::core::{Mat, Size, Vec3b, Vec4b, Vector};
use opencv::prelude::*;
use opencv::{imgcodecs, imgproc};

/// A rectangle of pixels.
#[derive(Clone, Copy, PartialEq)]
pub struct Window {
    pub origin: USizeVec2,
    pub size: USizeVec2,
}

/// BGR bytes with no padding. Unlike a `Mat`, it can be shared between threads.
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub bgr: Vec<u8>,
}

impl Picture {
    pub fn from_mat(mat: &Mat) -> Result<Self> {
        Ok(Self { width: mat.cols() as usize, height: mat.rows() as usize, bgr: mat.data_bytes()?.to_vec() })
    }

    /// From four bytes a pixel, with no padding.
    pub fn from_bgrx(size: USizeVec2, bgrx: &[u8]) -> Result<Self> {
        let rows = size.y as i32;
        let columns = size.x as i32;
        let mut bgr = vec![0; 3 * size.x * size.y];
        let source = Mat::new_rows_cols_with_bytes::<Vec4b>(rows, columns, bgrx)?;
        let mut target = Mat::new_rows_cols_with_bytes_mut::<Vec3b>(rows, columns, &mut bgr)?;
        imgproc::cvt_color_def(&source, &mut target, imgproc::COLOR_BGRA2BGR)?;
        drop(target);
        Ok(Self { width: size.x, height: size.y, bgr })
    }

    pub fn mat(&self) -> Result<BoxedRef<'_, Mat>> {
        Ok(Mat::new_rows_cols_with_bytes::<Vec3b>(self.height as i32, self.width as i32, &self.bgr)?)
    }

    pub fn size(&self) -> DVec2 {
        DVec2::new(self.width as f64, self.height as f64)
    }

    /// The nearest pixel, or the edge for a point outside.
    pub fn pixel(&self, point: DVec2) -> [u8; 3] {
        let x = (point.x.round() as usize).min(self.width - 1);
        let y = (point.y.round() as usize).min(self.height - 1);
        std::array::from_fn(|channel| self.bgr[(y * self.width + x) * 3 + channel])
    }

    pub fn resized(&self, width: usize, height: usize) -> Result<Self> {
        // Linear interpolation skips pixels once the picture is halved.
        let method = if width * 2 <= self.width { imgproc::INTER_AREA } else { imgproc::INTER_LINEAR };
        let size = Size::new(width.max(1) as i32, height.max(1) as i32);
        let mut resized = Mat::default();
        imgproc::resize(&self.mat()?, &mut resized, size, 0.0, 0.0, method)?;
        Self::from_mat(&resized)
    }

    /// Smoothed first. An odd side is rounded up.
    pub fn halved(&self) -> Result<Self> {
        let [width, height] = [self.width, self.height].map(|side| side.div_ceil(2));
        let mut bgr = vec![0; 3 * width * height];
        let mut half = Mat::new_rows_cols_with_bytes_mut::<Vec3b>(height as i32, width as i32, &mut bgr)?;
        imgproc::pyr_down_def(&self.mat()?, &mut half)?;
        drop(half);
        Ok(Self { width, height, bgr })
    }

    /// The window must lie inside the picture.
    pub fn part(&self, Window { origin, size }: Window) -> Self {
        let rows = self.bgr.chunks_exact(3 * self.width).skip(origin.y).take(size.y);
        Self {
            width: size.x,
            height: size.y,
            bgr: Vec::from_iter(rows.map(|row| &row[3 * origin.x..][..3 * size.x])).concat(),
        }
    }

    pub fn with_width(&self, width: usize) -> Result<Self> {
        self.resized(width, width * self.height / self.width)
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        self.encode(".png", &[])
    }

    pub fn jpeg(&self, quality: i32) -> Result<Vec<u8>> {
        self.encode(".jpg", &[imgcodecs::IMWRITE_JPEG_QUALITY, quality])
    }

    pub fn base64_jpeg(&self, quality: i32) -> Result<String> {
        Ok(base64::engine::general_purpose::STANDARD.encode(self.jpeg(quality)?))
    }

    fn encode(&self, extension: &str, options: &[i32]) -> Result<Vec<u8>> {
        let mut bytes = Vector::new();
        imgcodecs::imencode(extension, &self.mat()?, &mut bytes, &Vector::from_slice(options))?;
        Ok(bytes.to_vec())
    }
}
