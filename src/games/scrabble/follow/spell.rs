//! Settles the letters of a play. The word list and the tile counts break ties, and never overrule a clear look.

use anyhow::Result;

use super::Follower;
use super::event::{Event, Laid};
use crate::games::scrabble::record::advise;
use crate::games::scrabble::rules::board::{BLANK, Board, Square, Tile};
use crate::games::scrabble::rules::{Play, Tiles};
use crate::games::scrabble::see::read::SURE;

/// Natural logarithms of odds.
const UNLISTED_WORD: f32 = 2.0;
const TILE_TOO_MANY: f32 = 1.5;
const RIVALS: usize = 3;

impl Follower {
    pub(super) fn unlisted(&self, play: &Play) -> Vec<String> {
        let is_unlisted = |word: &String| {
            self.lexicon.as_ref().is_some_and(|list| !list.contains(word)) && !self.record.accepted.contains(word)
        };
        play.spellings().filter(is_unlisted).collect()
    }

    /// The likeliest letters for tiles that were seen.
    pub(super) fn spell(&self, board: &Board, mut tiles: Tiles) -> Result<Laid> {
        for square in Vec::from_iter(tiles.keys().copied()) {
            let cost = |&(face, chance): &(char, f32)| {
                let tried = Tiles::from_iter(tiles.clone().into_iter().chain([(square, Tile::new(face))]));
                let Ok(play) = Play::new(board, tried) else { return f32::MAX };
                let copies = play.after.tiles().filter(|(_, tile)| tile.face() == face).count();
                let is_too_many = self.record.language.count(face).is_some_and(|count| copies > count);
                // A blank fits any word, so it earns nothing by that.
                let unlisted = self.unlisted(&play).len().max((face == BLANK && chance < 0.5).into());
                UNLISTED_WORD * unlisted as f32 + TILE_TOO_MANY * f32::from(is_too_many) - chance.ln()
            };
            let best = self.seen[square.0].faces.iter().take(RIVALS).min_by(|a, b| cost(a).total_cmp(&cost(b)));
            tiles.extend(best.map(|&(face, _)| (square, Tile::new(face))));
        }
        let is_doubtful = |(square, tile): &(&Square, &Tile)| self.seen[square.0].chance(Some(tile.face())) < SURE;
        let doubtful = tiles.iter().filter(is_doubtful).map(|(&square, _)| square).collect();
        self.described(board, Laid { tiles, doubtful, ..Laid::default() })
    }

    /// Names blanks that have no letter, and fills in all that follows from the tiles.
    pub(super) fn described(&self, board: &Board, mut laid: Laid) -> Result<Laid> {
        let mut after = board.with(&laid.tiles);
        advise::name_blanks(&mut after, self.lexicon.as_deref(), &self.record.language);
        laid.tiles = after.tiles().filter(|(square, _)| laid.tiles.contains_key(square)).collect();
        let play = Play::new(board, laid.tiles.clone())?;
        let (score, unlisted) = (play.score(&self.record.language), self.unlisted(&play));
        Ok(Laid { place: play.heading(), word: play.word(), score, unlisted, ..laid })
    }

    /// Puts another tile on a square of the board.
    pub(super) fn relettered(&self, square: Square, tile: Tile, is_typed: bool) -> Result<Event> {
        let owner = self.record.standing().find(|(_, laid, _)| laid.tiles.contains_key(&square));
        let (turn, laid, _) = owner.ok_or_else(|| anyhow::anyhow!("{square} holds no tile: type the whole word"))?;
        let mut laid = laid.clone();
        laid.tiles.insert(square, tile);
        laid.doubtful.retain(|&other| other != square);
        laid.typed.extend(is_typed.then_some(square));
        Ok(Event::Amend { turn, laid: self.described(&self.record.board_before(turn), laid)? })
    }

    /// Another letter for an earlier blank, if that makes good all its words once these tiles are laid.
    pub(super) fn better_blank(&self, tiles: &Tiles) -> Option<Event> {
        let (lexicon, after) = (self.lexicon.as_deref()?, self.record.board().with(tiles));
        let inferred = self.record.standing().flat_map(|(_, laid, _)| {
            laid.tiles
                .iter()
                .filter(|(square, tile)| tile.blank && !laid.typed.contains(square))
                .map(|(&square, _)| square)
        });
        let fits = |board: &Board, square| board.words_at(square).all(|word| lexicon.contains(&word));
        let renamed = |square| {
            let mut board = after.with([(&square, &Tile::new(BLANK))]);
            advise::name_blanks(&mut board, Some(lexicon), &self.record.language);
            self.relettered(square, board[square].filter(|_| fits(&board, square))?, false).ok()
        };
        inferred.filter(|&square| !fits(&after, square)).find_map(renamed)
    }
}
