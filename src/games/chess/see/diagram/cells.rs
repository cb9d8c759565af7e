//! What the diagram net makes of the cells under a grid. Twin of training/diagram.

use anyhow::Result;
use glam::{DMat3, DVec2};
use shakmaty::{Bitboard, Role, Square};

use crate::games::chess::see::crop;
use crate::games::chess::see::grid::{self, Orientation};
use crate::games::chess::see::nets::Nets;
use crate::games::chess::see::read::{COVERED, EMPTY, PIECES, Reading, piece_of};
use crate::vision::model::Model;
use crate::vision::{Homography, Pyramid, softmax};

/// Of the net's input, which shows a little beyond the square.
const PIXELS_PER_SQUARE: f64 = 40.0;
/// After an empty square and the twelve pieces, the classes are something that is no drawn chess piece, and a drawn
/// piece that is turned anticlockwise by one, two or three quarters. The logits of the coordinates follow.
const NOT_DRAWN: usize = COVERED;
const CLASSES: usize = NOT_DRAWN + 4;
/// The net is trained most on its hardest squares, and so is too modest. This fits sets that it has not seen.
const SHARPENING: f32 = 1.2;
/// A diagram has at least its kings, of which one may be unclear.
const FEWEST_PIECES: f32 = 1.3;
/// It has this many times more drawn pieces than other things. Real pieces seen from the side can look drawn.
const DRAWN_LEAD: f32 = 2.0;
/// A cell's shortest side over its longest. Nobody photographs a page or a screen from lower down.
const FLATTEST_CELL: f64 = 0.4;

pub struct Diagram {
    /// Its first cell is at the bottom left when the pieces are upright.
    pub plane: Homography,
    /// Whatever is no drawn piece counts as covering its cell.
    pub readings: Vec<Reading>,
    /// For each cell, the chances of no coordinate, of the numbers 1 to 8, and of the letters a to h.
    pub(super) coordinates: Vec<Vec<f32>>,
}

impl Diagram {
    /// None if the pieces under the grid are not drawn ones.
    pub fn under(nets: &Nets, pyramid: &mut Pyramid, grid: Homography) -> Result<Option<Self>> {
        let (long, short) = grid.cell_size(grid::MIDDLE);
        if short < FLATTEST_CELL * long {
            return Ok(None);
        }
        let centres = Vec::from_iter((0..64).map(grid::centre));
        let mut plane = upright(grid);
        let mut outputs = run(nets.diagram(), pyramid, &plane, &centres)?;
        let chances = Vec::from_iter(outputs.iter().map(|logits| softmax(&logits[..CLASSES])));
        let count = |class: usize| chances.iter().map(|chances| chances[class]).sum::<f32>();
        let by_turns = [PIECES.map(count).sum(), count(NOT_DRAWN + 1), count(NOT_DRAWN + 2), count(NOT_DRAWN + 3)];
        let turned = Orientation::all().zip(by_turns).max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((turn, _)) = turned.filter(|&(_, drawn)| drawn > FEWEST_PIECES.max(DRAWN_LEAD * count(NOT_DRAWN)))
        else {
            return Ok(None);
        };
        if turn != Orientation::default() {
            plane = turn.apply(plane);
            outputs = run(nets.diagram(), pyramid, &plane, &centres)?;
        }
        let reading = |logits: &Vec<f32>| Reading {
            logits: std::array::from_fn(|class| SHARPENING * logits[class] + for_a_real_board(class)),
            embedding: Vec::new(),
            colour: None,
        };
        let coordinates = outputs.iter().map(|logits| softmax(&logits[CLASSES..])).collect();
        Ok(Some(Self { plane, readings: outputs.iter().map(reading).collect(), coordinates }))
    }

    /// As `coordinates`, for places beside the board.
    pub(super) fn coordinates_at(
        &self,
        nets: &Nets,
        pyramid: &mut Pyramid,
        centres: &[DVec2],
    ) -> Result<Vec<Vec<f32>>> {
        Ok(run(nets.diagram(), pyramid, &self.plane, centres)?
            .iter()
            .map(|logits| softmax(&logits[CLASSES..]))
            .collect())
    }

    /// The log-chance that every cell holds what it seems to. It is low under a grid that is off.
    pub(super) fn clarity(&self) -> f32 {
        let likeliest = |reading: &Reading| softmax(&reading.logits)[..COVERED].iter().copied().fold(0.0, f32::max);
        self.readings.iter().map(|reading| likeliest(reading).ln()).sum()
    }
}

/// The cells on which anything lies flat, whether or not it is a drawn piece.
pub fn filled_cells(nets: &Nets, pyramid: &mut Pyramid, plane: &Homography) -> Result<Bitboard> {
    let outputs = run(nets.diagram(), pyramid, plane, &Vec::from_iter((0..64).map(grid::centre)))?;
    let is_filled = |cell: &Square| softmax(&outputs[usize::from(*cell)][..CLASSES])[EMPTY] < 0.5;
    Ok(Square::ALL.into_iter().filter(is_filled).collect())
}

/// In nats. The net saw each piece as often as any other, and few empty squares. The scores of real boards, which the
/// reasoning expects, favour empty squares and pawns by this much more.
fn for_a_real_board(class: usize) -> f32 {
    match piece_of(class) {
        None if class == EMPTY => 1.75,
        Some(piece) if piece.role == Role::Pawn => 0.7,
        _ => 0.0,
    }
}

/// Numbered so that its files run up the picture as nearly as they can, and unmirrored.
fn upright(grid: Homography) -> Homography {
    let turned = Orientation::all().map(|orientation| orientation.apply(grid));
    let unmirrored = turned.filter(|grid| grid.jacobian(grid::MIDDLE).determinant() < 0.0);
    let downwards = |grid: &Homography| grid.jacobian(grid::MIDDLE).y_axis.normalize().y;
    unmirrored.min_by(|a, b| downwards(a).total_cmp(&downwards(b))).unwrap_or(grid)
}

/// The logits of the squares with these centres.
fn run(net: &Model, pyramid: &mut Pyramid, plane: &Homography, centres: &[DVec2]) -> Result<Vec<Vec<f32>>> {
    let gains = crop::white_balance(pyramid, plane);
    let side = net.width;
    let step = DVec2::new(1.0, -1.0) / PIXELS_PER_SQUARE;
    let mut crops = Vec::new();
    for centre in centres {
        let first_pixel = centre - step * (side - 1) as f64 / 2.0;
        let view = plane.after(DMat3::from_scale_angle_translation(step, 0.0, first_pixel));
        let planes = pyramid.planes(&view, side, side)?;
        let balanced = planes.chunks(side * side).zip(gains.into_iter().rev());
        crops.push(
            balanced.flat_map(|(plane, gain)| plane.iter().map(move |value| (value * gain).min(255.0))).collect(),
        );
    }
    Ok(net.run_all(&crops)?.into_iter().map(|mut outputs| outputs.swap_remove(0)).collect())
}
