//! `serve` with a large event whose cameras are all down, as before the hall opens.

use std::io::Write;
use std::net::TcpListener;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::bench::trial::{Trial, number};

const ROUNDS: usize = 11;
/// Only the first games of a round have cameras.
const PLAYERS_FOR_A_CAMERA: usize = 4;
/// Each camera has been tried a few times by then, and the files are written.
const SETTLING: Duration = Duration::from_secs(45);
const IDLING: Duration = Duration::from_secs(30);

pub fn run(boards: usize, out: &mut impl Write) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let players = boards * PLAYERS_FOR_A_CAMERA;
    // Nothing listens there once it is dropped.
    let dead = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
    let cameras = String::from_iter((1..=boards).map(|board| format!("[[board]]\nsource = 'http://{dead}/{board}'\n")));
    let event = format!("listen = '0'\nround = {ROUNDS}\npairings = 'pairings.csv'\n{cameras}");
    std::fs::write(folder.path().join("event.toml"), event)?;
    std::fs::write(folder.path().join("pairings.csv"), pairings(players))?;
    writeln!(out, "{boards} cameras that are down, {players} players, {ROUNDS} rounds")?;

    // A second run that idles for longer differs only by its idling.
    let (first_start, _) = serve_for(folder.path(), players, SETTLING)?;
    let (restart, settled) = serve_for(folder.path(), players, SETTLING)?;
    let (_, idled) = serve_for(folder.path(), players, SETTLING + IDLING)?;
    let share = 100.0 * (number(&idled, "cpu_seconds") - number(&settled, "cpu_seconds")) / IDLING.as_secs_f64();
    writeln!(out, "Until the standings are served: {first_start:.2} s at first, and {restart:.2} s after a restart")?;
    Ok(writeln!(out, "Idle: {share:.1}% of a core, in {:.0} MB", number(&idled, "peak_megabytes"))?)
}

/// Seconds until it served the standings, and its figures.
fn serve_for(folder: &Path, players: usize, time: Duration) -> Result<(f64, Value)> {
    let began = Instant::now();
    let mut trial = Trial::start(folder, &["serve"], "event.toml".as_ref())?;
    let url = trial.printed(1, |line| line.strip_prefix("Pages: "))?.remove(0);
    let standings: Value =
        serde_json::from_reader(ureq::get(url + "/standings.json").call()?.into_body().into_reader())?;
    let seconds = began.elapsed().as_secs_f64();
    ensure!(standings["players"].as_array().map(Vec::len) == Some(players), "the standings lack players");
    std::thread::sleep(time);
    Ok((seconds, trial.interrupted()?))
}

/// Every round but the last has its results.
fn pairings(players: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let mut numbers = Vec::from_iter(1..=players);
    let mut text = String::from("Round,White,WhiteElo,Black,BlackElo,Result\n");
    for round in 1..=ROUNDS {
        random.shuffle(&mut numbers);
        for [white, black] in numbers.as_chunks().0 {
            let result = if round < ROUNDS { ["1-0", "0-1", "1/2-1/2"][random.usize(..3)] } else { "" };
            text += &format!("{round},Player {white},{},Player {black},{},{result}\n", 1400 + white, 1400 + black);
        }
    }
    text
}
