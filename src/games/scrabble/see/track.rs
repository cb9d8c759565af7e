//! Keeps a reading of every square up to date, by reading those that the grid watcher says have changed.

use anyhow::Result;

use super::locator::BoardLocator;
use super::read::SquareReader;
use super::reading::SquareReading;
use crate::games::Work;
use crate::games::scrabble::rules::board::Board;
use crate::games::scrabble::rules::language::Language;
use crate::games::scrabble::rules::square::{SQUARES, Square};
use crate::vision::change::State;
use crate::vision::grid::{GridWatcher, Status};
use crate::vision::model::Nets;
use crate::vision::{Frame, Homography, Pyramid};

/// When this many squares have changed, the board is read as a new one, which first finds its way up. With fewer, a
/// passing shadow would cost a whole reading. With more, a turned board would be read twice.
const MOST_OF_THE_BOARD: usize = SQUARES * 3 / 4;

/// The squares at one moment, row by row.
pub struct Observation<'a> {
    pub readings: &'a [SquareReading],
    /// Whether each is covered or moving, so that its reading is old.
    pub hidden: &'a [bool],
}

impl Observation<'_> {
    pub const NOTHING_NEW: Self = Self { readings: &[], hidden: &[false; SQUARES] };
}

pub struct Tracker {
    nets: Nets,
    watcher: GridWatcher<BoardLocator>,
    pub work: Work,
}

impl Tracker {
    pub fn new(nets: Nets) -> Self {
        Self { nets, watcher: GridWatcher::new(BoardLocator::default()), work: Work::default() }
    }

    pub fn pin(&mut self, grid: Homography) {
        self.watcher.locator.pin(grid);
        self.watcher.forget();
    }

    /// None while the board is lost.
    pub fn grid(&self) -> Option<Homography> {
        let scan = self.watcher.locator.scan.as_ref()?;
        (self.watcher.status() != Status::Lost).then_some(scan.grid)
    }

    /// None if the frame was passed over, or no board has been found.
    pub fn observe(&mut self, frame: &Frame, language: &Language, recorded: &Board) -> Result<Option<Observation<'_>>> {
        let mut pyramid = Pyramid::of(frame);
        self.watcher.locator.note_frame_size(frame.size());
        let states =
            self.watcher.observe(&mut pyramid, frame, &mut self.work.stages, |locator, _, pyramid, stages| {
                stages.time("find", || locator.search(&self.nets.finder, pyramid))
            })?;
        let Some(states) = states else { return Ok(None) };
        if self.watcher.status() == Status::InSight {
            self.read_changes(&mut pyramid, frame, &states, language, recorded)?;
        }
        let scan = self.watcher.locator.scan.as_ref();
        Ok(scan.map(|scan| Observation { readings: &scan.readings, hidden: self.watcher.hidden() }))
    }

    fn squares_to_read(&self, frame: &Frame, states: &[State]) -> Vec<Square> {
        let has_changed = |square: Square| states[square.0] == State::Changed;
        // A blank may be the colour of its square, so a faint change beside a plain one is read too.
        let may_have_changed = |square: Square| {
            let is_faint = states[square.0] == State::Known && self.watcher.is_faintly_changed(square.0);
            is_faint && (frame.settled || square.neighbours().any(has_changed))
        };
        Square::all().filter(|&square| has_changed(square) || may_have_changed(square)).collect()
    }

    fn read_changes(
        &mut self,
        pyramid: &mut Pyramid,
        frame: &Frame,
        states: &[State],
        language: &Language,
        recorded: &Board,
    ) -> Result<()> {
        let mut squares = self.squares_to_read(frame, states);
        if squares.is_empty() {
            return Ok(());
        }
        let Some(scan) = &mut self.watcher.locator.scan else { return Ok(()) };
        let grid_before = scan.grid;
        let mut reader = SquareReader { net: &self.nets.reader, pyramid, language };
        self.work.stages.time("classify", || {
            if squares.len() < MOST_OF_THE_BOARD && scan.read_some(&mut reader, &squares, recorded)? {
                return Ok(());
            }
            squares = Square::all().filter(|square| states[square.0] != State::Obscured).collect();
            scan.read_all(&mut reader, recorded)
        })?;
        self.work.squares_classified += std::mem::take(&mut scan.crops) as u64;

        let covered: Vec<bool> = scan.readings.iter().map(|reading| reading.is_covered).collect();
        if scan.grid != grid_before {
            // The squares have new numbers, so it is no longer known which were moving. In a photo, none is.
            self.watcher.renumber(pyramid, frame, &mut self.work.stages)?;
            squares = if frame.settled { Square::all().collect() } else { Vec::new() };
        }
        for square in squares {
            self.watcher.record(square.0, covered[square.0]);
        }
        Ok(())
    }
}
