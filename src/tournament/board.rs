//! One board through all the rounds: its pairings, and what its camera has seen. It is a copy, so it can be worked
//! on while the event goes on.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::board_history::BoardHistory;
use super::note::Place;
use super::pairing_game::PairingGame;
use crate::games::chess::rules::{GameId, GameRecord};

pub struct Board {
    pub number: usize,
    pub current_round: Option<u32>,
    /// By round.
    pub games: BTreeMap<u32, Arc<PairingGame>>,
    pub has_camera: bool,
    pub camera: Arc<BoardHistory>,
}

impl Board {
    pub fn place(&self, round: u32) -> Place {
        Place { round, board: self.number }
    }

    pub fn is_current(&self, round: u32) -> bool {
        self.current_round == Some(round)
    }

    /// Whether nothing has happened on it between the two copies.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let addresses = |board: &Self| Vec::from_iter(board.games.values().map(Arc::as_ptr));
        self.current_round == other.current_round
            && self.camera.heard_until == other.camera.heard_until
            && addresses(self) == addresses(other)
    }

    /// The pairing that a camera's game was given to.
    pub fn owner_of(&self, game: GameId) -> Option<&Arc<PairingGame>> {
        self.games.values().find(|owner| owner.camera_game == Some(game))
    }

    /// The camera's own version of a pairing's game.
    pub fn camera_game_of(&self, own: &PairingGame) -> Option<&GameRecord> {
        self.camera.record.game(own.camera_game?).map(AsRef::as_ref)
    }

    /// The camera's games that may be the rest of this pairing's.
    pub fn later_parts(&self, round: u32, own: &PairingGame) -> Vec<&GameRecord> {
        if own.camera_game.is_none() && !self.is_current(round) {
            return Vec::new();
        }
        let parts = self.camera.parts_after(own.camera_game).into_iter();
        parts.filter(|part| self.owner_of(part.began).is_none()).map(AsRef::as_ref).collect()
    }

    /// The game on the board, if the operator may publish it in place of this pairing's.
    pub fn rival(&self, round: u32, own: &PairingGame) -> Option<&GameRecord> {
        let last = self.camera.last()?;
        let may_replace = match self.camera.is_last(own.camera_game) {
            true => !last.has_same_moves(&own.game) && own.game.result.is_none(),
            false => self.is_current(round) && self.camera.has_moved && !last.moves.is_empty(),
        };
        may_replace.then_some(last)
    }
}
