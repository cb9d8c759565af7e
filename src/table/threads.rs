//! What each thread does. Each ends when the channel that feeds it closes.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::Result;
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, never, select, select_biased};

use super::{BoxedAdviser, Recorder, Shared, Shot, Stats};
use crate::games::{Game, Observer};
use crate::vision::Frame;

const POLL: Duration = Duration::from_millis(100);
/// Seconds for which a trouble must last before it is printed.
const LASTING_TROUBLE: f64 = 2.0;

/// Events, and their time in the source.
type Batch<G> = (Vec<<G as Game>::Event>, f64);

#[derive(Clone, Copy)]
pub struct Pace {
    pub linger: bool,
    /// Frames may be dropped.
    pub hurried: bool,
}

pub fn observe<G: Game>(
    mut game: G::Observer,
    mut frames: Receiver<Result<Frame>>,
    corrections: &Receiver<G::Correction>,
    events: Sender<Batch<G>>,
    shots: Option<Sender<Shot<G>>>,
    Pace { linger, hurried }: Pace,
    shared: &Shared<G>,
) -> (Stats, Result<()>) {
    let (mut count, mut at, mut outcome) = (0, 0.0, Ok(()));
    let (mut troubles, mut first_news) = (TroublePrinter::default(), None);
    loop {
        let (mut ended, mut seen) = (false, None);
        let step = select_biased! {
            recv(corrections) -> correction => Ok(correction.map_or(Ok(Vec::new()), |c| game.correct(c)).unwrap_or_else(|refusal| {
                shared.status.lock().refusal = Some(refusal.to_string());
                Vec::new()
            })),
            recv(frames) -> frame => match frame {
                Ok(frame) => frame.and_then(|frame| {
                    (count, at) = (count + 1, frame.at);
                    game.observe(seen.insert(frame))
                }),
                Err(_) => {
                    (ended, frames) = (true, never());
                    game.finish()
                }
            },
            default(POLL) => Ok(Vec::new()),
        };
        let mut batch = step.unwrap_or_else(|error| {
            outcome = Err(error);
            Vec::new()
        });
        let last = outcome.is_err() || shared.is_stopped() || ended && !linger;
        if last {
            batch.extend(game.finish().unwrap_or_default());
        }
        first_news = first_news.or((!batch.is_empty()).then(Instant::now));
        let sight = game.sight();
        troubles.note(G::Observer::trouble(&sight).filter(|_| count > 0), at, last);
        let mut status = shared.status.lock();
        (status.sight, status.source_ended) = (sight, status.source_ended || ended);
        status.frame = seen.clone().filter(|_| !hurried).or(status.frame.take());
        drop(status);
        if let Some((shots, shot)) = shots.as_ref().and_then(|shots| Some((shots, shared.shot(seen)?))) {
            // Video that fails or falls behind must not stop the recording.
            let _ = if hurried { shots.try_send(shot).ok() } else { shots.send(shot).ok() };
        }
        if !batch.is_empty() && events.send((batch, at)).is_err() || last {
            return (
                Stats { frames: count, frames_dropped: 0, source_seconds: at, first_news, work: game.work() },
                outcome,
            );
        }
    }
}

#[derive(Default)]
struct TroublePrinter {
    current: Option<String>,
    since: f64,
    printed: Option<String>,
}

impl TroublePrinter {
    fn note(&mut self, trouble: Option<&str>, at: f64, last: bool) {
        if trouble != self.current.as_deref() {
            (self.current, self.since) = (trouble.map(String::from), at);
        }
        if self.current != self.printed && (last || at - self.since >= LASTING_TROUBLE) {
            self.current.iter().for_each(|trouble| eprintln!("{trouble}"));
            self.printed = self.current.clone();
        }
    }
}

pub fn journal<G: Game>(
    mut recorder: Recorder<G>,
    events: &Receiver<Batch<G>>,
    questions: Sender<Arc<G::Record>>,
    hints: Receiver<G::Event>,
    shared: &Shared<G>,
) -> Result<()> {
    let mut now = recorder.last_at();
    let mut write = |batch: Vec<G::Event>, at: f64| -> Result<Option<Arc<G::Record>>> {
        let news = recorder.write(batch, at).inspect_err(|_| shared.stop.store(true, Ordering::Relaxed))?;
        let record = news.then(|| Arc::new(recorder.record().clone()));
        record.iter().for_each(|record| shared.status.lock().record = record.clone());
        Ok(record)
    };
    // A full or missing adviser costs a hint, never a move.
    let ask = |record| questions.try_send(record).unwrap_or_default();
    ask(shared.status.lock().record.clone());
    let mut awaited_hints = hints.clone();
    loop {
        select! {
            recv(events) -> batch => {
                let Ok((batch, at)) = batch else { break };
                now = at;
                write(batch, at)?.into_iter().for_each(ask);
            }
            recv(awaited_hints) -> hint => match hint {
                Ok(hint) => drop(write(vec![hint], now)?),
                Err(_) => awaited_hints = never(),
            },
        }
    }
    drop(questions);
    hints.iter().try_for_each(|hint| write(vec![hint], now).map(drop))
}

/// When `hurried`, only the newest position is worth advising on.
pub fn advise<G: Game>(
    mut adviser: BoxedAdviser<G>,
    questions: Receiver<Arc<G::Record>>,
    hints: Sender<G::Event>,
    hurried: bool,
    shared: &Shared<G>,
) {
    let mut record = None;
    while !shared.is_stopped() {
        match questions.recv_timeout(POLL) {
            Ok(next) if hurried => record = questions.try_iter().last().or(Some(next)),
            Ok(next) => record = Some(next),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        match record.take_if(|_| shared.hints.load(Ordering::Relaxed)).map(|record| adviser.advise(&record)) {
            Some(Ok(Some(hint))) => hints.send(hint).unwrap_or_default(),
            Some(Err(trouble)) => {
                eprintln!("{trouble}");
                shared.status.lock().hint_trouble = Some(trouble.to_string());
                return;
            }
            _ => {}
        }
    }
}
