//! The memory that a log of many games takes.

use std::fs::File;
use std::io::Write;
use std::time::Duration;

use anyhow::Result;

use crate::bench::trial::{Trial, number};

/// For its pages to be made, once it has read the log.
const SETTLING: Duration = Duration::from_secs(3);

/// The log is the demo's, so many times over.
pub fn run(games: usize, out: &mut impl Write) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let watch = ["watch", "--headless", "--no-hints", "--log", "log"];
    Trial::start(folder.path(), &watch, "demo".as_ref())?.finished()?;
    let one_game = std::fs::read(folder.path().join("log"))?;
    let mut log = File::create(folder.path().join("log"))?;
    (0..games).try_for_each(|_| log.write_all(&one_game))?;
    writeln!(out, "A log of {games} games, {} MB", games * one_game.len() / 1_000_000)?;

    let live = "gst:videotestsrc is-live=true ! video/x-raw,width=1280,height=720";
    for (arguments, source) in [(vec!["review"], "log"), ([&watch[..], &["--listen", "0"]].concat(), live)] {
        let mut trial = Trial::start(folder.path(), &arguments, source.as_ref())?;
        trial.printed(1, |line| line.strip_prefix("Operator: "))?;
        std::thread::sleep(SETTLING);
        writeln!(out, "  {}: {:.0} MB", arguments[0], number(&trial.interrupted()?, "peak_megabytes"))?;
    }
    Ok(())
}
