//! What makes a play, and what it scores. No word list has a say here.

pub mod board;
pub mod generate;
pub mod language;
pub mod lexicon;
pub mod rack;

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use glam::IVec2;

use self::board::{ACROSS, Board, DOWN, Square, Tile};
use self::language::Language;

pub const RACK: usize = 7;
pub const BINGO: i32 = 50;

pub type Tiles = BTreeMap<Square, Tile>;

/// Tiles that may be laid on some board.
#[derive(Clone)]
pub struct Play {
    pub tiles: Tiles,
    pub way: IVec2,
    /// The squares of each word made, the main word first.
    pub words: Vec<Vec<Square>>,
    pub after: Board,
}

impl Play {
    pub fn new(board: &Board, tiles: Tiles) -> Result<Self> {
        ensure!(tiles.len() <= RACK, "a play has {RACK} tiles at most");
        let first = *tiles.keys().next().context("a play needs a tile")?;
        if let Some(taken) = tiles.keys().find(|&&square| board[square].is_some()) {
            anyhow::bail!("{taken} holds a tile already");
        }
        let after = board.with(&tiles);
        let lines = [DOWN, ACROSS].map(|way| (way, after.run(first, way))).into_iter();
        let whole = lines.filter(|(_, run)| tiles.keys().all(|square| run.contains(square)));
        let (way, main) = whole.max_by_key(|(_, run)| run.len()).context("a play is one line, with no gaps")?;
        ensure!(tiles.keys().any(|&square| board.is_anchor(square)), "a play must cover the star or touch a tile");
        ensure!(main.len() > 1, "a word has two letters or more");
        let crossing = tiles.keys().map(|&square| after.run(square, IVec2::ONE - way)).filter(|run| run.len() > 1);
        Ok(Self { words: std::iter::once(main).chain(crossing).collect(), tiles, way, after })
    }

    pub fn score(&self, language: &Language) -> i32 {
        let word = |squares: &Vec<Square>| {
            let (sum, times) = squares.iter().fold((0, 1), |(sum, times), square| {
                let premium = if self.tiles.contains_key(square) { square.premium() } else { (1, 1) };
                (sum + premium.0 * self.after[*square].map_or(0, |tile| language.value(tile.face())), times * premium.1)
            });
            sum * times
        };
        self.words.iter().map(word).sum::<i32>() + BINGO * i32::from(self.tiles.len() == RACK)
    }

    pub fn heading(&self) -> String {
        self.words[0][0].heading(self.way)
    }

    /// The main word, with blanks in small letters.
    pub fn word(&self) -> String {
        self.words[0].iter().filter_map(|&square| self.after[square]).map(Tile::written).collect()
    }

    /// The main word, with a dot for each tile that was there before.
    pub fn dotted(&self) -> String {
        self.words[0].iter().map(|square| self.tiles.get(square).map_or('.', |tile| tile.written())).collect()
    }

    /// Every word made, in capitals.
    pub fn spellings(&self) -> impl Iterator<Item = String> {
        self.words.iter().map(|squares| self.after.word(squares))
    }
}

/// The tiles of a word as players write it, but for dots and squares that are taken.
pub fn laid(board: &Board, heading: &str, word: &str) -> Result<Tiles> {
    let (start, way) = Square::with_way(heading)?;
    ensure!(word.chars().count() <= start.onwards(way).count(), "{word} runs off the board from {heading}");
    let fresh =
        start.onwards(way).zip(word.chars()).filter(|&(square, letter)| letter != '.' && board[square].is_none());
    Ok(fresh.map(|(square, letter)| (square, Tile::new(letter))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scores(plays: &[(&str, &str)]) -> Result<Vec<i32>> {
        let mut board = Board::default();
        let score = |(heading, word): &(&str, &str)| {
            let play = Play::new(&board, laid(&board, heading, word)?)?;
            board = play.after.clone();
            Ok(play.score(&Language::default()))
        };
        plays.iter().map(score).collect()
    }

    #[test]
    fn premiums_count_once_and_in_both_words() {
        // HORN is doubled by the star, FARM has two triple letters, and PASTE also makes FARMS.
        let game = [("8F", "HORN"), ("H6", "FA.M"), ("10F", "PASTE"), ("9H", ".OB"), ("11E", "BIT")];
        assert_eq!(scores(&game).unwrap(), [14, 9, 25, 16, 16]);
    }

    #[test]
    fn a_blank_is_worth_nothing_and_seven_tiles_fifty_more() {
        assert_eq!(scores(&[("8D", "QUIeTLY")]).unwrap(), [(20 + 1 + 1 + 1 + 1 + 4) * 2 + 50]);
    }

    #[test]
    fn two_word_premiums_multiply() {
        assert_eq!(scores(&[("H4", "HORNS"), ("5E", "ABS.LUTE")]).unwrap()[1], 10 * 4 + 50);
    }

    #[test]
    fn what_is_no_play_is_refused() {
        let fault = |plays: &[(&str, &str)]| scores(plays).unwrap_err().to_string();
        assert_eq!(fault(&[("7H", "AT")]), "a play must cover the star or touch a tile");
        assert_eq!(fault(&[("8H", "A")]), "a word has two letters or more");
        assert_eq!(fault(&[("8H", "A.T")]), "a play is one line, with no gaps");
        assert_eq!(fault(&[("8H", "ABSOLUTE")]), "a play has 7 tiles at most");
        assert_eq!(fault(&[("8N", "CAT")]), "CAT runs off the board from 8N");
    }
}
