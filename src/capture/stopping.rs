//! Stops a GStreamer pipeline without the risk of waiting for ever.

use std::time::Duration;

use gstreamer::prelude::*;
use gstreamer::{Pipeline, State};

/// A sound pipeline stops far sooner, even on a busy computer.
const STOPPING: Duration = Duration::from_secs(5);

/// False if it has not stopped. Stopping has no timeout and hangs if any element does, so it has a thread that we can
/// abandon.
#[must_use]
pub fn stop_pipeline(pipeline: &Pipeline) -> bool {
    let (pipeline, (sender, outcome)) = (pipeline.clone(), crossbeam_channel::bounded(1));
    // A thread that cannot start drops the sender, which is reported as any other failure is.
    let _ = std::thread::Builder::new().spawn(move || {
        let stopped = pipeline.set_state(State::Null);
        // Some sources let go only when they are freed, which must not be left to this thread.
        drop(pipeline);
        sender.send(stopped).unwrap_or_default();
    });
    matches!(outcome.recv_timeout(STOPPING), Ok(Ok(_)))
}
