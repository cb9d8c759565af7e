//! What `read` and `eval` say about a photo of cards.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};

use super::draw;
use super::examine::{self, Label};
use crate::evaluate::{Examiner, Illustration, Marks, Property};
use crate::games::blackjack::follow::event::Shown;
use crate::games::blackjack::follow::state::GameState;
use crate::games::blackjack::options::HouseOptions;
use crate::games::blackjack::record::advise::TOO_MANY_CARDS;
use crate::games::blackjack::record::describe;
use crate::games::blackjack::rules::card::{RANKS, SUITS};
use crate::games::blackjack::rules::deal::{self, Deal, Hand};
use crate::games::blackjack::rules::house::House;
use crate::games::blackjack::rules::odds::{Action, Choice};
use crate::games::blackjack::rules::shoe::Shoe;
use crate::games::blackjack::see::layout::Seating;
use crate::games::blackjack::see::placed::PlacedCard;
use crate::games::blackjack::see::{nets, table};
use crate::games::{Description, Reader, Settings};
use crate::vision::model::Nets;
use crate::vision::{Picture, rounded_chance};

pub struct BlackjackReader {
    nets: Nets,
    house: House,
    gives_hints: bool,
}

impl BlackjackReader {
    pub fn open(settings: &Settings<HouseOptions>) -> Result<Self> {
        let house = settings.options.applied_to(House::default());
        Ok(Self { nets: nets::open(&settings.models)?, house, gives_hints: settings.hints })
    }
}

impl Reader for BlackjackReader {
    fn describe(&mut self, picture: &Arc<Picture>, annotate: bool) -> Result<Description> {
        let seating = Seating::of(&table::photo(&self.nets, picture)?);
        let (cards, deal) = (seating.cards(), seating.deal());
        let doubtful = Vec::from_iter((0..cards.len()).filter(|&index| cards[index].is_doubtful()));
        let mut json = json!({
            "cards": Vec::from_iter(cards.iter().map(card_json)),
            "doubtful": doubtful,
            "dealer": deal.dealer,
            "hands": Vec::from_iter(deal.hands.iter().map(|hand| &hand.cards)),
        });

        let game = GameState::under(self.house);
        let doubtful = doubtful.into_iter().map(|index| cards[index].card).collect();
        let mut lines = describe::round(&Shown { deal: deal.clone(), doubtful, misread: Vec::new() }, &game);
        if deal.dealer.is_empty() {
            lines[0] = "No card of the dealer's is in view".into();
        }
        let mut choices = Vec::new();
        if self.gives_hints {
            match Shoe::after(self.house.decks, deal.cards()) {
                Some(shoe) => choices = deal.advice(shoe, &self.house),
                None => lines.push(format!("No advice, as {TOO_MANY_CARDS}")),
            }
            let best = deal.hands.iter().zip(&choices).map(|(hand, own)| best(&deal, hand, own));
            (json["advice"], json["choices"]) = (json!(Vec::from_iter(best)), json!(choices));
            lines.extend(describe::advice(&deal, &choices, &game));
        }
        let hands = [vec![seating.dealer], seating.hands].concat();
        let annotated = annotate.then(|| draw::annotated(picture, &hands, &choices, &lines)).transpose()?;
        Ok(Description { text: lines.join("\n"), json, annotated })
    }
}

fn card_json(placed: &PlacedCard) -> Value {
    let confidence = rounded_chance(placed.confidence);
    json!({"card": placed.card, "confidence": confidence, "corners": placed.quad.pixel_corners()})
}

/// With 21 there is nothing to weigh, but still something to do.
fn best(deal: &Deal, hand: &Hand, choices: &[Choice]) -> Option<Action> {
    let stands = deal.dealer.len() == 1 && hand.cards.len() > 1 && !deal::total(&hand.cards).is_bust();
    choices.first().map(|choice| choice.action).or(stands.then_some(Action::Stand))
}

impl Examiner for BlackjackReader {
    type Label = Label;
    const REGION: &'static str = "card";

    fn properties(&self) -> Vec<Property> {
        let property =
            |name, letters: &[char]| Property { name, classes: letters.iter().map(char::to_string).collect() };
        vec![property("rank", &RANKS), property("suit", &SUITS)]
    }

    fn mark(&self, picture: &Arc<Picture>, label: &Label) -> Marks {
        examine::mark(&table::photo(&self.nets, picture).unwrap_or_default(), label)
    }

    fn illustrate(&self, picture: &Arc<Picture>, label: &Label) -> Result<Illustration> {
        examine::illustrate(&self.nets.reader, picture, &table::photo(&self.nets, picture)?, label)
    }
}
