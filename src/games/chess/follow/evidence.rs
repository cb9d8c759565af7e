//! What each cell's latest reading says against each possible occupant. Costs are in nats.

use std::ops::Range;

use shakmaty::{Bitboard, Board, Square};

use crate::games::chess::rules::differences;
use crate::games::chess::see::grid::Orientation;
use crate::games::chess::see::learn::Chances;
use crate::games::chess::see::read::{COVERED, class_of, side_of};

/// No single reading is trusted beyond this, so a move always needs more than one square's word.
const MOST_COST: f32 = 6.0;
/// Less when the picture changed and the verdict did not: a shadow may have taken the piece's place.
const MOST_REPEATED_COST: f32 = 4.5;
/// History knows which piece is which, and the net is often wrong about it.
const KIND_WEIGHT: f32 = 0.3;
/// A gain of this much dates a move.
const TELLING: f32 = 1.5;
const SWING_WEIGHT: f32 = 0.4;
/// Seconds after which a replaced reading counts in full. A briefer one may have been a piece in the air.
const FULLY_LASTED: f32 = 1.5;
/// Freshness falls by this factor with each move, but counts for no less than `STALE`.
const FADING: f32 = 0.7;
const STALE: f32 = 0.25;
/// For changing a cell whose picture has not changed since the move before.
const UNSTIRRED_COST: f32 = 3.5;

/// For a move that was seen done before the move that it answers had begun, or before its own piece had left.
const OUT_OF_ORDER_COST: f32 = 5.0;
/// Seconds by which a slight change may be read late.
const READING_LAG: f64 = 0.5;
/// Seconds from lifting a captured piece to putting the capturer down.
const LONGEST_CAPTURE: f64 = 3.0;

pub type Costs = [f32; COVERED];

#[derive(Clone, Copy, Default)]
struct Cell {
    costs: Costs,
    /// Empty, white and black.
    sides: [f32; 3],
    /// One when what the cell seems to hold has just changed. It fades as moves are played, so that a
    /// cell that is always misread never argues for a move.
    freshness: f32,
    read_at: f64,
    repeated: bool,
    /// The costs before the verdict last changed.
    former: Costs,
    /// What it seems to hold got there between these times.
    arrived: (f64, f64),
}

impl Cell {
    /// A capture often begins with lifting the victim, so that brief emptiness is no evidence against its classes.
    fn lifted_before(&self, next: &Cell) -> Range<usize> {
        let victim = side_of(if next.sides[1] > next.sides[2] { 7 } else { 1 });
        let was_there = self.former[victim.clone()].iter().any(|&cost| cost < TELLING);
        let was_emptied = self.sides[0] > 0.5 && next.read_at - self.arrived.1 < LONGEST_CAPTURE;
        if was_there && was_emptied && next.sides[0] < 0.5 { victim } else { 0..0 }
    }
}

/// How a game stands with the evidence.
#[derive(Clone, Copy)]
pub struct Account {
    pub cost: f32,
    /// The earliest that its last change can have happened.
    not_before: f64,
    /// Squares that it changed against their readings, as a capture does that is at once recaptured.
    owed: Bitboard,
}

impl Account {
    pub fn new(cost: f32) -> Self {
        Self { cost, not_before: f64::MIN, owed: Bitboard::EMPTY }
    }
}

#[derive(Clone)]
pub struct Evidence([Cell; 64]);

impl Default for Evidence {
    fn default() -> Self {
        Self([Cell::default(); 64])
    }
}

fn sides(chances: &Chances) -> [f32; 3] {
    let sides = [0, 1, 7].map(|class| chances[side_of(class)].iter().sum::<f32>());
    sides.map(|side| side / sides.iter().sum::<f32>())
}

impl Evidence {
    /// Takes a new reading, and returns what it adds to the cost of a game that holds each class there.
    /// The old reading is refunded, except in so far as it lasted and said something else: that part is history.
    /// `hidden_since` is when the cell was last seen as it used to be.
    pub fn replace(&mut self, cell: usize, chances: &Chances, hidden_since: f64, at: f64) -> Costs {
        let old = self.0[cell];
        let novelty = old.sides.iter().zip(sides(chances)).map(|(old, new)| (old - new).abs()).sum::<f32>() / 2.0;
        self.0[cell].repeated = novelty < 0.3;
        self.reinterpret(cell, chances);
        let new = &mut self.0[cell];
        let lasted = ((at - old.arrived.1) as f32 / FULLY_LASTED).clamp(0.1, 1.0);
        (new.freshness, new.read_at) = ((new.freshness + novelty).min(1.0), at);
        if !new.repeated {
            new.former = old.costs;
            new.arrived = (hidden_since.min(at - READING_LAG), at);
        }
        let lifted = old.lifted_before(new);
        let kept = |class: usize| if lifted.contains(&class) { 0.0 } else { novelty * lasted };
        std::array::from_fn(|class| new.costs[class] - (1.0 - kept(class)) * old.costs[class])
    }

    /// As `replace`, when the picture is the same and only our understanding of it has changed.
    pub fn reinterpret(&mut self, cell: usize, chances: &Chances) -> Costs {
        let cell = &mut self.0[cell];
        let old = cell.costs;
        let side = |class: usize| chances[side_of(class)].iter().sum::<f32>();
        let (likeliest, visible) = ([0, 1, 7].map(side).into_iter().fold(0.0, f32::max), 1.0 - chances[COVERED]);
        let most = if cell.repeated { MOST_REPEATED_COST } else { MOST_COST };
        cell.sides = sides(chances);
        cell.costs = std::array::from_fn(|class| {
            let likeliest_kind = chances[side_of(class)].iter().copied().fold(0.0, f32::max);
            let kind = KIND_WEIGHT * (likeliest_kind / chances[class]).ln().min(MOST_COST);
            visible * ((likeliest / side(class)).ln() + kind).min(most)
        });
        std::array::from_fn(|class| cell.costs[class] - old[class])
    }

    /// Whether the latest reading of a cell changed its verdict.
    pub fn is_new(&self, cell: usize) -> bool {
        !self.0[cell].repeated
    }

    pub fn age_by_a_move(&mut self) {
        self.0.iter_mut().for_each(|cell| cell.freshness *= FADING);
    }

    pub fn set_freshness(&mut self, freshness: f32) {
        self.0.iter_mut().for_each(|cell| cell.freshness = freshness);
    }

    pub fn cost(&self, board: &Board, orientation: Orientation, square: Square) -> f32 {
        self.0[orientation.cell(square)].costs[class_of(board.piece_at(square))]
    }

    pub fn total_cost(&self, board: &Board, orientation: Orientation) -> f32 {
        Square::ALL.into_iter().map(|square| self.cost(board, orientation, square)).sum()
    }

    /// The cost of believing that a cell went from one class to another just now.
    pub fn change_cost(&self, cell: usize, from: usize, to: usize) -> f32 {
        let cell = &self.0[cell];
        let change = cell.costs[to] - cell.costs[from];
        // A half-hidden square is never clear, but the way that its reading has just swung still tells.
        let swing = (change - (cell.former[to] - cell.former[from])).min(0.0);
        let swung = (change + SWING_WEIGHT * swing).max(change.min(-MOST_COST / 2.0));
        swung.min(0.0) * cell.freshness.max(STALE) + swung.max(0.0)
    }

    /// The account after a change of position.
    pub fn weigh(&self, account: Account, from: &Board, to: &Board, orientation: Orientation) -> Account {
        let squares = differences(from, to);
        // Castling and en passant are done in two actions, so one square may lag.
        let one_action = squares.count() == 2;
        let mut next = Account { owed: account.owed & !squares, ..account };
        let (mut seen_at, mut left_from, mut landed_by) = (None::<f64>, f64::MIN, f64::MAX);
        for square in squares {
            let (index, old, new) =
                (orientation.cell(square), class_of(from.piece_at(square)), class_of(to.piece_at(square)));
            let cell = &self.0[index];
            if account.owed.contains(square) && cell.costs[new] < cell.costs[old] && cell.arrived.1 < account.not_before
            {
                next.cost += cell.costs[new] - cell.costs[old];
                continue;
            }
            let cost = self.change_cost(index, old, new);
            let cost = if one_action { cost } else { cost.min(cost * 0.6) };
            let unstirred = cost > -1.0 && cell.read_at < account.not_before + READING_LAG;
            next.cost += cost + if unstirred { UNSTIRRED_COST } else { 0.0 };
            next.owed.set(square, cost > 0.0);
            if new == 0 {
                left_from = left_from.max(cell.arrived.0);
            }
            if cost < -TELLING {
                next.not_before = next.not_before.max(cell.arrived.0);
                seen_at = Some(cell.arrived.1.max(seen_at.unwrap_or(f64::MIN)));
                landed_by = if new == 0 { landed_by } else { landed_by.min(cell.arrived.1) };
            }
        }
        let overlap = |seconds: f64| (seconds / 0.2).clamp(0.0, 1.0) as f32;
        let early = seen_at.map_or(0.0, |seen_at| overlap(account.not_before - seen_at));

        let doubled = if one_action { overlap(left_from - landed_by - 0.2) } else { 0.0 };
        next.cost += early * OUT_OF_ORDER_COST + doubled * OUT_OF_ORDER_COST;
        next
    }

    /// From 0 to 1, how firmly a square is seen to hold something else, leaving the kind of piece aside.
    pub fn contradiction(&self, board: &Board, orientation: Orientation, square: Square) -> f32 {
        let costs = &self.0[orientation.cell(square)].costs[side_of(class_of(board.piece_at(square)))];
        (costs.iter().copied().fold(f32::MAX, f32::min) / 3.0).min(1.0)
    }

    /// Roughly, the number of squares seen to differ from a board.
    pub fn mismatch(&self, board: &Board, orientation: Orientation) -> f32 {
        Square::ALL.into_iter().map(|square| self.contradiction(board, orientation, square)).sum()
    }

    /// As `contradiction`, but fading for a square that has been misread for several moves.
    pub fn fresh_contradiction(&self, board: &Board, orientation: Orientation, square: Square) -> f32 {
        (self.0[orientation.cell(square)].freshness / FADING).min(1.0) * self.contradiction(board, orientation, square)
    }

    pub fn fresh_mismatch(&self, board: &Board, orientation: Orientation) -> f32 {
        Square::ALL.into_iter().map(|square| self.fresh_contradiction(board, orientation, square)).sum()
    }

    /// As `contradiction`, by occupancy alone. It holds for a set whose colours are not yet learnt.
    pub fn occupancy_mismatch(&self, board: &Board, orientation: Orientation, square: Square) -> f32 {
        match self.0[orientation.cell(square)].sides {
            [0.0, 0.0, 0.0] => 0.5,
            [empty, ..] if board.occupied().contains(square) => empty,
            [empty, ..] => 1.0 - empty,
        }
    }
}
