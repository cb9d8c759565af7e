//! `watch` against decoding alone.

use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use cpu_time::ProcessTime;
use serde_json::Value;

use super::trial::{Trial, number};
use crate::capture::{Capture, Captured, Source};
use crate::games::{Game, Reader, Settings};

/// Some hundreds of frames, so that the 99th percentile means something.
const WINDOW_TRIAL: Duration = Duration::from_secs(20);

/// Returns the seconds of CPU that watching adds to decoding, for each move that it logs.
pub fn run<G: Game>(source: &Path, out: &mut impl Write) -> Result<f64> {
    let mut capture = Capture::open(Source::named(Some(source), G::DEMO)?)?;
    ensure!(!capture.live, "a live source cannot be timed: name a video");
    let started = ProcessTime::now();
    let mut frames = 0.0;
    let mut last = None;
    while let Captured::Frame(frame) = capture.next()? {
        // A JPEG is decoded only when it is looked at.
        frame.image.brightness();
        frames += 1.0;
        last = Some(frame);
    }
    let (decoding, last) = (started.elapsed().as_secs_f64(), last.context("the video has no frames")?);
    let (folder, source) = (tempfile::tempdir()?, source.canonicalize().unwrap_or(source.into()));
    let stats = watched::<G>(folder.path(), &source)?;
    let [watching, squares, memory, first] =
        ["cpu_seconds", "squares_classified", "peak_megabytes", "first_news_seconds"].map(|name| number(&stats, name));
    writeln!(out, "{frames} frames of {}×{}, {:.0} s", last.size().x, last.size().y, last.at)?;
    for (name, stage) in stats["stages"].as_object().into_iter().flatten() {
        writeln!(
            out,
            "  {name:<11}{:>6.3} ms a frame{:>7} calls",
            1000.0 * number(stage, "seconds") / frames,
            stage["calls"].to_string()
        )?;
    }
    writeln!(out, "Decoding alone: {:.2} ms of CPU a frame", 1000.0 * decoding / frames)?;
    writeln!(
        out,
        "Watching: {:.2} ms of CPU a frame, {:.2} × decoding, start-up included",
        1000.0 * watching / frames,
        watching / decoding
    )?;
    writeln!(out, "{squares} squares classified, {:.3}% of 64 a frame", 100.0 * squares / (64.0 * frames))?;
    writeln!(out, "Start to first position: {first:.2} s, {:.0} × decoding a frame", first * frames / decoding)?;
    writeln!(out, "Peak memory: {memory:.0} MB")?;

    let (started, picture) = (Instant::now(), last.picture());
    let mut reader = G::reader(&Settings::default())?;
    if reader.describe(&picture, false).is_ok() {
        let seconds = started.elapsed().as_secs_f64();
        writeln!(
            out,
            "A first read of one picture: {seconds:.2} s, {:.0} × decoding a frame",
            seconds * frames / decoding
        )?;
    }
    for (what, seconds) in reader.timings(&picture)? {
        writeln!(out, "{what}: {:.2} ms, {:.1} × decoding a frame", 1000.0 * seconds, seconds * frames / decoding)?;
    }
    let log = std::fs::read_to_string(folder.path().join("log"))?;
    let count = |name| log.matches(&format!(r#"{{"event":"{name}""#)).count();
    let moves: usize = G::USUAL_PACE.events.iter().map(count).sum();
    writeln!(out, "Events logged as {}: {moves}", G::USUAL_PACE.events.join(" or "))?;
    Ok((watching - decoding) / moves.max(1) as f64)
}

fn watched<G: Game>(folder: &Path, source: &Path) -> Result<Value> {
    Trial::start(folder, &["watch", "--game", G::NAME, "--headless", "--no-hints", "--log", "log"], source)?.finished()
}

/// For a video in which this game is not to be seen.
pub fn without_game<G: Game>(source: &Path, out: &mut impl Write) -> Result<()> {
    let stats = watched::<G>(tempfile::tempdir()?.path(), source)?;
    let share = 100.0 * number(&stats, "cpu_seconds") / number(&stats, "source_seconds");
    Ok(writeln!(out, "With no board in view: {share:.1}% of a core, decoding and start-up included")?)
}

/// With hints on, in a window on this display.
pub fn window<G: Game>(source: &Path, out: &mut impl Write) -> Result<()> {
    let (folder, source) = (tempfile::tempdir()?, source.canonicalize().unwrap_or(source.into()));
    let trial = Trial::start(folder.path(), &["watch", "--game", G::NAME, "--realtime"], &source)?;
    std::thread::sleep(WINDOW_TRIAL);
    let stats = trial.interrupted()?;
    let lag =
        stats["window_lag_seconds"].as_f64().context("there is no display: set DISPLAY, or leave out --window")?;
    let frames = number(&stats, "frames") + number(&stats, "frames_dropped");
    let rate = frames / number(&stats, "source_seconds");
    Ok(writeln!(out, "Frame to window, 99th percentile: {:.0} ms, {:.2} frame times", 1000.0 * lag, lag * rate)?)
}
