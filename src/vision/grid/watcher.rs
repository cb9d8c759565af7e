//! Keeps a grid on a board and says which of its cells need reading, as cheaply as the picture allows.

use anyhow::Result;
use glam::{USizeVec2, Vec3};

use super::absence::Absence;
use super::locator::{Found, Known, Locator, Status, Tracked};
use super::pacing::Tracking;
use crate::timing::Timings;
use crate::vision::change::{Gate, State};
use crate::vision::stir::Stir;
use crate::vision::{Frame, Pyramid, Window};

/// With this share of the cells looking as they did, the board has not moved. An arm covers less than the rest, and a
/// board that slides by whole squares changes more.
const IN_PLACE_SHARE: f32 = 0.6;

pub struct GridWatcher<L> {
    pub locator: L,
    status: Status,
    absence: Absence,
    stir: Stir,
    gate: Gate,
    /// For each cell, whether it is moving, covered or waiting to be read.
    hidden: Vec<bool>,
    /// The colours at the spots, for as long as they need not be sampled again.
    colours: Option<Vec<Vec3>>,
    frame_size: Option<USizeVec2>,
    last_tracked: Tracked,
    /// Something has happened since the last search that may have made the grid wrong.
    unchecked: bool,
    looked_at: f64,
    stirred_at: f64,
    tracked_at: f64,
    seen_at: f64,
    searched_at: f64,
    next_search: f64,
}

impl<L: Locator> GridWatcher<L> {
    pub fn new(locator: L) -> Self {
        let neighbours = L::neighbours();
        Self {
            locator,
            status: Status::Lost,
            absence: Absence::default(),
            stir: Stir::default(),
            hidden: vec![true; neighbours.len()],
            gate: Gate::new(neighbours),
            colours: None,
            frame_size: None,
            last_tracked: Tracked::Unseen,
            unchecked: true,
            looked_at: f64::MIN,
            stirred_at: f64::MIN,
            tracked_at: f64::MIN,
            seen_at: f64::MIN,
            searched_at: f64::MIN,
            next_search: f64::MIN,
        }
    }

    /// The state of each cell, or None if this frame can be passed over. Read the cells that have changed, unless the
    /// grid is adrift, and `record` each of them.
    ///
    /// `search` runs the game's finder, and gives the locator the grid that it finds.
    pub fn observe(
        &mut self,
        pyramid: &mut Pyramid,
        frame: &Frame,
        timings: &mut Timings,
        mut search: impl FnMut(&mut L, Status, &mut Pyramid, &mut Timings) -> Result<Found>,
    ) -> Result<Option<Vec<State>>> {
        // A grid is in pixels, so it means nothing in a frame of another size.
        let size = frame.image.size();
        if self.frame_size.replace(size).is_some_and(|before| before != size) {
            self.forget();
        }

        // Steps 1 and 2: stir and track.
        if !self.stir_and_track(pyramid, frame, timings)? {
            return Ok(None);
        }
        self.looked_at = frame.at;

        // Step 3: search.
        let is_allowed = self.status != Status::Lost || self.absence.allows_search(frame, self.searched_at);
        if is_allowed && self.needs_search(frame) && self.may_search(frame) {
            let found = search(&mut self.locator, self.status, pyramid, timings)?;
            self.note_search(found, frame);
        }

        // Step 4: gate. Its answer may show that the board has moved after all.
        let mut states = self.run_gate(pyramid, frame, timings)?;
        if self.may_have_slipped(frame) {
            if frame.seconds_since(self.searched_at) >= L::PACING.search_interval {
                let found = search(&mut self.locator, self.status, pyramid, timings)?;
                self.note_search(found, frame);
                states = self.run_gate(pyramid, frame, timings)?;
            } else if self.status == Status::InSight {
                self.status = Status::Adrift;
            }
        }
        if self.status != Status::Lost {
            self.seen_at = frame.at;
            self.absence.end();
        }
        Ok(Some(states))
    }

    pub fn status(&self) -> Status {
        self.status
    }

    /// The time of the last look at which the board was not lost.
    pub fn seen_at(&self) -> f64 {
        self.seen_at
    }

    /// For each cell, whether it is moving, covered or waiting to be read.
    pub fn hidden(&self) -> &[bool] {
        &self.hidden
    }

    /// Whether a cell may have changed after all, though its state is `Known`.
    pub fn is_faintly_changed(&self, cell: usize) -> bool {
        self.gate.is_faintly_changed(cell)
    }

    /// Notes that a cell was read as it looks now.
    pub fn record(&mut self, cell: usize, covered: bool) {
        self.hidden[cell] = covered;
        self.gate.record(cell, covered);
    }

    /// Asks for the grid to be checked by a search, because what is read under it makes no sense.
    pub fn doubt(&mut self) {
        self.unchecked = true;
    }

    /// Drops the grid, so that the board is searched for and read afresh.
    pub fn forget(&mut self) {
        self.locator.forget();
        self.status = Status::Lost;
        self.unchecked = true;
        self.next_search = f64::MIN;
        self.absence.end();
    }

    /// Starts the gate afresh on this frame, after the game has turned the grid and so given the cells other numbers.
    pub fn renumber(&mut self, pyramid: &mut Pyramid, frame: &Frame, timings: &mut Timings) -> Result<()> {
        self.reset_gate();
        self.run_gate(pyramid, frame, timings)?;
        Ok(())
    }

    /// Returns whether the frame is worth a look.
    fn stir_and_track(&mut self, pyramid: &mut Pyramid, frame: &Frame, timings: &mut Timings) -> Result<bool> {
        let Some(window) = self.locator.window(frame) else { return Ok(true) };
        match L::PACING.tracking {
            Tracking::Anchored { interval, urgent_share, .. } => {
                if frame.seconds_since(self.looked_at) < L::PACING.busy_interval {
                    return Ok(false);
                }
                let share = self.stirred_share(frame, window, timings);
                if share > 0.0 {
                    self.stirred_at = frame.at;
                    self.colours = None;
                }
                if !self.is_look_due(frame) {
                    return Ok(false);
                }
                let is_due = self.tracked_at < self.stirred_at && frame.seconds_since(self.tracked_at) >= interval;
                let may_have_moved = share > urgent_share || is_due || self.last_tracked != Tracked::Unmoved;
                if may_have_moved && !self.locator.is_pinned() {
                    let tracked = self.track(pyramid, frame, timings)?;
                    self.status = if tracked == Tracked::Unseen { Status::Lost } else { Status::InSight };
                }
                Ok(true)
            }
            Tracking::Carried => {
                // There is no motion to follow from one photo to the next.
                let mut has_changed = frame.settled;
                if !frame.settled && self.stirred_share(frame, window, timings) > 0.0 {
                    let tracked = self.track(pyramid, frame, timings)?;
                    has_changed = tracked != Tracked::Still;
                    if tracked == Tracked::Moved {
                        self.status = Status::Adrift;
                    }
                }
                self.unchecked |= has_changed;
                if has_changed || self.hidden.contains(&true) {
                    self.stirred_at = frame.at;
                }
                self.colours = None;
                Ok(self.is_look_due(frame))
            }
        }
    }

    fn stirred_share(&mut self, frame: &Frame, window: Window, timings: &mut Timings) -> f32 {
        if frame.settled { 1.0 } else { timings.time("glance", || self.stir.update(&frame.image, window)) }
    }

    fn is_look_due(&self, frame: &Frame) -> bool {
        let is_idle = frame.seconds_since(self.stirred_at) > L::PACING.idle_after;
        let interval = if is_idle { L::PACING.idle_interval } else { L::PACING.busy_interval };
        frame.seconds_since(self.looked_at) >= interval
    }

    fn track(&mut self, pyramid: &mut Pyramid, frame: &Frame, timings: &mut Timings) -> Result<Tracked> {
        let known = timings.time("gate", || self.known(pyramid, frame))?;
        self.last_tracked = timings.time("track", || self.locator.track(pyramid, frame, known))?;
        self.tracked_at = frame.at;
        if self.last_tracked == Tracked::Moved {
            self.colours = None;
            self.unchecked = true;
        }
        Ok(self.last_tracked)
    }

    fn known(&mut self, pyramid: &mut Pyramid, frame: &Frame) -> Result<Known> {
        // A carried grid needs every slightest motion, and a photo need not resemble the one before.
        if matches!(L::PACING.tracking, Tracking::Anchored { .. }) && !frame.settled {
            self.sample(pyramid, frame)?;
            let cells = self.colours.iter().flat_map(|colours| colours.chunks_exact(colours.len() / self.hidden.len()));
            if self.gate.unchanged_share(cells) >= IN_PLACE_SHARE {
                return Ok(Known::InPlace);
            }
        }
        Ok(if self.status == Status::Lost { Known::Lost } else { Known::InSight })
    }

    fn needs_search(&self, frame: &Frame) -> bool {
        match L::PACING.tracking {
            Tracking::Anchored { .. } => self.status != Status::InSight || self.unchecked,
            Tracking::Carried => self.unchecked && (frame.settled || self.status != Status::InSight),
        }
    }

    fn may_search(&self, frame: &Frame) -> bool {
        match L::PACING.tracking {
            Tracking::Anchored { .. } if self.status != Status::Adrift => frame.settled || frame.at >= self.next_search,
            _ => frame.seconds_since(self.searched_at) >= L::PACING.search_interval,
        }
    }

    fn may_have_slipped(&self, frame: &Frame) -> bool {
        let is_unchecked = match L::PACING.tracking {
            Tracking::Anchored { .. } => self.locator.is_pinned() && self.searched_at < self.stirred_at,
            Tracking::Carried => self.unchecked,
        };
        let changed_cells = self.hidden.iter().filter(|&&hidden| hidden).count();
        changed_cells > L::PACING.most_changed_cells && is_unchecked && self.searched_at < frame.at
    }

    fn note_search(&mut self, found: Found, frame: &Frame) {
        self.searched_at = frame.at;
        self.status = if found == Found::Nothing { Status::Lost } else { Status::InSight };
        if found == Found::NewGrid {
            self.reset_gate();
        }
        let Tracking::Anchored { check_interval, .. } = L::PACING.tracking else {
            self.unchecked = false;
            self.colours = None;
            return;
        };
        if found == Found::Nothing {
            // The tracker may yet pick the old grid up again, and then it is as unchecked as before.
            self.next_search = frame.at + L::PACING.search_interval;
            return;
        }
        self.next_search = frame.at + check_interval;
        self.unchecked = false;
        if found == Found::NewGrid {
            self.stir = Stir::default();
            self.last_tracked = Tracked::Unmoved;
            self.stirred_at = frame.at;
            self.tracked_at = frame.at;
        }
    }

    fn reset_gate(&mut self) {
        self.gate = Gate::new(L::neighbours());
        self.colours = None;
    }

    fn run_gate(&mut self, pyramid: &mut Pyramid, frame: &Frame, timings: &mut Timings) -> Result<Vec<State>> {
        let states = match self.status {
            Status::Lost => None,
            Status::Adrift | Status::InSight => timings.time("gate", || self.sample_states(pyramid, frame))?,
        };
        let states = states.unwrap_or_else(|| vec![State::Obscured; self.hidden.len()]);
        self.hidden = states.iter().map(|&state| state != State::Known).collect();
        Ok(states)
    }

    fn sample(&mut self, pyramid: &mut Pyramid, frame: &Frame) -> Result<()> {
        if self.colours.is_none()
            && let Some(spots) = self.locator.spots(frame)
        {
            self.colours = Some(pyramid.colours(spots.level, &spots.points)?);
        }
        Ok(())
    }

    fn sample_states(&mut self, pyramid: &mut Pyramid, frame: &Frame) -> Result<Option<Vec<State>>> {
        self.sample(pyramid, frame)?;
        let Some(colours) = &self.colours else { return Ok(None) };
        let cells = colours.chunks_exact(colours.len() / self.hidden.len());
        Ok(Some(self.gate.update(cells, frame.at, frame.settled)))
    }
}
