//! One game in progress: decides which of the beam's moves are sure enough to announce.

use shakmaty::{Bitboard, Board, Color, KnownOutcome, Rank, Role, Square, attacks};

use super::announce::{self, DOUBTFUL};
use super::beam::{Beam, Start};
use super::board_state::BoardState;
use super::confidence::{self, Confidence};
use super::event::Event;
use super::evidence::Evidence;
use super::line::Line;
use super::mend::Looks;
use super::promotion::{PLIES_TO_SWAP_PAWN, PromotionLooks};
use super::signal;
use super::transition::{GOES_ON, UNDERPROMOTION};
use crate::games::chess::rules::{Ending, Position, differences};
use crate::games::chess::see::grid::{Orientation, square_names};
use crate::games::chess::see::photo::{CellReading, Posterior};

// Seconds with nothing over the board. Shorter waits announce what a pausing hand then changes; longer ones lag.
/// Before a half-seen move is announced.
const CALM: f64 = 0.25;
/// Before an illegal move, a takeback or a result is.
const LONG_CALM: f64 = 1.0;
/// Before a position counts as left standing.
const LEFT_STANDING: f64 = 5.0;
/// Seconds by which the second king of a result may follow the first: players shake hands and sign in between. A king
/// that went to the centre earlier than that made a move.
const SLOWEST_SIGNAL: f64 = 30.0;

// Squares that have changed lately and disagree with a line of play. A move changes two.
/// Less than one clear square.
const NO_MISMATCH: f32 = 0.9;
/// One square may be misread, but no move is missing.
const SLIGHT_MISMATCH: f32 = 1.5;
/// One move may be under way.
const ONE_MOVE_MISMATCH: f32 = 2.5;
/// More than castling changes, so hands are doing something other than playing.
const DISORDER: f32 = 4.5;
/// Even half a square is worth a second look, which costs only a few crops.
const UNCLEAR_MISMATCH: f32 = 0.6;

/// The beam's chance from which a thing is acted on, and below which it is given up. Between them nothing changes,
/// so that the log does not swing to and fro.
const LIKELY: f32 = 0.9;
const UNLIKELY: f32 = 0.1;
/// Below this chance of the leading position, faint changes are read too. It errs high, as that look is cheap.
const CLEAR_CHANCE: f32 = 0.95;
/// In nats: by this much each square of a move must favour it, for the move to be seen plainly rather than inferred.
const PLAIN_MARGIN: f32 = 0.5;
/// Tidying seldom makes this many legal plies in a row, and players seldom take back more.
const ORDERLY_PLIES: usize = 4;
/// Moves are learnt from only when they are this many plies old, as later ones may yet be revised.
const PLIES_BEFORE_LEARNING: usize = 2;
/// A square contradicted by more than this teaches nothing, in case the game is wrong about it.
const SUSPECT_CONTRADICTION: f32 = 0.6;

pub struct FollowedGame {
    pub beam: Beam,
    /// The game as the log has it.
    pub announced: Line,
    pub orientation: Orientation,
    /// The result stands, so nothing more is a move.
    pub over: bool,
    /// When each ply was announced.
    announced_at: Vec<f64>,
    last_was_plain: bool,
    /// The game as it last stood before anything that may be tidying up, and how it lay.
    orderly: Line,
    orderly_orientation: Orientation,
    read_start: Option<ReadStart>,
    promotion: PromotionLooks,
}

/// A start that was read from the picture.
struct ReadStart {
    /// Those that may be misread.
    doubtful_cells: Bitboard,
    looks: Looks,
    /// The game as it was at the last look.
    looked_at: Line,
}

impl FollowedGame {
    /// `orientations` are the ways that the board may lie, with their costs.
    pub fn new(line: Line, orientations: &[(f32, Orientation)]) -> Self {
        let start = |&(cost, orientation): &(f32, Orientation)| Start { cost, orientation, line: line.clone() };
        Self::among(orientations.iter().map(start).collect())
    }

    pub fn read_from_picture(self, doubtful_cells: Bitboard, looks: Looks) -> Self {
        Self { read_start: Some(ReadStart { doubtful_cells, looks, looked_at: self.announced.clone() }), ..self }
    }

    pub fn is_from_picture(&self) -> bool {
        self.read_start.is_some()
    }

    /// The moves will show which of the starts was right, and whose turn it was.
    pub fn among(starts: Vec<Start>) -> Self {
        let beam = Beam::new(starts);
        let line = beam.leader().line.clone();
        let orientation = beam.leader().orientation;
        Self {
            beam,
            announced: line.clone(),
            orientation,
            over: false,
            announced_at: vec![f64::MIN; line.plies()],
            last_was_plain: false,
            orderly: line,
            orderly_orientation: orientation,
            read_start: None,
            promotion: PromotionLooks::default(),
        }
    }

    /// The squares of a start read from the picture that may be misread.
    pub fn doubtful_start(&self) -> Bitboard {
        let cells = self.read_start.iter().flat_map(|start| start.doubtful_cells);
        cells.map(|cell| self.orientation.square(cell.into())).collect()
    }

    /// Whether a look may mend the start or name a promoted piece, and no move is under way.
    pub fn wants_look(&self, state: &BoardState) -> bool {
        !self.over && (self.wants_look_at_start() || self.wants_look_at_promotion(state))
    }

    fn wants_look_at_start(&self) -> bool {
        let has_moved = |start: &ReadStart| self.announced.plies_beyond(&start.looked_at) > 0;
        self.beam.leader().line == self.announced && self.read_start.as_ref().is_some_and(has_moved)
    }

    /// The leading line may already have another piece there, with too small a lead to be announced.
    fn wants_look_at_promotion(&self, state: &BoardState) -> bool {
        let leader = &self.beam.leader().line;
        let is_level =
            leader.plies() == self.announced.plies() && leader.board().occupied() == self.announced.board().occupied();
        is_level && self.promotion.wants_look(&self.announced, self.orientation, state)
    }

    /// Takes the slow net's readings of the board as it stands.
    pub fn look(&mut self, cells: Vec<CellReading>, state: &BoardState, events: &mut Vec<Event>) {
        if self.wants_look_at_promotion(state)
            && let Some(charge) = self.promotion.look(&self.announced, self.orientation, state, &cells)
        {
            self.beam.charge(&[charge]);
            self.beam.prune();
        }
        if self.wants_look_at_start() {
            self.mend_start(cells, state, events);
        }
    }

    /// Logs any better reading of the start.
    fn mend_start(&mut self, cells: Vec<CellReading>, state: &BoardState, events: &mut Vec<Event>) {
        let Some(read_start) = &mut self.read_start else { return };
        read_start.looks.add(self.announced.plies(), cells);
        read_start.looked_at = self.announced.clone();
        let turn = self.announced.start().position().turn();
        let guesses = read_start.looks.starts(&self.announced, self.orientation).guesses.into_iter();
        let starts = guesses.map(|guess| (-guess.chance.ln(), Position::seen(guess.board, turn)));
        let costs = self.beam.restart(starts.filter(|(_, start)| start.legal().is_some()).collect());
        let Some(line) = self.announced.played_from(self.beam.leader().line.start().position().clone()) else { return };
        if costs.is_empty() {
            return;
        }
        let doubtful_cells = Posterior::among(costs, self.orientation).doubtful_cells();
        let has_new_doubts = std::mem::replace(&mut read_start.doubtful_cells, doubtful_cells) != doubtful_cells;
        if line != self.announced {
            self.log_line(line, state, None, events);
        } else if has_new_doubts {
            events.push(self.mended_event(&line));
        }
    }

    fn mended_event(&self, line: &Line) -> Event {
        Event::Mended { fen: line.start().position().to_string(), doubtful: square_names(self.doubtful_start()) }
    }

    pub fn game_event(&self, line: &Line) -> Event {
        Event::Game {
            fen: line.start().position().to_string(),
            colours_swapped: false,
            from_picture: self.is_from_picture(),
            doubtful: square_names(self.doubtful_start()),
            picture: None,
            corners: None,
        }
    }

    pub fn in_disorder(&self, evidence: &Evidence) -> bool {
        !self.over && self.beam.leader().fresh_mismatch(evidence) >= DISORDER
    }

    /// Whether the leading line leaves a change unexplained, or has a close rival.
    pub fn is_unclear(&self, evidence: &Evidence) -> bool {
        let leader = self.beam.leader();
        leader.fresh_mismatch(evidence) > UNCLEAR_MISMATCH
            || self.beam.chance(|line| line.board() == leader.line.board()) < CLEAR_CHANCE
    }

    /// Roughly, how many squares differ from this game.
    /// The beam may follow tidying, one impossible move after another, so such moves do not count.
    pub fn mismatch(&self, evidence: &Evidence) -> f32 {
        let leader = self.beam.leader();
        let takes_much_back = self.orderly.plies_beyond(&leader.line) > ORDERLY_PLIES;
        if takes_much_back || !leader.line.ends_legally(leader.line.plies_beyond(&self.orderly)) {
            evidence.mismatch(self.orderly.board(), self.orderly_orientation)
        } else {
            evidence.mismatch(leader.line.board(), leader.orientation)
        }
    }

    /// Announces whatever has become sure.
    pub fn review(&mut self, state: &BoardState, events: &mut Vec<Event>) {
        if self.over {
            return;
        }

        // Step 1: kings in the centre are a result, and no moves.
        if let Some((line, outcome)) = self.result_signal(state) {
            if state.calm_for() >= LONG_CALM {
                self.announce(line, state, events);
                events.push(Event::Result { result: outcome.to_string(), by: Ending::Kings });
                self.over = true;
            }
            return;
        }
        if self.in_disorder(&state.evidence) {
            return;
        }

        // Step 2: announce as much of the leading line as is sure.
        if let Some(line) = self.line_to_announce(state) {
            self.orientation = self.beam.leader().orientation;
            // Later readings of half-hidden squares must not undo a move that was seen plainly and answered.
            if line.begins_with(&self.announced) && self.last_was_plain {
                self.beam.trust(&self.announced);
            }
            self.last_was_plain = self.is_plain_to_see(&line, state) && self.beam.confidence(&line) > DOUBTFUL;
            self.announce(line, state, events);
        }

        // Step 3: note the game to go back to, should what follows turn out to be tidying.
        if self.looks_like_play(state) {
            self.orderly = self.announced.clone();
            self.orderly_orientation = self.orientation;
            // What follows a mate that has stood for a while is analysis, not a takeback.
            self.over = state.calm_for() >= LEFT_STANDING && self.announced.position().outcome().is_some();
        }
    }

    /// Withdraws whatever was taken for moves, or for takebacks, while the pieces were being put away.
    pub fn discount_tidying(&mut self, state: &BoardState, events: &mut Vec<Event>) {
        if !self.over {
            self.orientation = self.orderly_orientation;
            self.announce(self.orderly.clone(), state, events);
        }
    }

    /// Makes `line` the game, whatever the camera thinks.
    pub fn impose(&mut self, line: Line, state: &BoardState, events: &mut Vec<Event>) {
        self.beam = Beam::new(vec![Start { cost: 0.0, orientation: self.orientation, line: line.clone() }]);
        self.orderly = line.clone();
        self.orderly_orientation = self.orientation;
        self.over = false;
        self.log_line(line, state, Some(1.0), events);
    }

    /// For a game from the log, whose last move may have been a pause or half of castling, and whose promoted pawn may
    /// not have been swapped yet. Returns the squares of such pawns.
    pub fn reopen_last_moves(&mut self, evidence: &Evidence) -> Bitboard {
        if let Some(last) = self.announced.last() {
            for step in last.before.position().legal_steps() {
                if step.promotion.is_none() && step != last.step {
                    self.beam.add_rival(last.before.then(step, true), GOES_ON, evidence);
                }
            }
        }
        let mut squares = Bitboard::EMPTY;
        for other in self.announced.other_promotions(PLIES_TO_SWAP_PAWN) {
            squares |= differences(other.board(), self.announced.board());
            self.beam.add_rival(other, UNDERPROMOTION, evidence);
        }
        squares
    }

    /// Where a pawn may be promoted, or lately was.
    pub fn promotion_squares(&self) -> Bitboard {
        let mut squares = Bitboard::EMPTY;
        for line in self.announced.backwards().take(PLIES_TO_SWAP_PAWN + 1) {
            for side in Color::ALL {
                let ready = line.board().by_piece(side.pawn()) & side.relative_rank(Rank::Seventh);
                squares.extend(ready.into_iter().flat_map(|pawn| attacks::king_attacks(pawn) & (!side).backrank()));
            }
        }
        squares
    }

    /// Learns the set from these squares of the announced position.
    pub fn learn_position(&mut self, state: &mut BoardState, squares: Bitboard) {
        self.learn(state, &self.announced.clone(), squares);
    }

    /// Learns the set from the squares that no likely line has touched lately.
    pub fn learn_from_play(&mut self, state: &mut BoardState) {
        let Some(earlier) = self.announced.backwards().nth(PLIES_BEFORE_LEARNING).cloned() else { return };
        let is_agreed = self.beam.chance(|other| other.begins_with(&earlier)) > LIKELY;
        if !is_agreed {
            return;
        }
        let mut unsafe_squares = Bitboard::EMPTY;
        for later in self.beam.leader().line.backwards().take_while(|line| line.plies() > earlier.plies()) {
            unsafe_squares |= differences(later.board(), earlier.board());
        }
        for ply in earlier.latest_plies(PLIES_TO_SWAP_PAWN).filter(|ply| ply.step.promotion.is_some()) {
            unsafe_squares.add(ply.step.to);
        }
        for square in Square::ALL {
            if state.evidence.fresh_contradiction(earlier.board(), self.orientation, square) > SUSPECT_CONTRADICTION {
                unsafe_squares.add(square);
            }
        }
        self.learn(state, &earlier, !unsafe_squares);
    }

    fn learn(&mut self, state: &mut BoardState, line: &Line, squares: Bitboard) {
        self.beam.charge(&state.learn(line.board(), self.orientation, squares));
        self.beam.prune();
    }

    /// The result that the kings show, and the game without any move that was only the first king being put there.
    fn result_signal(&self, state: &BoardState) -> Option<(Line, KnownOutcome)> {
        let was_played_long_ago = |line: &Line| {
            let time = line.plies().checked_sub(1).and_then(|last| self.announced_at.get(last));
            time.is_none_or(|time| state.at - time > SLOWEST_SIGNAL)
        };
        let ends_in_a_move = |line: &&Line| {
            let may_be_signal = signal::may_be_first_king(line, &state.evidence, self.orientation);
            line.ends_legally(1) && (!may_be_signal || was_played_long_ago(line))
        };
        let line = self.announced.backwards().find(ends_in_a_move)?;
        let outcome = signal::result(&state.evidence, line.board(), self.orientation, self.beam.leader())?;
        Some((line.clone(), outcome))
    }

    /// The longest beginning of the leading line that is sure, if the log should change to it.
    fn line_to_announce(&self, state: &BoardState) -> Option<Line> {
        let leader = &self.beam.leader().line;
        let is_sure = |line: &&Line| self.announced.begins_with(line) || self.is_sure(line, state);
        let line = leader.backwards().find(is_sure).unwrap_or(&self.announced);
        // Moves are not withdrawn until those that replace them are sure too.
        let is_half_sure = line.plies() < self.announced.plies().max(1) && line != leader;
        if *line == self.announced || is_half_sure {
            return None;
        }
        let is_takeback = self.announced.begins_with(line);
        let is_takeback_sure =
            || state.calm_for() >= LONG_CALM && self.beam.chance(|other| other.begins_with(&self.announced)) < UNLIKELY;
        (!is_takeback || is_takeback_sure()).then(|| line.clone())
    }

    fn is_sure(&self, line: &Line, state: &BoardState) -> bool {
        let Some(ply) = line.last() else { return true };
        let chance = self.beam.chance(|other| other.shares_last_move_of(line));
        if !line.ends_legally(line.plies_beyond(&self.announced)) {
            let is_explained = self.beam.leader().fresh_mismatch(&state.evidence) < SLIGHT_MISMATCH;
            let is_answered = ply.legal && self.is_plain_to_see(line, state);
            return is_explained && chance > LIKELY && (is_answered || state.calm_for() >= LONG_CALM);
        }
        if chance > DOUBTFUL && self.is_plain_to_see(line, state) {
            return true;
        }
        // Once the hand has gone, it is enough that some move was made. The likeliest is announced, with its doubt.
        let has_moved = |other: &Line| other.plies() >= line.plies() && !self.announced.begins_with(other);
        state.calm_for() >= CALM && self.beam.chance(has_moved) > LIKELY
    }

    /// Whether every square of the last move was seen to change, and the hand has let go.
    pub fn is_plain_to_see(&self, line: &Line, state: &BoardState) -> bool {
        let Some(ply) = line.last() else { return true };
        let orientation = self.beam.leader().orientation;
        let touched = differences(ply.before.board(), line.board());
        let nearby = touched | attacks::king_attacks(ply.step.to);
        let cost = |line: &Line, square| state.evidence.cost(line.board(), orientation, square);
        !nearby.into_iter().any(|square| state.is_obscured(orientation, square))
            && touched.into_iter().all(|square| cost(line, square) + PLAIN_MARGIN < cost(&ply.before, square))
    }

    /// Whether the announced game is one that was played, rather than pieces being put away.
    fn looks_like_play(&self, state: &BoardState) -> bool {
        let line = &self.announced;
        let mismatch = state.evidence.fresh_mismatch(line.board(), self.orientation);
        if mismatch < SLIGHT_MISMATCH && state.calm_for() >= LEFT_STANDING {
            return true;
        }
        let Some(progress) = line.plies().checked_sub(self.orderly.plies()) else { return false };
        let are_ordinary = |plies: usize| line.ends_legally(plies) && !line.backwards().take(plies).any(ends_homeward);
        let new_plies = line.plies_beyond(&self.orderly);
        let is_convincing = new_plies == 1 && mismatch < NO_MISMATCH || state.calm_for() >= LONG_CALM;
        let goes_on = are_ordinary(new_plies) && is_convincing;
        let is_back_in_order = progress >= ORDERLY_PLIES && are_ordinary(ORDERLY_PLIES);
        mismatch < ONE_MOVE_MISMATCH && (goes_on || is_back_in_order)
    }

    fn announce(&mut self, line: Line, state: &BoardState, events: &mut Vec<Event>) {
        // If the beam has left the orderly line behind, it has no confidence to give for it. That is not flagged anew.
        let is_left_behind = line == self.orderly && !self.beam.leader().line.begins_with(&line);
        let confidence = is_left_behind.then_some(DOUBTFUL);
        self.log_line(line, state, confidence, events);
    }

    /// Without a `confidence`, each new move is judged.
    fn log_line(&mut self, line: Line, state: &BoardState, confidence: Option<f32>, events: &mut Vec<Event>) {
        let shared = line.shared_plies(&self.announced);
        if shared < self.announced.plies() {
            events.push(Event::Retract { ply: shared + 1 });
        }
        if !line.has_same_start(&self.announced) {
            events.push(if shared == 0 { self.game_event(&line) } else { self.mended_event(&line) });
            // Going back to the orderly game must not bring back the misread start.
            if shared > 0 {
                self.orderly = self.orderly.played_from(line.start().position().clone()).unwrap_or(line.clone());
            }
        }
        let confidences = match confidence {
            Some(chance) => vec![Confidence::of(chance); line.plies() - shared],
            None => confidence::of_moves(&line, shared, &self.beam, state),
        };
        announce::moves(&line, shared, confidences, events);
        self.announced_at.truncate(shared);
        self.announced_at.resize(line.plies(), state.at);
        self.announced = line;
    }
}

/// Whether the last move puts a piece back where it starts a game, as tidying does.
fn ends_homeward(line: &Line) -> bool {
    let Some(ply) = line.last() else { return false };
    let Some(at_home) = Board::new().piece_at(ply.step.to) else { return false };
    let is_capture = ply.before.board().piece_at(ply.step.to).is_some();
    !is_capture && line.board().piece_at(ply.step.to) == Some(at_home) && (at_home.role != Role::Pawn || !ply.legal)
}
