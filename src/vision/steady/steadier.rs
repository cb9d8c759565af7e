//! The first step of every observer.

use std::sync::Arc;

use glam::USizeVec2;

use super::bands::Bands;
use super::focus::{Focus, Sharpness};
use crate::timing::Timings;
use crate::vision::{Frame, Image};

/// Seconds that a camera is given to find its focus again. After that, a blurred picture is better than none.
const LONGEST_HUNT: f64 = 2.5;
/// Seconds after which a picture that keeps coming is judged again, so that it becomes the usual one in time.
const REPEAT_JUDGED_AFTER: f64 = 0.5;
const BLURRED: &str = "The picture is blurred: wipe the lens, or lock the camera's focus on the table";

#[derive(Default)]
pub struct Steadier {
    size: USizeVec2,
    at: f64,
    bands: Bands,
    focus: Focus,
    blurred_since: Option<f64>,
    /// The last frame that was judged, and its picture with no bands. A hunt for focus leaves none.
    judged: Option<Frame>,
    even: Option<Arc<Image>>,
}

impl Steadier {
    /// The frame with no bands in it, or None while the camera hunts for focus. Photos are left alone.
    pub fn steady(&mut self, frame: &Frame, timings: &mut Timings) -> Option<Frame> {
        if frame.settled {
            return Some(frame.clone());
        }
        if frame.image.size() != self.size {
            *self = Self { size: frame.image.size(), ..Self::default() };
        }
        self.at = frame.at;
        let is_repeat = self.judged.as_ref().is_some_and(|judged| {
            Arc::ptr_eq(&judged.image, &frame.image) && frame.at - judged.at < REPEAT_JUDGED_AFTER
        });
        if !is_repeat {
            timings.time("steady", || self.judge(frame));
        }
        Some(Frame { image: self.even.clone()?, ..*frame })
    }

    fn judge(&mut self, frame: &Frame) {
        let seconds = self.judged.replace(frame.clone()).map_or(0.0, |last| (frame.at - last.at).max(0.0) as f32);
        self.blurred_since = match self.focus.judge(&frame.image, seconds) {
            Sharpness::Usual => None,
            Sharpness::Blurred => self.blurred_since.or(Some(frame.at)),
        };
        let is_hunting = self.blurred_since.is_some() && !self.is_blurred();
        self.even = (!is_hunting).then(|| {
            let even = self.bands.remove(&frame.image, seconds);
            even.map_or(frame.image.clone(), |picture| Arc::new(picture.into()))
        });
    }

    /// Whether frames are passed on although they are blurred.
    pub fn is_blurred(&self) -> bool {
        self.blurred_since.is_some_and(|since| self.at - since >= LONGEST_HUNT)
    }

    pub fn advice(&self) -> Option<&'static str> {
        self.is_blurred().then_some(BLURRED)
    }
}
