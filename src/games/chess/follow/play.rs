//! One game in progress: decides which of the beam's moves are sure enough to announce.

use shakmaty::{Bitboard, Board, Color, KnownOutcome, Square, attacks};

use super::beam::{Beam, Start};
use super::event::Event;
use super::evidence::Evidence;
use super::line::Line;
use super::recognise;
use crate::games::chess::rules::{Ending, differences};
use crate::games::chess::see::grid::Orientation;

/// Below this confidence a move is flagged as doubtful.
const DOUBTFUL: f32 = 0.8;
/// With this many squares unexplained, hands are doing something other than playing.
const DISORDER: f32 = 4.5;
/// Seconds with nothing over the board: before a half-seen move is announced, before an illegal move,
/// a takeback or a result is, and before a position counts as left standing.
const CALM: f64 = 0.25;
const LONG_CALM: f64 = 1.0;
const LEFT_STANDING: f64 = 5.0;

/// The present state of the table.
pub struct Moment<'a> {
    pub evidence: &'a Evidence,
    pub obscured_cells: Bitboard,
    pub calm_for: f64,
    pub at: f64,
}

pub struct Play {
    pub beam: Beam,
    pub announced: Line,
    pub orientation: Orientation,
    announced_at: Vec<f64>,
    last_was_plain: bool,
    /// The game as it last stood before anything that may be tidying up.
    orderly: (Line, Orientation),
    /// The result stands, so nothing more is a move.
    pub over: bool,
    /// For a start that was read from the picture, the cells that may be misread.
    doubtful_cells: Option<Bitboard>,
}

impl Play {
    pub fn new(line: Line, orientations: &[(f32, Orientation)]) -> Self {
        Self::among(orientations.iter().map(|&(cost, orientation)| (cost, orientation, line.clone())).collect())
    }

    /// The moves will show which of the readings was right, and whose turn it was.
    pub fn from_picture(readings: Vec<Start>, doubtful_cells: Bitboard) -> Self {
        Self { doubtful_cells: Some(doubtful_cells), ..Self::among(readings) }
    }

    fn among(starts: Vec<Start>) -> Self {
        let beam = Beam::new(starts);
        let line = beam.leader().line.clone();
        let (orientation, announced_at) = (beam.leader().orientation, vec![f64::MIN; line.plies()]);
        Self {
            beam,
            announced: line.clone(),
            orientation,
            announced_at,
            last_was_plain: false,
            orderly: (line, orientation),
            over: false,
            doubtful_cells: None,
        }
    }

    pub fn doubtful_start(&self) -> Bitboard {
        self.doubtful_cells.into_iter().flatten().map(|cell| self.orientation.square(cell.into())).collect()
    }

    pub fn game_event(&self, line: &Line) -> Event {
        Event::Game {
            fen: line.start().position().to_string(),
            colours_swapped: false,
            from_picture: self.doubtful_cells.is_some(),
            doubtful: self.doubtful_start().into_iter().map(|square| square.to_string()).collect(),
            picture: None,
        }
    }

    pub fn in_disorder(&self, evidence: &Evidence) -> bool {
        let leader = self.beam.leader();
        !self.over && evidence.fresh_mismatch(leader.line.board(), leader.orientation) >= DISORDER
    }

    /// How far the board is from this game. The beam may follow tidying, move by impossible move, so those do not count.
    pub fn mismatch(&self, evidence: &Evidence) -> f32 {
        let leader = self.beam.leader();
        let shared = leader.line.shared_plies(&self.orderly.0);
        let astray = self.orderly.0.plies() > shared + 4
            || leader.line.latest_plies(leader.line.plies() - shared).any(|ply| !ply.legal);
        let (line, orientation) =
            if astray { (&self.orderly.0, self.orderly.1) } else { (&leader.line, leader.orientation) };
        evidence.mismatch(line.board(), orientation)
    }

    pub fn review(&mut self, moment: &Moment, events: &mut Vec<Event>) {
        if self.over {
            return;
        }
        if let Some((line, outcome)) = self.signal(moment) {
            if moment.calm_for >= LONG_CALM {
                self.announce(line, moment, events);
                events.push(Event::Result { result: outcome.to_string(), by: Ending::Kings });
                self.over = true;
            }
            return;
        }
        if self.in_disorder(moment.evidence) {
            return;
        }
        let leader = self.beam.leader().clone();
        let sure = |line: &&Line| self.announced.begins_with(line) || self.is_sure(line, moment);
        let line = leader.line.backwards().find(sure).unwrap_or(&self.announced).clone();
        let taken_back =
            || moment.calm_for >= LONG_CALM && self.beam.chance(|other| other.begins_with(&self.announced)) < 0.1;
        let half_sure = line.plies() < self.announced.plies().max(1) && line != leader.line;
        if line != self.announced && !half_sure && (!self.announced.begins_with(&line) || taken_back()) {
            self.orientation = leader.orientation;
            // Later readings of half-hidden squares must not talk us out of a move that was seen plainly and answered.
            if line.begins_with(&self.announced) && self.last_was_plain {
                self.beam.trust(&self.announced);
            }
            self.last_was_plain = self.is_plain_to_see(&line, moment) && self.beam.confidence(&line) > DOUBTFUL;
            self.announce(line, moment, events);
        }
        if self.looks_like_play(moment) {
            self.orderly = (self.announced.clone(), self.orientation);
            // What follows a mate that has stood for a while is analysis, not a takeback.
            self.over = moment.calm_for >= LEFT_STANDING && self.announced.position().outcome().is_some();
        }
    }

    /// Withdraws whatever was taken for moves, or for takebacks, while the pieces were being put away.
    pub fn discount_tidying(&mut self, moment: &Moment, events: &mut Vec<Event>) {
        if !self.over {
            self.orientation = self.orderly.1;
            self.announce(self.orderly.0.clone(), moment, events);
        }
    }

    /// Makes `line` the game, whatever the camera thinks.
    pub fn impose(&mut self, line: Line, moment: &Moment, events: &mut Vec<Event>) {
        self.beam = Beam::new(vec![(0.0, self.orientation, line.clone())]);
        (self.orderly, self.over) = ((line.clone(), self.orientation), false);
        self.emit(line, moment.at, events, |_, _| 1.0);
    }

    /// The first king put in the centre may have been taken for a move.
    fn signal(&self, moment: &Moment) -> Option<(Line, KnownOutcome)> {
        let leader = self.beam.leader();
        let long_played = |line: &Line| {
            let time = line.plies().checked_sub(1).and_then(|last| self.announced_at.get(last));
            self.announced.begins_with(line) && time.is_none_or(|time| moment.at - time > LEFT_STANDING + LONG_CALM)
        };
        let is_move = |line: &&Line| {
            let legal = line.last().is_none_or(|ply| ply.legal);
            legal && (!self.may_be_king_to_centre(line, moment) || long_played(line))
        };
        let line = self.announced.backwards().find(is_move)?;
        let (outcome, board) = recognise::result_signal(moment.evidence, line.board(), self.orientation)?;
        // Ordinary moves fill the centre too, so the signal must explain the picture better than they do.
        let ordinary = leader.line.backwards().find(|line| line.latest_plies(3).all(|ply| ply.legal))?;
        let gain = moment.evidence.total_cost(ordinary.board(), leader.orientation)
            - moment.evidence.total_cost(&board, self.orientation);
        let kings = [Color::White, Color::Black]
            .into_iter()
            .filter_map(|side| board.king_of(side).zip(line.board().king_of(side)));
        let each_moved = kings.filter(|(to, from)| to != from).all(|(to, from)| {
            let cost = |board: &Board| {
                [to, from].map(|square| moment.evidence.cost(board, self.orientation, square)).iter().sum::<f32>()
            };
            cost(&board) + 2.0 < cost(line.board())
        });
        (gain > 3.0 && each_moved).then(|| (line.clone(), outcome))
    }

    /// Whether the last move put a king in the centre, or put there a piece that was not seen to leave its square.
    fn may_be_king_to_centre(&self, line: &Line, moment: &Moment) -> bool {
        line.last().filter(|ply| Bitboard::CENTER.contains(ply.step.to)).is_some_and(|ply| {
            line.board().kings().contains(ply.step.to)
                || moment.evidence.contradiction(ply.before.board(), self.orientation, ply.step.from) < 0.7
        })
    }

    fn is_sure(&self, line: &Line, moment: &Moment) -> bool {
        let Some(ply) = line.last() else { return true };
        let chance = self.beam.chance(|other| other.shares_last_move_of(line));
        let new_plies = line.plies() - line.shared_plies(&self.announced);
        if line.latest_plies(new_plies).any(|ply| !ply.legal) {
            let leader = self.beam.leader();
            let explained = moment.evidence.fresh_mismatch(leader.line.board(), leader.orientation) < 1.5;
            let answered = ply.legal && self.is_plain_to_see(line, moment);
            return explained && chance > 0.9 && (answered || moment.calm_for >= LONG_CALM);
        }
        let some_move =
            || self.beam.chance(|other| other.plies() >= line.plies() && !self.announced.begins_with(other));
        chance > DOUBTFUL && self.is_plain_to_see(line, moment) || moment.calm_for >= CALM && some_move() > 0.9
    }

    /// Whether every square of the last move was seen to change, and the hand has let go.
    fn is_plain_to_see(&self, line: &Line, moment: &Moment) -> bool {
        let Some(ply) = line.last() else { return true };
        let orientation = self.beam.leader().orientation;
        let touched = differences(ply.before.board(), line.board());
        let mut around = (touched | attacks::king_attacks(ply.step.to)).into_iter();
        let cost = |line: &Line, square| moment.evidence.cost(line.board(), orientation, square);
        !around.any(|square| moment.obscured_cells.contains(Square::ALL[orientation.cell(square)]))
            && touched.into_iter().all(|square| cost(line, square) + 0.5 < cost(&ply.before, square))
    }

    fn looks_like_play(&self, moment: &Moment) -> bool {
        let line = &self.announced;
        let ordinary = |plies: usize| {
            line.latest_plies(plies).all(|ply| ply.legal) && !line.backwards().take(plies).any(recognise::ends_homeward)
        };
        let unexplained = moment.evidence.fresh_mismatch(line.board(), self.orientation);
        let progress = line.plies().checked_sub(self.orderly.0.plies());
        let new_plies = line.plies() - line.shared_plies(&self.orderly.0);
        let goes_on = progress.is_some() && ordinary(new_plies);
        let convincing = new_plies == 1 && unexplained < 0.9 || moment.calm_for >= LONG_CALM;
        unexplained < 2.5 && (goes_on && convincing || progress >= Some(4) && ordinary(4))
            || unexplained < 1.5 && moment.calm_for >= LEFT_STANDING
    }

    fn announce(&mut self, line: Line, moment: &Moment, events: &mut Vec<Event>) {
        let restoring = line == self.orderly.0;
        self.emit(line, moment.at, events, |beam, line| if restoring { DOUBTFUL } else { beam.confidence(line) });
    }

    fn emit(&mut self, line: Line, at: f64, events: &mut Vec<Event>, confidence: impl Fn(&Beam, &Line) -> f32) {
        let shared = line.shared_plies(&self.announced);
        if shared < self.announced.plies() {
            events.push(Event::Retract { ply: shared + 1 });
        }
        if shared == 0 && line.start() != self.announced.start() {
            events.push(self.game_event(&line));
        }
        let new: Vec<&Line> = line.backwards().take(line.plies() - shared).collect();
        for (after, played) in new.into_iter().rev().filter_map(|line| Some((line, line.last()?))) {
            let (ply, confidence) = (after.plies(), confidence(&self.beam, after));
            events.push(Event::Move {
                ply,
                uci: played.step.to_string(),
                san: played.before.position().notation(played.step),
                fen: after.position().to_string(),
                confidence: (confidence * 1000.0).round() / 1000.0,
                illegal: !played.legal,
                picture: None,
            });
            let first_illegal = !played.legal && played.before.position().legal().is_some();
            if first_illegal || confidence < DOUBTFUL {
                let reason = if first_illegal { "illegal move" } else { "not seen clearly" };
                let squares = [played.step.from, played.step.to].map(|square| square.to_string()).into();
                events.push(Event::Doubt { ply, squares, reason: reason.into() });
            }
        }
        if let Some(outcome) = line.position().outcome().filter(|_| line.plies() > shared) {
            events.push(Event::Result { result: outcome.to_string(), by: Ending::Rules });
        }
        self.announced_at.truncate(shared);
        self.announced_at.resize(line.plies(), at);
        self.announced = line;
    }
}
