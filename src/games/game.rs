//! What ties the five parts of a game together.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::observer::Observer;
use super::options::{OwnCommands, Settings};
use super::reader::Reader;
use super::record::{Adviser, Record};
use super::view::View;

pub trait Game: Sized + 'static {
    /// As in `--game` and in the log.
    const NAME: &str;
    /// A video.
    const DEMO: &[u8];
    /// ES modules, each with its file's name. `page.js` draws the record's card, and is served as `/NAME.js`. Any
    /// other is served as `/NAME/FILE`, and a `repair.js` is the operator's screen for one game.
    const PAGE_SCRIPTS: &[(&str, &str)];

    /// A line of its log.
    type Event: Clone + PartialEq + Serialize + DeserializeOwned + Send + Sync;
    /// What a person tells the observer about the game in front of it.
    type Correction: Serialize + DeserializeOwned + Send;
    /// What the window shows of the observer's state.
    type Sight: Clone + Default + Send;
    type Observer: Observer<Event = Self::Event, Correction = Self::Correction, Sight = Self::Sight>;
    type Record: Record<Self::Event>;
    type View: View<Record = Self::Record, Sight = Self::Sight, Correction = Self::Correction>;
    type Reader: Reader;

    /// Its own flags for each command that has any.
    type WatchOptions: clap::Args + Clone + Default + Send + Sync;
    type ReadOptions: clap::Args + Default;
    type EvalOptions: clap::Args + Into<Self::ReadOptions>;
    type DoctorOptions: clap::Args;
    type Commands: OwnCommands;

    fn observer(settings: &Settings<Self::WatchOptions>) -> Result<Self::Observer>;
    fn adviser(settings: &Settings<Self::WatchOptions>) -> Result<BoxedAdviser<Self>>;
    fn reader(settings: &Settings<Self::ReadOptions>) -> Result<Self::Reader>;

    /// Called once for each observer, before its first frame, with what the log holds so far.
    fn resume(observer: &mut Self::Observer, record: &Self::Record) -> Result<Vec<Self::Event>>;

    /// The record is no longer what the observer made it, and the observer must go on from the record.
    fn follow_again(observer: &mut Self::Observer, record: &Self::Record) -> Result<Vec<Self::Event>> {
        Self::resume(observer, record)
    }

    /// Leaves out what holds only when watching begins, such as a starting position.
    fn forget_start(options: &mut Self::WatchOptions);

    /// Leaves out what holds only for one camera, such as corners.
    fn forget_camera(_options: &mut Self::WatchOptions) {}

    /// A file that the options name for reading, and that must therefore not be written.
    fn input_file(_options: &Self::WatchOptions) -> Option<&Path> {
        None
    }

    /// For `doctor`: each thing that the game needs, and how it was found to be.
    fn checks(_options: &Self::DoctorOptions) -> Vec<(&'static str, Result<String>)> {
        Vec::new()
    }
}

pub type BoxedAdviser<G> = Box<dyn Adviser<<G as Game>::Record, <G as Game>::Event>>;
