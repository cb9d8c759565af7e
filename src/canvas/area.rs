//! An upright rectangle on a canvas.

use glam::DVec2;

/// In pixels. The origin is the top left corner.
#[derive(Clone, Copy)]
pub struct Area {
    pub origin: DVec2,
    pub size: DVec2,
}

impl Area {
    pub fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { origin: DVec2::new(x, y), size: DVec2::new(width, height) }
    }

    pub(super) fn corners(&self) -> [DVec2; 4] {
        [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| self.origin + corner * self.size)
    }
}
