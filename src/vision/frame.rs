//! A picture from a source. Most are never looked at in colour, so a decoder's own planes are kept until one is.

use std::sync::{Arc, OnceLock};

use glam::{DVec2, USizeVec2};

use super::lens::Lens;
use super::picture::{Picture, Window};
use super::planes::{Plane, Yuv};

/// A picture as a video decoder gives it.
pub trait Planes: Send + Sync {
    fn size(&self) -> USizeVec2;
    fn luma(&self) -> Plane<'_>;
    /// None unless each channel has a plane of its own.
    fn yuv(&self) -> Option<Yuv<'_>>;
    fn to_picture(&self) -> Picture;

    /// As the camera sent it, if that is still known.
    fn jpeg(&self) -> Option<&[u8]> {
        None
    }

    /// Whether the planes are yet to be decoded.
    fn is_compressed(&self) -> bool {
        false
    }
}

/// Where the colour picture has to be made, it is kept once it has been.
pub enum Image {
    Colour(Arc<Picture>),
    Planes(Box<dyn Planes>, OnceLock<Arc<Picture>>),
    Part(Arc<Image>, Window, OnceLock<Arc<Picture>>),
}

#[derive(Clone)]
pub struct Frame {
    pub image: Arc<Image>,
    /// Seconds into the source.
    pub at: f64,
    /// A photo: nothing in it is moving, and it need not resemble the frame before.
    pub settled: bool,
}

impl From<Picture> for Image {
    fn from(picture: Picture) -> Self {
        Self::Colour(Arc::new(picture))
    }
}

impl Image {
    pub fn size(&self) -> USizeVec2 {
        match self {
            Self::Colour(picture) => USizeVec2::new(picture.width, picture.height),
            Self::Planes(planes, _) => planes.size(),
            Self::Part(_, window, _) => window.size,
        }
    }

    /// All of it.
    pub fn window(&self) -> Window {
        Window { origin: USizeVec2::ZERO, size: self.size() }
    }

    pub fn picture(&self) -> &Arc<Picture> {
        match self {
            Self::Colour(picture) => picture,
            Self::Planes(planes, picture) => picture.get_or_init(|| Arc::new(planes.to_picture())),
            Self::Part(whole, window, picture) => picture.get_or_init(|| Arc::new(whole.picture().part(*window))),
        }
    }

    pub fn planes(&self) -> Option<&dyn Planes> {
        if let Self::Planes(planes, _) = self { Some(planes.as_ref()) } else { None }
    }

    /// Whether looking at its brightness would cost decoding it.
    pub fn is_compressed(&self) -> bool {
        match self {
            Self::Part(whole, ..) => whole.is_compressed(),
            _ => self.planes().is_some_and(Planes::is_compressed),
        }
    }

    /// A part of a picture has the lens of the whole.
    pub fn lens(&self) -> Lens {
        match self {
            Self::Part(whole, window, _) => {
                Lens { middle: whole.lens().middle - window.origin.as_dvec2(), ..whole.lens() }
            }
            _ => Lens::of_picture(self.size().as_dvec2()),
        }
    }

    /// Bytes that follow brightness, and the steps between them across and down.
    pub fn brightness(&self) -> (&[u8], USizeVec2) {
        match self {
            Self::Colour(picture) => (&picture.bgr, USizeVec2::new(3, 3 * picture.width)),
            Self::Planes(planes, _) => {
                let Plane { bytes, stride, .. } = planes.luma();
                (bytes, USizeVec2::new(1, stride))
            }
            Self::Part(whole, window, _) => {
                let (bytes, steps) = whole.brightness();
                (&bytes[window.origin.dot(steps)..], steps)
            }
        }
    }
}

impl Frame {
    pub fn picture(&self) -> Arc<Picture> {
        self.image.picture().clone()
    }

    pub fn size(&self) -> DVec2 {
        self.image.size().as_dvec2()
    }

    /// Seconds from an earlier time to this frame. Any time may have passed before a photo.
    pub fn seconds_since(&self, earlier: f64) -> f64 {
        if self.settled { f64::INFINITY } else { self.at - earlier }
    }

    /// All of it, if the window does not fit.
    pub fn part(&self, window: Window) -> Self {
        let fits = (window.origin + window.size).cmple(self.image.size()).all();
        let image =
            if fits { Arc::new(Image::Part(self.image.clone(), window, OnceLock::new())) } else { self.image.clone() };
        Self { image, ..*self }
    }
}
