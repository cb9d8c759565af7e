//! `kibitz calibrate`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};

use super::options::Known;
use super::see::photo::calibration::{Calibration, MOST_VIEWS, View};
use super::see::photo::{BoardReader, Given};
use crate::capture::{Capture, Captured, Source};

/// Seconds between the frames of a video that are tried, and after which no more are.
const FRAME_INTERVAL: f64 = 1.0;
const WATCHED: f64 = 4.5;
const VIEWS_OF_A_VIDEO: usize = 2;

#[derive(clap::Args)]
pub struct Arguments {
    /// Photos of the start position, or a camera or video that shows it
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// The file to write, for --calibration
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    known: Known,
    /// A net of your own, in place of the built-in one of its kind; may be given twice
    #[arg(long, value_name = "FILE")]
    model: Vec<PathBuf>,
    /// Only chess sets need learning
    #[arg(long, value_parser = ["chess"], ignore_case = true, hide = true)]
    game: Option<String>,
}

pub fn run(arguments: &Arguments, demo: &[u8]) -> Result<()> {
    let out = &arguments.out;
    let replaceable = out.metadata().is_err() || out.metadata()?.len() == 0 || Calibration::open(out).is_ok();
    ensure!(replaceable, "{} exists and is not a learnt set: name another file with --out", out.display());
    let reader = BoardReader::open(&arguments.model, None)?;
    let given = Given { corners: arguments.known.pinned.corners, white_side: arguments.known.white_side };
    let mut views = Vec::new();
    for source in &arguments.sources {
        collect(&reader, Source::named(Some(source), demo)?, given, &mut views)?;
    }
    let (count, json) = (views.len(), Calibration { views }.json()?);
    std::fs::write(out, json).map_err(|cause| anyhow!("cannot write {} ({cause}): check --out", out.display()))?;
    let pictures = if count == 1 { "one picture".into() } else { format!("{count} pictures") };
    Ok(writeln!(std::io::stdout(), "Learnt the set from {pictures}. Use it with --calibration {}", out.display())?)
}

/// Every photo must show the start position. In a video a hand may be in the way, so one good frame will do.
fn collect(reader: &BoardReader, source: Source, given: Given, views: &mut Vec<View>) -> Result<()> {
    let mut capture = Capture::open(source)?;
    // A camera needs a moment to find its exposure.
    let (before, mut due, mut refusal) = (views.len(), if capture.live { FRAME_INTERVAL } else { 0.0 }, None);
    while let Captured::Frame(frame) = capture.next()? {
        if !frame.settled && frame.at < due {
            continue;
        }
        ensure!(views.len() < MOST_VIEWS, "a set is learnt from at most {MOST_VIEWS} pictures: name fewer");
        match reader.start_view(frame.picture(), given) {
            Ok(view) => views.push(view),
            Err(error) if frame.settled => return Err(error.context(capture.source().to_string())),
            Err(error) => refusal = refusal.or(Some(error)),
        }
        due = frame.at + FRAME_INTERVAL;
        if !frame.settled && (due > WATCHED || views.len() == MOST_VIEWS.min(before + VIEWS_OF_A_VIDEO)) {
            break;
        }
    }
    let refusal = refusal.unwrap_or_else(|| anyhow!("it stopped before a picture was taken: check the camera"));
    (views.len() > before).then_some(()).ok_or(refusal).with_context(|| capture.source().to_string())
}
