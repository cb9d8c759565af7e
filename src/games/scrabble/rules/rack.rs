//! The tiles that a player holds, and what keeping some of them is worth.

use anyhow::{Result, ensure};

use super::language::Language;
use super::letters;
use super::tile::BLANK;

pub const RACK_SIZE: usize = 7;
/// Each blank multiplies the plays to be listed by the size of the alphabet, so more would take too long.
const MOST_BLANKS: usize = 3;

// The rest are the points in a rule of thumb for a leave. If they are too large, the ranking hoards or dumps tiles at
// the cost of good scores. If they are too small, it is the same as ranking by score.

/// For keeping a blank, and for keeping a letter, where the language gives no figure. A letter loses some for each
/// point of its value, as dear letters are hard to play.
const BLANK_WORTH: f32 = 25.0;
const LETTER_WORTH: f32 = 1.5;
const COST_PER_POINT_OF_VALUE: f32 = 0.8;
/// For each pair of like tiles.
const REPEAT_COST: f32 = 4.0;
/// For the square of the imbalance, to which a vowel and a consonant each add. Two vowels balance three consonants.
const IMBALANCE_COST: f32 = 2.2;
const VOWEL_WEIGHT: f32 = 0.6;
const CONSONANT_WEIGHT: f32 = -0.4;
const VOWELS: &str = "AEIOUÆ";

/// The faces in order, from letters as a user types them.
pub fn parse(text: &str, language: &Language) -> Result<String> {
    let letters = text.replace(['_', '*'], "?").replace(|letter: char| letter.is_whitespace() || letter == ',', "");
    let mut faces: Vec<char> = language.typed(&letters)?.chars().collect();
    ensure!((1..=RACK_SIZE).contains(&faces.len()), "a rack has from 1 to {RACK_SIZE} tiles, with ? for a blank");
    let blanks = faces.iter().filter(|&&face| face == BLANK).count();
    ensure!(blanks <= MOST_BLANKS, "a rack has {MOST_BLANKS} blanks at most");
    faces.sort_unstable();
    Ok(faces.into_iter().collect())
}

/// None unless the rack holds all the faces.
pub fn without(rack: &str, faces: impl IntoIterator<Item = char>) -> Option<String> {
    let mut rest = rack.to_string();
    for face in faces {
        rest.remove(rest.find(face)?);
    }
    Some(rest)
}

/// The points printed on the tiles.
pub fn value(rack: &str, language: &Language) -> i32 {
    rack.chars().map(|face| language.value(face)).sum()
}

/// A rule of thumb, in points: useful letters, few repeats, and vowels in balance.
pub fn worth(leave: &str, language: &Language) -> f32 {
    let tiles: f32 = leave.chars().map(|face| tile_worth(face, language)).sum();
    let repeats: usize = leave.char_indices().map(|(place, face)| leave[..place].matches(face).count()).sum();
    let bases = leave.chars().filter_map(letters::base_and_mark).map(|(base, _)| base);
    let imbalance: f32 = bases.map(|base| if VOWELS.contains(base) { VOWEL_WEIGHT } else { CONSONANT_WEIGHT }).sum();
    tiles - REPEAT_COST * repeats as f32 - IMBALANCE_COST * imbalance.powi(2)
}

fn tile_worth(face: char, language: &Language) -> f32 {
    match language.kind(face).and_then(|kind| kind.kept) {
        Some(worth) => worth,
        None if face == BLANK => BLANK_WORTH,
        None => LETTER_WORTH - COST_PER_POINT_OF_VALUE * language.value(face) as f32,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rack_may_be_typed_loosely() {
        assert_eq!(parse(" t, s, a_ ", &Language::default()).unwrap(), "?AST");
        assert!(["", "ABCDEFGH", "AB1", "????"].iter().all(|text| parse(text, &Language::default()).is_err()));
    }

    #[test]
    fn leaves_rank_as_players_would_have_them() {
        let worths = ["?ES", "ERS", "ER", "", "II", "QUUV"].map(|leave| worth(leave, &Language::default()));
        assert!(worths.is_sorted_by(|a, b| a > b), "{worths:?}");
    }
}
