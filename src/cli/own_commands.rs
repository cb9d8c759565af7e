//! The commands that only one game has.

use anyhow::{Context, Result};
use clap::{ArgMatches, Command, FromArgMatches, Subcommand};

use crate::games::options::OwnCommands;
use crate::games::{Game, Job, Kind};

pub fn added_to(command: Command) -> Command {
    Kind::ALL.iter().fold(command, |command, game| game.run(Add(command)))
}

/// None if no game has the command that was given.
pub fn run(matches: &ArgMatches) -> Option<Result<()>> {
    Kind::ALL.iter().find_map(|game| game.run(Run(matches)))
}

struct Add(Command);

impl Job for Add {
    type Output = Command;

    fn run<G: Game>(self) -> Command {
        // Only the subcommands are taken, as clap would put the type's own description in place of Kibitz's.
        let own = G::Commands::augment_subcommands(Command::new(G::NAME));
        self.0.subcommands(own.get_subcommands().cloned())
    }
}

struct Run<'a>(&'a ArgMatches);

impl Job for Run<'_> {
    type Output = Option<Result<()>>;

    fn run<G: Game>(self) -> Self::Output {
        let is_own = G::Commands::has_subcommand(self.0.subcommand_name()?);
        is_own.then(|| G::Commands::from_arg_matches(self.0).context("the command cannot be read")?.run())
    }
}
