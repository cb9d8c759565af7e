//! The thread that gives frames and corrections to the observer, and replaces an observer that fails.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use crossbeam_channel::{Receiver, Sender, never, select_biased};
use serde::Serialize;

use super::complaint::Complaint;
use super::frame_filter::FrameFilter;
use super::journalling::Message;
use super::status::{OBSERVER, Shared};
use crate::capture::pump::{Frames, Pace};
use crate::games::view::Hints;
use crate::games::{Game, Observer, Settings, Work};
use crate::system::retry::{Backoff, caught};
use crate::vision::Frame;
use crate::vision::thinning::Thinning;

/// While no frames come. A hall may have a hundred tables that wait so.
const POLL: Duration = Duration::from_millis(250);
/// While a recording waits for an opponent.
const POLL_WHILE_WAITING: Duration = Duration::from_millis(10);
/// Seconds between reports to the journal while nothing is seen. A move settles up to this much late.
const REPORT_INTERVAL: f64 = 0.25;
/// Over which the frame rate is averaged.
const RATE_INTERVAL: Duration = Duration::from_secs(2);
/// Between the pictures that video gets while work is being shed.
const SLOWED_VIDEO_INTERVAL: Duration = Duration::from_millis(500);
/// A recording is given up after so many failures in a row, as waiting will not change its frames.
const MOST_FAILURES_ON_A_RECORDING: u32 = 10;

/// A source of frames, and the observer that they go to.
pub struct Camera<G: Game> {
    pub frames: Frames,
    pub observer: G::Observer,
    /// For a new observer, should this one fail.
    pub settings: Settings<G::WatchOptions>,
    /// Seconds into the source at which its frames begin.
    pub resume_at: f64,
    /// Go on taking corrections after the source ends, until stopped.
    pub lingers: bool,
    /// Observe in the pool of threads that all tables share, so that no more are at work than there are cores.
    pub shares_cores: bool,
    pub shots: Option<Sender<Shot<G>>>,
}

/// A frame with all that is drawn on it, for video.
pub struct Shot<G: Game> {
    pub frame: Frame,
    pub sight: G::Sight,
    pub record: Arc<G::Record>,
    pub hints: Hints,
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

pub struct Correcting<G: Game> {
    pub correction: G::Correction,
    pub revision: Option<u64>,
    pub answer: Sender<Result<()>>,
}

pub struct Observing<G: Game> {
    camera: Camera<G>,
    filter: FrameFilter<G>,
    thinning: Thinning,
    /// The observer has failed, and is not to be used again.
    is_broken: bool,
    backoff: Backoff,
    /// Of the record that the observer last took up.
    generation: u64,
    journal: Sender<Message<G>>,
    shared: Arc<Shared<G>>,
    stats: Stats,
    last_frame_came: Instant,
    last_shot_sent: Instant,
    reported_seconds: f64,
    /// When the frame rate was last worked out, and the count of frames then.
    counted: (Instant, u64),
    complaint: Complaint,
    outcome: Result<()>,
}

impl<G: Game> Observing<G> {
    pub fn new(mut camera: Camera<G>, journal: Sender<Message<G>>, shared: Arc<Shared<G>>) -> Self {
        G::forget_start(&mut camera.settings.options);
        Self {
            stats: Stats { source_seconds: camera.resume_at, ..Stats::default() },
            filter: FrameFilter::new(shared.clone(), camera.frames.status.clone()),
            thinning: Thinning::default(),
            camera,
            is_broken: false,
            backoff: Backoff::default(),
            generation: 0,
            journal,
            last_frame_came: Instant::now(),
            last_shot_sent: Instant::now(),
            reported_seconds: f64::MIN,
            counted: (Instant::now(), 0),
            complaint: Complaint::new(shared.notices.prefix()),
            outcome: Ok(()),
            shared,
        }
    }

    /// Returns once the source has ended or the table is stopped. An error says why the source ended early.
    pub fn run(mut self, corrections: &Receiver<Correcting<G>>) -> (Stats, Result<()>) {
        let no_frames = never();
        while !self.shared.is_stopped() && (self.camera.lingers || !self.has_ended() || self.is_waiting()) {
            self.take_up_record();
            let is_waiting = self.is_waiting();
            let can_observe =
                !self.is_broken && !is_waiting && !self.has_ended() && !self.shared.recorded.lock().is_full;
            let frames = if can_observe { &self.camera.frames.queue } else { &no_frames };
            let mut seen = None;
            select_biased! {
                recv(corrections) -> correcting => match correcting {
                    Ok(correcting) => self.correct(correcting),
                    Err(_) => break,
                },
                recv(frames) -> frame => match frame {
                    Ok(Ok(frame)) if self.filter.passes(&frame) => self.observe(seen.insert(frame)),
                    Ok(Ok(_)) => self.idle(),
                    Ok(Err(failure)) => self.end(Err(failure)),
                    Err(_) => self.end(Ok(())),
                },
                default(if is_waiting { POLL_WHILE_WAITING } else { POLL }) => self.idle(),
            }
            self.filter.judge_load();
            self.share(seen);
        }
        if !self.has_ended() {
            self.step(Observer::finish);
        }
        self.complaint.print();
        self.stats.work = self.camera.observer.work();
        (self.stats, self.outcome)
    }

    fn has_ended(&self) -> bool {
        self.shared.observed.lock().end.is_some()
    }

    /// A camera never waits.
    fn is_waiting(&self) -> bool {
        let may_wait = self.camera.frames.pace == Pace::EveryFrame || self.has_ended();
        may_wait && !self.is_broken && self.camera.observer.is_waiting()
    }

    fn idle(&mut self) {
        let is_live = self.camera.frames.pace == Pace::RealTime && !self.has_ended();
        let seconds = if is_live { self.last_frame_came.elapsed().as_secs_f64() } else { 0.0 };
        if self.is_broken { self.report(Vec::new()) } else { self.step(|observer| observer.idle(seconds)) }
    }

    /// Goes on from the journal's record, if a repair has changed it or the observer has failed.
    fn take_up_record(&mut self) {
        let recorded = self.shared.recorded.lock();
        let may_wait = self.is_broken && self.camera.frames.pace == Pace::RealTime;
        if recorded.generation == self.generation || may_wait && !self.backoff.is_due() {
            return;
        }
        self.generation = recorded.generation;
        let record = recorded.record.clone();
        drop(recorded);
        if std::mem::take(&mut self.is_broken) {
            match caught(|| G::observer(&self.camera.settings)) {
                Ok(observer) => self.camera.observer = observer,
                Err(failure) => return self.fail(failure),
            }
            self.step(|observer| G::resume(observer, &record));
        } else {
            self.step(|observer| G::follow_again(observer, &record));
        }
    }

    fn observe(&mut self, frame: &Frame) {
        self.stats.frames += 1;
        self.stats.source_seconds = frame.at;
        self.last_frame_came = Instant::now();
        let Some(frame) = &self.thinning.thin(frame) else { return };
        if self.camera.shares_cores {
            self.step(|observer| rayon::scope(|_| observer.observe(frame)));
        } else {
            self.step(|observer| observer.observe(frame));
        }
        self.filter.note_work(self.last_frame_came.elapsed());
        if !self.is_broken && self.backoff.failures() > 0 {
            self.backoff = Backoff::default();
            self.shared.notices.set(OBSERVER, None);
        }
    }

    fn step(&mut self, work: impl FnOnce(&mut G::Observer) -> Result<Vec<G::Event>>) {
        if self.is_broken {
            return;
        }
        match caught(|| Ok((work(&mut self.camera.observer)?, self.camera.observer.sight()))) {
            Ok((events, sight)) => {
                self.shared.observed.lock().sight = sight;
                self.report(events);
            }
            Err(failure) => self.fail(failure),
        }
    }

    fn fail(&mut self, failure: anyhow::Error) {
        self.shared.notices.set(OBSERVER, [format!("The picture cannot be read ({failure:#}). Kibitz keeps trying")]);
        self.is_broken = true;
        self.journal.send(Message::ObserverFailed).unwrap_or_default();
        let outcome = Err(failure);
        self.backoff.note(&outcome);
        if self.camera.frames.pace == Pace::EveryFrame && self.backoff.failures() >= MOST_FAILURES_ON_A_RECORDING {
            self.end(outcome);
        }
    }

    fn correct(&mut self, Correcting { correction, revision, answer }: Correcting<G>) {
        match self.events_of(correction) {
            Ok(events) => {
                let message = Message::Corrected { events, revision, generation: self.generation, answer };
                self.journal.send(message).unwrap_or_default();
            }
            Err(refusal) => answer.send(Err(refusal)).unwrap_or_default(),
        }
    }

    fn events_of(&mut self, correction: G::Correction) -> Result<Vec<G::Event>> {
        let mut outcome = Err(anyhow!("the picture cannot be read just now: try again"));
        self.step(|observer| {
            outcome = observer.correct(correction);
            Ok(Vec::new())
        });
        outcome
    }

    fn end(&mut self, outcome: Result<()>) {
        self.step(Observer::finish);
        let why = outcome.as_ref().map_or_else(|failure| format!("{failure:#}"), |()| "The recording has ended".into());
        if outcome.is_err() && self.camera.lingers {
            tracing::warn!("{}{why}", self.shared.notices.prefix());
        }
        self.shared.observed.lock().end = Some(why);
        self.outcome = outcome;
    }

    fn report(&mut self, events: Vec<G::Event>) {
        let at = self.stats.source_seconds;
        let goes_by_the_clock = self.camera.frames.pace == Pace::RealTime || self.has_ended();
        let seconds = at + if goes_by_the_clock { self.last_frame_came.elapsed().as_secs_f64() } else { 0.0 };
        if events.is_empty() && (seconds - self.reported_seconds).abs() < REPORT_INTERVAL {
            return;
        }
        if !events.is_empty() {
            self.stats.first_news.get_or_insert_with(Instant::now);
        }
        self.reported_seconds = seconds;
        self.journal.send(Message::Observed { events, at, seconds, generation: self.generation }).unwrap_or_default();
    }

    fn share(&mut self, seen: Option<Frame>) {
        let mut observed = self.shared.observed.lock();
        if self.counted.0.elapsed() >= RATE_INTERVAL {
            let frames = self.stats.frames - self.counted.1;
            observed.frames_a_second = frames as f64 / self.counted.0.elapsed().as_secs_f64();
            self.counted = (Instant::now(), self.stats.frames);
        }
        if seen.is_some() {
            observed.frame = seen.clone();
            self.complaint.note(G::Observer::trouble(&observed.sight), self.stats.source_seconds);
        }
        // Once the source has ended, its last frame is shown again, as the record may still change.
        let frame = seen.or_else(|| observed.frame.clone().filter(|_| observed.end.is_some()));
        let (Some(frame), Some(shots)) = (frame, &self.camera.shots) else { return };
        if self.shared.is_shedding.load(Ordering::Relaxed) && self.last_shot_sent.elapsed() < SLOWED_VIDEO_INTERVAL {
            return;
        }
        self.last_shot_sent = Instant::now();
        let sight = observed.sight.clone();
        drop(observed);
        let hints = if self.shared.wants_hints.load(Ordering::Relaxed) { Hints::On } else { Hints::Forbidden };
        let shot = Shot { frame, sight, record: self.shared.record(), hints };
        // Video that fails or falls behind must not stop the recording.
        match self.camera.frames.pace {
            Pace::RealTime => shots.try_send(shot).unwrap_or_default(),
            Pace::EveryFrame => shots.send(shot).unwrap_or_default(),
        }
    }
}
