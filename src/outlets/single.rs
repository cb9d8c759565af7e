//! The pages for the one game that `watch` follows.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::delay::{self, Delayed};
use super::show::{Board, Show};
use crate::games::{Game, Record};
use crate::journal::{self, Entry};
use crate::table::Recorder;
use crate::ui::web::server::Site;

const TICK: Duration = Duration::from_millis(100);

/// Shows the log so far, and whatever the recorder adds to it, `delay` seconds late.
pub fn publish<G: Game>(site: Arc<Site>, log: &Path, recorder: &mut Recorder<G>, delay: u32) -> Result<()> {
    let (mut held, (sender, entries)) = (Delayed::default(), crossbeam_channel::unbounded());
    held.hold(journal::entries(log, G::NAME)?);
    recorder.tell(move |entries| sender.send(entries.to_vec()).unwrap_or_default());
    std::thread::spawn(move || run::<G>(&site, held, &entries, delay));
    Ok(())
}

fn run<G: Game>(site: &Site, mut held: Delayed<G::Event>, entries: &Receiver<Vec<Entry<G::Event>>>, delay: u32) {
    let (mut record, mut is_first) = (G::Record::default(), true);
    loop {
        let due = held.release(delay::horizon(delay));
        // The recorder has folded each of them already, so none is refused.
        due.iter().for_each(|entry| drop(record.apply(entry)));
        if std::mem::take(&mut is_first) || !due.is_empty() {
            let mut card = record.card();
            (card["board"], card["game"], card["video"]) = (1.into(), G::NAME.into(), true.into());
            let board = Arc::new(Board { card: card.to_string(), record: record.export() });
            let rounds = [(0, [(1, board)].into())].into();
            site.show.send_replace(Arc::new(Show { name: "Kibitz".into(), extension: G::Record::EXTENSION, rounds }));
        }
        match entries.recv_timeout(TICK) {
            Ok(entries) => held.hold(entries),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}
