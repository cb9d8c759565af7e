//! Checks that a picture shows the start position, so that a set can be learnt from it.

use std::sync::Arc;

use anyhow::{Result, bail};
use shakmaty::{Bitboard, Board, Piece, Square};

use super::calibration::StartPhoto;
use super::cells::CellReading;
use super::method::Given;
use super::orientations::{self, Mirroring};
use super::reader::BoardReader;
use super::scores::{kind_score, side_score};
use crate::games::chess::see::grid::{Orientation, square_names};
use crate::games::chess::see::read::{EMPTY, PIECES, class_of};
use crate::vision::{Picture, Pyramid};

// Log-chances. They are lenient, since the sets that most need learning are those that the nets misread.
/// Below these a square is surely not empty, not full, or not of a kind.
const NOT_EMPTY: f32 = -2.5;
const NOT_FULL: f32 = -4.5;
const NOT_THAT_KIND: f32 = -4.0;
/// Above this it is surely of a kind.
const SURELY_THAT_KIND: f32 = -0.1;
/// No square's colour or kind scores worse than this, so that one misreading cannot turn the board round. They are
/// bounded apart: kings and queens must still show a mirrored picture where every colour is misread.
const WORST_SCORE: f32 = -12.0;
/// In nats. A mirrored picture looks like a board with a light square at a1, which is commoner. A wrong choice swaps
/// kings and queens in all that is learnt, so they must show a mirrored picture by this much more.
const MIRRORED_START: f32 = 2.0;
/// With more wrong squares than this, naming them would not help.
const MOST_NAMED: usize = 6;

/// Refuses any picture but one of the start position.
pub fn check(reader: &BoardReader, picture: Arc<Picture>, given: Given) -> Result<StartPhoto> {
    let mut pyramid = Pyramid::new(picture.clone());
    let grids = reader.find_grids(&mut pyramid, given.corners)?;
    let (plane, cells) = reader.classify(&mut pyramid, &grids)?;
    let cost = |&(cost, orientation): &(f32, Orientation)| {
        let score = |square| {
            let (scores, class) = (&cells[orientation.cell(square)].scores, class_of(Board::new().piece_at(square)));
            side_score(scores, class).max(WORST_SCORE) + kind_score(scores, class).max(WORST_SCORE)
        };
        cost + MIRRORED_START * f32::from(orientation.mirrored) - Square::ALL.into_iter().map(score).sum::<f32>()
    };
    let orientations = orientations::possible(&plane, given.white_side, Mirroring::Possible);
    let (_, orientation) = orientations.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or_default();
    let wrong = wrong_squares(|square| &cells[orientation.cell(square)]);
    match wrong.count() {
        0 => Ok(StartPhoto { picture, grid: orientation.apply(plane) }),
        1..=MOST_NAMED => bail!("this is not the start position: check {}", square_names(wrong).join(", ")),
        _ => bail!("this is not the start position: set up the pieces for a new game"),
    }
}

/// An unknown set is often misread, so of its kinds only two pieces that have surely changed places count.
fn wrong_squares<'a>(cell_of: impl Fn(Square) -> &'a CellReading) -> Bitboard {
    let start = Board::new();
    let surely_holds_piece_of = |square: Square, other: Square| {
        let score = |piece: Option<Piece>| kind_score(&cell_of(square).scores, class_of(piece));
        score(start.piece_at(other)) > SURELY_THAT_KIND && score(start.piece_at(square)) < NOT_THAT_KIND
    };
    let is_wrong = |&square: &Square| {
        let scores = &cell_of(square).scores;
        let Some(colour) = start.color_at(square) else { return scores[EMPTY] < NOT_EMPTY };
        let chance_of_piece: f32 = scores[PIECES].iter().map(|score| score.exp()).sum();
        let is_swapped_with = |other| surely_holds_piece_of(square, other) && surely_holds_piece_of(other, square);
        chance_of_piece.ln() < NOT_FULL || start.by_color(colour).into_iter().any(is_swapped_with)
    };
    Square::ALL.into_iter().filter(is_wrong).collect()
}
