//! Frames from cameras, videos, streams and folders of photos.

pub mod camera;
mod photos;
mod planes;
pub mod pump;
mod source;
mod video;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

pub use self::source::Source;
use crate::vision::{Frame, Image, photo};

/// A live source that is silent for this long is opened afresh.
const STALL: Duration = Duration::from_secs(5);
const REOPEN_PAUSE: Duration = Duration::from_millis(500);

trait Feed: Send {
    /// A picture and its time in the source, or None at the end.
    fn next(&mut self) -> Result<Option<(Image, f64)>>;
    /// A live feed does not wait for us, and may fail and come back.
    fn is_live(&self) -> bool;
    /// Moves on to about `seconds`, if that can be done without reading.
    fn skip_to(&mut self, _seconds: f64) {}
}

pub enum Captured {
    Frame(Frame),
    /// A live source is down. Asking again tries to reopen it.
    Interrupted(String),
    End,
}

pub struct Capture {
    source: Source,
    feed: Option<Box<dyn Feed>>,
    first: Option<(Image, f64)>,
    opened: Instant,
    from: f64,
    pub live: bool,
}

impl Capture {
    /// Fails unless the source gives a picture, so that mistakes show before anything is written.
    pub fn open(source: Source) -> Result<Self> {
        let mut feed = source.open()?;
        let first =
            feed.next()?.with_context(|| format!("{source} holds no pictures: check that it is a whole video"))?;
        check_size(&first.0)?;
        Ok(Self {
            live: feed.is_live(),
            feed: Some(feed),
            first: Some(first),
            source,
            opened: Instant::now(),
            from: 0.0,
        })
    }

    /// A recording is opened at once. Anything else may be down, and is opened when it is asked for a frame.
    pub fn awaiting(source: Source) -> Result<Self> {
        match source {
            Source::File(_) | Source::Photos(..) | Source::Demo(_) => Self::open(source),
            _ => Ok(Self { source, feed: None, first: None, opened: Instant::now(), from: 0.0, live: true }),
        }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn skip_to(&mut self, seconds: f64) {
        self.from = seconds;
        self.feed.iter_mut().for_each(|feed| feed.skip_to(seconds));
    }

    pub fn next(&mut self) -> Result<Captured> {
        loop {
            let (picture, at) = match self.first.take().map_or_else(|| self.pull(), |first| Ok(Some(first))) {
                Ok(Some(next)) => next,
                Ok(None) => return Ok(Captured::End),
                Err(error) if self.live => return Ok(Captured::Interrupted(format!("{error:#}"))),
                Err(error) => return Err(error),
            };
            check_size(&picture)?;
            let at = if self.live { self.opened.elapsed().as_secs_f64() } else { at };
            // The log rounds times to milliseconds.
            if at + 0.001 >= self.from {
                return Ok(Captured::Frame(Frame { image: Arc::new(picture), at, settled: self.source.is_photos() }));
            }
        }
    }

    fn pull(&mut self) -> Result<Option<(Image, f64)>> {
        // A feed that fails is dropped here, as a camera must be before it is reopened.
        let mut feed = match self.feed.take() {
            Some(feed) => feed,
            None => {
                std::thread::sleep(REOPEN_PAUSE);
                self.source.open()?
            }
        };
        let next = feed.next()?;
        (self.live, self.feed) = (feed.is_live(), Some(feed));
        Ok(next)
    }
}

fn check_size(image: &Image) -> Result<()> {
    photo::check_size(image.size().x, image.size().y).context("the source cannot be used")
}
