//! The list of games, and what the rest of Kibitz needs of each. docs/architecture.md says how to add one.

pub mod at_home;
mod game;
mod observer;
pub mod opponent;
pub mod options;
mod reader;
mod record;
mod summary;
#[cfg(test)]
mod tests;
pub mod view;

use std::path::Path;

use anyhow::{Context, Result};

pub use self::game::{BoxedAdviser, Game, Marks, UsualPace};
pub use self::observer::{Observer, Work};
pub use self::options::Settings;
pub use self::reader::{Description, Reader};
pub use self::record::{Adviser, NoRepair, Record, Unsettled, folded};
pub use self::summary::{Imported, MOST_MEGABYTES_IMPORTED, Outcome, Player, Summary};
use crate::journal;

macro_rules! games {
    ($($module:ident::$kind:ident,)*) => {
        /// The first is the default.
        #[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
        pub enum Kind {
            $($kind,)*
        }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$kind,)*];

            pub fn run<J: Job>(self, job: J) -> J::Output {
                match self {
                    $(Self::$kind => job.run::<$module::$kind>(),)*
                }
            }

            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => <$module::$kind>::NAME,)*
                }
            }

            pub const fn at_home(self) -> at_home::AtHome {
                match self {
                    $(Self::$kind => <$module::$kind>::AT_HOME,)*
                }
            }

            pub fn page_scripts(self) -> &'static [(&'static str, &'static str)] {
                match self {
                    $(Self::$kind => <$module::$kind>::PAGE_SCRIPTS,)*
                }
            }
        }
    };
}

// The modules are declared outside the macro, as rustfmt would not find them inside it.
pub mod blackjack;
pub mod chess;
pub mod scrabble;
pub mod set;

games! {
    chess::Chess,
    set::Set,
    scrabble::Scrabble,
    blackjack::Blackjack,
}

impl Kind {
    pub const DEFAULT: Self = Self::ALL[0];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|game| game.name() == name)
    }

    pub fn of_log(log: &Path) -> Result<Self> {
        // Reading it all says what is wrong with a file that does not begin as a log.
        let logged = journal::game_in_first_line(log).map_or_else(|| journal::game_of(log), Ok)?;
        Self::named(&logged)
            .with_context(|| format!("{} is a log of {logged}: name a game's log, or update Kibitz", log.display()))
    }

    pub fn has_seats(self) -> bool {
        self.page_scripts().iter().any(|&(name, _)| name == "seat.js")
    }

    /// The games take turns.
    pub fn next(self) -> Self {
        let mut later = Self::ALL.iter().cycle().skip_while(|&&game| game != self);
        *later.nth(1).unwrap_or(&self)
    }
}

/// Work that is the same for every game.
pub trait Job {
    type Output;

    fn run<G: Game>(self) -> Self::Output;
}
