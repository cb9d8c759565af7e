//! Decodes the rest of a game again, from the readings in its log, after a person has corrected a move.

use shakmaty::Square;

use super::beam::Beam;
use super::evidence::Evidence;
use super::line::Line;
use crate::games::chess::rules::{Position, Step, differences};
use crate::games::chess::see::grid::Orientation;
use crate::games::chess::see::learn::Chances;
use crate::games::chess::see::read::class_of;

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
    let (after, orientation, mut evidence) = (position.after(step), Orientation::default(), Evidence::default());
    let mut beam = Beam::new(vec![(0.0, orientation, Line::starting_at(after.clone()))]);
    let (mut plies, mut clock, mut last_at) = (0, 0.0, 0.0);
    for frame in seen {
        // `at` begins again with each run.
        clock += if frame.at >= last_at { frame.at - last_at } else { 1.0 };
        last_at = frame.at;
        for (square, chances) in &frame.squares {
            let costs = evidence.replace(orientation.cell(*square), chances, clock, clock);
            beam.charge(orientation.cell(*square), &costs);
        }
        if frame.line <= done {
            // The person's word on the move's own squares outweighs the camera's.
            for square in differences(position.board(), after.board()) {
                let holds = class_of(after.board().piece_at(square));
                evidence.reinterpret(
                    orientation.cell(square),
                    &std::array::from_fn(|class| if class == holds { 1.0 } else { 1e-4 }),
                );
            }
        }
        if frame.line <= began {
            evidence.set_freshness(0.0);
        }
        if frame.line >= done {
            beam.search(&evidence);
        }
        if std::mem::replace(&mut plies, beam.leader().line.plies()) < plies {
            evidence.age_by_a_move();
        }
    }
    let line = &beam.leader().line;
    let mut steps = Vec::from_iter(line.latest_plies(line.plies()).map(|ply| ply.step));
    steps.reverse();
    steps
}
