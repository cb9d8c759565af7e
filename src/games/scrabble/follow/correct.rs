//! What a person enters that the camera cannot see, or saw wrongly.

use anyhow::{Context, Result, bail, ensure};
use unicode_normalization::UnicodeNormalization;

use super::Follower;
use super::event::{Correction, Event, Laid};
use crate::games::scrabble::record::Action;
use crate::games::scrabble::rules::board::{BLANK, Square, Tile};
use crate::games::scrabble::rules::{self, lexicon, rack};
use crate::text;

impl Follower {
    /// Whatever lies on the board is recorded first. A correction that is refused changes nothing.
    pub fn correct(&mut self, correction: Correction) -> Result<Vec<Event>> {
        let mut tried = self.clone();
        let mut events = tried.finish()?;
        let event = tried.event_for(correction)?;
        tried.emit(event, &mut events)?;
        (tried.open_since, tried.typed_at, tried.moment) = (None, self.at, self.moment);
        *self = tried;
        Ok(events)
    }

    fn event_for(&mut self, correction: Correction) -> Result<Event> {
        let (record, language) = (&self.record, &self.record.language);
        Ok(match correction {
            Correction::Rack(text) => Event::Rack { rack: rack::typed(&text, language)? },
            Correction::Players(text) => Event::Players { names: text::names(&text)? },
            Correction::Pass => Event::Pass,
            Correction::Exchange(text) => Event::Exchange {
                count: text
                    .trim()
                    .parse()
                    .or_else(|_| rack::typed(&text, language).map(|tiles| tiles.chars().count()))?,
            },
            Correction::Blank(text) => self.blank(&text)?,
            Correction::Word(text) => self.word(&text)?,
            Correction::Credit(text) => self.credit(text.trim())?,
            Correction::End(text) => self.end(&text)?,
            Correction::Undo => {
                if let Action::Play { laid, .. } = &record.turns.last().context("there is no turn to take back")?.action
                {
                    self.dismissed.extend(laid.tiles.keys());
                }
                Event::Retract { turn: record.turns.len() }
            }
            Correction::Accept => {
                let mut flagged =
                    record.standing().map(|(_, laid, _)| Vec::from_iter(record.unlisted(laid).map(String::from)));
                let words = flagged.rfind(|words| !words.is_empty()).context("no word on the board is flagged")?;
                lexicon::accept(&words, language)?;
                Event::Accepted { words }
            }
            Correction::NewGame => {
                self.dismissed.extend(record.board().tiles().map(|(square, _)| square));
                Event::Game
            }
            Correction::Corners(_) => bail!("corners are for the tracker"),
        })
    }

    fn blank(&self, text: &str) -> Result<Event> {
        let mut blanks = self.record.standing().flat_map(|(_, laid, _)| &laid.tiles).filter(|(_, tile)| tile.blank);
        let (square, letter) = match fields(text)[..] {
            [square, letter] => (square.parse()?, letter),
            [letter] => (
                *blanks.next_back().context("there is no blank on the board: give its square too, as in H8 E")?.0,
                letter,
            ),
            _ => bail!("type one letter, or a square and a letter, as in H8 E"),
        };
        let letter = self.record.language.typed(letter)?.parse().ok().context("a blank stands for one letter")?;
        self.relettered(square, Tile { letter, blank: true }, true)
    }

    fn word(&self, text: &str) -> Result<Event> {
        let (turn, heading, word) = match fields(text)[..] {
            [turn, heading, word] => (Some(turn.parse().ok().context("a turn's number comes first")?), heading, word),
            [heading, word] => (None, heading, word),
            _ => bail!("type a word with its place, as in 8D QUIET, or one tile, as in H8 E"),
        };
        // Small letters are blanks only beside capitals, as people type words either way.
        let has_capitals = word.chars().any(char::is_uppercase);
        let written = |letter: char| match letter {
            '.' | BLANK => Ok(letter.to_string()),
            _ if has_capitals && letter.is_lowercase() => {
                Ok(self.record.language.typed(&letter.to_string())?.to_lowercase())
            }
            _ => self.record.language.typed(&letter.to_string()),
        };
        let word = word.nfc().map(written).collect::<Result<String>>()?;
        let ((start, way), board) = (Square::with_way(heading)?, self.record.board());
        if let Ok(tile) = word.parse()
            && board[start].is_some()
        {
            return self.relettered(start, tile, true);
        }
        let spelt = rules::laid(&Default::default(), heading, &word)?;
        let is_in_line = |square: &Square| (square.place() - start.place()).perp_dot(way) == 0;
        let last = self.record.standing().next_back().filter(|(_, laid, _)| {
            laid.tiles.keys().all(is_in_line) && laid.tiles.keys().any(|square| spelt.contains_key(square))
        });
        let turn = turn.or(last.map(|(turn, ..)| turn));
        let board = turn.map_or(board, |turn| self.record.board_before(turn));
        let clash = spelt
            .iter()
            .find(|(square, tile)| board[**square].is_some_and(|old| ![old.letter, BLANK].contains(&tile.letter)));
        ensure!(
            clash.is_none(),
            "{} holds another letter: correct that tile first",
            clash.map_or(start, |clash| *clash.0)
        );
        let tiles = rules::laid(&board, heading, &word)?;
        let laid = self.described(&board, Laid { typed: tiles.keys().copied().collect(), tiles, ..Laid::default() })?;
        Ok(match turn {
            Some(turn) => Event::Amend { turn, laid },
            None => Event::Play(laid),
        })
    }

    fn credit(&self, text: &str) -> Result<Event> {
        let numbered = text.split_once([' ', ',']).and_then(|(turn, who)| Some((turn.parse().ok()?, who.trim())));
        let (turn, who) = numbered.unwrap_or((self.record.turns.len(), text));
        ensure!(!self.record.turns.is_empty(), "nobody has played yet");
        let named = (1..).zip(&self.record.players).find(|(_, name)| name.to_lowercase() == who.to_lowercase());
        let player = named.map(|(player, _)| player).or(who.parse().ok());
        Ok(Event::Credit {
            turn,
            player: player.with_context(|| format!("{who} is not playing: give a player's name or number"))?,
        })
    }

    fn end(&self, text: &str) -> Result<Event> {
        let held = |text: &str| {
            if ["", "-"].contains(&text.trim()) { Ok(String::new()) } else { rack::typed(text, &self.record.language) }
        };
        let mut racks = text.split([',', ';']).map(held).collect::<Result<Vec<_>>>()?;
        if let Some(last) = self.record.turns.last().filter(|_| racks.len() + 1 == self.record.players.len()) {
            racks.insert(last.player, String::new());
        }
        Ok(Event::End { racks })
    }
}

fn fields(text: &str) -> Vec<&str> {
    text.split(|letter: char| letter.is_whitespace() || ",:=".contains(letter))
        .filter(|field| !field.is_empty())
        .collect()
}
