//! The likeliest whole boards. Rules are soft: a position may be from a game, or pieces put anywhere.

use std::collections::HashMap;

use rayon::prelude::*;
use shakmaty::{Bitboard, Board, Square};

use super::cells::CellReading;
use super::lookalikes::Lookalikes;
use super::method::SURE;
use super::prior::{self, BackRanks, Stage};
use super::scores::Scores;
use crate::games::chess::rules::set_up;
use crate::games::chess::see::grid::Orientation;
use crate::games::chess::see::read::{COVERED, class_of, piece_of};
use crate::vision::log_sum;

/// Boards kept while the squares are filled. Fewer, and the right one is dropped before the counts can favour it.
const BEAM_WIDTH: usize = 300;
/// In nats. A board this far behind the best is dropped: no rule could make up for it.
const HOPELESS: f32 = 12.0;
/// In nats: the cost of pieces put anywhere, against a position from a game. Lower, and a real game's odd piece is not
/// questioned; higher, and a puzzle or a set being sorted is bent towards a game.
const SCATTERED: f32 = 7.0;
/// Scattered pieces still come out of one box, so too many of a kind count against them, by this share.
const SCATTERED_STRICTNESS: f32 = 0.45;
/// In nats: the cost of a game of Chess960. With fewer pieces left, its positions look like any other game's.
const CHESS960: f32 = 6.0;
const FEWEST_FOR_CHESS960: usize = 27;
/// In nats. Back ranks are priced square by square, at about 22 for both, though there are only 960 ways to have them.
const LIKE_BACK_RANKS: f32 = 15.0;

/// From 0 to 1: how far a position is expected to be like those of games.
#[derive(Clone, Copy)]
pub struct Trust {
    /// In where each piece stands.
    places: f32,
    /// In even material, and in few doubled pawns.
    balance: f32,
}

impl Trust {
    pub const PHOTO: Self = Self { places: 1.0, balance: 1.0 };
    /// Diagrams are mostly of puzzles and studies, whose pieces stand more oddly than a game's.
    pub const DIAGRAM: Self = Self { places: 0.5, balance: 0.5 };
    /// Later looks settle most doubts. Those that remain would be bent to even out a game that is lopsided.
    pub const FOLLOWED: Self = Self { places: 1.0, balance: 0.0 };
}

#[derive(Clone)]
pub struct Guess {
    pub board: Board,
    pub orientation: Orientation,
    pub chance: f32,
}

/// The boards that a picture may show, with their chances.
pub struct Posterior {
    /// Likeliest first, and never empty.
    pub guesses: Vec<Guess>,
    /// The log-chance of the readings, for comparing grids.
    pub evidence: f32,
}

impl Posterior {
    /// From some boards that lie one way, with their costs.
    pub fn among(boards: Vec<(f32, Board)>, orientation: Orientation) -> Self {
        Self::of(boards.into_iter().map(|(cost, board)| (-cost, board, orientation)).collect())
    }

    fn of(mut boards: Vec<(f32, Board, Orientation)>) -> Self {
        boards.sort_by(|a, b| b.0.total_cmp(&a.0));
        let evidence = log_sum(boards.iter().map(|(score, ..)| *score));
        let guess =
            |(score, board, orientation): (f32, _, _)| Guess { board, orientation, chance: (score - evidence).exp() };
        Self { guesses: boards.into_iter().map(guess).collect(), evidence }
    }

    /// With the boards of another reading of the picture, which has a cost.
    pub fn or(self, other: Self, cost: f32) -> Self {
        let scored = |Self { guesses, evidence }, cost: f32| {
            guesses.into_iter().map(move |guess| (evidence + guess.chance.ln() - cost, guess.board, guess.orientation))
        };
        Self::of(scored(self, 0.0).chain(scored(other, cost)).collect())
    }

    /// The cells on which the best board may be wrong.
    pub fn doubtful_cells(&self) -> Bitboard {
        let Guess { board, orientation, .. } = self.best();
        let chance = |cell: usize| self.chances_on(cell)[class_of(board.piece_at(orientation.square(cell)))];
        Square::ALL.into_iter().filter(|&cell| chance(cell.into()) < SURE).collect()
    }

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
pub fn decide(cells: &[CellReading], orientations: &[(f32, Orientation)], trust: Trust) -> Posterior {
    let pieces = cells.iter().filter(|cell| cell.is_occupied()).count();
    let boards_lying = |&(cost, orientation): &(f32, Orientation)| {
        let likeliest = likeliest_boards(|square| &cells[orientation.cell(square)], pieces, trust);
        likeliest.into_iter().map(move |(score, board)| (score - cost, board, orientation))
    };
    Posterior::of(orientations.par_iter().flat_map_iter(boards_lying).collect())
}

/// With their scores, summed over the ways that they may have come about: in a game, put anywhere, or in Chess960.
fn likeliest_boards<'a>(seen: impl Fn(Square) -> &'a CellReading, pieces: usize, trust: Trust) -> Vec<(f32, Board)> {
    let lookalikes = Lookalikes::new(&seen);
    let stage = Stage::with_pieces(pieces);
    let anywhere = prior::scattered(pieces);
    let in_a_game = |back_ranks: BackRanks| {
        let prior = |square: Square| {
            let usual = stage.scores(square, back_ranks);
            std::array::from_fn(|class| trust.places * usual[class] + (1.0 - trust.places) * anywhere[class])
        };
        let by_squares = search(|square| added(&seen(square).scores, &prior(square)), &lookalikes, prior::count_cost);
        Vec::from_iter(
            by_squares.into_iter().map(|(score, board)| (score - trust.balance * prior::oddity(&board), board)),
        )
    };
    let mut boards = in_a_game(BackRanks::Usual);
    let mut add = |others: Vec<(f32, Board)>, cost: f32| {
        for (score, board) in others {
            match boards.iter_mut().find(|(_, known)| *known == board) {
                Some((known_score, _)) => *known_score = log_sum([*known_score, score - cost]),
                None => boards.push((score - cost, board)),
            }
        }
    };
    let out_of_one_box = |board: &Board| SCATTERED_STRICTNESS * prior::excess_cost(board);
    add(search(|square| added(&seen(square).scores, &anywhere), &lookalikes, out_of_one_box), SCATTERED);
    if pieces >= FEWEST_FOR_CHESS960 {
        let mut shuffled = in_a_game(BackRanks::Shuffled);
        for (score, board) in &mut shuffled {
            *score += trust.places * LIKE_BACK_RANKS * f32::from(set_up::has_chess960_ranks(board));
        }
        add(shuffled, CHESS960);
    }
    boards
}

fn added(one: &Scores, other: &Scores) -> Scores {
    std::array::from_fn(|class| one[class] + other[class])
}

/// A board with some of its squares filled.
struct PartialBoard {
    board: Board,
    /// The sum of its squares' scores and likenesses, and the same less the cost of its counts.
    squares_score: f32,
    score: f32,
}

/// A beam search over whole boards.
/// It fills the surest squares first, so that the counts are known when the doubtful ones are reached.
fn search(
    scores_of: impl Fn(Square) -> Scores,
    lookalikes: &Lookalikes,
    count_cost: impl Fn(&Board) -> f32,
) -> Vec<(f32, Board)> {
    let with_ranked_classes = |square: Square| {
        let mut classes: Vec<(usize, f32)> = scores_of(square).into_iter().enumerate().collect();
        classes.sort_by(|a, b| b.1.total_cmp(&a.1));
        (square, classes)
    };
    let mut squares = Square::ALL.map(with_ranked_classes);
    let margin = |classes: &[(usize, f32)]| classes[0].1 - classes[1].1;
    squares.sort_by(|a, b| margin(&b.1).total_cmp(&margin(&a.1)));

    let mut beam = vec![PartialBoard { board: Board::empty(), squares_score: 0.0, score: 0.0 }];
    for (square, classes) in squares {
        let (_, best_score) = classes[0];
        let mut next = Vec::new();
        // Most boards in the beam agree on where any one kind stands.
        let mut likenesses = HashMap::new();
        for &(class, score) in classes.iter().take_while(|(_, score)| *score > best_score - HOPELESS) {
            for partial in &beam {
                let (mut board, mut squares_score) = (partial.board.clone(), partial.squares_score + score);
                if let Some(piece) = piece_of(class) {
                    let others = board.by_role(piece.role);
                    squares_score += *likenesses.entry(others).or_insert_with(|| lookalikes.score(square, others));
                    board.set_piece_at(square, piece);
                }
                let score = squares_score - count_cost(&board);
                next.push(PartialBoard { board, squares_score, score });
            }
        }
        next.sort_by(|a, b| b.score.total_cmp(&a.score));
        let least = next[0].score - HOPELESS;
        beam = next.into_iter().take(BEAM_WIDTH).take_while(|partial| partial.score > least).collect();
    }
    beam.into_iter().map(|partial| (partial.score, partial.board)).collect()
}

#[cfg(test)]
mod tests {
    use shakmaty::{Color, Role};

    use super::*;
    use crate::games::chess::rules::Position;
    use crate::games::chess::see::read::{CLASSES, EMPTY, Reading};

    const MIDDLE_GAME: &str = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R2QKB1R";
    const WITH_BISHOPS: &str = "2r2rk1/pp3ppp/4b3/8/8/4B3/PP3PPP/2R2RK1";

    fn cell_reading(logits: [f32; CLASSES]) -> CellReading {
        CellReading::from_quick_net(Reading { logits, embedding: Vec::new(), colour: None })
    }

    /// Clear readings, but for squares on which another piece leads the true one by some nats.
    fn read(board: &Board, orientation: Orientation, misread: &[(Square, char, f32)]) -> Posterior {
        let seen = |cell: usize| {
            let (square, mut logits) = (orientation.square(cell), [0.0; CLASSES]);
            logits[class_of(board.piece_at(square))] = 16.0;
            for &(_, piece, lead) in misread.iter().filter(|misread| misread.0 == square) {
                logits[class_of(shakmaty::Piece::from_char(piece))] = 16.0 + lead;
            }
            cell_reading(logits)
        };
        decide(&Vec::from_iter((0..64).map(seen)), &[(0.0, orientation.opposite()), (0.0, orientation)], Trust::PHOTO)
    }

    #[test]
    fn clear_readings_give_any_position_as_it_is_seen() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..40 {
            let mut board = Board::empty();
            for _ in 0..random.usize(0..40) {
                board.set_piece_at(Square::ALL[random.usize(0..64)], piece_of(random.usize(1..COVERED)).unwrap());
            }
            let posterior = read(&board, Orientation::default(), &[]);
            let Guess { board: read, orientation, .. } = posterior.best();
            assert!(
                Square::ALL.iter().all(|&s| read.piece_at(orientation.square(s.into())) == board.piece_at(s)),
                "{board}"
            );
            assert!((posterior.chance(|_| true) - 1.0).abs() < 1e-3);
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
    fn counts_overrule_a_weak_reading() {
        let board: Board = MIDDLE_GAME.parse().unwrap();
        let misread = [(Square::G8, 'q', 2.0), (Square::H1, 'P', 2.0), (Square::D4, 'N', 2.0)];
        assert_eq!(read(&board, Orientation::default(), &misread).best().board, board);
    }

    #[test]
    fn a_lone_piece_is_not_made_a_king() {
        let board: Board = "8/8/8/8/2B5/8/8/8".parse().unwrap();
        assert_eq!(read(&board, Orientation::default(), &[(Square::C4, 'K', -2.0)]).best().board.bishops().count(), 1);
    }

    #[test]
    fn a_pawn_is_not_doubled_where_nothing_has_been_taken() {
        let board: Board = "r1bqkb1r/ppp2ppp/2n2n2/3pP3/8/2N2N2/PPP2PPP/R1BQKB1R".parse().unwrap();
        let mut with_all_black_pieces = board.clone();
        with_all_black_pieces.set_piece_at(Square::E6, shakmaty::Color::Black.pawn());
        let pawn_on_e4 = |board| read(board, Orientation::default(), &[(Square::E4, 'P', 4.5)]).best().board.clone();
        assert_eq!(pawn_on_e4(&with_all_black_pieces), with_all_black_pieces);
        assert!(pawn_on_e4(&board).pawns().contains(Square::E4));
    }

    #[test]
    fn even_material_settles_a_weak_reading_and_yields_to_a_clear_one() {
        let board: Board = "2r2rk1/p4ppp/4b3/8/8/2B5/P4PPP/2R2RK1".parse().unwrap();
        let on_c3 =
            |lead| read(&board, Orientation::default(), &[(Square::C3, 'P', lead)]).best().board.piece_at(Square::C3);
        assert_eq!([-0.5, 6.0].map(|lead| on_c3(lead).map(shakmaty::Piece::char)), [Some('B'), Some('P')]);
    }

    #[test]
    fn a_chess960_start_is_not_bent_towards_the_usual_one() {
        let board: Board = "rbbqnknr/pppppppp/8/8/8/8/PPPPPPPP/RBBQNKNR".parse().unwrap();
        let tempting = [(Square::B1, 'N', -3.0), (Square::E1, 'K', -3.0), (Square::F1, 'B', -3.0)];
        assert_eq!(read(&board, Orientation::default(), &tempting).best().board, board);
    }

    /// `WITH_BISHOPS`, where each kind has a signature of its own. `change` alters what is seen on some squares.
    fn read_with_signatures(change: impl Fn(Square, &mut [f32; CLASSES], &mut Vec<f32>)) -> Posterior {
        let (board, orientation): (Board, _) = (WITH_BISHOPS.parse().unwrap(), Orientation::default());
        let seen = |cell: usize| {
            let (square, mut logits) = (orientation.square(cell), [0.0; CLASSES]);
            logits[class_of(board.piece_at(square))] = 16.0;
            let mut signature = board.role_at(square).map(signature_of).unwrap_or_default();
            change(square, &mut logits, &mut signature);
            CellReading { signature, ..cell_reading(logits) }
        };
        decide(&Vec::from_iter((0..64).map(seen)), &[(0.0, orientation)], Trust::PHOTO)
    }

    fn signature_of(role: Role) -> Vec<f32> {
        Role::ALL.map(|other| 2.0 * f32::from(other == role)).into()
    }

    #[test]
    fn a_doubtful_piece_takes_the_kind_of_those_that_look_like_it() {
        for role in [Role::Pawn, Role::Bishop] {
            let posterior = read_with_signatures(|square, logits, signature| {
                if square == Square::E3 {
                    logits[class_of(Some(Color::White.pawn()))] = 16.0;
                    *signature = signature_of(role);
                }
            });
            assert_eq!(posterior.best().board.role_at(Square::E3), Some(role));
        }
    }

    #[test]
    fn bishops_that_all_pass_for_pawns_are_found_to_be_a_kind_of_their_own() {
        let posterior = read_with_signatures(|square, logits, _| match square {
            Square::E3 => logits[class_of(Some(Color::White.pawn()))] = 17.0,
            Square::E6 => logits[class_of(Some(Color::Black.pawn()))] = 17.0,
            _ => {}
        });
        assert_eq!(posterior.best().board.to_string(), WITH_BISHOPS);
        assert!(posterior.best().chance > SURE);
    }

    #[test]
    fn likeness_neither_invents_a_piece_nor_hides_one() {
        let chance_of_empty = |seen_as: Vec<f32>| {
            let posterior = read_with_signatures(|square, logits, signature| {
                if square == Square::D4 {
                    logits[class_of(Some(Color::White.pawn()))] = 16.0;
                    signature.clone_from(&seen_as);
                }
            });
            posterior.chances_on(Orientation::default().cell(Square::D4))[EMPTY]
        };
        let unknown = chance_of_empty(Vec::new());
        assert!((0.05..0.95).contains(&unknown), "{unknown}");
        for role in [Role::Pawn, Role::Queen] {
            assert!((chance_of_empty(signature_of(role)) - unknown).abs() < 0.02, "{role:?}");
        }
    }
}
