//! Scrabble, as the rest of Kibitz knows it.

use anyhow::Result;

use super::follow::event::{Correction, Event};
use super::follow::watch::{Sight, Watcher};
use super::options::{EvalOptions, ReadOptions, WatchOptions};
use super::record::Record;
use super::record::advise::Adviser;
use super::show::photo::Reader;
use super::show::view::View;
use crate::games::options::{NoCommands, NoOptions};
use crate::games::{BoxedAdviser, Game, Settings};

pub struct Scrabble;

impl Game for Scrabble {
    const NAME: &str = "scrabble";
    const DEMO: &[u8] = include_bytes!("demo.mp4");
    const PAGE_SCRIPTS: &[(&str, &str)] = &[("page.js", include_str!("page.js"))];

    type Event = Event;
    type Correction = Correction;
    type Sight = Sight;
    type Observer = Watcher;
    type Record = Record;
    type View = View;
    type Reader = Reader;

    type WatchOptions = WatchOptions;
    type ReadOptions = ReadOptions;
    type EvalOptions = EvalOptions;
    type DoctorOptions = NoOptions;
    type Commands = NoCommands;

    fn observer(settings: &Settings<WatchOptions>) -> Result<Watcher> {
        Watcher::open(settings)
    }

    fn adviser(settings: &Settings<WatchOptions>) -> Result<BoxedAdviser<Self>> {
        let words = &settings.options.words;
        Ok(Box::new(Adviser::new(words.lexicon.clone(), words.rank.unwrap_or_default())))
    }

    fn reader(settings: &Settings<ReadOptions>) -> Result<Reader> {
        Reader::open(settings)
    }

    fn resume(watcher: &mut Watcher, record: &Record) -> Result<Vec<Event>> {
        watcher.resume(record)
    }

    fn forget_start(options: &mut WatchOptions) {
        options.players.names = None;
        options.words.rack = None;
    }

    fn forget_camera(options: &mut WatchOptions) {
        options.pinned.corners = None;
    }
}
