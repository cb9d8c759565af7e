//! Gives a hint whenever the rack or the board changes.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::history::ScrabbleRecord;
use crate::games::Adviser;
use crate::games::scrabble::follow::event::Event;
use crate::games::scrabble::follow::state::GameState;
use crate::games::scrabble::options::Rank;
use crate::games::scrabble::rules::board::Board;
use crate::games::scrabble::rules::language::Language;
use crate::games::scrabble::rules::lexicon::Lexicon;
use crate::games::scrabble::rules::suggest::{self, Suggestion, TOP_PLAYS};
use crate::games::scrabble::rules::word_list;

/// What a hint depends on.
#[derive(PartialEq)]
struct Position {
    board: Board,
    rack: String,
    accepted_words: usize,
}

/// A word list, and what it was read for.
struct LoadedList {
    lexicon: Lexicon,
    language: Arc<Language>,
    accepted_words: usize,
}

pub struct ScrabbleAdviser {
    file: Option<PathBuf>,
    rank: Rank,
    list: Option<LoadedList>,
    last_position: Option<Position>,
}

impl ScrabbleAdviser {
    pub fn new(file: Option<PathBuf>, rank: Rank) -> Self {
        Self { file, rank, list: None, last_position: None }
    }

    /// The list is read when it is first needed, and again when the language or the accepted words have changed.
    fn lexicon(&mut self, game: &GameState) -> Result<&Lexicon> {
        let accepted_words = game.accepted.len();
        let list = match self.list.take() {
            Some(list) if list.language == game.language && list.accepted_words == accepted_words => list,
            _ => {
                let lexicon = word_list::require(self.file.as_deref(), &game.language)?;
                LoadedList { lexicon, language: game.language.clone(), accepted_words }
            }
        };
        Ok(&self.list.insert(list).lexicon)
    }
}

impl Adviser<ScrabbleRecord, Event> for ScrabbleAdviser {
    fn advise(&mut self, record: &ScrabbleRecord) -> Result<Option<Event>> {
        let game = &record.game;
        let Some(rack) = &game.rack else {
            self.last_position = None;
            return Ok(None);
        };
        let board = game.board();
        let position = Position { board: board.clone(), rack: rack.clone(), accepted_words: game.accepted.len() };
        if self.last_position.as_ref() == Some(&position) {
            return Ok(None);
        }
        self.last_position = Some(position);
        let mut plays = best_by_each_ranking(suggest::plays(&board, rack, self.lexicon(game)?, &game.language));
        suggest::sort(&mut plays, self.rank);
        Ok(Some(Event::Hint { rack: rack.clone(), rows: board.rows(), plays }))
    }
}

/// A hint holds both, so that the window can change the ranking without asking again.
fn best_by_each_ranking(mut all: Vec<Suggestion>) -> Vec<Suggestion> {
    let mut best = Vec::new();
    for rank in [Rank::Score, Rank::Leave] {
        suggest::sort(&mut all, rank);
        for play in all.iter().take(TOP_PLAYS) {
            if !best.contains(play) {
                best.push(play.clone());
            }
        }
    }
    best
}
