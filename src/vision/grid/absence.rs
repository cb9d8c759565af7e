//! Searches less often for a board that has long been out of sight, as a camera may point at a wall for hours.

use crate::vision::Frame;
use crate::vision::stir::Stir;

// Times in seconds.
/// For this long after the start or the last sight of the board, every search is allowed. It may only be covered.
const PATIENCE: f64 = 10.0;
/// Between searches after that: once the picture has come to rest, while it moves, and when it has not changed.
const AT_REST: f64 = 1.0;
const IN_MOTION: f64 = 3.0;
const UNCHANGED: f64 = 10.0;
/// The picture is at rest once nothing has stirred for this long.
const REST_AFTER: f64 = 0.3;

#[derive(Default)]
pub struct Absence {
    since: Option<f64>,
    stir: Stir,
    stirred_at: f64,
}

impl Absence {
    pub fn end(&mut self) {
        self.since = None;
    }

    /// For a frame in which the board is lost.
    pub fn allows_search(&mut self, frame: &Frame, searched_at: f64) -> bool {
        if frame.settled || frame.at - *self.since.get_or_insert(frame.at) < PATIENCE {
            return true;
        }
        if self.stir.update(&frame.image, frame.image.window()) > 0.0 {
            self.stirred_at = frame.at;
        }
        let wait = match self.stirred_at > searched_at {
            true if frame.at - self.stirred_at >= REST_AFTER => AT_REST,
            true => IN_MOTION,
            false => UNCHANGED,
        };
        frame.at - searched_at >= wait
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::vision::Picture;

    #[test]
    fn searches_grow_rare_and_one_follows_soon_after_the_picture_comes_to_rest() {
        let (mut absence, mut searches) = (Absence::default(), vec![0.0]);
        for at in (0..90).map(|half| f64::from(half) / 2.0) {
            let level = if (25.0..32.0).contains(&at) { (20.0 * (at - 20.0)) as u8 } else { 0 };
            let image = Arc::new(Picture { width: 64, height: 64, bgr: vec![level; 3 * 64 * 64] }.into());
            if absence.allows_search(&Frame { image, at, settled: false }, searches[searches.len() - 1]) {
                searches.push(at);
            }
        }
        assert_eq!(searches[19..], [9.0, 9.5, 10.5, 20.5, 25.0, 28.0, 31.0, 32.5, 42.5]);
    }
}
