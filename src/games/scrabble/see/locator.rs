//! Finds the board for the shared grid watcher, and carries its grid along with the camera.

use anyhow::Result;
use glam::DVec2;

use super::crop::Cropper;
use super::find;
use super::grid::{self, MIDDLE};
use super::scan::{Scan, USUAL_TILE_HEIGHT};
use crate::games::scrabble::rules::square::{SIDE, Square};
use crate::vision::grid::{Found, Known, Locator, Pacing, Spots, Tracked, Tracking};
use crate::vision::model::Model;
use crate::vision::motion::{Change, Motion};
use crate::vision::{Frame, Homography, Pyramid, Window};

/// A search moves the grid only by more than this many squares. Following less would shake it, and have squares read
/// again. Ignoring more would leave tiles off the middle of their crops.
const NEGLIGIBLE_SHIFT: f64 = 0.07;
/// A pinned board has moved if the finder sees it this many squares from where it did. That is well above its noise.
const PINNED_SHIFT: f64 = 0.25;
/// One square in this many is followed to measure the camera's motion. More squares cost time, and with fewer, a hand
/// could hide too many.
const LANDMARK_STEP: usize = 4;
/// A square is watched for change at a grid of points, this many across and this many squares apart. A wider grid
/// would stir when a neighbour does, and a coarser one could miss the strokes of a letter.
const SAMPLES_ACROSS: usize = 5;
const SAMPLE_STEP: f64 = 0.19;
/// They come from a copy of the picture in which a square is about this many pixels wide.
const SAMPLED_WIDTH: f64 = 7.0;

/// A grid from the user's corners.
struct Pin {
    grid: Homography,
    /// Corners are pixels, so they hold for one size of frame: the first that the board fits in.
    frame_size: Option<DVec2>,
    finder: FinderAtPin,
}

/// What the finder made of the board when it was pinned. It may have been wrong, which is why users pin a board.
#[derive(Clone, Copy)]
enum FinderAtPin {
    NotAsked,
    Blind,
    Saw(Homography),
}

impl Pin {
    /// Whether the board still lies where it did when it was pinned, as far as the finder can tell.
    fn holds(&mut self, finder: &Model, pyramid: &mut Pyramid) -> Result<bool> {
        match self.finder {
            FinderAtPin::NotAsked => {
                self.finder = find::near(finder, pyramid, &self.grid)?.map_or(FinderAtPin::Blind, FinderAtPin::Saw);
                Ok(true)
            }
            FinderAtPin::Blind => Ok(true),
            FinderAtPin::Saw(before) => {
                Ok(find::near(finder, pyramid, &self.grid)?
                    .is_some_and(|now| before.distance(&now, SIDE) < PINNED_SHIFT))
            }
        }
    }
}

#[derive(Default)]
pub struct BoardLocator {
    pub scan: Option<Scan>,
    pin: Option<Pin>,
    frame_size: DVec2,
    motion: Motion,
}

impl BoardLocator {
    pub fn pin(&mut self, grid: Homography) {
        self.pin = Some(Pin { grid, frame_size: None, finder: FinderAtPin::NotAsked });
    }

    /// Called for each frame, before anything else is asked about it.
    pub fn note_frame_size(&mut self, size: DVec2) {
        if size != self.frame_size {
            self.frame_size = size;
            self.motion = Motion::default();
        }
        if let Some(pin) = &mut self.pin
            && pin.frame_size.is_none()
            && pin.grid.map(MIDDLE).cmplt(size).all()
        {
            pin.frame_size = Some(size);
        }
    }

    fn pinned_grid(&self) -> Option<Homography> {
        let pin = self.pin.as_ref()?;
        (pin.frame_size == Some(self.frame_size)).then_some(pin.grid)
    }

    pub fn search(&mut self, finder: &Model, pyramid: &mut Pyramid) -> Result<Found> {
        let Some(found) = self.find(finder, pyramid)? else { return Ok(Found::Nothing) };
        let Some(scan) = &mut self.scan else {
            self.scan = Some(Scan::new(found));
            return Ok(Found::NewGrid);
        };
        let found = grid::turned_as(&scan.grid, &found);
        if scan.grid.distance(&found, SIDE) > NEGLIGIBLE_SHIFT {
            scan.grid = found;
        }
        Ok(Found::SameGrid)
    }

    fn find(&mut self, finder: &Model, pyramid: &mut Pyramid) -> Result<Option<Homography>> {
        if let Some(grid) = self.pinned_grid()
            && let Some(pin) = &mut self.pin
            && pin.holds(finder, pyramid)?
        {
            return Ok(Some(grid));
        }
        if let Some(scan) = &self.scan
            && let Some(grid) = find::near(finder, pyramid, &scan.grid)?
        {
            return Ok(Some(grid));
        }
        find::anywhere(finder, pyramid)
    }
}

impl Locator for BoardLocator {
    const PACING: Pacing = Pacing {
        // Shorter costs time and sees no more of a hand. Longer blurs the order in which tiles were laid.
        busy_interval: 0.09,
        // Any change ends the idling at once. These looks only let time pass for the follower.
        idle_interval: 0.45,
        idle_after: 0.0,
        // The finder is the dearest step. Less often, and a board that has been turned waits longer to be read.
        search_interval: 0.45,
        // With fewer, every arm would set off a search. With more, a nudged board would be read askew.
        most_changed_cells: 50,
        tracking: Tracking::Carried,
    };

    fn neighbours() -> Vec<Vec<usize>> {
        Square::all().map(|square| square.neighbours().map(|other| other.0).collect()).collect()
    }

    fn is_pinned(&self) -> bool {
        self.pinned_grid().is_some()
    }

    fn window(&self, frame: &Frame) -> Option<Window> {
        Some(frame.image.window())
    }

    fn track(&mut self, pyramid: &mut Pyramid, _: &Frame, known: Known) -> Result<Tracked> {
        let may_move = known != Known::Lost;
        let scan = if may_move { self.scan.as_mut() } else { None };
        let landmarks: Vec<DVec2> = match &scan {
            Some(scan) => Square::all().step_by(LANDMARK_STEP).map(|square| scan.grid.map(square.centre())).collect(),
            None => Vec::new(),
        };
        Ok(match (self.motion.update(pyramid, &landmarks)?, scan) {
            (Change::None, _) => Tracked::Still,
            (Change::Camera(motion), Some(scan)) => {
                scan.grid = scan.grid.moved(&motion);
                // With no finder to correct it, the camera's motion is all that a pinned grid can go by.
                if let Some(pin) = self.pin.as_mut().filter(|pin| matches!(pin.finder, FinderAtPin::Blind)) {
                    pin.grid = pin.grid.moved(&motion);
                }
                Tracked::Moved
            }
            _ => Tracked::Unmoved,
        })
    }

    fn spots(&self, frame: &Frame) -> Option<Spots> {
        let scan = self.scan.as_ref()?;
        // If the spots moved with the measured height, every square would seem to change when it did.
        let cropper = Cropper { tile_height: USUAL_TILE_HEIGHT, ..scan.cropper(frame.size()) };
        Some(Spots {
            points: cropper.sample_points(&grid::sample_offsets(SAMPLES_ACROSS, SAMPLE_STEP)),
            level: Pyramid::level_for(grid::square_size(&scan.grid), SAMPLED_WIDTH),
        })
    }

    fn forget(&mut self) {
        self.scan = None;
    }
}
