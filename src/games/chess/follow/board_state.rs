//! What the camera knows of the board now: each cell's latest reading, and for how long hands have been away.

use shakmaty::{Bitboard, Board, Square};

use super::event::Event;
use super::evidence::{Costs, Evidence};
use crate::games::chess::see::grid::Orientation;
use crate::games::chess::see::learn::{Learner, Shades};
use crate::games::chess::see::read::Reading;

/// Seconds after which a hand that rests on the board no longer holds up decisions. Sooner, and a move is judged while
/// it is being made; later, and a player who leans on the board delays every move.
const RESTING_HAND: f64 = 1.5;
/// Seconds of calm that are assumed of a photo, and at the end of a video: enough for any move to be announced.
const ASSUMED_CALM: f64 = 1.0;
/// Seconds after one photo before which nothing new in the next can have happened. It keeps their moves in order.
const BETWEEN_PHOTOS: f64 = 0.5;
/// With no more cells obscured than this, the board is in plain view. A sleeve over a corner must not hold up all else.
const FEW_OBSCURED: usize = 3;
/// A gap is when over half of the cells are out of sight for this many seconds. A hand that makes one move is quicker.
const GAP_SECONDS: f64 = 3.0;

/// What one frame showed.
pub struct Observation {
    /// Only cells that have changed and are not covered.
    pub readings: Vec<(usize, Reading)>,
    pub obscured_cells: Bitboard,
    pub at: f64,
    /// The frame is a photo.
    pub settled: bool,
}

#[derive(Clone)]
struct LatestReading {
    reading: Reading,
    is_learnt: bool,
}

pub struct BoardState {
    pub learner: Learner,
    pub evidence: Evidence,
    pub obscured_cells: Bitboard,
    /// The time of the last frame.
    pub at: f64,
    readings: Vec<Option<LatestReading>>,
    /// When each cell was last in plain view.
    seen_at: [f64; 64],
    /// It lies ahead while a hand is over the board.
    calm_from: f64,
}

impl BoardState {
    pub fn new(learner: Learner) -> Self {
        Self {
            learner,
            evidence: Evidence::default(),
            obscured_cells: Bitboard::FULL,
            at: 0.0,
            readings: vec![None; 64],
            seen_at: [0.0; 64],
            calm_from: 0.0,
        }
    }

    /// Keeps what has been learnt of the set, and when the cells were last seen.
    pub fn forget_readings(&mut self) {
        self.evidence = Evidence::default();
        self.obscured_cells = Bitboard::FULL;
        self.readings.fill(None);
    }

    /// Takes in a frame. Returns, for each cell read, what its reading adds to the cost of each class there.
    pub fn update(&mut self, observation: Observation) -> Vec<(usize, Costs)> {
        let Observation { readings, obscured_cells, at, settled } = observation;
        let mut charges = Vec::new();
        for (cell, reading) in readings {
            let hidden_since = self.seen_at[cell] + if settled { BETWEEN_PHOTOS } else { 0.0 };
            charges.push((cell, self.evidence.replace(cell, &self.learner.chances(&reading), hidden_since, at)));
            self.readings[cell] = Some(LatestReading { reading, is_learnt: false });
        }
        let has_news = charges.iter().any(|&(cell, _)| self.evidence.is_new(cell));
        if settled {
            self.calm_from = at - if obscured_cells.count() > FEW_OBSCURED { 0.0 } else { ASSUMED_CALM };
        } else if has_news || obscured_cells != self.obscured_cells {
            self.calm_from = at + if obscured_cells.any() { RESTING_HAND } else { 0.0 };
        }
        for cell in !obscured_cells {
            self.seen_at[usize::from(cell)] = at;
        }
        self.obscured_cells = obscured_cells;
        self.at = at;
        charges
    }

    /// Seconds since anything changed or moved. It is negative while a hand may still be at work.
    pub fn calm_for(&self) -> f64 {
        self.at - self.calm_from
    }

    pub fn is_calm_longer_than(&self, seconds: f64) -> bool {
        self.at > self.calm_from + seconds
    }

    /// For when no frame will follow.
    pub fn assume_calm(&mut self) {
        self.calm_from = self.calm_from.min(self.at - ASSUMED_CALM);
    }

    pub fn is_in_plain_view(&self) -> bool {
        self.obscured_cells.count() <= FEW_OBSCURED
    }

    /// Whether, by this time, most of the board has been out of sight for long enough to miss moves.
    pub fn has_gap_before(&self, at: f64) -> bool {
        self.seen_at.iter().filter(|&&seen| at - seen > GAP_SECONDS).count() > 32
    }

    /// Teaches the learner that these squares hold the board's pieces, and judges all readings anew.
    /// Returns what that adds to the costs, as `update` does.
    pub fn learn(&mut self, board: &Board, orientation: Orientation, squares: Bitboard) -> Vec<(usize, Costs)> {
        let mut examples = Vec::new();
        for square in squares {
            if let Some(latest) = &mut self.readings[orientation.cell(square)]
                && let Some(piece) = board.piece_at(square)
                && !latest.is_learnt
            {
                latest.is_learnt = true;
                examples.push((latest.reading.clone(), piece));
            }
        }
        self.learner.learn(examples.into_iter());
        reinterpret(&self.readings, &self.learner, &mut self.evidence)
    }

    /// Forgets what was learnt with the sides the wrong way round, and picks the shades that fit this board.
    pub fn relearn_colours(&mut self, board: &Board, orientation: Orientation) {
        for latest in self.readings.iter_mut().flatten() {
            latest.is_learnt = false;
        }
        let [usual, inverted] = [Shades::Usual, Shades::Inverted].map(|shades| {
            let learner = Learner::new(shades);
            let mut evidence = self.evidence.clone();
            reinterpret(&self.readings, &learner, &mut evidence);
            (learner, evidence)
        });
        let cost = |(_, evidence): &(Learner, Evidence)| evidence.total_cost(board, orientation);
        (self.learner, self.evidence) = if cost(&inverted) < cost(&usual) { inverted } else { usual };
    }

    /// The latest readings of these cells, for the log.
    pub fn evidence_event(&self, orientation: Orientation, cells: impl Iterator<Item = usize>) -> Event {
        let chances_on = |cell: usize| {
            let latest = self.readings[cell].as_ref()?;
            Some((orientation.square(cell), self.learner.chances(&latest.reading)))
        };
        Event::evidence(cells.filter_map(chances_on))
    }

    pub fn is_obscured(&self, orientation: Orientation, square: Square) -> bool {
        self.obscured_cells.contains(Square::ALL[orientation.cell(square)])
    }
}

fn reinterpret(readings: &[Option<LatestReading>], learner: &Learner, evidence: &mut Evidence) -> Vec<(usize, Costs)> {
    let mut charges = Vec::new();
    for (cell, latest) in readings.iter().enumerate() {
        if let Some(latest) = latest {
            charges.push((cell, evidence.reinterpret(cell, &learner.chances(&latest.reading))));
        }
    }
    charges
}
