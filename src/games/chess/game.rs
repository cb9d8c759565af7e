//! Chess, as the rest of Kibitz knows it.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use glam::DVec2;
use jiff::Timestamp;
use serde_json::Value;

use super::follow::event::{Correction, Event};
use super::follow::watch::{Sight, Watcher};
use super::options::{EngineOption, EvalOptions, ReadOptions, WatchOptions};
use super::record::advise::Adviser;
use super::record::order::Repair;
use super::record::report::{Analyst, Report, position};
use super::record::{Record, card, import, opponent, pgn, repair, speech, summary};
use super::rules::Position;
use super::show::draw::{self, BoardMarks};
use super::show::reader::Reader;
use super::show::view::View;
use super::{calibrate, report};
use crate::canvas::Canvas;
use crate::games::at_home::{AtHome, Field};
use crate::games::opponent::{Opponent, PlainClock, Terms};
use crate::games::options::OwnCommands;
use crate::games::{self, BoxedAdviser, Game, Imported, Marks, Settings, Summary, Unsettled, UsualPace};
use crate::journal::Entry;
use crate::system::fair_play;
use crate::vision::{Homography, Picture};

/// The usual ones. Any other can be typed once the game has begun.
const TIME_CONTROL: Field = Field {
    flag: "time-control",
    label: "Time control",
    choices: &[
        ("", "Not given"),
        ("3min+2s", "3 min + 2 s"),
        ("5min", "5 min"),
        ("5min+3s", "5 min + 3 s"),
        ("10min", "10 min"),
        ("10min+5s", "10 min + 5 s"),
        ("15min+10s", "15 min + 10 s"),
        ("25min+10s", "25 min + 10 s"),
        ("60min+30s", "60 min + 30 s"),
        ("90min+30s", "90 min + 30 s"),
        ("40/90min+30s:30min+30s", "90 min for 40 moves, then 30 min, + 30 s"),
    ],
};

pub struct Chess;

impl Game for Chess {
    const NAME: &str = "chess";
    const DEMO: &[u8] = include_bytes!("demo.mp4");
    const USUAL_PACE: UsualPace = UsualPace { seconds: 5.0, events: &["move"] };
    const PAGE_SCRIPTS: &[(&str, &str)] = &[
        ("board.js", include_str!("board.js")),
        ("captured.js", include_str!("captured.js")),
        ("clock.js", include_str!("clock.js")),
        ("clock-box.js", include_str!("clock-box.js")),
        ("dragging.js", include_str!("dragging.js")),
        ("fen.js", include_str!("fen.js")),
        ("fixing.js", include_str!("fixing.js")),
        ("graph.js", include_str!("graph.js")),
        ("lesson.js", include_str!("lesson.js")),
        ("lines.js", include_str!("lines.js")),
        ("outcomes.js", include_str!("outcomes.js")),
        ("page.js", include_str!("page.js")),
        ("photo.js", include_str!("photo.js")),
        ("playing.js", include_str!("playing.js")),
        ("repair.js", include_str!("repair.js")),
        ("report.js", include_str!("report.js")),
        ("selection.js", include_str!("selection.js")),
        ("timing.js", include_str!("timing.js")),
        ("typing.js", include_str!("typing.js")),
    ];
    const AT_HOME: AtHome = AtHome {
        title: "Chess",
        start_fields: &[
            Field::text("white", "White"),
            Field::text("black", "Black"),
            Field::text("event", "Event"),
            TIME_CONTROL,
        ],
        photo_fields: &[],
        learnt_flag: Some("calibration"),
        has_reports: true,
    };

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
        watcher.look_for_clock_in(record.clock_box);
        Ok(watcher.resume(record.last_game(), record.against))
    }

    fn follow_again(watcher: &mut Watcher, record: &Record) -> Result<Vec<Event>> {
        watcher.edited(record.last_game(), record.against);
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

    fn engine_opponent(terms: &Terms, options: &WatchOptions) -> Result<Opponent> {
        opponent::start(terms, options.engine.path.as_deref())
    }

    fn online_clock(options: &WatchOptions) -> Result<Option<PlainClock>> {
        ensure!(options.start.is_none(), "Lichess says where a game starts: leave out --start");
        let Some(control) = &options.tags.time_control else { return Ok(None) };
        let (time, increment) = control.plain().context("Lichess has no periods or delays: write it as 15min+10s")?;
        Ok(Some(PlainClock { time, increment }))
    }

    fn typed(text: String) -> Option<Correction> {
        Some(Correction::Move { text })
    }

    fn advise_on(request: Value, _: &ReadOptions) -> Result<Value> {
        position::answer(&serde_json::from_value(request)?)
    }

    /// With no engine, there is still the game to step through.
    fn report(record: &Record, id: Timestamp, effort: Duration) -> Result<Value> {
        let found = pgn::numbered(&record.games).find(|(_, game)| game.began == id);
        let (round, game) = found.context("this game is no longer in its log: find it in the library")?;
        ensure!(game.unfinished_online().is_none(), fair_play::REFUSAL);
        let mut report = Report::new(game, round);
        let deadline = Instant::now() + effort;
        let analyse = |mut analyst| report.analyse(&mut analyst, || Instant::now() < deadline);
        let trouble = Analyst::new(None).and_then(analyse).err();
        let mut json = report.json();
        json["trouble"] = trouble.map(|trouble| trouble.to_string()).into();
        Ok(json)
    }

    fn learn_set(picture: Arc<Picture>) -> Result<String> {
        calibrate::from_picture(picture)
    }

    fn mark_picture(event: &Event, marks: &Marks, canvas: &mut Canvas, scale: f64) {
        if let Event::Move { corners: Some(corners), .. } | Event::Game { corners: Some(corners), .. } = event
            && let Some(plane) = Homography::from_corners(corners.map(|corner| DVec2::from(corner) * scale), 8)
        {
            let step = |uci: &Option<String>| uci.as_ref()?.parse().ok();
            let best_moves = Vec::from_iter(step(&marks.better));
            let marks = BoardMarks { last_move: step(&marks.played), best_moves, ..BoardMarks::default() };
            draw::on_logged_picture(canvas, &plane, &marks);
        }
    }

    fn checks(engine: &EngineOption) -> Vec<(&'static str, Result<String>)> {
        vec![("Engine", try_engine(engine))]
    }
}

impl games::Record<Event> for Record {
    const EXTENSION: &str = "pgn";
    const HAS_REPAIRS: bool = true;

    type Repair = Repair;

    fn apply(&mut self, entry: &Entry<Event>) -> Result<Option<String>> {
        self.fold(entry)
    }

    fn spoken(&self, event: &Event, _: &str) -> Option<String> {
        speech::of(self, event)
    }

    fn is_exported(event: &Event) -> bool {
        matches!(event, Event::Clock { .. } | Event::Opponent { .. })
    }

    fn export(&self) -> String {
        pgn::write(&self.games)
    }

    fn public_export(&self) -> String {
        pgn::write_settled(&self.games)
    }

    fn card(&self) -> Value {
        card::for_viewers(self)
    }

    fn operator_cards(&self) -> Vec<Value> {
        card::for_operator(self)
    }

    fn summaries(&self) -> Vec<Summary> {
        summary::of_all(&self.games)
    }

    fn import(text: &str) -> Option<Vec<Result<Imported<Event>>>> {
        Some(import::games(text))
    }

    fn unsettled(&self) -> Option<Unsettled<Event>> {
        self.waiting_to_settle()
    }

    fn repair(&self, repair: &Repair, log: &Path) -> Result<Vec<Event>> {
        repair::events(self, repair, log)
    }

    fn has_same_last_game(&self, before: &Self) -> bool {
        let followed = |record: &Self| {
            record.last_game().map(|game| (game.began, game.start.clone(), game.steps(), game.result.clone()))
        };
        followed(self) == followed(before) && self.resumptions == before.resumptions
    }

    fn picture(event: &Event) -> Option<&str> {
        match event {
            Event::Move { picture, .. } | Event::Game { picture, .. } => picture.as_deref(),
            _ => None,
        }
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
    /// Annotate chess games with their evaluations, mistakes and better lines
    Report(report::Arguments),
}

impl OwnCommands for Commands {
    fn run(self) -> Result<()> {
        match self {
            Self::Calibrate(arguments) => calibrate::run(&arguments, Chess::DEMO),
            Self::Report(arguments) => report::run(&arguments, Chess::NAME),
        }
    }
}
