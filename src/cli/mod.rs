//! The command line: a file for each command.

mod bench;
mod cameras;
mod doctor;
mod eval;
mod manual;
mod options;
mod own_commands;
mod read;
mod replay;
mod review;
mod serve;
mod stats;
mod watch;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{CommandFactory, FromArgMatches, Parser};

#[derive(Parser)]
#[command(version, about)]
enum Command {
    /// Follow a game: window, best move, log and game record
    Watch(Box<watch::Arguments>),
    /// Read the position in photos, and suggest a move
    Read(Box<read::Arguments>),
    /// List cameras and their formats
    Cameras,
    /// Print a logged game, or export it
    Replay(replay::Arguments),
    /// Repair, name and export logged games in the browser
    Review(review::Arguments),
    /// Stream the boards of a tournament
    Serve(serve::Arguments),
    /// Report accuracy on labelled pictures
    Eval(eval::Arguments),
    /// Time each stage on this machine
    Bench(bench::Arguments),
    /// Check the camera, GStreamer, the engine and the display
    Doctor(doctor::Arguments),
    /// Write man pages and shell completions
    Manual(manual::Arguments),
}

/// A failure that has been explained already.
#[derive(Debug)]
struct Reported;

impl std::fmt::Display for Reported {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("see above")
    }
}

/// Every command, the games' own included.
fn commands() -> clap::Command {
    own_commands::added_to(Command::command())
}

fn dispatch() -> Result<()> {
    let matches = commands().get_matches();
    // Our own threads use the cores; OpenCV's pool would only compete with them.
    opencv::core::set_num_threads(1)?;
    if let Some(outcome) = own_commands::run(&matches) {
        return outcome;
    }
    match Command::from_arg_matches(&matches)? {
        Command::Watch(arguments) => watch::run(*arguments),
        Command::Read(arguments) => read::run(&arguments),
        Command::Eval(arguments) => eval::run(&arguments),
        Command::Cameras => cameras::run(),
        Command::Replay(arguments) => replay::run(&arguments),
        Command::Review(arguments) => review::run(&arguments),
        Command::Serve(arguments) => serve::run(&arguments),
        Command::Doctor(arguments) => doctor::run(&arguments),
        Command::Manual(arguments) => manual::run(&arguments, commands()),
        Command::Bench(arguments) => bench::run(&arguments),
    }
}

pub fn run() -> ExitCode {
    match dispatch() {
        Err(error) if error.is::<Reported>() => ExitCode::FAILURE,
        Err(error)
            if error.downcast_ref::<std::io::Error>().is_none_or(|io| io.kind() != std::io::ErrorKind::BrokenPipe) =>
        {
            eprintln!("kibitz: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Refuses to give one file two jobs, as writing the one would destroy the other.
fn ensure_distinct(paths: &[Option<&Path>]) -> Result<()> {
    let resolve = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path));
    let paths: Vec<PathBuf> = paths.iter().flatten().map(|path| resolve(path)).collect::<Result<_, _>>()?;
    for (index, path) in paths.iter().enumerate() {
        ensure!(!paths[..index].contains(path), "{} is named for two purposes: give each its own file", path.display());
    }
    Ok(())
}

fn stay_awake() -> Option<keepawake::KeepAwake> {
    let request = keepawake::Builder::default().idle(true).reason("Recording a game").app_name("Kibitz").create();
    request.inspect_err(|_| eprintln!("Kibitz cannot keep this computer awake: turn off sleep for long games")).ok()
}

/// Hears of Ctrl-C, and of a request to stop. It may be asked for once.
fn interruption() -> Result<crossbeam_channel::Receiver<()>> {
    let (sender, interrupted) = crossbeam_channel::bounded(1);
    ctrlc::set_handler(move || sender.try_send(()).unwrap_or_default())?;
    Ok(interrupted)
}
