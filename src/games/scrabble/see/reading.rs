//! What one square seems to hold.

use glam::DVec2;

use crate::games::scrabble::rules::tile::BLANK;

/// A reading with a smaller chance of being right is flagged. More flags good tiles, and less hides mistakes.
pub const SURE: f32 = 0.9;
/// A reading with a smaller chance gets a second crop. More costs crops, and less keeps the mistakes of a bad one.
pub const SURE_WITHOUT_REREADING: f32 = 0.985;
/// How many times likelier a tile is to lie as the others do than any one other way. With less, an N could be read as
/// a Z on its side. With more, a tile that does lie turned would be misread.
pub const UPRIGHT_PRIOR: f32 = 25.0;
/// A turn is worth a crop when its chance is over this share of the upright one with its prior, and over this floor.
/// Less costs crops, and more misses turned tiles.
const TURN_SHARE: f32 = 0.05;
const LEAST_TURN_CHANCE: f32 = 0.1;
/// Floors that keep divisions finite.
pub const LEAST_EMPTY_CHANCE: f32 = 1e-6;
pub const LEAST_TOTAL: f32 = 1e-20;

#[derive(Clone, Default, PartialEq)]
pub struct SquareReading {
    pub is_covered: bool,
    /// The chance of a tile, if it is not covered.
    pub tile: f32,
    /// The chance of each face, if there is a tile. The likeliest comes first.
    pub faces: Vec<(char, f32)>,
    /// The chance of a letter that lies turned clockwise by each number of quarters.
    pub turns: [f32; 4],
    /// From where the tile's top was sought to where it is, in squares.
    pub offset: DVec2,
    /// The net's own log-odds of a blank against an empty square.
    pub blank_log_odds: f32,
}

impl SquareReading {
    pub fn covered() -> Self {
        Self { is_covered: true, ..Self::default() }
    }

    /// None for a square that is empty or covered.
    pub fn face(&self) -> Option<char> {
        let has_tile = !self.is_covered && self.tile > 0.5;
        if has_tile { self.faces.first().map(|&(face, _)| face) } else { None }
    }

    pub fn has_letter(&self) -> bool {
        self.face().is_some_and(|face| face != BLANK)
    }

    /// The chance of a face, or of an empty square.
    pub fn chance(&self, face: Option<char>) -> f32 {
        match face {
            _ if self.is_covered => 0.0,
            None => 1.0 - self.tile,
            Some(face) => {
                let known = self.faces.iter().find(|(known, _)| *known == face);
                self.tile * known.map_or(0.0, |&(_, chance)| chance)
            }
        }
    }

    pub fn confidence(&self) -> f32 {
        self.chance(self.face())
    }

    /// Adds to the log-odds of a blank, and of a letter, against an empty square.
    pub fn add_evidence(&mut self, for_blank: f32, for_letter: f32) {
        let empty = (1.0 - self.tile).max(LEAST_EMPTY_CHANCE);
        let blank_against_empty = (self.blank_log_odds + for_blank).exp();
        // Having a tile's colour is no sign of having no letter, so a blank never gains on the letters.
        let blank_among_tiles = (self.blank_log_odds + for_blank.min(for_letter)).exp();
        for (face, chance) in &mut self.faces {
            *chance = if *face == BLANK { blank_among_tiles } else { *chance * self.tile / empty * for_letter.exp() };
        }
        let total = self.faces.iter().map(|(_, chance)| chance).sum::<f32>().max(LEAST_TOTAL);
        for (_, chance) in &mut self.faces {
            *chance /= total;
        }
        self.faces.sort_by(|a, b| b.1.total_cmp(&a.1));
        let odds = total - blank_among_tiles + blank_against_empty;
        self.tile = odds / (1.0 + odds);
    }

    /// Whether another crop would add nothing.
    pub fn is_clear(&self) -> bool {
        self.confidence() >= SURE_WITHOUT_REREADING && !(1..4).any(|quarters| self.may_be_turned(quarters))
    }

    pub fn may_be_turned(&self, quarters: usize) -> bool {
        self.turns[quarters] > (TURN_SHARE * UPRIGHT_PRIOR * self.turns[0]).max(LEAST_TURN_CHANCE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn weighed(empty: f32, blank: f32, letter: f32, for_blank: f32) -> Option<char> {
        let tile = blank + letter;
        let faces = vec![('A', letter / tile), (BLANK, blank / tile)];
        let mut reading =
            SquareReading { tile, faces, blank_log_odds: (blank / empty).ln(), ..SquareReading::default() };
        reading.add_evidence(for_blank, 0.0);
        reading.face()
    }

    #[test]
    fn a_tiles_colour_makes_a_blank_of_an_empty_square_but_not_of_a_faint_letter() {
        assert_eq!(weighed(0.8, 0.19, 0.01, 0.0), None);
        assert_eq!(weighed(0.8, 0.19, 0.01, 5.0), Some(BLANK));
        assert_eq!(weighed(0.01, 0.09, 0.9, 5.0), Some('A'));
    }
}
