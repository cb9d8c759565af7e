//! Lists the sets on the table whenever it changes.

use anyhow::Result;

use super::Record;
use crate::games;
use crate::games::set::follow::event::Event;
use crate::games::set::rules::card::Card;

const USUAL_CARDS: usize = 12;

#[derive(Default)]
pub struct Adviser {
    last_asked: Vec<Card>,
}

impl games::Adviser<Record, Event> for Adviser {
    fn advise(&mut self, record: &Record) -> Result<Option<Event>> {
        let before = std::mem::replace(&mut self.last_asked, record.table.clone());
        let is_new = before != record.table && record.table.len() >= 3;
        Ok(is_new.then(|| Event::Hint { cards: record.table.len(), sets: record.sets() }))
    }
}

pub fn count(sets: usize, cards: usize) -> String {
    match sets {
        0 if cards < USUAL_CARDS => "No set: deal more cards, if any are left".into(),
        0 => "No set: deal three more cards".into(),
        1 => "1 set".into(),
        _ => format!("{sets} sets"),
    }
}
