//! A thread that draws frames from a source.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use anyhow::Result;
use crossbeam_channel::{Receiver, Sender};
use parking_lot::Mutex;

use super::{Capture, Captured};
use crate::vision::Frame;

#[derive(Clone, Default)]
pub struct Gauge {
    pub frame: Option<Frame>,
    pub came: Option<Instant>,
    pub trouble: Option<String>,
    pub frames: u64,
    pub dropped: u64,
}

/// Frames that may wait before the oldest is dropped: enough to ride out the reading of a move.
const BACKLOG: usize = 4;

/// When `hurried`, a file plays at its own pace and frames that wait too long are dropped. The thread is never
/// joined, as a dead camera must not hold up the end: it stops when the gauge is dropped.
pub fn start(capture: Capture, hurried: bool, after: Duration) -> (Receiver<Result<Frame>>, Arc<Mutex<Gauge>>) {
    let ((sender, frames), gauge) = (crossbeam_channel::bounded(BACKLOG), Arc::default());
    let (overflow, weak) = (hurried.then(|| frames.clone()), Arc::downgrade(&gauge));
    std::thread::spawn(move || {
        std::thread::sleep(after);
        run(capture, &sender, overflow.as_ref(), &weak)
    });
    (frames, gauge)
}

fn run(
    mut capture: Capture,
    frames: &Sender<Result<Frame>>,
    overflow: Option<&Receiver<Result<Frame>>>,
    gauge: &Weak<Mutex<Gauge>>,
) -> Option<()> {
    let mut clock: Option<(Instant, f64)> = None;
    loop {
        let frame = match capture.next() {
            Ok(Captured::Frame(frame)) => Ok(frame),
            Ok(Captured::Interrupted(trouble)) => {
                if gauge.upgrade()?.lock().trouble.replace(format!("No picture: {trouble}")).is_none() {
                    eprintln!("Trying again: {trouble}");
                }
                continue;
            }
            Ok(Captured::End) => return None,
            Err(error) => Err(error),
        };
        if let (Ok(frame), Some(_), false) = (&frame, overflow, capture.live) {
            let (started, first) = *clock.get_or_insert((Instant::now(), frame.at));
            std::thread::sleep(Duration::from_secs_f64((frame.at - first).max(0.0)).saturating_sub(started.elapsed()));
        }
        let has_dropped = overflow.is_some_and(|waiting| waiting.is_full() && waiting.try_recv().is_ok());
        let Ok(frame) = frame else { return frames.send(frame).ok() };
        let before = {
            let gauge = gauge.upgrade()?;
            let mut gauge = gauge.lock();
            (gauge.frame, gauge.frames, gauge.dropped) =
                (Some(frame.clone()), gauge.frames + 1, gauge.dropped + u64::from(has_dropped));
            gauge.came = Some(Instant::now());
            gauge.trouble.take()
        };
        before.iter().for_each(|_| eprintln!("{} is back", capture.source()));
        frames.send(Ok(frame)).ok()?;
    }
}
