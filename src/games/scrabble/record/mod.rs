//! The games in a log: a fold over its events.

pub mod advise;
pub mod gcg;

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use self::advise::Suggestion;
use super::follow::event::{Event, Laid};
use super::rules::board::{self, Board, Square, Tile};
use super::rules::language::Language;
use super::rules::{Play, RACK, rack};
use crate::games;
use crate::journal::{Entry, Logged};

pub const PLAYERS: std::ops::RangeInclusive<usize> = 2..=4;

#[derive(Clone)]
pub enum Action {
    Play { laid: Laid, play: Arc<Play>, withdrawn: bool },
    Pass,
    Exchange(usize),
}

#[derive(Clone)]
pub struct Turn {
    pub action: Action,
    /// Counted from 0. Unless a person gave it, it is the one after the last turn's.
    pub player: usize,
    credited: bool,
    pub rack: Option<String>,
}

impl Turn {
    /// The play, unless it was challenged off.
    pub fn standing(&self) -> Option<(&Laid, &Play)> {
        match &self.action {
            Action::Play { laid, play, withdrawn: false } => Some((laid, play)),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub struct Record {
    pub language: Arc<Language>,
    pub players: Vec<String>,
    pub turns: Vec<Turn>,
    /// Of the player whose turn it is.
    pub rack: Option<String>,
    pub hint: Option<Vec<Suggestion>>,
    pub accepted: Vec<String>,
    /// What each player was left with.
    pub last_racks: Option<Vec<String>>,
    pub knows_language: bool,
    earlier: Vec<String>,
}

impl Default for Record {
    fn default() -> Self {
        Self {
            language: Arc::default(),
            players: vec!["Player 1".into(), "Player 2".into()],
            turns: Vec::new(),
            rack: None,
            hint: None,
            accepted: Vec::new(),
            last_racks: None,
            knows_language: false,
            earlier: Vec::new(),
        }
    }
}

impl Record {
    /// The plays on the board, each with its turn's number.
    pub fn standing(&self) -> impl DoubleEndedIterator<Item = (usize, &Laid, &Play)> {
        let numbered = self.turns.iter().enumerate();
        numbered.filter_map(|(index, turn)| turn.standing().map(|(laid, play)| (index + 1, laid, play)))
    }

    pub fn board(&self) -> Board {
        self.board_before(usize::MAX)
    }

    pub fn board_before(&self, turn: usize) -> Board {
        self.standing().rfind(|standing| standing.0 < turn).map(|(.., play)| play.after.clone()).unwrap_or_default()
    }

    pub fn to_play(&self) -> usize {
        self.turns.last().map_or(0, |turn| (turn.player + 1) % self.players.len())
    }

    pub fn unlisted<'a>(&'a self, laid: &'a Laid) -> impl Iterator<Item = &'a str> {
        laid.unlisted.iter().filter(|word| !self.accepted.contains(word)).map(String::as_str)
    }

    /// What the last racks add to a player's score. Between two, as in GCG, going out wins the other rack twice.
    pub fn adjustment(&self, player: usize) -> i32 {
        let Some(racks) = &self.last_racks else { return 0 };
        let value = |rack: &String| rack.chars().map(|face| self.language.value(face)).sum::<i32>();
        let is_doubled = racks.len() == 2 && racks.iter().any(String::is_empty);
        match racks[player].is_empty() {
            true => racks.iter().map(value).sum::<i32>() * if is_doubled { 2 } else { 1 },
            false if is_doubled => 0,
            false => -value(&racks[player]),
        }
    }

    pub fn score(&self, player: usize) -> i32 {
        let own = self.turns.iter().filter(|turn| turn.player == player).filter_map(Turn::standing);
        own.map(|(_, play)| play.score(&self.language)).sum::<i32>() + self.adjustment(player)
    }

    pub fn outcome(&self) -> Option<String> {
        let best = (0..self.last_racks.as_ref()?.len()).map(|player| self.score(player)).max()?;
        let leaders = self.players.iter().enumerate().filter(|(player, _)| self.score(*player) == best);
        Some(match Vec::from_iter(leaders.map(|(_, name)| name.as_str())).as_slice() {
            [winner] => format!("{winner} wins with {best}"),
            tied => format!("{} tie with {best}", tied.join(" and ")),
        })
    }

    /// What was done, and its points.
    pub fn describe(&self, turn: &Turn) -> (String, i32) {
        match &turn.action {
            Action::Play { play, withdrawn: true, .. } => (format!("{} challenged off", play.word()), 0),
            Action::Play { play, .. } => (format!("{} {}", play.heading(), play.word()), play.score(&self.language)),
            Action::Pass => ("passes".into(), 0),
            Action::Exchange(count) => (format!("exchanges {count}"), 0),
        }
    }

    /// Why a person should check a turn.
    pub fn doubts(&self, turn: &Turn) -> Vec<String> {
        let Some((laid, _)) = turn.standing() else { return Vec::new() };
        let unlisted = Vec::from_iter(self.unlisted(laid)).join(", ");
        let doubts = [
            (!unlisted.is_empty()).then(|| format!("not in the word list: {unlisted}")),
            (!laid.doubtful.is_empty()).then(|| format!("may be misread: {}", board::names(laid.doubtful.clone()))),
            laid.guessed.then(|| "seen with other plays, so the order is a guess".into()),
        ];
        doubts.into_iter().flatten().collect()
    }

    fn line(&self, number: usize) -> String {
        let turn = &self.turns[number - 1];
        let (what, points) = self.describe(turn);
        let doubts = String::from_iter(self.doubts(turn).iter().map(|doubt| format!(" ({doubt})")));
        format!("{number}. {}: {what} +{points}, total {}{doubts}", self.players[turn.player], self.score(turn.player))
    }

    fn turn(&mut self, number: usize) -> Result<&mut Turn> {
        self.turns.get_mut(number.wrapping_sub(1)).with_context(|| format!("there is no turn {number}"))
    }

    fn played(&self, number: usize, laid: &Laid, withdrawn: bool) -> Result<Action> {
        let play = Arc::new(Play::new(&self.board_before(number), laid.tiles.clone())?);
        Ok(Action::Play { laid: laid.clone(), play, withdrawn })
    }

    fn push(&mut self, action: Action) -> String {
        let holds = |rack: &String| match &action {
            Action::Play { laid, .. } => rack::without(rack, laid.tiles.values().map(|tile| tile.face())).is_some(),
            Action::Exchange(count) => rack.chars().count() >= *count,
            Action::Pass => true,
        };
        let rack = self.rack.take().filter(holds);
        self.turns.push(Turn { action, player: self.to_play(), credited: false, rack });
        (self.hint, self.last_racks) = (None, None);
        self.line(self.turns.len())
    }

    /// Works out again what follows from a turn that has changed.
    fn rework(&mut self) -> Result<()> {
        let (players, mut next) = (self.players.len(), 0);
        for index in 0..self.turns.len() {
            if let Action::Play { laid, withdrawn, .. } = &self.turns[index].action {
                let action = self.played(index + 1, laid, *withdrawn);
                self.turns[index].action = action.with_context(|| format!("turn {} would be no play", index + 1))?;
            }
            let turn = &mut self.turns[index];
            turn.player = if turn.credited && turn.player < players { turn.player } else { next };
            next = (turn.player + 1) % players;
        }
        Ok(())
    }

    /// Returns a line for the user, if the event is worth one. After an error the record is unfit for use.
    pub fn fold(&mut self, event: &Event) -> Result<Option<String>> {
        Ok(Some(match event {
            Event::Language(language) => {
                (self.language, self.knows_language) = (Arc::new(language.clone()), true);
                format!("Tiles: {}", language.name)
            }
            Event::Players { names } => {
                ensure!(PLAYERS.contains(&names.len()), "name from 2 to 4 players, with commas between");
                self.last_racks.take_if(|racks| racks.len() != names.len());
                self.players = names.clone();
                self.rework()?;
                format!("Players: {}", names.join(", "))
            }
            Event::Game => {
                self.earlier.extend((!self.turns.is_empty()).then(|| gcg::write(self)));
                (self.turns, self.rack, self.hint, self.last_racks) = Default::default();
                format!("Game {}", self.earlier.len() + 1)
            }
            Event::Play(laid) => self.push(self.played(usize::MAX, laid, false)?),
            Event::Pass => self.push(Action::Pass),
            &Event::Exchange { count } => {
                ensure!((1..=RACK).contains(&count), "exchange from 1 to {RACK} tiles");
                self.push(Action::Exchange(count))
            }
            Event::Amend { turn, laid } => {
                let action = self.played(*turn, laid, false)?;
                let amended = self.turn(*turn)?;
                amended.action = action;
                amended.rack.take_if(|held| rack::without(held, laid.tiles.values().map(|tile| tile.face())).is_none());
                self.rework()?;
                format!("Corrected: {}", self.line(*turn))
            }
            &Event::Withdrawn { turn } => {
                let Action::Play { withdrawn, .. } = &mut self.turn(turn)?.action else {
                    bail!("turn {turn} is no play")
                };
                *withdrawn = true;
                self.rework()?;
                self.line(turn)
            }
            &Event::Retract { turn } => {
                self.turn(turn)?;
                self.turns.truncate(turn - 1);
                (self.hint, self.last_racks) = (None, None);
                format!("Taken back: turn {turn}")
            }
            &Event::Credit { turn, player } => {
                ensure!(
                    (1..=self.players.len()).contains(&player),
                    "there is no player {player}: press M to name more"
                );
                let credited = self.turn(turn)?;
                (credited.player, credited.credited) = (player - 1, true);
                self.rework()?;
                self.line(turn)
            }
            Event::Accepted { words } => {
                self.accepted.extend_from_slice(words);
                format!("Accepted: {}", words.join(", "))
            }
            Event::Rack { rack } => {
                (self.rack, self.hint) = (Some(rack.clone()), None);
                format!("{} has given a rack", self.players[self.to_play()])
            }
            Event::End { racks } => {
                ensure!(racks.len() == self.players.len(), "give a rack for each player, with commas between");
                ensure!(racks.iter().filter(|rack| rack.is_empty()).count() < 2, "only one player can have gone out");
                self.last_racks = Some(racks.clone());
                self.outcome().unwrap_or_default()
            }
            Event::Hint { rack, rows, plays } => {
                if self.rack.as_ref() != Some(rack) || *rows != self.board().rows() {
                    return Ok(None);
                }
                self.hint = Some(plays.clone());
                plays.first().map_or("No play: pass or exchange".into(), |best| format!("Best: {}", best.line()))
            }
        }))
    }
}

impl games::Record<Event> for Record {
    const EXTENSION: &str = "gcg";

    type Repair = games::NoRepair;

    fn apply(&mut self, entry: &Entry<Event>) -> Result<Option<String>> {
        let Logged::Game(event) = &entry.event else { return Ok(None) };
        self.fold(event)
    }

    fn export(&self) -> String {
        self.earlier.last().filter(|_| self.turns.is_empty()).cloned().unwrap_or_else(|| gcg::write(self))
    }

    /// With no rack, as the other players may be looking.
    fn card(&self) -> Value {
        let (board, last) = (self.board(), self.standing().next_back());
        let turn = |turn: &Turn| {
            let (what, points) = self.describe(turn);
            format!("{}: {what} +{points}", self.players[turn.player])
        };
        json!({
            "squares": String::from_iter(Square::all().map(|square| board[square].map_or('.', Tile::written))),
            "premiums": Vec::from_iter(Square::all().map(Square::premium)),
            "last": Vec::from_iter(last.iter().flat_map(|(_, laid, _)| laid.tiles.keys().map(|square| square.0))),
            "scores": Vec::from_iter(self.players.iter().enumerate().map(|(player, name)| (name, self.score(player)))),
            "to_play": self.last_racks.is_none().then(|| self.to_play()),
            "outcome": self.outcome(),
            "turns": Vec::from_iter(self.turns.iter().map(turn)),
        })
    }

    fn earlier(&self) -> &[String] {
        &self.earlier[..self.earlier.len().saturating_sub(self.turns.is_empty().into())]
    }
}
