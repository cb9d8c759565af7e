//! Ranks the plays for a rack.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Record;
use crate::games;
use crate::games::scrabble::follow::event::Event;
use crate::games::scrabble::options::Rank;
use crate::games::scrabble::rules::board::{BLANK, Board, Tile};
use crate::games::scrabble::rules::generate::{self, Found};
use crate::games::scrabble::rules::language::Language;
use crate::games::scrabble::rules::lexicon::Lexicon;
use crate::games::scrabble::rules::rack;

/// How many plays a hint holds by each ranking.
pub const TOP: usize = 10;

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Suggestion {
    pub at: String,
    pub word: String,
    pub score: i32,
    pub leave: String,
    /// The score plus the worth of the leave.
    pub equity: f64,
}

impl Suggestion {
    pub fn line(&self) -> String {
        let keeps = if self.leave.is_empty() { String::new() } else { format!(", keeps {}", self.leave) };
        format!("{} {} {}{keeps}", self.at, self.word, self.score)
    }
}

pub fn suggestions(board: &Board, rack: &str, lexicon: &Lexicon, language: &Language) -> Vec<Suggestion> {
    let total: Option<usize> = language.tiles.keys().map(|tile| language.count(tile.face())).sum();
    // With nothing left to draw, a tile that is kept only counts against its holder.
    let is_ending = total.is_some_and(|total| board.tiles().count() + 2 * crate::games::scrabble::rules::RACK >= total);
    let suggestion = |Found { start, way, word, score }: Found| {
        let laid = start.onwards(way).zip(&word).filter(|(square, _)| board[*square].is_none());
        let leave = rack::without(rack, laid.map(|(_, tile)| tile.face())).unwrap_or_default();
        let stuck = || -2.0 * leave.chars().map(|face| language.value(face)).sum::<i32>() as f32;
        let worth = if is_ending { stuck() } else { rack::worth(&leave, language) };
        let equity = (10.0 * (f64::from(score) + f64::from(worth))).round() / 10.0;
        Suggestion { at: start.heading(way), word: word.into_iter().map(Tile::written).collect(), score, leave, equity }
    };
    generate::plays(board, rack, lexicon, language).into_iter().map(suggestion).collect()
}

pub fn rank(plays: &mut [Suggestion], rank: Rank) {
    plays.sort_by(|a, b| {
        let (by_score, by_equity) = (b.score.cmp(&a.score), b.equity.total_cmp(&a.equity));
        if rank == Rank::Score { by_score.then(by_equity) } else { by_equity.then(by_score) }
    });
}

pub fn no_list(language: &Language) -> String {
    format!("There is no built-in word list for {}: name one with --lexicon", language.name)
}

/// Gives each blank with no letter the one that makes most of its words good.
pub fn name_blanks(board: &mut Board, lexicon: Option<&Lexicon>, language: &Language) {
    let nameless = Vec::from_iter(board.tiles().filter(|(_, tile)| tile.letter == BLANK));
    for (square, _) in nameless {
        let mut unlisted = |letter: &char| {
            board[square] = Some(Tile { letter: *letter, blank: true });
            board.words_at(square).filter(|word| lexicon.is_some_and(|list| !list.contains(word))).count()
        };
        let letter = language.commonest().into_iter().min_by_key(|letter| unlisted(letter)).unwrap_or(BLANK);
        board[square] = Some(Tile { letter, blank: true });
    }
}

pub struct Adviser {
    file: Option<PathBuf>,
    rank: Rank,
    /// With the language and the number of accepted words that it was read for.
    lexicon: Option<(Lexicon, (Arc<Language>, usize))>,
    last_asked: Option<(Board, String, usize)>,
}

impl Adviser {
    pub fn new(file: Option<PathBuf>, rank: Rank) -> Self {
        Self { file, rank, lexicon: None, last_asked: None }
    }
}

impl games::Adviser<Record, Event> for Adviser {
    fn advise(&mut self, record: &Record) -> Result<Option<Event>> {
        let asked = record.rack.clone().map(|rack| (record.board(), rack, record.accepted.len()));
        let is_new = std::mem::replace(&mut self.last_asked, asked.clone()) != asked;
        let Some((board, rack, accepted)) = asked.filter(|_| is_new) else { return Ok(None) };
        let (language, edition) = (&record.language, (record.language.clone(), accepted));
        let lexicon = match self.lexicon.take().filter(|(_, known)| *known == edition) {
            Some((lexicon, _)) => lexicon,
            None => Lexicon::open(self.file.as_deref(), language)?.with_context(|| no_list(language))?,
        };
        let (mut all, mut plays) = (suggestions(&board, &rack, &lexicon, language), Vec::new());
        self.lexicon = Some((lexicon, edition));
        for ranking in [Rank::Score, Rank::Leave] {
            rank(&mut all, ranking);
            plays.extend(Vec::from_iter(all.iter().take(TOP).filter(|play| !plays.contains(*play)).cloned()));
        }
        rank(&mut plays, self.rank);
        Ok(Some(Event::Hint { rack, rows: board.rows(), plays }))
    }
}
