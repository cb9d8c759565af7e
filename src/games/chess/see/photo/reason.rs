//! The likeliest whole boards. Rules are soft: a position may be from a game, or pieces put anywhere.

use std::sync::LazyLock;

use shakmaty::{Bitboard, Board, Color, Role, Square};

use super::look::{Look, Scores, log_sum, squared_distance, with_kinds};
use crate::games::chess::see::grid::Orientation;
use crate::games::chess::see::read::{COVERED, class_of, piece_of, side_of};

const BEAM: usize = 300;
/// Costs are in nats. A board this far behind the best is dropped.
const HOPELESS: f32 = 12.0;
/// Of pieces put anywhere, against a position from a game.
const SCATTERED: f32 = 7.0;
const MISSING_KING: f32 = 7.0;
const EXTRA_KING_OR_PAWN: f32 = 9.0;
const SECOND_QUEEN: f32 = 4.5;
const OTHER_PROMOTION: f32 = 6.5;
/// Scattered pieces still come out of one box, so their counts matter, by this share.
const SCATTERED_STRICTNESS: f32 = 0.45;
/// The share of pieces in a game that stand anywhere at all.
const WANDERING: f32 = 0.04;
/// The nearness assumed of a kind of piece that is not in view.
const STRANGER: f32 = 0.05;

#[derive(serde::Deserialize)]
struct Stage {
    fewest_pieces: usize,
    /// For each white piece and square, the times in 10,000 that it stands there.
    pawn_to_king: [Vec<f32>; 6],
}

static STAGES: LazyLock<Vec<Stage>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../../../models/placement.json")).expect("the built-in table is valid")
});

#[derive(Clone)]
pub struct Guess {
    pub board: Board,
    pub orientation: Orientation,
    pub chance: f32,
}

pub struct Verdict {
    /// Likeliest first, and never empty.
    pub guesses: Vec<Guess>,
    /// The log-chance of the looks, for comparing grids.
    pub evidence: f32,
}

impl Verdict {
    pub fn best(&self) -> &Guess {
        &self.guesses[0]
    }

    pub fn chance(&self, holds: impl Fn(&Guess) -> bool) -> f32 {
        self.guesses.iter().filter(|guess| holds(guess)).map(|guess| guess.chance).sum()
    }

    /// The chance of each class on a cell, whichever way round the board is.
    pub fn chances_on(&self, cell: usize) -> [f32; COVERED] {
        let mut chances = [0.0; COVERED];
        for guess in &self.guesses {
            chances[class_of(guess.board.piece_at(guess.orientation.square(cell)))] += guess.chance;
        }
        chances
    }
}

/// `orientations` are the ways that the board may lie, with their costs.
pub fn decide(looks: &[Look], orientations: &[(f32, Orientation)]) -> Verdict {
    let scores = with_kinship(looks);
    let pieces = scores.iter().filter(|scores| scores[0] < 0.5f32.ln()).count();
    let stage = STAGES.iter().find(|stage| pieces >= stage.fewest_pieces).unwrap_or(&STAGES[0]);
    let mut boards = Vec::new();
    for &(cost, orientation) in orientations {
        let seen = |square: Square| &scores[orientation.cell(square)];
        let played = search(|square| added(seen(square), &stage.prior(square)), 1.0);
        let scattered = search(|square| added(seen(square), &anywhere(pieces)), SCATTERED_STRICTNESS);
        let mut merged: Vec<(f32, Board)> = played;
        for (score, board) in scattered {
            match merged.iter_mut().find(|known| known.1 == board) {
                Some(known) => known.0 = log_sum([known.0, score - SCATTERED]),
                None => merged.push((score - SCATTERED, board)),
            }
        }
        boards.extend(merged.into_iter().map(|(score, board)| (score - cost, board, orientation)));
    }
    boards.sort_by(|a, b| b.0.total_cmp(&a.0));
    let evidence = log_sum(boards.iter().map(|board| board.0));
    let guess =
        |(score, board, orientation): (f32, _, _)| Guess { board, orientation, chance: (score - evidence).exp() };
    Verdict { guesses: boards.into_iter().map(guess).collect(), evidence }
}

fn added(one: &Scores, other: &Scores) -> Scores {
    std::array::from_fn(|class| one[class] + other[class])
}

/// Draws each piece's kind towards that of the other pieces whose signatures are nearest.
fn with_kinship(looks: &[Look]) -> Vec<Scores> {
    let adjusted = |(cell, look): (usize, &Look)| {
        let others = looks.iter().enumerate().filter(|&(index, other)| index != cell && !other.signature.is_empty());
        // A kind of which no other piece is in view must not lose by it.
        let (mut nearness, mut count) = ([0.3 * STRANGER; 6], [0.3; 6]);
        for (_, other) in others.filter(|_| !look.signature.is_empty()) {
            let near = (-squared_distance(&look.signature, &other.signature) / 2.0).exp().max(0.1 * STRANGER);
            for (class, chance) in other.scores.map(f32::exp).into_iter().enumerate().skip(1) {
                nearness[(class - 1) % 6] += chance * near;
                count[(class - 1) % 6] += chance;
            }
        }
        with_kinds(&look.scores, |class| look.scores[class] + (nearness[(class - 1) % 6] / count[(class - 1) % 6]).ln())
    };
    looks.iter().enumerate().map(adjusted).collect()
}

/// Turns the shares of each class into scores, taking out the shares that the nets saw in training.
fn against_training(shares: [f32; COVERED]) -> Scores {
    let trained = |class: usize| match piece_of(class) {
        None => 0.45,
        Some(piece) if piece.role == Role::Pawn => 0.085,
        Some(_) => 0.04,
    };
    std::array::from_fn(|class| (shares[class] / trained(class)).ln())
}

fn anywhere(pieces: usize) -> Scores {
    let full = pieces.clamp(1, 48) as f32 / 64.0;
    against_training(std::array::from_fn(|class| match piece_of(class) {
        None => 1.0 - full,
        Some(piece) => full * [0.2, 0.07, 0.07, 0.07, 0.045, 0.045][usize::from(piece.role) - 1],
    }))
}

impl Stage {
    fn prior(&self, square: Square) -> Scores {
        let mut shares: [f32; COVERED] = std::array::from_fn(|class| {
            let Some(piece) = piece_of(class) else { return 0.0 };
            let table = &self.pawn_to_king[usize::from(piece.role) - 1];
            let here = table[usize::from(piece.color.fold_wb(square, square.flip_vertical()))];
            let impossible = piece.role == Role::Pawn && Bitboard::BACKRANKS.contains(square);
            let wandering = WANDERING * table.iter().sum::<f32>() / 64.0 * if impossible { 0.01 } else { 1.0 };
            ((1.0 - WANDERING) * here + wandering) / 1e4
        });
        shares[0] = 1.0 - shares[side_of(1).start..].iter().sum::<f32>();
        against_training(shares)
    }
}

/// Fills the surest squares first, so that the counts are known when the doubtful ones are reached.
fn search(scores_of: impl Fn(Square) -> Scores, strictness: f32) -> Vec<(f32, Board)> {
    let ranked = |square: Square| {
        let mut options: Vec<(usize, f32)> = scores_of(square).into_iter().enumerate().collect();
        options.sort_by(|a, b| b.1.total_cmp(&a.1));
        (square, options)
    };
    let mut squares = Square::ALL.map(ranked);
    let margin = |options: &[(usize, f32)]| options[0].1 - options[1].1;
    squares.sort_by(|a, b| margin(&b.1).total_cmp(&margin(&a.1)));
    // Each entry has its score with the rules, and without them.
    let mut beam = vec![(0.0, 0.0, Board::empty())];
    for (square, options) in squares {
        let options = options.iter().take_while(|option| option.1 > options[0].1 - HOPELESS);
        let mut next = Vec::new();
        for (&(class, score), (_, seen, board)) in options.flat_map(|option| beam.iter().map(move |b| (option, b))) {
            let mut board: Board = board.clone();
            piece_of(class).into_iter().for_each(|piece| board.set_piece_at(square, piece));
            next.push((seen + score - strictness * oddness(&board), seen + score, board));
        }
        next.sort_by(|a: &(f32, f32, Board), b| b.0.total_cmp(&a.0));
        let least = next[0].0 - HOPELESS;
        beam = next.into_iter().take(BEAM).take_while(|entry| entry.0 > least).collect();
    }
    beam.into_iter().map(|(score, _, board)| (score, board)).collect()
}

/// The cost of a board's piece counts.
fn oddness(board: &Board) -> f32 {
    let cost = |side: Color| {
        let over =
            |pieces: Bitboard, usual: usize| (pieces & board.by_color(side)).count().saturating_sub(usual) as f32;
        let bishops = [Bitboard::LIGHT_SQUARES, Bitboard::DARK_SQUARES].map(|shade| over(board.bishops() & shade, 1));
        let queens = over(board.queens(), 1);
        let others = over(board.knights(), 2) + over(board.rooks(), 2) + bishops[0] + bishops[1];
        let pawns = (over(board.pawns(), 0) + queens + others - 8.0).max(0.0);
        MISSING_KING * f32::from(over(board.kings(), 0) == 0.0)
            + EXTRA_KING_OR_PAWN * (over(board.kings(), 1) + over(board.pawns(), 8))
            + SECOND_QUEEN * (queens + pawns - over(board.pawns(), 8))
            + OTHER_PROMOTION * others
    };
    cost(Color::White) + cost(Color::Black)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::chess::rules::Position;
    use crate::games::chess::see::photo::look::normalised;
    use crate::games::chess::see::read::{CLASSES, Reading};

    const MIDDLE_GAME: &str = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R2QKB1R";

    fn look(logits: [f32; CLASSES]) -> Look {
        Look {
            scores: normalised(&logits),
            quick: Reading { logits, embedding: Vec::new() },
            embedding: None,
            signature: Vec::new(),
        }
    }

    /// Clear looks, but for squares on which another piece leads the true one by some nats.
    fn read(board: &Board, orientation: Orientation, misread: &[(Square, char, f32)]) -> Verdict {
        let seen = |cell: usize| {
            let (square, mut logits) = (orientation.square(cell), [0.0; CLASSES]);
            logits[class_of(board.piece_at(square))] = 16.0;
            for &(_, piece, lead) in misread.iter().filter(|misread| misread.0 == square) {
                logits[class_of(shakmaty::Piece::from_char(piece))] = 16.0 + lead;
            }
            look(logits)
        };
        decide(&Vec::from_iter((0..64).map(seen)), &[(0.0, orientation.opposite()), (0.0, orientation)])
    }

    #[test]
    fn clear_looks_give_any_position_as_it_is_seen() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..40 {
            let mut board = Board::empty();
            for _ in 0..random.usize(0..40) {
                board.set_piece_at(Square::ALL[random.usize(0..64)], piece_of(random.usize(1..COVERED)).unwrap());
            }
            let verdict = read(&board, Orientation::default(), &[]);
            let Guess { board: read, orientation, .. } = verdict.best();
            assert!(
                Square::ALL.iter().all(|&s| read.piece_at(orientation.square(s.into())) == board.piece_at(s)),
                "{board}"
            );
            assert!((verdict.chance(|_| true) - 1.0).abs() < 1e-3);
        }
    }

    #[test]
    fn whites_side_follows_from_where_the_pieces_stand() {
        let position: Position = MIDDLE_GAME.parse().unwrap();
        for orientation in Orientation::all() {
            assert!(read(position.board(), orientation, &[]).chance(|guess| guess.orientation == orientation) > 0.999);
        }
    }

    #[test]
    fn counts_overrule_a_weak_look() {
        let board: Board = MIDDLE_GAME.parse().unwrap();
        let misread = [(Square::G8, 'q', 2.0), (Square::H1, 'P', 2.0), (Square::D4, 'N', 2.0)];
        assert_eq!(read(&board, Orientation::default(), &misread).best().board, board);
    }

    #[test]
    fn a_doubtful_piece_takes_the_kind_of_those_that_look_like_it() {
        let piece = |pawn: f32, signature: [f32; 2]| {
            let mut logits = [-9.0; CLASSES];
            (logits[1], logits[3]) = (pawn, 0.0);
            Look { signature: signature.map(|value| 3.0 * value).into(), ..look(logits) }
        };
        let mut looks = vec![piece(-0.3, [1.0, 0.0]), piece(-0.3, [0.0, 1.0])];
        looks.extend(vec![piece(8.0, [1.0, 0.0]); 4]);
        let is_pawn: Vec<bool> = with_kinship(&looks).iter().map(|scores| scores[1] > scores[3]).collect();
        assert_eq!(is_pawn[..2], [true, false]);
    }
}
