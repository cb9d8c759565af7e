//! Video files, network streams, cameras and users' own pipelines, through GStreamer.

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use gstreamer::prelude::*;
use gstreamer::{self as gst, ClockTime, MessageType, MessageView, State, StateChangeSuccess, glib};
use gstreamer_app::AppSink;
use url::Url;

use super::feed::{Feed, STALL};
use super::mjpeg;
use super::planes::Format;
use super::stopping::stop_pipeline;
use crate::vision::{Image, jpeg};

/// What decoders usually give passes through untouched.
const TO_PICTURES: &str = "videoconvert ! videoflip name=kibitz-turner video-direction=180 ! videoconvert \
    ! video/x-raw,format={I420,NV12,Y42B,Y444,BGRx} ! appsink name=pictures sync=false max-buffers=1";
const URI_DECODER: &str = "uridecodebin caps=\"video/x-raw(ANY)\" expose-all-streams=false";
/// One that a user's own pipeline will not have.
const DECODER_NAME: &str = "kibitz-decoder";
/// In pixels. One thread decodes pictures up to this size in far less than a frame's time.
const MODEST_SIDE: i32 = 1280;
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
    Camera,
}

/// Why a video gives no picture. Whoever knows more can put in a truer cause and remedy.
#[derive(Debug)]
pub struct Unreadable {
    name: String,
    pub cause: String,
    pub remedy: &'static str,
    /// GStreamer's own, if it gave one.
    pub error: Option<glib::Error>,
}

impl fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "cannot read {} ({}): {}", self.name, self.cause, self.remedy)
    }
}

impl std::error::Error for Unreadable {}

pub struct Video {
    pipeline: gst::Pipeline,
    sink: AppSink,
    name: String,
    kind: Kind,
    live: bool,
    is_stopped: bool,
    first_time: Option<f64>,
    at: f64,
    format: Option<Arc<Format>>,
}

impl Video {
    pub fn file(path: &Path, name: String) -> Result<Self> {
        let url = Url::from_file_path(path.canonicalize()?).map_err(|()| anyhow!("{name} is not a usable path"))?;
        Self::start(decoding(&url, &name, |_| ())?, name, Kind::File)
    }

    /// `set_up` is given the element that fetches it.
    pub fn stream(url: &Url, name: String, set_up: impl Fn(&gst::Element) + Send + Sync + 'static) -> Result<Self> {
        Self::start(decoding(url, &name, set_up)?, name, Kind::Stream)
    }

    pub fn pipeline(description: &str, name: String) -> Result<Self> {
        Self::start(launch(&format!("{description} ! decodebin"), &name)?, name, Kind::Pipeline)
    }

    pub fn camera(source: &gst::Element, format: &gst::Caps, name: String) -> Result<Self> {
        let pipeline = launch("decodebin", &name)?;
        pipeline.add(source)?;
        source.link_filtered(&decoder_of(&pipeline)?, format)?;
        Self::start(pipeline, name, Kind::Camera)
    }

    fn start(pipeline: gst::Pipeline, name: String, kind: Kind) -> Result<Self> {
        let sink = pipeline.by_name("pictures").and_downcast::<AppSink>().context("the pipeline has no sink")?;
        mjpeg::leave_compressed(&decoder_of(&pipeline)?, sink.upcast_ref());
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
        Ok(Self { pipeline, sink, name, kind, live, is_stopped: false, first_time: None, at: 0.0, format: None })
    }

    /// Lets go of the source, and waits for that, as a camera must be free before it is reopened.
    pub fn stop(&mut self) {
        if !std::mem::replace(&mut self.is_stopped, true) && !stop_pipeline(&self.pipeline) {
            tracing::warn!("GStreamer will not let go of {}: restart Kibitz if no picture comes back", self.name);
        }
    }

    fn duration(&self) -> Option<f64> {
        self.pipeline.query_duration::<ClockTime>().map(ClockTime::seconds_f64).filter(|&seconds| seconds > 0.0)
    }

    fn failure(&self, cause: &str) -> Unreadable {
        let remedy = match self.kind {
            Kind::File if self.first_time.is_some() => {
                "the file is cut short or damaged, but the moves so far are saved"
            }
            Kind::File => "check that it is a whole video, and that GStreamer's plugins are installed",
            Kind::Stream => "check the address, and that the camera is on",
            Kind::Pipeline => "try it with gst-launch-1.0",
            Kind::Camera => "check that it is plugged in",
        };
        let cause = cause.lines().next().unwrap_or_default().trim_end_matches('.').into();
        Unreadable { name: self.name.clone(), cause, remedy, error: None }
    }

    /// None for a damaged JPEG, which cheap cameras send now and then.
    fn image(&mut self, buffer: gst::Buffer, caps: gst::Caps) -> Result<Option<Image>> {
        if caps.structure(0).is_some_and(|format| format.has_name(mjpeg::JPEG)) {
            return Ok(jpeg::image(buffer.map_readable()?.to_vec()).ok());
        }
        let format = self.format.take().filter(|format| format.caps == caps).map_or_else(|| Format::new(caps), Ok)?;
        // A camera has few buffers, and cannot be opened again while a frame that is still shown holds one.
        let buffer = if self.kind == Kind::Camera { buffer.copy_deep()? } else { buffer };
        self.format.insert(format).image(buffer).map(Some)
    }

    fn take(&mut self, sample: &gst::Sample) -> Result<Option<(Image, f64)>> {
        let (buffer, caps) = sample.buffer_owned().zip(sample.caps_owned()).context("an empty frame")?;
        let time = buffer.pts().map(ClockTime::seconds_f64);
        let Some(image) = self.image(buffer, caps)? else { return Ok(None) };
        if self.first_time.is_none() && self.kind == Kind::Stream {
            // Over HTTP, only a file has an end.
            self.live |= self.duration().is_none();
        }
        let first = *self.first_time.get_or_insert(time.unwrap_or(0.0));
        self.at = time.map_or(self.at + USUAL_FRAME_TIME, |time| (time - first).max(self.at));
        Ok(Some((image, self.at)))
    }

    fn end(&self) -> Result<()> {
        let is_endless = self.kind == Kind::Camera || self.live && self.kind == Kind::Stream;
        ensure!(!is_endless, self.failure("it ended"));
        match self
            .duration()
            .filter(|&duration| self.kind == Kind::File && self.at < WHOLE_SHARE * duration - SOUND_OVERRUN)
        {
            Some(duration) => Err(self.failure(&format!("it stops at {:.0} s of {duration:.0} s", self.at)).into()),
            None => Ok(()),
        }
    }
}

/// The head must end in a decoder.
fn launch(head: &str, name: &str) -> Result<gst::Pipeline> {
    gst::init()?;
    mjpeg::register();
    let description = format!("{head} name={DECODER_NAME} ! {TO_PICTURES}");
    let pipeline = gst::parse::launch_full(&description, None, gst::ParseFlags::FATAL_ERRORS)
        .map_err(|error| anyhow!("cannot set up {name} ({error}): check it, and GStreamer's plugins"))?;
    let pipeline: gst::Pipeline = pipeline.downcast().ok().context("not a pipeline")?;
    // videoflip copies even upright frames, unless its direction has been changed from another.
    let turner = pipeline.by_name("kibitz-turner").context("the pipeline cannot turn pictures")?;
    turner.set_property_from_str("video-direction", "auto");
    Ok(pipeline)
}

fn decoder_of(pipeline: &gst::Pipeline) -> Result<gst::Element> {
    pipeline.by_name(DECODER_NAME).context("the pipeline has no decoder")
}

fn decoding(url: &Url, name: &str, set_up: impl Fn(&gst::Element) + Send + Sync + 'static) -> Result<gst::Pipeline> {
    let pipeline = launch(URI_DECODER, name)?;
    let decoder = decoder_of(&pipeline)?;
    decoder.set_property("uri", url.as_str());
    decoder.connect("source-setup", false, move |values| {
        set_up(&values[1].get().ok()?);
        None
    });
    Ok(pipeline)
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
                if let Some(next) = self.take(&sample)? {
                    return Ok(Some(next));
                }
                ensure!(asked.elapsed() < patience, self.failure("its pictures are damaged"));
                continue;
            }
            let message = self.pipeline.bus().and_then(|bus| bus.pop_filtered(&[MessageType::Error, MessageType::Eos]));
            match message.as_ref().map(|message| message.view()) {
                Some(MessageView::Error(error)) => {
                    bail!(Unreadable { error: Some(error.error()), ..self.failure(error.error().message()) })
                }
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
        self.stop();
    }
}
