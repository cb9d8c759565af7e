//! The game in play, as its events have made it. Turns count from 1, and players from 0.

use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::event::{Event, LoggedPlay};
use crate::games::scrabble::rules::board::{Board, Tiles};
use crate::games::scrabble::rules::language::Language;
use crate::games::scrabble::rules::play::Play;
use crate::games::scrabble::rules::rack::{self, RACK_SIZE};

pub const PLAYER_COUNTS: RangeInclusive<usize> = 2..=4;

#[derive(Clone)]
pub enum Action {
    Play { logged: LoggedPlay, play: Arc<Play>, is_withdrawn: bool },
    Pass,
    Exchange(usize),
}

impl Action {
    fn play_on(board: &Board, logged: &LoggedPlay) -> Result<Self> {
        let play = Arc::new(Play::new(board, logged.tiles.clone())?);
        Ok(Self::Play { logged: logged.clone(), play, is_withdrawn: false })
    }

    fn is_possible_with(&self, rack: &str) -> bool {
        match self {
            Self::Play { logged, .. } => rack::without(rack, logged.tiles.values().map(|tile| tile.face())).is_some(),
            Self::Exchange(count) => rack.chars().count() >= *count,
            Self::Pass => true,
        }
    }
}

#[derive(Clone)]
pub struct Turn {
    pub action: Action,
    pub player: usize,
    /// A person gave the player. Otherwise it is the one after the last turn's.
    is_credited: bool,
    /// What the player held, if it was typed. It is a secret while the game lasts.
    pub rack: Option<String>,
}

/// A play that is on the board: one that was not challenged off.
#[derive(Clone, Copy)]
pub struct StandingPlay<'a> {
    pub turn: usize,
    pub player: usize,
    pub logged: &'a LoggedPlay,
    pub play: &'a Play,
}

#[derive(Clone)]
pub struct GameState {
    pub language: Arc<Language>,
    /// Until the log names one, the language is the default.
    pub is_language_logged: bool,
    pub players: Vec<String>,
    pub turns: Vec<Turn>,
    /// Of the player whose turn it is. It is a secret.
    pub rack: Option<String>,
    /// Words that the user has allowed, though the list lacks them.
    pub accepted: Vec<String>,
    /// What each player was left with, once the game has ended.
    pub final_racks: Option<Vec<String>>,
    /// The tiles of turns and games that have been taken back since the last play. They may still lie on the board.
    pub taken_back: Tiles,
}

impl Default for GameState {
    fn default() -> Self {
        Self {
            language: Arc::default(),
            is_language_logged: false,
            players: vec!["Player 1".into(), "Player 2".into()],
            turns: Vec::new(),
            rack: None,
            accepted: Vec::new(),
            final_racks: None,
            taken_back: Tiles::new(),
        }
    }
}

impl GameState {
    pub fn standing(&self) -> impl DoubleEndedIterator<Item = StandingPlay<'_>> {
        self.turns.iter().enumerate().filter_map(|(index, turn)| match &turn.action {
            Action::Play { logged, play, is_withdrawn: false } => {
                Some(StandingPlay { turn: index + 1, player: turn.player, logged, play })
            }
            _ => None,
        })
    }

    pub fn last_play(&self) -> Option<StandingPlay<'_>> {
        self.standing().next_back()
    }

    pub fn board(&self) -> Board {
        self.board_before(self.turns.len() + 1)
    }

    pub fn board_before(&self, turn: usize) -> Board {
        let last = self.standing().rfind(|standing| standing.turn < turn);
        last.map(|last| last.play.after.clone()).unwrap_or_default()
    }

    pub fn to_play(&self) -> usize {
        self.turns.last().map_or(0, |turn| (turn.player + 1) % self.players.len())
    }

    pub fn has_ended(&self) -> bool {
        self.final_racks.is_some()
    }

    /// The words of a play that are neither listed nor accepted.
    pub fn flagged_words(&self, logged: &LoggedPlay) -> Vec<String> {
        logged.unlisted.iter().filter(|word| !self.accepted.contains(word)).cloned().collect()
    }

    /// What the final racks add to a player's score. Between two, as in GCG, going out wins the other rack twice.
    pub fn adjustment(&self, player: usize) -> i32 {
        let Some(racks) = &self.final_racks else { return 0 };
        let value = |rack: &String| rack::value(rack, &self.language);
        let is_doubled = racks.len() == 2 && racks.iter().any(String::is_empty);
        if racks[player].is_empty() {
            let all_racks: i32 = racks.iter().map(value).sum();
            if is_doubled { 2 * all_racks } else { all_racks }
        } else if is_doubled {
            0
        } else {
            -value(&racks[player])
        }
    }

    pub fn score(&self, player: usize) -> i32 {
        let own = self.standing().filter(|standing| standing.player == player);
        own.map(|standing| standing.play.score(&self.language)).sum::<i32>() + self.adjustment(player)
    }

    /// An error means that the event cannot have happened in this game, and leaves the state unfit for use.
    pub fn apply(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::Language(language) => {
                self.language = Arc::new(language.clone());
                self.is_language_logged = true;
            }
            Event::Players { names } => {
                ensure!(PLAYER_COUNTS.contains(&names.len()), "name from 2 to 4 players, with commas between");
                self.final_racks.take_if(|racks| racks.len() != names.len());
                self.players = names.clone();
                self.replay_turns()?;
            }
            Event::Game => {
                self.take_back_from(1);
                self.rack = None;
            }
            Event::Play(logged) => {
                self.add_turn(Action::play_on(&self.board(), logged)?);
                self.taken_back.clear();
            }
            Event::Pass => self.add_turn(Action::Pass),
            &Event::Exchange { count } => {
                ensure!((1..=RACK_SIZE).contains(&count), "exchange from 1 to {RACK_SIZE} tiles");
                self.add_turn(Action::Exchange(count));
            }
            Event::Amend { turn, play } => {
                let action = Action::play_on(&self.board_before(*turn), play)?;
                let amended = self.turn_mut(*turn)?;
                amended.rack.take_if(|rack| !action.is_possible_with(rack));
                amended.action = action;
                self.replay_turns()?;
            }
            &Event::Withdrawn { turn } => {
                let Action::Play { is_withdrawn, .. } = &mut self.turn_mut(turn)?.action else {
                    bail!("turn {turn} is no play")
                };
                *is_withdrawn = true;
                self.replay_turns()?;
            }
            &Event::Retract { turn } => {
                ensure!((1..=self.turns.len()).contains(&turn), "there is no turn {turn}");
                self.take_back_from(turn);
            }
            &Event::Credit { turn, player } => {
                let is_playing = (1..=self.players.len()).contains(&player);
                ensure!(is_playing, "there is no player {player}: press M to name more");
                let credited = self.turn_mut(turn)?;
                credited.player = player - 1;
                credited.is_credited = true;
                self.replay_turns()?;
            }
            Event::Accepted { words } => self.accepted.extend_from_slice(words),
            Event::Rack { rack } => self.rack = Some(rack.clone()),
            Event::End { racks } => {
                ensure!(racks.len() == self.players.len(), "give a rack for each player, with commas between");
                ensure!(racks.iter().filter(|rack| rack.is_empty()).count() < 2, "only one player can have gone out");
                self.final_racks = Some(racks.clone());
            }
            Event::Hint { .. } => {}
        }
        Ok(())
    }

    fn turn_mut(&mut self, number: usize) -> Result<&mut Turn> {
        let turn = number.checked_sub(1).and_then(|index| self.turns.get_mut(index));
        turn.with_context(|| format!("there is no turn {number}"))
    }

    fn add_turn(&mut self, action: Action) {
        let rack = self.rack.take().filter(|rack| action.is_possible_with(rack));
        self.turns.push(Turn { action, player: self.to_play(), is_credited: false, rack });
        self.final_racks = None;
    }

    /// Drops a turn and all after it.
    fn take_back_from(&mut self, turn: usize) {
        for dropped in self.turns.drain(turn - 1..) {
            if let Action::Play { logged, is_withdrawn: false, .. } = dropped.action {
                self.taken_back.extend(logged.tiles);
            }
        }
        self.final_racks = None;
    }

    /// Works out again the board and the player of each turn, after an earlier one has changed.
    fn replay_turns(&mut self) -> Result<()> {
        let mut board = Board::default();
        let mut next_player = 0;
        for (number, turn) in (1..).zip(&mut self.turns) {
            if let Action::Play { logged, play, is_withdrawn } = &mut turn.action {
                let replayed = Play::new(&board, logged.tiles.clone());
                *play = Arc::new(replayed.with_context(|| format!("turn {number} would be no play"))?);
                if !*is_withdrawn {
                    board = play.after.clone();
                }
            }
            if !turn.is_credited || turn.player >= self.players.len() {
                turn.player = next_player;
            }
            next_player = (turn.player + 1) % self.players.len();
        }
        Ok(())
    }
}
