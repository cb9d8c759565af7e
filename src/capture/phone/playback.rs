//! Makes a steady run of frames from a phone's pictures, by the phone's own time. A picture is repeated for as long
//! as the phone saw no change, and any other time is left as a jump.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::camera::{Phone, milliseconds};
use super::inbox::Arrival;
use super::message::Time;
use crate::system::retry::caught;
use crate::vision::{Frame, Image, jpeg};

/// Milliseconds between repeats. It is a little under the page's own interval, so each of its looks gives a frame.
const REPEAT_INTERVAL: Time = 63;
/// After this long with no arrival, the caller gets its turn.
const PATIENCE: Duration = Duration::from_millis(200);

pub struct Playback {
    phone: Arc<Phone>,
    picture: Option<Shown>,
    /// The picture stands from `next_at` to `until`.
    next_at: Time,
    until: Time,
    /// No frame may be earlier: the observer has had that time, in this run or the one before.
    earliest: Time,
}

/// A picture from before a restart is never opened.
enum Shown {
    Jpeg(Vec<u8>),
    Opened(Arc<Image>),
}

impl Playback {
    pub fn new(phone: Arc<Phone>) -> Self {
        Self { picture: None, next_at: 0, until: 0, earliest: milliseconds(phone.resume_at), phone }
    }

    /// None if nothing has come for a while. After an error, the next picture can be asked for.
    pub fn next_frame(&mut self) -> Result<Option<Frame>> {
        loop {
            if self.next_at <= self.until
                && let Some(picture) = self.picture.take()
            {
                let image = picture.opened()?;
                self.picture = Some(Shown::Opened(image.clone()));
                let at = self.next_at;
                self.earliest = at + 1;
                self.next_at = at + REPEAT_INTERVAL;
                return Ok(Some(Frame { image, at: at as f64 / 1000.0, settled: false }));
            }
            match self.phone.next_arrival(self.earliest as f64 / 1000.0, PATIENCE) {
                Some(Arrival::Picture { at, jpeg }) => {
                    self.picture = Some(Shown::Jpeg(jpeg));
                    self.next_at = at.max(self.earliest);
                    self.until = at;
                }
                Some(Arrival::StillUntil(until)) => self.until = until,
                None => return Ok(None),
            }
        }
    }
}

impl Shown {
    fn opened(self) -> Result<Arc<Image>> {
        match self {
            Self::Opened(image) => Ok(image),
            Self::Jpeg(bytes) => match caught(|| jpeg::image(bytes)) {
                Ok(image) => Ok(Arc::new(image)),
                Err(_) => Err(anyhow!("The phone sent a damaged picture: if this goes on, reload its page")),
            },
        }
    }
}
