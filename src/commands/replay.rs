//! `kibitz replay`.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

use super::files;
use crate::games::{Game, Job, Kind, Record};
use crate::journal::{self, RecordFile};

struct Replay<'a> {
    log: &'a Path,
    record: Option<&'a Path>,
}

/// With no `record`, the games are printed. `game` is what the log must be of.
pub fn run(log: &Path, record: Option<&Path>, game: Option<Kind>) -> Result<()> {
    files::ensure_distinct(&[Some(log), record])?;
    game.map_or_else(|| game_of(log), Ok)?.run(Replay { log, record })
}

pub fn game_of(log: &Path) -> Result<Kind> {
    let logged = journal::game_of(log)?;
    let known = Kind::ALL.iter().find(|game| game.name() == logged).copied();
    known.with_context(|| format!("{} is a log of {logged}: name a game's log, or update Kibitz", log.display()))
}

impl Job for Replay<'_> {
    type Output = Result<()>;

    fn run<G: Game>(self) -> Result<()> {
        let mut record = G::Record::default();
        journal::read(self.log, G::NAME, |entry| record.apply(&entry).map(drop))?;
        let text = record.export();
        if text.is_empty() {
            tracing::info!("No game began in this log");
        }
        match self.record {
            Some(path) => RecordFile::claim(path)?.update(text, record.earlier()),
            None => Ok(std::io::stdout().write_all([record.earlier(), &[text]].concat().join("\n").as_bytes())?),
        }
    }
}
