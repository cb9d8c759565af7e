//! Draws each shot of a table, holds it back for the delay, and hands it to the pages and the encoder.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::encoder::{Encoder, SIZE, Target};
use super::spool::Spool;
use crate::canvas::{Canvas, stage};
use crate::capture::pump::Pace;
use crate::games::Game;
use crate::games::view::{Scene, View};
use crate::outlets::show::Published;
use crate::system::notices::Notices;
use crate::system::retry::caught;
use crate::table::{Shot, pictures};
use crate::vision::{Picture, photo};

const FRAME_RATE: u64 = 30;
/// Seconds between the pictures that are made into JPEGs: every second frame of a webcam, to halve their cost.
const JPEG_INTERVAL: f64 = 0.06;
/// Of JPEGs for the pages, and of those that are encoded again after the delay.
const QUALITY: i32 = 80;
const QUALITY_FOR_ENCODING: i32 = 90;
const RECONNECTING: Duration = Duration::from_secs(3);
/// With no new shot, the last is sent again this often, so that a stream stays up.
const REPEATING: Duration = Duration::from_millis(200);
/// The grey that goes out until the first picture has waited out the delay.
const BLANK: u8 = 18;

/// It outlives a change of game or camera.
pub struct VideoOutput {
    published: Option<Arc<Published>>,
    target: Option<Target>,
    encoder: Option<Encoder>,
    /// When the stream failed, until it is opened again.
    failed: Option<Instant>,
    plain: DelayLine,
    marked: DelayLine,
    whole_window: DelayLine,
    window_canvas: Canvas,
    table_canvas: Canvas,
    on_air: Picture,
    jpeg_time: f64,
    opened: Instant,
}

struct DelayLine {
    seconds: f64,
    spool: Spool,
}

impl DelayLine {
    fn is_delayed(&self) -> bool {
        self.seconds > 0.0
    }

    /// Takes a picture in, and gives the one that is now due, if any.
    fn pass(&mut self, time: f64, jpeg: Vec<u8>) -> Result<Option<Vec<u8>>> {
        if !self.is_delayed() {
            return Ok(Some(jpeg));
        }
        self.spool.hold(time, &jpeg)?;
        self.spool.release(time - self.seconds)
    }
}

impl VideoOutput {
    pub fn open(published: Option<Arc<Published>>, target: Option<Target>, delay: u32) -> Result<Self> {
        let line = || DelayLine { seconds: delay.into(), spool: Spool::default() };
        Ok(Self {
            published,
            encoder: target.as_ref().map(|target| Encoder::open(target, FRAME_RATE)).transpose()?,
            target,
            failed: None,
            plain: line(),
            marked: line(),
            whole_window: line(),
            window_canvas: Canvas::new(SIZE.0, SIZE.1)?,
            table_canvas: Canvas::new(1, 1)?,
            on_air: Picture { width: SIZE.0, height: SIZE.1, bgr: vec![BLANK; 3 * SIZE.0 * SIZE.1] },
            jpeg_time: f64::MIN,
            opened: Instant::now(),
        })
    }

    /// Returns when the shots end. In real time it goes by the clock, and otherwise each shot has its own time.
    /// Trouble here becomes a notice, and never stops the recording.
    pub fn run<G: Game>(&mut self, shots: &Receiver<Shot<G>>, pace: Pace, notices: &Notices) {
        let mut last = None;
        let mut trouble: Option<(String, Instant)> = None;
        loop {
            match shots.recv_timeout(REPEATING) {
                Ok(shot) => last = Some(shot),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            let Some(shot) = &last else { continue };
            let time = if pace == Pace::RealTime { self.opened.elapsed().as_secs_f64() } else { shot.frame.at };
            if let Err(failure) = caught(|| self.draw(shot, time).and(self.encode(time, pace))) {
                trouble = Some((format!("Video: {failure:#}"), Instant::now()));
            }
            // A stream that is still failing says so only when it has been tried again.
            let has_recovered = self.encoder.is_some() == self.target.is_some();
            trouble.take_if(|(_, since)| has_recovered && since.elapsed() > 2 * RECONNECTING);
            notices.set("video", trouble.iter().map(|(text, _)| text.clone()));
        }
    }

    pub fn finish(self) -> Result<()> {
        self.encoder.map_or(Ok(()), Encoder::finish)
    }

    fn draw<G: Game>(&mut self, shot: &Shot<G>, time: f64) -> Result<()> {
        let scene =
            Scene::<G::View> { record: &shot.record, sight: &shot.sight, hints: shot.hints, hint_trouble: None };
        let is_delayed = self.whole_window.is_delayed();
        if self.target.is_some() && !is_delayed {
            self.on_air = whole_window(&mut self.window_canvas, &shot.frame.picture(), &scene)?;
        }
        if time - self.jpeg_time < JPEG_INTERVAL {
            return Ok(());
        }
        self.jpeg_time = time;
        if let Some(feeds) = self.published.as_ref().and_then(|published| published.video.as_ref()) {
            let scale = (SIZE.0 as f64 / shot.frame.size().max_element()).min(1.0);
            // Someone may be watching by the time that a delayed picture comes out.
            if is_delayed || feeds.plain.receiver_count() > 0 {
                let size = (shot.frame.size() * scale).round().as_usizevec2();
                let jpeg = shot.frame.picture().resized(size.x, size.y)?.jpeg(QUALITY)?;
                if let Some(due) = self.plain.pass(time, jpeg)? {
                    feeds.plain.send_replace(due.into());
                }
            }
            if is_delayed || feeds.marked.receiver_count() > 0 {
                let jpeg =
                    pictures::marked(&mut self.table_canvas, &shot.frame.picture(), scale, &scene)?.jpeg(QUALITY)?;
                if let Some(due) = self.marked.pass(time, jpeg)? {
                    feeds.marked.send_replace(due.into());
                }
            }
        }
        if self.target.is_some() && is_delayed {
            let jpeg =
                whole_window(&mut self.window_canvas, &shot.frame.picture(), &scene)?.jpeg(QUALITY_FOR_ENCODING)?;
            if let Some(due) = self.whole_window.pass(time, jpeg)? {
                self.on_air = photo::decode(&due)?;
            }
        }
        Ok(())
    }

    fn encode(&mut self, time: f64, pace: Pace) -> Result<()> {
        if let Some(target @ Target::Stream(_)) = &self.target
            && self.failed.is_some_and(|failed| failed.elapsed() > RECONNECTING)
        {
            self.failed = Some(Instant::now());
            self.encoder = Some(Encoder::open(target, FRAME_RATE)?);
            self.failed = None;
        }
        let Some(encoder) = &mut self.encoder else { return Ok(()) };
        let outcome = encoder.show(&self.on_air, time, pace == Pace::EveryFrame);
        if outcome.is_err() {
            self.encoder = None;
            self.failed = Some(Instant::now());
        }
        outcome
    }
}

/// As the window shows it, but for what it says to the user and what a player keeps secret.
fn whole_window<V: View>(canvas: &mut Canvas, picture: &Picture, scene: &Scene<V>) -> Result<Picture> {
    let view = V::public();
    if let Some(to_window) = stage::picture(canvas, Some(picture))? {
        view.draw_on_table(canvas, &to_window, scene);
    }
    let (mut panel, bottom) = stage::panel(canvas);
    view.draw_panel(&mut panel, bottom, scene);
    Ok(canvas.to_picture())
}
