//! The operator's page on a finished log.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::console::{self, Action, Console, Request};
use super::operator;
use super::server::Server;
use crate::games::Record as _;
use crate::games::chess::Chess;
use crate::games::chess::follow::event::Event;
use crate::games::chess::record::edit::{self, Edit};
use crate::journal::{self, Common, Entry, Logged};
use crate::table::Recorder;

struct Review {
    log: PathBuf,
    recorder: Mutex<Recorder<Chess>>,
}

/// Returns the page's address, token and all.
pub fn start(log: &Path, record: &Path, address: SocketAddr) -> Result<String> {
    let (server, token) = (Server::bind(address, false)?, operator::token()?);
    // The copy's length says how much is still to be fetched, so nothing else may write to it.
    let is_copy = |entry: &Entry<Event>| matches!(entry.event, Logged::Common(Common::Copy { .. }));
    ensure!(
        !journal::entries(log, "chess")?.iter().any(is_copy),
        "{} is a copy: review the log on the board's own machine",
        log.display()
    );
    let review = Review { log: log.into(), recorder: Recorder::open(log, Some(record))?.into() };
    let url = format!("{}/operator#{token}", server.site.url());
    server.start(operator::routes(Arc::new(review), &token))?;
    Ok(url)
}

impl Console for Review {
    fn state(&self, _: Option<u32>) -> Value {
        let games = self.recorder.lock().record().games.clone();
        let card = |(number, game): (usize, &Arc<_>)| {
            let mut card = console::with_doubts(crate::games::chess::record::card::of(game), Some(game));
            (card["board"], card["may_join"]) = (number.into(), (number < games.len()).into());
            card["alerts"] = json!(Vec::from_iter(game.note()));
            card
        };
        let cards = Vec::from_iter((1..).zip(&games).map(card));
        json!({"review": true, "name": self.log.file_name().map(|name| name.to_string_lossy()), "cards": cards})
    }

    fn carry_out(&self, request: Request) -> Result<()> {
        let Action::Game(order) = request.action else { bail!("a review has no rounds") };
        let mut recorder = self.recorder.lock();
        let back = recorder.record().games.len().checked_sub(request.board).context("there is no such game")?;
        let events = edit::events(recorder.record(), &self.log, &Edit { back, shown: request.shown, order })?;
        let at = recorder.last_at();
        recorder.try_write(events, at)
    }

    fn camera(&self, _: usize) -> Result<Vec<u8>> {
        bail!("a review has no camera")
    }

    fn picture(&self, _: usize, seen: Timestamp) -> Result<Vec<u8>> {
        console::logged_picture(&self.log, seen)
    }

    fn export(&self, _: Option<u32>) -> String {
        self.recorder.lock().record().export()
    }
}
