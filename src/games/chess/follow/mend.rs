//! Mends a start that was read from the picture. Each piece is seen again on every square that it goes to, squares
//! come out from behind those that leave, and a move says what can have made it, and so what its lookalikes are.

use shakmaty::{Bitboard, Board, Piece, Rank, Role, Square, attacks};

use super::line::Line;
use crate::games::chess::rules::{Position, Step, differences};
use crate::games::chess::see::grid::Orientation;
use crate::games::chess::see::photo::{self, CellReading, Posterior, Scores, Trust, arrangement};
use crate::games::chess::see::read::{COVERED, EMPTY, piece_of};

/// In nats: against a piece that could not have made its move, or that stood in the way of one. Players do break the
/// rules, so a piece that is plainly seen stays what it is.
const AGAINST_THE_RULES: f32 = 6.0;
/// No later look says more than this against anything. So a move that was missed cannot pass for a misread start.
const MOST_FROM_A_LOOK: f32 = 9.0;
/// Looks at a piece on one square share their mistakes, and count as one. On other squares they share some, so they
/// count by the root of the number of squares, and up to this.
const MOST_LOOKS_COUNTED: f32 = 2.5;
/// The weight of a look at a cell that is wholly behind other pieces, beside a clear one. It is not zero, as some
/// cells are never clear.
const HIDDEN_WEIGHT: f32 = 0.1;
/// A cell is seen anew if its chances have moved by this much in all, or it is less hidden. Otherwise it is the same
/// look again.
const LEAST_NOVELTY: f32 = 0.02;
/// Each start is tried against the moves, which costs time.
const MOST_STARTS: usize = 12;

struct Look {
    /// Of the game at the time.
    plies: usize,
    cell: usize,
    reading: CellReading,
}

/// What has been seen of each cell since a game was joined.
pub struct Looks {
    first: Vec<CellReading>,
    later: Vec<Look>,
}

impl Looks {
    pub fn new(first: Vec<CellReading>) -> Self {
        Self { first, later: Vec::new() }
    }

    /// The readings of all cells, after so many plies.
    pub fn add(&mut self, plies: usize, cells: Vec<CellReading>) {
        self.later.retain(|look| look.plies <= plies);
        for (cell, mut reading) in cells.into_iter().enumerate() {
            let last =
                self.later.iter().rfind(|look| look.cell == cell).map_or(&self.first[cell], |look| &look.reading);
            let novelty: f32 =
                last.scores.iter().zip(reading.scores).map(|(old, new)| (old.exp() - new.exp()).abs()).sum();
            if novelty > LEAST_NOVELTY || reading.hidden < last.hidden {
                reading.scores = reading.scores.map(|score| score.max(-MOST_FROM_A_LOOK));
                self.later.push(Look { plies, cell, reading });
            }
        }
    }

    /// The likeliest boards for this game to have begun with.
    pub fn starts(&self, line: &Line, orientation: Orientation) -> Posterior {
        let cells = self.cells_at_the_start(line, orientation);
        let mut starts = if line.start().position().is_set_up() {
            let scores = Vec::from_iter(cells.iter().map(|cell| cell.scores));
            Posterior::among(arrangement::likeliest(&scores, orientation), orientation)
        } else {
            photo::decide(&cells, &[(0.0, orientation)], Trust::FOLLOWED)
        };
        starts.guesses.truncate(MOST_STARTS);
        starts
    }

    /// It follows each piece from where it began.
    fn cells_at_the_start(&self, line: &Line, orientation: Orientation) -> Vec<CellReading> {
        let mut seen: [Vec<&Look>; 64] = std::array::from_fn(|_| Vec::new());
        let mut by_moves = [[0.0; COVERED]; 64];
        // For each square, where its piece began. An empty square that nothing has touched is its own origin.
        let mut origins = Square::ALL.map(Some);
        for part in line.beginnings_beyond(0) {
            let Some(ply) = part.last() else { continue };
            weigh_move(ply.before.position(), ply.step, &origins, &mut by_moves);
            origins = after_move(origins, ply.before.board(), part.board(), ply.step);
            for look in self.later.iter().filter(|look| look.plies == part.plies()) {
                if let Some(origin) = origins[usize::from(orientation.square(look.cell))] {
                    seen[usize::from(origin)].push(look);
                }
            }
        }
        let merged = |cell: usize| {
            let square = usize::from(orientation.square(cell));
            together(cell, &self.first[cell], &seen[square], &by_moves[square])
        };
        (0..64).map(merged).collect()
    }
}

/// One reading from all that is known of what began on a cell.
fn together(cell: usize, first: &CellReading, later: &[&Look], by_moves: &Scores) -> CellReading {
    let places: Bitboard = later.iter().map(|look| look.cell).chain([cell]).map(|cell| Square::ALL[cell]).collect();
    let weight = (places.count() as f32).sqrt().min(MOST_LOOKS_COUNTED);
    let all = Vec::from_iter(std::iter::once(first).chain(later.iter().map(|look| &look.reading)));
    let clearness = |reading: &CellReading| HIDDEN_WEIGHT.powf(reading.hidden);
    let total: f32 = all.iter().map(|reading| clearness(reading)).sum();
    let mean_score = |class: usize| all.iter().map(|seen| clearness(seen) * seen.scores[class]).sum::<f32>() / total;
    let scores = Vec::from_iter((0..COVERED).map(|class| weight * mean_score(class) + by_moves[class]));
    let signatures = Vec::from_iter(all.iter().map(|reading| &reading.signature).filter(|own| !own.is_empty()));
    CellReading { scores: photo::normalised(&scores), signature: photo::mean(&signatures), ..first.clone() }
}

type Origins = [Option<Square>; 64];

/// Squares that the move changed are forgotten, but for the one that its piece went to. A promoted pawn is too.
fn after_move(mut origins: Origins, before: &Board, after: &Board, step: Step) -> Origins {
    let mover = origins[usize::from(step.from)];
    for square in differences(before, after) {
        origins[usize::from(square)] = None;
    }
    if after.piece_at(step.to) == before.piece_at(step.from) {
        origins[usize::from(step.to)] = mover;
    }
    origins
}

fn weigh_move(before: &Position, step: Step, origins: &Origins, scores: &mut [Scores; 64]) {
    let Some(mover) = before.board().piece_at(step.from) else { return };
    if let Some(origin) = origins[usize::from(step.from)] {
        for (class, score) in scores[usize::from(origin)].iter_mut().enumerate() {
            let is_castling = mover.role == Role::King && before.is_castling(step) && piece_of(class) == Some(mover);
            if !is_castling
                && !piece_of(class).is_some_and(|piece| piece.color == mover.color && could_make(piece, step))
            {
                *score -= AGAINST_THE_RULES;
            }
        }
    }
    let untouched = |square: &Square| origins[usize::from(*square)] == Some(*square);
    for square in attacks::between(step.from, step.to).into_iter().filter(untouched) {
        scores[usize::from(square)][EMPTY] += AGAINST_THE_RULES;
    }
}

/// On an open board, with something to take.
fn could_make(piece: Piece, step: Step) -> bool {
    let attacks = attacks::attacks(step.from, piece, Bitboard::EMPTY).contains(step.to);
    if piece.role != Role::Pawn {
        return attacks;
    }
    let ahead = |ranks: i32| step.from.offset(piece.color.fold_wb(8, -8) * ranks) == Some(step.to);
    attacks || ahead(1) || ahead(2) && step.from.rank() == piece.color.relative_rank(Rank::Second)
}
