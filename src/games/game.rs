//! What ties the five parts of a game together.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::at_home::AtHome;
use super::observer::Observer;
use super::opponent::{Opponent, PlainClock, Terms};
use super::options::{OwnCommands, Settings};
use super::reader::Reader;
use super::record::{Adviser, Record};
use super::view::View;
use crate::canvas::Canvas;
use crate::vision::Picture;

const NO_OPPONENT: &str = "this game has no opponent: record it instead";

pub trait Game: Sized + 'static {
    /// As in `--game` and in the log.
    const NAME: &str;
    /// A video.
    const DEMO: &[u8];
    const USUAL_PACE: UsualPace;
    /// ES modules, each with its file's name. `page.js` draws the record's card, and is served as `/NAME.js`. Any
    /// other is served as `/NAME/FILE`. A `repair.js` is the operator's screen for one game, a `photo.js` shows the
    /// reading of a photo, a `report.js` shows a report, and a `seat.js` is a player's own phone.
    const PAGE_SCRIPTS: &[(&str, &str)];
    const AT_HOME: AtHome;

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

    /// An engine to play against.
    fn engine_opponent(_terms: &Terms, _options: &Self::WatchOptions) -> Result<Opponent> {
        bail!(NO_OPPONENT)
    }

    /// The time control that the options give for a game online, if any.
    fn online_clock(_options: &Self::WatchOptions) -> Result<Option<PlainClock>> {
        bail!(NO_OPPONENT)
    }

    /// The correction that a line in the terminal makes, while there is an opponent.
    fn typed(_line: String) -> Option<Self::Correction> {
        None
    }

    /// For a game with a `seat.js`: the players' names, as each may have a phone.
    fn seats(_record: &Self::Record) -> Vec<String> {
        Vec::new()
    }

    /// What one player's phone shows, which may hold that player's secrets. Seats count from 0.
    fn seat_card(record: &Self::Record, _sight: &Self::Sight, _seat: usize) -> Value {
        record.card()
    }

    /// The correction that a player's phone asks for. It can ask for no other.
    fn seat_correction(_seat: usize, _request: Value) -> Result<Self::Correction> {
        bail!("this game takes nothing from a player's phone")
    }

    /// Answers a question from the operator's page or a player's phone, which changes nothing.
    fn look_up(_record: &Self::Record, _sight: &Self::Sight, _text: &str) -> Result<String> {
        bail!("this game has nothing to look up")
    }

    /// Answers its own `photo.js` or `report.js` about a position. The options are from the fields beside a photo.
    fn advise_on(request: Value, options: &Self::ReadOptions) -> Result<Value>;

    /// What is known of one game after up to so much more analysis.
    fn report(_record: &Self::Record, _game: Timestamp, _effort: Duration) -> Result<Value> {
        bail!("this game has no reports")
    }

    /// The text of a file for `AtHome::learnt_flag`, from a picture of a set that is ready for a game.
    fn learn_set(_picture: Arc<Picture>) -> Result<String> {
        bail!("this game's sets need no learning")
    }

    /// The canvas holds that event's picture, enlarged by `scale`.
    fn mark_picture(_event: &Self::Event, _marks: &Marks, _canvas: &mut Canvas, _scale: f64) {}

    /// For `doctor`: each thing that the game needs, and how it was found to be.
    fn checks(_options: &Self::DoctorOptions) -> Vec<(&'static str, Result<String>)> {
        Vec::new()
    }
}

/// How fast people play. The benchmark slows the demo to it.
pub struct UsualPace {
    pub seconds: f64,
    /// The names in the log of the events that are so far apart.
    pub events: &'static [&'static str],
}

/// Moves to point out on a logged picture, as the game's cards write them.
#[derive(Default, Deserialize, PartialEq)]
pub struct Marks {
    pub played: Option<String>,
    pub better: Option<String>,
}

pub type BoxedAdviser<G> = Box<dyn Adviser<<G as Game>::Record, <G as Game>::Event>>;
