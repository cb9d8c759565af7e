//! Scrabble in the window: the board, the scores, the turns and the best plays.

use glam::DVec2;

use super::draw::{self, Marks};
use crate::canvas::panel::{FAINT, GOOD, INK, MARGIN, Panel, ROW, WARNING, WIDTH};
use crate::canvas::{Area, Canvas};
use crate::games::scrabble::follow::event::Correction;
use crate::games::scrabble::follow::watch::Sight;
use crate::games::scrabble::options::Rank;
use crate::games::scrabble::record::Record;
use crate::games::scrabble::record::advise::{self, Suggestion};
use crate::games::scrabble::rules::Tiles;
use crate::games::scrabble::rules::board::{SIDE, Square};
use crate::games::view::{self, Hints, Line, Pin, Request};
use crate::vision::Homography;

type Scene<'a> = view::Scene<'a, View>;

const LONGEST_NAME: usize = 18;

#[derive(Default)]
pub struct View {
    hides_rack: bool,
    /// The ranking is the other one than the command line's.
    swaps_rank: bool,
    /// The place in the list of top plays, and the rack that it was asked for.
    chosen: Option<(usize, String)>,
}

impl View {
    fn rank(&self, scene: &Scene) -> Rank {
        if (scene.sight.rank == Rank::Score) != self.swaps_rank { Rank::Score } else { Rank::Leave }
    }

    fn top(&self, scene: &Scene) -> Vec<Suggestion> {
        let mut plays = scene.record.hint.clone().filter(|_| scene.hints == Hints::On).unwrap_or_default();
        advise::rank(&mut plays, self.rank(scene));
        plays.truncate(advise::TOP);
        plays
    }

    fn chosen(&self, scene: &Scene) -> Option<usize> {
        let chosen = self.chosen.as_ref().filter(|(_, rack)| scene.record.rack.as_ref() == Some(rack));
        chosen.map(|chosen| chosen.0).filter(|&place| place < self.top(scene).len())
    }

    /// A play would give a hidden rack away, so it waits to be asked for.
    fn shown(&self, scene: &Scene) -> Option<Suggestion> {
        self.top(scene).get(self.chosen(scene).or((!self.hides_rack).then_some(0))?).cloned()
    }

    fn with_marks(&self, scene: &Scene, draw: impl FnOnce(&Marks)) {
        let board = scene.record.board().with(scene.sight.pending.iter().flat_map(|laid| &laid.tiles));
        let shown = self.shown(scene).filter(|_| scene.sight.pending.is_empty());
        let ghosts: Tiles = shown.map(|play| draw::ghosts(&board, &play)).unwrap_or_default();
        let misread = scene.record.standing().flat_map(|(_, laid, _)| &laid.doubtful);
        let doubtful: Vec<Square> =
            misread.chain(scene.sight.trouble.iter().flat_map(|trouble| &trouble.1)).copied().collect();
        draw(&Marks { board: &board, ghosts: &ghosts, doubtful: &doubtful });
    }

    /// Rows of text for the left and for the right, and whether each stands out.
    fn list(&self, scene: &Scene, room: usize) -> Vec<(String, String, bool)> {
        let record = scene.record;
        let Some(chosen) = self.chosen(scene) else {
            let row = |(index, turn)| {
                let (what, points) = record.describe(turn);
                let name = String::from_iter(record.players[turn.player].chars().take(8));
                (format!("{}. {name}  {what}", index + 1), format!("+{points}"), !record.doubts(turn).is_empty())
            };
            return record.turns.iter().enumerate().skip(record.turns.len().saturating_sub(room)).map(row).collect();
        };
        let row = |(place, play): (usize, Suggestion)| {
            let points = if self.rank(scene) == Rank::Score {
                play.score.to_string()
            } else {
                format!("{} ({:.0})", play.score, play.equity)
            };
            (format!("{} {}   {}", play.at, play.word, play.leave), points, place == chosen)
        };
        self.top(scene).into_iter().enumerate().skip((chosen + 1).saturating_sub(room)).take(room).map(row).collect()
    }
}

impl view::View for View {
    type Record = Record;
    type Sight = Sight;
    type Correction = Correction;

    const KEYS: &[(&str, &str)] = &[
        ("R", "Type a rack"),
        ("X", "Hide or show the rack"),
        ("Space", "Top plays, one by one"),
        ("L", "Rank by score, or with the leave"),
        ("B", "A blank's letter"),
        ("P, E", "Pass, exchange"),
        ("A", "Accept a flagged word"),
        ("K", "Correct a word or a tile"),
        ("U", "Take back the last turn"),
        ("1-4, W", "Who played last, or before"),
        ("F", "Final racks"),
        ("M", "Name the players"),
        ("N", "New game"),
        ("C", "Mark the corners"),
    ];
    const PIN: Option<Pin<Correction>> = Some(Correction::Corners);

    fn press(&mut self, letter: char, scene: &Scene) -> Option<Request<Correction>> {
        const RACK: &str = "Type the rack, with ? for a blank";
        match letter {
            'x' => (self.hides_rack, self.chosen) = (!self.hides_rack, None),
            'l' => self.swaps_rank ^= true,
            ' ' => {
                self.chosen =
                    scene.record.rack.clone().map(|rack| (self.chosen(scene).map_or(0, |place| place + 1), rack))
            }
            _ => {}
        }
        Some(match letter {
            'r' if self.hides_rack => Request::AskInSecret(RACK, Correction::Rack),
            'r' => Request::Ask(RACK, Correction::Rack),
            'b' => Request::Ask("The last blank's letter, or a square and a letter", Correction::Blank),
            'e' => Request::Ask("How many tiles were exchanged", Correction::Exchange),
            'k' => Request::Ask("A word, as in 8D QUIET, or a tile, as in H8 E", Correction::Word),
            'w' => Request::Ask("A turn's number, then who played it", Correction::Credit),
            'f' => Request::Ask("The tiles left on each rack, with commas between", Correction::End),
            'm' => Request::Ask("Type the names, with commas between", Correction::Players),
            '1'..='4' => Request::Correct(Correction::Credit(letter.into())),
            'p' => Request::Correct(Correction::Pass),
            'a' => Request::Correct(Correction::Accept),
            'u' => Request::Correct(Correction::Undo),
            'n' => Request::Correct(Correction::NewGame),
            _ => return None,
        })
    }

    fn draw_on_table(&self, canvas: &mut Canvas, to_window: &Homography, scene: &Scene) {
        if let Some(grid) = scene.sight.grid {
            self.with_marks(scene, |marks| draw::on_board(canvas, &to_window.after(grid.0), marks));
        }
    }

    fn draw_panel(&self, panel: &mut Panel, bottom: f64, scene: &Scene) {
        let record = scene.record;
        let area = Area { origin: panel.point(10.0, 6.0), size: DVec2::splat((WIDTH - 24.0) * panel.scale) };
        self.with_marks(scene, |marks| draw::diagram(panel.canvas, area, marks));
        let mut rows = (0..).map(|row| WIDTH + 8.0 + ROW * f64::from(row));
        for ((player, name), y) in record.players.iter().enumerate().zip(&mut rows) {
            let is_to_play = player == record.to_play() && record.last_racks.is_none();
            let style = panel.style(18.0, is_to_play, INK);
            panel.text(if is_to_play { "▶" } else { "" }, MARGIN, y, panel.style(15.0, false, GOOD));
            panel.text(&String::from_iter(name.chars().take(LONGEST_NAME)), MARGIN + 20.0, y, style);
            panel.text_to_right(&record.score(player).to_string(), y, style);
        }
        let y = rows.next().unwrap_or_default() + 6.0;
        if let Some(outcome) = record.outcome() {
            panel.paragraph(&outcome, y, 1, panel.style(18.0, true, GOOD));
        } else if let Some(rack) = &record.rack {
            let faces = rack.chars().map(|face| if self.hides_rack { '•' } else { face });
            panel.text(&String::from_iter(faces), MARGIN, y, panel.style(17.0, true, INK));
            let best = self.shown(scene).map(|play| format!("{} {} {}", play.at, play.word, play.score));
            panel.text_to_right(&best.unwrap_or_default(), y, panel.style(17.0, true, GOOD));
        }
        let list = self.list(scene, ((bottom - y - 24.0) / ROW) as usize);
        let colour = if self.chosen(scene).is_some() { GOOD } else { WARNING };
        for ((left, right, stands_out), y) in list.into_iter().zip(rows.map(|y| y + 10.0)) {
            let style = panel.style(16.0, false, if stands_out { colour } else { FAINT });
            panel.text(&left, MARGIN, y, style);
            panel.text_to_right(&right, y, style);
        }
    }

    fn status(&self, scene: &Scene) -> Line {
        let record = scene.record;
        let doubts = record
            .turns
            .last()
            .filter(|_| record.last_racks.is_none())
            .map(|turn| record.doubts(turn))
            .unwrap_or_default();
        match (scene.sight.pending.last(), &record.rack) {
            (Some(laid), _) => Line::News(format!("Being laid: {} {} +{}", laid.place, laid.word, laid.score)),
            (_, Some(_)) if scene.hints != Hints::On => Line::News("Hints are off".into()),
            (_, Some(_)) if !scene.sight.has_lexicon => Line::Warning(advise::no_list(&record.language)),
            (_, Some(_)) if let Some(trouble) = scene.hint_trouble => Line::Warning(trouble.into()),
            (_, Some(_)) if record.hint.as_ref().is_some_and(Vec::is_empty) => {
                Line::News("No play: pass or exchange".into())
            }
            (_, Some(_)) => Line::News("Press Space for the top plays".into()),
            _ if !doubts.is_empty() => {
                Line::Warning(format!("Last play, {}. A accepts a word, K corrects", doubts.join("; ")))
            }
            _ => Line::Idle("Press R to type a rack".into()),
        }
    }

    fn corners(sight: &Sight) -> Option<[DVec2; 4]> {
        sight.grid.map(|grid| grid.corners(SIDE))
    }
}
