//! A camera's JPEG, which is decoded only if someone looks at it.

use std::sync::OnceLock;

use anyhow::Result;
use glam::USizeVec2;
use turbojpeg::{Colorspace, DecompressHeader, Decompressor, PixelFormat, YuvImage};

use super::planes::{Plane, Yuv, yuv_to_bgr};
use super::{Image, Picture, Planes, photo};

/// The shares of red and blue in brightness, as JFIF has them.
const RED: f32 = 0.299;
const BLUE: f32 = 0.114;
/// What damage has left undecoded is this grey.
const BLANK: u8 = 128;

struct Jpeg {
    bytes: Vec<u8>,
    header: DecompressHeader,
    planes: OnceLock<YuvImage<Vec<u8>>>,
}

/// Only the header is checked. Many webcams send slight faults in every frame, which decoding passes over.
pub fn image(bytes: Vec<u8>) -> Result<Image> {
    match turbojpeg::read_header(&bytes) {
        Ok(header) if header.colorspace == Colorspace::YCbCr => {
            Ok(Image::Planes(Box::new(Jpeg { bytes, header, planes: OnceLock::new() }), OnceLock::new()))
        }
        // Such as the grey picture of a camera at night.
        _ => Ok(photo::decode(&bytes)?.into()),
    }
}

impl Jpeg {
    fn decoded(&self) -> &YuvImage<Vec<u8>> {
        self.planes.get_or_init(|| {
            let DecompressHeader { width, height, subsamp, .. } = self.header;
            let mut planes = YuvImage { pixels: Vec::new(), width, height, subsamp, align: 1 };
            let length = planes.y_width() * planes.y_height() + 2 * planes.uv_width() * planes.uv_height();
            planes.pixels = vec![BLANK; length];
            // After a fault, the planes hold all that could be decoded.
            let _ = Decompressor::new()
                .and_then(|mut decoder| decoder.decompress_to_yuv(&self.bytes, planes.as_deref_mut()));
            planes
        })
    }
}

impl Planes for Jpeg {
    fn size(&self) -> USizeVec2 {
        USizeVec2::new(self.header.width, self.header.height)
    }

    fn luma(&self) -> Plane<'_> {
        let planes = self.decoded();
        Plane { bytes: &planes.pixels, size: self.size(), stride: planes.y_width() }
    }

    fn yuv(&self) -> Option<Yuv<'_>> {
        let planes = self.decoded();
        let size = USizeVec2::from(planes.uv_size());
        let colours = planes.pixels[planes.y_width() * planes.y_height()..].split_at(size.element_product());
        let [u, v] = [colours.0, colours.1].map(|bytes| Plane { bytes, size, stride: size.x });
        Some(Yuv { planes: [self.luma(), u, v], to_bgr: yuv_to_bgr(RED, BLUE, true) })
    }

    fn to_picture(&self) -> Picture {
        let DecompressHeader { width, height, .. } = self.header;
        let mut bgr = vec![BLANK; 3 * width * height];
        let target =
            turbojpeg::Image { pixels: &mut bgr[..], width, height, pitch: 3 * width, format: PixelFormat::BGR };
        // After a fault, the picture holds all that could be decoded.
        let _ = Decompressor::new().and_then(|mut decoder| decoder.decompress(&self.bytes, target));
        Picture { width, height, bgr }
    }

    fn jpeg(&self) -> Option<&[u8]> {
        Some(&self.bytes)
    }

    fn is_compressed(&self) -> bool {
        self.planes.get().is_none()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::DVec2;
    use turbojpeg::Subsamp;

    use super::*;
    use crate::vision::{Frame, Pyramid};

    /// Smooth, and of every hue.
    fn compressed(width: usize, height: usize, subsampling: Subsamp) -> Vec<u8> {
        let pixel = |index: usize| [index % width, 2 * (index / width), 255 - index % width].map(|level| level as u8);
        let pixels = Vec::from_iter((0..width * height).flat_map(pixel));
        let picture =
            turbojpeg::Image { pixels: &pixels[..], width, height, pitch: 3 * width, format: PixelFormat::BGR };
        turbojpeg::compress(picture, 95, subsampling).unwrap().to_vec()
    }

    #[test]
    fn the_planes_give_the_colours_of_the_picture_at_any_size_and_level() {
        let mut random = fastrand::Rng::with_seed(1);
        for subsampling in [Subsamp::None, Subsamp::Sub2x1, Subsamp::Sub2x2, Subsamp::Sub4x1, Subsamp::Gray].repeat(6) {
            let (width, height, level) = (random.usize(64..200), random.usize(64..120), random.usize(..3));
            let image = Arc::new(image(compressed(width, height, subsampling)).unwrap());
            let mut from_planes = Pyramid::of(&Frame { image: image.clone(), at: 0.0, settled: false });
            let mut from_picture = Pyramid::new(image.picture().clone());
            let mut inside = || 8.0 + DVec2::new(random.f64(), random.f64()) * (from_planes.size() - 20.0);
            let points = [inside(), inside(), inside(), DVec2::NEG_ONE, DVec2::splat(200.0)];
            let wanted = from_picture.colours(level, &points).unwrap();
            for (got, wanted) in from_planes.colours(level, &points).unwrap().into_iter().zip(wanted) {
                assert!(got.abs_diff_eq(wanted, 4.0), "{subsampling:?}: {got}, not {wanted}");
            }
            let [got, wanted] = [from_planes, from_picture].map(|mut pyramid| pyramid.grey(level).unwrap().pixels);
            assert!(got.len() == wanted.len() && got.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) < 3));
        }
    }

    #[test]
    fn a_damaged_picture_is_refused_or_shown_as_far_as_it_goes() {
        let (whole, mut random) = (compressed(100, 80, Subsamp::Sub2x2), fastrand::Rng::with_seed(2));
        assert!(image(whole[..20].into()).is_err());
        let cut = image(whole[..whole.len() - 100].into()).unwrap();
        assert_eq!(cut.picture().bgr[..900], image(whole.clone()).unwrap().picture().bgr[..900]);
        for _ in 0..300 {
            let mut bytes = whole.clone();
            bytes[random.usize(..whole.len())] = random.u8(..);
            if let Some(image) = image(bytes).ok().filter(|image| image.size().max_element() < 1000) {
                assert_eq!(image.picture().bgr.len(), 3 * image.size().element_product());
                assert!(image.brightness().0.len() >= image.size().element_product());
            }
        }
    }
}
