use glam::DVec2;

use super::event::{Correction, Event};
use super::follower::Follower;
use crate::games::Record;
use crate::games::set::record::history::SetRecord;
use crate::games::set::rules::card::{Card, DECK_SIZE};
use crate::games::set::see::placed::PlacedCard;
use crate::games::set::see::track::{GoneCard, Observation};
use crate::vision::Quad;

/// A shuffled deck, dealt and watched.
struct Table {
    follower: Follower,
    record: SetRecord,
    deck: Vec<Card>,
    seen: Vec<Card>,
    gone: Vec<GoneCard>,
    at: f64,
}

impl Table {
    /// Twenty-one cards always hold a set.
    fn dealt(seed: u64) -> Self {
        let mut deck = Vec::from_iter(Card::deck());
        fastrand::Rng::with_seed(seed).shuffle(&mut deck);
        let seen = deck.split_off(60);
        let mut table =
            Self { follower: Follower::default(), record: SetRecord::default(), deck, seen, gone: Vec::new(), at: 0.0 };
        assert_eq!(table.after(1), ["game", "dealt"]);
        table
    }

    fn lift(&mut self, cards: &[Card]) {
        self.seen.retain(|card| !cards.contains(card));
        self.gone.extend(cards.iter().map(|&card| GoneCard { card, replacement: None }));
    }

    fn lay(&mut self, cards: &[Card]) {
        self.gone.retain(|gone| !cards.contains(&gone.card));
        self.seen.extend(cards);
    }

    fn set(&self) -> [Card; 3] {
        self.follower.game.sets()[0]
    }

    fn no_set(&self) -> [Card; 3] {
        let a = self.seen[0];
        let b = self.seen[1];
        [a, b, *self.seen[2..].iter().find(|&&card| card != a.third(b)).unwrap()]
    }

    /// The names of the events of the next seconds.
    fn after(&mut self, seconds: usize) -> Vec<String> {
        let quad = Quad::parallelogram(DVec2::ZERO, DVec2::X, DVec2::Y);
        let mut events = Vec::new();
        for _ in 0..4 * seconds {
            self.at += 0.25;
            let seen = self.seen.iter().map(|&card| PlacedCard { card, quad, confidence: 1.0 }).collect();
            let observation = Observation { seen, gone: self.gone.clone(), at: self.at, is_final: false };
            events.extend(self.follower.observe(&observation).unwrap());
        }
        self.log(&events);
        events.iter().map(|event| serde_json::json!(event)["event"].as_str().unwrap().into()).collect()
    }

    fn log(&mut self, events: &[Event]) {
        for event in events {
            self.record.add(event).unwrap();
        }
    }

    fn enter(&mut self, correction: Correction) {
        let events = self.follower.correct(correction).unwrap();
        self.log(&events);
    }

    /// Returns the scores.
    fn credit(&mut self, player: usize) -> Vec<i32> {
        self.enter(Correction::Credit(player));
        self.follower.game.scores().iter().map(|score| score.1).collect()
    }
}

#[test]
fn any_whole_game_is_logged_as_played() {
    for seed in 0..25 {
        let mut table = Table::dealt(seed);
        let mut taken = Vec::new();
        while let Some(&set) = table.follower.game.sets().first() {
            for card in set {
                assert!(table.after(1).is_empty());
                table.lift(&[card]);
            }
            assert_eq!(table.after(1), ["taken"]);
            taken.push((set, true));
            let fresh = table.deck.split_off(table.deck.len().saturating_sub(3));
            table.lay(&fresh);
            assert_eq!(table.after(1).len(), fresh.len() / 3);
        }
        let game = &table.follower.game;
        assert_eq!(Vec::from_iter(game.takes.iter().map(|take| (take.cards, take.is_set))), taken);
        assert_eq!(game.table.len() + 3 * taken.len(), DECK_SIZE);
    }
}

#[test]
fn hidden_cards_and_cards_lifted_for_a_moment_stay_in_play() {
    let mut table = Table::dealt(1);
    let set = table.set();
    let all = table.seen.clone();
    table.seen.retain(|card| !set.contains(card));
    assert!(table.after(30).is_empty());
    table.lift(&set[..2]);
    assert!(table.after(5).is_empty());
    table.seen = all;
    table.gone.clear();
    assert!(table.after(30).is_empty());
}

#[test]
fn a_set_wins_a_point_and_three_that_are_none_lose_one_even_if_put_back() {
    let mut table = Table::dealt(2);
    assert!(table.follower.correct(Correction::Credit(1)).is_err());
    table.enter(Correction::Players(" Ann ;Bo,".into()));
    let wrong = table.no_set();
    table.lift(&wrong);
    assert_eq!(table.after(3), ["taken"]);
    assert_eq!(table.credit(2), [0, -1]);
    table.lay(&wrong);
    assert_eq!(table.after(1), ["returned"]);
    table.lift(&table.set());
    table.after(1);
    assert_eq!(table.credit(3), [0, -1, 1]);
    assert_eq!(table.credit(1), [1, -1]);
    assert!(table.record.export().ends_with("Score: Ann 1, Bo -1\n"));
}

#[test]
fn a_refused_correction_changes_nothing() {
    let mut table = Table::dealt(2);
    table.lift(&table.set());
    table.after(1);
    table.credit(2);
    for wrong in [Correction::Credit(0), Correction::Credit(10), Correction::Players("a,b,c,d,e,f,g,h,i,j".into())] {
        assert!(table.follower.correct(wrong).is_err());
    }
    assert!(table.after(1).is_empty());
    assert_eq!(table.follower.game.scores(), table.record.game.scores());
}

#[test]
fn a_card_that_shows_in_two_places_is_dealt_once() {
    let mut table = Table::dealt(2);
    table.lay(&[table.deck[0]; 2]);
    assert_eq!(table.after(1), ["dealt"]);
}

#[test]
fn the_top_of_a_winners_pile_is_not_in_play_but_a_whole_set_can_be_put_back() {
    let mut table = Table::dealt(3);
    let set = table.set();
    table.lift(&set);
    table.after(1);
    table.lay(&set[..1]);
    assert!(table.after(9).is_empty());
    table.lay(&set[1..]);
    assert_eq!(table.after(1), ["returned"]);
    assert_eq!(table.credit(1), [0]);
}

#[test]
fn gathering_up_takes_no_sets_and_the_next_deal_is_a_new_game() {
    let mut table = Table::dealt(4);
    let set = table.set();
    table.lift(&set);
    table.after(1);
    table.lift(&table.seen.clone());
    assert_eq!(table.after(3), ["removed"]);
    table.lay(&set);
    assert_eq!(table.after(1), ["game", "dealt"]);
    assert!(table.follower.game.takes.is_empty());
}

#[test]
fn a_card_that_turns_into_its_near_twin_was_misread() {
    let mut table = Table::dealt(5);
    let was = table.seen[0];
    let twin = *table.deck.iter().find(|card| card.distance(was) == 1).unwrap();
    table.seen[0] = twin;
    table.gone = vec![GoneCard { card: was, replacement: Some(twin) }];
    assert_eq!(table.after(9), ["reread"]);
    assert_eq!(table.follower.game.table.last(), Some(&twin));
}

#[test]
fn two_cards_of_a_set_are_not_removed_while_the_third_is_hidden() {
    let mut table = Table::dealt(3);
    let set = table.set();
    let fresh = table.deck.split_off(57);
    table.seen.retain(|card| !set.contains(card));
    table.seen.extend(&fresh[..2]);
    table.gone.extend([0, 1].map(|index| GoneCard { card: set[index], replacement: Some(fresh[index]) }));
    assert_eq!(table.after(2), ["dealt"]);
    table.gone.push(GoneCard { card: set[2], replacement: None });
    assert_eq!(table.after(1), ["taken"]);
}
