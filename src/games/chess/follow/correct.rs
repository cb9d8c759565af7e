//! The user's corrections, which overrule the camera.

use shakmaty::Board;

use super::Follower;
use super::event::{Correction, Event};
use super::line::Line;
use super::play::Play;
use crate::games::chess::rules::Position;
use crate::games::chess::see::grid::Orientation;
use crate::games::chess::see::learn::Learner;

impl Follower {
    /// The error says, to the user, why nothing was changed.
    pub fn correct(&mut self, correction: &Correction) -> Result<Vec<Event>, String> {
        let mut events = vec![Event::Correction(correction.clone())];
        let play = self.play.as_ref().ok_or("No game has begun yet")?;
        let before_last = play.announced.last().map(|ply| &ply.before);
        let line = match correction {
            Correction::Undo if play.over && play.announced.position().outcome().is_none() => {
                events.push(Event::Retract { ply: play.announced.plies() + 1 });
                play.announced.clone()
            }
            Correction::Undo => before_last.ok_or("There is no move to undo")?.clone(),
            Correction::Move { text } => self.typed_move(text, play)?,
            Correction::SwapSides => {
                let start = play.announced.start().clone();
                let orientation = play.orientation.opposite();
                (self.play, self.last_orientation) = (None, None);
                self.relearn_colours(start.board(), orientation);
                self.begin(start, &[(0.0, orientation)], &mut events);
                return Ok(events);
            }
            Correction::NewGame => {
                self.last_orientation = self.orientation();
                (self.play, self.awaited) = (None, Line::starting_at(Position::default()));
                (self.candidate, self.unread, self.gap, self.insists) = (None, true, true, false);
                self.look_for_a_game(&mut events);
                return Ok(events);
            }
            Correction::Corners { .. }
            | Correction::FindBoard
            | Correction::Position { .. }
            | Correction::Follow { .. } => return Ok(events),
        };
        self.with_play(|play, moment| play.impose(line, moment, &mut events));
        self.evidence.set_freshness(0.0);
        Ok(events)
    }

    /// The next move, or one in place of the last: whichever the board looks more like.
    fn typed_move(&self, text: &str, play: &Play) -> Result<Line, String> {
        let mut lines = Vec::new();
        for line in play.announced.backwards().take(2) {
            match line.position().steps_typed_as(text)[..] {
                [] => {}
                [step] => lines.push(line.then(step, true)),
                _ => return Err(format!("{text} could be several moves: type both squares, as in g1f3")),
            }
        }
        let cost = |line: &Line| self.evidence.total_cost(line.board(), play.orientation);
        lines.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).ok_or(format!("{text} is not a legal move here"))
    }

    /// Forgets what was learnt with the sides the wrong way round.
    fn relearn_colours(&mut self, board: &Board, orientation: Orientation) {
        let options = [false, true].map(|inverted| {
            let (learner, mut evidence) = (Learner::afresh(inverted), self.evidence.clone());
            for (cell, known) in self.readings.iter_mut().enumerate() {
                if let Some((reading, learnt)) = known {
                    *learnt = false;
                    evidence.reinterpret(cell, &learner.chances(reading));
                }
            }
            (learner, evidence)
        });
        let [plain, inverted] = options;
        let is_inverted = inverted.1.total_cost(board, orientation) < plain.1.total_cost(board, orientation);
        (self.learner, self.evidence) = if is_inverted { inverted } else { plain };
    }
}
