//! Decodes the rest of a game again, from the readings in its log, after a person has corrected a move.

use shakmaty::Square;

use super::beam::{Beam, Start};
use super::evidence::Evidence;
use super::line::Line;
use crate::games::chess::rules::{Position, Step, differences};
use crate::games::chess::see::grid::Orientation;
use crate::games::chess::see::learn::Chances;
use crate::games::chess::see::read::class_of;

/// Seconds assumed between two runs of the program, each of which counts `at` from zero. It keeps them in order.
const BETWEEN_RUNS: f64 = 1.0;
/// The chance left to other classes on a square that a person has decided. At zero, their costs would be no numbers.
const RULED_OUT: f32 = 1e-4;

/// The squares that were read in one frame.
pub struct Seen {
    pub squares: Vec<(Square, Chances)>,
    pub at: f64,
    /// Its place in the log.
    pub line: usize,
}

/// The moves that follow `step`, which is played in `position` and takes the place of a recorded move.
/// `began` is the place in the log of the move before, and `done` that of the move replaced.
pub fn decode(position: &Position, step: Step, began: usize, done: usize, seen: &[Seen]) -> Vec<Step> {
    let after = position.after(step);
    // The log names squares, so nothing needs turning.
    let orientation = Orientation::default();
    let mut evidence = Evidence::default();
    let mut beam = Beam::new(vec![Start { cost: 0.0, orientation, line: Line::starting_at(after.clone()) }]);
    let mut clock = 0.0;
    let mut last_at = 0.0;
    for frame in seen {
        clock += if frame.at >= last_at { frame.at - last_at } else { BETWEEN_RUNS };
        last_at = frame.at;
        let plies_before = beam.leader().line.plies();
        for (square, chances) in &frame.squares {
            let cell = orientation.cell(*square);
            beam.charge(&[(cell, evidence.replace(cell, chances, clock, clock))]);
        }
        if frame.line <= done {
            // On the move's own squares, the person overrules the camera.
            for square in differences(position.board(), after.board()) {
                let holds = class_of(after.board().piece_at(square));
                let chances = std::array::from_fn(|class| if class == holds { 1.0 } else { RULED_OUT });
                evidence.reinterpret(orientation.cell(square), &chances);
            }
        }
        if frame.line <= began {
            evidence.set_freshness(0.0);
        }
        if frame.line >= done {
            beam.search(&evidence);
        }
        if beam.leader().line.plies() > plies_before {
            evidence.age_by_a_move();
        }
    }
    let line = &beam.leader().line;
    let mut steps = Vec::from_iter(line.latest_plies(line.plies()).map(|ply| ply.step));
    steps.reverse();
    steps
}
