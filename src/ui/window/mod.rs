//! The window. It runs on the main thread, never waits for recognition, and outlives a change of game or camera.

mod corners;
mod keys;
mod paint;
mod preferences;
mod sitting;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use crossbeam_channel::Receiver;
use glam::DVec2;
use minifb::{MouseButton, MouseMode, Window, WindowOptions};

use self::keys::{Keystroke, Listener};
use self::preferences::Preferences;
use self::sitting::Sitting;
use crate::canvas::Canvas;
use crate::games::Game;
use crate::games::view::Hints;
use crate::table::Pipeline;

const SIZE: (usize, usize) = (1280, 720);
/// The window is drawn when a frame comes, but no more often than the first of these and no less than the second.
const REDRAWING: [Duration; 2] = [Duration::from_millis(20), Duration::from_millis(70)];
const NOTICE_TIME: Duration = Duration::from_secs(4);

/// What the user wants after a pipeline.
#[derive(Clone, Copy, PartialEq)]
pub enum Next {
    Quit,
    Game,
    Camera,
}

pub struct Display {
    window: Window,
    canvas: Canvas,
    pixels: Vec<u32>,
    keystrokes: Receiver<Keystroke>,
    preferences: Preferences,
    has_hints: bool,
    /// Snapshots are saved beside it.
    log: PathBuf,
    help: bool,
    notice: Option<(String, Instant)>,
    /// How many frames took each number of milliseconds from the source to the screen.
    lags: BTreeMap<u128, u64>,
}

impl Display {
    pub fn open(log: &Path, has_hints: bool) -> Result<Self> {
        let mut window =
            Window::new("Kibitz", SIZE.0, SIZE.1, WindowOptions { resize: true, ..WindowOptions::default() })?;
        let (sender, keystrokes) = crossbeam_channel::bounded(256);
        window.set_input_callback(Box::new(Listener(sender)));
        // Its own pacing would sleep between drawing a frame and showing it.
        window.set_target_fps(0);
        Ok(Self {
            window,
            canvas: Canvas::new(SIZE.0, SIZE.1)?,
            pixels: Vec::new(),
            keystrokes,
            preferences: Preferences::load(),
            has_hints,
            log: log.into(),
            help: false,
            notice: None,
            lags: BTreeMap::new(),
        })
    }

    pub fn hints(&self, game: &str) -> Hints {
        match (self.has_hints, self.preferences.hints_off.contains(game)) {
            (false, _) => Hints::Forbidden,
            (_, true) => Hints::Off,
            _ => Hints::On,
        }
    }

    /// Returns when the user has had enough of the pipeline or it ends, and stops it.
    /// `may_switch` says why the camera cannot be changed, if it cannot.
    pub fn run<G: Game>(&mut self, pipeline: &Pipeline<G>, may_switch: &dyn Fn() -> Result<()>) -> Result<Next> {
        let (mut sitting, mut shown) = (Sitting::new(pipeline, may_switch), None);
        let outcome = loop {
            if !self.window.is_open() || !pipeline.is_running() {
                break Ok(Next::Quit);
            }
            let (drawn_at, newest) = (Instant::now(), pipeline.newest());
            if let Some(outcome) = sitting.refresh(self).transpose() {
                break outcome;
            }
            if let Some(came) = newest.filter(|_| std::mem::replace(&mut shown, newest) != newest) {
                *self.lags.entry(came.elapsed().as_millis()).or_default() += 1;
            }
            while drawn_at.elapsed() < REDRAWING[usize::from(pipeline.newest() == shown)] {
                std::thread::sleep(Duration::from_millis(2));
            }
        };
        pipeline.stop();
        outcome
    }

    /// The seconds within which 99 frames in 100 reached the screen.
    pub fn lag(&self) -> f64 {
        let (all, mut slower) = (self.lags.values().sum::<u64>(), 0);
        let last = self.lags.iter().rfind(|(_, count)| {
            slower += **count;
            100 * slower > all
        });
        last.map_or(0.0, |(milliseconds, _)| (milliseconds + 1) as f64 / 1000.0)
    }

    pub fn notify(&mut self, notice: String) {
        self.notice = Some((notice, Instant::now()));
    }

    fn notice(&self) -> Option<&str> {
        self.notice.as_ref().filter(|notice| notice.1.elapsed() < NOTICE_TIME).map(|notice| notice.0.as_str())
    }

    fn toggle_hints(&mut self, game: &str) {
        if !self.has_hints {
            return self.notify("Hints stay off with --no-hints".into());
        }
        if !self.preferences.hints_off.remove(game) {
            self.preferences.hints_off.insert(game.into());
        }
        if let Err(error) = self.preferences.save() {
            self.notify(format!("This choice cannot be remembered: {error}"));
        }
    }

    fn save_snapshot(&mut self) {
        let mut names = (1..).map(|number| self.log.with_extension(format!("{number}.png")));
        let path = names.find(|path| !path.exists()).unwrap_or_default();
        self.notify(match self.canvas.to_picture().png().and_then(|png| Ok(std::fs::write(&path, png)?)) {
            Ok(()) => format!("Saved {}", path.display()),
            Err(error) => format!("Cannot save a snapshot: {error}"),
        });
    }

    fn fit_canvas(&mut self) -> Result<()> {
        let (width, height) = self.window.get_size();
        if (width.max(1), height.max(1)) != self.canvas.size() {
            self.canvas = Canvas::new(width, height)?;
        }
        Ok(())
    }

    fn pressed_at(&self) -> Option<DVec2> {
        let mouse =
            self.window.get_mouse_pos(MouseMode::Clamp).filter(|_| self.window.get_mouse_down(MouseButton::Left));
        mouse.map(|(x, y)| DVec2::new(x.into(), y.into()))
    }

    fn present(&mut self) -> Result<()> {
        self.canvas.pack(&mut self.pixels);
        let (width, height) = self.canvas.size();
        Ok(self.window.update_with_buffer(&self.pixels, width, height)?)
    }
}
