//! The lines of a Scrabble log. docs/log-format.md describes them, and they are a promise.

use serde::{Deserialize, Serialize};

use crate::games::scrabble::record::advise::Suggestion;
use crate::games::scrabble::rules::Tiles;
use crate::games::scrabble::rules::board::Square;
use crate::games::scrabble::rules::language::Language;

/// Turns and players count from 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Language(Language),
    Players {
        names: Vec<String>,
    },
    Game,
    Play(Laid),
    Amend {
        turn: usize,
        #[serde(flatten)]
        laid: Laid,
    },
    Withdrawn {
        turn: usize,
    },
    Retract {
        turn: usize,
    },
    Pass,
    Exchange {
        count: usize,
    },
    Credit {
        turn: usize,
        player: usize,
    },
    Accepted {
        words: Vec<String>,
    },
    Rack {
        rack: String,
    },
    End {
        racks: Vec<String>,
    },
    Hint {
        rack: String,
        rows: Vec<String>,
        plays: Vec<Suggestion>,
    },
}

#[derive(Clone, Debug, PartialEq, Default, Serialize, Deserialize)]
pub struct Laid {
    pub tiles: Tiles,
    /// These three are for readers of the log. Kibitz works them out again from the tiles.
    pub place: String,
    pub word: String,
    pub score: i32,
    pub unlisted: Vec<String>,
    pub doubtful: Vec<Square>,
    /// Squares whose letters a person gave.
    pub typed: Vec<Square>,
    /// It was first seen together with other plays, so their order is a guess.
    pub guessed: bool,
}

/// Those with text hold it as typed. docs/scrabble.md says what each takes.
#[derive(Serialize, Deserialize)]
#[serde(tag = "action", content = "value", rename_all = "snake_case")]
pub enum Correction {
    Rack(String),
    Blank(String),
    Word(String),
    Credit(String),
    Exchange(String),
    End(String),
    Players(String),
    Pass,
    Undo,
    Accept,
    NewGame,
    Corners([[f64; 2]; 4]),
}
