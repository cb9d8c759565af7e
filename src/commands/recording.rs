//! What every command that writes a log does first.

use anyhow::Result;
use keepawake::KeepAwake;

use crate::system::{interrupt, terminal};

/// From here on, Ctrl-C ends the command cleanly, and output never holds it up.
pub fn prepare() -> Result<()> {
    interrupt::listen()?;
    terminal::never_wait()
}

/// Until it is dropped.
pub fn stay_awake() -> Option<KeepAwake> {
    let request = keepawake::Builder::default().idle(true).reason("Recording a game").app_name("Kibitz").create();
    request
        .inspect_err(|_| tracing::warn!("Kibitz cannot keep this computer awake: turn off sleep for long games"))
        .ok()
}
