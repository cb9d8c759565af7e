//! Makes the standard clip from the demo: a move every five seconds, with a webcam's noise in every frame.

use std::path::Path;

use anyhow::Result;

use crate::capture::{Capture, Captured, Source};
use crate::games::chess::Chess;
use crate::games::chess::follow::event::Event;
use crate::games::chess::follow::watch::Watcher;
use crate::games::{Game, Observer, Settings};
use crate::outlets::video::{Encoder, Target};
use crate::vision::Picture;

const SECONDS_A_MOVE: f64 = 5.0;
/// Seconds after a move is seen by which the demo's hand has left.
const HAND_GONE: f64 = 0.25;
/// Seconds by which each move is put off besides, so that the start position is seen first.
const LEAD_IN: f64 = 1.0;
/// In grey levels: like a webcam's in a lit room.
const NOISE: u8 = 7;
/// Each frame takes its noise from one store of so many bytes, starting anywhere in so many of the first.
const NOISE_BYTES: usize = 4_000_000;
const NOISE_STARTS: usize = 1_000_000;

pub fn write(path: &Path, frame_rate: u64, seconds: f64) -> Result<()> {
    let mut capture = Capture::open(Source::named(Some("demo".as_ref()), Chess::DEMO)?)?;
    let mut watcher = Watcher::open(&Settings::default())?;
    let mut encoder = Encoder::open(&Target::named(path)?, frame_rate)?;
    let mut random = fastrand::Rng::with_seed(1);
    let noise = Vec::from_iter((0..NOISE_BYTES).map(|_| random.u8(..NOISE)));
    let mut frames = 0;
    let mut moves = 0.0;
    // The demo is quicker than a game, so it is paused after each move.
    let mut pause_at = None;
    let mut paused_for = 0.0;
    while let Captured::Frame(frame) = capture.next()?
        && (frames as f64) < seconds * frame_rate as f64
    {
        if watcher.observe(&frame)?.iter().any(|event| matches!(event, Event::Move { .. })) {
            moves += 1.0;
            pause_at = Some(frame.at + HAND_GONE);
        }
        if pause_at.take_if(|at| frame.at >= *at).is_some() {
            paused_for = f64::max(paused_for, moves * SECONDS_A_MOVE + LEAD_IN - frame.at);
        }
        while frames as f64 <= (frame.at + paused_for).min(seconds) * frame_rate as f64 {
            let picture = frame.picture();
            let grain = &noise[random.usize(..NOISE_STARTS)..];
            let bgr = picture.bgr.iter().zip(grain).map(|(value, grain)| value.saturating_add(*grain)).collect();
            encoder.show(&Picture { bgr, ..*picture }, frames as f64 / frame_rate as f64, true)?;
            frames += 1;
        }
    }
    encoder.finish()
}
