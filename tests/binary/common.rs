//! Runs the real binary in a folder of its own.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const FUSSY: &str = "e4 Nf6 e5 d5 exd6 e6 dxc7 Be7 Nf3 O-O cxb8=N Rxb8 Bc4 b5 *";
pub const OPENING: &str = "e4 e5 Nf3 d6 *";

/// The demo's position after 0, 20, 30 and all 33 plies.
pub const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";
pub const MIDDLE: &str = "rn2kb1r/p3qppp/5n2/1p2p1B1/2B1P3/1Q6/PPP2PPP/R3K2R";
pub const SACRIFICE: &str = "4kb1r/p2n1ppp/4q3/4p1B1/4P3/1Q6/PPP2PPP/2KR4";
pub const MATE: &str = "1n1Rkb1r/p4ppp/4q3/4p1B1/4P3/8/PPP2PPP/2K5";

/// Seconds into the demo at which it is calm after so many plies.
pub fn calm_after(plies: usize) -> f64 {
    let truth = std::fs::read(beside_clip("demo", "truth.json")).unwrap();
    let times: Value = serde_json::from_slice(&truth).unwrap();
    plies.checked_sub(1).map_or(0.2, |last| times["hand_left"][0][last].as_f64().unwrap() + 0.3)
}

pub fn clip(name: &str) -> String {
    format!("{}/tests/clips/{name}/video.mp4", env!("CARGO_MANIFEST_DIR"))
}

/// Another file in a clip's folder.
pub fn beside_clip(name: &str, file: &str) -> String {
    Path::new(&clip(name)).with_file_name(file).display().to_string()
}

pub fn truth(name: &str) -> Vec<String> {
    games(&std::fs::read_to_string(beside_clip(name, "truth.pgn")).unwrap())
}

/// Each game's moves and result.
pub fn games(pgn: &str) -> Vec<String> {
    let movetext = |game: &str| {
        let text = game.split_once("\n\n").unwrap().1;
        let words = text.split(['{', '}']).step_by(2).flat_map(str::split_whitespace);
        words.filter(|word| !word.ends_with('.')).collect::<Vec<_>>().join(" ")
    };
    pgn.split("[Event ").skip(1).map(movetext).collect()
}

/// The deadline only keeps a broken build from hanging; it measures nothing.
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(180);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// A process that does not outlive its test.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(command.stdout(Stdio::null()).spawn().unwrap())
    }

    /// Of memory. None once it has ended.
    pub fn megabytes(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.0.id())).ok()?;
        Some(status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse::<u64>().ok()? * 1024 / 1_000_000)
    }

    pub fn interrupt(&mut self) {
        assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", self.0.id())]).status().unwrap().success());
        self.ends_cleanly();
    }

    pub fn ends_cleanly(&mut self) {
        wait_until("the process to end", || self.0.try_wait().unwrap().is_some());
        assert!(self.0.wait().unwrap().success());
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Ubuntu's is a snap, whose folder need not be on the PATH.
pub fn chromium() -> PathBuf {
    which::which("chromium").or_else(|_| which::which("/snap/bin/chromium")).unwrap_or("chromium".into())
}

/// Where the tests and the browser both see files. A snap has a /tmp of its own, and may not use hidden folders in
/// the home folder.
fn shared_with_chromium() -> PathBuf {
    let is_snap = chromium().canonicalize().is_ok_and(|program| program.ends_with("snap"));
    if !is_snap {
        return std::env::temp_dir();
    }
    let folder = dirs::home_dir().unwrap().join("snap/chromium/common");
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::with_prefix_in("kibitz-test-", shared_with_chromium()).unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env_remove("DISPLAY").env("XDG_CONFIG_HOME", self.path("config"));
        command.env("KIBITZ_DATA", self.path("data")).env_remove("KIBITZ_ENGINE").env_remove("LICHESS_TOKEN");
        command
    }

    pub fn kibitz(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_kibitz"));
        command.args(arguments);
        command
    }

    pub fn write_program(&self, name: &str, script: &str) {
        self.write(name, format!("#!/bin/sh\nPATH=$PATH:/usr/games\n{script}\n"));
        std::fs::set_permissions(self.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// A PATH on which opening an address only adds it to the file `opened`.
    pub fn with_browser(&self) -> String {
        self.write_program("xdg-open", &format!("echo \"$1\" >> '{}'", self.path("opened").display()));
        format!("{}:{}", self.path("").display(), std::env::var("PATH").unwrap())
    }

    /// Writes game.jsonl and game.pgn, with no window and no hints.
    pub fn watcher(&self, source: &str) -> Command {
        self.kibitz(&["watch", source, "--headless", "--no-hints", "--log", "game.jsonl"])
    }

    pub fn watch(&self, source: &str, more: &[&str]) -> Vec<String> {
        succeeds(self.watcher(source).args(more));
        self.games()
    }

    pub fn games(&self) -> Vec<String> {
        games(&self.read("game.pgn"))
    }

    pub fn events(&self, kind: &str) -> Vec<Value> {
        let log = self.read("game.jsonl");
        log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()).filter(|e| e["event"] == kind).collect()
    }

    pub fn ffmpeg(&self, input: &str, rest: &str) {
        succeeds(self.command("ffmpeg").args(["-v", "error", "-y", "-i", input]).args(rest.split(' ')));
    }

    /// A photo of the demo after so many plies, through any ffmpeg filter.
    pub fn photo<'a>(&self, name: &'a str, plies: usize, filter: &str) -> &'a str {
        let seek = ["-v", "error", "-y", "-ss", &calm_after(plies).to_string(), "-i", &clip("demo")];
        succeeds(self.command("ffmpeg").args(seek).args(["-vf", filter, "-frames:v", "1", "-q:v", "2", name]));
        name
    }

    /// What `read --json` prints for each picture.
    pub fn readings(&self, arguments: &[&str]) -> Vec<Value> {
        json_lines(&succeeds(self.kibitz(&["read", "--json", "--no-hints"]).args(arguments)))
    }

    /// The first four plies of the demo, small enough to be quick, through any further ffmpeg filter.
    pub fn opening(&self, filter: &str) -> &'static str {
        let end = calm_after(4) + 0.3;
        self.ffmpeg(
            &clip("demo"),
            &format!("-t {end} -vf scale=640:360,{filter} -preset ultrafast -movflags +faststart opening.mp4"),
        );
        "opening.mp4"
    }
}

pub fn succeeds(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output
}

pub fn json_lines(output: &Output) -> Vec<Value> {
    String::from_utf8_lossy(&output.stdout).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Returns the one sentence that explains the failure.
pub fn fails(command: &mut Command, status: i32) -> String {
    let output = command.output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(status), "{errors}");
    let mut sentences = errors.lines().filter(|line| line.starts_with("kibitz: ") || line.starts_with("error: "));
    let sentence = sentences.next().unwrap().to_string();
    assert_eq!(sentences.next(), None);
    sentence
}
