//! Chooses the frames that are worth an observer's time. While the table is still, one picture stands in for those
//! after it, which then need not even be decoded.

use std::sync::Arc;

use super::stir::Stir;
use super::{Frame, Image};

// Times in seconds.
/// Between frames that are passed on. A hand takes longer than this to do anything.
const SHORTEST_INTERVAL: f64 = 0.06;
/// Between new pictures of a still table. No hand comes and goes in less, and a clock's digits are at most this old.
const STILL_INTERVAL: f64 = 0.24;
/// The table is still once nothing has stirred for this long, which is longer than a hand pauses in a move.
const STILL_AFTER: f64 = 0.25;

#[derive(Default)]
pub struct Thinning {
    stir: Stir,
    /// The last picture that was new, and when it was.
    shown: Option<(Arc<Image>, f64)>,
    stirred_at: f64,
    passed_at: f64,
}

impl Thinning {
    /// None if the frame comes too soon after the last. Photos are left alone, and so are frames whose time stands still.
    pub fn thin(&mut self, frame: &Frame) -> Option<Frame> {
        if frame.settled || self.shown.is_some() && frame.at == self.passed_at {
            return Some(frame.clone());
        }
        if self.shown.is_some() && (0.0..SHORTEST_INTERVAL).contains(&(frame.at - self.passed_at)) {
            return None;
        }
        self.passed_at = frame.at;
        let stand_in = self.stand_in(frame);
        let is_looked_at = stand_in.is_none() || !frame.image.is_compressed();
        if is_looked_at && self.stir.update(&frame.image, frame.image.window()) > 0.0 {
            self.stirred_at = frame.at;
        }
        let image = stand_in.filter(|_| self.stirred_at != frame.at).unwrap_or_else(|| {
            self.shown = Some((frame.image.clone(), frame.at));
            frame.image.clone()
        });
        Some(Frame { image, ..*frame })
    }

    /// The picture that will do for this frame, unless this frame shows otherwise.
    fn stand_in(&self, frame: &Frame) -> Option<Arc<Image>> {
        let (image, shown_at) = self.shown.as_ref()?;
        let is_recent = (0.0..STILL_INTERVAL).contains(&(frame.at - shown_at));
        let is_still = frame.at - self.stirred_at > STILL_AFTER;
        (Arc::ptr_eq(image, &frame.image) || is_recent && is_still).then(|| image.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::{Picture, jpeg};

    /// Of two seconds at 30 frames a second, in which something moves from frame 31 to 44: the frames whose own
    /// pictures are passed on.
    fn new_pictures(make: impl Fn(Picture) -> Image) -> Vec<usize> {
        let mut thinning = Thinning::default();
        let is_new = |&number: &usize| {
            let level = |byte: usize| if byte < 3 * 64 * number.saturating_sub(30).min(14) { 200 } else { 50 };
            let image = Arc::new(make(Picture { width: 64, height: 64, bgr: (0..3 * 64 * 64).map(level).collect() }));
            let passed = thinning.thin(&Frame { image: image.clone(), at: number as f64 / 30.0, settled: false });
            assert_eq!(passed.is_some(), number % 2 == 0);
            let is_new = passed.is_some_and(|passed| Arc::ptr_eq(&passed.image, &image));
            assert!(!is_new || !image.is_compressed());
            is_new
        };
        (0..60).filter(is_new).collect()
    }

    #[test]
    fn a_still_table_is_decoded_four_times_a_second_and_a_moving_one_fifteen() {
        let compressed = new_pictures(|picture| jpeg::image(picture.jpeg(90).unwrap()).unwrap());
        assert_eq!(compressed, [0, 2, 4, 6, 14, 22, 30, 38, 40, 42, 44, 46, 48, 50, 58]);
    }

    #[test]
    fn a_picture_that_is_decoded_anyway_shows_movement_at_once() {
        assert_eq!(new_pictures(Image::from)[5..10], [22, 30, 32, 34, 36]);
    }
}
