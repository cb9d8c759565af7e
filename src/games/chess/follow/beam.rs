//! The likeliest games so far. A game's cost is the price of its moves plus the readings against it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use shakmaty::{Bitboard, Board, Color, Role, Square, attacks};

use super::evidence::{Account, Costs, Evidence};
use super::line::Line;
use crate::games::chess::rules::{PROMOTIONS, Step};
use crate::games::chess::see::grid::Orientation;
use crate::games::chess::see::read::class_of;

// Prices, against about 6 for each square that clearly changed.
const LEGAL: f32 = 3.0;
const UNDERPROMOTION: f32 = 0.7;
const TAKEBACK: f32 = 4.0;
const GOES_ON: f32 = 4.0;
const REVISION: f32 = 6.0;
const IGNORES_CHECK: f32 = 6.5;
const IMPOSSIBLE: f32 = 9.0;
const OUT_OF_TURN: f32 = 10.0;

const WIDTH: usize = 60;
const SEARCH_WIDTH: usize = 200;
const MOST_PLIES_AT_ONCE: usize = 5;
/// Costs above the leader's: up to which a guess is built on at once, and at which a game is dropped.
const PROMISING: f32 = 8.0;
const HOPELESS: f32 = 20.0;

#[derive(Clone)]
pub struct Hypothesis {
    pub line: Line,
    pub orientation: Orientation,
    account: Account,
    /// Another way to the same position that was nearly as cheap, and by how much it lost.
    rival: Option<(Line, f32)>,
}

/// A game to begin from, with its cost and how it lies.
pub type Start = (f32, Orientation, Line);

/// Cheapest first, and never empty.
pub struct Beam(Vec<Hypothesis>);

enum Transition {
    Play(Step, bool),
    TakeBack,
    /// The last move was only a pause on the way to this one.
    GoOn(Step),
}

type Pool = HashMap<(Orientation, Board, Color), usize>;

impl Beam {
    pub fn new(starts: Vec<Start>) -> Self {
        let start =
            |(cost, orientation, line)| Hypothesis { line, orientation, account: Account::new(cost), rival: None };
        let mut beam = Self(starts.into_iter().map(start).collect());
        beam.prune();
        beam
    }

    pub fn leader(&self) -> &Hypothesis {
        &self.0[0]
    }

    pub fn charge(&mut self, cell: usize, costs: &Costs) {
        for hypothesis in &mut self.0 {
            hypothesis.account.cost +=
                costs[class_of(hypothesis.line.board().piece_at(hypothesis.orientation.square(cell)))];
        }
    }

    /// Makes it dearer to go back on the last move of `line`. What a pawn became stays open.
    pub fn trust(&mut self, line: &Line) {
        let squares = |line: &Line| line.last().map(|ply| (ply.step.from, ply.step.to));
        let orientation = self.leader().orientation;
        for hypothesis in self.0.iter_mut().filter(|hypothesis| hypothesis.orientation == orientation) {
            if hypothesis.line.up_to(line.plies()).and_then(squares) != squares(line) {
                hypothesis.account.cost += REVISION;
            }
        }
        self.prune();
    }

    /// Extends every game by each short run of moves and takebacks that the evidence may allow.
    pub fn search(&mut self, evidence: &Evidence) {
        let mut pool: Pool = self.0.iter().enumerate().map(|(index, known)| (key(known), index)).collect();
        let mut frontier = self.0.clone();
        for _ in 0..MOST_PLIES_AT_ONCE {
            let mut options: Vec<_> = frontier.iter().flat_map(|parent| options(parent, evidence)).collect();
            options.sort_by(|a, b| a.0.cost.total_cmp(&b.0.cost));
            let least = self.0.iter().map(|known| known.account.cost).fold(f32::MAX, f32::min);
            let mut next = Vec::new();
            for (account, parent, how) in options.into_iter().take(3 * SEARCH_WIDTH) {
                if account.cost > least + HOPELESS || next.len() == SEARCH_WIDTH {
                    break;
                }
                let before = parent.line.last().map_or(&parent.line, |ply| &ply.before);
                let line = match how {
                    Transition::Play(step, legal) => parent.line.then(step, legal),
                    Transition::TakeBack => before.clone(),
                    Transition::GoOn(step) => before.then(step, true),
                };
                let promising = account.cost < (least + PROMISING).max(parent.account.cost);
                next.extend(
                    self.merge(&mut pool, Hypothesis { line, account, ..parent.clone() }).filter(|_| promising),
                );
            }
            frontier = next;
        }
        self.prune();
    }

    /// Keeps the cheaper way to each position. Returns the newcomer if it was kept.
    fn merge(&mut self, pool: &mut Pool, mut new: Hypothesis) -> Option<Hypothesis> {
        let known = match pool.entry(key(&new)) {
            Entry::Occupied(entry) => &mut self.0[*entry.get()],
            Entry::Vacant(entry) => {
                entry.insert(self.0.len());
                self.0.push(new.clone());
                return Some(new);
            }
        };
        let better = new.account.cost < known.account.cost - 1e-3;
        if better {
            std::mem::swap(known, &mut new);
        }
        let margin = new.account.cost - known.account.cost;
        let closest = |(line, old): &(Line, f32)| margin < *old || line.plies() < known.line.plies();
        if margin < 2.0 && new.line != known.line && known.rival.as_ref().is_none_or(closest) {
            known.rival = Some((new.line, margin));
        }
        better.then(|| known.clone())
    }

    pub fn prune(&mut self) {
        self.0.sort_by(|a, b| a.account.cost.total_cmp(&b.account.cost));
        let least = self.leader().account.cost;
        let mut kept: HashMap<Orientation, usize> = HashMap::new();
        // A mirrored reading may trail until a king or queen moves, so each orientation has its own places.
        self.0.retain_mut(|hypothesis| {
            let count = kept.entry(hypothesis.orientation).or_default();
            *count += 1;
            hypothesis.account.cost -= least;
            *count <= WIDTH && hypothesis.account.cost < HOPELESS
        });
    }

    /// The chance that the game is one for which `holds` is true, taking the leader's orientation as given.
    pub fn chance(&self, holds: impl Fn(&Line) -> bool) -> f32 {
        let (mut some, mut all) = (0.0, 0.0);
        for hypothesis in self.0.iter().filter(|other| other.orientation == self.leader().orientation) {
            let weight = (self.leader().account.cost - hypothesis.account.cost).exp();
            some += if holds(&hypothesis.line) { weight } else { 0.0 };
            all += weight;
        }
        some / all
    }

    /// The chance that the last move of a beginning of the leading game was played, and at that ply.
    pub fn confidence(&self, line: &Line) -> f32 {
        let differs = |(rival, _): &&(Line, f32)| line.plies() <= rival.plies() && !rival.shares_last_move_of(line);
        let order = self.leader().rival.as_ref().filter(differs).map_or(1.0, |rival| 1.0 / (1.0 + (-rival.1).exp()));
        order * self.chance(|other| other.shares_last_move_of(line))
    }
}

fn key(hypothesis: &Hypothesis) -> (Orientation, Board, Color) {
    (hypothesis.orientation, hypothesis.line.board().clone(), hypothesis.line.position().turn())
}

fn options<'a>(parent: &'a Hypothesis, evidence: &Evidence) -> Vec<(Account, &'a Hypothesis, Transition)> {
    let position = parent.line.position();
    let option = |board: &Board, price: f32, transition: Transition| {
        let mut account = evidence.weigh(parent.account, position.board(), board, parent.orientation);
        account.cost += price;
        (account, parent, transition)
    };
    let play = |step: Step, price: f32, legal: bool| {
        let price = price + if step.promotion.is_some_and(|role| role != Role::Queen) { UNDERPROMOTION } else { 0.0 };
        option(&position.board_after(step), price + oddness(position.board(), step), Transition::Play(step, legal))
    };
    let legal = position.legal_steps();
    let mut options: Vec<_> = legal.iter().map(|&step| play(step, LEGAL, true)).collect();
    if !legal.is_empty() || position.legal().is_none() {
        let illegal = illegal_steps(parent, evidence).into_iter().filter(|(step, _)| !legal.contains(step));
        options.extend(illegal.map(|(step, price)| play(step, price, false)));
    }
    if let Some(ply) = parent.line.last() {
        let before = ply.before.position();
        options.push(option(before.board(), TAKEBACK, Transition::TakeBack));
        let passes =
            |step: &Step| step.from == ply.step.from && attacks::between(step.from, step.to).contains(ply.step.to);
        let further = before.legal_steps().into_iter().filter(passes);
        options.extend(further.map(|step| option(&before.board_after(step), GOES_ON, Transition::GoOn(step))));
    }
    options
}

/// Breaks ties between orders of unseen moves: players mostly push central pawns before they develop behind them.
fn oddness(board: &Board, step: Step) -> f32 {
    let off_centre = (f32::from(u8::from(step.to.file())) - 3.5).abs();
    let home_pawns = (board.pawns() & Bitboard(0x00ff_0000_0000_ff00)).count() as f32;
    home_pawns * (0.003 * off_centre + if board.pawns().contains(step.from) { 0.0 } else { 0.01 })
}

/// Only between squares that were both seen to change: there are too many to try them all.
fn illegal_steps(parent: &Hypothesis, evidence: &Evidence) -> Vec<(Step, f32)> {
    let (position, board) = (parent.line.position(), parent.line.board());
    let seen = |square: Square, class: usize| {
        evidence.change_cost(parent.orientation.cell(square), class_of(board.piece_at(square)), class) < -1.0
    };
    let already_astray = parent.line.latest_plies(2).any(|ply| !ply.legal);
    let mut steps = Vec::new();
    for (from, piece) in board.iter().filter(|&(square, _)| seen(square, 0)) {
        let reach = position.reach(from);
        for to in
            (!board.by_color(piece.color) & !board.kings()).into_iter().filter(|&to| seen(to, class_of(Some(piece))))
        {
            let price = match (piece.color == position.turn(), reach.contains(to)) {
                (true, true) if already_astray => LEGAL,
                (true, true) => IGNORES_CHECK,
                (true, false) => IMPOSSIBLE,
                (false, true) => OUT_OF_TURN,
                (false, false) => continue,
            };
            if piece.role == Role::Pawn && to.rank() == (!piece.color).backrank() {
                steps.extend(PROMOTIONS.map(|role| (Step { from, to, promotion: Some(role) }, price)));
            } else {
                steps.push((Step { from, to, promotion: None }, price));
            }
        }
    }
    steps
}
