//! Every legal play for a rack, by Appel and Jacobson's method: words grow both ways from squares beside tiles.

use glam::IVec2;

use super::board::{ACROSS, BLANK, Board, DOWN, SIDE, Square, Tile};
use super::language::{Language, MOST_LETTERS};
use super::lexicon::{Lexicon, Node};
use super::{BINGO, RACK};

pub struct Found {
    pub start: Square,
    pub way: IVec2,
    /// With the tiles that were there before.
    pub word: Vec<Tile>,
    pub score: i32,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    tile: Option<Tile>,
    is_anchor: bool,
    /// The letters that make a word the other way, or no word at all.
    allowed: u64,
    /// The value of the tiles that such a word would have.
    crossing: Option<i32>,
    premium: (i32, i32),
}

struct Search<'a> {
    lexicon: &'a Lexicon,
    language: &'a Language,
    /// How many of each code are left. Blanks come last.
    rack: [u8; MOST_LETTERS + 1],
    held: u64,
    first: Square,
    way: IVec2,
    line: [Cell; SIDE],
    anchor: usize,
    word: Vec<Tile>,
    found: Vec<Found>,
}

/// A single tile that makes two words is given once, across.
pub fn plays(board: &Board, rack: &str, lexicon: &Lexicon, language: &Language) -> Vec<Found> {
    let mut search = Search {
        lexicon,
        language,
        rack: [0; MOST_LETTERS + 1],
        held: 0,
        first: Square(0),
        way: ACROSS,
        line: Default::default(),
        anchor: 0,
        word: Vec::new(),
        found: Vec::new(),
    };
    for code in
        rack.chars().filter_map(|face| if face == BLANK { Some(MOST_LETTERS as u8) } else { lexicon.code(face) })
    {
        search.rack[usize::from(code)] += 1;
        search.held |= 1 << code;
    }
    for way in [ACROSS, DOWN] {
        for first in Square(0).onwards(IVec2::ONE - way) {
            (search.first, search.way) = (first, way);
            for (place, square) in first.onwards(way).enumerate() {
                search.line[place] = search.cell(board, square);
            }
            (0..SIDE).for_each(|place| search.start(place));
        }
    }
    search.found
}

impl Search<'_> {
    fn cell(&self, board: &Board, square: Square) -> Cell {
        let is_anchor = board.is_anchor(square);
        let mut cell = Cell { tile: board[square], is_anchor, allowed: !0, crossing: None, premium: square.premium() };
        let run = if is_anchor { board.run(square, IVec2::ONE - self.way) } else { Vec::new() };
        if run.len() > 1 {
            let (before, after) = run.split_at(run.partition_point(|&other| other < square));
            let (head, tail) = (self.lexicon.walk(self.lexicon.root(), &board.word(before)), board.word(after));
            let end = |code: u8| self.lexicon.walk(self.lexicon.child(head?, code)?, &tail);
            let fitting = codes(head.map_or(0, Node::letters)).filter(|&code| end(code).is_some_and(Node::ends_a_word));
            cell.allowed = fitting.map(|code| 1 << code).sum();
            cell.crossing = Some(run.iter().filter_map(|&other| board[other]).map(|tile| self.value(tile)).sum());
        }
        cell
    }

    fn value(&self, tile: Tile) -> i32 {
        self.language.value(tile.face())
    }

    fn start(&mut self, anchor: usize) {
        if !self.line[anchor].is_anchor || self.playable(self.line[anchor].allowed) == 0 {
            return;
        }
        let before = || self.line[..anchor].iter().rev();
        let room = before().take_while(|cell| cell.tile.is_none() && !cell.is_anchor).count();
        (self.anchor, self.word) = (anchor, before().map_while(|cell| cell.tile).collect());
        self.word.reverse();
        let letters: String = self.word.iter().map(|tile| tile.letter).collect();
        if let Some(node) = self.lexicon.walk(self.lexicon.root(), &letters) {
            self.lead_in(node, room.min(RACK - 1));
        }
    }

    /// Tries each beginning that fits in the free squares before the anchor.
    fn lead_in(&mut self, node: Node, room: usize) {
        self.extend(node, self.anchor);
        if room > 0 {
            self.with_each_tile(node, !0, &|search, child| search.lead_in(child, room - 1));
        }
    }

    fn extend(&mut self, node: Node, place: usize) {
        let cell = self.line.get(place).copied().unwrap_or_default();
        if let Some(tile) = cell.tile {
            if let Some(child) = self.lexicon.code(tile.letter).and_then(|code| self.lexicon.child(node, code)) {
                self.word.push(tile);
                self.extend(child, place + 1);
                self.word.pop();
            }
            return;
        }
        if node.ends_a_word() && place > self.anchor {
            self.keep(place);
        }
        self.with_each_tile(node, cell.allowed, &|search, child| search.extend(child, place + 1));
    }

    fn playable(&self, letters: u64) -> u64 {
        if self.rack[MOST_LETTERS] > 0 { letters } else { letters & self.held }
    }

    fn with_each_tile(&mut self, node: Node, allowed: u64, then: &impl Fn(&mut Self, Node)) {
        for code in codes(self.playable(node.letters() & allowed)) {
            let Some(child) = self.lexicon.child(node, code) else { continue };
            for slot in [code.into(), MOST_LETTERS] {
                if self.rack[slot] > 0 {
                    self.rack[slot] -= 1;
                    self.word
                        .push(Tile { letter: self.lexicon.alphabet[usize::from(code)], blank: slot == MOST_LETTERS });
                    then(self, child);
                    self.word.pop();
                    self.rack[slot] += 1;
                }
            }
        }
    }

    fn keep(&mut self, end: usize) {
        let begin = end - self.word.len();
        let (mut sum, mut times, mut crossings, mut laid) = (0, 1, 0, 0);
        for (cell, &tile) in self.line[begin..end].iter().zip(&self.word) {
            let (letter, word) = if cell.tile.is_none() { cell.premium } else { (1, 1) };
            (sum, times) = (sum + letter * self.value(tile), times * word);
            crossings += cell.crossing.map_or(0, |others| (others + letter * self.value(tile)) * word);
            laid += usize::from(cell.tile.is_none());
        }
        let is_repeat = self.way == DOWN && laid == 1 && self.line[self.anchor].crossing.is_some();
        if let Some(start) = self.first.step(self.way * begin as i32).filter(|_| !is_repeat) {
            let score = sum * times + crossings + BINGO * i32::from(laid == RACK);
            self.found.push(Found { start, way: self.way, word: self.word.clone(), score });
        }
    }
}

fn codes(mut bits: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let code = (bits != 0).then_some(bits.trailing_zeros() as u8)?;
        bits &= bits - 1;
        Some(code)
    })
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeSet, HashSet};

    use super::super::rack;
    use super::*;
    use crate::games::scrabble::rules::{self, Play, Tiles};

    /// Tries every word on every square, with every choice of blanks, and asks the rules.
    fn brute_force(board: &Board, rack: &str, words: &HashSet<String>, language: &Language) -> BTreeSet<(Tiles, i32)> {
        let mut legal = BTreeSet::new();
        for (start, way) in Square::all().flat_map(|start| [(start, ACROSS), (start, DOWN)]) {
            for word in words {
                let Ok(tiles) = rules::laid(board, &start.heading(way), word) else { continue };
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
        let (mut random, mut compared, mut bingos) = (fastrand::Rng::with_seed(5), 0, 0);
        for (code, letters) in [("en", "AEQST"), ("pl", "AŁŹŻ"), ("de", "ÄENZ")] {
            let (language, letters) = (Language::named(code.as_ref()).unwrap(), Vec::from_iter(letters.chars()));
            let mut draw = |lengths: std::ops::Range<usize>, blanks: f32| -> String {
                let length = random.usize(lengths);
                (0..length)
                    .map(|_| if random.f32() < blanks { BLANK } else { letters[random.usize(..letters.len())] })
                    .collect()
            };
            let words: HashSet<String> = (0..90).map(|index| draw(2..4 + index / 14, 0.0)).collect();
            let (lexicon, mut board) = (Lexicon::new(words.iter().map(String::as_str), &language), Board::default());
            for _ in 0..14 {
                let rack = format!("{}{}", draw(4..6, 0.0), draw(2..3, 0.4));
                let tiles = |found: &Found| {
                    let word: String = found.word.iter().map(|tile| tile.written()).collect();
                    (rules::laid(&board, &found.start.heading(found.way), &word).unwrap(), found.score)
                };
                let mut generated: Vec<_> = plays(&board, &rack, &lexicon, &language).iter().map(tiles).collect();
                generated.sort();
                assert_eq!(generated, Vec::from_iter(brute_force(&board, &rack, &words, &language)), "{rack}");
                compared += generated.len();
                bingos += generated.iter().filter(|play| play.0.len() == RACK).count();
                board = generated.iter().max_by_key(|play| play.1).map_or(board.clone(), |play| board.with(&play.0));
            }
        }
        assert!(compared > 3000 && bingos > 0, "{compared} plays, {bingos} bingos");
    }
}
