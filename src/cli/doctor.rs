use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};

use crate::capture::{Capture, Source};
use crate::games::chess::advise::Adviser;

/// What each job needs of GStreamer, with the set of plugins that has it.
const ELEMENTS: [(&str, &[(&str, &str)]); 3] = [
    (
        "Video files",
        &[
            ("uridecodebin", "base"),
            ("videoconvert", "base"),
            ("appsink", "base"),
            ("videoflip", "good"),
            ("qtdemux", "good"),
            ("h264parse", "bad"),
            ("avdec_h264", "libav"),
        ],
    ),
    ("Phones", &[("rtspsrc", "good"), ("souphttpsrc", "good"), ("multipartdemux", "good"), ("jpegdec", "good")]),
    (
        "Video out",
        &[("x264enc", "ugly"), ("avenc_aac", "libav"), ("mp4mux", "good"), ("flvmux", "good"), ("rtmp2sink", "bad")],
    ),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// The UCI engine to check [default: Stockfish]
    #[arg(long, value_name = "PATH")]
    engine: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let plugins = ELEMENTS.map(|(job, needs)| (job, elements(needs)));
    let checks =
        [("Camera", camera()), ("Engine", engine(arguments)), ("Display", display())].into_iter().chain(plugins);
    let mut faults = 0;
    for (what, outcome) in checks {
        faults += usize::from(outcome.is_err());
        let (mark, text) = outcome.map_or_else(|fault| ("FAULT", format!("{fault:#}")), |text| ("ok", text));
        writeln!(std::io::stdout(), "{mark:<6}{what}: {text}")?;
    }
    ensure!(faults == 0, "{faults} of the checks failed: each line gives its remedy, and the rest works without it");
    Ok(())
}

fn camera() -> Result<String> {
    Ok(format!("{} gives pictures", Capture::open(Source::named(None, &[])?)?.source()))
}

fn engine(arguments: &Arguments) -> Result<String> {
    let hint = Adviser::new(arguments.engine.as_deref())?.hint_in(&Default::default())?;
    Ok(format!("it would open with {}", hint.context("it finds no move")?.san))
}

fn display() -> Result<String> {
    let window = minifb::Window::new("Kibitz", 64, 64, Default::default());
    window
        .map(|_| "a window opens".into())
        .map_err(|_| anyhow!("no window opens: start Kibitz from a desktop with X11 or XWayland, or use --headless"))
}

fn elements(needs: &[(&str, &str)]) -> Result<String> {
    gstreamer::init()?;
    let missing = needs.iter().filter(|(element, _)| gstreamer::ElementFactory::find(element).is_none());
    let package = |&(_, set): &(_, &str)| format!("gstreamer1.0-{}{set}", if set == "libav" { "" } else { "plugins-" });
    let packages = Vec::from_iter(std::collections::BTreeSet::from_iter(missing.map(package)));
    ensure!(
        packages.is_empty(),
        "GStreamer lacks plugins: install {}, or your system's equivalent",
        packages.join(" ")
    );
    Ok("GStreamer has the plugins".into())
}
