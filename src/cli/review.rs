use std::io::{IsTerminal, Write};
use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::journal;
use crate::ui::web::{review, server};

#[derive(clap::Args)]
pub struct Arguments {
    /// A log of chess that `watch` or `serve` wrote
    log: PathBuf,
    /// The PGN to keep current [default: beside the log]
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Where to serve the page [default: a free port on this computer]
    #[arg(long, value_name = "ADDRESS", value_parser = server::address)]
    listen: Option<SocketAddr>,
}

pub fn run(Arguments { log, record, listen }: &Arguments) -> Result<()> {
    let (game, record) = (journal::game_of(log)?, record.clone().unwrap_or(log.with_extension("pgn")));
    ensure!(
        game == "chess",
        "{} is a log of {game}, and only chess can be reviewed: correct other games with `watch --log`",
        log.display()
    );
    super::ensure_distinct(&[Some(log), Some(&record)])?;
    let interrupted = super::interruption()?;
    let url = review::start(log, &record, listen.map_or_else(|| server::address("0"), Ok)?)?;
    writeln!(std::io::stdout(), "Operator: {url}")?;
    eprintln!("Changes go to the log and to {} at once. Ctrl-C ends the review", record.display());
    if std::io::stdout().is_terminal() && open::that_detached(&url).is_err() {
        eprintln!("Open that address in a browser");
    }
    Ok(interrupted.recv()?)
}
