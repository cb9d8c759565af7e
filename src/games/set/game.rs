//! Set, as the rest of Kibitz knows it.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::follow::event::{Correction, Event};
use super::follow::observer::{SetObserver, Sight};
use super::options::WatchOptions;
use super::record::advise::SetAdviser;
use super::record::history::SetRecord;
use super::rules::card::{self, Card};
use super::show::reader::SetReader;
use super::show::view::SetView;
use crate::games::at_home::{AtHome, Field};
use crate::games::options::{NoCommands, NoOptions};
use crate::games::{BoxedAdviser, Game, Record, Settings, UsualPace};

pub struct Set;

impl Game for Set {
    const NAME: &str = "set";
    const DEMO: &[u8] = include_bytes!("demo.mp4");
    const USUAL_PACE: UsualPace = UsualPace { seconds: 10.0, events: &["dealt", "taken"] };
    const PAGE_SCRIPTS: &[(&str, &str)] = &[
        ("page.js", include_str!("page.js")),
        ("photo.js", include_str!("photo.js")),
        ("repair.js", include_str!("repair.js")),
        ("seat.js", include_str!("seat.js")),
    ];
    const AT_HOME: AtHome = AtHome {
        title: "Set",
        start_fields: &[Field::PLAYERS],
        photo_fields: &[],
        learnt_flag: None,
        has_reports: false,
    };

    type Event = Event;
    type Correction = Correction;
    type Sight = Sight;
    type Observer = SetObserver;
    type Record = SetRecord;
    type View = SetView;
    type Reader = SetReader;

    type WatchOptions = WatchOptions;
    type ReadOptions = NoOptions;
    type EvalOptions = NoOptions;
    type DoctorOptions = NoOptions;
    type Commands = NoCommands;

    fn observer(settings: &Settings<WatchOptions>) -> Result<SetObserver> {
        SetObserver::open(settings)
    }

    fn adviser(_: &Settings<WatchOptions>) -> Result<BoxedAdviser<Self>> {
        Ok(Box::new(SetAdviser::default()))
    }

    fn reader(settings: &Settings<NoOptions>) -> Result<SetReader> {
        SetReader::open(settings)
    }

    fn resume(observer: &mut SetObserver, record: &SetRecord) -> Result<Vec<Event>> {
        observer.resume(&record.game)
    }

    /// Two can call before anyone is named.
    fn seats(record: &SetRecord) -> Vec<String> {
        (1..=record.game.scores().len().max(2)).map(|player| record.game.name(player)).collect()
    }

    fn seat_card(record: &SetRecord, sight: &Sight, _: usize) -> Value {
        let mut card = record.card();
        card["caller"] =
            json!(sight.caller.map(|player| json!({"seat": player - 1, "name": record.game.name(player)})));
        card
    }

    fn seat_correction(seat: usize, _: Value) -> Result<Correction> {
        Ok(Correction::Call(seat + 1))
    }

    /// The sets among a list of cards.
    fn advise_on(request: Value, _: &NoOptions) -> Result<Value> {
        let cards: Vec<Card> = serde_json::from_value(request)?;
        for (index, card) in cards.iter().enumerate() {
            ensure!(!cards[..index].contains(card), "the {card} is there twice: correct one of them");
        }
        Ok(json!(card::sets(&cards)))
    }

    fn forget_start(options: &mut WatchOptions) {
        options.players.names = None;
    }
}
