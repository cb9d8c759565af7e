//! The 81 cards, and which of them make sets.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub const PROPERTIES: [(&str, [&str; 3]); 4] = [
    ("number", ["1", "2", "3"]),
    ("colour", ["red", "green", "purple"]),
    ("fill", ["solid", "striped", "open"]),
    ("shape", ["oval", "diamond", "squiggle"]),
];
/// Indices of properties.
pub const NUMBER: usize = 0;
pub const COLOUR: usize = 1;
pub const SHAPE: usize = 3;
/// Indices of fills.
pub const SOLID: usize = 0;
pub const STRIPED: usize = 1;
/// Indices of shapes.
pub const OVAL: usize = 0;
pub const DIAMOND: usize = 1;

pub const DECK_SIZE: usize = 81;
/// The cards that the rules keep on the table while the deck lasts.
pub const USUAL_TABLE: usize = 12;

/// An index into each property's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Card(pub [usize; 4]);

impl Card {
    pub fn deck() -> impl Iterator<Item = Self> {
        // The values are the digits of the index in base three.
        (0..DECK_SIZE).map(|index| Self([27, 9, 3, 1].map(|place| index / place % 3)))
    }

    /// The number of properties in which two cards differ.
    pub fn distance(self, other: Self) -> usize {
        self.0.iter().zip(other.0).filter(|(one, other)| **one != *other).count()
    }

    /// The only card that makes a set with these two.
    pub fn third(self, other: Self) -> Self {
        // Three values are all alike or all unlike exactly when their sum is a multiple of three.
        Self(std::array::from_fn(|property| (6 - self.0[property] - other.0[property]) % 3))
    }
}

/// Each set as rising indices of `cards`, in rising order.
pub fn sets(cards: &[Card]) -> Vec<[usize; 3]> {
    let mut sets = Vec::new();
    for a in 0..cards.len() {
        for b in a + 1..cards.len() {
            for c in b + 1..cards.len() {
                if cards[a] != cards[b] && cards[a].third(cards[b]) == cards[c] {
                    sets.push([a, b, c]);
                }
            }
        }
    }
    sets
}

pub fn names(cards: &[Card]) -> String {
    cards.iter().map(Card::to_string).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Card {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let words: Vec<&str> = PROPERTIES.iter().zip(self.0).map(|((_, values), value)| values[value]).collect();
        formatter.pad(&words.join(" "))
    }
}

impl FromStr for Card {
    type Err = String;

    /// In any letter case and order, with the shape singular or plural.
    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_lowercase();
        let words: Vec<&str> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let named = |value: &&str| words.iter().any(|word| word == value || word.strip_suffix('s') == Some(value));
        match PROPERTIES.map(|(_, values)| values.iter().position(named)) {
            [Some(number), Some(colour), Some(fill), Some(shape)] if words.len() == 4 => {
                Ok(Self([number, colour, fill, shape]))
            }
            _ => Err(format!("{text:?} is not a card: write it like \"2 red striped oval\"")),
        }
    }
}

impl TryFrom<String> for Card {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Card> for String {
    fn from(card: Card) -> Self {
        card.to_string()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_deck_has_1080_sets_and_each_card_is_in_40() {
        let all = sets(&Vec::from_iter(Card::deck()));
        assert_eq!(all.len(), 1080);
        assert!((0..DECK_SIZE).all(|card| all.iter().filter(|set| set.contains(&card)).count() == 40));
    }

    #[test]
    fn sets_are_the_triples_that_are_all_alike_or_all_unlike_in_each_property() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut deck = Vec::from_iter(Card::deck());
        for count in (0..=21).cycle().take(220) {
            random.shuffle(&mut deck);
            let triples =
                (0..count * count * count).map(|index| [index / count / count, index / count % count, index % count]);
            let values =
                |triple: [usize; 3], property: usize| BTreeSet::from(triple.map(|card| deck[card].0[property]));
            let is_set = |&[a, b, c]: &[usize; 3]| a < b && b < c && (0..4).all(|p| values([a, b, c], p).len() != 2);
            let expected: Vec<_> = triples.filter(is_set).collect();
            assert!(count < 21 || !expected.is_empty(), "any 21 cards hold a set");
            assert_eq!(sets(&deck[..count]), expected);
        }
    }

    #[test]
    fn names_are_read_back_however_they_are_typed() {
        assert!(Card::deck().all(|card| card.to_string().parse() == Ok(card)));
        assert_eq!(" Striped RED, 2 ovals".parse(), Ok(Card([1, 0, 1, 0])));
        for text in ["", "2 red oval", "2 red green oval", "4 red solid oval", "2 red solid oval diamond"] {
            assert!(text.parse::<Card>().is_err(), "{text}");
        }
    }
}
