//! The publisher's side. It keeps a copy of each log, so it too can restart while the others are away.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use base64::Engine as _;
use crossbeam_channel::Sender;
use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;

use super::{BEAT, Down, Link, Place, Up};
use crate::games::chess::Chess;
use crate::games::chess::follow::event::Event;
use crate::games::chess::record::edit::Edit;
use crate::journal::{self, Common, Entry, Logged};
use crate::table::Recorder;
use crate::tournament::plan::Setup;
use crate::tournament::station::{Handle, Health};
use crate::tournament::{Handles, board_log};

const SILENCE: Duration = Duration::from_secs(5);
/// Clocks that differ by less are taken to agree.
const SKEW: SignedDuration = SignedDuration::from_secs(2);

#[derive(Default)]
struct Heard {
    health: Option<(Health, Instant)>,
    picture: Option<String>,
    picture_wanted: Option<Instant>,
    awaited: BTreeMap<Timestamp, Sender<Option<String>>>,
}

struct Remote {
    board: usize,
    machine: String,
    link: Link,
    heard: Mutex<Heard>,
}

struct Mirror {
    remote: Arc<Remote>,
    recorder: Recorder<Chess>,
    /// How much of each log that the board has had is in the copy.
    place: Place,
    /// How long recent reports seemed to take. The least is how far the other machine's clock is behind.
    lags: VecDeque<SignedDuration>,
    fault: Option<String>,
}

impl Mirror {
    fn hear(&mut self, message: Up) {
        match message {
            Up::Entries { from, entries } => {
                self.fault = self.copy(from, entries).err().map(|fault| format!("Its moves cannot be kept: {fault:#}"))
            }
            Up::Health { now, mut health, picture } => {
                self.lags.push_front(Timestamp::now().duration_since(now));
                self.lags.truncate(30);
                health.trouble = self.fault.clone().or(health.trouble);
                let mut heard = self.remote.heard.lock();
                (heard.health, heard.picture) = (Some((health, Instant::now())), picture.or(heard.picture.take()));
            }
            Up::Answer { id, refusal } => {
                drop(self.remote.heard.lock().awaited.remove(&id).map(|waiting| waiting.send(refusal)))
            }
        }
    }

    fn copy(&mut self, from: Place, entries: Vec<Entry<Event>>) -> Result<()> {
        let has = if from.log == self.place.log { self.place.entries } else { 0 };
        // The delay goes by the times in the log, so none is taken before the other machine's clock is known.
        let (Some(known), Some(&lag)) = (has.checked_sub(from.entries), self.lags.iter().min()) else { return Ok(()) };
        let skew = if lag.abs() > SKEW { lag } else { SignedDuration::ZERO };
        let retimed = |entry: Entry<Event>| Ok(Entry { time: entry.time.checked_add(skew)?, ..entry });
        let mut entries: Vec<_> = entries.into_iter().skip(known).map(retimed).collect::<Result<_>>()?;
        let place = Place { log: from.log, entries: has + entries.len() };
        if let Some(&Entry { time, at, .. }) = entries.first() {
            entries.splice(
                ..0,
                (from.log != self.place.log).then_some(Entry {
                    event: Logged::Common(Common::Copy { log: from.log }),
                    time,
                    at,
                }),
            );
            self.recorder.try_commit(&entries)?;
            self.place = place;
        }
        Ok(())
    }
}

/// `listener` hears of all that is in each copy, and of all that is added.
pub fn gather(setup: &Setup, listener: impl Fn(usize, &[Entry<Event>]) + Clone + Send + 'static) -> Result<Handles> {
    let remote = Vec::from_iter(setup.boards.iter().filter_map(|board| Some((board.number, board.machine.clone()?))));
    let Some(broker) = setup.broker.as_ref().filter(|_| !remote.is_empty()) else { return Ok(Handles::new()) };
    let ((link, messages), mut mirrors) = (Link::connect::<Up>(broker, "", "up", "down"), BTreeMap::new());
    for (board, machine) in remote {
        let (log, listener) = (board_log(setup, board), listener.clone());
        let (mut recorder, entries) = (Recorder::open(&log, None)?, journal::entries(&log, "chess")?);
        let place = entries.iter().fold(Place::default(), |place, entry| match entry.event {
            Logged::Common(Common::Copy { log }) => Place { log, entries: 0 },
            _ => Place { entries: place.entries + 1, ..place },
        });
        listener(board, &entries);
        recorder.prefix = Some(format!("Board {board}: "));
        recorder.tell(move |entries| listener(board, entries));
        let remote = Arc::new(Remote { board, machine, link: link.clone(), heard: Mutex::default() });
        mirrors.insert(board, Mirror { remote, recorder, place, lags: VecDeque::new(), fault: None });
    }
    let (handles, mut next_beat) =
        (mirrors.iter().map(|(&board, mirror)| (board, mirror.remote.clone() as _)).collect(), Instant::now());
    std::thread::spawn(move || {
        loop {
            if let Ok((board, message)) = messages.recv_deadline(next_beat) {
                mirrors.get_mut(&board).into_iter().zip([message]).for_each(|(mirror, message)| mirror.hear(message));
            }
            if Instant::now() >= next_beat {
                next_beat = Instant::now() + BEAT;
                for (&board, mirror) in &mirrors {
                    let wants_picture =
                        mirror.remote.heard.lock().picture_wanted.is_some_and(|asked| asked.elapsed() < SILENCE);
                    link.say(board, &Down::Have { place: mirror.place, wants_picture });
                }
            }
        }
    });
    Ok(handles)
}

impl Remote {
    fn silence(&self) -> String {
        let own = format!("Machine {} is not answering: check that it runs, and its network", self.machine);
        self.link.trouble.lock().clone().unwrap_or(own)
    }
}

impl Handle for Remote {
    fn health(&self) -> Health {
        let heard = self.heard.lock().health.clone().filter(|(_, at)| at.elapsed() < SILENCE);
        let health = heard.map_or_else(
            || Health { trouble: Some(self.silence()), source: "a camera".into(), ..Health::default() },
            |(health, _)| health,
        );
        Health { source: format!("{} on {}", health.source, self.machine), ..health }
    }

    fn picture(&self) -> Result<Vec<u8>> {
        let mut heard = self.heard.lock();
        heard.picture_wanted = Some(Instant::now());
        Ok(base64::engine::general_purpose::STANDARD
            .decode(heard.picture.as_ref().context("there is no picture yet")?)?)
    }

    fn edit(&self, edit: Edit) -> Result<()> {
        let (id, (answer, answered)) = (Timestamp::now(), crossbeam_channel::bounded(1));
        self.heard.lock().awaited.insert(id, answer);
        self.link.say(self.board, &Down::Edit { id, edit });
        let refusal = answered.recv_timeout(SILENCE).unwrap_or_else(|_| Some(self.silence()));
        self.heard.lock().awaited.remove(&id);
        refusal.map_or(Ok(()), |refusal| Err(anyhow!(refusal)))
    }
}
