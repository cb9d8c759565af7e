//! Set, as the rest of Kibitz knows it.

use anyhow::Result;

use super::follow::event::{Correction, Event};
use super::follow::observer::{SetObserver, Sight};
use super::options::WatchOptions;
use super::record::advise::SetAdviser;
use super::record::history::SetRecord;
use super::show::reader::SetReader;
use super::show::view::SetView;
use crate::games::options::{NoCommands, NoOptions};
use crate::games::{BoxedAdviser, Game, Settings};

pub struct Set;

impl Game for Set {
    const NAME: &str = "set";
    const DEMO: &[u8] = include_bytes!("demo.mp4");
    const PAGE_SCRIPTS: &[(&str, &str)] = &[("page.js", include_str!("page.js"))];

    type Event = Event;
    type Correction = Correction;
    type Sight = Sight;
    type Observer = SetObserver;
    type Record = SetRecord;
    type View = SetView;
    type Reader = SetReader;

    type WatchOptions = WatchOptions;
    type ReadOptions = NoOptions;
    type EvalOptions = NoOptions;
    type DoctorOptions = NoOptions;
    type Commands = NoCommands;

    fn observer(settings: &Settings<WatchOptions>) -> Result<SetObserver> {
        SetObserver::open(settings)
    }

    fn adviser(_: &Settings<WatchOptions>) -> Result<BoxedAdviser<Self>> {
        Ok(Box::new(SetAdviser::default()))
    }

    fn reader(settings: &Settings<NoOptions>) -> Result<SetReader> {
        SetReader::open(settings)
    }

    fn resume(observer: &mut SetObserver, record: &SetRecord) -> Result<Vec<Event>> {
        observer.resume(&record.game)
    }

    fn forget_start(options: &mut WatchOptions) {
        options.players.names = None;
    }
}
