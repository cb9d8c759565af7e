//! The threads that join capture, observer, journal and adviser. They are only wiring.

mod recorder;
mod threads;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use crossbeam_channel::{Sender, bounded};
use parking_lot::Mutex;
use serde::Serialize;

pub use self::recorder::Recorder;
use self::threads::Pace;
use crate::capture::Capture;
use crate::capture::pump::{self, Gauge};
use crate::games::view::Hints;
use crate::games::{BoxedAdviser, Game, Work};
use crate::vision::Frame;

pub struct Settings {
    /// Play a file at its own pace, dropping frames as a camera would.
    pub realtime: bool,
    /// Go on taking corrections after the source ends, until stopped.
    pub linger: bool,
    pub hints: bool,
    /// Set, from anywhere, to end cleanly.
    pub interrupted: Arc<AtomicBool>,
}

/// The latest from every thread, for the window.
pub struct Status<G: Game> {
    pub frame: Option<Frame>,
    pub sight: G::Sight,
    pub record: Arc<G::Record>,
    pub source_trouble: Option<String>,
    pub source_ended: bool,
    pub hint_trouble: Option<String>,
    /// Why the last correction was refused. It is given once.
    pub refusal: Option<String>,
}

/// A frame with all that is drawn on it, for video.
pub struct Shot<G: Game> {
    pub frame: Frame,
    pub sight: G::Sight,
    pub record: Arc<G::Record>,
    pub hints: Hints,
}

struct Shared<G: Game> {
    status: Mutex<Status<G>>,
    interrupted: Arc<AtomicBool>,
    stop: AtomicBool,
    hints: AtomicBool,
    gauge: Arc<Mutex<Gauge>>,
}

impl<G: Game> Shared<G> {
    /// With no new frame, the last one is shown again once the source has ended, as the record may still change.
    fn shot(&self, frame: Option<Frame>) -> Option<Shot<G>> {
        let status = self.status.lock();
        let frame = frame.or_else(|| self.gauge.lock().frame.clone().filter(|_| status.source_ended))?;
        let hints = if self.hints.load(Ordering::Relaxed) { Hints::On } else { Hints::Forbidden };
        Some(Shot { frame, sight: status.sight.clone(), record: status.record.clone(), hints })
    }

    fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed) || self.interrupted.load(Ordering::Relaxed)
    }
}

#[derive(Default, Serialize)]
pub struct Stats {
    pub frames: u64,
    pub frames_dropped: u64,
    pub source_seconds: f64,
    /// When the game first had anything to log.
    #[serde(skip)]
    pub first_news: Option<Instant>,
    #[serde(flatten)]
    pub work: Work,
}

pub struct Pipeline<G: Game> {
    shared: Arc<Shared<G>>,
    corrections: Sender<G::Correction>,
    observer: JoinHandle<(Stats, Result<()>)>,
    journal: JoinHandle<Result<()>>,
}

impl<G: Game> Pipeline<G> {
    pub fn start(
        capture: Capture,
        game: G::Observer,
        recorder: Recorder<G>,
        adviser: Option<BoxedAdviser<G>>,
        shots: Option<Sender<Shot<G>>>,
        settings: Settings,
    ) -> Self {
        let pace = Pace { linger: settings.linger, hurried: capture.live || settings.realtime };
        let (frames, gauge) = pump::start(capture, pace.hurried, Duration::ZERO);
        let shared = Arc::new(Shared {
            status: Mutex::new(Status {
                frame: None,
                sight: G::Sight::default(),
                record: Arc::new(recorder.record().clone()),
                source_trouble: None,
                source_ended: false,
                hint_trouble: None,
                refusal: None,
            }),
            interrupted: settings.interrupted,
            stop: false.into(),
            hints: settings.hints.into(),
            gauge,
        });
        let (events, corrections, questions, hints) = (bounded(256), bounded(16), bounded(1024), bounded(16));
        let [for_observer, for_journal, for_adviser] = [(); 3].map(|()| shared.clone());
        thread::spawn(move || {
            adviser.map(|adviser| threads::advise(adviser, questions.1, hints.0, pace.hurried, &for_adviser))
        });
        Self {
            observer: thread::spawn(move || {
                threads::observe(game, frames, &corrections.1, events.0, shots, pace, &for_observer)
            }),
            journal: thread::spawn(move || threads::journal(recorder, &events.1, questions.0, hints.1, &for_journal)),
            corrections: corrections.0,
            shared,
        }
    }

    pub fn status(&self) -> Status<G> {
        let Gauge { frame, trouble, .. } = self.shared.gauge.lock().clone();
        let mut status = self.shared.status.lock();
        Status {
            // A file that is read at full speed runs ahead of what has been made of it.
            frame: status.frame.clone().or(frame),
            sight: status.sight.clone(),
            record: status.record.clone(),
            source_trouble: trouble,
            source_ended: status.source_ended,
            hint_trouble: status.hint_trouble.clone(),
            refusal: status.refusal.take(),
        }
    }

    /// When the newest frame came.
    pub fn newest(&self) -> Option<Instant> {
        self.shared.gauge.lock().came
    }

    pub fn correct(&self, correction: G::Correction) {
        if self.corrections.try_send(correction).is_err() {
            self.shared.status.lock().refusal = Some("Too many corrections at once: try again".into());
        }
    }

    pub fn set_hints(&self, wanted: bool) {
        self.shared.hints.store(wanted, Ordering::Relaxed);
    }

    pub fn is_running(&self) -> bool {
        !self.observer.is_finished() && !self.journal.is_finished()
    }

    pub fn stop(&self) {
        self.shared.stop.store(true, Ordering::Relaxed);
    }

    /// Waits until all that was seen is on disk.
    pub fn wait(self) -> (Stats, Result<()>) {
        let crashed = || Err(anyhow!("Kibitz failed inside: the log is intact, so go on with the same --log"));
        let (mut stats, observed) = self.observer.join().unwrap_or_else(|_| (Stats::default(), crashed()));
        let recorded = self.journal.join().unwrap_or_else(|_| crashed());
        stats.frames_dropped = self.shared.gauge.lock().dropped;
        (stats, recorded.and(observed))
    }
}
