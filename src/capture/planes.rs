//! Decoded video frames, turned into colour pictures only on request.

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use glam::USizeVec2;
use gstreamer as gst;
use gstreamer_video::video_frame::Readable;
use gstreamer_video::{
    VideoColorRange, VideoConverter, VideoFormat, VideoFrame, VideoFrameExt, VideoFrameRef, VideoInfo,
};
use parking_lot::Mutex;

use crate::vision::planes::{Plane, Yuv, yuv_to_bgr};
use crate::vision::{Image, Picture, Planes};

/// Makes images of frames that share one format.
pub struct Format {
    pub caps: gst::Caps,
    given: VideoInfo,
    wanted: VideoInfo,
    /// It has buffers of its own, so two threads must not use it at once.
    converter: Mutex<VideoConverter>,
}

struct Decoded(VideoFrame<Readable>, Arc<Format>);

impl Format {
    pub fn new(caps: gst::Caps) -> Result<Arc<Self>> {
        let given = VideoInfo::from_caps(&caps)?;
        // GStreamer has a vectorised way to four bytes a pixel, and none to three.
        let wanted = VideoInfo::builder(VideoFormat::Bgrx, given.width(), given.height());
        let wanted = wanted.fps(given.fps()).interlace_mode(given.interlace_mode()).build()?;
        Ok(Arc::new(Self { converter: VideoConverter::new(&given, &wanted, None)?.into(), caps, given, wanted }))
    }

    pub fn image(self: &Arc<Self>, buffer: gst::Buffer) -> Result<Image> {
        let frame = VideoFrame::from_buffer_readable(buffer, &self.given).ok().context("a frame cannot be read")?;
        let decoded = Decoded(frame, self.clone());
        Ok(match self.given.is_yuv() {
            true => Image::Planes(Box::new(decoded), OnceLock::new()),
            false => decoded.to_picture().into(),
        })
    }
}

impl Decoded {
    fn plane(&self, index: u32) -> Option<Plane<'_>> {
        let bytes = self.0.plane_data(index).ok()?;
        let size = USizeVec2::new(self.0.comp_width(index) as usize, self.0.comp_height(index) as usize);
        Some(Plane { bytes, size, stride: self.0.plane_stride()[index as usize] as usize })
    }

    fn converted(&self) -> Result<Picture> {
        let Self(frame, format) = self;
        let mut buffer = gst::Buffer::with_size(format.wanted.size())?;
        let mut bgrx = VideoFrameRef::from_buffer_ref_writable(buffer.make_mut(), &format.wanted)?;
        format.converter.lock().frame_ref(&frame.as_video_frame_ref(), &mut bgrx);
        Picture::from_bgrx(self.size(), bgrx.plane_data(0)?)
    }
}

impl Planes for Decoded {
    fn size(&self) -> USizeVec2 {
        USizeVec2::new(self.0.width() as usize, self.0.height() as usize)
    }

    fn luma(&self) -> Plane<'_> {
        self.plane(0).expect("every format has a first plane")
    }

    fn yuv(&self) -> Option<Yuv<'_>> {
        let colorimetry = self.1.given.colorimetry();
        let (red, blue) = colorimetry.matrix().kr_kb().ok()?;
        let to_bgr = yuv_to_bgr(red as f32, blue as f32, colorimetry.range() == VideoColorRange::Range0_255);
        let planes = [self.plane(0)?, self.plane(1)?, self.plane(2)?];
        (planes[1].stride == planes[2].stride).then_some(Yuv { planes, to_bgr })
    }

    fn to_picture(&self) -> Picture {
        self.converted().expect("the formats were checked when the converter was made")
    }
}
