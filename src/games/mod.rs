//! The list of games, and what the rest of Kibitz needs of each. docs/architecture.md says how to add one.

mod game;
mod observer;
pub mod options;
mod reader;
mod record;
#[cfg(test)]
mod tests;
pub mod view;

pub use self::game::{BoxedAdviser, Game};
pub use self::observer::{Observer, Work};
pub use self::options::Settings;
pub use self::reader::{Description, Reader};
pub use self::record::{Adviser, NoRepair, Record, Unsettled};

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

            pub fn page_scripts(self) -> &'static [(&'static str, &'static str)] {
                match self {
                    $(Self::$kind => <$module::$kind>::PAGE_SCRIPTS,)*
                }
            }
        }
    };
}

// The modules are declared outside the macro, as rustfmt would not find them inside it.
pub mod chess;
pub mod scrabble;
pub mod set;

games! {
    chess::Chess,
    set::Set,
    scrabble::Scrabble,
}

impl Kind {
    pub const DEFAULT: Self = Self::ALL[0];
}

/// Work that is the same for every game.
pub trait Job {
    type Output;

    fn run<G: Game>(self) -> Self::Output;
}
