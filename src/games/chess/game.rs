//! Chess, as the rest of Kibitz knows it.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::calibrate;
use super::follow::event::{Correction, Event};
use super::follow::watch::{Sight, Watcher};
use super::options::{EngineOption, EvalOptions, ReadOptions, WatchOptions};
use super::record::advise::Adviser;
use super::record::order::Repair;
use super::record::{Record, card, pgn, repair};
use super::rules::Position;
use super::show::reader::Reader;
use super::show::view::View;
use crate::games::options::OwnCommands;
use crate::games::{self, BoxedAdviser, Game, Settings, Unsettled};
use crate::journal::Entry;

pub struct Chess;

impl Game for Chess {
    const NAME: &str = "chess";
    const DEMO: &[u8] = include_bytes!("demo.mp4");
    const PAGE_SCRIPTS: &[(&str, &str)] = &[
        ("page.js", include_str!("page.js")),
        ("repair.js", include_str!("repair.js")),
        ("selection.js", include_str!("selection.js")),
        ("typing.js", include_str!("typing.js")),
    ];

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
    type DoctorOptions = EngineOption;
    type Commands = Commands;

    fn observer(settings: &Settings<WatchOptions>) -> Result<Watcher> {
        Watcher::open(settings)
    }

    fn adviser(settings: &Settings<WatchOptions>) -> Result<BoxedAdviser<Self>> {
        Ok(Box::new(Adviser::new(settings.options.engine.path.as_deref())?))
    }

    fn reader(settings: &Settings<ReadOptions>) -> Result<Reader> {
        Reader::open(settings)
    }

    fn resume(watcher: &mut Watcher, record: &Record) -> Result<Vec<Event>> {
        Ok(watcher.resume(record.last_game()))
    }

    fn follow_again(watcher: &mut Watcher, record: &Record) -> Result<Vec<Event>> {
        watcher.edited(record.last_game());
        Ok(Vec::new())
    }

    fn forget_start(options: &mut WatchOptions) {
        options.white = None;
        options.black = None;
        options.start = None;
    }

    fn forget_camera(options: &mut WatchOptions) {
        options.pinned.corners = None;
    }

    fn input_file(options: &WatchOptions) -> Option<&Path> {
        options.calibration.as_deref()
    }

    fn checks(engine: &EngineOption) -> Vec<(&'static str, Result<String>)> {
        vec![("Engine", try_engine(engine))]
    }
}

impl games::Record<Event> for Record {
    const EXTENSION: &str = "pgn";
    const HAS_REPAIRS: bool = true;

    type Repair = Repair;

    fn apply(&mut self, entry: &Entry<Event>) -> Result<Option<String>> {
        self.fold(entry)
    }

    fn export(&self) -> String {
        pgn::write(&self.games)
    }

    fn public_export(&self) -> String {
        pgn::write_settled(&self.games)
    }

    fn card(&self) -> Value {
        card::for_viewers(self)
    }

    fn operator_cards(&self) -> Vec<Value> {
        card::for_operator(self)
    }

    fn unsettled(&self) -> Option<Unsettled<Event>> {
        self.waiting_to_settle()
    }

    fn repair(&self, repair: &Repair, log: &Path) -> Result<Vec<Event>> {
        repair::events(self, repair, log)
    }

    fn has_same_last_game(&self, before: &Self) -> bool {
        let followed = |record: &Self| {
            record.last_game().map(|game| (game.began, game.start.clone(), game.steps(), game.result.clone()))
        };
        followed(self) == followed(before) && self.resumptions == before.resumptions
    }

    fn picture(event: &Event) -> Option<&str> {
        match event {
            Event::Move { picture, .. } | Event::Game { picture, .. } => picture.as_deref(),
            _ => None,
        }
    }
}

fn try_engine(engine: &EngineOption) -> Result<String> {
    let hint = Adviser::new(engine.path.as_deref())?.hint_in(&Position::default())?;
    Ok(format!("it would open with {}", hint.context("it finds no move")?.san))
}

#[derive(clap::Subcommand)]
pub enum Commands {
    /// Learn a chess set from its start position
    Calibrate(calibrate::Arguments),
}

impl OwnCommands for Commands {
    fn run(self) -> Result<()> {
        let Self::Calibrate(arguments) = self;
        calibrate::run(&arguments, Chess::DEMO)
    }
}
