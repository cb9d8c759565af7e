//! The observer: a frame or a correction in, events out. It is timed by the frames alone.

use std::ops::Range;

use anyhow::{Result, anyhow, ensure};
use glam::DVec2;
use shakmaty::{Bitboard, Square};

use super::board_state::Observation;
use super::clock::{ClockWatcher, Play};
use super::event::{ClockBox, Correction, Event};
use super::follower::Follower;
use super::play::{Against, Prompt, Referee};
use super::search::{Readings, Search};
use crate::games::chess::options::WatchOptions;
use crate::games::chess::rules::{self, GameRecord, Position};
use crate::games::chess::see::board::{BoardLocator, FoundBoard};
use crate::games::chess::see::learn::{Learner, Shades};
use crate::games::chess::see::photo::{self, BoardReader, CellReading, KnownCells};
use crate::games::chess::see::pin::Pin;
use crate::games::chess::see::{grid, placement};
use crate::games::{Observer, Settings, Work};
use crate::vision::change::State;
use crate::vision::grid::{GridWatcher, Status};
use crate::vision::pose::Pose;
use crate::vision::steady::Steadier;
use crate::vision::{Frame, Homography, Pyramid};

/// Seconds out of sight before the board is said to be lost. Sooner, and every arm across it would raise an alert.
const LOST_AFTER: f64 = 1.5;
/// Numbers of cells read in one frame that show a change on the board. More are the first reading of a new grid.
const CHANGED_CELLS: Range<usize> = 1..48;
/// A move of this confidence proves the grid right. Lower, and a guess made on a wrong grid could end the checks.
const PROVING_CONFIDENCE: f32 = 0.95;
/// In cells: how far a corner must move to be logged again. Less would fill the log from a hand-held camera.
const LOGGED_SHIFT: f64 = 0.5;
/// Once this many plies have been read, the view is evidently good enough, and advice on it is dropped.
const PLIES_WITHOUT_ADVICE: usize = 2;
/// In pixels, and as JPEG quality: enough to check a move by eye, and no more, as every move has a picture.
const LOGGED_PICTURE_WIDTH: usize = 480;
const LOGGED_PICTURE_QUALITY: i32 = 60;
/// As a share of the picture's width and height. No digit can be read in a smaller box.
const SMALLEST_CLOCK_BOX: f64 = 0.01;
/// Seconds with no picture before a player who is not looking at the screen is told.
const CAMERA_GONE_AFTER: f64 = 5.0;

/// What the window shows of the observer's state.
#[derive(Clone, Default)]
pub struct Sight {
    /// In files and ranks, once White's side is known.
    pub grid: Option<Homography>,
    pub doubtful: Bitboard,
    pub trouble: Option<&'static str>,
    /// Round the players' clock, while it is being read.
    pub clock: Option<[DVec2; 4]>,
    /// Seconds into the source.
    pub at: f64,
    /// Against an opponent.
    pub prompt: Option<Prompt>,
}

pub struct Watcher {
    reader: BoardReader,
    /// From the command line, until `resume` uses them.
    start: Option<Position>,
    players: Option<Event>,
    tags: Option<Event>,
    follower: Follower,
    known_cells: KnownCells,
    steadier: Steadier,
    grid_watcher: GridWatcher<BoardLocator>,
    logged_grid: Option<Homography>,
    last_frame: Option<Frame>,
    /// None if the clock is not to be read.
    clock: Option<ClockWatcher>,
    referee: Option<Referee>,
    /// Of the last frame, whether or not it was passed over.
    at: f64,
    work: Work,
}

impl Watcher {
    pub fn open(settings: &Settings<WatchOptions>) -> Result<Self> {
        let options = &settings.options;
        let start = options.start.as_deref().map(rules::start_position).transpose();
        // A referee gives each game its own names, tags and times.
        let referee = settings.opponent.clone().map(|opponent| Referee::new(opponent, options));
        let has_names = referee.is_none() && (options.white.is_some() || options.black.is_some());
        let tags = options.tags.given();
        if let Some(warning) = options.tags.time_control.as_ref().and_then(|control| control.warning()) {
            tracing::warn!("{warning}");
        }
        Ok(Self {
            tags: (referee.is_none() && !tags.is_empty()).then_some(Event::Tags { tags }),
            start: start.map_err(|fault| anyhow!("--start {fault}"))?,
            players: has_names.then(|| Event::Players { white: options.white.clone(), black: options.black.clone() }),
            reader: BoardReader::open(&settings.models, options.calibration.as_deref())?,
            follower: Follower::new(None, None, Learner::default()),
            known_cells: KnownCells::default(),
            steadier: Steadier::default(),
            grid_watcher: GridWatcher::new(BoardLocator { board: None, pin: options.pinned.corners.map(Pin::new) }),
            logged_grid: None,
            last_frame: None,
            clock: (referee.is_none() && !options.no_clock).then(ClockWatcher::default),
            referee,
            at: 0.0,
            work: Work::default(),
        })
    }

    /// Takes up the last game of the log, if there is one. Returns what the command line adds to the log.
    pub fn resume(&mut self, game: Option<&GameRecord>, against: Option<Against>) -> Vec<Event> {
        let is_replaced = self.start.as_ref().is_some_and(|start| game.is_some_and(|game| game.start != *start));
        let on_board = self.game_on_board(game.filter(|_| !is_replaced), against);
        let learnt = self.reader.learnt.as_ref();
        let mut learner = Learner::new(learnt.map_or(Shades::Usual, |set| set.shades));
        learner.learn(learnt.iter().flat_map(|set| set.quick_examples()));
        self.follower = Follower::new(self.start.take(), on_board.as_ref(), learner);
        self.players.take().into_iter().chain(self.tags.take()).collect()
    }

    /// Takes up the last game of a record that a person has edited. Unless it is over, the board is read afresh.
    pub fn edited(&mut self, game: Option<&GameRecord>, against: Option<Against>) {
        let on_board = self.game_on_board(game, against);
        self.follower.edited(on_board.as_ref());
        if !self.follower.is_over() {
            self.grid_watcher.forget();
        }
    }

    /// An opponent's move may be in the log before it is on the board.
    fn game_on_board(&mut self, game: Option<&GameRecord>, against: Option<Against>) -> Option<GameRecord> {
        match &mut self.referee {
            Some(referee) => referee.resume(game, against),
            None => game.cloned(),
        }
    }

    /// Makes events for the log of those that the follower gave.
    fn for_log(&mut self, seen: Vec<Event>, trouble: Option<&'static str>) -> Result<Vec<Event>> {
        let Some(referee) = &mut self.referee else { return self.complete(seen) };
        let agreed = referee.step(&mut self.follower, seen, trouble, self.at);
        let mut events = self.complete(agreed)?;
        if let Some(referee) = &self.referee {
            referee.drop_early_pictures(&mut events);
        }
        Ok(events)
    }

    /// Advice on the pieces is the referee's to give.
    fn trouble_with_picture(&self) -> Option<&'static str> {
        self.referee
            .as_ref()
            .and(self.steadier.advice().or_else(|| self.grid().is_none().then(|| self.advice()).flatten()))
    }

    fn board(&self) -> Option<&FoundBoard> {
        self.grid_watcher.locator.board.as_ref()
    }

    /// The readings of the cells that have changed, and the cells that cannot be read now.
    /// None if this frame can be passed over.
    fn read_changes(&mut self, pyramid: &mut Pyramid, frame: &Frame) -> Result<Option<(Readings, Bitboard)>> {
        let mut search = Search::new(&self.reader.nets, &self.follower, frame);
        let timings = &mut self.work.stages;
        let states = self.grid_watcher.observe(pyramid, frame, timings, |locator, status, pyramid, timings| {
            search.run(locator, status, pyramid, timings)
        })?;
        self.work.squares_classified += search.squares_classified;
        if let Some(readings) = search.readings {
            return Ok(Some((readings, Bitboard::EMPTY)));
        }
        let Some(states) = states else { return Ok(None) };
        if self.grid_watcher.status() == Status::Adrift {
            return Ok(Some((Vec::new(), Bitboard::FULL)));
        }
        let changed: Vec<usize> = (0..64).filter(|&cell| states[cell] == State::Changed).collect();
        let obscured = Square::ALL.into_iter().filter(|&cell| states[usize::from(cell)] == State::Obscured).collect();
        Ok(Some((self.read(pyramid, &changed)?, obscured)))
    }

    fn read_faint_changes(&mut self, pyramid: &mut Pyramid, obscured_cells: Bitboard) -> Result<Readings> {
        let in_view = (!obscured_cells).into_iter().map(usize::from);
        let faint: Vec<usize> = in_view.filter(|&cell| self.grid_watcher.is_faintly_changed(cell)).collect();
        self.read(pyramid, &faint)
    }

    fn read(&mut self, pyramid: &mut Pyramid, cells: &[usize]) -> Result<Readings> {
        let Some(board) = &self.grid_watcher.locator.board else { return Ok(Vec::new()) };
        if cells.is_empty() {
            return Ok(Vec::new());
        }
        self.work.squares_classified += cells.len() as u64;
        self.work.stages.time("classify", || self.reader.nets.read_cells(pyramid, &board.pose, cells))
    }

    /// Reads the position as from a photo, for when it fits no game.
    fn read_whole(&mut self, pyramid: &mut Pyramid) -> Result<()> {
        let Some(pose) = self.board().map(|board| board.pose) else { return Ok(()) };
        let mut cells = self.read_slowly(pyramid, pose, 0..64)?;
        let decide = || photo::position_on(pyramid, &pose.plane, &mut cells, self.follower.last_known());
        let whole_read = self.work.stages.time("read whole", decide)?;
        self.follower.consider(&whole_read, cells);
        Ok(())
    }

    /// All cells. The nets see these again, and any that have changed since they last did.
    fn read_slowly(
        &mut self,
        pyramid: &mut Pyramid,
        pose: Pose,
        cells: impl IntoIterator<Item = usize>,
    ) -> Result<Vec<CellReading>> {
        self.known_cells.forget(cells);
        let read = || self.reader.read_cells(pyramid, pose, &mut self.known_cells);
        let (cells, crops) = self.work.stages.time("read whole", read)?;
        self.work.squares_classified += crops;
        Ok(cells)
    }

    /// Hands readings to the follower. Those of covered cells are added to `obscured_cells` instead.
    fn pass_on(&mut self, readings: Readings, obscured_cells: &mut Bitboard, frame: &Frame) -> Vec<Event> {
        self.known_cells.forget(readings.iter().map(|&(cell, _)| cell));
        let mut in_view = Vec::new();
        for (cell, reading) in readings {
            let covered = self.follower.is_covered(&reading);
            let board = self.grid_watcher.locator.board.as_mut();
            let is_cut_off = board.is_some_and(|board| board.note_reading(cell, covered, frame));
            self.grid_watcher.record(cell, covered && !is_cut_off);
            obscured_cells.set(Square::ALL[cell], covered);
            if !covered {
                in_view.push((cell, reading));
            }
        }
        let observation = Observation {
            readings: in_view,
            obscured_cells: *obscured_cells,
            cells_out_of_view: self.board().map_or(Bitboard::EMPTY, |board| board.cells_out_of_view(frame)),
            is_blurred: self.steadier.is_blurred(),
            at: frame.at,
            settled: frame.settled,
        };
        self.work.stages.time("decode", || self.follower.see(observation))
    }

    /// Pieces that make no sense cast doubt on the grid, until a clear move has proved it.
    fn judge_grid(&mut self, board_changed: bool, events: &[Event]) {
        let Some(board) = &mut self.grid_watcher.locator.board else { return };
        let is_suspect = board_changed && !board.proven && self.follower.is_confused();
        let is_proof = |event: &Event| matches!(event, Event::Move { confidence: PROVING_CONFIDENCE.., .. });
        board.proven |= events.iter().any(is_proof);
        if is_suspect {
            self.grid_watcher.doubt();
        }
    }

    /// In files and ranks, once White's side is known. None while the board is lost.
    fn grid(&self) -> Option<Homography> {
        let board = self.board()?;
        let unseen_for = self.last_frame.as_ref()?.at - self.grid_watcher.seen_at();
        let orientation = self.follower.orientation().unwrap_or_default();
        (unseen_for < LOST_AFTER).then(|| orientation.apply(board.pose.plane))
    }

    /// Adds what only the observer knows: a picture of each move, and where the board lies.
    fn complete(&mut self, mut events: Vec<Event>) -> Result<Vec<Event>> {
        for event in &mut events {
            if let Event::Move { picture, corners, .. } | Event::Game { picture, corners, .. } = event {
                *picture = self.picture_for_log()?;
                *corners = self.corners_in_logged_picture();
            }
        }
        match self.grid() {
            Some(grid) => {
                let has_moved = self.logged_grid.is_none_or(|logged| logged.distance(&grid, 8) > LOGGED_SHIFT);
                if has_moved && self.follower.orientation().is_some() {
                    let corners = grid::CORNERS.map(|corner| grid.map(corner).round().into());
                    events.insert(0, Event::Board { corners });
                    self.logged_grid = Some(grid);
                }
            }
            None => {
                if self.logged_grid.take().is_some() {
                    events.push(Event::BoardLost);
                }
            }
        }
        Ok(events)
    }

    fn picture_for_log(&self) -> Result<Option<String>> {
        let Some(frame) = &self.last_frame else { return Ok(None) };
        let close_up = self.board().map_or(frame.clone(), |board| frame.part(board.window));
        Ok(Some(close_up.picture().with_width(LOGGED_PICTURE_WIDTH)?.base64_jpeg(LOGGED_PICTURE_QUALITY)?))
    }

    fn corners_in_logged_picture(&self) -> Option<[[f64; 2]; 4]> {
        let (board, orientation) = self.board().zip(self.follower.orientation())?;
        let scale = LOGGED_PICTURE_WIDTH as f64 / board.window.size.x as f64;
        let corners = orientation.apply(board.pose.plane).corners(8);
        Some(corners.map(|corner| ((corner - board.window.origin.as_dvec2()) * scale).round().into()))
    }

    /// None if the frame was passed over.
    fn observe_board(&mut self, frame: &Frame) -> Result<Option<Vec<Event>>> {
        // Step 1: read the cells that have changed.
        let Some(frame) = &self.steadier.steady(frame, &mut self.work.stages) else { return Ok(None) };
        let mut pyramid = Pyramid::of(frame);
        let Some((readings, mut obscured_cells)) = self.read_changes(&mut pyramid, frame)? else {
            return Ok(None);
        };
        let board_changed = CHANGED_CELLS.contains(&readings.len()) || frame.settled;
        let mut events = self.pass_on(readings, &mut obscured_cells, frame);

        // Step 2: if they make no clear move, read those that changed only faintly.
        if self.follower.take_second_look(frame.settled) {
            let readings = self.read_faint_changes(&mut pyramid, obscured_cells)?;
            events.extend(self.pass_on(readings, &mut obscured_cells, frame));
        }

        // Step 3: announce what is sure.
        events.extend(self.work.stages.time("announce", || self.follower.conclude()));

        // Step 4: if the start or a promoted piece may not be as the log has it, look more closely.
        if self.follower.may_promote_soon() {
            self.reader.nets.load_ahead();
        }
        if let Some((doubtful, pose)) = self.follower.wanted_look().zip(self.board().map(|board| board.pose)) {
            let cells = self.read_slowly(&mut pyramid, pose, doubtful)?;
            events.extend(self.follower.look(cells));
            events.extend(self.follower.conclude());
        }

        // Step 5: if the board fits no game, read it whole.
        if self.follower.take_whole_read() {
            self.read_whole(&mut pyramid)?;
            events.extend(self.follower.conclude());
        }

        self.judge_grid(board_changed, &events);
        self.last_frame = Some(frame.clone());
        Ok(Some(events))
    }

    /// Adds to the `events` of the board.
    fn observe_clock(&mut self, frame: &Frame, events: &mut Vec<Event>) -> Result<()> {
        let grid = self.grid().filter(|_| self.follower.is_playing());
        let Some(clock) = &mut self.clock else { return Ok(()) };
        events.extend(clock.hear(events, self.follower.plies()));
        let Some((grid, to_move)) = grid.zip(self.follower.turn()) else { return Ok(()) };
        let was_pressed = clock.is_pressed_before_move();
        let play = Play { grid, plies: self.follower.plies(), to_move };
        events.extend(clock.observe(frame, &play, &mut self.work.stages)?);
        if clock.is_pressed_before_move() && !was_pressed {
            let moves = self.follower.note_press();
            let times = clock.hear(&moves, self.follower.plies());
            events.extend(self.complete(moves)?.into_iter().chain(times));
        }
        Ok(())
    }

    pub fn look_for_clock_in(&mut self, corners: Option<ClockBox>) {
        if let Some(clock) = &mut self.clock {
            clock.look_in(corners);
        }
    }

    fn advice(&self) -> Option<&'static str> {
        let playing = self.follower.orientation().is_some();
        if let Some(advice) = self.steadier.advice() {
            return Some(advice);
        }
        let (Some(grid), Some(frame)) = (self.grid(), &self.last_frame) else {
            return Some(if playing && self.grid_watcher.locator.pin.is_some() {
                "Board lost: uncover it, or mark its corners again if the camera has moved"
            } else if playing {
                "Board lost: uncover it, or point the camera at it again"
            } else {
                "Board not found: move the camera back until the whole board is in view"
            });
        };
        if self.follower.in_disorder() {
            return Some("The pieces do not match the game: put them back, or set up a new game");
        }
        if let Some(warning) = self.follower.set_up_warning() {
            return Some(warning);
        }
        if self.follower.plies() < PLIES_WITHOUT_ADVICE
            && let Some(advice) = placement::advice(&grid, frame.size())
        {
            return Some(advice);
        }
        (!playing).then_some("Waiting for a position to follow: set up the pieces, or use --start FEN")
    }
}

impl Observer for Watcher {
    type Event = Event;
    type Correction = Correction;
    type Sight = Sight;

    fn observe(&mut self, frame: &Frame) -> Result<Vec<Event>> {
        self.at = frame.at;
        if let Some(referee) = &mut self.referee {
            referee.is_camera_gone = false;
        }
        let mut events = match self.observe_board(frame)? {
            None if self.referee.is_none() => Vec::new(),
            seen => self.for_log(seen.unwrap_or_default(), self.trouble_with_picture())?,
        };
        if !frame.settled {
            self.observe_clock(frame, &mut events)?;
        }
        Ok(events)
    }

    fn correct(&mut self, correction: Correction) -> Result<Vec<Event>> {
        self.grid_watcher.locator.pin = match correction {
            Correction::Corners { corners } => {
                let corners = corners.map(DVec2::from);
                ensure!(Homography::from_corners(corners, 8).is_some(), "The corners must go round the board in order");
                Some(Pin::new(corners))
            }
            Correction::FindBoard => None,
            Correction::ClockBox { corners } => {
                ensure!(self.clock.is_some(), "The clock is not read with --no-clock");
                ensure!(corners.is_none_or(is_usable), "Drag a box from one corner of the clock to the opposite one");
                self.look_for_clock_in(corners);
                return Ok(vec![Event::Correction(correction)]);
            }
            Correction::Move { ref text } if let Some(referee) = &mut self.referee => {
                let events = referee.answer(text, &mut self.follower)?;
                return self
                    .for_log([vec![Event::Correction(correction)], events].concat(), self.trouble_with_picture());
            }
            _ => {
                let events = self.follower.correct(&correction).map_err(anyhow::Error::msg)?;
                return self.for_log(events, self.trouble_with_picture());
            }
        };
        self.grid_watcher.forget();
        Ok(vec![Event::Correction(correction)])
    }

    fn idle(&mut self, seconds: f64) -> Result<Vec<Event>> {
        let Some(referee) = &mut self.referee else { return Ok(Vec::new()) };
        referee.is_camera_gone = seconds >= CAMERA_GONE_AFTER;
        self.for_log(Vec::new(), self.trouble_with_picture())
    }

    fn is_waiting(&self) -> bool {
        self.referee.as_ref().is_some_and(Referee::is_waiting)
    }

    fn finish(&mut self) -> Result<Vec<Event>> {
        let seen = self.follower.finish();
        let mut events = self.for_log(seen, None)?;
        events.extend(self.referee.iter_mut().flat_map(Referee::finish));
        Ok(events)
    }

    fn sight(&self) -> Sight {
        let clock = self.clock.as_ref().and_then(ClockWatcher::outline);
        Sight {
            grid: self.grid(),
            doubtful: self.follower.doubtful_squares(),
            trouble: self.advice(),
            clock,
            at: self.at,
            prompt: self.referee.as_ref().map(|referee| referee.prompt().clone()),
        }
    }

    fn trouble(sight: &Sight) -> Option<&str> {
        sight.trouble
    }

    fn work(&self) -> Work {
        self.work.clone()
    }
}

fn is_usable(corners: ClockBox) -> bool {
    let size = (DVec2::from(corners[1]) - DVec2::from(corners[0])).abs();
    corners.as_flattened().iter().all(|share| (0.0..=1.0).contains(share)) && size.min_element() >= SMALLEST_CLOCK_BOX
}
