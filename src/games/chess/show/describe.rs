//! A reading for people, for scripts, and drawn on its picture.

use anyhow::Result;
use glam::DVec2;
use serde_json::{Map, Value, json};
use shakmaty::{Bitboard, Board, Color, File, Piece, Rank, Square};

use super::draw::{self, Marks};
use crate::canvas::Canvas;
use crate::canvas::sheet::Sheet;
use crate::games::chess::follow::event::Hint;
use crate::games::chess::rules::Position;
use crate::games::chess::see::grid;
use crate::games::chess::see::photo::Sighted;
use crate::vision::{Homography, Picture};

pub struct Description<'a> {
    pub sighted: &'a Sighted,
    pub turn: Option<Color>,
    pub hints: Vec<(Color, Hint)>,
}

impl Description<'_> {
    /// The positions that a game can be in: one for each side that may be to move.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let sides = Color::ALL.into_iter().filter(|&side| self.turn.is_none_or(|turn| turn == side));
        sides.map(|side| Position::seen(self.sighted.board.clone(), side)).filter(|position| position.legal().is_some())
    }

    fn position(&self) -> Position {
        let as_seen = || Position::seen(self.sighted.board.clone(), self.turn.unwrap_or(Color::White));
        self.positions().next().unwrap_or_else(as_seen)
    }

    /// Lichess analyses only legal positions; its editor takes any.
    fn link(&self) -> String {
        let page = if self.positions().next().is_some() { "analysis/standard" } else { "editor" };
        format!("https://lichess.org/{page}/{}", self.position().to_string().replace(' ', "_"))
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.sighted.doubtful.any() {
            notes.push(format!("Doubtful: {}", names(self.sighted.doubtful).join(" ")));
        }
        if !self.sighted.side_is_sure {
            notes.push("White's side is a guess: name it with --white-side".into());
        }
        if self.positions().next().is_none() {
            notes.push("No game can reach this position, so there is no best move".into());
        }
        for position in self.positions() {
            let (side, name) = (position.turn(), position.turn().fold_wb("White", "Black"));
            if let Some((_, hint)) = self.hints.iter().find(|hint| hint.0 == side) {
                notes.push(format!("Best for {name}: {} ({})", hint.san, hint.score));
            } else if position.legal_steps().is_empty() {
                notes.push(format!("{name} has no legal move"));
            }
        }
        notes
    }

    pub fn text(&self) -> String {
        let row = |rank: Rank| {
            let cells = File::ALL.map(|file| {
                let square = Square::from_coords(file, rank);
                let mark = if self.sighted.doubtful.contains(square) { '?' } else { ' ' };
                format!("{}{mark}", self.sighted.board.piece_at(square).map_or('.', Piece::char))
            });
            format!("{rank}  {}", cells.concat().trim_end())
        };
        let mut lines: Vec<String> = Rank::ALL.into_iter().rev().map(row).collect();
        lines.extend(["   a b c d e f g h".into(), format!("FEN: {}", self.position())]);
        lines.extend(self.notes().into_iter().chain([self.link()]));
        lines.join("\n")
    }

    pub fn json(&self) -> Value {
        let Sighted { board, grid, side_is_sure, confidence, .. } = self.sighted;
        let corners = grid.map(|grid| grid::CORNERS.map(|corner| grid.map(corner).round().as_ivec2().to_array()));
        let best: Map<_, _> = self.hints.iter().map(|(side, hint)| (side.to_string(), json!(hint.san))).collect();
        json!({
            "fen": board.to_string(),
            "corners": corners,
            "doubtful": names(self.sighted.all_doubtful()),
            "side_doubtful": !side_is_sure,
            "confidence": (f64::from(*confidence) * 1000.0).round() / 1000.0,
            "legal": self.positions().next().is_some(),
            "best": best,
            "link": self.link(),
        })
    }

    /// The picture with the grid, a badge for each piece and the best moves, beside a diagram.
    pub fn draw(&self, picture: &Picture) -> Result<Picture> {
        let moves = self.hints.iter().filter_map(|(_, hint)| hint.uci.parse().ok()).collect();
        let marks = Marks { last_move: None, best_moves: moves, doubtful: self.sighted.doubtful };
        draw_reading(picture, self.sighted, &marks, &self.notes())
    }
}

pub fn draw_reading(picture: &Picture, sighted: &Sighted, marks: &Marks, notes: &[String]) -> Result<Picture> {
    let mut sheet = Sheet::new(picture)?;
    if let Some(grid) = sighted.grid {
        let plane = sheet.from_picture.after(grid.0);
        draw::on_board(&mut sheet.canvas, &plane, marks);
        badges(&mut sheet.canvas, &plane, &sighted.board);
    }
    let diagram = sheet.side;
    draw::diagram(&mut sheet.canvas, diagram, &sighted.board, marks, false);
    Ok(sheet.with_notes(notes, diagram.size.y))
}

fn badges(canvas: &mut Canvas, plane: &Homography, board: &Board) {
    let side = (0.4 * plane.cell_size(grid::MIDDLE).0).clamp(12.0, 34.0);
    for (square, piece) in board {
        let centre = plane.map(grid::centre(square.into())) + DVec2::new(0.5, 0.4) * side;
        canvas.disc(centre, 0.55 * side, [120, 200, 255, 235]);
        draw::piece(canvas, piece, centre, side);
    }
}

pub fn names(squares: Bitboard) -> Vec<String> {
    squares.into_iter().map(|square| square.to_string()).collect()
}
