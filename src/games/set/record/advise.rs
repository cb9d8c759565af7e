//! Lists the sets on the table whenever it changes.

use anyhow::Result;

use super::history::SetRecord;
use crate::games::Adviser;
use crate::games::set::follow::event::Event;
use crate::games::set::rules::card::Card;

#[derive(Default)]
pub struct SetAdviser {
    last_table: Vec<Card>,
}

impl Adviser<SetRecord, Event> for SetAdviser {
    fn advise(&mut self, record: &SetRecord) -> Result<Option<Event>> {
        let table = &record.game.table;
        if *table == self.last_table {
            return Ok(None);
        }
        self.last_table = table.clone();
        Ok((table.len() >= 3).then(|| Event::Hint { cards: table.len(), sets: record.game.sets() }))
    }
}
