//! MJPEG in GStreamer: taking its pictures before they are decoded, and knowing a stream whose first picture has no
//! boundary before it, as from an ESP32 camera.

use std::sync::Once;

use gstreamer::prelude::*;
use gstreamer::{self as gst, Rank, TypeFind, TypeFindProbability};

/// The headers of a part are far shorter.
const BYTES_LOOKED_AT: u32 = 512;
pub const JPEG: &str = "image/jpeg";
const START_OF_JPEG: [u8; 3] = [0xff, 0xd8, 0xff];

/// Has a `decodebin` hand whole JPEGs to the sink as they are, in place of what leads to the sink now.
pub fn leave_compressed(decoder: &gst::Element, sink: &gst::Element) {
    decoder.connect("autoplug-continue", false, |values| {
        let stream = values[1].get::<&gst::Pad>().ok().zip(values[2].get::<&gst::Caps>().ok());
        Some((!stream.is_some_and(|(pad, caps)| has_whole_pictures(pad, caps))).into())
    });
    let (sink, first) = (sink.downgrade(), Once::new());
    decoder.connect_pad_added(move |_, pad| {
        let caps = pad.current_caps().unwrap_or_else(|| pad.query_caps(None));
        let Some((format, input)) = caps.structure(0).zip(sink.upgrade().and_then(|sink| sink.static_pad("sink")))
        else {
            return;
        };
        if format.has_name(JPEG) || format.has_name("video/x-raw") {
            first.call_once(|| {
                if let Some(converter) = input.peer().filter(|_| format.has_name(JPEG)) {
                    // A stream that is left unlinked reports so itself.
                    let _ = (converter.unlink(&input), pad.link(&input));
                }
            });
        }
    });
}

/// Bare bytes must first be cut into pictures, and those of a QuickTime file may have to be turned.
fn has_whole_pictures(pad: &gst::Pad, caps: &gst::Caps) -> bool {
    let Some(format) = caps.structure(0).filter(|format| format.has_name(JPEG)) else { return false };
    // The pad is the bin's own, and stands for that of the element inside.
    let giver = pad.downcast_ref::<gst::GhostPad>().and_then(|pad| pad.target()?.parent_element()?.factory());
    match giver.map(|factory| factory.name()).as_deref() {
        Some("multipartdemux") => true,
        Some("qtdemux") => false,
        _ => format.has_field("framerate"),
    }
}

/// A stream with no first boundary goes straight to the JPEG decoder, which passes over whatever lies between pictures.
pub fn register() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let caps = gst::Caps::new_empty_simple(JPEG);
        let suggested = caps.clone();
        let registered = TypeFind::register(None, "kibitz-mjpeg", Rank::MARGINAL, None, Some(&caps), move |stream| {
            if stream.peek(0, BYTES_LOOKED_AT).is_some_and(has_headers_but_no_boundary) {
                stream.suggest(TypeFindProbability::Likely, &suggested);
            }
        });
        if let Err(failure) = registered {
            tracing::debug!("MJPEG with no first boundary will not be known: {failure}");
        }
    });
}

fn has_headers_but_no_boundary(start: &[u8]) -> bool {
    let Some(picture) = start.windows(START_OF_JPEG.len()).position(|bytes| bytes == START_OF_JPEG) else {
        return false;
    };
    let before = &start[..picture];
    let is_text = before.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    is_text && !before.is_empty() && !before.trim_ascii_start().starts_with(b"--")
}
