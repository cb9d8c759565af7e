//! Plays random evenings on a tournament and on the reference. EVENINGS asks for more than the usual, and
//! FIRST_EVENING for other ones.

use std::collections::{BTreeMap, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use fastrand::Rng;
use jiff::{SignedDuration, Timestamp};
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use shakmaty::{Rank, Role, Square};

use super::hall::{self, Entries, FAR, FAR_CLOCK_ERROR, Hall, NEAR, TYPED};
use super::reference::{Command, Game, Move, News, Reference};
use crate::games::chess::follow::event::{Correction, Event};
use crate::games::chess::record::order::{Order, Repair};
use crate::games::chess::record::{Record, change, join};
use crate::games::chess::rules::{Ending, GameRecord, Position, Step};
use crate::journal::{Entry, Log, LogKind, Memory};
use crate::system::clock::Clock;
use crate::tournament::note::{LOG_KIND, Note, Place};
use crate::tournament::pairing_game::PairingGame;
use crate::tournament::plan::Plan;

const STEPS: usize = 60;
const MOST_ROUNDS: u32 = 3;
const RESULTS: [&str; 3] = ["1-0", "0-1", "1/2-1/2"];

/// How often each thing happened, so that the test can tell that it tried them all.
type Tally = BTreeMap<&'static str, usize>;

struct Evening {
    random: Rng,
    hall: Hall,
    reference: Reference,
    delay: f64,
    /// Each board's log, as far as the reference has heard it.
    heard: BTreeMap<usize, Record>,
    /// What has reached the publisher while the event's log could not be written, and when it was made.
    undecided: Vec<(usize, Entries, f64)>,
    /// The steady time of each millisecond of the time of day at which anything happened.
    true_times: HashMap<i64, f64>,
    /// The reference's number for each repair that a camera was told.
    told: HashMap<Timestamp, u64>,
    /// A restart goes by the time of day, so a jump must have been logged before one.
    is_jump_unlogged: bool,
    last_repair: Option<(u32, Repair)>,
    /// Each log's bytes when it was last opened.
    opened: [Vec<u8>; 4],
    /// Writing PGN takes most of the time, so a game that is the very same is not written again.
    summaries: BTreeMap<Place, (Arc<PairingGame>, String)>,
    story: Vec<String>,
    tally: Tally,
}

#[test]
fn random_evenings_publish_what_the_reference_does() {
    let number = |name, usual| std::env::var(name).map_or(usual, |given| given.parse::<u64>().unwrap());
    let (first, count) = (number("FIRST_EVENING", 0), number("EVENINGS", 400));
    let plans = [0, 25, 300].map(|delay| hall::plan(&format!("wait = true\ndelay_seconds = {delay}")));
    let play = |seed: u64| Evening::new(seed, plans[seed as usize % plans.len()].clone()).play(seed);
    let tally = (first..first + count).into_par_iter().map(play).reduce(Tally::new, |mut all, more| {
        for (what, count) in more {
            *all.entry(what).or_default() += count;
        }
        all
    });
    println!("{count} evenings: {tally:?}");
    let commands = ["type", "cut", "confirm", "rename", "result", "position", "join", "adopt", "resume", "undo"];
    let others =
        ["told", "stale at the camera", "repeated", "refused by the disk", "restart", "kill", "jump", "earlier round"];
    for what in commands.into_iter().chain(others).filter(|_| count >= 400) {
        assert!(tally.contains_key(what), "no evening had {what}");
    }
}

impl Evening {
    fn new(seed: u64, plan: Plan) -> Self {
        Self {
            random: Rng::with_seed(seed),
            delay: plan.setup.delay.into(),
            hall: Hall::new(plan),
            reference: Reference::new(&[NEAR, FAR], way),
            heard: BTreeMap::new(),
            undecided: Vec::new(),
            true_times: HashMap::new(),
            told: HashMap::new(),
            is_jump_unlogged: false,
            last_repair: None,
            opened: Default::default(),
            summaries: BTreeMap::new(),
            story: Vec::new(),
            tally: Tally::new(),
        }
    }

    fn play(mut self, seed: u64) -> Tally {
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            for _ in 0..STEPS {
                self.step();
            }
            self.end();
        }));
        assert!(outcome.is_ok(), "evening {seed} went wrong after:\n{}", self.story.join("\n"));
        self.tally
    }

    fn step(&mut self) {
        let seconds = self.random.choice([1, 1, 2, 4, 4, 9, 40, 120]).unwrap();
        self.pass(seconds);
        match self.random.u8(..100) {
            0..40 => {
                let board = self.random.choice([NEAR, FAR]).unwrap();
                self.at_the_board(board);
            }
            40..72 => self.operate(),
            72..76 => self.repeat_last_repair(),
            76..82 => self.start_a_round(),
            82..84 => self.join_what_was_lost(),
            84..91 => self.fail_or_recover(),
            91..95 => self.kill(),
            95..97 => self.jump(),
            _ => {}
        }
        self.settle();
        self.check();
    }

    /// With everything working again, a last restart must find all that was published.
    fn end(&mut self) {
        for file in self.files() {
            *file.failing.lock() = None;
        }
        self.hall.is_far_heard = true;
        self.pass(1);
        self.hall.restart_publisher();
        self.hall.restart_far();
        self.pass(400);
        self.check();
    }

    fn now(&self) -> f64 {
        self.hall.now.lock().steady
    }

    fn files(&self) -> [Memory; 4] {
        let files = self.hall.files.clone();
        [files.event, files.near, files.far, files.copy]
    }

    fn can_write_event_log(&self) -> bool {
        self.hall.files.event.failing.lock().is_none()
    }

    fn count(&mut self, what: &'static str) {
        *self.tally.entry(what).or_default() += 1;
    }

    fn pass(&mut self, seconds: i64) {
        self.hall.pass(seconds);
        self.story.push(format!("at {:.0} s", self.now()));
        self.settle();
    }

    /// Lets everything be written, heard and passed on that can be.
    fn settle(&mut self) {
        let now = *self.hall.now.lock();
        self.true_times.insert(now.time.as_millisecond(), now.steady);
        self.tick();
        self.is_jump_unlogged &= self.files().iter().any(|file| file.failing.lock().is_some());
        for board in [NEAR, FAR] {
            // Messages to the other computer may get through while its own do not.
            if self.can_write_event_log() && (board == NEAR || self.random.bool()) {
                self.tell(board);
            }
        }
    }

    fn tick(&mut self) {
        self.hall.tick();
        for (board, entries) in std::mem::take(&mut self.hall.arrived) {
            let error = if board == FAR { FAR_CLOCK_ERROR } else { SignedDuration::ZERO };
            let made = self.true_times[&(entries[0].time - error).as_millisecond()];
            self.undecided.push((board, entries, made));
        }
        if self.can_write_event_log() && !self.undecided.is_empty() {
            for (board, entries, made) in std::mem::take(&mut self.undecided) {
                let news = self.news(board, &entries, made);
                self.reference.hear(board, news);
            }
            self.reference.take_snapshot(self.now());
        }
    }

    fn news(&mut self, board: usize, entries: &[Entry<Event>], made: f64) -> News {
        let record = self.heard.entry(board).or_default();
        let mut news = News { games: Vec::new(), has_move: false, begins_game: false, passed_on: None, made };
        for entry in entries {
            record.fold(entry).unwrap();
            match entry.game_event() {
                Some(Event::Move { .. }) => news.has_move = true,
                Some(Event::Game { .. }) => news.begins_game = true,
                Some(Event::Correction(Correction::Follow { round, repair })) => {
                    news.passed_on = Some((*round, self.told[repair]))
                }
                _ => {}
            }
        }
        News { games: record.games.iter().map(|game| (game.began, plain(game))).collect(), ..news }
    }

    fn tell(&mut self, board: usize) {
        let (untold, wanted) = (self.hall.untold(board), self.reference.untold(board));
        assert_eq!(
            untold.as_ref().map(|untold| untold.0),
            wanted.as_ref().map(|wanted| wanted.0),
            "untold on board {board}"
        );
        let Some(((_, repair), (_, number, steps))) = untold.zip(wanted) else { return };
        let Order::Follow(follow) = &repair.order else { panic!("a camera is sent nothing else") };
        let on_board = |game: Option<&GameRecord>| game.map(|game| (game.began, game.steps()));
        let before = self.hall.camera(board).record().clone();
        let is_stale = on_board(before.last_game()) != on_board(self.heard.get(&board).and_then(Record::last_game));
        self.told.insert(follow.repair, number);
        if self.hall.tell(board, &repair).is_ok() {
            self.story.push(format!("board {board} is told"));
            self.count("told");
            assert!(!is_stale, "a repair reached a board that had moved on");
            assert_eq!(self.hall.on_board(board).unwrap().steps(), steps);
            self.tick();
        } else {
            self.count(if is_stale { "stale at the camera" } else { "not taken by the camera" });
            assert_eq!(on_board(self.hall.camera(board).record().last_game()), on_board(before.last_game()));
        }
    }

    fn at_the_board(&mut self, board: usize) {
        let game = self.hall.on_board(board).filter(|game| game.result.is_none());
        let Some(game) = game.filter(|_| self.random.u8(..10) > 0) else {
            return self.see(board, vec![hall::set_up()]);
        };
        let plies = game.moves.len();
        let back = self.random.usize(1..=6).min(plies);
        let retract = Event::Retract { ply: plies - back + 1 };
        let (count, few) = (self.random.usize(1..=4), self.random.usize(..7));
        match self.random.u8(..20) {
            // A takeback, and the decoder thinking again.
            0 | 1 if back > 0 => self.see(board, vec![retract]),
            2 if back > 0 => {
                let moves =
                    (plies - back + 1..).zip(pawn_steps(&mut self.random, game.position_before(plies - back), back));
                self.see(
                    board,
                    [retract].into_iter().chain(moves.map(|(ply, step)| hall::move_event(ply, step))).collect(),
                );
            }
            // Tidying that was taken for moves, and the kings in the centre.
            3 if back > 0 => self.see(board, vec![retract, hall::set_up()]),
            4 => self.see(board, vec![Event::Result { result: RESULTS[few % 3].into(), by: Ending::Kings }]),
            5 | 6 => self.read_afresh(board, &game),
            7 if let Some(step) = illegal_step(game.position()) => {
                self.see(board, vec![hall::move_event(plies + 1, step)])
            }
            _ => {
                for (ply, step) in (plies + 1..).zip(pawn_steps(&mut self.random, game.position(), count)) {
                    let doubt = Event::Doubt { ply, squares: Vec::new(), reason: "not seen clearly".into() };
                    self.see(
                        board,
                        [hall::move_event(ply, step)].into_iter().chain((few == 0).then_some(doubt)).collect(),
                    );
                }
            }
        }
    }

    /// The camera is away while some plies are played.
    fn read_afresh(&mut self, board: usize, game: &GameRecord) {
        let count = self.random.usize(1..7);
        let position = game.position().after_all(&pawn_steps(&mut self.random, game.position(), count));
        self.see(board, vec![hall::read_from_picture(&Position::seen(position.board().clone(), position.turn()))]);
    }

    fn see(&mut self, board: usize, events: Vec<Event>) {
        self.story.push(format!("board {board} sees {events:?}"));
        self.hall.see(board, events);
    }

    fn operate(&mut self) {
        let Some(current) = self.reference.current() else { return self.start_a_round() };
        let round = if self.random.u8(..4) == 0 { self.random.u32(1..=current) } else { current };
        let place = Place { round, board: self.random.choice([NEAR, NEAR, FAR, FAR, TYPED]).unwrap() };
        let (name, command, order) = self.random_command(&self.reference.pairings[&place].game.clone());
        self.carry_out(place, name, command, order);
    }

    /// Left to chance, a join would seldom find anything to join.
    fn join_what_was_lost(&mut self) {
        let Some(round) = self.reference.current() else { return };
        let board = self.random.choice([NEAR, FAR]).unwrap();
        if let Some(game) = self.hall.on_board(board) {
            self.read_afresh(board, &game);
            self.pass(1);
            self.at_the_board(board);
            self.pass(1);
            self.carry_out(Place { round, board }, "join", Command::Join, Order::Join);
        }
    }

    fn carry_out(&mut self, place: Place, name: &'static str, command: Command, order: Order) {
        let round = place.round;
        self.story.push(format!("{place:?}: {}", serde_json::json!(order)));
        let repair = self.hall.addressed(place, order);
        let logged = self.hall.files.event.bytes.lock().clone();
        let before = self.published();
        let outcome = self.hall.repair(round, &repair);
        if self.can_write_event_log() {
            assert_eq!(outcome.is_ok(), self.reference.command(place, &command), "{outcome:?}");
            self.reference.take_snapshot(self.now());
        }
        let has_changed_log = *self.hall.files.event.bytes.lock() != logged;
        assert!(outcome.is_ok() || !has_changed_log, "a refusal was logged");
        for (other, published) in self.published() {
            assert!(published == before[&other] || outcome.is_ok() && other == place, "{other:?} changed");
        }
        if has_changed_log {
            self.count(name);
            self.count(if Some(round) == self.reference.current() { "current round" } else { "earlier round" });
            self.last_repair = (!matches!(command, Command::Resume)).then_some((round, repair));
        } else if !self.can_write_event_log() {
            self.count("refused by the disk");
        }
    }

    fn random_command(&mut self, game: &Game) -> (&'static str, Command, Order) {
        let random = &mut self.random;
        let plies = game.moves.len();
        let some = random.usize(..plies.max(1));
        match random.u8(..24) {
            kind @ 0..5 => {
                let (index, count) = if kind < 3 { (plies, random.usize(1..=3)) } else { (some, 1) };
                let steps = pawn_steps(random, &game.position_after(index), count);
                if steps.is_empty() {
                    return ("split", Command::Split, Order::Split { ply: 2 });
                }
                let order = Order::Move { ply: index + 1, text: change::uci(&steps).join(" ") };
                ("type", Command::Type(index, steps), order)
            }
            5 | 6 => ("cut", Command::Cut(some), Order::Cut { ply: some + 1 }),
            7 if plies > 0 => ("confirm", Command::Confirm(some), Order::Confirm { ply: some + 1 }),
            8 => {
                let name = format!("Player {}", random.u8(..));
                ("rename", Command::Rename(name.clone()), Order::Names { white: name, black: String::new() })
            }
            kind @ 9..13 => {
                let result = (kind > 9).then(|| RESULTS[random.usize(..3)]);
                let plies = (kind == 12).then_some(some);
                ("result", Command::Result(result, plies), Order::Result { result: result.map(String::from), plies })
            }
            13 => {
                let fen = Position::default().after_all(&pawn_steps(random, &Position::default(), 3)).to_string();
                ("position", Command::Position(fen.parse().unwrap()), Order::Position { fen })
            }
            14..17 => ("join", Command::Join, Order::Join),
            17 | 18 => ("adopt", Command::Adopt, Order::Adopt { camera_game: None }),
            19 => ("resume", Command::Resume, Order::Resume),
            20 => ("split", Command::Split, Order::Split { ply: 2 }),
            _ => ("undo", Command::Undo, Order::Undo),
        }
    }

    /// As a second tab or a double click would.
    fn repeat_last_repair(&mut self) {
        let Some((round, repair)) = self.last_repair.clone() else { return };
        self.story.push("the last repair is sent again".into());
        assert!(self.hall.repair(round, &repair).is_err());
        self.count("repeated");
    }

    fn start_a_round(&mut self) {
        let (current, now, is_writable) = (self.reference.current(), self.now(), self.can_write_event_log());
        let tournament = &mut self.hall.publisher.tournament;
        match current {
            Some(MOST_ROUNDS) if self.random.u8(..4) > 0 => {}
            Some(round) if round == MOST_ROUNDS || self.random.u8(..4) == 0 => {
                self.story.push(format!("round {round} starts again"));
                let starts = Some(tournament.rounds().started[&round].starts);
                assert_eq!(tournament.restart_round(round, starts).is_ok(), is_writable);
                assert!(tournament.restart_round(round, starts).is_err() && tournament.start_round(round).is_err());
                if is_writable {
                    self.reference.restart_round(round, now);
                    self.count("restart");
                }
            }
            _ => {
                let round = current.unwrap_or(0) + 1;
                self.story.push(format!("round {round} starts"));
                assert_eq!(tournament.start_round(round).is_ok(), is_writable);
                assert!(tournament.start_round(round).is_err());
                if is_writable {
                    self.reference.start_round(round, &[NEAR, FAR, TYPED], now);
                }
            }
        }
    }

    /// A disk fills or is freed, or the other computer goes or comes back.
    fn fail_or_recover(&mut self) {
        let files = self.files();
        if let Some(failing) =
            files.iter().find(|file| file.failing.lock().is_some()).filter(|_| self.random.u8(..4) > 0)
        {
            self.story.push("a disk is freed".into());
            *failing.failing.lock() = None;
        } else if self.random.bool() {
            self.hall.is_far_heard ^= true;
            self.story.push(format!("the far board is heard: {}", self.hall.is_far_heard));
        } else {
            let which = self.random.usize(..files.len());
            self.story.push(format!("disk {which} fills"));
            *files[which].failing.lock() = Some(self.random.f64());
        }
    }

    fn kill(&mut self) {
        if self.is_jump_unlogged {
            return;
        }
        self.count("kill");
        let downtime = self.random.i64(1..30);
        self.hall.pass(downtime);
        if self.random.u8(..3) == 0 {
            self.story.push("the far computer is killed".into());
            return self.hall.restart_far();
        }
        self.story.push("the publisher is killed".into());
        self.hall.restart_publisher();
        // The event's log has no word of these, so they count as new.
        let now = self.now();
        for (_, _, made) in &mut self.undecided {
            *made = now;
        }
    }

    fn jump(&mut self) {
        let seconds = self.random.choice([3600, -600, -86_400, 30]).unwrap();
        self.story.push(format!("the clock jumps {seconds} s"));
        self.count("jump");
        // With a millisecond more, no time of day comes twice.
        self.hall.now.lock().time += SignedDuration::from_millis(1000 * seconds + 1);
        self.is_jump_unlogged = true;
    }

    /// With no delay.
    fn published(&mut self) -> BTreeMap<Place, String> {
        for (place, game) in self.hall.publisher.tournament.rounds().games() {
            if self.summaries.get(&place).is_none_or(|(known, _)| !Arc::ptr_eq(known, game)) {
                self.summaries.insert(place, (game.clone(), summary(&self.hall.pgn(place))));
            }
        }
        self.hall
            .publisher
            .tournament
            .rounds()
            .games()
            .map(|(place, _)| (place, self.summaries[&place].1.clone()))
            .collect()
    }

    fn check(&mut self) {
        let published = self.published();
        let wanted = |time: f64| -> BTreeMap<Place, String> {
            let games = self.reference.as_of(time).into_iter();
            games.map(|(place, (white, game))| (place, format!("{white}: {}", game.published()))).collect()
        };
        assert_eq!(published, wanted(self.now()), "with no delay");
        let rounds = self.hall.publisher.show.rounds.iter();
        let public = rounds.flat_map(|(&round, boards)| {
            boards.iter().map(move |(&board, shown)| (Place { round, board }, summary(&shown.record)))
        });
        assert_eq!(BTreeMap::from_iter(public), wanted(self.now() - self.delay), "in public");

        for (index, file) in self.files().iter().enumerate() {
            let bytes = file.bytes.lock().clone();
            let known = std::mem::replace(&mut self.opened[index], bytes.clone());
            let added = bytes.strip_prefix(&known[..]).expect("a log only grows");
            // The lines before have been opened already, and every kill opens them again.
            let first_line = known.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
            match index {
                _ if added.is_empty() => {}
                0 => assert_opens_whole::<Note>(&[first_line, added].concat(), LOG_KIND),
                _ => assert_opens_whole::<Event>(&[first_line, added].concat(), LogKind::of_game("chess")),
            }
        }
    }
}

fn assert_opens_whole<E: serde::Serialize + DeserializeOwned>(bytes: &[u8], kind: LogKind) {
    let log = Log::open::<E>(Memory::holding(bytes), "log".as_ref(), kind, Clock::system(), |_| Ok(())).unwrap();
    assert_eq!(log.length(), bytes.len() as u64, "a log has a torn end");
}

fn summary(pgn: &str) -> String {
    format!("{}: {} {}", hall::tag(pgn, "White"), hall::tag(pgn, "FEN"), hall::movetext(pgn))
}

fn plain(game: &GameRecord) -> Game {
    Game {
        start: game.start.clone(),
        is_from_picture: game.doubts_in_picture.is_some(),
        moves: game
            .moves
            .iter()
            .map(|played| Move { step: played.step, is_legal: played.legal, is_checked: played.checked })
            .collect(),
        is_last_waiting: game.moves.last().is_some_and(|last| !last.settled),
        result: game.result.clone(),
    }
}

/// Unseen moves have many orders, so the reference takes the one that the search for a bridge finds.
fn way(game: &Game, part: &Game) -> Option<Vec<Move>> {
    let record = |game: &Game| {
        let mut record = GameRecord { start: game.start.clone(), ..GameRecord::default() };
        for step in game.steps() {
            record.play(step, None, Timestamp::default());
        }
        record
    };
    let bridge = join::bridge(&record(game), &record(part)).ok()?;
    let unseen = bridge.steps.iter().map(|&step| Move { step, is_legal: true, is_checked: false });
    Some(unseen.chain(part.moves[bridge.skipped..].iter().copied()).collect())
}

/// Up to so many single steps of pawns within their own half, which can neither capture nor check.
fn pawn_steps(random: &mut Rng, start: &Position, count: usize) -> Vec<Step> {
    let mut position = start.clone();
    let mut steps = Vec::new();
    while steps.len() < count {
        let side = position.turn();
        let pawns = position
            .board()
            .by_piece(side.pawn())
            .into_iter()
            .filter(|from| side.relative_rank(from.rank()) < Rank::Fourth);
        let ahead =
            pawns.filter_map(|from| Some(Step { from, to: from.offset(side.fold_wb(8, -8))?, promotion: None }));
        let Some(step) =
            random.choice(Vec::from_iter(ahead.filter(|step| position.board().role_at(step.to).is_none())))
        else {
            break;
        };
        position = position.after(step);
        steps.push(step);
    }
    steps
}

/// The queen's knight goes two squares straight ahead.
fn illegal_step(position: &Position) -> Option<Step> {
    let (from, to) = position.turn().fold_wb((Square::B1, Square::B3), (Square::B8, Square::B6));
    let board = position.board();
    (board.role_at(from) == Some(Role::Knight) && board.role_at(to).is_none()).then_some(Step {
        from,
        to,
        promotion: None,
    })
}
