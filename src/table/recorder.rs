//! Writes events to the log, then to the game record, the terminal and whoever else listens.

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use crate::capture::Source;
use crate::games::{Game, Record};
use crate::journal::{Common, Entry, Log, Logged, RecordFile};

type Listener<G> = Box<dyn Fn(&[Entry<<G as Game>::Event>]) + Send>;

pub struct Recorder<G: Game> {
    log: Log,
    file: Option<RecordFile>,
    record: G::Record,
    /// The recording that the log ends in, and how far into it.
    fingerprint: Option<String>,
    last_at: f64,
    listener: Option<Listener<G>>,
    /// For each line on the terminal, or None to print none.
    pub prefix: Option<String>,
}

impl<G: Game> Recorder<G> {
    pub fn open(log: &Path, record_file: Option<&Path>) -> Result<Self> {
        let (mut record, mut fingerprint, mut last_at) = (G::Record::default(), None, 0.0);
        let log = Log::open(log, G::NAME, |entry| {
            if let Logged::Common(Common::Source { fingerprint: logged, .. }) = &entry.event {
                fingerprint = logged.clone();
            }
            last_at = entry.at;
            record.apply(&entry).map(drop)
        })?;
        let file = record_file.map(|path| RecordFile::create(path, record.export(), record.earlier())).transpose()?;
        Ok(Self { log, file, record, fingerprint, last_at, listener: None, prefix: Some(String::new()) })
    }

    /// Notes the source that events will come from. Returns how far into this same source the log had come.
    pub fn begin(&mut self, source: &Source) -> Result<f64> {
        let fingerprint = source.fingerprint()?;
        let resume_at = if fingerprint.is_some() && fingerprint == self.fingerprint { self.last_at } else { 0.0 };
        let source = Common::Source { name: source.to_string(), fingerprint, photos: source.is_photos() };
        self.commit(&Entry::batch([Logged::Common(source)], resume_at)).map(|_| resume_at)
    }

    /// The listener hears of entries once they are on disk.
    pub fn tell(&mut self, listener: impl Fn(&[Entry<G::Event>]) + Send + 'static) {
        self.listener = Some(Box::new(listener));
    }

    pub fn record(&self) -> &G::Record {
        &self.record
    }

    pub fn last_at(&self) -> f64 {
        self.last_at
    }

    /// Whether any of the events was news to the user. After an error, nothing more may be written.
    pub fn write(&mut self, events: Vec<G::Event>, at: f64) -> Result<bool> {
        self.commit(&Entry::batch(events.into_iter().map(Logged::Game), at))
    }

    /// For events from outside, which change nothing if the record refuses any of them.
    pub fn try_write(&mut self, events: Vec<G::Event>, at: f64) -> Result<()> {
        self.try_commit(&Entry::batch(events.into_iter().map(Logged::Game), at))
    }

    pub fn try_commit(&mut self, entries: &[Entry<G::Event>]) -> Result<()> {
        let before = self.record.clone();
        self.commit(entries).map(drop).inspect_err(|_| self.record = before)
    }

    fn commit(&mut self, entries: &[Entry<G::Event>]) -> Result<bool> {
        // Folding first keeps an event that could not be read back out of the log.
        let news: Vec<String> =
            entries.iter().filter_map(|entry| self.record.apply(entry).transpose()).collect::<Result<_>>()?;
        self.log.append(entries)?;
        self.last_at = entries.last().map_or(self.last_at, |entry| entry.at);
        self.listener.iter().for_each(|listener| listener(entries));
        if let Some(file) = self.file.as_mut().filter(|_| !news.is_empty()) {
            file.update(self.record.export(), self.record.earlier())?;
        }
        for (prefix, line) in self.prefix.iter().cycle().zip(&news) {
            // Recording goes on when nobody reads the output any more.
            let _ = writeln!(std::io::stdout(), "{prefix}{line}");
        }
        Ok(!news.is_empty())
    }
}
