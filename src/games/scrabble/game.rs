//! Scrabble, as the rest of Kibitz knows it.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::follow::event::{Correction, Event};
use super::follow::observer::{ScrabbleObserver, Sight};
use super::follow::state::Turn;
use super::options::{EvalOptions, ReadOptions, WatchOptions};
use super::record::advise::ScrabbleAdviser;
use super::record::history::ScrabbleRecord;
use super::rules::square::SIDE;
use super::rules::tile::BLANK;
use super::rules::word_list;
use super::show::corrected;
use super::show::reader::ScrabbleReader;
use super::show::view::ScrabbleView;
use crate::games::at_home::{AtHome, Field};
use crate::games::options::{NoCommands, NoOptions};
use crate::games::{BoxedAdviser, Game, Record, Settings, UsualPace};

const LANGUAGE: Field = Field {
    flag: "language",
    label: "Tiles",
    choices: &[("en", "English"), ("fr", "French"), ("de", "German"), ("pl", "Polish"), ("ro", "Romanian")],
};

const BAD_WORD: Field = Field {
    flag: "bad-word",
    label: "A bad word",
    choices: &[("lose", "Loses the turn"), ("retry", "May be tried again")],
};
const CHALLENGE_BONUS: Field = Field {
    flag: "challenge-bonus",
    label: "A failed challenge gives",
    choices: &[("0", "Nothing"), ("5", "5 points"), ("10", "10 points")],
};
const TIME_PENALTY: Field = Field {
    flag: "time-penalty",
    label: "A minute over time costs",
    choices: &[("10", "10 points"), ("5", "5 points"), ("0", "Nothing")],
};

pub struct Scrabble;

impl Game for Scrabble {
    const NAME: &str = "scrabble";
    const DEMO: &[u8] = include_bytes!("demo.mp4");
    const USUAL_PACE: UsualPace = UsualPace { seconds: 20.0, events: &["play"] };
    const PAGE_SCRIPTS: &[(&str, &str)] = &[
        ("page.js", include_str!("page.js")),
        ("photo.js", include_str!("photo.js")),
        ("repair.js", include_str!("repair.js")),
        ("seat.js", include_str!("seat.js")),
        ("tools.js", include_str!("tools.js")),
    ];
    const AT_HOME: AtHome = AtHome {
        title: "Scrabble",
        start_fields: &[Field::PLAYERS, LANGUAGE, BAD_WORD, CHALLENGE_BONUS, TIME_PENALTY],
        photo_fields: &[LANGUAGE, Field::text("rack", "Your rack, with ? for a blank")],
        learnt_flag: None,
        has_reports: false,
    };

    type Event = Event;
    type Correction = Correction;
    type Sight = Sight;
    type Observer = ScrabbleObserver;
    type Record = ScrabbleRecord;
    type View = ScrabbleView;
    type Reader = ScrabbleReader;

    type WatchOptions = WatchOptions;
    type ReadOptions = ReadOptions;
    type EvalOptions = EvalOptions;
    type DoctorOptions = NoOptions;
    type Commands = NoCommands;

    fn observer(settings: &Settings<WatchOptions>) -> Result<ScrabbleObserver> {
        ScrabbleObserver::open(settings)
    }

    fn adviser(settings: &Settings<WatchOptions>) -> Result<BoxedAdviser<Self>> {
        let words = &settings.options.words;
        Ok(Box::new(ScrabbleAdviser::new(words.lexicon.clone(), words.rank.unwrap_or_default())))
    }

    fn reader(settings: &Settings<ReadOptions>) -> Result<ScrabbleReader> {
        ScrabbleReader::open(settings)
    }

    fn resume(observer: &mut ScrabbleObserver, record: &ScrabbleRecord) -> Result<Vec<Event>> {
        observer.resume(&record.game)
    }

    fn seats(record: &ScrabbleRecord) -> Vec<String> {
        record.game.players.clone()
    }

    fn seat_card(record: &ScrabbleRecord, _: &Sight, seat: usize) -> Value {
        let mut card = record.card();
        let last_turn = record.game.turns.iter().rfind(|turn| turn.player == seat);
        card["rack"] = json!(record.game.held.get(&seat));
        card["kept"] = json!(last_turn.and_then(Turn::kept));
        card
    }

    fn seat_correction(seat: usize, request: Value) -> Result<Correction> {
        Ok(Correction::Held(seat + 1, request["rack"].as_str().context("a phone gives only its rack")?.into()))
    }

    fn look_up(record: &ScrabbleRecord, sight: &Sight, text: &str) -> Result<String> {
        let game = &record.game;
        let lexicon = sight.lexicon.as_ref().with_context(|| word_list::none_built_in(&game.language))?;
        let word = game.language.typed(text.trim())?;
        ensure!(
            (2..=SIDE).contains(&word.chars().count()) && !word.contains(BLANK),
            "type a word of 2 to {SIDE} letters"
        );
        let is_good = lexicon.contains(&word) || game.accepted.contains(&word);
        Ok(format!("{word} is {}in the word list", if is_good { "" } else { "not " }))
    }

    fn advise_on(request: Value, options: &ReadOptions) -> Result<Value> {
        corrected::best_plays(&serde_json::from_value::<String>(request)?, &options.words)
    }

    fn forget_start(options: &mut WatchOptions) {
        options.players.names = None;
        options.words.rack = None;
    }

    fn forget_camera(options: &mut WatchOptions) {
        options.pinned.corners = None;
    }
}
