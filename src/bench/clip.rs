//! Makes a game's standard clip from its demo: at a person's pace, with a webcam's size and noise.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use crate::capture::{Capture, Captured, Source};
use crate::games::{Game, Observer, Settings};
use crate::outlets::video::{Encoder, SIZE, Target};
use crate::vision::Picture;

/// Seconds after a move is seen by which the demo's hand has left.
const HAND_GONE: f64 = 0.25;
/// Seconds by which each move is put off besides, so that the table is seen first.
const LEAD_IN: f64 = 1.0;
/// In grey levels: like a webcam's in a lit room.
const NOISE: u8 = 7;
/// Each frame takes its noise from one store of so many bytes, starting anywhere in so many of the first.
const NOISE_BYTES: usize = 4_000_000;
const NOISE_STARTS: usize = 1_000_000;
/// As webcams and phone apps have it.
const MJPEG_QUALITY: i32 = 80;

#[derive(Clone, Copy)]
pub struct Clip {
    pub frame_rate: u64,
    /// It is shorter if the demo ends first.
    pub seconds: f64,
    /// At zero, the demo is not paused.
    pub seconds_a_move: f64,
}

impl Clip {
    /// A webcam's frame rate, and time for the 33 plies of the longest demo.
    pub fn standard<G: Game>() -> Self {
        Self { frame_rate: 30, seconds: 165.0, seconds_a_move: G::USUAL_PACE.seconds }
    }

    /// Hands each picture to `show` with its time. Returns the event of each move, with the time at which it shows.
    pub fn play<G: Game>(self, mut show: impl FnMut(Picture, f64) -> Result<()>) -> Result<Vec<(Value, f64)>> {
        tracing::info!("Making a clip of {}", G::NAME);
        let mut capture = Capture::open(Source::named(Some("demo".as_ref()), G::DEMO)?)?;
        let mut observer = G::observer(&Settings::default())?;
        G::resume(&mut observer, &Default::default())?;
        let mut random = fastrand::Rng::with_seed(1);
        let noise = Vec::from_iter((0..NOISE_BYTES).map(|_| random.u8(..NOISE)));
        let (rate, mut frames) = (self.frame_rate as f64, 0.0);
        let mut moves = Vec::new();
        // The demo is quicker than a game, so it is paused after each move.
        let mut pause_at = None;
        let mut paused_for = 0.0;
        while let Captured::Frame(frame) = capture.next()?
            && frames < self.seconds * rate
        {
            for event in observer.observe(&frame)?.iter().map(|event| json!(event)) {
                if G::USUAL_PACE.events.iter().any(|&name| event["event"] == name) {
                    moves.push((event, frame.at + paused_for));
                    pause_at = Some(frame.at + HAND_GONE);
                }
            }
            if pause_at.take_if(|at| frame.at >= *at).is_some() {
                paused_for = f64::max(paused_for, moves.len() as f64 * self.seconds_a_move + LEAD_IN - frame.at);
            }
            let picture = frame.picture().resized(SIZE.0, SIZE.1)?;
            while frames <= (frame.at + paused_for).min(self.seconds) * rate {
                let grain = &noise[random.usize(..NOISE_STARTS)..];
                let bgr = picture.bgr.iter().zip(grain).map(|(value, grain)| value.saturating_add(*grain)).collect();
                show(Picture { bgr, ..picture }, frames / rate)?;
                frames += 1.0;
            }
        }
        Ok(moves)
    }

    pub fn write_h264<G: Game>(self, path: &Path) -> Result<()> {
        let mut encoder = Encoder::open(&Target::named(path)?, self.frame_rate)?;
        self.play::<G>(|picture, at| encoder.show(&picture, at, true))?;
        encoder.finish()
    }

    /// As it comes over HTTP. It holds no times, so it plays at 30 frames a second.
    pub fn write_mjpeg<G: Game>(self, path: &Path) -> Result<()> {
        let mut file = BufWriter::new(File::create(path)?);
        self.play::<G>(|picture, _| {
            let jpeg = picture.jpeg(MJPEG_QUALITY)?;
            write!(file, "--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n", jpeg.len())?;
            file.write_all(&jpeg)?;
            Ok(file.write_all(b"\r\n")?)
        })?;
        Ok(file.flush()?)
    }
}
