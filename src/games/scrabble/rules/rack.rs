//! The tiles that a player holds, and what keeping some of them is worth.

use anyhow::{Result, ensure};

use super::RACK;
use super::board::BLANK;
use super::language::Language;
use crate::games::scrabble::see::read;

const BLANK_KEPT: f32 = 25.0;
const REPEAT: f32 = 4.0;
/// Of the square of how far the vowels are from two in five.
const IMBALANCE: f32 = 2.2;
const MOST_BLANKS: usize = 3;

/// The faces in order, from letters as a user types them.
pub fn typed(text: &str, language: &Language) -> Result<String> {
    let letters = text.replace(['_', '*'], "?").replace(|letter: char| letter.is_whitespace() || letter == ',', "");
    let mut faces: Vec<char> = language.typed(&letters)?.chars().collect();
    ensure!((1..=RACK).contains(&faces.len()), "a rack has from 1 to {RACK} tiles, with ? for a blank");
    ensure!(
        faces.iter().filter(|&&face| face == BLANK).count() <= MOST_BLANKS,
        "a rack has {MOST_BLANKS} blanks at most"
    );
    faces.sort_unstable();
    Ok(faces.into_iter().collect())
}

/// None unless the rack holds all the faces.
pub fn without(rack: &str, faces: impl IntoIterator<Item = char>) -> Option<String> {
    faces.into_iter().try_fold(rack.to_string(), |mut rest, face| {
        rest.remove(rest.find(face)?);
        Some(rest)
    })
}

/// A rule of thumb, in points: useful letters, few repeats, and vowels in balance.
pub fn worth(leave: &str, language: &Language) -> f32 {
    let kept = |face: char| {
        let usual = if face == BLANK { BLANK_KEPT } else { 1.5 - 0.8 * language.value(face) as f32 };
        language.kind(face).and_then(|kind| kind.kept).unwrap_or(usual)
    };
    let repeats = leave.char_indices().map(|(place, face)| leave[..place].matches(face).count()).sum::<usize>();
    let lean = |face: char| read::parts(face).map(|(base, _)| if "AEIOUÆ".contains(base) { 0.6 } else { -0.4 });
    let imbalance = leave.chars().filter_map(lean).sum::<f32>().powi(2);
    leave.chars().map(kept).sum::<f32>() - REPEAT * repeats as f32 - IMBALANCE * imbalance
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rack_may_be_typed_loosely() {
        assert_eq!(typed(" t, s, a_ ", &Language::default()).unwrap(), "?AST");
        assert!(["", "ABCDEFGH", "AB1", "????"].iter().all(|text| typed(text, &Language::default()).is_err()));
    }

    #[test]
    fn leaves_rank_as_players_would_have_them() {
        let worths = ["?ES", "ERS", "ER", "", "II", "QUUV"].map(|leave| worth(leave, &Language::default()));
        assert!(worths.is_sorted_by(|a, b| a > b), "{worths:?}");
    }
}
