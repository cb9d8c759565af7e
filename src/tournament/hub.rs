//! Folds the logs twice, as they are and as the public may know them, and keeps the pages current.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use jiff::Timestamp;

use super::desk::{Desk, Note};
use super::plan::Plan;
use super::sheet::Sheet;
use super::tape::Tape;
use crate::games::chess::follow::event::{Event, Score};
use crate::games::chess::rules::Position;
use crate::journal::{self, Entry, Log, Logged};
use crate::outlets::delay::{self, Delayed};
use crate::outlets::show::{Board, Show};
use crate::ui::web::server::Site;

pub struct View {
    pub desk: Desk,
    /// From board 1.
    pub tapes: Vec<Tape>,
}

pub struct Hub {
    pub plan: Plan,
    pub live: View,
    public: View,
    log: Log,
    held_notes: Delayed<Note>,
    held_moves: Vec<Delayed<Event>>,
    published: BTreeMap<(u32, usize), (Sheet, Arc<Board>)>,
    /// For each board, the last position that the engine has judged.
    pub scores: BTreeMap<usize, (Position, Option<Score>)>,
    /// What the operator should know, by its source.
    pub notices: BTreeMap<String, Vec<String>>,
    site: Arc<Site>,
}

impl Hub {
    pub fn open(plan: Plan, site: Arc<Site>) -> Result<Self> {
        let boards = plan.setup.boards.len();
        let view = || View { desk: Desk::default(), tapes: (0..boards).map(|_| Tape::default()).collect() };
        let path = super::logs(&plan.setup).join("event.jsonl");
        let (log, entries) = (Log::open::<Note>(&path, "event", |_| Ok(()))?, journal::entries(&path, "event")?);
        let (held_notes, held_moves) = (Delayed::default(), (0..boards).map(|_| Delayed::default()).collect());
        let (published, scores, notices) = Default::default();
        let mut hub =
            Self { plan, live: view(), public: view(), log, held_notes, held_moves, published, scores, notices, site };
        entries.chunk_by(|a, b| a.time == b.time).for_each(|batch| hub.fold(batch));
        if !hub.plan.wait && hub.live.desk.current() < Some(hub.plan.first_round) {
            hub.start_round(hub.plan.first_round)?;
        }
        hub.replan(hub.plan.clone())?;
        Ok(hub)
    }

    fn fold(&mut self, batch: &[Entry<Note>]) {
        // The first pairings give nothing away, and the pages would be empty without them.
        let is_first = self.live.desk.rounds.is_empty();
        for entry in batch {
            self.live.desk.apply(entry);
            if is_first { _ = self.public.desk.apply(entry) } else { self.held_notes.hold([entry.clone()]) }
        }
    }

    pub fn note(&mut self, notes: Vec<Note>) -> Result<()> {
        if !notes.is_empty() {
            let entries = Entry::batch(notes.into_iter().map(Logged::Game), 0.0);
            self.log.append(&entries)?;
            self.fold(&entries);
            self.publish();
        }
        Ok(())
    }

    pub fn next_round(&self) -> u32 {
        let Some(current) = self.live.desk.current() else { return self.plan.first_round };
        self.plan.rounds.range(current + 1..).next().map_or(current + 1, |(number, _)| *number)
    }

    /// The next one, or the current one again.
    pub fn start_round(&mut self, round: u32) -> Result<()> {
        let is_due =
            Some(round) == self.live.desk.current() || round == self.next_round() || round == self.plan.first_round;
        ensure!(
            is_due && Some(round) >= self.live.desk.current(),
            "round {round} cannot start now: the next is {}",
            self.next_round()
        );
        let news = self.live.desk.news(round, self.plan.rounds.get(&round), self.plan.setup.boards.len());
        self.note([vec![Note::Round { round }], news].concat())
    }

    /// Takes the rounds of a newer reading of the event file.
    pub fn replan(&mut self, plan: Plan) -> Result<()> {
        let restart = "The event file has changed in more than its rounds and pairings: restart Kibitz to use the rest";
        self.notify("plan", Vec::from_iter((plan.setup != self.plan.setup).then(|| restart.into())));
        self.plan = Plan { setup: self.plan.setup.clone(), ..plan };
        let (mut notes, mut kept) = (Vec::new(), Vec::new());
        for &round in self.live.desk.rounds.keys() {
            // The file may now hold the next round's pairings, which must not rename games that have been played.
            let boards = if Some(round) == self.live.desk.current() { self.plan.setup.boards.len() } else { 0 };
            let news = self.live.desk.news(round, self.plan.rounds.get(&round), boards);
            let begun = Vec::from_iter(
                self.live_sheets(round).into_iter().filter(|sheet| sheet.plies > 0 || sheet.result.is_some()),
            );
            let replaces = |note: &Note, sheet: &Sheet| {
                let Note::Pairing { board, pairing, .. } = note else { return false };
                *board == sheet.board && !pairing.as_ref().is_some_and(|pairing| pairing.may_amend(&sheet.pairing))
            };
            if news.iter().any(|note| begun.iter().any(|sheet| replaces(note, sheet))) {
                kept.push(format!("The new pairings would give round {round}'s games to other players, so they are not used. If they are the next round's, give them its number"));
            } else {
                notes.extend(news);
            }
        }
        self.notify("pairings", kept);
        self.note(notes)
    }

    /// Replaces what a source last had to say, and prints what is new.
    pub fn notify(&mut self, source: &str, notices: Vec<String>) {
        let old = self.notices.insert(source.into(), notices.clone()).unwrap_or_default();
        notices.iter().filter(|notice| !old.contains(notice)).for_each(|notice| eprintln!("{notice}"));
    }

    /// Entries that are safely in a board's log.
    pub fn take(&mut self, board: usize, entries: &[Entry<Event>]) {
        let is_telling =
            |entry: &&Entry<Event>| !matches!(entry.event, Logged::Game(Event::Evidence { .. } | Event::Board { .. }));
        let entries = Vec::from_iter(entries.iter().filter(is_telling).cloned());
        if !entries.is_empty() {
            self.live.tapes[board - 1].play(&entries);
            self.held_moves[board - 1].hold(entries);
            self.publish();
        }
    }

    /// A round that is started again drops its warm-up at once, so both views go by the live starts.
    fn sheets(&self, view: &View, round: u32, now: Timestamp) -> Vec<Sheet> {
        let seats = view.desk.rounds.get(&round).into_iter().flat_map(|round| &round.seats);
        let sheet = |(&board, seat)| {
            Some(Sheet::new(
                round,
                board,
                seat,
                view.tapes.get(board.wrapping_sub(1))?,
                self.live.desk.span(round),
                now,
            ))
        };
        seats.filter_map(sheet).collect()
    }

    pub fn live_sheets(&self, round: u32) -> Vec<Sheet> {
        self.sheets(&self.live, round, Timestamp::now())
    }

    /// The public positions that the engine has not judged.
    pub fn unjudged(&self) -> Vec<(usize, Position)> {
        let current = self.public.desk.current();
        let sheets = self
            .published
            .values()
            .map(|(sheet, _)| sheet)
            .filter(|sheet| Some(sheet.round) == current && sheet.result.is_none());
        let positions = sheets.map(|sheet| (sheet.board, sheet.position()));
        positions
            .filter(|(board, position)| self.scores.get(board).is_none_or(|(judged, _)| judged != position))
            .collect()
    }

    /// Lets out whatever has waited long enough.
    pub fn publish(&mut self) {
        let now = delay::horizon(self.plan.setup.delay);
        self.held_notes.release(now).iter().for_each(|entry| _ = self.public.desk.apply(entry));
        self.public.tapes.iter_mut().zip(&mut self.held_moves).for_each(|(tape, held)| tape.play(&held.release(now)));
        let (mut before, mut has_changed) = (std::mem::take(&mut self.published), false);
        let mut show = Show { name: self.plan.setup.name.clone(), extension: "pgn", rounds: BTreeMap::new() };
        for mut sheet in
            Vec::from_iter(self.public.desk.rounds.keys().flat_map(|&round| self.sheets(&self.public, round, now)))
        {
            let is_playing = sheet.result.is_none() && Some(sheet.round) == self.public.desk.current();
            let judged = self.scores.get(&sheet.board).filter(|(judged, _)| is_playing && *judged == sheet.position());
            sheet.score = judged.and_then(|(_, score)| *score);
            let known = before.remove(&(sheet.round, sheet.board)).filter(|(old, _)| old.looks_as(&sheet));
            has_changed |= known.is_none();
            let written =
                || Arc::new(Board { card: sheet.card(sheet.plies).to_string(), record: sheet.pgn(&self.plan.setup) });
            let board = known.map_or_else(written, |(_, board)| board);
            show.rounds.entry(sheet.round).or_default().insert(sheet.board, board.clone());
            self.published.insert((sheet.round, sheet.board), (sheet, board));
        }
        if has_changed || !before.is_empty() || self.site.show.borrow().name != show.name {
            self.site.show.send_replace(Arc::new(show));
        }
    }
}
