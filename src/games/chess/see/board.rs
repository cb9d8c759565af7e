//! The board in the picture: where it lies, and which of its cells have changed.

use anyhow::Result;
use glam::{DVec2, USizeVec2, Vec3};

use super::{crop, grid};
use crate::vision::change::{Gate, State};
use crate::vision::pose::Pose;
use crate::vision::stir::Stir;
use crate::vision::track::{Sighting, Tracker};
use crate::vision::{Frame, Homography, Pyramid, Window};

/// Seconds between looks while anything is astir, and once nothing has been for a while. A hand takes longer than
/// the first to do anything, so faster cameras only cost more.
const BUSY_INTERVAL: f64 = 0.06;
const IDLE_INTERVAL: f64 = 0.24;
const IDLE_AFTER: f64 = 1.2;
/// With more of its surroundings astir than a hand covers, the board itself may have moved.
const MORE_THAN_A_HAND: f32 = 0.15;
const TRACK_INTERVAL: f64 = 0.5;

pub struct Board {
    tracker: Tracker,
    pub gate: Gate,
    pub pose: Pose,
    /// The board with its pieces, and little else.
    pub window: Window,
    spots: Vec<DVec2>,
    stir: Stir,
    /// The colours at the spots, until the picture stirs.
    colours: Option<Vec<Vec3>>,
    sighting: Sighting,
    looked_at: f64,
    stirred_at: f64,
    tracked_at: f64,
    pub seen_at: f64,
    /// It has moved, or the pieces make no sense on it, since the finder last agreed with it.
    pub unchecked: bool,
    /// Moves have been read on it, so disorder is not its fault.
    pub proven: bool,
}

fn window(pose: &Pose, picture: DVec2) -> Window {
    let points =
        grid::CORNERS.into_iter().flat_map(|corner| [0.0, 1.6].map(|height| pose.map(1.1 * corner - 0.4, height)));
    let (low, high) = points.fold((picture, DVec2::ZERO), |(low, high), point| (low.min(point), high.max(point)));
    let (low, high) = (low.max(DVec2::ZERO).as_usizevec2(), high.min(picture).as_usizevec2());
    Window { origin: low, size: high.saturating_sub(low).max(USizeVec2::splat(32)) }
}

impl Board {
    pub fn new(pyramid: &mut Pyramid, grid: Homography, frame: &Frame) -> Result<Self> {
        let pose = Pose::new(grid, frame.size());
        Ok(Self {
            tracker: Tracker::new(pyramid, grid, 8)?,
            gate: Gate::new((0..64).map(grid::neighbours).collect()),
            pose,
            window: window(&pose, frame.size()),
            spots: crop::watch_spots(&pose),
            stir: Stir::default(),
            colours: None,
            sighting: Sighting::Unmoved,
            looked_at: frame.at,
            stirred_at: frame.at,
            tracked_at: frame.at,
            seen_at: frame.at,
            unchecked: false,
            proven: false,
        })
    }

    /// Whether this frame is worth a look, and if so, whether the board may have moved in it.
    pub fn glance(&mut self, frame: &Frame) -> Option<bool> {
        let since = |time: f64| if frame.settled { f64::INFINITY } else { frame.at - time };
        if since(self.looked_at) < BUSY_INTERVAL {
            return None;
        }
        let share = if frame.settled { 1.0 } else { self.stir.update(&frame.image, self.window) };
        if share > 0.0 {
            (self.stirred_at, self.colours) = (frame.at, None);
        } else if since(self.stirred_at) > IDLE_AFTER && since(self.looked_at) < IDLE_INTERVAL {
            return None;
        }
        self.looked_at = frame.at;
        let is_due = self.tracked_at < self.stirred_at && since(self.tracked_at) >= TRACK_INTERVAL;
        Some(share > MORE_THAN_A_HAND || is_due || self.sighting != Sighting::Unmoved)
    }

    /// Keeps the grid on the board.
    pub fn track(&mut self, pyramid: &mut Pyramid, frame: &Frame) -> Result<()> {
        (self.sighting, self.tracked_at) = (self.tracker.follow(pyramid, !frame.settled)?, frame.at);
        if self.sighting == Sighting::Moved {
            self.pose = Pose::new(self.tracker.plane, frame.size());
            (self.window, self.spots) = (window(&self.pose, frame.size()), crop::watch_spots(&self.pose));
            (self.colours, self.unchecked) = (None, true);
        }
        Ok(())
    }

    pub fn is_in_sight(&self) -> bool {
        self.sighting != Sighting::Unseen
    }

    pub fn states(&mut self, pyramid: &mut Pyramid, frame: &Frame) -> Result<Vec<State>> {
        let level = Pyramid::level_for(self.pose.plane.cell_size(grid::MIDDLE).0, 11.0);
        let colours = self.colours.take().map_or_else(|| pyramid.colours(level, &self.spots), Ok)?;
        Ok(self.gate.update(self.colours.insert(colours).chunks_exact(crop::SPOTS_PER_CELL), frame.at, frame.settled))
    }
}
