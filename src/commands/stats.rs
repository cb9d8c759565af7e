//! `--stats`.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

/// Adds what the process has cost so far.
pub fn write(path: &Path, mut stats: Value) -> Result<()> {
    stats["cpu_seconds"] = json!(cpu_time::ProcessTime::now().as_duration().as_secs_f64());
    stats["peak_megabytes"] = json!(peak_kilobytes().map(|kilobytes| kilobytes * 1024 / 1_000_000));
    std::fs::write(path, serde_json::to_string_pretty(&stats)?)
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Only Linux reports it this way.
fn peak_kilobytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}
