//! The flags that belong to the games.

use std::marker::PhantomData;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use crate::games::{Game, Job, Kind};

/// Says which of a game's sets of options a command takes.
pub trait FlagsFor {
    type Of<G: Game>: Args;
}

pub struct WatchFlags;

impl FlagsFor for WatchFlags {
    type Of<G: Game> = G::WatchOptions;
}

pub struct ReadFlags;

impl FlagsFor for ReadFlags {
    type Of<G: Game> = G::ReadOptions;
}

pub struct EvalFlags;

impl FlagsFor for EvalFlags {
    type Of<G: Game> = G::EvalOptions;
}

pub struct DoctorFlags;

impl FlagsFor for DoctorFlags {
    type Of<G: Game> = G::DoctorOptions;
}

/// The flags of every game for one command. They are parsed once the game is known.
pub struct GameFlags<Purpose>(ArgMatches, PhantomData<Purpose>);

impl<Purpose: FlagsFor> GameFlags<Purpose> {
    /// Exits as for any wrong usage if a flag belongs to another game.
    pub fn only_of<G: Game>(&self) -> Result<Purpose::Of<G>> {
        let own = FlagsOf::<Purpose>(PhantomData).run::<G>();
        for flag in all_flags::<Purpose>() {
            let is_given = self.0.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine);
            if is_given && !own.iter().any(|own| own.get_id() == flag.get_id()) {
                let (name, game) = (flag.get_long().unwrap_or_default(), G::NAME);
                let message = format!("--{name} is not for {game}: leave it out, or name another game with --game\n");
                clap::Error::raw(ErrorKind::ArgumentConflict, message).exit();
            }
        }
        self.of::<G>()
    }

    pub fn of<G: Game>(&self) -> Result<Purpose::Of<G>> {
        Ok(Purpose::Of::<G>::from_arg_matches(&self.0)?)
    }
}

struct FlagsOf<Purpose>(PhantomData<Purpose>);

impl<Purpose: FlagsFor> Job for FlagsOf<Purpose> {
    type Output = Vec<Arg>;

    fn run<G: Game>(self) -> Vec<Arg> {
        Purpose::Of::<G>::augment_args(Command::new(G::NAME)).get_arguments().cloned().collect()
    }
}

/// A flag that several games take is listed once.
fn all_flags<Purpose: FlagsFor>() -> Vec<Arg> {
    let mut flags: Vec<Arg> = Vec::new();
    for flag in Kind::ALL.iter().flat_map(|game| game.run(FlagsOf::<Purpose>(PhantomData))) {
        if !flags.iter().any(|known| known.get_id() == flag.get_id()) {
            flags.push(flag.display_order(None));
        }
    }
    flags
}

impl<Purpose: FlagsFor> Args for GameFlags<Purpose> {
    fn augment_args(command: Command) -> Command {
        command.args(all_flags::<Purpose>())
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<Purpose> FromArgMatches for GameFlags<Purpose> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone(), PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0 = matches.clone();
        Ok(())
    }
}
