//! The side beside the cameras.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use base64::Engine as _;
use crossbeam_channel::Receiver;
use jiff::Timestamp;

use super::link::{Heard, Link, Side};
use super::messages::{Down, LogPlace, REPORT_INTERVAL, Up};
use crate::games::chess::Chess;
use crate::games::chess::follow::event::Event;
use crate::journal::{self, Entry};
use crate::system::retry::caught;
use crate::table::Table;
use crate::tournament::cameras::{BoardCamera, Tables};
use crate::tournament::plan::Setup;

/// A move leaves up to this much after it is logged.
const POLL: Duration = Duration::from_millis(25);
/// A message ends at the first batch past this many bytes, so that catching up does not flood the broker.
const USUAL_MESSAGE: u64 = 200_000;

/// Reads a table's log as it grows. Its first line is not counted or sent, as the copy has its own.
struct Tail {
    table: Arc<Table<Chess>>,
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
    fn open(table: Arc<Table<Chess>>) -> Result<Self> {
        let file = BufReader::new(File::open(table.log())?);
        let mut tail = Self {
            table,
            file,
            offsets: Vec::new(),
            log: Timestamp::default(),
            confirmed: None,
            sent: 0,
            wants_picture: false,
        };
        let (first, end) = tail.entry_at(0)?.context("the log is empty")?;
        tail.log = first.time;
        tail.offsets.push(end);
        Ok(tail)
    }

    /// The next entry, and where it ends. What is not yet safely on disk may be cut off again, so it is not read.
    fn entry_at(&mut self, mut offset: u64) -> Result<Option<(Entry<Event>, u64)>> {
        let length = self.table.log_length();
        while offset < length {
            let mut line = Vec::new();
            self.file.seek(SeekFrom::Start(offset))?;
            offset += self.file.read_until(b'\n', &mut line)? as u64;
            if offset > length || !line.ends_with(b"\n") {
                break;
            }
            if let Some(entry) = journal::parse_line(&line)? {
                return Ok(Some((entry, offset)));
            }
        }
        Ok(None)
    }

    fn entry(&mut self, index: usize) -> Result<Option<Entry<Event>>> {
        loop {
            let known = index.min(self.offsets.len() - 1);
            let Some((entry, end)) = self.entry_at(self.offsets[known])? else { return Ok(None) };
            if known + 1 == self.offsets.len() {
                self.offsets.push(end);
            }
            if known == index {
                return Ok(Some(entry));
            }
        }
    }

    fn hear(&mut self, message: Down) {
        match message {
            Down::Have { place, wants_picture } => {
                let has = if place.log == self.log { place.entries } else { 0 };
                // Hearing the same twice means that what was sent since has been lost.
                if self.confirmed.is_none_or(|before| before >= has) || has > self.sent {
                    self.sent = has;
                }
                self.confirmed = Some(has);
                self.wants_picture = wants_picture;
            }
            Down::Repair(repair) => self.table.tell(repair),
        }
    }

    fn news(&mut self) -> Result<Option<Up>> {
        let from = self.sent;
        let mut entries = Vec::<Entry<Event>>::new();
        while self.confirmed.is_some()
            && let Some(entry) = self.entry(self.sent)?
        {
            let is_full = self.offsets[self.sent] - self.offsets[from] > USUAL_MESSAGE;
            if is_full && entries.last().is_some_and(|last| !last.was_written_with(&entry)) {
                break;
            }
            entries.push(entry);
            self.sent += 1;
        }
        let ages = entries.iter().map(|entry| self.table.log_clock().age(entry)).collect();
        Ok((!entries.is_empty()).then_some(Up::Entries {
            from: LogPlace { log: self.log, entries: from },
            entries,
            ages,
        }))
    }

    fn report(&mut self, fault: Option<anyhow::Error>) -> Up {
        let mut health = BoardCamera::health(&*self.table);
        if let Some(fault) = fault {
            health.trouble = Some(format!("Its log cannot be read ({fault}): restart its machine"));
        }
        let jpeg = std::mem::take(&mut self.wants_picture).then(|| caught(|| self.table.picture()).ok()).flatten();
        Up::Health { health, picture: jpeg.map(|jpeg| base64::engine::general_purpose::STANDARD.encode(jpeg)) }
    }
}

pub fn send(setup: &Setup, machine: &str, tables: Tables) -> Result<()> {
    let tails = tables.into_iter().map(|(board, table)| Ok((board, Tail::open(table)?))).collect::<Result<_>>()?;
    let (link, messages) = Link::connect(setup.broker.as_ref().context("there is no broker")?, Side::Machine(machine));
    std::thread::spawn(move || keep_sending(tails, &link, &messages));
    Ok(())
}

fn keep_sending(mut tails: BTreeMap<usize, Tail>, link: &Link, messages: &Receiver<Heard<Down>>) {
    let mut next_report = Instant::now();
    loop {
        if let Ok((board, Ok(message))) = messages.recv_timeout(POLL)
            && let Some(tail) = tails.get_mut(&board)
        {
            tail.hear(message);
        }
        let is_report_due = Instant::now() >= next_report;
        if is_report_due {
            next_report = Instant::now() + REPORT_INTERVAL;
        }
        for (&board, tail) in &mut tails {
            let news = tail.news();
            if let Ok(Some(news)) = &news {
                link.say(board, news);
            }
            if is_report_due {
                link.say(board, &tail.report(news.err()));
            }
        }
    }
}
