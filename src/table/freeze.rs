//! Notices a live source that sends one picture over and over, as a hung camera or app does.

use std::sync::Arc;

use crate::vision::{Frame, Image};

/// Seconds. A still scene through H.264 repeats exactly until the next key frame, which may be 30 s away.
const FROZEN_AFTER: f64 = 40.0;
/// Rows between those that are compared. A sensor's noise is in all of them, and a piece covers many more.
const ROW_STEP: usize = 8;
const START_OF_TABLE: [u8; 2] = [0xff, 0xdb];

#[derive(Default)]
pub struct Freeze {
    last: Option<Arc<Image>>,
    changed_at: f64,
}

impl Freeze {
    /// When the picture last changed, if this frame shows it to be frozen.
    pub fn since(&mut self, frame: &Frame) -> Option<f64> {
        let image = whole(&frame.image);
        // A source that repeats the very same image does so on purpose, and knows its board to be still.
        let is_repeat = self.last.as_ref().is_some_and(|last| !Arc::ptr_eq(last, image) && are_alike(last, image));
        self.last = Some(image.clone());
        if !is_repeat {
            self.changed_at = frame.at;
        }
        (frame.at - self.changed_at >= FROZEN_AFTER).then_some(self.changed_at)
    }
}

/// It is the camera that freezes, whichever part of its picture a board has.
fn whole(image: &Arc<Image>) -> &Arc<Image> {
    match &**image {
        Image::Part(whole, ..) => whole,
        _ => image,
    }
}

fn are_alike(one: &Image, other: &Image) -> bool {
    match [one, other].map(|image| image.planes()?.jpeg()) {
        [Some(one), Some(other)] => coded_picture(one) == coded_picture(other),
        _ => one.size() == other.size() && some_rows(one).eq(some_rows(other)),
    }
}

/// From its tables on. Before them, a camera may note the time.
fn coded_picture(jpeg: &[u8]) -> &[u8] {
    &jpeg[jpeg.windows(2).position(|marker| marker == START_OF_TABLE).unwrap_or(0)..]
}

fn some_rows(image: &Image) -> impl Iterator<Item = &[u8]> {
    let (bytes, steps) = image.brightness();
    let size = image.size();
    (0..size.y).step_by(ROW_STEP).map(move |row| &bytes[row * steps.y..][..size.x * steps.x])
}
