//! Reads every card in one picture.

use std::sync::Arc;

use anyhow::{Result, ensure};
use serde_json::json;

use super::draw::{self, Placed};
use crate::games::options::NoOptions;
use crate::games::set::record::advise;
use crate::games::set::rules::card;
use crate::games::set::see::read::{self, Reading};
use crate::games::set::see::{find, nets};
use crate::games::{self, Description, Settings};
use crate::vision::model::Nets;
use crate::vision::{Picture, Pyramid};

const NO_CARDS: &str = "no cards found: get them into the picture face up, from higher up if you can";

pub struct Reader {
    pub nets: Nets,
    hints: bool,
}

impl Reader {
    /// In reading order.
    pub fn read(&self, picture: &Arc<Picture>) -> Result<Vec<Placed>> {
        let mut pyramid = Pyramid::new(picture.clone());
        let candidates = find::candidates(&self.nets.finder, &mut pyramid)?;
        let mut cards =
            each_card_once(read::distinct(read::cards(&self.nets.reader, &mut pyramid, &candidates, &[])?.0));
        ensure!(!cards.is_empty(), NO_CARDS);
        draw::sort_as_read(&mut cards);
        Ok(cards)
    }
}

fn each_card_once(mut readings: Vec<Reading>) -> Vec<Placed> {
    readings.sort_by(|a, b| b.confidence(b.likeliest()).total_cmp(&a.confidence(a.likeliest())));
    let mut cards: Vec<Placed> = Vec::new();
    for reading in readings {
        let is_used = |card| cards.iter().any(|placed| placed.card == card);
        let (card, confidence) = match reading.likeliest_unused(is_used, |_| 1.0) {
            Some(card) => (card, reading.confidence(card)),
            None => (reading.likeliest(), reading.confidence(reading.likeliest()) / 2.0),
        };
        cards.push(Placed { card, quad: reading.quad, confidence });
    }
    cards
}

impl Reader {
    pub fn open(settings: &Settings<NoOptions>) -> Result<Self> {
        Ok(Self { nets: nets::open(&settings.models)?, hints: settings.hints })
    }
}

impl games::Reader for Reader {
    fn describe(&mut self, picture: &Arc<Picture>, annotate: bool) -> Result<Description> {
        let cards = self.read(picture)?;
        let sets = self.hints.then(|| card::sets(&Vec::from_iter(cards.iter().map(|placed| placed.card))));
        let mut notes = Vec::from_iter(sets.iter().map(|sets| advise::count(sets.len(), cards.len())));
        notes.extend(sets.iter().flatten().map(|[a, b, c]| format!("Set: cards {}, {} and {}", a + 1, b + 1, c + 1)));
        let line = |(index, placed): (usize, &Placed)| {
            format!("{:>2}  {}{}", index + 1, placed.card, if placed.is_doubtful() { " (doubtful)" } else { "" })
        };
        let lines: Vec<String> = cards.iter().enumerate().map(line).chain(notes.iter().cloned()).collect();
        let mut json = json!({
            "cards": Vec::from_iter(cards.iter().map(Placed::logged)),
            "doubtful": Vec::from_iter((0..cards.len()).filter(|&index| cards[index].is_doubtful())),
        });
        sets.iter().for_each(|sets| json["sets"] = json!(sets));
        let annotated = annotate.then(|| draw::annotated(picture, &cards, &sets.unwrap_or_default(), &notes));
        Ok(Description { text: lines.join("\n"), json, annotated: annotated.transpose()? })
    }
}
