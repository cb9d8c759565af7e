//! Everything that reads what a user or another program wrote, as `cargo fuzz` runs it.

use std::path::PathBuf;

use anyhow::Result;
use tempfile::TempDir;

use crate::capture::phone::message::Message;
use crate::games::chess::Chess;
use crate::games::chess::record::{import, typed};
use crate::games::chess::rules::start_position;
use crate::games::scrabble::rules::language::Language;
use crate::games::scrabble::rules::{rack, word_list};
use crate::games::{Game, Job, Kind, Record, options};
use crate::journal::{self, LockedFile};
use crate::system::address::Allowed;
use crate::system::clock::Clock;
use crate::table::Recorder;
use crate::tournament::Tournament;
use crate::tournament::plan::{self, Sources};

pub struct Parser {
    pub name: &'static str,
    /// Each is taken.
    pub samples: &'static [&'static str],
    /// It may refuse its input, and must not panic.
    pub parse: fn(&str) -> Result<()>,
}

const EDITED_LOG: &str = include_str!("../../tests/logs/format-1-edited.jsonl");

pub const PARSERS: &[Parser] = &[
    Parser {
        name: "log",
        samples: &[
            EDITED_LOG,
            include_str!("../../tests/logs/format-1-set.jsonl"),
            include_str!("../../tests/logs/format-1-scrabble.jsonl"),
        ],
        parse: |text| {
            let log = saved("log", text)?;
            let name = journal::game_of(&log)?;
            let game = Kind::ALL.iter().find(|game| game.name() == name).unwrap_or(&Kind::DEFAULT);
            game.run(Replay(log))
        },
    },
    Parser {
        name: "event-log",
        samples: &[
            include_str!("../../tests/release-0.1/event/games/logs/event.jsonl"),
            include_str!("../../tests/logs/format-2-event.jsonl"),
        ],
        parse: |text| {
            let plan = plan::read(&saved("event.toml", "[[board]]")?, Sources::Unchecked)?;
            Tournament::open(plan, LockedFile::open(&saved("log", text)?)?, Clock::system(), Vec::new())?.new_show();
            Ok(())
        },
    },
    Parser {
        name: "event-file",
        samples: &[plan::EXAMPLE],
        // An address to listen on may be a name, which would be looked up on the network.
        parse: |text| plan::read(&saved("event.toml", &text.replace("listen", "# "))?, Sources::Unchecked).map(drop),
    },
    Parser {
        name: "pairings",
        samples: &[
            "Round;Board;White;Black;Result\n1.2;;\"Mü;ller\";Bo;+ -",
            "[Round \"1.1\"]\n[White \"A\"][Black \"é\"]\n\n*",
        ],
        parse: |text| {
            saved("pairings", text)?;
            plan::read(&saved("event.toml", "pairings = 'pairings'\n[[board]]")?, Sources::Unchecked).map(drop)
        },
    },
    Parser {
        name: "order",
        samples: &[
            r#"{"action":"move","board":1,"ply":2,"shown":["e2e4","e7e5"],"text":"c5 Nf3"}"#,
            r#"{"action":"result","board":1,"result":"0-1","plies":2}"#,
            r#"{"action":"clock","board":1,"ply":2,"white":"1:27:48","black":"4.05"}"#,
            r#"{"action":"time_control","board":1,"text":"40/90min+30s:30min d5"}"#,
            r#"{"action":"score","board":1,"white":"2½","black":"1,5"}"#,
            r#"{"action":"split","board":1,"ply":2}"#,
        ],
        parse: |text| {
            let log = saved("log", EDITED_LOG)?;
            let mut recorder = Recorder::<Chess>::open(&log, None)?;
            recorder.commanded(recorder.record().repair(&serde_json::from_str(text)?, &log)?)
        },
    },
    Parser {
        name: "typed",
        samples: &["r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 9\n9. exd6 {a} O-O (9... Kd7) 10. b8=Q 1-0"],
        parse: |text| {
            let (fen, moves) = text.split_once('\n').unwrap_or_default();
            let _ = (options::corners(moves), Allowed::named(moves), rack::parse(moves, &Language::default()));
            typed::moves(&start_position(fen)?, moves).map(drop)
        },
    },
    Parser {
        name: "pgn",
        samples: &[
            "[White \"A \\\"é\\\"\"]\n[Date \"2026.3.4\"]\n\n1. e4 {[%emt 0:01:05]} e5 $1 (1... c5) ; a\n2. Nf3 1-0",
        ],
        parse: |text| import::games(text).into_iter().try_for_each(|game| game.map(drop)),
    },
    Parser {
        name: "phone",
        samples: &[
            r#"{"recording":"a","now":900,"after":{"at":100,"until":800},"pictures":[],"camera":"running","battery":{"percent":9,"is_charging":false}}"#,
        ],
        parse: |text| Message::parse(text.as_bytes()).map(drop),
    },
    Parser {
        name: "tiles",
        samples: &[include_str!("../../calibration/languages/pl.txt")],
        parse: |text| {
            let file = saved("tiles", text)?;
            let _ = word_list::open(Some(&file), &Language::default());
            Language::named(&file).map(drop)
        },
    },
];

struct Replay(PathBuf);

impl Job for Replay {
    type Output = Result<()>;

    fn run<G: Game>(self) -> Result<()> {
        let record = Recorder::<G>::open(&self.0, None)?.record().clone();
        std::hint::black_box((record.export(), record.public_export(), record.card(), record.operator_cards()));
        Ok(())
    }
}

fn saved(name: &str, text: &str) -> Result<PathBuf> {
    thread_local! {
        static FOLDER: TempDir = TempDir::new().expect("there is a temporary folder");
    }
    let path = FOLDER.with(|folder| folder.path().join(name));
    std::fs::write(&path, text)?;
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_parser_takes_its_samples_and_is_in_the_makefile() {
        for Parser { name, samples, parse } in PARSERS {
            for sample in *samples {
                parse(sample).unwrap_or_else(|refusal| panic!("{name}: {refusal:#}"));
            }
            assert!(parse("\0\n").is_err(), "{name}");
        }
        let names = Vec::from_iter(PARSERS.iter().map(|parser| parser.name)).join(" ");
        assert!(include_str!("../../Makefile").contains(&format!("PARSERS ?= {names}\n")));
    }
}
