//! What the command line says of a game.

use std::path::PathBuf;

use glam::DVec2;

#[derive(Clone, Default)]
pub struct Settings {
    pub models: Vec<PathBuf>,
    pub hints: bool,
    pub calibration: Option<PathBuf>,
    pub corners: Option<[DVec2; 4]>,
    pub engine: Option<PathBuf>,
    pub method: Option<Method>,
    pub start: Option<String>,
    pub turn: Option<shakmaty::Color>,
    pub white_side: Option<Edge>,
    pub white: Option<String>,
    pub black: Option<String>,
    pub players: Option<String>,
    pub words: Words,
    pub top: Option<u16>,
}

#[derive(Clone, Default, clap::Args)]
pub struct Words {
    /// The tiles: en, de, fr, pl, ro, or a file of your own [default: en]
    #[arg(long, value_name = "CODE", help_heading = "Scrabble")]
    pub language: Option<PathBuf>,
    /// The letters to suggest plays for, with ? for a blank
    #[arg(long, value_name = "LETTERS", help_heading = "Scrabble")]
    pub rack: Option<String>,
    /// A word list, one word a line [default: built in, for English]
    #[arg(long, value_name = "FILE", help_heading = "Scrabble")]
    pub lexicon: Option<PathBuf>,
    /// How to rank plays [default: score]
    #[arg(long, ignore_case = true, help_heading = "Scrabble")]
    pub rank: Option<Rank>,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Rank {
    /// By points alone
    #[default]
    Score,
    /// By points, plus the worth of the tiles kept
    Leave,
}

/// An edge of the picture.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Edge {
    Bottom,
    Left,
    Top,
    Right,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Method {
    /// Find the board, then read each square
    Squares,
    /// One net from the whole picture to the position; needs --model
    EndToEnd,
}

impl Settings {
    /// The flags that were given and that only some games take.
    pub fn own_flags(&self) -> impl Iterator<Item = &'static str> {
        let flags = [
            ("calibration", self.calibration.is_some()),
            ("corners", self.corners.is_some()),
            ("engine", self.engine.is_some()),
            ("method", self.method.is_some()),
            ("start", self.start.is_some()),
            ("turn", self.turn.is_some()),
            ("white-side", self.white_side.is_some()),
            ("white", self.white.is_some()),
            ("black", self.black.is_some()),
            ("players", self.players.is_some()),
            ("language", self.words.language.is_some()),
            ("rack", self.words.rack.is_some()),
            ("lexicon", self.words.lexicon.is_some()),
            ("rank", self.words.rank.is_some()),
            ("top", self.top.is_some()),
        ];
        flags.into_iter().filter_map(|(flag, given)| given.then_some(flag))
    }
}
