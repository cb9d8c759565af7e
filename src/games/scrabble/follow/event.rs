//! The lines of a Scrabble log. docs/log-format.md describes them, and they are a promise.

use serde::{Deserialize, Serialize};

use crate::games::scrabble::rules::board::Tiles;
use crate::games::scrabble::rules::language::Language;
use crate::games::scrabble::rules::square::Square;
use crate::games::scrabble::rules::suggest::Suggestion;

/// Turns and players count from 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Language(Language),
    Players {
        names: Vec<String>,
    },
    Game,
    Play(LoggedPlay),
    Amend {
        turn: usize,
        #[serde(flatten)]
        play: LoggedPlay,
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

/// A play as the log holds it.
#[derive(Clone, Debug, PartialEq, Default, Serialize, Deserialize)]
pub struct LoggedPlay {
    pub tiles: Tiles,
    /// These three are for readers of the log. Kibitz works them out again from the tiles.
    pub place: String,
    pub word: String,
    pub score: i32,
    /// The words that it makes which the word list lacks.
    pub unlisted: Vec<String>,
    /// Squares whose letters may be misread.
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
