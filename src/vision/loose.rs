//! Watches a table on which things lie loose, as cards do. It carries their places along with the camera, and says
//! when the table is worth another look.

use anyhow::Result;
use glam::{DVec2, USizeVec2};

use super::motion::{Change, Motion};
use super::steady::Steadier;
use super::stir::Stir;
use super::{Frame, Homography, Pyramid};
use crate::timing::Timings;

#[derive(Default)]
pub struct TableWatcher {
    steadier: Steadier,
    stir: Stir,
    motion: Motion,
    size: USizeVec2,
    /// When the picture last changed.
    stirred_at: f64,
    has_changed_since_look: bool,
}

/// What one frame shows, before anything has been read.
pub struct Glance {
    pub pyramid: Pyramid,
    /// From the last frame to this, if the camera has moved.
    pub camera: Option<Homography>,
    /// Video has changed its size, so no place is where it was. Photos are never expected to match.
    pub is_resized: bool,
    /// Seconds since the picture changed.
    pub still_for: f64,
}

impl TableWatcher {
    /// None while the camera hunts for focus. `landmarks` gives points on the table that are easy to follow.
    pub fn glance(
        &mut self,
        frame: &Frame,
        landmarks: impl FnOnce() -> Vec<DVec2>,
        timings: &mut Timings,
    ) -> Result<Option<Glance>> {
        let Some(frame) = &self.steadier.steady(frame, timings) else { return Ok(None) };
        let size = frame.image.size();
        let is_resized = std::mem::replace(&mut self.size, size) != size && !frame.settled;
        if is_resized {
            (self.stir, self.motion) = Default::default();
        }
        let mut pyramid = Pyramid::of(frame);
        // Most frames end here, before their colours are worked out.
        let has_stirred = self.stir.update(&frame.image, frame.image.window()) > 0.0;
        let change = match has_stirred || frame.settled {
            true => timings.time("track", || self.motion.update(&mut pyramid, &landmarks()))?,
            false => Change::None,
        };
        if !matches!(change, Change::None) {
            self.has_changed_since_look = true;
            self.stirred_at = frame.at;
        }
        let camera = if let Change::Camera(motion) = change { Some(motion) } else { None };
        Ok(Some(Glance { pyramid, camera, is_resized, still_for: frame.seconds_since(self.stirred_at) }))
    }

    /// Since the change was last taken.
    pub fn has_changed(&self) -> bool {
        self.has_changed_since_look
    }

    /// As `has_changed`, for an observer that will now look.
    pub fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed_since_look)
    }

    pub fn advice(&self) -> Option<&'static str> {
        self.steadier.advice()
    }
}
