//! H.264 with silent AAC, to a file or an RTMP server, through GStreamer.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use gstreamer::prelude::*;
use gstreamer::{self as gst, ClockTime, MessageType, MessageView, State};
use gstreamer_app::AppSrc;
use url::Url;

use crate::capture::stop_pipeline;
use crate::vision::Picture;

/// In pixels.
pub const SIZE: (usize, usize) = (1280, 720);
/// Pictures that may wait for the encoder. Past that, a live one is dropped, so that memory stays level.
const MOST_WAITING: u64 = 8;
/// Of 16-bit stereo at 48 kHz.
const SOUND_BYTES_A_SECOND: u64 = 4 * 48_000;
/// Seconds of sound that may wait. A target that is further behind has stalled.
const STALLED_AFTER: u64 = 20;
/// For the encoder to write what it still holds.
const FINISHING: ClockTime = ClockTime::from_seconds(10);

#[derive(Clone)]
pub enum Target {
    /// With the muxer for its extension. Each writes so that a file cut off anywhere still plays.
    File(PathBuf, &'static str),
    Stream(Url),
}

impl Target {
    pub fn named(name: &Path) -> Result<Self> {
        if let Some(address) = name.to_str().filter(|name| name.contains("://")) {
            let url = Url::parse(address.trim())
                .ok()
                .filter(|url| ["rtmp", "rtmps"].contains(&url.scheme()) && url.has_host());
            let url = url.filter(|url| url.path().trim_matches('/').contains('/'));
            return url.map(Self::Stream).context("--video-out takes a file, or an address like rtmp://HOST/APP/KEY");
        }
        ensure!(!name.exists(), "{} is there already: move it, or name another with --video-out", name.display());
        let muxer = match name.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("mp4" | "m4v" | "mov") => "mp4mux fragment-duration=500",
            Some("mkv") => "matroskamux",
            Some("flv") => "flvmux",
            Some("ts") => "mpegtsmux",
            _ => bail!("--video-out takes a file that ends in .mp4, .mkv, .flv or .ts"),
        };
        Ok(Self::File(name.into(), muxer))
    }

    /// Safe to print: a stream's key is its password.
    fn name(&self) -> String {
        match self {
            Self::File(path, _) => path.display().to_string(),
            Self::Stream(url) => format!("{}://{}", url.scheme(), url.host_str().unwrap_or_default()),
        }
    }
}

pub struct Encoder {
    target: Target,
    pipeline: gst::Pipeline,
    pictures: AppSrc,
    sound: AppSrc,
    rate: u64,
    frames: u64,
    began: Option<f64>,
}

impl Encoder {
    pub fn open(target: &Target, rate: u64) -> Result<Self> {
        gst::init()?;
        let (muxer, sink, location) = match target {
            Target::File(path, muxer) => (
                *muxer,
                "filesink buffer-mode=unbuffered",
                path.to_str().context("--video-out must be named in UTF-8")?,
            ),
            Target::Stream(url) => ("flvmux streamable=true", "rtmp2sink sync=false", url.as_str()),
        };
        // Streaming sites want a key frame every two seconds, and drop a stream that has no sound track.
        let description = format!(
            "appsrc name=pictures format=time max-bytes=0 caps=video/x-raw,format=BGR,width={},height={},framerate={rate}/1 \
             ! videoconvert ! video/x-raw,format=I420 ! x264enc tune=zerolatency speed-preset=superfast bitrate=3000 key-int-max=60 \
             ! h264parse ! queue ! {muxer} name=muxer ! {sink} name=sink \
             appsrc name=sound format=time max-bytes=0 caps=audio/x-raw,format=S16LE,layout=interleaved,rate=48000,channels=2 \
             ! audioconvert ! avenc_aac ! aacparse ! queue ! muxer.",
            SIZE.0, SIZE.1
        );
        let pipeline = gst::parse::launch_full(&description, None, gst::ParseFlags::FATAL_ERRORS).map_err(|cause| {
            anyhow!("cannot encode video ({cause}): install GStreamer's good, bad, ugly and libav plugins")
        })?;
        let pipeline = pipeline.downcast::<gst::Pipeline>().ok().context("not a pipeline")?;
        let source = |name| pipeline.by_name(name).and_downcast::<AppSrc>().context("the pipeline has no source");
        pipeline.by_name("sink").context("the pipeline has no sink")?.set_property("location", location);
        let encoder = Self {
            target: target.clone(),
            pictures: source("pictures")?,
            sound: source("sound")?,
            pipeline,
            rate,
            frames: 0,
            began: None,
        };
        // A failure to start is reported, with its cause, on the bus.
        let _ = encoder.pipeline.set_state(State::Playing);
        // A server may yet come up, so only a file must work from the start.
        if let Target::File(..) = target {
            encoder.check(ClockTime::ZERO)?;
        }
        Ok(encoder)
    }

    /// Waits so long for the end, or for an error.
    fn check(&self, patience: ClockTime) -> Result<()> {
        // With no time to wait, a filtered wait would look at one message only.
        let (bus, kinds) =
            (self.pipeline.bus().context("the pipeline has no bus")?, [MessageType::Error, MessageType::Eos]);
        let message = bus.pop_filtered(&kinds).or_else(|| bus.timed_pop_filtered(patience, &kinds));
        let Some(MessageView::Error(error)) = message.as_ref().map(|message| message.view()) else { return Ok(()) };
        match self.target {
            Target::File(..) => {
                bail!("cannot write {} ({}): check --video-out, and the free space", self.target.name(), error.error())
            }
            // The server's own words may quote the key.
            Target::Stream(_) => {
                bail!("cannot stream to {}: check the address, the key and the network", self.target.name())
            }
        }
    }

    /// Shows a picture until `time`, in seconds. When the encoder is behind, this waits only if it `may_wait`.
    pub fn show(&mut self, picture: &Picture, time: f64, may_wait: bool) -> Result<()> {
        let due = ((time - *self.began.get_or_insert(time)) * self.rate as f64).round() as u64 + 1;
        let pixels = gst::Buffer::from_slice(picture.bgr.clone());
        for frame in self.frames..due {
            let is_behind = || self.pictures.current_level_bytes() > MOST_WAITING * picture.bgr.len() as u64;
            while may_wait && is_behind() {
                self.check(ClockTime::from_mseconds(5))?;
            }
            self.check(ClockTime::ZERO)?;
            let silence = gst::Buffer::from_slice(vec![0; (SOUND_BYTES_A_SECOND / self.rate) as usize]);
            ensure!(
                self.sound.current_level_bytes() < STALLED_AFTER * SOUND_BYTES_A_SECOND,
                "{} takes nothing in: check the network",
                self.target.name()
            );
            self.push(&self.sound, silence, frame);
            if !is_behind() {
                self.push(&self.pictures, pixels.clone(), frame);
            }
        }
        self.frames = self.frames.max(due);
        Ok(())
    }

    fn push(&self, source: &AppSrc, mut buffer: gst::Buffer, frame: u64) {
        buffer.make_mut().set_pts(ClockTime::SECOND * frame / self.rate);
        buffer.make_mut().set_duration(ClockTime::SECOND / self.rate);
        // A pipeline that refuses it has put the reason on the bus.
        let _ = source.push_buffer(buffer);
    }

    pub fn finish(self) -> Result<()> {
        let _ = (self.pictures.end_of_stream(), self.sound.end_of_stream());
        self.check(FINISHING)
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        if !stop_pipeline(&self.pipeline) {
            tracing::warn!("GStreamer will not let go of {}: the video may lack its end", self.target.name());
        }
    }
}
