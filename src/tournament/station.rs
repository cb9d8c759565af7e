//! A camera and the boards that it sees. Each camera has a thread, and all share one pool for recognition.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, Sender, never, select_biased};
use parking_lot::Mutex;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Handles;
use super::plan::{Board, Setup};
use crate::capture::pump::{self, Gauge};
use crate::capture::{Capture, Source};
use crate::games::chess::Chess;
use crate::games::chess::follow::event::Event;
use crate::games::chess::follow::watch::{Sight, Watcher};
use crate::games::chess::record::edit::{self, Edit};
use crate::games::chess::see::find;
use crate::games::chess::show::draw;
use crate::games::{Game, Observer, Settings};
use crate::journal::Entry;
use crate::table::Recorder;
use crate::vision::{Frame, Window};

const PATIENCE: Duration = Duration::from_secs(10);
/// Seconds between attempts to share out a picture in which a board is missing.
const SHARING_INTERVAL: f64 = 3.0;
/// Cameras start in turn, as the first picture of each has all its squares read.
pub const STAGGER: Duration = Duration::from_millis(300);
const PICTURE_WIDTH: usize = 640;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Health {
    pub source: String,
    pub trouble: Option<String>,
    pub frames: u64,
    pub dropped: u64,
    /// Frames a second.
    pub rate: f64,
}

/// How the rest of the program reaches a board, on this machine or another.
pub trait Handle: Send + Sync {
    fn health(&self) -> Health;
    fn picture(&self) -> Result<Vec<u8>>;
    fn edit(&self, edit: Edit) -> Result<()>;
}

struct Errand {
    board: usize,
    edit: Edit,
    answer: Sender<Result<()>>,
}

#[derive(Default)]
struct Glimpse {
    frame: Option<Frame>,
    sight: Sight,
    /// Why nothing more is being recorded.
    stopped: Option<String>,
    rate: f64,
}

pub struct Local {
    board: usize,
    source: String,
    gauge: Arc<Mutex<Gauge>>,
    glimpse: Arc<Mutex<Glimpse>>,
    errands: Sender<Errand>,
}

struct Station {
    board: Board,
    log: std::path::PathBuf,
    watcher: Watcher,
    recorder: Recorder<Chess>,
    resume_at: f64,
    /// Its part of a picture that it shares.
    window: Option<Window>,
    glimpse: Arc<Mutex<Glimpse>>,
}

/// Opens the boards' logs and sources, but reads no frame until `start`.
pub struct Camera {
    capture: Capture,
    stations: Vec<Station>,
}

impl Camera {
    /// `listener` hears of all that is in a board's log, and of all that is added.
    pub fn open<L>(setup: &Setup, boards: &[&Board], listener: L) -> Result<Self>
    where
        L: Fn(usize, &[Entry<Event>]) + Clone + Send + 'static,
    {
        let mut capture = Capture::awaiting(Source::awaited(&boards[0].source, Chess::DEMO)?)?;
        let station = |&board: &&Board| {
            let (log, number, listener) = (super::board_log(setup, board.number), board.number, listener.clone());
            let mut recorder = Recorder::<Chess>::open(&log, None)?;
            listener(number, &crate::journal::entries(&log, Chess::NAME)?);
            recorder.prefix = Some(format!("Board {number}: "));
            recorder.tell(move |entries| listener(number, entries));
            let resume_at = recorder.begin(capture.source())?;
            let mut settings = Settings::<<Chess as Game>::WatchOptions>::default();
            settings.options.pinned.corners = board.corners;
            let mut watcher = Watcher::open(&settings)?;
            watcher.resume(recorder.record().last_game());
            Ok(Station {
                board: board.clone(),
                log,
                watcher,
                recorder,
                resume_at,
                window: None,
                glimpse: Arc::default(),
            })
        };
        let stations: Vec<Station> = boards.iter().map(station).collect::<Result<_>>()?;
        capture.skip_to(stations.iter().map(|station| station.resume_at).fold(f64::MAX, f64::min));
        Ok(Self { capture, stations })
    }

    pub fn start_all(cameras: Vec<Self>) -> Handles {
        (0..).zip(cameras).flat_map(|(turn, camera)| camera.start(turn * STAGGER)).collect()
    }

    fn start(self, after: Duration) -> Vec<(usize, Arc<dyn Handle>)> {
        let (Self { capture, stations }, (errands, inbox)) = (self, crossbeam_channel::bounded(16));
        let source = capture.source().to_string();
        let (frames, gauge) = pump::start(capture, true, after);
        let handle = |station: &Station| {
            let (board, glimpse) = (station.board.number, station.glimpse.clone());
            (
                board,
                Arc::new(Local {
                    board,
                    source: source.clone(),
                    gauge: gauge.clone(),
                    glimpse,
                    errands: errands.clone(),
                }) as _,
            )
        };
        let handles = stations.iter().map(handle).collect();
        std::thread::spawn(move || run(stations, frames, &inbox));
        handles
    }
}

fn run(mut stations: Vec<Station>, mut frames: Receiver<Result<Frame>>, errands: &Receiver<Errand>) {
    let (mut shared_at, mut count) = (f64::MIN, (Instant::now(), 0.0));
    loop {
        select_biased! {
            recv(errands) -> errand => {
                let Ok(Errand { board, edit, answer }) = errand else { return };
                let station = stations.iter_mut().find(|station| station.board.number == board);
                answer.send(station.context("there is no such board").and_then(|station| station.edit(&edit))).unwrap_or_default();
            }
            recv(frames) -> frame => match frame {
                Ok(Ok(frame)) => {
                    if frame.at >= shared_at + SHARING_INTERVAL && share(&mut stations, &frame) {
                        shared_at = frame.at;
                    }
                    observe(&mut stations, &frame);
                    count.1 += 1.0;
                    if let seconds @ 2.0.. = count.0.elapsed().as_secs_f64() {
                        stations.iter().for_each(|station| station.glimpse.lock().rate = count.1 / seconds);
                        count = (Instant::now(), 0.0);
                    }
                }
                ended => {
                    frames = never();
                    let why = ended.ok().and_then(Result::err).map_or("The recording has ended".into(), |error| format!("{error:#}"));
                    for station in &mut stations {
                        let events = station.watcher.finish();
                        station.record(events, station.recorder.last_at());
                        station.glimpse.lock().stopped.get_or_insert(why.clone());
                    }
                }
            },
        }
    }
}

/// Gives each board its part of the picture, if there are several and one is missing. Returns whether it tried.
fn share(stations: &mut [Station], frame: &Frame) -> bool {
    let mut free = Vec::from_iter(stations.iter_mut().filter(|station| station.board.corners.is_none()));
    let is_needed =
        free.len() > 1 && free.iter().any(|station| station.window.is_none() || station.watcher.sight().grid.is_none());
    if is_needed && let Ok(Some(windows)) = find::share_out(frame, free.len()) {
        for (station, window) in free.iter_mut().zip(windows) {
            if station.window.is_none() || station.watcher.sight().grid.is_none() {
                station.window = Some(window);
            }
        }
    }
    is_needed
}

fn observe(stations: &mut [Station], frame: &Frame) {
    let is_shared = stations.iter().filter(|station| station.board.corners.is_none()).count() > 1;
    let step = |station: &mut Station| {
        let own = station.window.map_or_else(|| frame.clone(), |window| frame.part(window));
        let is_unplaced = is_shared && station.window.is_none() && station.board.corners.is_none();
        let is_idle = is_unplaced || frame.at + 0.001 < station.resume_at || station.glimpse.lock().stopped.is_some();
        let events = if is_idle { Ok(Vec::new()) } else { station.watcher.observe(&own) };
        let (mut glimpse, mut sight) = (station.glimpse.lock(), station.watcher.sight());
        sight.trouble =
            is_unplaced.then_some("Not all of this camera's boards are in view: move it back").or(sight.trouble);
        (glimpse.frame, glimpse.sight) = (Some(own), sight);
        events
    };
    // Even a single board goes to the pool, so that no more are being read at once than there are cores.
    let batches: Vec<_> = rayon::scope(|_| stations.par_iter_mut().map(step).collect());
    stations.iter_mut().zip(batches).for_each(|(station, events)| station.record(events, frame.at));
}

impl Station {
    fn record(&mut self, events: Result<Vec<Event>>, at: f64) {
        if let Err(error) =
            events.and_then(|events| if events.is_empty() { Ok(false) } else { self.recorder.write(events, at) })
        {
            eprintln!("Board {} has stopped: {error:#}", self.board.number);
            self.glimpse.lock().stopped = Some(format!("Recording has stopped: {error:#}"));
        }
    }

    fn edit(&mut self, edit: &Edit) -> Result<()> {
        let followed = |recorder: &Recorder<Chess>| {
            recorder.record().games.last().map(|game| (game.began, game.steps(), game.result.clone()))
        };
        let (before, at) = (followed(&self.recorder), self.recorder.last_at());
        self.recorder.try_write(edit::events(self.recorder.record(), &self.log, edit)?, at)?;
        if followed(&self.recorder) != before {
            self.watcher.edited(self.recorder.record().last_game());
        }
        Ok(())
    }
}

impl Handle for Local {
    fn health(&self) -> Health {
        let (gauge, glimpse) = (self.gauge.lock().clone(), self.glimpse.lock());
        let seeing = glimpse.frame.as_ref().map_or(Some("Waiting for the first picture"), |_| glimpse.sight.trouble);
        let rate = if glimpse.stopped.is_some() || gauge.trouble.is_some() { 0.0 } else { glimpse.rate };
        let trouble = glimpse.stopped.clone().or(gauge.trouble).or(seeing.map(String::from));
        Health { source: self.source.clone(), trouble, frames: gauge.frames, dropped: gauge.dropped, rate }
    }

    fn picture(&self) -> Result<Vec<u8>> {
        let (frame, sight) = {
            let glimpse = self.glimpse.lock();
            (glimpse.frame.clone().context("there is no picture yet")?, glimpse.sight.clone())
        };
        draw::aim(&frame.picture(), &sight, PICTURE_WIDTH)?.jpeg(75)
    }

    fn edit(&self, edit: Edit) -> Result<()> {
        let (answer, answered) = crossbeam_channel::bounded(1);
        self.errands
            .try_send(Errand { board: self.board, edit, answer })
            .ok()
            .context("the board is busy: try again")?;
        answered.recv_timeout(PATIENCE).context("the board is slow to answer: see whether the change was made")?
    }
}
