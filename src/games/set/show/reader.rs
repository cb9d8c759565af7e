//! What `read` and `eval` say about a photo of cards.

use std::sync::Arc;

use anyhow::Result;
use serde_json::json;

use super::draw;
use super::examine::{self, Label};
use crate::evaluate::{Examiner, Illustration, Marks, Property};
use crate::games::options::NoOptions;
use crate::games::set::follow::event::Dealt;
use crate::games::set::record::describe;
use crate::games::set::rules::card::{self, Card, PROPERTIES};
use crate::games::set::see::{nets, photo};
use crate::games::{Description, Reader, Settings};
use crate::vision::Picture;
use crate::vision::model::Nets;

pub struct SetReader {
    nets: Nets,
    gives_hints: bool,
}

impl SetReader {
    pub fn open(settings: &Settings<NoOptions>) -> Result<Self> {
        Ok(Self { nets: nets::open(&settings.models)?, gives_hints: settings.hints })
    }
}

impl Reader for SetReader {
    fn describe(&mut self, picture: &Arc<Picture>, annotate: bool) -> Result<Description> {
        let cards = photo::cards(&self.nets, picture)?;
        let dealt: Vec<Dealt> = cards.iter().map(Dealt::from).collect();
        let doubtful: Vec<usize> = (0..cards.len()).filter(|&index| cards[index].is_doubtful()).collect();
        let mut json = json!({"cards": dealt, "doubtful": doubtful});

        let mut sets = Vec::new();
        let mut notes = Vec::new();
        if self.gives_hints {
            let table: Vec<Card> = cards.iter().map(|placed| placed.card).collect();
            sets = card::sets(&table);
            json["sets"] = json!(sets);
            notes.push(describe::set_count(sets.len(), cards.len()));
            notes.extend(sets.iter().map(|[a, b, c]| format!("Set: cards {}, {} and {}", a + 1, b + 1, c + 1)));
        }

        let mut lines = Vec::new();
        for (number, placed) in (1..).zip(&cards) {
            let doubt = if placed.is_doubtful() { " (doubtful)" } else { "" };
            lines.push(format!("{number:>2}  {}{doubt}", placed.card));
        }
        lines.extend_from_slice(&notes);
        let annotated = if annotate { Some(draw::annotated(picture, &cards, &sets, &notes)?) } else { None };
        Ok(Description { text: lines.join("\n"), json, annotated })
    }
}

impl Examiner for SetReader {
    type Label = Label;
    const REGION: &'static str = "card";

    fn properties(&self) -> Vec<Property> {
        PROPERTIES.map(|(name, values)| Property { name, classes: values.map(String::from).into() }).into()
    }

    fn mark(&self, picture: &Arc<Picture>, label: &Label) -> Marks {
        examine::mark(&photo::cards(&self.nets, picture).unwrap_or_default(), label)
    }

    fn illustrate(&self, picture: &Arc<Picture>, label: &Label) -> Result<Illustration> {
        examine::illustrate(&self.nets.reader, picture, &photo::cards(&self.nets, picture)?, label)
    }
}
