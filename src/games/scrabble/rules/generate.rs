//! Every legal play for a rack, by Appel and Jacobson's method: words grow both ways from squares beside tiles.

use glam::IVec2;

use super::board::Board;
use super::language::{Language, MOST_LETTERS};
use super::lexicon::{Lexicon, Node};
use super::play::BINGO;
use super::rack::RACK_SIZE;
use super::square::{ACROSS, DOWN, Premium, SIDE, Square, crosswise};
use super::tile::{BLANK, Tile};

/// A set of letters has one bit for each letter's code.
const ANY_LETTER: u64 = !0;
/// The blank's code, after those of all letters.
const BLANK_CODE: usize = MOST_LETTERS;

pub struct LegalPlay {
    pub start: Square,
    pub direction: IVec2,
    /// With the tiles that were there before.
    pub word: Vec<Tile>,
    pub score: i32,
}

/// A square of the line that is being searched.
#[derive(Clone, Copy)]
struct Cell {
    tile: Option<Tile>,
    is_anchor: bool,
    /// The letters that make a good word the other way, or no word at all.
    allowed: u64,
    /// The value of the other tiles in that word, if there is one.
    crossing: Option<i32>,
    premium: Premium,
}

impl Cell {
    const OFF_THE_BOARD: Self =
        Self { tile: None, is_anchor: false, allowed: 0, crossing: None, premium: Premium::NONE };
}

struct Search<'a> {
    lexicon: &'a Lexicon,
    language: &'a Language,
    /// How many tiles of each code are left.
    rack: [u8; BLANK_CODE + 1],
    /// The letters of the whole rack.
    held: u64,
    line_start: Square,
    direction: IVec2,
    line: [Cell; SIDE],
    /// The place in the line that the word must cover.
    anchor: usize,
    word: Vec<Tile>,
    found: Vec<LegalPlay>,
}

/// A single tile that makes two words is given once, across.
pub fn plays(board: &Board, rack: &str, lexicon: &Lexicon, language: &Language) -> Vec<LegalPlay> {
    let mut search = Search {
        lexicon,
        language,
        rack: [0; BLANK_CODE + 1],
        held: 0,
        line_start: Square(0),
        direction: ACROSS,
        line: [Cell::OFF_THE_BOARD; SIDE],
        anchor: 0,
        word: Vec::new(),
        found: Vec::new(),
    };
    let code_of = |face| if face == BLANK { Some(BLANK_CODE) } else { lexicon.code(face).map(usize::from) };
    for code in rack.chars().filter_map(code_of) {
        search.rack[code] += 1;
        search.held |= 1 << code;
    }
    for direction in [ACROSS, DOWN] {
        for line_start in Square(0).onwards(crosswise(direction)) {
            search.search_line(board, line_start, direction);
        }
    }
    search.found
}

impl Search<'_> {
    fn search_line(&mut self, board: &Board, start: Square, direction: IVec2) {
        self.line_start = start;
        self.direction = direction;
        for (place, square) in start.onwards(direction).enumerate() {
            self.line[place] = self.cell(board, square);
        }
        for place in 0..SIDE {
            if self.line[place].is_anchor && self.playable(self.line[place].allowed) != 0 {
                self.search_anchor(place);
            }
        }
    }

    fn cell(&self, board: &Board, square: Square) -> Cell {
        let is_anchor = board.is_anchor(square);
        let mut cell =
            Cell { tile: board[square], is_anchor, allowed: ANY_LETTER, crossing: None, premium: square.premium() };
        let run = if is_anchor { board.run(square, crosswise(self.direction)) } else { Vec::new() };
        if run.len() > 1 {
            let (before, after) = run.split_at(run.partition_point(|&other| other < square));
            cell.allowed = self.letters_between(&board.word(before), &board.word(after));
            cell.crossing = Some(run.iter().filter_map(|&other| board[other]).map(|tile| self.value(tile)).sum());
        }
        cell
    }

    /// The letters that join a head and a tail into a word.
    fn letters_between(&self, head: &str, tail: &str) -> u64 {
        let Some(node) = self.lexicon.walk(self.lexicon.root(), head) else { return 0 };
        let end = |code: u8| self.lexicon.walk(self.lexicon.child(node, code)?, tail);
        codes(node.letters()).filter(|&code| end(code).is_some_and(Node::ends_a_word)).map(|code| 1 << code).sum()
    }

    fn value(&self, tile: Tile) -> i32 {
        self.language.value(tile.face())
    }

    fn search_anchor(&mut self, anchor: usize) {
        let before = || self.line[..anchor].iter().rev();
        // A word that reached an earlier anchor has been found from there.
        let room = before().take_while(|cell| cell.tile.is_none() && !cell.is_anchor).count();
        self.word = before().map_while(|cell| cell.tile).collect();
        self.word.reverse();
        self.anchor = anchor;
        let letters: String = self.word.iter().map(|tile| tile.letter).collect();
        if let Some(node) = self.lexicon.walk(self.lexicon.root(), &letters) {
            self.extend_left(node, room.min(RACK_SIZE - 1));
        }
    }

    /// Tries each beginning that fits in the free squares before the anchor.
    fn extend_left(&mut self, node: Node, room: usize) {
        self.extend_right(node, self.anchor);
        if room > 0 {
            self.with_each_tile(node, ANY_LETTER, &|search, child| search.extend_left(child, room - 1));
        }
    }

    fn extend_right(&mut self, node: Node, place: usize) {
        let cell = self.line.get(place).copied().unwrap_or(Cell::OFF_THE_BOARD);
        if let Some(tile) = cell.tile {
            if let Some(child) = self.lexicon.code(tile.letter).and_then(|code| self.lexicon.child(node, code)) {
                self.word.push(tile);
                self.extend_right(child, place + 1);
                self.word.pop();
            }
            return;
        }
        if node.ends_a_word() && place > self.anchor {
            self.keep(place);
        }
        self.with_each_tile(node, cell.allowed, &|search, child| search.extend_right(child, place + 1));
    }

    fn playable(&self, letters: u64) -> u64 {
        if self.rack[BLANK_CODE] > 0 { letters } else { letters & self.held }
    }

    /// Moves each tile that can come next from the rack to the word, calls `then`, and puts it back.
    fn with_each_tile(&mut self, node: Node, allowed: u64, then: &impl Fn(&mut Self, Node)) {
        for code in codes(self.playable(node.letters() & allowed)) {
            let Some(child) = self.lexicon.child(node, code) else { continue };
            let letter = self.lexicon.alphabet[usize::from(code)];
            for slot in [code.into(), BLANK_CODE] {
                if self.rack[slot] > 0 {
                    self.rack[slot] -= 1;
                    self.word.push(Tile { letter, blank: slot == BLANK_CODE });
                    then(self, child);
                    self.word.pop();
                    self.rack[slot] += 1;
                }
            }
        }
    }

    /// Scores the word, which stops just before `end`, and adds it to those found.
    fn keep(&mut self, end: usize) {
        let begin = end - self.word.len();
        let mut sum = 0;
        let mut times = 1;
        let mut crossings = 0;
        let mut laid = 0;
        for (cell, &tile) in self.line[begin..end].iter().zip(&self.word) {
            let premium = if cell.tile.is_none() { cell.premium } else { Premium::NONE };
            let points = premium.letter * self.value(tile);
            sum += points;
            times *= premium.word;
            crossings += cell.crossing.map_or(0, |others| (others + points) * premium.word);
            laid += usize::from(cell.tile.is_none());
        }
        let was_found_across = self.direction == DOWN && laid == 1 && self.line[self.anchor].crossing.is_some();
        if !was_found_across && let Some(start) = self.line_start.step(self.direction * begin as i32) {
            let bonus = if laid == RACK_SIZE { BINGO } else { 0 };
            let score = sum * times + crossings + bonus;
            self.found.push(LegalPlay { start, direction: self.direction, word: self.word.clone(), score });
        }
    }
}

/// The codes of a set of letters, in order.
fn codes(mut bits: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        let code = bits.trailing_zeros() as u8;
        bits &= bits - 1;
        Some(code)
    })
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeSet, HashSet};

    use super::*;
    use crate::games::scrabble::rules::board::Tiles;
    use crate::games::scrabble::rules::play::{self, Play};
    use crate::games::scrabble::rules::rack;

    /// Tries every word on every square, with every choice of blanks, and asks the rules.
    fn brute_force(board: &Board, rack: &str, words: &HashSet<String>, language: &Language) -> BTreeSet<(Tiles, i32)> {
        let mut legal = BTreeSet::new();
        for (start, direction) in Square::all().flat_map(|start| [(start, ACROSS), (start, DOWN)]) {
            for word in words {
                let Ok(tiles) = play::tiles_for(board, &start.coordinates(direction), word) else { continue };
                if !tiles.keys().any(|&square| board.is_anchor(square)) {
                    continue;
                }
                for blanks in (0..1u32 << tiles.len()).filter(|blanks| blanks.count_ones() <= 2) {
                    let tile = |(index, (&square, tile)): (usize, (&Square, &Tile))| {
                        (square, Tile { blank: blanks >> index & 1 == 1, ..*tile })
                    };
                    let tiles: Tiles = tiles.iter().enumerate().map(tile).collect();
                    if rack::without(rack, tiles.values().map(|tile| tile.face())).is_some()
                        && let Ok(play) = Play::new(board, tiles)
                        && play.spellings().all(|word| words.contains(&word))
                    {
                        legal.insert((play.tiles.clone(), play.score(language)));
                    }
                }
            }
        }
        legal
    }

    #[test]
    fn agrees_with_brute_force() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut compared = 0;
        let mut bingos = 0;
        for (code, letters) in [("en", "AEQST"), ("pl", "AŁŹŻ"), ("de", "ÄENZ")] {
            let language = Language::named(code.as_ref()).unwrap();
            let letters: Vec<char> = letters.chars().collect();
            let mut draw = |lengths: std::ops::Range<usize>, blanks: f32| -> String {
                let length = random.usize(lengths);
                (0..length)
                    .map(|_| if random.f32() < blanks { BLANK } else { letters[random.usize(..letters.len())] })
                    .collect()
            };
            let words: HashSet<String> = (0..90).map(|index| draw(2..4 + index / 14, 0.0)).collect();
            let lexicon = Lexicon::new(words.iter().map(String::as_str), &language);
            let mut board = Board::default();
            for _ in 0..14 {
                let rack = format!("{}{}", draw(4..6, 0.0), draw(2..3, 0.4));
                let tiles = |found: &LegalPlay| {
                    let word: String = found.word.iter().map(|tile| tile.written()).collect();
                    (play::tiles_for(&board, &found.start.coordinates(found.direction), &word).unwrap(), found.score)
                };
                let mut generated: Vec<_> = plays(&board, &rack, &lexicon, &language).iter().map(tiles).collect();
                generated.sort();
                assert_eq!(generated, Vec::from_iter(brute_force(&board, &rack, &words, &language)), "{rack}");
                compared += generated.len();
                bingos += generated.iter().filter(|play| play.0.len() == RACK_SIZE).count();
                board = generated.iter().max_by_key(|play| play.1).map_or(board.clone(), |play| board.with(&play.0));
            }
        }
        assert!(compared > 3000 && bingos > 0, "{compared} plays, {bingos} bingos");
    }
}
