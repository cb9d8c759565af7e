//! Blackjack, as the rest of Kibitz knows it.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::follow::event::{Correction, Event};
use super::follow::observer::{BlackjackObserver, Sight};
use super::follow::state::MOST_PLAYERS;
use super::options::{HouseOptions, WatchOptions};
use super::record::advise::{BlackjackAdviser, TOO_MANY_CARDS};
use super::record::describe;
use super::record::history::BlackjackRecord;
use super::rules::card::Card;
use super::rules::deal::{self, Deal, Hand};
use super::rules::house::House;
use super::rules::shoe::Shoe;
use super::show::reader::BlackjackReader;
use super::show::view::BlackjackView;
use crate::games::at_home::{AtHome, Field};
use crate::games::options::{NoCommands, NoOptions};
use crate::games::{BoxedAdviser, Game, Settings, UsualPace};

const DECKS: Field = Field {
    flag: "decks",
    label: "Decks",
    choices: &[("6", "6"), ("1", "1"), ("2", "2"), ("3", "3"), ("4", "4"), ("5", "5"), ("7", "7"), ("8", "8")],
};
const SOFT_17: Field =
    Field { flag: "soft-17", label: "With a soft 17, the dealer", choices: &[("stand", "Stands"), ("hit", "Hits")] };
const DOUBLING: Field = Field {
    flag: "double-after-split",
    label: "Doubling after a split",
    choices: &[("yes", "Allowed"), ("no", "Not allowed")],
};
const SURRENDER: Field =
    Field { flag: "surrender", label: "Surrender", choices: &[("no", "Not allowed"), ("yes", "Allowed")] };
const SHUFFLE: Field = Field {
    flag: "shuffle",
    label: "The cards are shuffled",
    choices: &[("told", "When I say so"), ("round", "After every round")],
};
const PRACTICE: Field = Field {
    flag: "practice",
    label: "Advice",
    choices: &[("no", "With the hints"), ("yes", "Afterwards, for practice")],
};

pub struct Blackjack;

impl Game for Blackjack {
    const NAME: &str = "blackjack";
    const DEMO: &[u8] = include_bytes!("demo.mp4");
    /// A deal is one event. The demo's 14 cards make six, so this is a card every ten seconds.
    const USUAL_PACE: UsualPace = UsualPace { seconds: 23.0, events: &["cards"] };
    const PAGE_SCRIPTS: &[(&str, &str)] = &[
        ("page.js", include_str!("page.js")),
        ("hands.js", include_str!("hands.js")),
        ("photo.js", include_str!("photo.js")),
        ("repair.js", include_str!("repair.js")),
    ];
    const AT_HOME: AtHome = AtHome {
        title: "Blackjack",
        start_fields: &[Field::PLAYERS, PRACTICE, DECKS, SHUFFLE, SOFT_17, DOUBLING, SURRENDER],
        photo_fields: &[DECKS, SOFT_17, DOUBLING, SURRENDER],
        learnt_flag: None,
        has_reports: false,
    };

    type Event = Event;
    type Correction = Correction;
    type Sight = Sight;
    type Observer = BlackjackObserver;
    type Record = BlackjackRecord;
    type View = BlackjackView;
    type Reader = BlackjackReader;

    type WatchOptions = WatchOptions;
    type ReadOptions = HouseOptions;
    type EvalOptions = NoOptions;
    type DoctorOptions = NoOptions;
    type Commands = NoCommands;

    fn observer(settings: &Settings<WatchOptions>) -> Result<BlackjackObserver> {
        BlackjackObserver::open(settings)
    }

    fn adviser(_: &Settings<WatchOptions>) -> Result<BoxedAdviser<Self>> {
        Ok(Box::new(BlackjackAdviser::default()))
    }

    fn reader(settings: &Settings<HouseOptions>) -> Result<BlackjackReader> {
        BlackjackReader::open(settings)
    }

    fn resume(observer: &mut BlackjackObserver, record: &BlackjackRecord) -> Result<Vec<Event>> {
        observer.resume(&record.game)
    }

    /// For lists of cards, the dealer's first: each one's total, fate and advice.
    fn advise_on(request: Value, options: &HouseOptions) -> Result<Value> {
        let lists: Vec<Vec<Card>> = serde_json::from_value(request)?;
        let (dealer, lists) = lists.split_first().context("give the dealer's cards")?;
        ensure!(lists.len() <= MOST_PLAYERS, "a table has at most {MOST_PLAYERS} hands: take some away");
        let hands = lists.iter().map(|cards| Hand { cards: cards.clone(), ..Hand::default() }).collect();
        let (deal, house) = (Deal { dealer: dealer.clone(), hands }, options.applied_to(House::default()));
        let choices = deal.advice(Shoe::after(house.decks, deal.cards()).context(TOO_MANY_CARDS)?, &house);
        let total = |cards: &[Card]| deal::total(cards).to_string();
        let hands = deal.hands.iter().zip(&choices).map(|(hand, own)| {
            json!({"total": total(&hand.cards), "fate": describe::fate(&deal, hand, &house), "advice": describe::choices(own)})
        });
        Ok([json!({"total": total(dealer)})].into_iter().chain(hands).collect())
    }

    fn forget_start(options: &mut WatchOptions) {
        options.players.names = None;
    }
}
