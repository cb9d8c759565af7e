//! What each cell's latest reading says against each possible occupant. Costs are in nats.
//!
//! A cell's *side* is whether it is empty, white or black. Its *class* also says which kind of piece it holds.

use std::ops::Range;

use shakmaty::{Bitboard, Board, Square};

use crate::games::chess::rules::differences;
use crate::games::chess::see::grid::Orientation;
use crate::games::chess::see::learn::Chances;
use crate::games::chess::see::read::{BLACK, COVERED, EMPTY, SIDES, WHITE, class_of, side_of};

/// No reading costs more than this. So one misread square cannot cause a move, because the move's other square argues
/// against it.
const MOST_COST: f32 = 6.0;
/// Less when the picture changed and the side did not: a shadow may have taken the piece's place.
const MOST_REPEATED_COST: f32 = 4.5;
/// A reading repeats the one before if less than this share of its chance has moved to another side.
const REPEATED_NOVELTY: f32 = 0.3;
/// The weight of the kind of piece beside its side. The moves say which piece is which, and the net is often wrong.
const KIND_WEIGHT: f32 = 0.3;
/// A cost of this much against a square's side counts as one whole square of mismatch.
const FULL_CONTRADICTION: f32 = 3.0;
/// From this share of that, a square is said to disagree. Lower, and half-hidden squares would.
pub const FIRM_CONTRADICTION: f32 = 0.7;
/// A square that favours a change by this much was seen to make it, and so dates the move. Less may be noise.
const CLEAR_GAIN: f32 = 1.5;
/// A square that favours a change by less than this says nothing for it.
const SLIGHT_GAIN: f32 = 1.0;
/// The weight of the way that a reading has just swung. That alone gives at most half of a clear square's gain.
const SWING_WEIGHT: f32 = 0.4;
const MOST_SWING_GAIN: f32 = MOST_COST / 2.0;
/// Castling and en passant take two actions, so a square that lags counts against them by only this share.
const LAGGING_SQUARE_WEIGHT: f32 = 0.6;

/// Seconds after which a replaced reading counts in full, and the least share that it counts. A brief one may have
/// been a piece in the air.
const FULLY_LASTED: f32 = 1.5;
const LEAST_LASTED: f32 = 0.1;
/// Freshness falls by this factor with each move. Faster, and a move that was missed at first is never found.
const FADING: f32 = 0.7;
/// It counts for no less than this, at which two old misreadings just fail to pay for a move.
const STALE: f32 = 0.25;

/// For changing a cell whose picture has not changed since the move before. It is about a move's price, as the gate
/// seldom misses a change.
const UNCHANGED_PICTURE_COST: f32 = 3.5;
/// For a move that was seen done before the move that it answers had begun, or before its own piece had left.
const OUT_OF_ORDER_COST: f32 = 5.0;
/// Seconds out of order from which that is charged in full. Times are only known to a few frames.
const ORDER_TOLERANCE: f64 = 0.2;
/// Seconds by which a slight change may be read late, since the gate waits to see whether it is a shadow.
const READING_LAG: f64 = 0.5;
/// Seconds from lifting a captured piece to putting the capturer down. A square that is empty for longer was left.
const LONGEST_CAPTURE: f64 = 3.0;

/// For each class but covered.
pub type Costs = [f32; COVERED];

#[derive(Clone, Copy, Default)]
struct Cell {
    costs: Costs,
    /// The chances of empty, white and black. All are zero until the cell is read.
    sides: [f32; 3],
    /// One when what the cell seems to hold has just changed. It fades as moves are played, so that a
    /// cell that is always misread never argues for a move.
    freshness: f32,
    read_at: f64,
    /// The latest reading has the same side as the one before.
    repeated: bool,
    /// The costs before the side last changed.
    former_costs: Costs,
    /// What it seems to hold got there between these times.
    arrived_after: f64,
    arrived_by: f64,
    /// It lies outside the picture, and says nothing for or against any occupant.
    is_out_of_view: bool,
}

impl Cell {
    fn seems_empty(&self) -> bool {
        self.sides[0] > 0.5
    }

    /// The classes of a piece that may have been lifted from here to be captured, given the `next` reading.
    /// That brief emptiness is no evidence against them.
    fn lifted_classes(&self, next: &Cell) -> Range<usize> {
        let [empty, white, black] = next.sides;
        let victim = if white > black { BLACK } else { WHITE };
        let was_there = self.former_costs[victim.clone()].iter().any(|&cost| cost < CLEAR_GAIN);
        let was_emptied = self.seems_empty() && next.read_at - self.arrived_by < LONGEST_CAPTURE;
        if was_there && was_emptied && empty < 0.5 { victim } else { 0..0 }
    }
}

/// How a line of play stands with the evidence.
#[derive(Clone, Copy)]
pub struct LineCost {
    pub nats: f32,
    /// The earliest that its last change can have happened.
    not_before: f64,
    /// Squares that it changed against their readings, as a capture does that is at once recaptured.
    unconfirmed: Bitboard,
}

impl LineCost {
    pub fn new(nats: f32) -> Self {
        Self { nats, not_before: f64::MIN, unconfirmed: Bitboard::EMPTY }
    }
}

#[derive(Clone)]
pub struct Evidence {
    cells: [Cell; 64],
}

impl Default for Evidence {
    fn default() -> Self {
        Self { cells: [Cell::default(); 64] }
    }
}

impl Evidence {
    /// Takes a new reading, and returns what it adds to the cost of a line that has each class there.
    /// The old reading is refunded, except in so far as it lasted and said something else: that part is history.
    /// `hidden_since` is when the cell was last seen as it used to be.
    pub fn replace(&mut self, cell: usize, chances: &Chances, hidden_since: f64, at: f64) -> Costs {
        let old = self.cells[cell];
        let novelty = old.sides.iter().zip(sides(chances)).map(|(old, new)| (old - new).abs()).sum::<f32>() / 2.0;
        self.cells[cell].repeated = novelty < REPEATED_NOVELTY;
        self.reinterpret(cell, chances);
        let new = &mut self.cells[cell];
        new.freshness = (new.freshness + novelty).min(1.0);
        new.read_at = at;
        new.is_out_of_view = false;
        if !new.repeated {
            new.former_costs = old.costs;
            new.arrived_after = hidden_since.min(at - READING_LAG);
            new.arrived_by = at;
        }
        let lasted = ((at - old.arrived_by) as f32 / FULLY_LASTED).clamp(LEAST_LASTED, 1.0);
        let lifted = old.lifted_classes(new);
        std::array::from_fn(|class| {
            let kept = if lifted.contains(&class) { 0.0 } else { novelty * lasted };
            new.costs[class] - (1.0 - kept) * old.costs[class]
        })
    }

    /// As `replace`, when the picture is the same and only our understanding of it has changed.
    pub fn reinterpret(&mut self, cell: usize, chances: &Chances) -> Costs {
        let cell = &mut self.cells[cell];
        let old_costs = cell.costs;
        let chance_of = |classes: Range<usize>| chances[classes].iter().sum::<f32>();
        let likeliest_side = SIDES.map(chance_of).into_iter().fold(0.0, f32::max);
        let visible = 1.0 - chances[COVERED];
        let most = if cell.repeated { MOST_REPEATED_COST } else { MOST_COST };
        cell.sides = sides(chances);
        cell.costs = std::array::from_fn(|class| {
            let likeliest_kind = chances[side_of(class)].iter().copied().fold(0.0, f32::max);
            let side_cost = (likeliest_side / chance_of(side_of(class))).ln();
            let kind_cost = KIND_WEIGHT * (likeliest_kind / chances[class]).ln().min(MOST_COST);
            visible * (side_cost + kind_cost).min(most)
        });
        std::array::from_fn(|class| cell.costs[class] - old_costs[class])
    }

    /// Forgets a cell's reading, and returns the refund.
    pub fn put_out_of_view(&mut self, cell: usize) -> Costs {
        let old = std::mem::replace(&mut self.cells[cell], Cell { is_out_of_view: true, ..Cell::default() });
        old.costs.map(|cost| -cost)
    }

    pub fn is_out_of_view(&self, cell: usize) -> bool {
        self.cells[cell].is_out_of_view
    }

    pub fn seems_empty(&self, cell: usize) -> bool {
        self.cells[cell].seems_empty()
    }

    pub fn read_at(&self, cell: usize) -> f64 {
        self.cells[cell].read_at
    }

    /// The times between which a cell came to hold what it seems to.
    pub fn arrived_between(&self, cell: usize) -> (f64, f64) {
        (self.cells[cell].arrived_after, self.cells[cell].arrived_by)
    }

    /// Whether the latest reading of a cell changed its side.
    pub fn is_new(&self, cell: usize) -> bool {
        !self.cells[cell].repeated
    }

    pub fn age_by_a_move(&mut self) {
        for cell in &mut self.cells {
            cell.freshness *= FADING;
        }
    }

    pub fn set_freshness(&mut self, freshness: f32) {
        for cell in &mut self.cells {
            cell.freshness = freshness;
        }
    }

    /// Counts a cell as having just changed.
    pub fn refresh(&mut self, cell: usize) {
        self.cells[cell].freshness = 1.0;
    }

    pub fn cost(&self, board: &Board, orientation: Orientation, square: Square) -> f32 {
        self.cells[orientation.cell(square)].costs[class_of(board.piece_at(square))]
    }

    pub fn total_cost(&self, board: &Board, orientation: Orientation) -> f32 {
        Square::ALL.into_iter().map(|square| self.cost(board, orientation, square)).sum()
    }

    /// The cost of believing that a cell went from one class to another just now. A gain is negative.
    pub fn change_cost(&self, cell: usize, from: usize, to: usize) -> f32 {
        let cell = &self.cells[cell];
        let change = cell.costs[to] - cell.costs[from];
        // A half-hidden square is never clear, but the way that its reading has just swung is evidence too.
        let swing = (change - (cell.former_costs[to] - cell.former_costs[from])).min(0.0);
        let cost = (change + SWING_WEIGHT * swing).max(change.min(-MOST_SWING_GAIN));
        cost.min(0.0) * cell.freshness.max(STALE) + cost.max(0.0)
    }

    /// A line's cost after its position changes, given the cost `before`.
    pub fn weigh(&self, before: LineCost, from: &Board, to: &Board, orientation: Orientation) -> LineCost {
        let squares = differences(from, to);
        let is_one_action = squares.count() == 2;
        let mut after = LineCost { unconfirmed: before.unconfirmed & !squares, ..before };
        let mut done_by: Option<f64> = None;
        let mut left_after = f64::MIN;
        let mut landed_by = f64::MAX;
        for square in squares {
            let index = orientation.cell(square);
            let cell = &self.cells[index];
            if cell.is_out_of_view {
                continue;
            }
            let old = class_of(from.piece_at(square));
            let new = class_of(to.piece_at(square));

            // A recapture brings the square back in line with its old reading, which refunds the capture.
            let restores = before.unconfirmed.contains(square) && cell.costs[new] < cell.costs[old];
            if restores && cell.arrived_by < before.not_before {
                after.nats += cell.costs[new] - cell.costs[old];
                continue;
            }

            let cost = self.change_cost(index, old, new);
            let cost = if is_one_action { cost } else { cost.min(cost * LAGGING_SQUARE_WEIGHT) };
            let is_unchanged = cost > -SLIGHT_GAIN && cell.read_at < before.not_before + READING_LAG;
            after.nats += cost + if is_unchanged { UNCHANGED_PICTURE_COST } else { 0.0 };
            after.unconfirmed.set(square, cost > 0.0);

            // Note when it happened.
            if new == EMPTY {
                left_after = left_after.max(cell.arrived_after);
            }
            if cost < -CLEAR_GAIN {
                after.not_before = after.not_before.max(cell.arrived_after);
                done_by = Some(cell.arrived_by.max(done_by.unwrap_or(f64::MIN)));
                if new != EMPTY {
                    landed_by = landed_by.min(cell.arrived_by);
                }
            }
        }
        let severity = |seconds: f64| (seconds / ORDER_TOLERANCE).clamp(0.0, 1.0) as f32;
        let done_too_early = done_by.map_or(0.0, |done_by| severity(before.not_before - done_by));
        let landed_too_early = if is_one_action { severity(left_after - landed_by - ORDER_TOLERANCE) } else { 0.0 };
        after.nats += done_too_early * OUT_OF_ORDER_COST + landed_too_early * OUT_OF_ORDER_COST;
        after
    }

    /// From 0 to 1, how firmly a square is seen to hold something else, leaving the kind of piece aside.
    pub fn contradiction(&self, board: &Board, orientation: Orientation, square: Square) -> f32 {
        let costs = &self.cells[orientation.cell(square)].costs[side_of(class_of(board.piece_at(square)))];
        (costs.iter().copied().fold(f32::MAX, f32::min) / FULL_CONTRADICTION).min(1.0)
    }

    /// Roughly, the number of squares seen to differ from a board.
    pub fn mismatch(&self, board: &Board, orientation: Orientation) -> f32 {
        Square::ALL.into_iter().map(|square| self.contradiction(board, orientation, square)).sum()
    }

    /// As `contradiction`, but fading for a square that has been misread for several moves.
    pub fn fresh_contradiction(&self, board: &Board, orientation: Orientation, square: Square) -> f32 {
        let weight = (self.cells[orientation.cell(square)].freshness / FADING).min(1.0);
        weight * self.contradiction(board, orientation, square)
    }

    pub fn fresh_mismatch(&self, board: &Board, orientation: Orientation) -> f32 {
        Square::ALL.into_iter().map(|square| self.fresh_contradiction(board, orientation, square)).sum()
    }

    /// As `contradiction`, by occupancy alone. It holds for a set whose colours are not yet learnt.
    pub fn occupancy_mismatch(&self, board: &Board, orientation: Orientation, square: Square) -> f32 {
        match self.cells[orientation.cell(square)].sides {
            // A cell that has not been read is as likely wrong as right.
            [0.0, 0.0, 0.0] => 0.5,
            [empty, ..] if board.occupied().contains(square) => empty,
            [empty, ..] => 1.0 - empty,
        }
    }
}

/// The chances of empty, white and black, given that the cell is not covered.
fn sides(chances: &Chances) -> [f32; 3] {
    let sides = SIDES.map(|classes| chances[classes].iter().sum::<f32>());
    sides.map(|side| side / sides.iter().sum::<f32>())
}
