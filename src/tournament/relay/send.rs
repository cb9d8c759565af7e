//! The side beside the cameras.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use base64::Engine as _;
use jiff::Timestamp;

use super::{BEAT, Down, Link, Place, Up};
use crate::games::chess::follow::event::Event;
use crate::journal::Entry;
use crate::tournament::plan::Setup;
use crate::tournament::{Handles, board_log};

const POLL: Duration = Duration::from_millis(25);
/// A message ends at the first batch past this many bytes.
const USUAL_MESSAGE: u64 = 200_000;

/// Reads a log as it grows. Its first line is not counted or sent, as the copy has its own.
struct Tail {
    file: BufReader<File>,
    /// Where the lines after each number of entries begin.
    offsets: Vec<u64>,
    log: Timestamp,
    /// What the publisher last said that it has, and what has been sent, which may be more.
    confirmed: Option<usize>,
    sent: usize,
    wants_picture: bool,
}

impl Tail {
    fn open(file: File) -> Result<Self> {
        let (file, log) = (BufReader::new(file), Timestamp::default());
        let mut tail = Self { file, offsets: Vec::new(), log, confirmed: None, sent: 0, wants_picture: false };
        let (first, end) = tail.entry_at(0)?.context("the log is empty")?;
        (tail.log, tail.offsets) = (first.time, vec![end]);
        Ok(tail)
    }

    /// The next whole entry, and where it ends.
    fn entry_at(&mut self, mut offset: u64) -> Result<Option<(Entry<Event>, u64)>> {
        self.file.seek(SeekFrom::Start(offset))?;
        let mut line = String::new();
        while line.trim().is_empty() {
            line.clear();
            offset += self.file.read_line(&mut line)? as u64;
            if !line.ends_with('\n') {
                return Ok(None);
            }
        }
        Ok(Some((serde_json::from_str(line.trim_start_matches('\u{feff}'))?, offset)))
    }

    fn entry(&mut self, index: usize) -> Result<Option<Entry<Event>>> {
        loop {
            let known = index.min(self.offsets.len() - 1);
            let Some((entry, end)) = self.entry_at(self.offsets[known])? else { return Ok(None) };
            self.offsets.extend((known + 1 == self.offsets.len()).then_some(end));
            if known == index {
                return Ok(Some(entry));
            }
        }
    }

    fn hear(&mut self, place: Place) {
        let has = if place.log == self.log { place.entries } else { 0 };
        // Hearing the same twice means that what was sent since has been lost.
        if self.confirmed.is_none_or(|before| before >= has) || has > self.sent {
            self.sent = has;
        }
        self.confirmed = Some(has);
    }

    fn news(&mut self) -> Result<Option<Up>> {
        let (from, mut entries) = (self.sent, Vec::<Entry<Event>>::new());
        while let Some(entry) = self.confirmed.map(|_| self.entry(self.sent)).transpose()?.flatten() {
            let is_full = self.offsets[self.sent] - self.offsets[from] > USUAL_MESSAGE;
            if is_full && entries.last().is_some_and(|last| last.time != entry.time) {
                break;
            }
            entries.push(entry);
            self.sent += 1;
        }
        Ok((!entries.is_empty()).then_some(Up::Entries { from: Place { log: self.log, entries: from }, entries }))
    }
}

pub fn send(setup: &Setup, machine: &str, boards: Handles) -> Result<()> {
    let open = |&board: &usize| Ok((board, Tail::open(File::open(board_log(setup, board))?)?));
    let mut tails: BTreeMap<usize, Tail> = boards.keys().map(open).collect::<Result<_>>()?;
    let (link, messages) =
        Link::connect::<Down>(setup.broker.as_ref().context("there is no broker")?, machine, "down", "up");
    let mut next_beat = Instant::now();
    std::thread::spawn(move || {
        loop {
            let mut answer = None;
            match messages
                .recv_timeout(POLL)
                .ok()
                .and_then(|(board, message)| Some((board, tails.get_mut(&board)?, message)))
            {
                Some((_, tail, Down::Have { place, wants_picture })) => {
                    tail.hear(place);
                    tail.wants_picture = wants_picture;
                }
                Some((board, _, Down::Edit { id, edit })) => {
                    answer = Some((
                        board,
                        Up::Answer {
                            id,
                            refusal: boards[&board].edit(edit).err().map(|refusal| format!("{refusal:#}")),
                        },
                    ));
                }
                None => {}
            }
            let is_beat = Instant::now() >= next_beat;
            next_beat = if is_beat { Instant::now() + BEAT } else { next_beat };
            for (&board, tail) in &mut tails {
                let mut health = is_beat.then(|| boards[&board].health());
                match tail.news() {
                    Ok(news) => news.iter().for_each(|news| link.say(board, news)),
                    Err(fault) => health.iter_mut().for_each(|health| {
                        health.trouble = Some(format!("Its log cannot be read ({fault}): restart its machine"))
                    }),
                }
                if let Some(health) = health {
                    let picture =
                        std::mem::take(&mut tail.wants_picture).then(|| boards[&board].picture().ok()).flatten();
                    let picture = picture.map(|jpeg| base64::engine::general_purpose::STANDARD.encode(jpeg));
                    link.say(board, &Up::Health { now: Timestamp::now(), health, picture });
                }
            }
            answer.iter().for_each(|(board, answer)| link.say(*board, answer));
        }
    });
    Ok(())
}
