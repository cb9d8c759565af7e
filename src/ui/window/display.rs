//! The window itself, and what it keeps from one table to the next.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use crossbeam_channel::Receiver;
use glam::DVec2;
use minifb::{MouseButton, MouseMode, Window, WindowOptions};

use super::keys::{Keystroke, Listener};
use super::preferences::Preferences;
use crate::canvas::Canvas;
use crate::games::view::Hints;

const SIZE: (usize, usize) = (1280, 720);
/// Long enough to read a sentence.
const NOTICE_TIME: Duration = Duration::from_secs(4);
/// More than anyone types between two frames.
const MOST_KEYSTROKES_WAITING: usize = 256;

pub struct Display {
    window: Window,
    pub canvas: Canvas,
    pixels: Vec<u32>,
    keystrokes: Receiver<Keystroke>,
    preferences: Preferences,
    has_hints: bool,
    /// Snapshots are saved beside it.
    log: PathBuf,
    pub help: bool,
    notice: Option<(String, Instant)>,
    /// How many frames took each number of milliseconds from the source to the screen.
    lags: BTreeMap<u128, u64>,
}

impl Display {
    pub fn open(log: &Path, has_hints: bool) -> Result<Self> {
        let mut window =
            Window::new("Kibitz", SIZE.0, SIZE.1, WindowOptions { resize: true, ..WindowOptions::default() })?;
        let (sender, keystrokes) = crossbeam_channel::bounded(MOST_KEYSTROKES_WAITING);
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

    pub fn is_open(&self) -> bool {
        self.window.is_open()
    }

    pub fn next_keystroke(&self) -> Option<Keystroke> {
        self.keystrokes.try_recv().ok()
    }

    /// For a frame that has just been shown.
    pub fn note_lag(&mut self, lag: Duration) {
        *self.lags.entry(lag.as_millis()).or_default() += 1;
    }

    /// The seconds within which 99 frames in 100 reached the screen.
    pub fn lag(&self) -> f64 {
        let all = self.lags.values().sum::<u64>();
        let mut slower = 0;
        let last = self.lags.iter().rfind(|(_, count)| {
            slower += **count;
            100 * slower > all
        });
        last.map_or(0.0, |(milliseconds, _)| (milliseconds + 1) as f64 / 1000.0)
    }

    pub fn notify(&mut self, notice: String) {
        self.notice = Some((notice, Instant::now()));
    }

    pub fn notice(&self) -> Option<&str> {
        self.notice.as_ref().filter(|notice| notice.1.elapsed() < NOTICE_TIME).map(|notice| notice.0.as_str())
    }

    pub fn toggle_hints(&mut self, game: &str) {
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

    pub fn save_snapshot(&mut self) {
        let mut names = (1..).map(|number| self.log.with_extension(format!("{number}.png")));
        let path = names.find(|path| !path.exists()).unwrap_or_default();
        self.notify(match self.canvas.to_picture().png().and_then(|png| Ok(std::fs::write(&path, png)?)) {
            Ok(()) => format!("Saved {}", path.display()),
            Err(error) => format!("Cannot save a snapshot: {error}"),
        });
    }

    pub fn fit_canvas(&mut self) -> Result<()> {
        let (width, height) = self.window.get_size();
        if (width.max(1), height.max(1)) != self.canvas.size() {
            self.canvas = Canvas::new(width, height)?;
        }
        Ok(())
    }

    pub fn pressed_at(&self) -> Option<DVec2> {
        let mouse =
            self.window.get_mouse_pos(MouseMode::Clamp).filter(|_| self.window.get_mouse_down(MouseButton::Left));
        mouse.map(|(x, y)| DVec2::new(x.into(), y.into()))
    }

    pub fn present(&mut self) -> Result<()> {
        self.canvas.pack(&mut self.pixels);
        let (width, height) = self.canvas.size();
        Ok(self.window.update_with_buffer(&self.pixels, width, height)?)
    }
}
