//! The observer: a frame or a correction in, events out. It is timed by the frames alone.

use anyhow::{Result, anyhow};
use glam::DVec2;
use shakmaty::{Bitboard, Square};

use super::event::{Correction, Event};
use super::{Follower, View};
use crate::games::chess::options::WatchOptions;
use crate::games::chess::rules::{self, GameRecord, Position};
use crate::games::chess::see::board::Board;
use crate::games::chess::see::learn::Learner;
use crate::games::chess::see::photo::BoardReader;
use crate::games::chess::see::read::{self, Reading};
use crate::games::chess::see::{find, grid};
use crate::games::{Observer, Settings, Work};
use crate::timing::Timings;
use crate::vision::change::State;
use crate::vision::pose::Pose;
use crate::vision::{Frame, Homography, Pyramid};

/// Seconds between searches for a board that is out of sight, and between checks of one in sight.
const SEARCH_INTERVAL: f64 = 0.4;
const CHECK_INTERVAL: f64 = 2.0;
const LOST_AFTER: f64 = 1.5;
/// A grid that agrees with the game in all but this many squares needs no second opinion.
const GOOD_MISMATCH: f32 = 4.0;
const LOGGED_PICTURE_WIDTH: usize = 320;

/// What the window shows of the observer's state.
#[derive(Clone, Default)]
pub struct Sight {
    /// In files and ranks, once White's side is known.
    pub grid: Option<Homography>,
    pub doubtful: Bitboard,
    pub trouble: Option<&'static str>,
}

type Readings = Vec<(usize, Reading)>;

pub struct Watcher {
    reader: BoardReader,
    start: Option<Position>,
    players: Option<Event>,
    squares_classified: u64,
    follower: Follower,
    board: Option<Board>,
    /// Corners given by the user, which are neither searched for nor tracked.
    pinned: Option<[DVec2; 4]>,
    next_search: f64,
    logged_grid: Option<Homography>,
    last_frame: Option<Frame>,
    timings: Timings,
}

impl Watcher {
    /// Takes up the last game of a record that a person has edited, and reads the board afresh.
    pub fn edited(&mut self, game: Option<&GameRecord>) {
        self.follower.edited(game);
        (self.board, self.next_search) = (None, f64::MIN);
    }

    /// Keeps the grid on the board. Whether the board is in sight, or None if this frame can be passed over.
    fn track(&mut self, pyramid: &mut Pyramid, frame: &Frame) -> Result<Option<bool>> {
        let Some(board) = &mut self.board else { return Ok(Some(false)) };
        let Some(may_have_moved) = self.timings.time("glance", || board.glance(frame)) else { return Ok(None) };
        if may_have_moved && self.pinned.is_none() {
            self.timings.time("track", || board.track(pyramid, frame))?;
        }
        board.seen_at = if board.is_in_sight() { frame.at } else { board.seen_at };
        Ok(Some(board.is_in_sight()))
    }

    /// Looks for the board afresh. If that gives a new grid, returns the readings of all its cells.
    fn search(&mut self, pyramid: &mut Pyramid, frame: &Frame, in_sight: bool) -> Result<Option<Readings>> {
        let mut grids = match self.pinned.and_then(|corners| Homography::from_corners(corners, 8)) {
            Some(grid) => vec![grid::normalised(&pyramid.grey(0)?, grid)],
            None => self.timings.time("find", || find::find(pyramid))?,
        };
        self.next_search = frame.at + if grids.is_empty() && !in_sight { SEARCH_INTERVAL } else { CHECK_INTERVAL };
        if let Some(board) = self.board.as_mut().filter(|_| in_sight) {
            board.unchecked = false;
            let rivals = if !board.proven && self.follower.is_confused() { grids.len() } else { 1 };
            if grids.iter().take(rivals).all(|grid| find::same_board(grid, &board.pose.plane)) {
                return Ok(None);
            }
            grids.retain(|grid| !find::same_board(grid, &board.pose.plane));
            grids.insert(0, board.pose.plane);
        }
        let mut best: Option<(f32, Homography, Readings)> = None;
        for grid in grids {
            let readings = self.read(pyramid, &Pose::new(grid, frame.size()), &Vec::from_iter(0..64))?;
            let (mismatch, turn) = self.follower.recognise(&readings);
            let covered = readings.iter().filter(|(_, reading)| self.follower.is_covered(reading)).count();
            let mismatch = mismatch + 0.2 * covered as f32;
            if best.as_ref().is_none_or(|best| mismatch < best.0 - 1.0) {
                let renumbered = readings.into_iter().map(|(cell, reading)| (turn.square(cell).into(), reading));
                best = Some((mismatch, turn.apply(grid), renumbered.collect()));
            }
            if mismatch < GOOD_MISMATCH {
                break;
            }
        }
        let is_new = |grid: &Homography| {
            !in_sight || self.board.as_ref().is_none_or(|old| old.pose.plane.distance(grid, 8) > 0.01)
        };
        let Some((_, grid, readings)) = best.filter(|best| is_new(&best.1)) else { return Ok(None) };
        let mut board = Board::new(pyramid, grid, frame)?;
        board.states(pyramid, frame)?;
        self.board = Some(board);
        Ok(Some(readings))
    }

    fn read(&mut self, pyramid: &mut Pyramid, pose: &Pose, cells: &[usize]) -> Result<Readings> {
        if cells.is_empty() {
            return Ok(Vec::new());
        }
        self.squares_classified += cells.len() as u64;
        self.timings.time("classify", || read::cells(&self.reader.nets, pyramid, pose, cells))
    }

    fn read_whole(&mut self, pyramid: &mut Pyramid) -> Result<()> {
        let Some(board) = &self.board else { return Ok(()) };
        let read = || self.reader.read_grid(pyramid, board.pose, self.follower.last_known());
        let (verdict, crops) = self.timings.time("read whole", read)?;
        self.squares_classified += crops;
        self.follower.consider(&verdict);
        Ok(())
    }

    /// The readings of the cells that have changed, and the cells that cannot be read now.
    fn read_changes(&mut self, pyramid: &mut Pyramid, frame: &Frame) -> Result<(Readings, Bitboard)> {
        let Some(board) = &mut self.board else { return Ok((Vec::new(), Bitboard::FULL)) };
        let (states, pose) = (self.timings.time("gate", || board.states(pyramid, frame))?, board.pose);
        let changed: Vec<usize> = (0..64).filter(|&cell| states[cell] == State::Changed).collect();
        let obscured = Square::ALL.into_iter().filter(|&cell| states[usize::from(cell)] == State::Obscured).collect();
        Ok((self.read(pyramid, &pose, &changed)?, obscured))
    }

    fn read_faint_changes(&mut self, pyramid: &mut Pyramid, obscured_cells: Bitboard) -> Result<Readings> {
        let Some(board) = &self.board else { return Ok(Vec::new()) };
        let faint = (!obscured_cells).into_iter().map(usize::from).filter(|&cell| board.gate.is_faintly_changed(cell));
        let (pose, faint) = (board.pose, faint.collect::<Vec<_>>());
        self.read(pyramid, &pose, &faint)
    }

    /// Hands readings to the follower. Those of covered cells are added to `obscured_cells` instead.
    fn pass_on(&mut self, mut readings: Readings, obscured_cells: &mut Bitboard, frame: &Frame) -> Option<Event> {
        if let Some(board) = &mut self.board {
            readings.retain(|(cell, reading)| {
                let covered = self.follower.is_covered(reading);
                board.gate.record(*cell, covered);
                obscured_cells.set(Square::ALL[*cell], covered);
                !covered
            });
        }
        let view = View { readings, obscured_cells: *obscured_cells, at: frame.at, settled: frame.settled };
        self.timings.time("decode", || self.follower.see(view))
    }

    fn grid(&self) -> Option<Homography> {
        let (board, frame) = (self.board.as_ref()?, self.last_frame.as_ref()?);
        let orientation = self.follower.orientation().unwrap_or_default();
        (frame.at - board.seen_at < LOST_AFTER).then(|| orientation.apply(board.pose.plane))
    }

    /// Adds what only the observer knows: where the board lies, and a picture of each move.
    fn complete(&mut self, mut events: Vec<Event>) -> Result<Vec<Event>> {
        for event in &mut events {
            if let (Event::Move { picture, .. } | Event::Game { picture, .. }, Some(frame)) = (event, &self.last_frame)
            {
                let close_up = self.board.as_ref().map_or(frame.clone(), |board| frame.part(board.window));
                *picture = Some(close_up.picture().with_width(LOGGED_PICTURE_WIDTH)?.base64_jpeg(70)?);
            }
        }
        match (self.grid().filter(|_| self.follower.orientation().is_some()), self.logged_grid) {
            (Some(grid), logged) if logged.is_none_or(|old| old.distance(&grid, 8) > 0.5) => {
                let corners = grid::CORNERS.map(|corner| grid.map(corner).round().into());
                events.insert(0, Event::Board { corners });
                self.logged_grid = Some(grid);
            }
            (None, Some(_)) if self.grid().is_none() => {
                events.push(Event::BoardLost);
                self.logged_grid = None;
            }
            _ => {}
        }
        Ok(events)
    }
}

impl Watcher {
    pub fn open(settings: &Settings<WatchOptions>) -> Result<Self> {
        let options = &settings.options;
        let (white, black) = (options.white.clone(), options.black.clone());
        Ok(Self {
            start: options
                .start
                .as_deref()
                .map(rules::start_position)
                .transpose()
                .map_err(|fault| anyhow!("--start {fault}"))?,
            players: (white.is_some() || black.is_some()).then_some(Event::Players { white, black }),
            reader: BoardReader::open(&settings.models, options.calibration.as_deref())?,
            squares_classified: 0,
            follower: Follower::new(None, None, Learner::afresh(false)),
            board: None,
            pinned: options.pinned.corners,
            next_search: f64::MIN,
            logged_grid: None,
            last_frame: None,
            timings: Timings::default(),
        })
    }

    pub fn resume(&mut self, game: Option<&GameRecord>) -> Vec<Event> {
        let learnt = self.reader.learnt.as_ref();
        let mut learner = Learner::afresh(learnt.is_some_and(|set| set.inverted));
        learner.learn(learnt.iter().flat_map(|set| set.lessons()));
        self.follower = Follower::new(self.start.take(), game, learner);
        Vec::from_iter(self.players.take())
    }
}

impl Observer for Watcher {
    type Event = Event;
    type Correction = Correction;
    type Sight = Sight;

    fn observe(&mut self, frame: &Frame) -> Result<Vec<Event>> {
        let mut pyramid = Pyramid::of(frame);
        let Some(in_sight) = self.track(&mut pyramid, frame)? else { return Ok(Vec::new()) };
        let unchecked = self.board.as_ref().is_some_and(|board| board.unchecked);
        let wanted = !in_sight || unchecked && self.pinned.is_none();
        let due = frame.settled || frame.at >= self.next_search;
        let found = if wanted && due { self.search(&mut pyramid, frame, in_sight)? } else { None };
        let (readings, mut obscured_cells) = match found {
            Some(readings) => (readings, Bitboard::EMPTY),
            None if in_sight => self.read_changes(&mut pyramid, frame)?,
            None => (Vec::new(), Bitboard::FULL),
        };
        let changed = (1..48).contains(&readings.len()) || frame.settled;
        let mut events = Vec::from_iter(self.pass_on(readings, &mut obscured_cells, frame));
        if self.follower.take_second_look(frame.settled) {
            let readings = self.read_faint_changes(&mut pyramid, obscured_cells)?;
            events.extend(self.pass_on(readings, &mut obscured_cells, frame));
        }
        events.extend(self.timings.time("announce", || self.follower.conclude()));
        if self.follower.take_whole_read() {
            self.read_whole(&mut pyramid)?;
            events.extend(self.follower.conclude());
        }
        if let Some(board) = &mut self.board {
            board.unchecked |= changed && !board.proven && self.follower.is_confused();
            board.proven |= events.iter().any(|event| matches!(event, Event::Move { confidence: 0.95.., .. }));
        }
        self.last_frame = Some(frame.clone());
        self.complete(events)
    }

    fn correct(&mut self, correction: Correction) -> Result<Vec<Event>> {
        self.pinned = match correction {
            Correction::Corners { corners } => {
                let corners = corners.map(DVec2::from);
                anyhow::ensure!(
                    Homography::from_corners(corners, 8).is_some(),
                    "The corners must go round the board in order"
                );
                Some(corners)
            }
            Correction::FindBoard => None,
            _ => {
                let events = self.follower.correct(&correction).map_err(anyhow::Error::msg)?;
                return self.complete(events);
            }
        };
        (self.board, self.next_search) = (None, f64::MIN);
        Ok(vec![Event::Correction(correction)])
    }

    fn finish(&mut self) -> Result<Vec<Event>> {
        let events = self.follower.finish();
        self.complete(events)
    }

    fn sight(&self) -> Sight {
        let (grid, playing) = (self.grid(), self.follower.orientation().is_some());
        let trouble = match grid.zip(self.last_frame.as_ref()) {
            None if playing => Some("Board lost: uncover it, or point the camera at it again"),
            None => Some("Board not found: move the camera back until the whole board is in view"),
            _ if self.follower.in_disorder() => {
                Some("The pieces do not match the game: put them back, or set up a new game")
            }
            Some((grid, frame)) => find::complaint(&grid, frame.size())
                .filter(|_| self.follower.plies() < 2)
                .or((!playing).then_some("Waiting for a position to follow: set up the pieces, or use --start FEN")),
        };
        Sight { grid, doubtful: self.follower.doubtful_squares(), trouble }
    }

    fn trouble(sight: &Sight) -> Option<&str> {
        sight.trouble
    }

    fn work(&self) -> Work {
        Work { squares_classified: self.squares_classified, stages: self.timings.clone() }
    }
}
