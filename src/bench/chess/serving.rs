//! `serve` with many boards, and many viewers.

use std::collections::BTreeMap;
use std::io::Write;
use std::net::TcpStream;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use jiff::Timestamp;
use serde::Deserialize;
use serde::de::IgnoredAny;
use tungstenite::WebSocket;

use super::phones::moves_in;
use crate::bench::trial::{Trial, number, percentile};
use crate::tournament::STAGGER;

/// Of each board's video.
pub const SECONDS: f64 = 40.0;
pub const FRAME_RATE: u64 = 15;

#[derive(Deserialize)]
struct Message {
    cards: Vec<Card>,
}

#[derive(Deserialize)]
struct Card {
    board: usize,
    moves: Vec<IgnoredAny>,
}

/// When each board's each ply arrived.
type Arrivals = BTreeMap<(usize, usize), Timestamp>;

fn connect(address: &str) -> Result<WebSocket<TcpStream>> {
    let connected = tungstenite::client(format!("ws://{address}/live"), TcpStream::connect(address)?);
    Ok(connected.map_err(|cause| anyhow!("a viewer was refused ({cause}): ask for fewer"))?.0)
}

/// Messages are only timed as they come, and read afterwards, to leave the cores to the server.
fn view(mut socket: WebSocket<TcpStream>) -> Arrivals {
    let messages = Vec::from_iter(std::iter::from_fn(|| Some((socket.read().ok()?.into_data(), Timestamp::now()))));
    let mut arrivals = Arrivals::new();
    for (message, time) in
        messages.iter().filter_map(|(data, time)| Some((serde_json::from_slice::<Message>(data).ok()?, *time)))
    {
        for Card { board, moves } in message.cards {
            for ply in 1..=moves.len() {
                arrivals.entry((board, ply)).or_insert(time);
            }
        }
    }
    arrivals
}

/// Every board plays the same video, so their moves come close together. For each ten viewers, one more connects and never reads.
pub fn run(video: &Path, boards: usize, viewers: usize, out: &mut impl Write) -> Result<()> {
    let (folder, mut plan) = (tempfile::tempdir()?, String::from("listen = '0'\n"));
    for board in 1..=boards {
        std::fs::copy(video, folder.path().join(format!("{board}.mp4")))?;
        plan += &format!("[[board]]\nsource = '{board}.mp4'\n");
    }
    std::fs::write(folder.path().join("event.toml"), plan)?;
    let mut trial = Trial::start(folder.path(), &["serve"], "event.toml".as_ref())?;
    let address = trial.printed(1, |line| line.strip_prefix("Pages: http://"))?.remove(0);
    let end = Instant::now() + Duration::from_secs_f64(SECONDS);
    let _stalled = (0..viewers / 10).map(|_| connect(&address)).collect::<Result<Vec<_>>>()?;
    let viewers = (0..viewers)
        .map(|_| connect(&address).map(|socket| std::thread::spawn(|| view(socket))))
        .collect::<Result<Vec<_>>>()?;
    let seated = Timestamp::now();
    std::thread::sleep(
        end.saturating_duration_since(Instant::now()) + Duration::from_secs(1) + STAGGER * boards as u32,
    );
    let stats = trial.interrupted()?;

    let mut logged = Arrivals::new();
    for board in 1..=boards {
        for (ply, _, time) in moves_in(&folder.path().join(format!("games/logs/board-{board}.jsonl")))? {
            logged.entry((board, ply)).or_insert(time);
        }
    }
    let total = |name| stats["boards"].as_array().into_iter().flatten().map(|board| number(board, name)).sum::<f64>();
    let (dropped, cpu) = (100.0 * total("frames_dropped") / total("frames"), number(&stats, "cpu_seconds"));
    let (each, memory) = (100.0 * cpu / SECONDS / boards as f64, number(&stats, "peak_megabytes"));
    writeln!(
        out,
        "{boards} boards: {} moves, {dropped:.2}% of frames dropped, {each:.1}% of a core each, {memory:.0} MB",
        logged.len()
    )?;
    let (count, arrivals) =
        (viewers.len(), Vec::from_iter(viewers.into_iter().map(|viewer| viewer.join().unwrap_or_default())));
    let lag = |arrivals: &Arrivals, (key, time): (_, &Timestamp)| {
        arrivals.get(key).map_or(f64::INFINITY, |came| came.duration_since(*time).as_secs_f64())
    };
    let lags =
        Vec::from_iter(arrivals.iter().flat_map(|arrivals| {
            logged.iter().filter(|(_, time)| **time > seated).map(|played| lag(arrivals, played))
        }));
    if count > 0 {
        let [median, worst] = [0.5, 1.0].map(|share| 1000.0 * percentile(lags.clone(), share));
        writeln!(
            out,
            "  {count} viewers, and {} stalled: a move takes {median:.0} ms to arrive, {worst:.0} ms at worst",
            count / 10
        )?;
    }
    Ok(())
}
