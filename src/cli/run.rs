//! Hands each command line to its command.

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches};

use super::arguments::{Bench, Command, Doctor, Eval, Home, Play, Read, Review, Serve, Watch};
use super::game_flags::{GameFlags, WatchFlags};
use super::{manual, own_commands};
use crate::commands::read::Reported;
use crate::commands::{bench, cameras, doctor, eval, home, read, replay, review, serve, watch};
use crate::games::opponent::Terms;
use crate::games::{Game, Job, Kind, Settings};
use crate::system::{address, proxy, terminal};

pub fn run() -> ExitCode {
    // SAFETY: the program has only just begun, and has started no thread.
    unsafe { proxy::except_local_network() };
    terminal::show_diagnostics();
    let status = match dispatch() {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever read the output has had enough of it.
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|io| io.kind() == ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) if error.is::<Reported>() => ExitCode::FAILURE,
        Err(error) => {
            tracing::error!("kibitz: {error:#}");
            ExitCode::FAILURE
        }
    };
    terminal::finish();
    status
}

/// The games' own included.
fn all_commands() -> clap::Command {
    own_commands::added_to(Command::command()).subcommand_required(false).arg_required_else_help(false)
}

fn dispatch() -> Result<()> {
    let matches = all_commands().get_matches();
    // Our own threads use the cores; OpenCV's pool would only compete with them.
    opencv::core::set_num_threads(1)?;
    if let Some(outcome) = own_commands::run(&matches) {
        return outcome;
    }
    if matches.subcommand().is_none() {
        return home::run(&home::Request::default());
    }
    match Command::from_arg_matches(&matches)? {
        Command::Home(Home { listen, phone_listen, no_browser }) => {
            home::run(&home::Request { listen, phone_listen, no_browser })
        }
        Command::Watch(arguments) => run_watch(*arguments, None),
        Command::Play(arguments) => {
            let Play { watch, quiet, terms } = *arguments;
            run_watch(Watch { speak: !quiet, ..watch }, Some(terms))
        }
        Command::Read(arguments) => arguments.models.game.run(arguments),
        Command::Eval(arguments) => arguments.models.game.run(arguments),
        Command::Cameras => cameras::run(),
        Command::Replay(arguments) => replay::run(&arguments.log, arguments.record.as_deref(), arguments.game),
        Command::Review(Review { log, record, listen, allowed, stats }) => {
            let listen = listen.map_or_else(|| address::to_listen_on("0"), Ok)?;
            review::run(review::Review { log, record, listen, allowed, stats })
        }
        Command::Serve(Serve { event, init: true, .. }) => serve::write_example(&event),
        Command::Serve(Serve { event, machine, phone_listen, livechess, stats, .. }) => {
            serve::run(&event, machine.as_deref(), phone_listen, livechess, stats.as_deref())
        }
        Command::Doctor(arguments) => {
            let checks = Kind::ALL.iter().map(|game| game.run(&arguments)).collect::<Result<Vec<_>>>()?;
            doctor::run(checks.into_iter().flatten().collect())
        }
        Command::Manual(arguments) => manual::run(&arguments.folder, all_commands()),
        Command::Bench(Bench { model: Some(model), .. }) => bench::time_net(&model),
        Command::Bench(Bench { hall: Some(boards), .. }) => bench::time_hall(boards.into()),
        Command::Bench(Bench { library: Some(games), .. }) => bench::time_library(games.into()),
        Command::Bench(Bench { long_log: Some(games), .. }) => bench::time_long_log(games.into()),
        Command::Bench(Bench { no_board: true, .. }) => bench::time_no_board(),
        Command::Bench(Bench { phones, .. }) if !phones.is_empty() => bench::time_phones(&phones),
        Command::Bench(Bench { source, boards, viewers, .. }) if !boards.is_empty() => {
            bench::time_serving(source, &boards, viewers)
        }
        Command::Bench(Bench { source, game, mjpeg, window, .. }) => {
            game.run(bench::Watching { source, is_mjpeg: mjpeg, window })
        }
    }
}

fn run_watch(arguments: Watch, terms: Option<Terms>) -> Result<()> {
    let request = watch::Request {
        game: arguments.models.game,
        source: arguments.source,
        log: arguments.log,
        record: arguments.record,
        stats: arguments.stats,
        models: arguments.models.model,
        hints: !arguments.hints.no_hints && terms.is_none(),
        terms,
        speak: arguments.speak,
        livechess: arguments.livechess,
        headless: arguments.headless,
        realtime: arguments.realtime,
        listen: arguments.listen,
        phone_listen: arguments.phone_listen,
        allowed: arguments.allowed,
        video_out: arguments.video_out,
        delay: arguments.delay.unwrap_or(0),
    };
    watch::run(request, arguments.flags)
}

impl watch::GameOptions for GameFlags<WatchFlags> {
    fn of<G: Game>(&self) -> Result<G::WatchOptions> {
        self.only_of::<G>()
    }
}

impl Job for Read {
    type Output = Result<()>;

    fn run<G: Game>(self) -> Result<()> {
        let settings = Settings::new(self.models.model, !self.hints.no_hints, self.flags.only_of::<G>()?);
        read::run(
            G::reader(&settings)?,
            &read::Request { images: self.images, json: self.json, annotate: self.annotate },
        )
    }
}

impl Job for Eval {
    type Output = Result<()>;

    fn run<G: Game>(self) -> Result<()> {
        let Eval { folder, split, report, worst, json, models, flags } = self;
        let settings = Settings::new(models.model, false, flags.only_of::<G>()?.into());
        eval::run(&G::reader(&settings)?, &eval::Request { folder, split, report, worst, json })
    }
}

impl Job for &Doctor {
    type Output = Result<Vec<doctor::Check>>;

    fn run<G: Game>(self) -> Self::Output {
        Ok(G::checks(&self.flags.of::<G>()?))
    }
}
