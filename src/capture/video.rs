//! Video files, network streams and users' own pipelines, through GStreamer.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use gstreamer::prelude::*;
use gstreamer::{self as gst, ClockTime, MessageType, MessageView, State, StateChangeSuccess};
use gstreamer_app::AppSink;
use url::Url;

use super::feed::{Feed, STALL};
use super::planes::Format;
use crate::vision::Image;

/// What decoders usually give passes through untouched.
const TO_PICTURES: &str = "videoconvert ! videoflip video-direction=auto ! videoconvert \
    ! video/x-raw,format={I420,NV12,Y42B,Y444,BGRx} ! appsink name=pictures sync=false max-buffers=1";
const DECODER: &str = "uridecodebin name=decoder caps=\"video/x-raw(ANY)\" expose-all-streams=false";
/// In pixels. One thread decodes pictures up to this size in far less than a frame's time.
const MODEST_SIDE: i32 = 1280;
/// Milliseconds that an RTSP stream is buffered for. The default of two seconds would show every move late.
const RTSP_LATENCY: u32 = 200;
/// Seconds between frames that have no time of their own.
const USUAL_FRAME_TIME: f64 = 1.0 / 30.0;
/// A file is cut short if its pictures end before this share of its length, less so many seconds: the sound may run
/// on a little after the last picture.
const WHOLE_SHARE: f64 = 0.9;
const SOUND_OVERRUN: f64 = 2.0;
/// A source takes longer to give its first picture than any other.
const OPENING: Duration = Duration::from_secs(15);

#[derive(PartialEq)]
enum Kind {
    File,
    Stream,
    Pipeline,
}

pub struct Video {
    pipeline: gst::Pipeline,
    sink: AppSink,
    name: String,
    kind: Kind,
    live: bool,
    first_time: Option<f64>,
    at: f64,
    format: Option<Arc<Format>>,
}

impl Video {
    pub fn file(path: &Path, name: String) -> Result<Self> {
        let url = Url::from_file_path(path.canonicalize()?).map_err(|()| anyhow!("{name} is not a usable path"))?;
        Self::start(DECODER, Some(&url), name, Kind::File)
    }

    pub fn stream(url: &Url, name: String) -> Result<Self> {
        Self::start(DECODER, Some(url), name, Kind::Stream)
    }

    pub fn pipeline(description: &str, name: String) -> Result<Self> {
        Self::start(&format!("{description} ! decodebin"), None, name, Kind::Pipeline)
    }

    fn start(head: &str, url: Option<&Url>, name: String, kind: Kind) -> Result<Self> {
        gst::init()?;
        let pipeline = gst::parse::launch_full(&format!("{head} ! {TO_PICTURES}"), None, gst::ParseFlags::FATAL_ERRORS)
            .map_err(|error| anyhow!("cannot set up {name} ({error}): check it, and GStreamer's plugins"))?;
        let pipeline = pipeline.downcast::<gst::Pipeline>().ok().context("not a pipeline")?;
        let sink = pipeline.by_name("pictures").and_downcast::<AppSink>().context("the pipeline has no sink")?;
        if let Some((url, decoder)) = url.zip(pipeline.by_name("decoder")) {
            decoder.set_property("uri", url.as_str());
            decoder.connect("source-setup", false, |values| {
                let source = values[1].get::<gst::Element>().ok()?;
                if source.factory()?.name() == "rtspsrc" {
                    source.set_property("latency", RTSP_LATENCY);
                    // UDP smears the picture when Wi-Fi drops a packet.
                    source.set_property_from_str("protocols", "tcp");
                }
                None
            });
        }
        pipeline.connect_deep_element_added(|_, _, element| {
            // Otherwise an MJPEG camera shows nothing while the decoder waits for further streams.
            if element.factory().is_some_and(|factory| factory.name() == "multipartdemux") {
                element.set_property("single-stream", true);
            }
            if element.factory().is_some_and(|factory| factory.name().starts_with("avdec_")) {
                spare_threads(element);
            }
        });
        let live = pipeline.set_state(State::Paused) == Ok(StateChangeSuccess::NoPreroll);
        // A failure to start is reported, with its cause, on the bus.
        let _ = pipeline.set_state(State::Playing);
        Ok(Self { pipeline, sink, name, kind, live, first_time: None, at: 0.0, format: None })
    }

    fn duration(&self) -> Option<f64> {
        self.pipeline.query_duration::<ClockTime>().map(ClockTime::seconds_f64).filter(|&seconds| seconds > 0.0)
    }

    fn failure(&self, cause: &str) -> anyhow::Error {
        let remedy = match self.kind {
            Kind::File if self.first_time.is_some() => {
                "the file is cut short or damaged, but the moves so far are saved"
            }
            Kind::File => "check that it is a whole video, and that GStreamer's plugins are installed",
            Kind::Stream => "check the address, and that the camera is on",
            Kind::Pipeline => "try it with gst-launch-1.0",
        };
        anyhow!(
            "cannot read {} ({}): {remedy}",
            self.name,
            cause.lines().next().unwrap_or_default().trim_end_matches('.')
        )
    }

    fn take(&mut self, sample: &gst::Sample) -> Result<(Image, f64)> {
        let (buffer, caps) = sample.buffer_owned().zip(sample.caps_owned()).context("an empty frame")?;
        let format = self.format.take().filter(|format| format.caps == caps).map_or_else(|| Format::new(caps), Ok)?;
        if self.first_time.is_none() && self.kind == Kind::Stream {
            // Over HTTP, only a file has an end.
            self.live |= self.duration().is_none();
        }
        let time = buffer.pts().map(ClockTime::seconds_f64);
        let first = *self.first_time.get_or_insert(time.unwrap_or(0.0));
        self.at = time.map_or(self.at + USUAL_FRAME_TIME, |time| (time - first).max(self.at));
        Ok((self.format.insert(format).image(buffer)?, self.at))
    }

    fn end(&self) -> Result<()> {
        ensure!(!(self.live && self.kind == Kind::Stream), self.failure("it ended"));
        match self
            .duration()
            .filter(|&duration| self.kind == Kind::File && self.at < WHOLE_SHARE * duration - SOUND_OVERRUN)
        {
            Some(duration) => Err(self.failure(&format!("it stops at {:.0} s of {duration:.0} s", self.at))),
            None => Ok(()),
        }
    }
}

/// Each of libav's threads holds pictures of its own, and one thread is ample for a camera's.
fn spare_threads(decoder: &gst::Element) -> Option<()> {
    decoder.find_property("max-threads")?;
    decoder.static_pad("sink")?.add_probe(gst::PadProbeType::EVENT_DOWNSTREAM, |pad, info| {
        if let Some((gst::EventView::Caps(event), decoder)) = info.event().map(|event| event.view()).zip(pad.parent()) {
            let side = |name| event.caps().structure(0).and_then(|format| format.get::<i32>(name).ok());
            if side("width").zip(side("height")).is_some_and(|(width, height)| width.max(height) <= MODEST_SIDE) {
                decoder.set_property("max-threads", 1);
            }
        }
        gst::PadProbeReturn::Ok
    });
    Some(())
}

impl Feed for Video {
    fn next(&mut self) -> Result<Option<(Image, f64)>> {
        let patience = if self.live && self.first_time.is_some() { STALL } else { OPENING };
        let asked = Instant::now();
        loop {
            if let Some(sample) = self.sink.try_pull_sample(ClockTime::from_mseconds(100)) {
                return self.take(&sample).map(Some);
            }
            let message = self.pipeline.bus().and_then(|bus| bus.pop_filtered(&[MessageType::Error, MessageType::Eos]));
            match message.as_ref().map(|message| message.view()) {
                Some(MessageView::Error(error)) => bail!(self.failure(error.error().message())),
                Some(_) => return self.end().map(|()| None),
                None => ensure!(asked.elapsed() < patience, self.failure("no pictures arrive")),
            }
        }
    }

    fn is_live(&self) -> bool {
        self.live
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        // There is nothing more to do for a pipeline that will not stop.
        let _ = self.pipeline.set_state(State::Null);
    }
}
