//! Marks on the real board, and the diagram.

use anyhow::Result;
use glam::{DMat3, DVec2};
use shakmaty::{Bitboard, Board, Piece, Square};

use crate::canvas::{Area, Canvas, Colour, Style};
use crate::games::chess::follow::watch::Sight;
use crate::games::chess::record::Record;
use crate::games::chess::rules::Step;
use crate::games::chess::see::grid;
use crate::vision::{Homography, Picture};

const GRID: Colour = [40, 190, 255, 190];
const LAST_MOVE: Colour = [255, 214, 64, 105];
const DOUBT: Colour = [255, 96, 64, 255];
const ARROW: Colour = [40, 200, 110, 205];
const SQUARES: [Colour; 2] = [[232, 222, 200, 255], [150, 128, 104, 255]];

/// What to point out on a board.
#[derive(Default)]
pub struct Marks {
    pub last_move: Option<Step>,
    pub best_moves: Vec<Step>,
    pub doubtful: Bitboard,
}

impl Marks {
    pub fn new(record: &Record, doubtful: Bitboard, hints: bool) -> Self {
        let last = record.games.last().and_then(|game| game.moves.last());
        let misread = record.games.last().filter(|_| last.is_none()).and_then(|game| game.doubts_in_picture);
        Self {
            last_move: last.map(|played| played.step),
            best_moves: Vec::from_iter(record.hint().filter(|_| hints).and_then(|hint| hint.uci.parse().ok())),
            doubtful: doubtful | last.and_then(|played| Some(played.doubt.as_ref()?.1)).or(misread).unwrap_or_default(),
        }
    }

    fn draw_squares(&self, canvas: &mut Canvas, plane: &Homography) {
        for square in self.last_move.iter().flat_map(|step| [step.from, step.to]) {
            canvas.polygon(&corners(plane, square, 0.5), LAST_MOVE);
        }
        for square in self.doubtful {
            canvas.outline(&corners(plane, square, 0.44), 0.05 * plane.cell_size(grid::MIDDLE).0, DOUBT);
        }
    }

    fn draw_arrows(&self, canvas: &mut Canvas, plane: &Homography) {
        for step in &self.best_moves {
            let (from, to) = (grid::centre(step.from.into()), grid::centre(step.to.into()));
            let (along, length) = (to - from).normalize_and_length();
            let half = [(0.2, 0.1), (length - 0.42, 0.1), (length - 0.42, 0.3), (length + 0.08, 0.0)];
            let both = half.into_iter().chain(half.into_iter().rev().skip(1).map(|(ahead, aside)| (ahead, -aside)));
            let points: Vec<DVec2> =
                both.map(|(ahead, aside)| plane.map(from + along * ahead + along.perp() * aside)).collect();
            canvas.polygon(&points, ARROW);
            canvas.outline(&points, 1.5, [8, 60, 30, 220]);
        }
    }
}

/// `plane` maps files and ranks to the canvas.
pub fn on_board(canvas: &mut Canvas, plane: &Homography, marks: &Marks) {
    for line in (0..=8).map(f64::from) {
        let width = if line % 8.0 == 0.0 { 2.5 } else { 1.3 };
        canvas.outline(&[DVec2::new(line, 0.0), DVec2::new(line, 8.0)].map(|end| plane.map(end)), width, GRID);
        canvas.outline(&[DVec2::new(0.0, line), DVec2::new(8.0, line)].map(|end| plane.map(end)), width, GRID);
    }
    marks.draw_squares(canvas, plane);
    marks.draw_arrows(canvas, plane);
}

/// The camera's picture with the grid on it, for aiming the camera.
pub fn aim(picture: &Picture, sight: &Sight, longest_side: usize) -> Result<Picture> {
    let scale = longest_side as f64 / picture.size().max_element();
    let size = (picture.size() * scale).round();
    let mut canvas = Canvas::new(size.x as usize, size.y as usize)?;
    canvas.picture(picture, Area { origin: DVec2::ZERO, size })?;
    if let Some(grid) = sight.grid {
        let marks = Marks { doubtful: sight.doubtful, ..Marks::default() };
        on_board(&mut canvas, &Homography(DMat3::from_scale(DVec2::splat(scale)) * grid.0), &marks);
    }
    Ok(canvas.to_picture())
}

pub fn diagram(canvas: &mut Canvas, area: Area, board: &Board, marks: &Marks, flipped: bool) {
    let side = area.size.x / 8.0;
    let step = DVec2::new(side, -side) * if flipped { -1.0 } else { 1.0 };
    let plane = Homography(DMat3::from_scale_angle_translation(step, 0.0, area.origin + area.size / 2.0 - 4.0 * step));
    for square in Square::ALL {
        canvas.polygon(&corners(&plane, square, 0.5), SQUARES[usize::from(square.is_dark())]);
    }
    marks.draw_squares(canvas, &plane);
    for (square, standing) in board {
        piece(canvas, standing, plane.map(grid::centre(square.into())), side);
    }
    marks.draw_arrows(canvas, &plane);
}

/// To fill a square of the given side.
pub fn piece(canvas: &mut Canvas, piece: Piece, centre: DVec2, side: f64) {
    let glyph = |set: &str| set.chars().nth(usize::from(piece.role) - 1).map(String::from).unwrap_or_default();
    let style = Style { size: side * 1.15, bold: false, colour: [20, 20, 24, 255] };
    let at = centre + DVec2::new(-canvas.text_width(&glyph("♟♞♝♜♛♚"), style) / 2.0, 0.36 * side);
    if piece.color.is_white() {
        canvas.text(&glyph("♟♞♝♜♛♚"), at, Style { colour: [255; 4], ..style });
    }
    canvas.text(&glyph(piece.color.fold_wb("♙♘♗♖♕♔", "♟♞♝♜♛♚")), at, style);
}

fn corners(plane: &Homography, square: Square, reach: f64) -> [DVec2; 4] {
    grid::CORNERS.map(|corner| plane.map(grid::centre(square.into()) + (corner / 4.0 - 1.0) * reach))
}
