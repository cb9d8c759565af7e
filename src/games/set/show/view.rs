//! Set in the window: sets on the table, hints step by step, and the score.

use super::draw;
use crate::canvas::panel::{FAINT, GOOD, INK, MARGIN, Panel, ROW, WARNING, WIDTH};
use crate::canvas::{Area, Canvas};
use crate::games::set::follow::event::Correction;
use crate::games::set::follow::watch::Sight;
use crate::games::set::record::Record;
use crate::games::set::record::{Take, advise};
use crate::games::set::rules::card::Card;
use crate::games::view::{self, Hints, Line, Request};
use crate::vision::Homography;

type Scene<'a> = view::Scene<'a, View>;

const SETS_IN_PANEL: usize = 6;
const CARD_WIDTH: f64 = 44.0;

#[derive(Default)]
pub struct View {
    /// How often Space was pressed, with these cards on the table and hints on or off.
    steps: usize,
    stepped_on: (Vec<Card>, bool),
}

/// What the user may see: a heading, and sets or parts of sets with their numbers.
struct Shown {
    heading: String,
    sets: Vec<(usize, Vec<Card>)>,
}

impl View {
    fn steps(&self, scene: &Scene) -> usize {
        if self.stepped_on.0 == scene.record.table && self.stepped_on.1 == (scene.hints == Hints::On) {
            self.steps
        } else {
            0
        }
    }

    fn shown(&self, scene: &Scene) -> Shown {
        let (cards, steps) = (scene.record.table.len(), self.steps(scene));
        let mut sets: Vec<(usize, Vec<Card>)> = scene.record.sets().into_iter().map(Vec::from).enumerate().collect();
        let mut heading = if cards > 0 { advise::count(sets.len(), cards) } else { String::new() };
        match (scene.hints, steps) {
            (Hints::Forbidden, _) => (heading, sets) = ("Hints are off".into(), Vec::new()),
            (Hints::Off, 0) => (heading, sets) = ("Press Space for a hint".into(), Vec::new()),
            (Hints::Off, 1) => sets.clear(),
            (Hints::Off, 2..=4) => {
                sets.truncate(1);
                sets.iter_mut().for_each(|set| set.1.truncate(steps - 1));
            }
            (hints, _) => {
                let first = if hints == Hints::On { 0 } else { 5 };
                if let Some(chosen) = ((steps - first) % (sets.len() + 1)).checked_sub(1) {
                    (heading, sets) = (format!("Set {} of {}", chosen + 1, sets.len()), vec![sets.swap_remove(chosen)]);
                }
            }
        }
        Shown { heading, sets }
    }
}

impl view::View for View {
    type Record = Record;
    type Sight = Sight;
    type Correction = Correction;

    const KEYS: &[(&str, &str)] = &[
        ("Space", "Next set, or next hint"),
        ("1-9", "Who took the last three"),
        ("P", "Name the players"),
        ("N", "New game"),
    ];

    fn press(&mut self, letter: char, scene: &Scene) -> Option<Request<Correction>> {
        match letter {
            ' ' => {
                self.steps = self.steps(scene) + 1;
                self.stepped_on = (scene.record.table.clone(), scene.hints == Hints::On);
                None
            }
            '1'..='9' => Some(Request::Correct(Correction::Credit(letter.to_digit(10)? as usize))),
            'p' => Some(Request::Ask("Type the names, with commas between, then Enter", Correction::Players)),
            'n' => Some(Request::Correct(Correction::NewGame)),
            _ => None,
        }
    }

    fn draw_on_table(&self, canvas: &mut Canvas, to_window: &Homography, scene: &Scene) {
        draw::on_table(canvas, to_window, &scene.sight.cards, &self.shown(scene).sets);
    }

    fn draw_panel(&self, panel: &mut Panel, bottom: f64, scene: &Scene) {
        let (Shown { heading, sets }, record) = (self.shown(scene), scene.record);
        let won = record.takes.iter().filter(|take| take.set && !take.returned).count();
        let counts = format!("Cards on the table: {}    Sets won: {won}", record.table.len());
        panel.text(&counts, MARGIN, 30.0, panel.style(16.0, false, FAINT));
        panel.paragraph(&heading, 64.0, 2, panel.style(21.0, true, if sets.is_empty() { INK } else { GOOD }));
        let (length, pitch) = (CARD_WIDTH / draw::ASPECT, CARD_WIDTH + 3.0);
        let mut area = |x: f64, y: f64, width: f64, height: f64, paint: &dyn Fn(&mut Canvas, Area)| {
            let area = Area { origin: panel.point(x, y), size: glam::DVec2::new(width, height) * panel.scale };
            paint(panel.canvas, area);
        };
        for (place, (number, cards)) in sets.iter().take(SETS_IN_PANEL).enumerate() {
            let (x, y) =
                (MARGIN + (place % 2) as f64 * (WIDTH / 2.0 - 12.0), 100.0 + (place / 2) as f64 * (length + 18.0));
            area(x, y, 3.0 * pitch + 5.0, length + 8.0, &|canvas, area| {
                canvas.rectangle(area, draw::set_colour(*number))
            });
            for (index, &card) in cards.iter().enumerate() {
                area(x + 4.0 + pitch * index as f64, y + 4.0, CARD_WIDTH, length, &|canvas, area| {
                    draw::card(canvas, area, card)
                });
            }
        }
        let scores = record.scores().into_iter().enumerate();
        for (index, (name, score)) in scores.filter(|(index, _)| 390.0 + ROW * (*index as f64) < bottom) {
            let (y, style) = (384.0 + ROW * index as f64, panel.style(18.0, false, INK));
            panel.text(&(index + 1).to_string(), MARGIN, y, panel.style(18.0, false, FAINT));
            panel.text(&String::from_iter(name.chars().take(20)), MARGIN + 24.0, y, style);
            panel.text_to_right(&score.to_string(), y, panel.style(18.0, true, if score < 0 { WARNING } else { INK }));
        }
    }

    fn status(&self, scene: &Scene) -> Line {
        match scene.record.takes.last() {
            _ if scene.sight.cards.iter().any(draw::Placed::is_doubtful) => {
                Line::Warning("A card marked ? may be misread: uncover it, or move it out of the glare".into())
            }
            Some(Take { set: false, returned: false, .. }) => {
                Line::Warning("The last three cards taken are not a set".into())
            }
            Some(Take { player: None, returned: false, .. }) => {
                Line::News("A set was taken: press its player's number".into())
            }
            _ => Line::Idle("Watching the table".into()),
        }
    }
}
