use std::io::ErrorKind;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde_json::json;

use super::options::{GameFlags, Hints, Models, OptionSet};
use crate::capture::{Capture, Source, camera};
use crate::games::{Game, Job, Kind, Record, Settings, view};
use crate::outlets::video::{Studio, Target};
use crate::outlets::{delay, single};
use crate::table as pipeline;
use crate::table::{Pipeline, Recorder};
use crate::ui::web::server::{self, Server, Site};
use crate::ui::window::{Display, Next};

/// A camera that one pipeline has just let go of may still be busy.
const CAMERA_RELEASE: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("outlets").args(["listen", "video_out"]).multiple(true)))]
pub struct Arguments {
    /// A camera's number or name, a video, a folder of photos, an rtsp:// or http:// address,
    /// gst:PIPELINE, or `demo` [default: the first camera]
    source: Option<PathBuf>,
    /// Open no window
    #[arg(long)]
    headless: bool,
    /// The event log; an existing one is continued [default: a dated file in this folder]
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// The game record: PGN for chess, GCG for Scrabble, text for Set [default: beside the log]
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Play a file at its own pace, dropping frames as a camera would
    #[arg(long)]
    realtime: bool,
    /// On exit, write counts and the time of each stage as JSON
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// Serve live pages and video, as in 127.0.0.1:8080, until stopped
    #[arg(long, value_name = "ADDRESS", value_parser = server::address, help_heading = "Streaming")]
    listen: Option<SocketAddr>,
    /// Write the window's picture to a video file, or stream it to rtmp://HOST/APP/KEY
    #[arg(long, value_name = "FILE|ADDRESS", help_heading = "Streaming")]
    video_out: Option<PathBuf>,
    /// Hold back the pages and the video
    #[arg(long, value_name = "SECONDS", requires = "outlets", help_heading = "Streaming", value_parser = clap::value_parser!(u32).range(..=i64::from(delay::LONGEST)))]
    delay: Option<u32>,
    #[command(flatten)]
    models: Models,
    #[command(flatten)]
    hints: Hints,
    #[command(flatten)]
    flags: GameFlags<WatchFlags>,
}

/// A run of `watch`, through any changes of game and camera.
struct Watch {
    arguments: Arguments,
    log: PathBuf,
    game: Kind,
    source: Option<PathBuf>,
    display: Option<Display>,
    interrupted: Arc<AtomicBool>,
    sittings: usize,
    began: Instant,
    site: Option<Arc<Site>>,
    target: Option<Target>,
    studio: Option<Studio>,
}

struct WatchFlags;

impl OptionSet for WatchFlags {
    type Of<G: Game> = G::WatchOptions;
}

pub fn run(arguments: Arguments) -> Result<()> {
    let interrupted = Arc::new(AtomicBool::new(false));
    let (game, source) = (arguments.models.game, arguments.source.clone());
    let dated = jiff::Zoned::now().strftime("kibitz-%Y-%m-%d-%H%M%S.jsonl").to_string();
    let log = arguments.log.clone().unwrap_or(dated.into());
    let target = arguments.video_out.as_deref().map(Target::named).transpose()?;
    let server = arguments.listen.map(|address| Server::bind(address, true)).transpose()?;
    let site = server.as_ref().map(|server| server.site.clone());
    server.map(|server| server.start(Default::default())).transpose()?;
    let mut watch = Watch {
        arguments,
        log,
        game,
        source,
        display: None,
        interrupted,
        sittings: 0,
        began: Instant::now(),
        site,
        target,
        studio: None,
    };
    let outcome = sit(&mut watch);
    outcome.and(watch.studio.map_or(Ok(()), Studio::finish))
}

fn sit(watch: &mut Watch) -> Result<()> {
    let mut last_good = None;
    loop {
        let sittings = watch.sittings;
        let next = match (watch.game.run(&mut *watch), last_good.take(), &mut watch.display) {
            // A switch that cannot start goes back.
            (Err(error), Some(before), Some(display)) if watch.sittings == sittings => {
                display.notify(format!("{error:#}"));
                (watch.game, watch.source) = before;
                continue;
            }
            (outcome, ..) => outcome?,
        };
        last_good = Some((watch.game, watch.source.clone()));
        match next {
            Next::Quit => return Ok(()),
            Next::Camera => watch.source = watch.next_source().or(watch.source.clone()),
            Next::Game => {
                let mut later = Kind::value_variants().iter().cycle().skip_while(|&&game| game != watch.game);
                watch.game = *later.nth(1).unwrap_or(&watch.game);
            }
        }
    }
}

impl Job for &mut Watch {
    type Output = Result<Next>;

    fn run<G: Game>(self) -> Result<Next> {
        let settings = self.settings::<G>()?;
        let (mut log, mut record) = self.files(G::Record::EXTENSION);
        let (source, stats, calibration) =
            (self.source.as_deref(), self.arguments.stats.as_deref(), G::input_file(&settings.options));
        super::ensure_distinct(&[
            source,
            Some(&log),
            Some(&record),
            stats,
            calibration,
            self.arguments.video_out.as_deref(),
        ])?;
        let (mut game, adviser) = (G::observer(&settings)?, settings.hints.then(|| G::adviser(&settings)).transpose()?);
        let mut capture = self.capture(G::DEMO)?;
        if self.sittings == 0 && self.arguments.log.is_none() {
            self.log = claim(&self.log);
            (log, record) = self.files(G::Record::EXTENSION);
        }
        let mut recorder = Recorder::<G>::open(&log, Some(&record))?;
        let (resume_at, delay) = (recorder.begin(capture.source())?, self.arguments.delay.unwrap_or(0));
        eprintln!("Watching {}. Log: {}  Record: {}", capture.source(), log.display(), record.display());
        capture.skip_to(resume_at);
        self.site.clone().map(|site| single::publish(site, &log, &mut recorder, delay)).transpose()?;
        recorder.write(G::resume(&mut game, recorder.record())?, resume_at)?;
        if self.sittings == 0 {
            let has_video = self.site.is_some() || self.target.is_some();
            self.studio = has_video.then(|| Studio::open(self.site.clone(), self.target.clone(), delay)).transpose()?;
            self.site
                .iter()
                .for_each(|site| eprintln!("Pages: {0}  Overlay: {0}/overlay/1  Video: {0}/video", site.url()));
            if let Source::Camera(camera) = capture.source() {
                self.source = Some(camera.index.as_string().into());
                self.arguments.source = self.source.clone();
            }
            let flag = self.interrupted.clone();
            ctrlc::set_handler(move || flag.store(true, Ordering::Relaxed))?;
            self.display = if self.arguments.headless { None } else { open_display(&log, settings.hints) };
        }
        self.sittings += 1;

        let (_awake, mut display) = (capture.live.then(super::stay_awake), self.display.take());
        let has_viewers = self.site.is_some() || matches!(self.target, Some(Target::Stream(_))) || delay > 0;
        let pacing = pipeline::Settings {
            realtime: self.arguments.realtime
                || has_viewers
                || display.is_some() && matches!(capture.source(), Source::Demo(_)),
            linger: display.is_some() || self.site.is_some() || delay > 0,
            hints: display.as_ref().is_none_or(|display| display.hints(G::NAME) == view::Hints::On),
            interrupted: self.interrupted.clone(),
        };
        let (live, (sender, shots)) = (capture.live || pacing.realtime, crossbeam_channel::bounded(1));
        let studio =
            self.studio.take().map(|mut studio| std::thread::spawn(move || (studio.run::<G>(&shots, live), studio).1));
        let pipeline = Pipeline::start(capture, game, recorder, adviser, studio.as_ref().map(|_| sender), pacing);
        let may_switch = || self.next_source().map(drop).context("There is no other camera: plug one in");
        let next = display.as_mut().map_or(Ok(Next::Quit), |display| display.run(&pipeline, &may_switch));
        let (stats, outcome) = pipeline.wait();
        (self.display, self.studio) = (display, studio.and_then(|studio| studio.join().ok()));
        let mut report = json!(stats);
        report["first_news_seconds"] = json!(stats.first_news.map(|time| (time - self.began).as_secs_f64()));
        report["window_lag_seconds"] = json!(self.display.as_ref().map(Display::lag));
        let saved = self.arguments.stats.as_ref().map_or(Ok(()), |path| super::stats::write(path, report));
        outcome.and(saved).and(next)
    }
}

impl Watch {
    /// The command line speaks of the game that it names, and its corners of the source that it names.
    fn settings<G: Game>(&self) -> Result<Settings<G::WatchOptions>> {
        let Arguments { models, hints, flags, source, .. } = &self.arguments;
        if self.game != models.game {
            return Ok(Settings { hints: !hints.no_hints, ..Settings::default() });
        }
        let mut options = flags.only_of::<G>()?;
        if self.sittings > 0 {
            G::forget_start(&mut options);
        }
        if self.source != *source {
            G::forget_camera(&mut options);
        }
        Ok(Settings { models: models.model.clone(), hints: !hints.no_hints, options })
    }

    /// The log and the record. A game that is switched to gets its own, beside the first game's log.
    fn files(&self, extension: &str) -> (PathBuf, PathBuf) {
        let (log, record) = if self.game == self.arguments.models.game {
            (self.log.clone(), self.arguments.record.clone())
        } else {
            (self.log.with_extension(format!("{}.jsonl", self.game.name())), None)
        };
        (log.clone(), record.unwrap_or(log.with_extension(extension)))
    }

    fn capture(&self, demo: &[u8]) -> Result<Capture> {
        let started = Instant::now();
        loop {
            match Source::named(self.source.as_deref(), demo).and_then(Capture::open) {
                Err(_) if self.sittings > 0 && started.elapsed() < CAMERA_RELEASE => {
                    std::thread::sleep(CAMERA_RELEASE / 10)
                }
                outcome => return outcome,
            }
        }
    }

    fn next_source(&self) -> Option<PathBuf> {
        let usable =
            camera::list().into_iter().filter(|camera| camera.formats().is_ok_and(|formats| !formats.is_empty()));
        let cameras: Vec<u32> = usable.filter_map(|camera| camera.index.as_index().ok()).collect();
        source_after(self.source.as_deref()?, self.arguments.source.as_deref()?, &cameras)
    }
}

/// The first source and the other cameras take turns. A camera in use may be missing from `cameras`.
fn source_after(present: &Path, first: &Path, cameras: &[u32]) -> Option<PathBuf> {
    let number = present.to_str().and_then(|name| name.parse::<u32>().ok()).filter(|_| present != first);
    let mut later =
        cameras.iter().filter(|&&camera| Some(camera) > number).map(|camera| PathBuf::from(camera.to_string()));
    later.find(|camera| camera != first).or((present != first).then(|| first.into()))
}

fn open_display(log: &Path, has_hints: bool) -> Option<Display> {
    Display::open(log, has_hints)
        .inspect_err(|_| eprintln!("There is no display, so Kibitz runs without a window"))
        .ok()
}

/// Creates a log of this name or the next free one, so that watchers started in the same second each get their own.
fn claim(log: &Path) -> PathBuf {
    let numbered = (2..).map(|number| format!("{}-{number}.jsonl", log.with_extension("").display()).into());
    let is_taken =
        |path: &PathBuf| std::fs::File::create_new(path).is_err_and(|cause| cause.kind() == ErrorKind::AlreadyExists);
    std::iter::once(log.into()).chain(numbered).find(|path| !is_taken(path)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_camera_gets_its_turn_and_then_the_first_source() {
        let after =
            |present: &str, first: &str, cameras: &[u32]| source_after(present.as_ref(), first.as_ref(), cameras);
        let turns = [after("2", "2", &[0, 4]), after("0", "2", &[2, 4]), after("4", "2", &[0, 2])];
        assert_eq!(turns, ["0", "4", "2"].map(|name| Some(name.into())));
        assert_eq!(
            [after("a.mp4", "a.mp4", &[0]), after("0", "a.mp4", &[])],
            ["0", "a.mp4"].map(|name| Some(name.into()))
        );
        assert_eq!(after("0", "0", &[0]), None);
    }
}
