//! Finds the legal plays, in order, that best account for the tiles seen beyond a board. Costs are in nats.

use std::collections::BTreeMap;

use super::seen::SeenBoard;
use super::spell::Speller;
use super::waits::{LONGEST_PAUSE, TOGETHER};
use crate::games::scrabble::rules::board::{Board, Tiles};
use crate::games::scrabble::rules::play::Play;
use crate::games::scrabble::rules::rack::RACK_SIZE;
use crate::games::scrabble::rules::square::{ACROSS, DOWN, Square};
use crate::games::scrabble::rules::tile::{BLANK, Tile};

/// Of each play. With less, a word would be split into several. With more, a play of one tile would be missed.
const PLAY_COST: f32 = 4.0;
/// How many plays one costs if its tiles were laid too far apart in time. It is over two, so that two plays win.
const SLOW_PLAY_FACTOR: f32 = 2.2;
/// The gain for a tile that is more likely there than not, besides its log-odds. It pays for a play of its own.
const SEEN_TILE_GAIN: f32 = 4.0;
/// The most that a tile's log-odds count for, so that one sure tile cannot pay for a row of faint ones.
const MOST_LOG_ODDS: f32 = 5.0;
/// It is small, as it should only choose between orders. Players do lay words that are not listed.
const UNLISTED_WORD_COST: f32 = 1.0;
/// A play of blanks alone is more often a misread empty square. With more, a real one could never be logged.
const ONLY_BLANKS_COST: f32 = 3.5;
/// For a play that comes before a tile which was seen earlier. With less, the word list would overrule the order seen.
/// With more, a stray tile would hold up the plays after it.
const OUT_OF_ORDER_COST: f32 = 1.5;
/// A square with more chance of a tile than this may close a gap in a word. Less only slows the search, and more loses
/// blanks of the board's colour.
const FAINTEST_TILE: f32 = 0.003;
/// How many sequences are kept for each number of tiles. More costs time, and fewer may drop the right order.
const BEAM_WIDTH: usize = 5;

/// Plays in order, and the board that they lead to.
#[derive(Clone)]
struct Sequence {
    plays: Vec<Tiles>,
    board: Board,
    cost: f32,
}

/// A beam search. Only sequences with as many tiles compete for a place in a beam.
pub fn plays(seen: &SeenBoard, speller: Speller, board: &Board) -> Vec<Tiles> {
    let candidates = candidates(seen, board);
    let mut best = Sequence { plays: Vec::new(), board: board.clone(), cost: 0.0 };
    let mut beams = BTreeMap::from([(0, vec![best.clone()])]);
    while let Some((tile_count, beam)) = beams.pop_first() {
        for sequence in beam {
            for play in plays_among(&candidates, &sequence.board) {
                let cost = sequence.cost + cost(&play, &candidates, seen, speller);
                if cost < sequence.cost {
                    offer(beams.entry(tile_count + play.tiles.len()).or_default(), &sequence.plays, play, cost);
                }
            }
            if sequence.cost < best.cost {
                best = sequence;
            }
        }
    }
    best.plays
}

/// A beam is sorted by cost, and holds only the cheapest way to each board.
fn offer(beam: &mut Vec<Sequence>, earlier: &[Tiles], play: Play, cost: f32) {
    if beam.iter().any(|rival| rival.board == play.after && rival.cost <= cost) {
        return;
    }
    beam.retain(|rival| rival.board != play.after);
    let mut plays = earlier.to_vec();
    plays.push(play.tiles);
    let place = beam.partition_point(|rival| rival.cost <= cost);
    beam.insert(place, Sequence { plays, board: play.after, cost });
    beam.truncate(BEAM_WIDTH);
}

/// The likeliest tile of each empty square of the board that may now hold one.
fn candidates(seen: &SeenBoard, board: &Board) -> Tiles {
    let may_hold_a_tile = |&square: &Square| board[square].is_none() && seen.tile_chance(square) > FAINTEST_TILE;
    let likeliest = |square: Square| Tile::new(seen.reading(square).faces.first().map_or(BLANK, |&(face, _)| face));
    Square::all().filter(may_hold_a_tile).map(|square| (square, likeliest(square))).collect()
}

/// It is below zero for a play that the tiles seen bear out.
fn cost(play: &Play, candidates: &Tiles, seen: &SeenBoard, speller: Speller) -> f32 {
    let gain = |&square: &Square| {
        let chance = seen.tile_chance(square);
        (chance / (1.0 - chance)).ln().min(MOST_LOG_ODDS) + SEEN_TILE_GAIN * f32::from(chance > 0.5)
    };
    let laid = seen.span(play.tiles.keys());
    let slowness = if laid.last - laid.first > LONGEST_PAUSE { SLOW_PLAY_FACTOR } else { 1.0 };
    let is_overtaken = |&square: &Square| {
        play.after[square].is_none() && seen.face(square).is_some() && seen.since(square) < laid.last - TOGETHER
    };
    PLAY_COST * slowness
        + UNLISTED_WORD_COST * speller.unlisted_words(play).len() as f32
        + ONLY_BLANKS_COST * f32::from(play.tiles.values().all(|tile| tile.blank))
        + OUT_OF_ORDER_COST * f32::from(candidates.keys().any(is_overtaken))
        - play.tiles.keys().map(gain).sum::<f32>()
}

/// Every legal play that can be made of the candidates where they lie.
fn plays_among(candidates: &Tiles, board: &Board) -> Vec<Play> {
    let mut plays = Vec::new();
    for &start in candidates.keys().filter(|&&start| board[start].is_none()) {
        for direction in [ACROSS, DOWN] {
            let empty = start.onwards(direction).filter(|&square| board[square].is_none());
            let line: Vec<(Square, Tile)> =
                empty.map_while(|square| Some((square, *candidates.get(&square)?))).take(RACK_SIZE).collect();
            let Some(anchor) = line.iter().position(|&(square, _)| board.is_anchor(square)) else { continue };
            // A single tile has been tried across.
            let shortest = if direction == DOWN { 2 } else { 1 };
            for length in shortest.max(anchor + 1)..=line.len() {
                if let Ok(play) = Play::new(board, line[..length].iter().copied().collect()) {
                    plays.push(play);
                }
            }
        }
    }
    plays
}
