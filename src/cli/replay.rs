use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::ValueEnum;

use crate::games::{Game, Job, Kind, Record};
use crate::journal::{self, RecordFile};

#[derive(clap::Args)]
pub struct Arguments {
    /// A log that `watch` wrote
    log: PathBuf,
    /// Write the game record to this file instead of printing it
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// The game that the log must be of [default: any]
    #[arg(long, ignore_case = true)]
    game: Option<Kind>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    super::ensure_distinct(&[Some(&arguments.log), arguments.record.as_deref()])?;
    let logged = journal::game_of(&arguments.log)?;
    let unknown = |_| anyhow!("{} is a log of {logged}: update Kibitz to read it", arguments.log.display());
    arguments.game.map_or_else(|| Kind::from_str(&logged, false), Ok).map_err(unknown)?.run(arguments)
}

impl Job for &Arguments {
    type Output = Result<()>;

    fn run<G: Game>(self) -> Result<()> {
        let mut record = G::Record::default();
        journal::read(&self.log, G::NAME, |entry| record.apply(&entry).map(drop))?;
        let text = record.export();
        if text.is_empty() {
            eprintln!("No game began in this log");
        }
        match &self.record {
            Some(path) => RecordFile::create(path, text, record.earlier()).map(drop),
            None => Ok(std::io::stdout().write_all([record.earlier(), &[text]].concat().join("\n").as_bytes())?),
        }
    }
}
