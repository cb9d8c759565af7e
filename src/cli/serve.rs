use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use serde_json::json;

use crate::tournament::{self, plan};

#[derive(clap::Args)]
pub struct Arguments {
    /// The event file
    #[arg(value_name = "EVENT.toml", default_value = "event.toml")]
    event: PathBuf,
    /// Write a commented event file, and stop
    #[arg(long, conflicts_with_all = ["machine", "stats"])]
    init: bool,
    /// Follow only the boards of this machine, and send them through the broker
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// On exit, write each board's frames and dropped frames as JSON
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
}

pub fn run(Arguments { event, init, machine, stats }: &Arguments) -> Result<()> {
    if *init {
        let written = File::create_new(event).and_then(|mut file| file.write_all(plan::EXAMPLE.as_bytes()));
        written.map_err(|cause| anyhow!("cannot write {} ({cause}): name another file", event.display()))?;
        eprintln!("Wrote {0}. Edit it, then run: kibitz serve {0}", event.display());
        return Ok(());
    }
    super::ensure_distinct(&[Some(event), stats.as_deref()])?;
    let interrupted = super::interruption()?;
    let running =
        machine.as_ref().map_or_else(|| tournament::start(event), |name| tournament::start_machine(event, name))?;
    match &running.pages {
        Some((public, operator)) => writeln!(std::io::stdout(), "Pages: {public}\nOperator: {operator}")?,
        None => eprintln!("Following {} of the boards", running.boards.len()),
    }
    let _awake = super::stay_awake();
    interrupted.recv()?;
    let Some(path) = stats else { return Ok(()) };
    let healths = running.boards.iter().map(|(board, handle)| (board, handle.health()));
    let boards = healths
        .map(|(board, health)| json!({"board": board, "frames": health.frames, "frames_dropped": health.dropped}));
    super::stats::write(path, json!({"boards": Vec::from_iter(boards)}))
}
