//! Settles the letters of a play. The word list and the tile counts break ties, and never overrule a clear reading.

use anyhow::{Context, Result};

use super::event::{Event, LoggedPlay};
use super::seen::SeenBoard;
use super::state::GameState;
use crate::games::scrabble::rules::board::{Board, Tiles};
use crate::games::scrabble::rules::lexicon::Lexicon;
use crate::games::scrabble::rules::play::Play;
use crate::games::scrabble::rules::square::Square;
use crate::games::scrabble::rules::suggest;
use crate::games::scrabble::rules::tile::{BLANK, Tile};
use crate::games::scrabble::see::reading::SURE;

/// The cost, in nats, of a letter that makes an unlisted word, and of one of which the bag has no more. With less,
/// near ties go to misreadings. With more, a word that was really played would be changed into a listed one.
const UNLISTED_WORD_COST: f32 = 2.0;
const EXTRA_TILE_COST: f32 = 1.5;
/// How many of a square's likeliest faces are tried. Later ones are seldom likely enough to be worth the time.
const FACES_TRIED: usize = 3;

/// Who gave a tile its letter.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Inferred,
    Typed,
}

#[derive(Clone, Copy)]
pub struct Speller<'a> {
    pub game: &'a GameState,
    pub lexicon: Option<&'a Lexicon>,
}

impl Speller<'_> {
    /// With no word list, there are none.
    pub fn unlisted_words(&self, play: &Play) -> Vec<String> {
        let Some(lexicon) = self.lexicon else { return Vec::new() };
        play.spellings().filter(|word| !lexicon.contains(word) && !self.game.accepted.contains(word)).collect()
    }

    /// The likeliest letters for tiles that were seen, chosen one square at a time.
    pub fn spell(&self, seen: &SeenBoard, board: &Board, mut tiles: Tiles) -> Result<LoggedPlay> {
        let squares: Vec<Square> = tiles.keys().copied().collect();
        for &square in &squares {
            let cost = |&(face, chance): &(char, f32)| {
                let mut tried = tiles.clone();
                tried.insert(square, Tile::new(face));
                Play::new(board, tried).map_or(f32::MAX, |play| self.cost(&play, face, chance))
            };
            let faces = seen.reading(square).faces.iter().take(FACES_TRIED);
            if let Some(&(face, _)) = faces.min_by(|a, b| cost(a).total_cmp(&cost(b))) {
                tiles.insert(square, Tile::new(face));
            }
        }
        let is_doubtful = |square: &Square| seen.reading(*square).chance(Some(tiles[square].face())) < SURE;
        let doubtful = squares.into_iter().filter(is_doubtful).collect();
        self.complete(board, LoggedPlay { tiles, doubtful, ..LoggedPlay::default() })
    }

    /// Of a play in which one tile has a face that was read with this chance.
    fn cost(&self, play: &Play, face: char, chance: f32) -> f32 {
        let copies = play.after.tiles().filter(|(_, tile)| tile.face() == face).count();
        let is_extra = self.game.language.count(face).is_some_and(|count| copies > count);
        let mut unlisted = self.unlisted_words(play).len();
        // A blank fits any word, so that is no reason to prefer an unlikely one.
        if face == BLANK && chance < 0.5 {
            unlisted = unlisted.max(1);
        }
        UNLISTED_WORD_COST * unlisted as f32 + EXTRA_TILE_COST * f32::from(is_extra) - chance.ln()
    }

    /// Names blanks that have no letter, and fills in all that follows from the tiles.
    pub fn complete(&self, board: &Board, logged: LoggedPlay) -> Result<LoggedPlay> {
        let mut after = board.with(&logged.tiles);
        suggest::name_blanks(&mut after, self.lexicon, &self.game.language);
        let tiles = after.tiles().filter(|(square, _)| logged.tiles.contains_key(square)).collect();
        let play = Play::new(board, tiles)?;
        Ok(LoggedPlay {
            place: play.coordinates(),
            word: play.word(),
            score: play.score(&self.game.language),
            unlisted: self.unlisted_words(&play),
            tiles: play.tiles,
            ..logged
        })
    }

    /// The amendment that puts another tile on a square of the board.
    pub fn replace_tile(&self, square: Square, tile: Tile, source: Source) -> Result<Event> {
        let owner = self.game.standing().find(|standing| standing.logged.tiles.contains_key(&square));
        let owner = owner.with_context(|| format!("{square} holds no tile: type the whole word"))?;
        let mut logged = owner.logged.clone();
        logged.tiles.insert(square, tile);
        logged.doubtful.retain(|&other| other != square);
        if source == Source::Typed {
            logged.typed.push(square);
        }
        Ok(Event::Amend { turn: owner.turn, play: self.complete(&self.game.board_before(owner.turn), logged)? })
    }

    /// Another letter for an earlier blank, if that makes good all its words once these tiles are laid.
    pub fn rename_blank(&self, tiles: &Tiles) -> Option<Event> {
        let lexicon = self.lexicon?;
        let fits = |board: &Board, square| board.words_at(square).all(|word| lexicon.contains(&word));
        let after = self.game.board().with(tiles);
        for standing in self.game.standing() {
            for (&square, tile) in &standing.logged.tiles {
                if !tile.blank || standing.logged.typed.contains(&square) || fits(&after, square) {
                    continue;
                }
                let mut renamed = after.clone();
                renamed[square] = Some(Tile::new(BLANK));
                suggest::name_blanks(&mut renamed, Some(lexicon), &self.game.language);
                if fits(&renamed, square)
                    && let Some(tile) = renamed[square]
                    && let Ok(amendment) = self.replace_tile(square, tile, Source::Inferred)
                {
                    return Some(amendment);
                }
            }
        }
        None
    }
}
