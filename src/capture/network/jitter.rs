//! Keeps an RTSP stream's jitter buffer from deadlocking at the stream's end.
//!
//! If a stream declares its length, GStreamer 1.22's `rtpjitterbuffer` sets a timer for the end, but does not wake the
//! thread that runs its timers. If the last packet has already come, nothing else will. The buffer then waits for that
//! timer for ever, and neither passes the end on nor can be stopped. So it is not told the length: the end still shows
//! by the server's goodbye, a closed connection or silence.

use gstreamer::prelude::*;
use gstreamer::{self as gst, PadProbeData, PadProbeInfo, PadProbeReturn, PadProbeType};

/// The field of the caps that says when the stream ends.
const END: &str = "npt-stop";

/// For an `rtspsrc`, which makes its jitter buffers once packets arrive.
pub fn avoid_deadlock(source: &gst::Element) {
    let Some(source) = source.downcast_ref::<gst::Bin>() else { return };
    source.connect_deep_element_added(|_, _, element| {
        if element.factory().is_some_and(|factory| factory.name() == "rtpjitterbuffer")
            && let Some(input) = element.static_pad("sink")
        {
            input.add_probe(PadProbeType::EVENT_DOWNSTREAM, |_, passing| hide_end(passing));
        }
    });
}

fn hide_end(passing: &mut PadProbeInfo) -> PadProbeReturn {
    if let Some(gst::EventView::Caps(event)) = passing.event().map(|event| event.view()) {
        let mut caps = event.caps_owned();
        for format in caps.make_mut().iter_mut() {
            format.remove_field(END);
        }
        passing.data = Some(PadProbeData::Event(gst::event::Caps::new(&caps)));
    }
    PadProbeReturn::Ok
}
