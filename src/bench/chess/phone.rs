//! A phone that plays a clip to Kibitz. It takes and sends pictures as `ui/web/pages/phone` does.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::{Value, json};
use ureq::tls::{TlsConfig, TlsProvider};

use crate::vision::stir::Stir;
use crate::vision::{Image, Picture};

pub const LOOKS_A_SECOND: usize = 15;
// These are the page's. Times are in looks.
/// After a change, pictures are taken at these times too, and each look is told until the last.
const SETTLING: [usize; 2] = [5, 23];
const EAGER: usize = 3 * LOOKS_A_SECOND;
const HEARTBEAT: usize = LOOKS_A_SECOND;
const QUALITY: i32 = 75;
/// About as many bytes as the page puts in a message.
const MOST_PICTURES: usize = 4;

/// What the phone makes of each frame of a clip.
#[derive(Default)]
pub struct Looks {
    looks: Vec<Look>,
    stir: Stir,
    changed_at: usize,
}

struct Look {
    jpeg: Option<Vec<u8>>,
    is_told_at_once: bool,
}

/// A picture, and the milliseconds for which it stands.
#[derive(Serialize)]
struct Taken<'a> {
    at: usize,
    until: usize,
    bytes: usize,
    #[serde(skip)]
    jpeg: &'a [u8],
}

impl Looks {
    pub fn add(&mut self, picture: Picture) -> Result<()> {
        let image = Arc::new(Image::from(picture));
        if self.stir.update(&image, image.window()) > 0.0 {
            self.changed_at = self.looks.len();
        }
        let still_for = self.looks.len() - self.changed_at;
        let jpeg = (still_for == 0 || SETTLING.contains(&still_for)).then(|| image.picture().jpeg(QUALITY));
        self.looks.push(Look { jpeg: jpeg.transpose()?, is_told_at_once: still_for < EAGER });
        Ok(())
    }

    /// From `began`, in real time. The first picture stands for `idling` looks before the clip goes on.
    pub fn send(&self, line: &Line, began: Instant, idling: usize) -> Result<()> {
        let still = Look { jpeg: None, is_told_at_once: false };
        let looks = self.looks[..1].iter().chain(std::iter::repeat_n(&still, idling)).chain(&self.looks[1..]);
        let mut looks = looks.enumerate().peekable();
        let (mut waiting, mut delivered) = (VecDeque::<Taken>::new(), None::<Taken>);
        let (mut has_news, mut lines) = (false, Value::Null);
        while let Some((number, look)) = looks.next() {
            let now = 1000 * number / LOOKS_A_SECOND;
            std::thread::sleep(Duration::from_millis(now as u64).saturating_sub(began.elapsed()));
            match (&look.jpeg, waiting.back_mut().or(delivered.as_mut())) {
                (Some(jpeg), _) => waiting.push_back(Taken { at: now, until: now, bytes: jpeg.len(), jpeg }),
                (None, Some(newest)) => newest.until = now,
                (None, None) => {}
            }
            has_news |= look.is_told_at_once || number % HEARTBEAT == 0 || !waiting.is_empty();
            // A phone goes on looking while it waits for an answer.
            let is_behind =
                began.elapsed().as_millis() as usize > now + 1000 / LOOKS_A_SECOND && looks.peek().is_some();
            if is_behind || !std::mem::take(&mut has_news) {
                continue;
            }
            let pictures = Vec::from_iter(waiting.iter().take(MOST_PICTURES));
            let message = json!({"now": now, "after": delivered, "lines": lines});
            let answer = line.exchange(message, &pictures)?;
            lines = answer["lines"].get("checksum").cloned().unwrap_or(lines);
            while let Some(arrived) = waiting.pop_front_if(|taken| Some(taken.at as u64) <= answer["last"].as_u64()) {
                delivered = Some(arrived);
            }
        }
        Ok(())
    }
}

/// One phone's connection.
pub struct Line {
    agent: ureq::Agent,
    url: String,
    authorization: String,
    recording: Value,
}

impl Line {
    pub fn to(address: &str) -> Result<Self> {
        let (site, secret) = address.split_once("/#").context("a phone's address has no secret")?;
        // The trial has just made its certificate, on this computer.
        let tls = TlsConfig::builder().provider(TlsProvider::NativeTls).disable_verification(true).build();
        let agent = ureq::Agent::config_builder().proxy(None).tls_config(tls).build().into();
        let (url, authorization) = (format!("{site}/send/bench"), format!("Bearer {secret}"));
        let line = Self { agent, url, authorization, recording: Value::Null };
        Ok(Self { recording: line.exchange(json!({"now": 0}), &[])?["recording"].take(), ..line })
    }

    fn exchange(&self, mut message: Value, pictures: &[&Taken]) -> Result<Value> {
        message["recording"] = self.recording.clone();
        message["camera"] = json!("running");
        message["pictures"] = json!(pictures);
        let mut body = format!("{message}\n").into_bytes();
        pictures.iter().for_each(|taken| body.extend_from_slice(taken.jpeg));
        let request = self.agent.post(&self.url).header("Authorization", &self.authorization);
        Ok(serde_json::from_slice(&request.send(&body)?.body_mut().read_to_vec()?)?)
    }
}
