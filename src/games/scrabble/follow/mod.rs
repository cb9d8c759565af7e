//! From what the squares seem to hold to plays, withdrawals and new games.

mod correct;
pub mod event;
mod separate;
mod spell;
#[cfg(test)]
mod tests;
pub mod watch;

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;

use self::event::{Event, Laid};
use super::record::Record;
use super::rules::board::{self, Board, SQUARES, Square, Tile};
use super::rules::lexicon::Lexicon;
use super::rules::{RACK, Tiles};
use super::see::read::{Glance, SURE};

/// Seconds of rest that end a play: one that looks whole, one that makes an unlisted word, and any.
const QUIET: f64 = 2.5;
const QUIET_IF_UNLISTED: f64 = 6.0;
const PATIENCE: f64 = 20.0;
/// The longest pause between two tiles of one play, and of one that is no word without the later tile.
const SLOWEST: f64 = 12.0;
const SLOWEST_IF_UNLISTED: f64 = 60.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    Video,
    /// It ends a turn.
    Photo,
    /// Nothing more will be seen.
    Last,
}

/// What the board now says that the record does not.
#[derive(Clone, Default)]
struct News {
    /// What comes before the plays: a withdrawal, an amendment or a new game.
    opening: Option<Event>,
    plays: Vec<Laid>,
    /// Tiles that make no play, and recorded tiles that are not as recorded.
    loose: Vec<Square>,
    amiss: Vec<Square>,
    is_cleared: bool,
}

#[derive(Clone)]
pub struct Follower {
    pub record: Record,
    pub lexicon: Option<Arc<Lexicon>>,
    /// Each square when it was last in view, and since when it has shown that face.
    seen: Vec<Glance>,
    since: Vec<f64>,
    /// Tiles that a person has said are no play. They count again once they move.
    dismissed: BTreeSet<Square>,
    news: Option<News>,
    /// When a square last changed, and when a hand was last near the change.
    changed_at: f64,
    touched_at: f64,
    /// When the last turn's last tile was laid, while more may still join it.
    open_since: Option<f64>,
    /// When a person last entered something. What the camera saw before then does not argue with it.
    typed_at: f64,
    at: f64,
    moment: Moment,
}

fn may_be_one_play(squares: &[Square]) -> bool {
    let is_in_line = |axis: usize| squares.iter().all(|square| square.place()[axis] == squares[0].place()[axis]);
    squares.len() <= RACK && (is_in_line(0) || is_in_line(1))
}

impl Follower {
    pub fn new(record: Record, lexicon: Option<Arc<Lexicon>>) -> Self {
        let (seen, since) = (vec![Glance::covered(); SQUARES], vec![0.0; SQUARES]);
        let (dismissed, moment) = (BTreeSet::new(), Moment::Video);
        Self {
            record,
            lexicon,
            seen,
            since,
            dismissed,
            news: None,
            changed_at: 0.0,
            touched_at: 0.0,
            open_since: None,
            typed_at: f64::MIN,
            at: 0.0,
            moment,
        }
    }

    /// `hidden` says which squares are covered or moving.
    pub fn see(&mut self, glances: &[Glance], hidden: &[bool], at: f64, moment: Moment) -> Result<Vec<Event>> {
        (self.at, self.moment) = (at, moment);
        let mut has_changed = false;
        for (square, glance) in
            Square::all().zip(glances).filter(|(square, glance)| !glance.is_covered && !hidden[square.0])
        {
            let known = &mut self.seen[square.0];
            if known.is_covered || known.face() != glance.face() {
                (self.since[square.0], self.changed_at, has_changed) = (at, at, true);
                self.dismissed.remove(&square);
            }
            if known != glance {
                (*known, self.news) = (glance.clone(), None);
            }
        }
        let (mut events, mut news) = (Vec::new(), self.take_news()?);
        let fresh = Vec::from_iter(
            news.plays.iter().flat_map(|laid| laid.tiles.keys()).chain(&news.loose).chain(&news.amiss).copied(),
        );
        let is_touched = fresh.iter().any(|square| square.neighbours().chain([*square]).any(|other| hidden[other.0]));
        self.touched_at = if is_touched { at } else { self.touched_at };
        let is_over = match moment {
            Moment::Last => true,
            // A hand in a photo may hide part of the word, so the next photo gets its say.
            Moment::Photo => !(is_touched && has_changed),
            Moment::Video => {
                at - self.changed_at >= PATIENCE || at - self.changed_at.max(self.touched_at) >= self.rest_needed(&news)
            }
        };
        // Once another play has begun, those before it are over.
        let has_moved_on =
            moment == Moment::Video && news.plays.len() > 1 && news.loose.is_empty() && !may_be_one_play(&fresh);
        if is_over || has_moved_on && !is_touched {
            let going_on = if is_over { None } else { news.plays.pop() };
            self.commit(news.opening.take(), std::mem::take(&mut news.plays), &mut events)?;
            self.open_since.take_if(|_| going_on.is_some());
            self.reread(&mut events)?;
        }
        self.news = Some(if events.is_empty() { news } else { self.take_news()? });
        Ok(events)
    }

    pub fn finish(&mut self) -> Result<Vec<Event>> {
        self.see(&[], &[false; SQUARES], self.at, Moment::Last)
    }

    /// Tiles that make plays but are not recorded yet.
    pub fn pending(&self) -> &[Laid] {
        self.news.as_ref().map_or(&[], |news| &news.plays)
    }

    /// What has been wrong with the board for a while, and where.
    pub fn trouble(&self) -> Option<(String, Vec<Square>)> {
        let news = self.news.as_ref().filter(|news| !news.is_cleared && news.opening.is_none())?;
        let (squares, text) = match (&news.amiss, &news.loose) {
            (amiss, _) if !amiss.is_empty() => (amiss, "The tiles on _ are not as recorded: put them back, or press K"),
            (_, loose) if !loose.is_empty() => (loose, "The tiles on _ make no play: finish it, move them, or press K"),
            _ => return None,
        };
        let names =
            board::names(squares.iter().copied().take(RACK)) + if squares.len() > RACK { " and more" } else { "" };
        let has_lasted =
            self.moment != Moment::Video || self.at - self.laid_between(squares.iter()).1 > QUIET_IF_UNLISTED;
        has_lasted.then(|| (text.replace('_', &names), squares.clone()))
    }

    fn rest_needed(&self, news: &News) -> f64 {
        let is_unfinished = news.loose.iter().any(|square| self.at - self.since[square.0] < PATIENCE);
        // Plays in one line may be the two ends of a word whose middle is still to come.
        let is_open = |_: &_| self.open_since.is_some_and(|since| self.changed_at - since < SLOWEST);
        let parts =
            self.record.standing().next_back().filter(is_open).map(|(_, laid, _)| laid).into_iter().chain(&news.plays);
        let has_gap = parts.clone().count() > 1
            && may_be_one_play(&Vec::from_iter(parts.flat_map(|laid| laid.tiles.keys().copied())));
        match news.plays.last() {
            _ if is_unfinished => PATIENCE,
            _ if has_gap => SLOWEST,
            Some(laid) if !laid.unlisted.is_empty() => QUIET_IF_UNLISTED,
            _ => QUIET,
        }
    }

    fn emit(&mut self, event: Event, events: &mut Vec<Event>) -> Result<()> {
        self.record.fold(&event)?;
        self.news = None;
        events.push(event);
        Ok(())
    }

    fn commit(&mut self, opening: Option<Event>, plays: Vec<Laid>, events: &mut Vec<Event>) -> Result<()> {
        if let Some(event) = opening {
            self.open_since = if let Event::Amend { laid, .. } = &event {
                Some(self.laid_between(laid.tiles.keys()).1)
            } else {
                None
            };
            self.emit(event, events)?;
        }
        for laid in plays {
            self.better_blank(&laid.tiles).map_or(Ok(()), |event| self.emit(event, events))?;
            self.open_since = (self.moment == Moment::Video).then(|| self.laid_between(laid.tiles.keys()).1);
            self.emit(Event::Play(self.described(&self.record.board(), laid)?), events)?;
        }
        Ok(())
    }

    /// A doubtful tile takes the letter that a better look gives it.
    fn reread(&mut self, events: &mut Vec<Event>) -> Result<()> {
        let doubtful = self
            .record
            .standing()
            .flat_map(|(_, laid, _)| laid.doubtful.iter().filter_map(|square| laid.tiles.get_key_value(square)));
        let better = doubtful.filter_map(|(&square, tile)| {
            let face =
                self.face(square).filter(|&face| face != tile.face() && self.seen[square.0].confidence() > 0.97)?;
            Some((square, Tile::new(face)))
        });
        Vec::from_iter(better)
            .into_iter()
            .try_for_each(|(square, tile)| self.emit(self.relettered(square, tile, false)?, events))
    }

    fn face(&self, square: Square) -> Option<char> {
        self.seen[square.0].face().filter(|_| !self.dismissed.contains(&square))
    }

    fn tile_chance(&self, square: Square) -> f32 {
        if self.seen[square.0].is_covered || self.dismissed.contains(&square) { 0.0 } else { self.seen[square.0].tile }
    }

    /// When the first and the last of these squares changed.
    fn laid_between<'a>(&self, squares: impl Iterator<Item = &'a Square>) -> (f64, f64) {
        let times = squares.map(|square| self.since[square.0]);
        times.fold((self.at, f64::MIN), |(first, last), time| (first.min(time), last.max(time)))
    }

    /// The squares of a play that plainly hold something else now.
    fn amiss(&self, laid: &Laid) -> Vec<Square> {
        let is_amiss = |(square, tile): &(&Square, &Tile)| {
            let glance = &self.seen[square.0];
            let is_excused = glance.face().is_some() && (laid.typed.contains(square) || laid.doubtful.contains(square));
            let was_never_seen = laid.typed.contains(square) && self.since[square.0] <= self.typed_at;
            !is_excused && !was_never_seen && glance.face() != Some(tile.face()) && glance.confidence() > SURE
        };
        laid.tiles.iter().filter(is_amiss).map(|(&square, _)| square).collect()
    }

    fn fresh(&self, board: &Board) -> Tiles {
        let free = Square::all().filter(|&square| board[square].is_none());
        free.filter_map(|square| Some((square, Tile::new(self.face(square)?)))).collect()
    }

    fn take_news(&mut self) -> Result<News> {
        self.news.take().map_or_else(|| self.interpret(), Ok)
    }

    fn interpret(&self) -> Result<News> {
        let mut earlier = self.record.standing();
        let Some((turn, last, _)) = earlier.next_back() else { return self.plays_on(Board::default(), None) };
        let (before, amiss_in_last) = (self.record.board_before(turn), self.amiss(last));
        let (amiss, tiles) =
            (Vec::from_iter(earlier.flat_map(|(_, laid, _)| self.amiss(laid))), before.tiles().count());
        let has_gone = 2 * amiss_in_last.len() > last.tiles.len();
        if 10 * amiss.len() > 7 * tiles && has_gone {
            let news = self.plays_on(Board::default(), Some(Event::Game))?;
            // Tiles that are being swept up make plays by chance.
            let has_begun = (1..=3).contains(&news.plays.len()) && news.loose.is_empty();
            return Ok(if has_begun { news } else { News { is_cleared: true, ..News::default() } });
        }
        let news = if amiss.len() > (tiles / 4).max(3) {
            News::default()
        } else if let Some(laid) = self.reworked(turn, last, &before) {
            return Ok(News { opening: Some(Event::Amend { turn, laid }), ..News::default() });
        } else if has_gone {
            // Nobody challenges a good word off at once: its player has thought again.
            let stood = self.open_since.map_or(f64::MAX, |since| self.laid_between(amiss_in_last.iter()).0 - since);
            let is_retracted = stood < PATIENCE && last.unlisted.is_empty();
            self.plays_on(before, Some(if is_retracted { Event::Retract { turn } } else { Event::Withdrawn { turn } }))?
        } else {
            self.plays_on(self.record.board(), None)?
        };
        Ok(News { amiss: [amiss, amiss_in_last].concat(), ..news })
    }

    /// The last play as it now lies, if its player has only gone on laying or mending it.
    fn reworked(&self, turn: usize, last: &Laid, before: &Board) -> Option<Laid> {
        let (since, amiss) = (self.open_since?, self.amiss(last));
        let added = self.fresh(&self.record.board()).into_iter().filter(|(square, _)| self.since[square.0] > since);
        let (added, mut tiles) = (Tiles::from_iter(added), self.fresh(before));
        let pause = self.laid_between(added.keys().chain(&amiss)).0 - since;
        tiles.retain(|square, _| added.contains_key(square) || last.tiles.contains_key(square));
        let is_reworked =
            turn == self.record.turns.len() && added.len() + amiss.len() > 0 && 2 * amiss.len() <= last.tiles.len();
        let laid = self.spell(before, Some(tiles).filter(|_| is_reworked)?).ok()?;
        let is_mended = !last.unlisted.is_empty() && laid.unlisted.is_empty();
        (laid.tiles != last.tiles && pause < if is_mended { SLOWEST_IF_UNLISTED } else { SLOWEST }).then_some(laid)
    }

    fn plays_on(&self, mut board: Board, opening: Option<Event>) -> Result<News> {
        let (mut plays, was_empty) = (Vec::<Laid>::new(), board.is_empty());
        for tiles in self.separate(&board) {
            plays.push(self.spell(&board, tiles)?);
            board = board.with(plays.iter().flat_map(|laid| &laid.tiles));
        }
        let times = Vec::from_iter(plays.iter().map(|laid| self.laid_between(laid.tiles.keys()).1));
        for (laid, time) in plays.iter_mut().zip(&times) {
            laid.guessed = times.iter().filter(|other| (*other - time).abs() < separate::TOGETHER).count() > 1;
        }
        let mut loose =
            Vec::from_iter(self.fresh(&board).into_keys().filter(|&square| self.tile_chance(square) > SURE));
        // Tiles are often tipped out on the board to be turned over.
        if was_empty && loose.len() > RACK.max(board.tiles().count() / 3) {
            loose.extend(plays.drain(..).flat_map(|laid| laid.tiles.into_keys()));
        }
        Ok(News { opening, plays, loose, ..News::default() })
    }
}
