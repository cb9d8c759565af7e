//! Cameras through nokhwa, which uses each system's own interface.

use std::time::Duration;

use anyhow::{Result, anyhow};
use crossbeam_channel::{Receiver, Sender};
use nokhwa::utils::{ApiBackend, CameraFormat, CameraIndex, FrameFormat, RequestedFormat, RequestedFormatType};

use super::decode::{DECODABLE, decode};
use super::format::Format;
use super::negotiate::{self, Connected, System};
use crate::capture::feed::{Feed, STALL};
use crate::system::retry::caught;
use crate::vision::Image;

/// For the user to answer the question that macOS asks about the camera.
const PERMISSION_PATIENCE: Duration = Duration::from_secs(60);
/// For trying one format after another.
const NEGOTIATION_PATIENCE: Duration = Duration::from_secs(15);
/// Cheap cameras send a corrupt frame now and then. So many in a row mean that none will do.
const MOST_CORRUPT_FRAMES: usize = 30;

/// The number and name of each camera, in order.
pub fn list() -> Vec<(CameraIndex, String)> {
    let (answer, answered) = crossbeam_channel::bounded(1);
    // macOS asks the user for permission here. Whatever the answer, the query says what can be used.
    nokhwa::nokhwa_initialize(move |allowed| answer.send(allowed).unwrap_or_default());
    let _ = answered.recv_timeout(PERMISSION_PATIENCE);
    let found = caught(|| Ok(nokhwa::query(ApiBackend::Auto)?)).unwrap_or_default();
    let mut cameras = Vec::from_iter(found.iter().map(|info| (info.index().clone(), info.human_name())));
    cameras.sort_by_key(|(index, _)| index.as_index().ok());
    cameras
}

pub fn formats(index: &CameraIndex) -> Result<Vec<Format>> {
    let formats = caught(|| negotiate::formats(System::THIS, &|request| connect(index, request)))?;
    Ok(formats.into_iter().map(Format::from).collect())
}

fn connect(index: &CameraIndex, request: RequestedFormatType) -> Result<nokhwa::Camera> {
    Ok(nokhwa::Camera::new(index.clone(), RequestedFormat::with_formats(request, &DECODABLE))?)
}

impl Connected for nokhwa::Camera {
    fn format(&self) -> CameraFormat {
        self.camera_format()
    }

    fn encodings(&mut self) -> Result<Vec<FrameFormat>> {
        Ok(self.compatible_fourcc()?)
    }

    fn modes(&mut self, encoding: FrameFormat) -> Result<Vec<(u32, u32, u32)>> {
        let mut modes = Vec::new();
        for (size, rates) in self.compatible_list_by_resolution(encoding)? {
            modes.extend(rates.into_iter().map(|rate| (size.width(), size.height(), rate)));
        }
        Ok(modes)
    }
}

/// Reading has no timeout and can hang when a camera is unplugged, so it has a thread that we can abandon.
/// The thread lets the camera go before it reports a failure, so that GStreamer can try it next.
pub fn open(index: &CameraIndex) -> Result<(Format, Box<dyn Feed>)> {
    let (format_sender, format) = crossbeam_channel::bounded(1);
    let (sender, pictures) = crossbeam_channel::bounded(1);
    let index = index.clone();
    std::thread::spawn(move || {
        let connected = caught(|| negotiate::connect_in_best_format(System::THIS, &|request| connect(&index, request)));
        match connected {
            Ok((format, camera)) => {
                format_sender.send(Ok(format)).unwrap_or_default();
                if let Err(failure) = caught(|| stream(camera, &sender)) {
                    sender.send(Err(failure)).unwrap_or_default();
                }
            }
            Err(failure) => format_sender.send(Err(failure)).unwrap_or_default(),
        }
    });
    let format = format.recv_timeout(NEGOTIATION_PATIENCE).unwrap_or_else(|_| Err(anyhow!("it does not answer")))?;
    Ok((format.into(), Box::new(Pictures(pictures))))
}

fn stream(mut camera: nokhwa::Camera, pictures: &Sender<Result<Image>>) -> Result<()> {
    camera.open_stream()?;
    let mut corrupt_frames = 0;
    loop {
        let frame = camera.frame()?;
        let size = frame.resolution();
        match decode(frame.buffer(), frame.source_frame_format(), size.width(), size.height()) {
            Ok(picture) => {
                corrupt_frames = 0;
                if pictures.send(Ok(picture)).is_err() {
                    return Ok(());
                }
            }
            Err(fault) if corrupt_frames >= MOST_CORRUPT_FRAMES => return Err(fault),
            Err(_) => corrupt_frames += 1,
        }
    }
}

struct Pictures(Receiver<Result<Image>>);

impl Feed for Pictures {
    fn next(&mut self) -> Result<Option<(Image, f64)>> {
        let picture = self.0.recv_timeout(STALL).unwrap_or_else(|_| Err(anyhow!("no pictures arrive")))?;
        Ok(Some((picture, 0.0)))
    }

    fn is_live(&self) -> bool {
        true
    }
}
