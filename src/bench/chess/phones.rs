//! `serve` with a phone over every board.

use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use jiff::Timestamp;
use serde_json::Value;

use super::phone::{LOOKS_A_SECOND, Line, Looks};
use crate::bench::clip::Clip;
use crate::bench::trial::{Trial, number, percentile};
use crate::games::Game;
use crate::games::chess::Chess;
use crate::games::chess::follow::event::Event;
use crate::journal::{self, Entry, Logged};

/// Six moves, of a quick game.
const CLIP: Clip = Clip { frame_rate: LOOKS_A_SECOND as u64, seconds: 58.0, seconds_a_move: 10.0 };
/// Seconds for which the first board lies still before its clip goes on. The others follow evenly, within one move.
const SHORTEST_IDLING: f64 = 3.0;
/// For the last moves to be logged, if they are late.
const GRACE: Duration = Duration::from_secs(5);

/// Once for each number of phones.
pub fn run(counts: &[u8], out: &mut impl Write) -> Result<()> {
    let mut looks = Looks::default();
    let moves = CLIP.play::<Chess>(|picture, _| looks.add(picture))?;
    counts.iter().try_for_each(|&phones| serve(phones.into(), &looks, &moves, out))
}

fn serve(phones: usize, looks: &Looks, moves: &[(Value, f64)], out: &mut impl Write) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let boards = "[[board]]\nsource = 'phone'\n".repeat(phones);
    std::fs::write(folder.path().join("event.toml"), format!("listen = '0'\nphone_listen = '127.0.0.1:0'\n{boards}"))?;
    let mut trial = Trial::start(folder.path(), &["serve"], "event.toml".as_ref())?;
    let addresses = trial.printed(phones, |line| line.split_whitespace().find(|word| word.starts_with("https://")))?;
    let lines: Vec<Line> = addresses.iter().map(|address| Line::to(address)).collect::<Result<_>>()?;
    let idling = |phone: usize| {
        ((SHORTEST_IDLING + CLIP.seconds_a_move * phone as f64 / phones as f64) * LOOKS_A_SECOND as f64) as usize
    };

    let (began, began_at) = (Instant::now(), Timestamp::now());
    std::thread::scope(|scope| {
        let send = |phone: usize| {
            let line = &lines[phone];
            scope.spawn(move || looks.send(line, began, idling(phone)))
        };
        let mut threads = Vec::from_iter((0..phones).map(send)).into_iter();
        threads.try_for_each(|thread| thread.join().map_err(|_| anyhow!("a phone failed"))?)
    })?;
    let seconds = began.elapsed().as_secs_f64();
    std::thread::sleep(GRACE);
    let stats = trial.interrupted()?;

    let (mut delays, mut logged_moves) = (Vec::new(), 0);
    for phone in 0..phones {
        let logged = moves_in(&folder.path().join(format!("games/logs/board-{}.jsonl", phone + 1)))?;
        logged_moves += logged.len();
        for (played, shows_at) in moves {
            let due = shows_at + idling(phone) as f64 / LOOKS_A_SECOND as f64;
            let found = logged.iter().find(|(ply, uci, _)| played["ply"] == *ply && played["uci"] == *uci);
            delays.extend(found.map(|(.., time)| time.duration_since(began_at).as_secs_f64() - due));
        }
    }
    let (played, right) = (phones * moves.len(), delays.len());
    let [median, worst] = [0.5, 1.0].map(|share| percentile(delays.clone(), share));
    writeln!(out, "{phones} phones: {right} of {played} moves, and {} others", logged_moves - right)?;
    writeln!(out, "  A move is {median:.2} s late, and {worst:.2} s at worst")?;
    let share = 100.0 * number(&stats, "cpu_seconds") / seconds / phones as f64;
    Ok(writeln!(out, "  {share:.1}% of a core each, {:.0} MB", number(&stats, "peak_megabytes"))?)
}

/// Each with its ply, and when it was logged.
pub fn moves_in(log: &Path) -> Result<Vec<(usize, String, Timestamp)>> {
    let mut moves = Vec::new();
    journal::read(log, Chess::NAME, |Entry { event, time, .. }| {
        if let Logged::Game(Event::Move { ply, uci, .. }) = event {
            moves.push((ply, uci, time));
        }
        Ok(())
    })?;
    Ok(moves)
}
