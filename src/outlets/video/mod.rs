//! The game as video: MJPEG for the pages, and the window's picture for a file or a stream.

mod encoder;
mod spool;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use crossbeam_channel::{Receiver, RecvTimeoutError};

pub use self::encoder::{Encoder, Target};
use self::spool::Spool;
use crate::canvas::{Area, Canvas, stage};
use crate::games::Game;
use crate::games::view::{Scene, View};
use crate::table::Shot;
use crate::ui::web::server::Site;
use crate::vision::{Homography, Picture, photo};

const SIZE: (usize, usize) = (1280, 720);
const FRAME_RATE: u64 = 30;
/// Seconds between the pictures that are made into JPEGs.
const JPEG_INTERVAL: f64 = 0.06;
const QUALITY: i32 = 80;
const RECONNECTING: Duration = Duration::from_secs(3);

/// It outlives a change of game or camera.
pub struct Studio {
    site: Option<Arc<Site>>,
    target: Option<Target>,
    encoder: Option<Encoder>,
    /// When the stream failed, until it has run for a while again.
    failed: Option<Instant>,
    delay: f64,
    /// Without arrows, with them, and the whole window.
    spools: [Spool; 3],
    on_air: Picture,
    jpeg_time: f64,
    opened: Instant,
}

impl Studio {
    pub fn open(site: Option<Arc<Site>>, target: Option<Target>, delay: u32) -> Result<Self> {
        let on_air = Picture { width: SIZE.0, height: SIZE.1, bgr: vec![18; 3 * SIZE.0 * SIZE.1] };
        let (spools, opened) = (Default::default(), Instant::now());
        let encoder = target.as_ref().map(|target| Encoder::open(target, FRAME_RATE)).transpose()?;
        Ok(Self {
            site,
            target,
            encoder,
            failed: None,
            delay: delay.into(),
            spools,
            on_air,
            jpeg_time: f64::MIN,
            opened,
        })
    }

    /// Returns when the shots end. A `live` one goes by the clock, and keeps sending the last picture when no new
    /// one comes. Otherwise each shot has its own time. Trouble here is reported, and never stops the recording.
    pub fn run<G: Game>(&mut self, shots: &Receiver<Shot<G>>, live: bool) {
        let (mut last, mut reported) = (None, None);
        let Ok(mut canvases) = Canvas::new(SIZE.0, SIZE.1).and_then(|first| Ok([first, Canvas::new(1, 1)?])) else {
            return;
        };
        loop {
            match shots.recv_timeout(Duration::from_millis(200)) {
                Ok(shot) => last = Some(shot),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            let Some(shot) = &last else { continue };
            let time = if live { self.opened.elapsed().as_secs_f64() } else { shot.frame.at };
            let outcome = self.compose(shot, &mut canvases, time).and_then(|()| self.encode(time, !live));
            if let Some(trouble) =
                outcome.err().map(|trouble| format!("{trouble:#}")).filter(|trouble| reported.as_ref() != Some(trouble))
            {
                eprintln!("Video: {trouble}");
                reported = Some(trouble);
            }
        }
    }

    pub fn finish(self) -> Result<()> {
        self.encoder.map_or(Ok(()), Encoder::finish)
    }

    fn compose<G: Game>(&mut self, shot: &Shot<G>, [window, table]: &mut [Canvas; 2], time: f64) -> Result<()> {
        let scene =
            Scene::<G::View> { record: &shot.record, sight: &shot.sight, hints: shot.hints, hint_trouble: None };
        if self.target.is_some() && self.delay == 0.0 {
            self.on_air = whole_window(window, &shot.frame.picture(), &scene)?;
        }
        if time - self.jpeg_time < JPEG_INTERVAL {
            return Ok(());
        }
        self.jpeg_time = time;
        let mut delayed = |spool: usize, jpeg: Vec<u8>| match self.delay > 0.0 {
            true => self.spools[spool].hold(time, &jpeg).and_then(|()| self.spools[spool].release(time - self.delay)),
            false => Ok(Some(jpeg)),
        };
        for (spool, feed) in self.site.iter().flat_map(|site| &site.video).flatten().enumerate() {
            // Someone may be watching by the time that a delayed picture comes out.
            if self.delay > 0.0 || feed.receiver_count() > 0 {
                let picture = on_table(table, &shot.frame.picture(), (spool == 1).then_some(&scene))?;
                delayed(spool, picture.jpeg(QUALITY)?)?.map(|jpeg| feed.send_replace(jpeg.into()));
            }
        }
        if self.target.is_some()
            && self.delay > 0.0
            && let Some(jpeg) = delayed(2, whole_window(window, &shot.frame.picture(), &scene)?.jpeg(QUALITY + 10)?)?
        {
            self.on_air = photo::decode(&jpeg)?;
        }
        Ok(())
    }

    fn encode(&mut self, time: f64, may_wait: bool) -> Result<()> {
        if let Some(target @ Target::Stream(_)) = &self.target
            && self.failed.take_if(|failed| failed.elapsed() > RECONNECTING).is_some()
        {
            self.encoder = Encoder::open(target, FRAME_RATE).inspect_err(|_| self.failed = Some(Instant::now())).ok();
        }
        let outcome = self.encoder.as_mut().map_or(Ok(()), |encoder| encoder.show(&self.on_air, time, may_wait));
        outcome.inspect_err(|_| (self.encoder, self.failed) = (None, Some(Instant::now())))
    }
}

fn on_table<V: View>(canvas: &mut Canvas, picture: &Picture, scene: Option<&Scene<V>>) -> Result<Picture> {
    let scale = (SIZE.0 as f64 / picture.size().max_element()).min(1.0);
    let size = (picture.size() * scale).round();
    let Some(scene) = scene else { return picture.resized(size.x as usize, size.y as usize) };
    if canvas.size() != (size.x as usize, size.y as usize) {
        *canvas = Canvas::new(size.x as usize, size.y as usize)?;
    }
    canvas.picture(picture, Area { origin: glam::DVec2::ZERO, size })?;
    V::public().draw_on_table(canvas, &Homography(glam::DMat3::from_scale(glam::DVec2::splat(scale))), scene);
    Ok(canvas.to_picture())
}

/// As the window shows it, but for what it says to the user.
fn whole_window<V: View>(canvas: &mut Canvas, picture: &Picture, scene: &Scene<V>) -> Result<Picture> {
    let view = V::public();
    stage::picture(canvas, Some(picture))?.iter().for_each(|to_window| view.draw_on_table(canvas, to_window, scene));
    let (mut panel, bottom) = stage::panel(canvas);
    view.draw_panel(&mut panel, bottom, scene);
    Ok(canvas.to_picture())
}
