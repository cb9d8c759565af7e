//! Chess in the window: marks on the board, the diagram, the hint and the moves.

use glam::DVec2;
use shakmaty::Board;

use super::draw::{self, Marks};
use crate::canvas::panel::{FAINT, GOOD, INK, MARGIN, Panel, ROW, WARNING, WIDTH};
use crate::canvas::{Area, Canvas};
use crate::games::chess::follow::event::{Correction, Score};
use crate::games::chess::follow::watch::Sight;
use crate::games::chess::record::Record;
use crate::games::chess::rules::GameRecord;
use crate::games::view::{self, Hints, Line, Pin, Request};
use crate::vision::Homography;

type Scene<'a> = view::Scene<'a, View>;

const DIAGRAM: f64 = 280.0;

#[derive(Default)]
pub struct View {
    flipped: bool,
}

impl view::View for View {
    type Record = Record;
    type Sight = Sight;
    type Correction = Correction;

    const KEYS: &[(&str, &str)] = &[
        ("U", "Undo the last move"),
        ("M", "Type the right move"),
        ("F", "Flip the diagram"),
        ("W", "White is at the other end"),
        ("N", "New game"),
        ("C", "Drag the board's corners"),
        ("A", "Find the board automatically"),
    ];
    const PIN: Option<Pin<Correction>> = Some(|corners| Correction::Corners { corners });

    fn press(&mut self, letter: char, _: &Scene) -> Option<Request<Correction>> {
        self.flipped ^= letter == 'f';
        Some(match letter {
            'm' => Request::Ask("Type the move, then Enter", |text| Correction::Move { text }),
            'u' => Request::Correct(Correction::Undo),
            'w' => Request::Correct(Correction::SwapSides),
            'n' => Request::Correct(Correction::NewGame),
            'a' => Request::Correct(Correction::FindBoard),
            _ => return None,
        })
    }

    fn draw_on_table(&self, canvas: &mut Canvas, to_window: &Homography, scene: &Scene) {
        if let Some(grid) = scene.sight.grid {
            draw::on_board(canvas, &to_window.after(grid.0), &marks(scene));
        }
    }

    fn draw_panel(&self, panel: &mut Panel, bottom: f64, scene: &Scene) {
        let game = scene.record.games.last().map(|game| &**game);
        let names = game.map_or([None, None], |game| [game.white.as_deref(), game.black.as_deref()]);
        let mut names = [names[1].unwrap_or("Black"), names[0].unwrap_or("White")];
        if self.flipped {
            names.reverse();
        }
        panel.paragraph(names[0], 28.0, 1, panel.style(18.0, true, INK));
        panel.paragraph(names[1], 62.0 + DIAGRAM, 1, panel.style(18.0, true, INK));
        let side = (DIAGRAM * panel.scale / 8.0).round() * 8.0;
        let area = Area { origin: panel.point(MARGIN, 40.0).round(), size: DVec2::splat(side) };
        let board = game.map_or(Board::empty(), |game| game.position().board().clone());
        draw::diagram(panel.canvas, area, &board, &marks(scene), self.flipped);
        self.advice(panel, scene);
        if let Some(game) = game {
            move_list(panel, game, 462.0, ((bottom - 470.0) / ROW) as usize);
        }
    }

    fn status(&self, scene: &Scene) -> Line {
        let Some(game) = scene.record.games.last() else { return Line::Idle("Looking for the board".into()) };
        if let Some((result, _)) = &game.result {
            Line::News(format!("Game over: {result}. Set up the pieces to play again"))
        } else if let Some((played, (reason, _))) =
            game.moves.last().and_then(|last| Some((last, last.doubt.as_ref()?)))
        {
            Line::Warning(format!("{}: {reason}. If it is wrong, press M or U", played.san))
        } else {
            Line::Idle(game.position().turn().fold_wb("White to move", "Black to move").into())
        }
    }

    fn corners(sight: &Sight) -> Option<[DVec2; 4]> {
        sight.grid.map(|grid| grid.corners(8))
    }
}

impl View {
    fn advice(&self, panel: &mut Panel, scene: &Scene) {
        let faint = panel.style(16.0, false, FAINT);
        if let Some(reason) = if scene.hints == Hints::On { scene.hint_trouble } else { Some("Hints are off") } {
            return panel.paragraph(reason, 382.0, 3, faint);
        }
        let Some(hint) = scene.record.hint() else { return };
        panel.text(&format!("Best: {}", hint.san), MARGIN, 382.0, panel.style(24.0, true, GOOD));
        panel.text_to_right(&hint.score.to_string(), 382.0, panel.style(15.0, false, INK));
        panel.paragraph(&hint.line.join("  "), 406.0, 2, faint);

        let white = match hint.score {
            Score::Centipawns(centipawns) => 1.0 / (1.0 + (-f64::from(centipawns) / 270.0).exp()),
            Score::Mate(moves) => f64::from(moves > 0),
        };
        let bar =
            Area { origin: panel.point(WIDTH - MARGIN - 14.0, 40.0), size: DVec2::new(14.0, DIAGRAM) * panel.scale };
        let gap = if self.flipped { 0.0 } else { bar.size.y * (1.0 - white) };
        panel.canvas.rectangle(bar, [4, 4, 6, 255]);
        panel.canvas.rectangle(Area::new(bar.origin.x, bar.origin.y + gap, bar.size.x, bar.size.y * white), INK);
    }
}

fn marks(scene: &Scene) -> Marks {
    Marks::new(scene.record, scene.sight.doubtful, scene.hints == Hints::On)
}

fn move_list(panel: &mut Panel, game: &GameRecord, top: f64, rows: usize) {
    let offset = usize::from(game.start.turn().is_black());
    let first_row = (game.moves.len() + offset).div_ceil(2).saturating_sub(rows);
    for (index, played) in game.moves.iter().enumerate() {
        let Some(row) = ((index + offset) / 2).checked_sub(first_row) else { continue };
        let (y, second) = (top + ROW * row as f64, (index + offset) % 2 == 1);
        if !second || index == 0 {
            panel.text(&game.position_before(index).move_number(), MARGIN, y, panel.style(17.0, false, FAINT));
        }
        let style =
            panel.style(17.0, index + 1 == game.moves.len(), if played.doubt.is_some() { WARNING } else { INK });
        panel.text(&played.san, if second { 190.0 } else { 70.0 }, y, style);
    }
}
