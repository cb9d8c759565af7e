//! Marks on the real board, and its diagram.

use anyhow::Result;
use glam::{DMat3, DVec2};

use crate::canvas::panel::FAINT;
use crate::canvas::sheet::Sheet;
use crate::canvas::{Area, Canvas, Colour, Style};
use crate::games::scrabble::record::advise::Suggestion;
use crate::games::scrabble::rules::board::{BLANK, Board, SIDE, Square, Tile};
use crate::games::scrabble::rules::{self, Tiles};
use crate::vision::{Homography, Picture};

const GRID: Colour = [40, 190, 255, 110];
const DOUBT: Colour = [255, 96, 64, 255];
const GHOST: Colour = [70, 225, 130, 215];
const WOOD: Colour = [244, 224, 178, 255];
const INK: Colour = [24, 22, 20, 255];
const BLANK_INK: Colour = [190, 40, 40, 255];

pub struct Marks<'a> {
    pub board: &'a Board,
    pub ghosts: &'a Tiles,
    pub doubtful: &'a [Square],
}

pub fn ghosts(board: &Board, play: &Suggestion) -> Tiles {
    rules::laid(board, &play.at, &play.word).unwrap_or_default()
}

fn outline(grid: &Homography, square: Square, size: f64) -> [DVec2; 4] {
    [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
        .map(|corner| grid.map(square.centre() + size * DVec2::from(corner)))
}

fn centred(canvas: &mut Canvas, text: &str, at: DVec2, style: Style) {
    canvas.text(text, at + DVec2::new(-canvas.text_width(text, style) / 2.0, 0.32 * style.size), style);
}

fn tile(canvas: &mut Canvas, grid: &Homography, square: Square, tile: Tile, colour: Colour) {
    canvas.polygon(&outline(grid, square, 0.92), colour);
    let size = (0.88 * grid.cell_size(square.centre()).1).clamp(7.0, 90.0);
    let style = Style { size, bold: true, colour: if tile.blank { BLANK_INK } else { INK } };
    centred(canvas, &tile.letter.to_string().replace(BLANK, ""), grid.map(square.centre()), style);
}

fn ghosts_and_doubts(canvas: &mut Canvas, grid: &Homography, marks: &Marks) {
    marks.ghosts.iter().for_each(|(&square, &ghost)| tile(canvas, grid, square, ghost, GHOST));
    marks.doubtful.iter().for_each(|&square| canvas.outline(&outline(grid, square, 0.95), 2.5, DOUBT));
}

/// `grid` maps the board to the canvas.
pub fn on_board(canvas: &mut Canvas, grid: &Homography, marks: &Marks) {
    for line in (0..=SIDE).map(|line| line as f64) {
        for ends in [[(line, 0.0), (line, SIDE as f64)], [(0.0, line), (SIDE as f64, line)]] {
            canvas.outline(&ends.map(|end| grid.map(end.into())), 1.0, GRID);
        }
    }
    ghosts_and_doubts(canvas, grid, marks);
}

pub fn diagram(canvas: &mut Canvas, area: Area, marks: &Marks) {
    let cell = area.size.x / (SIDE as f64 + 0.8);
    let grid = Homography(DMat3::from_scale_angle_translation(DVec2::splat(cell), 0.0, area.origin + 0.8 * cell));
    for (index, column) in ('A'..='O').enumerate() {
        let (style, along) = (Style { size: 0.6 * cell, bold: false, colour: FAINT }, index as f64 + 0.5);
        centred(canvas, &column.to_string(), grid.map(DVec2::new(along, -0.45)), style);
        centred(canvas, &(index + 1).to_string(), grid.map(DVec2::new(-0.5, along)), style);
    }
    for square in Square::all() {
        let colour = match square.premium() {
            (2, _) => [84, 122, 150, 255],
            (3, _) => [44, 92, 170, 255],
            (_, 2) => [156, 100, 108, 255],
            (_, 3) => [176, 58, 52, 255],
            _ => [52, 58, 68, 255],
        };
        canvas.polygon(&outline(&grid, square, 0.92), colour);
    }
    marks.board.tiles().for_each(|(square, laid)| tile(canvas, &grid, square, laid, WOOD));
    ghosts_and_doubts(canvas, &grid, marks);
}

/// The picture with its grid and the best play, beside the board as read.
pub fn annotated(picture: &Picture, grid: &Homography, marks: &Marks, notes: &[String]) -> Result<Picture> {
    let mut sheet = Sheet::new(picture)?;
    on_board(&mut sheet.canvas, &sheet.from_picture.after(grid.0), marks);
    let side = sheet.side;
    diagram(&mut sheet.canvas, side, marks);
    Ok(sheet.with_notes(notes, side.size.y))
}
