//! Tells from a few rows of a frame's brightness whether anything has moved, before any colour is worked out.

use std::sync::{Arc, Weak};

use glam::USizeVec2;

use super::{Image, Window};

/// Blocks along the window's longer side. With fewer, a fingertip is lost in a block's mean; with more, noise is not.
const BLOCKS: usize = 48;
/// Rows of each block that are summed. Reading only a few is what makes this cheap.
const ROWS: usize = 3;
/// The change in a block's mean that counts, in grey levels. Lower, and a camera's noise keeps everything awake.
const LEAST_CHANGE: u32 = 5;

/// Each frame is compared with the last that differed, so that slow drift adds up until it is seen.
#[derive(Default)]
pub struct Stir {
    /// The sum of each block, in that frame and in this.
    known: Vec<u32>,
    now: Vec<u32>,
    /// What was last summed. While a table is still, one picture comes again and again.
    last: Option<(Weak<Image>, Window)>,
}

impl Stir {
    /// The share of the window that has changed.
    pub fn update(&mut self, image: &Arc<Image>, window: Window) -> f32 {
        let before = self.last.replace((Arc::downgrade(image), window));
        if before.is_some_and(|(last, part)| last.as_ptr() == Arc::as_ptr(image) && part == window) {
            return 0.0;
        }
        let Window { origin, size } = window;
        let (bytes, steps) = image.brightness();
        let side = size.max_element().div_ceil(BLOCKS).max(ROWS);
        let blocks = size.min(image.size().saturating_sub(origin)) / side;
        self.now.clear();
        self.now.resize(blocks.x * blocks.y, 0);
        for (y, sums) in self.now.chunks_exact_mut(blocks.x.max(1)).enumerate() {
            for row in 0..ROWS {
                let row_in_block = (2 * row + 1) * side / (2 * ROWS);
                let start = (origin + USizeVec2::new(0, y * side + row_in_block)).dot(steps);
                for (sum, run) in sums.iter_mut().zip(bytes[start..].chunks(side * steps.x)) {
                    *sum += run.iter().map(|&byte| u32::from(byte)).sum::<u32>();
                }
            }
        }
        let least = LEAST_CHANGE * (ROWS * side * steps.x) as u32;
        let changed = self.known.iter().zip(&self.now).filter(|(old, new)| old.abs_diff(**new) > least).count();
        let share =
            if self.known.len() == self.now.len() { changed as f32 / self.now.len().max(1) as f32 } else { 1.0 };
        if share > 0.0 {
            std::mem::swap(&mut self.known, &mut self.now);
        }
        share
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::Picture;

    #[test]
    fn noise_and_the_world_outside_are_ignored_and_slow_drift_is_not() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut stir = Stir::default();
        let mut show = |level: &dyn Fn(usize, usize) -> u8| {
            let bgr =
                (0..3 * 640 * 360).map(|index| level(index / 3 % 640, index / 3 / 640) + random.u8(..12)).collect();
            let window = Window { origin: USizeVec2::new(200, 0), size: USizeVec2::new(440, 360) };
            stir.update(&Arc::new(Picture { width: 640, height: 360, bgr }.into()), window)
        };
        assert_eq!(show(&|_, _| 100), 1.0);
        assert_eq!(show(&|x, _| if x < 200 { 0 } else { 100 }), 0.0);
        assert!((0.001..0.01).contains(&show(&|x, y| if x > 620 && y > 340 { 130 } else { 100 })));
        let drift = [100, 101, 102, 109].map(|level| show(&|_, _| level) > 0.5);
        assert_eq!(drift, [false, false, false, true]);
    }
}
