//! What makes a play, and what it scores. No word list has a say here.

use anyhow::{Context, Result, bail, ensure};
use glam::IVec2;

use super::board::{Board, Tiles};
use super::language::Language;
use super::rack::RACK_SIZE;
use super::square::{ACROSS, DOWN, Premium, Square, crosswise};
use super::tile::Tile;

/// The points for playing a whole rack.
pub const BINGO: i32 = 50;

/// Tiles that may be laid on some board.
#[derive(Clone)]
pub struct Play {
    pub tiles: Tiles,
    direction: IVec2,
    /// The squares of each word made, the main word first.
    words: Vec<Vec<Square>>,
    pub after: Board,
}

impl Play {
    pub fn new(board: &Board, tiles: Tiles) -> Result<Self> {
        ensure!(tiles.len() <= RACK_SIZE, "a play has {RACK_SIZE} tiles at most");
        let first = *tiles.keys().next().context("a play needs a tile")?;
        if let Some(taken) = tiles.keys().find(|&&square| board[square].is_some()) {
            bail!("{taken} holds a tile already");
        }
        let after = board.with(&tiles);
        // A single tile lies in both lines. Its main word is the longer, or else the one across.
        let lines = [DOWN, ACROSS].map(|direction| (direction, after.run(first, direction)));
        let whole = lines.into_iter().filter(|(_, run)| tiles.keys().all(|square| run.contains(square)));
        let (direction, main) = whole.max_by_key(|(_, run)| run.len()).context("a play is one line, with no gaps")?;
        ensure!(tiles.keys().any(|&square| board.is_anchor(square)), "a play must cover the star or touch a tile");
        ensure!(main.len() > 1, "a word has two letters or more");
        let mut words = vec![main];
        words.extend(tiles.keys().map(|&square| after.run(square, crosswise(direction))).filter(|run| run.len() > 1));
        Ok(Self { tiles, direction, words, after })
    }

    pub fn score(&self, language: &Language) -> i32 {
        let words: i32 = self.words.iter().map(|squares| self.word_score(squares, language)).sum();
        if self.tiles.len() == RACK_SIZE { words + BINGO } else { words }
    }

    fn word_score(&self, squares: &[Square], language: &Language) -> i32 {
        let mut sum = 0;
        let mut times = 1;
        for &square in squares {
            let premium = if self.tiles.contains_key(&square) { square.premium() } else { Premium::NONE };
            sum += premium.letter * self.after[square].map_or(0, |tile| language.value(tile.face()));
            times *= premium.word;
        }
        sum * times
    }

    pub fn coordinates(&self) -> String {
        self.words[0][0].coordinates(self.direction)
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

/// The tiles to lay for a word as players write it. Dots, and squares that are taken, need none.
pub fn tiles_for(board: &Board, coordinates: &str, word: &str) -> Result<Tiles> {
    let (start, direction) = Square::from_coordinates(coordinates)?;
    ensure!(word.chars().count() <= start.onwards(direction).count(), "{word} runs off the board from {coordinates}");
    let letters = start.onwards(direction).zip(word.chars());
    let new = letters.filter(|&(square, letter)| letter != '.' && board[square].is_none());
    Ok(new.map(|(square, letter)| (square, Tile::new(letter))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scores(plays: &[(&str, &str)]) -> Result<Vec<i32>> {
        let mut board = Board::default();
        let score = |(coordinates, word): &(&str, &str)| {
            let play = Play::new(&board, tiles_for(&board, coordinates, word)?)?;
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
