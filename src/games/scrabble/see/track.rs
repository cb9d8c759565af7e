//! Keeps the grid on the board, and reads the squares that change.

use anyhow::{Context, Result};
use glam::DVec2;

use super::find::{self, MIDDLE};
use super::scan::{Eyes, Scan, USUAL_HEIGHT};
use crate::games::Work;
use crate::games::scrabble::rules::board::{Board, SIDE, SQUARES, Square};
use crate::games::scrabble::rules::language::Language;
use crate::vision::change::{Gate, State};
use crate::vision::model::Nets;
use crate::vision::motion::{Change, Motion};
use crate::vision::stir::Stir;
use crate::vision::{Frame, Homography, Pyramid, Window};

/// Seconds between looks at the squares, while something moves and while nothing does.
const BUSY_INTERVAL: f64 = 0.09;
const IDLE_INTERVAL: f64 = 0.45;
/// Seconds between runs of the finder.
const SEARCH_INTERVAL: f64 = 0.45;
/// With more squares astir than this, the board itself may have moved.
const MANY: usize = 50;
/// In squares. Following less would only shake the grid.
const NEGLIGIBLE_SHIFT: f64 = 0.07;
const SAMPLES_ACROSS: usize = 5;

pub fn pinned(corners: [DVec2; 4]) -> Result<Homography> {
    let grid = Homography::from_corners(corners, SIDE).context("the corners must go round the board in order")?;
    Ok(find::turned_as(&Homography(glam::DMat3::IDENTITY), &grid))
}

pub struct Tracker {
    nets: Nets,
    pinned: Option<Homography>,
    stir: Stir,
    motion: Motion,
    gate: Gate,
    pub scan: Option<Scan>,
    /// Covered or moving.
    pub hidden: Vec<bool>,
    pub is_lost: bool,
    /// The picture has changed since the finder last ran, and the grid has only been carried along since then.
    is_stale: bool,
    is_adrift: bool,
    looked_at: f64,
    searched_at: f64,
    pub work: Work,
}

fn new_gate() -> Gate {
    Gate::new(Square::all().map(|square| square.neighbours().map(|other| other.0).collect()).collect())
}

impl Tracker {
    pub fn new(nets: Nets, pinned: Option<Homography>) -> Self {
        Self {
            nets,
            pinned,
            stir: Stir::default(),
            motion: Motion::default(),
            gate: new_gate(),
            scan: None,
            hidden: vec![true; SQUARES],
            is_lost: true,
            is_stale: true,
            is_adrift: false,
            looked_at: f64::MIN,
            searched_at: f64::MIN,
            work: Work::default(),
        }
    }

    pub fn pin(&mut self, grid: Homography) {
        (self.pinned, self.scan, self.is_lost, self.is_stale) = (Some(grid), None, true, true);
    }

    /// Returns whether the squares were looked at. `known` is the board as recorded.
    pub fn observe(&mut self, frame: &Frame, language: &Language, known: &Board) -> Result<bool> {
        let mut pyramid = Pyramid::of(frame);
        let whole = Window { origin: Default::default(), size: frame.image.size() };
        let is_busy = frame.settled || self.stir.update(&frame.image, whole) > 0.0 && self.follow(&mut pyramid)?;
        self.is_stale |= is_busy;
        let interval = if is_busy || self.hidden.contains(&true) { BUSY_INTERVAL } else { IDLE_INTERVAL };
        if !frame.settled && frame.at - self.looked_at < interval {
            return Ok(false);
        }
        self.looked_at = frame.at;
        let may_search = self.is_stale && (frame.settled || frame.at - self.searched_at >= SEARCH_INTERVAL);
        if may_search && (frame.settled || self.is_lost || self.is_adrift) {
            self.search(&mut pyramid, frame)?;
        }
        let mut states = self.states(&mut pyramid, frame)?;
        if states.iter().filter(|&&state| state != State::Known).count() > MANY
            && self.searched_at < frame.at
            && self.is_stale
        {
            if may_search {
                self.search(&mut pyramid, frame)?;
                states = self.states(&mut pyramid, frame)?;
            } else {
                self.is_adrift = self.pinned.is_none();
            }
        }
        self.hidden = states.iter().map(|&state| state != State::Known).collect();
        if !self.is_lost && !self.is_adrift {
            self.read(&mut pyramid, frame, &states, language, known)?;
        }
        Ok(true)
    }

    /// Carries the grid along with the board. Returns whether anything in the picture moved.
    fn follow(&mut self, pyramid: &mut Pyramid) -> Result<bool> {
        let free = self.scan.as_mut().filter(|_| self.pinned.is_none() && !self.is_lost);
        let landmarks = Vec::from_iter(
            free.iter().flat_map(|scan| Square::all().step_by(4).map(|square| scan.grid.map(square.centre()))),
        );
        let change = self.work.stages.time("track", || self.motion.update(pyramid, &landmarks))?;
        if let (Change::Camera(motion), Some(scan)) = (&change, free) {
            (scan.grid, self.is_adrift) = (motion.after(scan.grid.0), true);
        }
        Ok(!matches!(change, Change::None))
    }

    fn search(&mut self, pyramid: &mut Pyramid, frame: &Frame) -> Result<()> {
        let (finder, old) = (&self.nets.finder, self.scan.as_ref().map(|scan| scan.grid));
        let found = self.work.stages.time("find", || match (self.pinned, old) {
            (Some(pinned), _) => Ok(Some(pinned)),
            (_, Some(old)) if let Some(grid) = find::near(finder, pyramid, &old)? => Ok(Some(grid)),
            _ => find::grid(finder, pyramid),
        })?;
        (self.is_lost, self.is_stale, self.is_adrift, self.searched_at) = (found.is_none(), false, false, frame.at);
        match (found, &mut self.scan) {
            (Some(grid), Some(scan)) => {
                let grid = find::turned_as(&scan.grid, &grid);
                scan.grid = if scan.grid.distance(&grid, SIDE) > NEGLIGIBLE_SHIFT { grid } else { scan.grid };
            }
            (Some(grid), None) => (self.scan, self.gate) = (Some(Scan::new(grid)), new_gate()),
            _ => {}
        }
        Ok(())
    }

    fn states(&mut self, pyramid: &mut Pyramid, frame: &Frame) -> Result<Vec<State>> {
        let Some(scan) = self.scan.as_ref().filter(|_| !self.is_lost) else {
            return Ok(vec![State::Obscured; SQUARES]);
        };
        self.work.stages.time("gate", || {
            let pose = scan.cutter(frame.size()).pose;
            let spot = |index: usize| {
                0.19 * (DVec2::new((index % SAMPLES_ACROSS) as f64, (index / SAMPLES_ACROSS) as f64) - 2.0)
            };
            let spots = |square: Square| {
                (0..SAMPLES_ACROSS.pow(2)).map(move |index| pose.map(square.centre() + spot(index), USUAL_HEIGHT))
            };
            let level = Pyramid::level_for(scan.grid.cell_size(MIDDLE).1, 7.0);
            let colours = pyramid.colours(level, &Vec::from_iter(Square::all().flat_map(spots)))?;
            Ok(self.gate.update(colours.chunks(SAMPLES_ACROSS.pow(2)), frame.at, frame.settled))
        })
    }

    fn read(
        &mut self,
        pyramid: &mut Pyramid,
        frame: &Frame,
        states: &[State],
        language: &Language,
        known: &Board,
    ) -> Result<()> {
        let Some(scan) = &mut self.scan else { return Ok(()) };
        let has_changed = |square: Square| states[square.0] == State::Changed;
        // A blank may be the colour of its square.
        let may_have_changed = |square: Square| {
            let is_faint = states[square.0] == State::Known && self.gate.is_faintly_changed(square.0);
            is_faint && (frame.settled || square.neighbours().any(has_changed))
        };
        let mut squares =
            Vec::from_iter(Square::all().filter(|&square| has_changed(square) || may_have_changed(square)));
        if squares.is_empty() {
            return Ok(());
        }
        let (mut eyes, before) = (Eyes { reader: &self.nets.reader, pyramid, language }, scan.grid);
        self.work.stages.time("classify", || {
            if squares.len() < SQUARES * 3 / 4 {
                scan.read_some(&mut eyes, &squares)?;
                let may_be_mirrored = known.is_empty() && scan.may_be_mirrored();
                if scan.quarters_to_turn(known) == 0 && !may_be_mirrored && !scan.fit_height(frame.size()) {
                    return Ok(());
                }
            }
            squares = Square::all().filter(|square| states[square.0] != State::Obscured).collect();
            scan.read_all(&mut eyes, known)
        })?;
        self.work.squares_classified += std::mem::take(&mut scan.crops) as u64;
        if scan.grid != before {
            // The squares have new names, so the gate must meet them afresh.
            self.gate = new_gate();
            self.states(pyramid, frame)?;
            squares = Square::all().filter(|_| frame.settled).collect();
            self.hidden.fill(true);
        }
        for (square, scan) in squares.into_iter().zip(self.scan.iter().cycle()) {
            self.hidden[square.0] = scan.glances[square.0].is_covered;
            self.gate.record(square.0, self.hidden[square.0]);
        }
        Ok(())
    }
}
