//! Finds the legal plays, in order, that best account for the tiles seen beyond a board.

use std::collections::BTreeMap;

use super::{Follower, SLOWEST};
use crate::games::scrabble::rules::board::{ACROSS, BLANK, Board, DOWN, Square, Tile};
use crate::games::scrabble::rules::{Play, RACK, Tiles};

/// Prices are natural logarithms of odds.
const PLAY: f32 = 4.0;
const TILE_SEEN: f32 = 4.0;
const UNLISTED_WORD: f32 = 1.0;
const ONLY_A_BLANK: f32 = 3.5;
const OUT_OF_ORDER: f32 = 1.5;
/// A square with this chance of a tile may close a gap in a word.
const FAINTEST_TILE: f32 = 0.003;
const BEAM: usize = 5;
/// Seconds within which tiles count as seen together.
pub const TOGETHER: f64 = 0.3;

#[derive(Clone)]
struct Account {
    board: Board,
    plays: Vec<Tiles>,
    cost: f32,
}

impl Follower {
    pub(super) fn separate(&self, board: &Board) -> Vec<Tiles> {
        let may_hold = |square: &Square| board[*square].is_none() && self.tile_chance(*square) > FAINTEST_TILE;
        let likeliest =
            |square: Square| (square, Tile::new(self.seen[square.0].faces.first().map_or(BLANK, |face| face.0)));
        let candidates: Tiles = Square::all().filter(may_hold).map(likeliest).collect();
        let mut best = Account { board: board.clone(), plays: Vec::new(), cost: 0.0 };
        // Only accounts of as many tiles compete for a place in the beam.
        let mut beams = BTreeMap::from([(0, vec![best.clone()])]);
        while let Some((laid, beam)) = beams.pop_first() {
            for account in beam {
                for play in plays_among(&candidates, &account.board) {
                    let cost = account.cost + self.price(&play, &candidates);
                    let rivals = beams.entry(laid + play.tiles.len()).or_default();
                    if cost < account.cost && rivals.iter().all(|rival| rival.board != play.after || rival.cost > cost)
                    {
                        rivals.retain(|rival| rival.board != play.after);
                        let plays = [account.plays.as_slice(), &[play.tiles]].concat();
                        rivals.insert(
                            rivals.partition_point(|rival| rival.cost <= cost),
                            Account { board: play.after, plays, cost },
                        );
                        rivals.truncate(BEAM);
                    }
                }
                best = if account.cost < best.cost { account } else { best };
            }
        }
        best.plays
    }

    fn price(&self, play: &Play, candidates: &Tiles) -> f32 {
        let worth = |square: &Square| {
            let chance = self.tile_chance(*square);
            (chance / (1.0 - chance)).ln().min(5.0) + TILE_SEEN * f32::from(chance > 0.5)
        };
        let (first, last) = self.laid_between(play.tiles.keys());
        let is_overtaken = |square: &Square| {
            play.after[*square].is_none() && self.face(*square).is_some() && self.since[square.0] < last - TOGETHER
        };
        PLAY * if last - first > SLOWEST { 2.2 } else { 1.0 }
            + UNLISTED_WORD * self.unlisted(play).len() as f32
            + ONLY_A_BLANK * f32::from(play.tiles.values().all(|tile| tile.blank))
            + OUT_OF_ORDER * f32::from(candidates.keys().any(is_overtaken))
            - play.tiles.keys().map(worth).sum::<f32>()
    }
}

fn plays_among(candidates: &Tiles, board: &Board) -> Vec<Play> {
    let mut plays = Vec::new();
    for (&start, way) in
        candidates.keys().filter(|&&start| board[start].is_none()).flat_map(|start| [(start, ACROSS), (start, DOWN)])
    {
        let free = start.onwards(way).filter(|&square| board[square].is_none());
        let line = Vec::from_iter(free.map_while(|square| Some((square, *candidates.get(&square)?))).take(RACK));
        let shortest = line.iter().position(|&(square, _)| board.is_anchor(square)).unwrap_or(RACK) + 1;
        let lengths = shortest.max(if way == DOWN { 2 } else { 1 })..=line.len();
        plays.extend(lengths.filter_map(|length| Play::new(board, line[..length].iter().copied().collect()).ok()));
    }
    plays
}
