//! What the rest of Kibitz needs of a game, and the list of games. docs/architecture.md says how to add one.

pub mod chess;
pub mod scrabble;
pub mod set;
mod settings;
#[cfg(test)]
mod tests;
pub mod view;

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::settings::{Edge, Method, Rank, Settings, Words};
use crate::evaluate::Examiner;
use crate::journal::Entry;
use crate::timing::Timings;
use crate::vision::{Frame, Picture};

macro_rules! games {
    ($($kind:ident => $game:ty,)*) => {
        #[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
        pub enum Kind {
            $($kind,)*
        }

        impl Kind {
            pub fn run<J: Job>(self, job: J) -> J::Output {
                match self {
                    $(Self::$kind => job.run::<$game>(),)*
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => <$game>::NAME,)*
                }
            }
        }
    };
}

games! {
    Chess => chess::watch::Watcher,
    Set => set::watch::Watcher,
    Scrabble => scrabble::watch::Watcher,
}

/// Work that is the same for every game.
pub trait Job {
    type Output;

    fn run<G: Game>(self) -> Self::Output;
}

/// A game's observer. The same frames always give the same events.
pub trait Game: Sized + Send + 'static {
    /// As in `--game` and in the log.
    const NAME: &str;
    /// Those of the games' own flags that it takes.
    const FLAGS: &[&str];
    /// A video.
    const DEMO: &[u8];
    type Event: Clone + Serialize + DeserializeOwned + Send;
    type Correction: Send;
    type Record: Record<Self::Event>;
    /// What the window shows of the observer's state.
    type Sight: Clone + Default + Send;
    type View: view::View<Self>;
    type Reader: Reader;

    fn open(settings: &Settings) -> Result<Self>;
    fn adviser(settings: &Settings) -> Result<BoxedAdviser<Self>>;
    /// Called once, before the first frame, with what the log holds so far.
    fn resume(&mut self, record: &Self::Record) -> Result<Vec<Self::Event>>;
    fn observe(&mut self, frame: &Frame) -> Result<Vec<Self::Event>>;
    /// An error refuses the correction, in words for the user; watching goes on.
    fn correct(&mut self, correction: Self::Correction) -> Result<Vec<Self::Event>>;
    /// Called after the last frame.
    fn finish(&mut self) -> Result<Vec<Self::Event>>;
    fn sight(&self) -> Self::Sight;
    /// What the user must do for watching to go well, if anything.
    fn trouble(sight: &Self::Sight) -> Option<&str>;
    fn work(&self) -> Work;
}

/// Everything known about the games in a log, as a fold over its entries.
pub trait Record<Event>: Clone + Default + Send + Sync + 'static {
    const EXTENSION: &str;

    /// Returns a line for the user if the entry is worth one. An error means that the log is damaged.
    fn apply(&mut self, entry: &Entry<Event>) -> Result<Option<String>>;
    fn export(&self) -> String;
    /// The present game, as a JSON object that src/broadcast/web/pages/cards.js can draw.
    fn card(&self) -> serde_json::Value;
    /// For a format that holds one game a file: the games before the one in `export`.
    fn earlier(&self) -> &[String] {
        &[]
    }
}

pub trait Adviser<Record, Event>: Send {
    /// None if there is nothing new to advise on. An error tells the user why there are no hints.
    fn advise(&mut self, record: &Record) -> Result<Option<Event>>;
}

pub type BoxedAdviser<G> = Box<dyn Adviser<<G as Game>::Record, <G as Game>::Event>>;

/// Reads single photos.
pub trait Reader: Examiner + Sized {
    fn open(settings: &Settings) -> Result<Self>;
    /// An error says why the picture gave no reading.
    fn describe(&mut self, picture: &Arc<Picture>, annotate: bool) -> Result<Description>;
    /// For `bench`: the seconds that parts of its own work take on this picture.
    fn timings(&self, _picture: &Arc<Picture>) -> Result<Vec<(String, f64)>> {
        Ok(Vec::new())
    }
}

/// A reading for people, for scripts, and drawn on its picture.
pub struct Description {
    pub text: String,
    pub json: serde_json::Value,
    pub annotated: Option<Picture>,
}

#[derive(Clone, Default, Serialize)]
pub struct Work {
    pub squares_classified: u64,
    pub stages: Timings,
}
