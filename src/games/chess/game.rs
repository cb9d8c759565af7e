//! Chess, as the rest of Kibitz knows it.

use std::path::Path;

use anyhow::{Context, Result};

use super::calibrate;
use super::follow::event::{Correction, Event};
use super::follow::watch::{Sight, Watcher};
use super::options::{EngineOption, EvalOptions, ReadOptions, WatchOptions};
use super::record::Record;
use super::record::advise::Adviser;
use super::rules::Position;
use super::show::reader::Reader;
use super::show::view::View;
use crate::games::options::OwnCommands;
use crate::games::{BoxedAdviser, Game, Settings};

pub struct Chess;

impl Game for Chess {
    const NAME: &str = "chess";
    const DEMO: &[u8] = include_bytes!("demo.mp4");
    const PAGE_SCRIPT: &str = include_str!("page.js");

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
