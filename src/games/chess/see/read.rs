//! Runs the square classifier.

use anyhow::Result;
use shakmaty::{Color, Piece, Role};

use super::nets::{self, Nets};
use super::{crop, grid};
use crate::vision::Pyramid;
use crate::vision::pose::Pose;

/// Empty, six white pieces from pawn to king, six black ones, then covered.
pub const CLASSES: usize = 14;
pub const COVERED: usize = 13;

pub fn class_of(piece: Option<Piece>) -> usize {
    piece.map_or(0, |piece| usize::from(piece.role) + if piece.color == Color::White { 0 } else { 6 })
}

pub fn piece_of(class: usize) -> Option<Piece> {
    (1..COVERED).contains(&class).then(|| Role::ALL[(class - 1) % 6].of(Color::from_white(class < 7)))
}

/// The classes that share a class's occupancy and colour.
pub fn side_of(class: usize) -> std::ops::Range<usize> {
    match class {
        0 => 0..1,
        1..7 => 1..7,
        _ => 7..13,
    }
}

/// What the net made of one cell.
#[derive(Clone)]
pub struct Reading {
    pub logits: [f32; CLASSES],
    /// Of length one. Cells that look alike have embeddings that point alike.
    pub embedding: Vec<f32>,
}

/// On this thread alone, as a move changes only a few cells.
pub fn cells(nets: &Nets, pyramid: &mut Pyramid, pose: &Pose, cells: &[usize]) -> Result<Vec<(usize, Reading)>> {
    let gains = crop::white_balance(pyramid.full(), &pose.plane);
    let read = |&cell: &usize| {
        let crop = crop::SQUARE.cut(pyramid, pose, grid::centre(cell), gains)?;
        Ok((cell, nets::reading(nets.squares().run(&crop)?)?))
    };
    cells.iter().map(read).collect()
}
