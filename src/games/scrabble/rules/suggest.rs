//! Ranks the plays for a rack, and guesses the letters of blanks.

use serde::{Deserialize, Serialize};

use super::board::Board;
use super::generate::{self, LegalPlay};
use super::language::Language;
use super::lexicon::Lexicon;
use super::rack::{self, RACK_SIZE};
use super::square::Square;
use super::tile::{BLANK, Tile};
use crate::games::scrabble::options::Rank;

/// How many plays a hint holds by each ranking.
pub const TOP_PLAYS: usize = 10;
pub const NO_PLAY: &str = "No play: pass or exchange";
/// How many times its value a tile costs if it is still held when the other player goes out.
const STUCK_TILE_COST: f32 = 2.0;

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Suggestion {
    pub at: String,
    pub word: String,
    pub score: i32,
    pub leave: String,
    /// The score plus the worth of the leave.
    pub equity: f64,
}

impl Suggestion {
    pub fn line(&self) -> String {
        let keeps = if self.leave.is_empty() { String::new() } else { format!(", keeps {}", self.leave) };
        format!("{} {} {}{keeps}", self.at, self.word, self.score)
    }
}

pub fn plays(board: &Board, rack: &str, lexicon: &Lexicon, language: &Language) -> Vec<Suggestion> {
    let all_tiles: Option<usize> = language.tiles.keys().map(|tile| language.count(tile.face())).sum();
    let is_bag_empty = all_tiles.is_some_and(|all| board.tiles().count() + 2 * RACK_SIZE >= all);
    let mut suggestions = Vec::new();
    for LegalPlay { start, direction, word, score } in generate::plays(board, rack, lexicon, language) {
        let laid = start.onwards(direction).zip(&word).filter(|(square, _)| board[*square].is_none());
        let leave = rack::without(rack, laid.map(|(_, tile)| tile.face())).unwrap_or_default();
        // With nothing left to draw, a tile that is kept only counts against its holder.
        let worth = if is_bag_empty {
            -STUCK_TILE_COST * rack::value(&leave, language) as f32
        } else {
            rack::worth(&leave, language)
        };
        let equity = to_one_decimal(f64::from(score) + f64::from(worth));
        let word = word.into_iter().map(Tile::written).collect();
        suggestions.push(Suggestion { at: start.coordinates(direction), word, score, leave, equity });
    }
    suggestions
}

fn to_one_decimal(number: f64) -> f64 {
    (10.0 * number).round() / 10.0
}

/// Best first.
pub fn sort(plays: &mut [Suggestion], rank: Rank) {
    plays.sort_by(|a, b| {
        let by_score = b.score.cmp(&a.score);
        let by_equity = b.equity.total_cmp(&a.equity);
        match rank {
            Rank::Score => by_score.then(by_equity),
            Rank::Leave => by_equity.then(by_score),
        }
    });
}

/// Gives each blank with no letter the one that makes most of its words good. The commoner letter wins a tie.
pub fn name_blanks(board: &mut Board, lexicon: Option<&Lexicon>, language: &Language) {
    let nameless: Vec<Square> =
        board.tiles().filter(|(_, tile)| tile.letter == BLANK).map(|(square, _)| square).collect();
    for square in nameless {
        let unlisted_words = |&letter: &char| {
            board[square] = Some(Tile::blank_for(letter));
            board.words_at(square).filter(|word| lexicon.is_some_and(|list| !list.contains(word))).count()
        };
        let letter = language.commonest().into_iter().min_by_key(unlisted_words).unwrap_or(BLANK);
        board[square] = Some(Tile::blank_for(letter));
    }
}
