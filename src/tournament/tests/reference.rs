//! The manual's rules for a pairing's game, on plain lists. It has no logs, no disks and no restarts, and its delay
//! is a list of snapshots. All its moves are a pawn's single step, or an illegal leap of a knight.

use std::collections::BTreeMap;

use crate::games::chess::rules::{Ending, GameId, Position, Step};
use crate::tournament::note::Place;

const REVISABLE: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub struct Move {
    pub step: Step,
    pub is_legal: bool,
    pub is_checked: bool,
}

#[derive(Clone, Default, PartialEq)]
pub struct Game {
    pub start: Position,
    pub is_from_picture: bool,
    pub moves: Vec<Move>,
    pub is_last_waiting: bool,
    pub result: Option<(String, Ending)>,
}

/// What a board's log says, as far as it has been heard.
#[derive(Clone, Default)]
pub struct Camera {
    /// The last is the one on the board.
    pub games: Vec<(GameId, Game)>,
    /// Each game that ever began, and whether that was in the middle.
    pub beginnings: Vec<(GameId, bool)>,
    pub has_moved_this_round: bool,
}

/// One batch of a board's log.
pub struct News {
    pub games: Vec<(GameId, Game)>,
    pub has_move: bool,
    pub begins_game: bool,
    /// It passes on a repair: of which round, and the number that `Reference::untold` gave it.
    pub passed_on: Option<(u32, u64)>,
    pub made: f64,
}

#[derive(Clone, Default)]
pub struct Pairing {
    pub white: String,
    pub game: Game,
    given: Option<GameId>,
    untold: Option<Untold>,
    /// For each repair, the pairing before it and after it.
    repairs: Vec<(Pairing, Pairing)>,
}

#[derive(Clone, Copy)]
struct Untold {
    number: u64,
    game_on_board: Option<GameId>,
    plies_on_board: usize,
}

pub enum Command {
    /// Moves in place of the one at this index, or after the last.
    Type(usize, Vec<Step>),
    /// Leaves so many plies.
    Cut(usize),
    Confirm(usize),
    Rename(String),
    Result(Option<&'static str>, Option<usize>),
    Position(Position),
    Join,
    Adopt,
    Resume,
    Split,
    Undo,
}

/// The moves that lead from the end of one game to the end of a later one, if there are any.
pub type Way = fn(&Game, &Game) -> Option<Vec<Move>>;

/// White's name and the game of each pairing.
type Snapshot = BTreeMap<Place, (String, Game)>;

pub struct Reference {
    pub pairings: BTreeMap<Place, Pairing>,
    pub cameras: BTreeMap<usize, Camera>,
    starts: Vec<(u32, f64)>,
    snapshots: Vec<(f64, Snapshot)>,
    untold_so_far: u64,
    way: Way,
}

impl Game {
    pub fn steps(&self) -> Vec<Step> {
        self.moves.iter().map(|played| played.step).collect()
    }

    pub fn position_after(&self, plies: usize) -> Position {
        self.start.after_all(&self.steps()[..plies])
    }

    pub fn position(&self) -> Position {
        self.position_after(self.moves.len())
    }

    fn is_blank(&self) -> bool {
        self.moves.is_empty() && self.start == Position::default()
    }

    fn is_legal(&self) -> bool {
        self.moves.iter().all(|played| played.is_legal)
    }

    fn shared(&self, other: &Self) -> usize {
        let pairs = self.moves.iter().zip(&other.moves).filter(|_| self.start == other.start);
        pairs.take_while(|(own, other)| own.step == other.step).count()
    }

    fn begins_with(&self, other: &Self) -> bool {
        self.start == other.start && self.shared(other) == other.moves.len()
    }

    fn is_like(&self, other: &Self) -> bool {
        self.begins_with(other) && other.begins_with(self)
    }

    fn settled(&self) -> usize {
        let legal = self.moves.iter().take_while(|played| played.is_legal).count();
        legal.min(self.moves.len() - usize::from(self.is_last_waiting && self.result.is_none()))
    }

    fn checked(&self) -> usize {
        self.moves.iter().rposition(|played| played.is_checked).map_or(0, |index| index + 1)
    }

    fn cut(&mut self, plies: usize) {
        self.is_last_waiting &= plies >= self.moves.len();
        self.moves.truncate(plies);
    }

    fn take(&mut self, seen: &Self) {
        let shared = self.shared(seen);
        let is_last_settled_here = shared == seen.moves.len() && (shared < self.moves.len() || !self.is_last_waiting);
        let moves = [&self.moves[..shared], &seen.moves[shared..]].concat();
        *self = Self { moves, is_last_waiting: seen.is_last_waiting && !is_last_settled_here, ..seen.clone() };
    }

    /// The moves that `other` has after so many plies, as far as they can be played at the end of this game.
    fn can_go_on(&self, other: &Self, plies: usize) -> Vec<Move> {
        let is_as_long = self.start == other.start && self.moves.len() == plies;
        let fits = is_as_long || self.position().board() == other.position_after(plies).board();
        let count = if fits { self.position().legal_run(&other.steps()[plies..]).len() } else { 0 };
        other.moves[plies..plies + count].iter().map(|&played| Move { is_legal: true, ..played }).collect()
    }

    /// As in `8/8/… a3 h6 1-0`, with no position for the usual start.
    pub fn published(&self) -> String {
        let start = if self.start == Position::default() { String::new() } else { self.start.to_string() };
        let moves = String::from_iter(self.moves[..self.settled()].iter().map(|played| format!("{} ", played.step.to)));
        let result = self.result.as_ref().filter(|(_, by)| *by == Ending::Person || self.is_legal());
        format!("{start} {moves}{}", result.map_or("*", |(result, _)| result))
    }
}

impl Camera {
    fn game(&self, id: Option<GameId>) -> Option<&Game> {
        self.games.iter().find(|(other, _)| Some(*other) == id).map(|(_, game)| game)
    }

    fn last_id(&self) -> Option<GameId> {
        self.games.last().map(|(id, _)| *id)
    }

    fn last(&self) -> Option<&Game> {
        self.games.last().map(|(_, game)| game)
    }
}

impl Reference {
    pub fn new(boards_with_cameras: &[usize], way: Way) -> Self {
        let cameras = boards_with_cameras.iter().map(|&board| (board, Camera::default())).collect();
        Self { pairings: BTreeMap::new(), cameras, starts: Vec::new(), snapshots: Vec::new(), untold_so_far: 0, way }
    }

    pub fn current(&self) -> Option<u32> {
        self.starts.last().map(|&(round, _)| round)
    }

    pub fn start_round(&mut self, round: u32, boards: &[usize], now: f64) {
        self.pairings.extend(
            boards.iter().map(|&board| (Place { round, board }, Pairing { white: "?".into(), ..Pairing::default() })),
        );
        self.begin(round, now);
    }

    /// A warm-up vanishes even from what is being held back. A forfeit stands.
    pub fn restart_round(&mut self, round: u32, now: f64) {
        for (place, pairing) in self.pairings.iter_mut().filter(|(place, _)| place.round == round) {
            let before = pairing.without_repairs();
            let is_forfeit = pairing.game.is_blank();
            let held = self.snapshots.iter_mut().filter_map(|(_, games)| games.get_mut(place)).map(|(_, game)| game);
            for game in held.chain([&mut pairing.game]) {
                *game = Game { result: game.result.take().filter(|_| is_forfeit), ..Game::default() };
            }
            pairing.given = None;
            pairing.untold = None;
            if !is_forfeit {
                pairing.repairs.push((before, pairing.without_repairs()));
            }
        }
        self.begin(round, now);
    }

    fn begin(&mut self, round: u32, now: f64) {
        self.starts.push((round, now));
        for camera in self.cameras.values_mut() {
            camera.has_moved_this_round = false;
        }
        self.take_snapshot(now);
    }

    pub fn take_snapshot(&mut self, now: f64) {
        let games =
            self.pairings.iter().map(|(&place, pairing)| (place, (pairing.white.clone(), pairing.game.clone())));
        self.snapshots.extend(self.current().map(|_| (now, games.collect())));
    }

    /// The first pairings are public at once.
    pub fn as_of(&self, time: f64) -> Snapshot {
        let snapshot = self.snapshots.iter().rfind(|(taken, _)| *taken <= time).or(self.snapshots.first());
        snapshot.map(|(_, games)| games.clone()).unwrap_or_default()
    }

    pub fn hear(&mut self, board: usize, news: News) {
        let before = self.cameras[&board].clone();
        let mut after = Camera { games: news.games.clone(), ..before.clone() };
        after.has_moved_this_round |= news.has_move;
        let (last_id, last) = after.games.last().unwrap().clone();
        if news.begins_game {
            after.beginnings.push((last_id, last.start != Position::default()));
        }
        self.cameras.insert(board, after.clone());

        // What was played before a round was started again belongs to no round.
        let start = self.starts.iter().rposition(|&(_, started)| started <= news.made);
        let round = start.filter(|&index| self.starts.get(index + 1).is_none_or(|next| next.0 != self.starts[index].0));
        let round = round.map(|index| self.starts[index].0);
        let is_first_move = news.has_move && before.game(Some(last_id)).is_none_or(|game| game.moves.is_empty());
        let may_be_given = last.start == Position::default() || last.is_from_picture && after.games.len() == 1;
        let taker = round
            .map(|round| Place { round, board })
            .filter(|place| is_first_move && may_be_given && self.pairings[place].gives_way());
        if let Some(place) = taker {
            self.give(place, last_id);
            let pairing = self.pairings.get_mut(&place).unwrap();
            pairing.untold = None;
            if pairing.game.result.is_none() {
                pairing.game = last.clone();
            }
        }
        for place in
            Vec::from_iter(self.pairings.keys().copied().filter(|place| place.board == board && Some(*place) != taker))
        {
            match news.passed_on {
                Some((round, number)) if round == place.round => self.take_answer(place, number),
                _ => self.pairings.get_mut(&place).unwrap().follow(&before, &after, &news, round == Some(place.round)),
            }
        }
    }

    fn give(&mut self, place: Place, game: GameId) {
        for (other, pairing) in self.pairings.iter_mut().filter(|(other, _)| other.board == place.board) {
            if *other == place {
                pairing.given = Some(game);
            } else if pairing.given == Some(game) {
                pairing.given = None;
                pairing.untold = None;
            }
        }
    }

    fn take_answer(&mut self, place: Place, number: u64) {
        let (last_id, last) = self.cameras[&place.board].games.last().unwrap().clone();
        let untold = self.pairings.get_mut(&place).unwrap().untold.take();
        if untold.is_none() && self.pairings[&place].given != Some(last_id) {
            return;
        }
        self.give(place, last_id);
        let game = &mut self.pairings.get_mut(&place).unwrap().game;
        if game.result.is_none() && untold.is_some_and(|untold| untold.number == number) && last.begins_with(game) {
            game.take(&last);
        } else if game.result.is_none() && !last.is_like(game) {
            self.must_tell(place);
        }
    }

    fn must_tell(&mut self, place: Place) {
        self.untold_so_far += 1;
        let camera = &self.cameras[&place.board];
        let plies_on_board = camera.last().map_or(0, |last| last.moves.len());
        let untold = Untold { number: self.untold_so_far, game_on_board: camera.last_id(), plies_on_board };
        self.pairings.get_mut(&place).unwrap().untold = Some(untold);
    }

    /// The round and number of the repair that the board's camera is due to be told, and the moves it is to have.
    pub fn untold(&self, board: usize) -> Option<(u32, u64, Vec<Step>)> {
        let camera = &self.cameras[&board];
        self.pairings.iter().rev().filter(|(place, _)| place.board == board).find_map(|(place, pairing)| {
            let untold = pairing.untold.filter(|untold| untold.game_on_board == camera.last_id())?;
            let last = camera.last().cloned().unwrap_or_default();
            let since = last.moves.len().checked_sub(untold.plies_on_board)?;
            let later = pairing.game.can_go_on(&last, untold.plies_on_board);
            let steps = pairing.game.moves.iter().chain(&later).map(|played| played.step).collect();
            (since == 0 || later.len() == since && last.result.is_none()).then_some((place.round, untold.number, steps))
        })
    }

    /// Returns whether it is taken.
    pub fn command(&mut self, place: Place, command: &Command) -> bool {
        let old = self.pairings[&place].clone();
        let camera = self.cameras.get(&place.board).cloned().unwrap_or_default();
        let Some(mut new) = self.carried_out(place, &camera, command) else { return false };

        // A game that was ended or dropped by mistake takes the moves that were played meanwhile.
        let is_reopened = new.game.result.is_none() && (old.game.result.is_some() || old.given.is_none());
        let seen = camera.game(new.given);
        if let Some(seen) = seen.filter(|seen| is_reopened && seen.begins_with(&new.game) && !seen.is_like(&new.game)) {
            new.game.take(seen);
        }
        let has_changed = !new.game.is_like(&old.game) || new.game.result != old.game.result || new.given != old.given;
        let concerns_camera = has_changed || matches!(command, Command::Cut(_) | Command::Resume);
        let must_tell = concerns_camera && self.should_follow(place, &new, command);
        if concerns_camera {
            new.untold = None;
            new.game.is_last_waiting &= seen.is_some_and(|seen| seen.is_like(&new.game));
        }
        let is_repair = has_changed
            || must_tell
            || old.untold.is_some() != new.untold.is_some()
            || new.white != old.white
            || new.game != old.game;
        if is_repair && !matches!(command, Command::Undo | Command::Resume) {
            new.repairs.push((old.without_repairs(), new.without_repairs()));
        }
        let given = new.given;
        self.pairings.insert(place, new);
        if let Some(game) = given {
            self.give(place, game);
        }
        if must_tell {
            self.must_tell(place);
        }
        true
    }

    fn carried_out(&self, place: Place, camera: &Camera, command: &Command) -> Option<Pairing> {
        let mut new = self.pairings[&place].clone();
        let is_current = self.current() == Some(place.round);
        let is_on_board = new.given.is_some() && new.given == camera.last_id();
        let parts = self.later_parts(place, &new);
        let game = &mut new.game;
        match command {
            Command::Type(index, steps) => {
                let rest = game.moves.split_off((index + 1).min(game.moves.len()));
                game.moves.truncate(*index);
                game.moves.extend(steps.iter().map(|&step| Move { step, is_legal: true, is_checked: true }));
                let kept = game.position().legal_run(&Vec::from_iter(rest.iter().map(|played| played.step))).len();
                game.moves.extend(rest[..kept].iter().map(|&played| Move { is_legal: true, ..played }));
                game.is_last_waiting &= kept > 0 && kept == rest.len();
            }
            &Command::Cut(plies) => {
                game.cut(plies);
                let goes_on = parts.iter().find(|(_, part)| part.start.board() == game.position().board());
                if let Some(part) = goes_on.filter(|_| game.result.is_none()) {
                    new.join(part, self.way);
                }
            }
            &Command::Confirm(index) => {
                game.moves[index].is_checked = true;
                game.is_last_waiting &= index + 1 < game.moves.len();
            }
            Command::Rename(name) => new.white = name.clone(),
            Command::Result(result, plies) => {
                game.cut(plies.unwrap_or(usize::MAX));
                game.result = result.map(|result| (result.into(), Ending::Person));
                game.is_last_waiting = false;
            }
            Command::Position(start) => *game = Game { start: start.clone(), ..Game::default() },
            Command::Join => {
                let joined = parts.iter().filter(|part| new.join(part, self.way)).count();
                (joined > 0).then_some(())?;
            }
            Command::Adopt => {
                let last = camera.last()?;
                let is_held = is_on_board && !last.is_like(game) && game.result.is_none();
                let is_other = !is_on_board && is_current && camera.has_moved_this_round && !last.moves.is_empty();
                *game = (is_held || is_other).then(|| last.clone())?;
                new.given = camera.last_id();
            }
            Command::Resume => {
                (self.cameras.contains_key(&place.board) && game.result.is_none() && (is_current || is_on_board))
                    .then_some(())?
            }
            Command::Split => return None,
            Command::Undo => {
                let (before, after) = new.repairs.pop()?;
                new.game = undone(&before.game, &after.game, &new.game);
                if before.white != after.white {
                    new.white = before.white;
                }
                if before.given != after.given
                    && before.given.is_none_or(|game| self.owner(place.board, game).is_none())
                {
                    new.given = before.given;
                }
            }
        }
        Some(new)
    }

    fn owner(&self, board: usize, game: GameId) -> Option<&Pairing> {
        self.pairings
            .iter()
            .find(|(place, pairing)| place.board == board && pairing.given == Some(game))
            .map(|(_, pairing)| pairing)
    }

    /// What the camera read from the picture after the pairing's game, or since the pieces were last set up.
    fn later_parts(&self, place: Place, pairing: &Pairing) -> Vec<(GameId, Game)> {
        let camera =
            self.cameras.get(&place.board).filter(|_| pairing.given.is_some() || self.current() == Some(place.round));
        let Some(camera) = camera else { return Vec::new() };
        let is_before = |&(id, is_mid_game): &(GameId, bool)| pairing.given.map_or(!is_mid_game, |given| given == id);
        let first = camera.beginnings.iter().rposition(is_before).map_or(0, |index| index + 1);
        let ids = camera.beginnings[first..].iter().take_while(|(_, is_mid_game)| *is_mid_game).map(|(id, _)| *id);
        ids.filter(|&id| self.owner(place.board, id).is_none())
            .filter_map(|id| Some((id, camera.game(Some(id))?.clone())))
            .collect()
    }

    fn should_follow(&self, place: Place, new: &Pairing, command: &Command) -> bool {
        let Some(camera) = self.cameras.get(&place.board).filter(|_| new.game.result.is_none()) else { return false };
        let is_current = self.current() == Some(place.round);
        let Some((last_id, last)) = camera.games.last() else { return is_current };
        if new.given == Some(*last_id) {
            return !last.is_like(&new.game) || last.result.is_some() || matches!(command, Command::Resume);
        }
        let is_part = self.later_parts(place, new).iter().any(|(id, _)| id == last_id);
        let is_put_back = matches!(command, Command::Cut(_)) && is_part;
        let is_joined = matches!(command, Command::Join) && self.pairings[&place].given == Some(*last_id);
        let is_idle = self.owner(place.board, *last_id).map_or(last.is_blank(), |owner| owner.game.result.is_some());
        let is_wanted = matches!(command, Command::Resume | Command::Position(_));
        is_current && (is_wanted || is_put_back || is_joined || is_idle && new.given.is_none() && !new.game.is_blank())
    }
}

impl Pairing {
    fn without_repairs(&self) -> Self {
        Self { white: self.white.clone(), game: self.game.clone(), given: self.given, ..Self::default() }
    }

    fn gives_way(&self) -> bool {
        let game = &self.game;
        let is_from_camera = game.checked() == 0 && (game.start == Position::default() || game.is_from_picture);
        game.is_blank() || is_from_camera && game.moves.len() <= REVISABLE && game.result.is_none()
    }

    fn follow(&mut self, before: &Camera, after: &Camera, news: &News, is_its_round: bool) {
        let game = &mut self.game;
        let Some(was) = before.game(self.given) else { return };
        let is = after.game(self.given).cloned().unwrap_or(Game {
            moves: Vec::new(),
            is_last_waiting: false,
            result: None,
            ..was.clone()
        });
        if is == *was || game.result.is_some() || game.is_blank() && !is_its_round {
            return;
        }
        let signal = is.result.clone().filter(|_| was.result.is_none());
        let (settled, shared) = (game.settled(), game.shared(&is));
        let is_rethought =
            shared + REVISABLE >= settled && (is.moves.len() >= settled || signal.is_some() || news.begins_game);
        let is_turned_round = is.steps().starts_with(&Vec::from_iter(game.steps().into_iter().map(Step::mirrored)));
        let is_false_start = is_its_round && settled <= REVISABLE;
        let follows = match was.is_like(game) {
            true => {
                shared >= game.checked() && (shared >= settled || is_rethought || is_turned_round || is_false_start)
            }
            false => is.begins_with(game) && was.shared(&is) <= game.moves.len(),
        };
        if follows {
            let result = if is.result == was.result && is.is_like(was) { None } else { is.result.clone() };
            game.take(&is);
            game.result = result;
            self.untold = None;
        } else {
            game.cut(if was.is_like(game) { settled } else { usize::MAX });
            game.result = signal;
        }
    }

    /// Returns whether the part could be reached.
    fn join(&mut self, (id, part): &(GameId, Game), way: Way) -> bool {
        let Some(moves) = way(&self.game, part) else { return false };
        if !moves.is_empty() {
            self.game.is_last_waiting = part.is_last_waiting;
        }
        self.game.moves.extend(moves);
        self.game.result = self.game.result.take().filter(|(_, by)| *by == Ending::Person).or(part.result.clone());
        self.given = Some(*id);
        true
    }
}

/// Only what the repair changed is put back, and moves that were played since are kept if they still fit.
fn undone(before: &Game, after: &Game, now: &Game) -> Game {
    let mut game = now.clone();
    if before.is_like(after) {
        for index in (0..before.shared(now)).filter(|&index| before.moves[index] != after.moves[index]) {
            game.moves[index].is_checked = before.moves[index].is_checked;
        }
    } else {
        let later = if now.begins_with(after) { before.can_go_on(now, after.moves.len()) } else { Vec::new() };
        let has_the_last = !later.is_empty() && after.moves.len() + later.len() == now.moves.len();
        let result = if later.is_empty() { &before.result } else { &now.result };
        game = Game {
            moves: [before.moves.clone(), later].concat(),
            is_last_waiting: has_the_last && now.is_last_waiting,
            result: result.clone(),
            ..before.clone()
        };
    }
    if before.result != after.result {
        game.result = before.result.clone();
    }
    game
}
