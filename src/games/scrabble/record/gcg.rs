//! Writes a game as GCG, within what the parsers of Macondo and Quackle take.

use std::fmt::Write;

use super::{Action, Record};
use crate::games::scrabble::rules::Play;
use crate::games::scrabble::rules::board::{Board, Tile};

const UNSEEN_RACK: &str = "#note The rack was not seen: these tiles stand in for it.\n";

struct Writer<'a> {
    record: &'a Record,
    nicks: Vec<String>,
    totals: Vec<i32>,
    text: String,
}

pub fn write(record: &Record) -> String {
    if record.turns.is_empty() {
        return String::new();
    }
    let (players, text) = (record.players.len(), "#character-encoding UTF-8\n".into());
    let mut writer = Writer { record, nicks: nicks(&record.players), totals: vec![0; players], text };
    for (number, (nick, name)) in (1..).zip(writer.nicks.iter().zip(&record.players)) {
        let _ = writeln!(writer.text, "#player{number} {nick} {name}");
    }
    if record.language.name != "English" {
        let _ = writeln!(writer.text, "#tile-distribution {}", record.language.name.to_lowercase());
    }
    let mut next = 0;
    for (number, turn) in (1..).zip(&record.turns) {
        let board = record.board_before(number);
        // Quackle goes by the order of lines and not by their names.
        for skipped in (next..).map(|player| player % players).take_while(|&player| player != turn.player) {
            writer.idle(skipped, None, 0, &board);
        }
        next = turn.player + 1;
        match &turn.action {
            Action::Pass => writer.idle(turn.player, turn.rack.as_deref(), 0, &board),
            Action::Exchange(count) => writer.idle(turn.player, turn.rack.as_deref(), *count, &board),
            Action::Play { play, withdrawn, .. } => writer.play(turn.player, turn.rack.clone(), play, *withdrawn),
        }
        if let doubts @ [_, ..] = record.doubts(turn).as_slice() {
            let _ = writeln!(writer.text, "#note Check: {}", doubts.join("; "));
        }
    }
    record.last_racks.iter().for_each(|racks| writer.end(racks));
    writer.text
}

impl Writer<'_> {
    fn line(&mut self, player: usize, what: &str, sign: char, points: i32) {
        self.totals[player] += if sign == '-' { -points } else { points };
        let _ = writeln!(self.text, ">{}: {what} {sign}{points} {}", self.nicks[player], self.totals[player]);
    }

    fn play(&mut self, player: usize, rack: Option<String>, play: &Play, withdrawn: bool) {
        let mut faces: Vec<char> = play.tiles.values().copied().map(Tile::face).collect();
        faces.sort_unstable();
        let (rack, score) = (rack.unwrap_or(String::from_iter(faces)), play.score(&self.record.language));
        self.line(player, &format!("{rack} {} {}", play.heading(), play.dotted()), '+', score);
        if withdrawn {
            self.line(player, &format!("{rack} --"), '-', score);
        }
    }

    /// A pass, or an exchange of so many tiles. Macondo wants a rack, and draws it from the tiles not yet played.
    fn idle(&mut self, player: usize, rack: Option<&str>, exchanged: usize, board: &Board) {
        let language = &self.record.language;
        let unplayed =
            language.commonest().into_iter().chain([crate::games::scrabble::rules::board::BLANK]).flat_map(|face| {
                let played = board.tiles().filter(|(_, tile)| tile.face() == face).count();
                std::iter::repeat_n(face, language.count(face).map_or(1, |count| count.saturating_sub(played)))
            });
        let stand_in: String = unplayed.chain(language.letters()).take(exchanged.max(1)).collect();
        let count = if exchanged > 0 { exchanged.to_string() } else { String::new() };
        self.line(player, &format!("{} -{count}", rack.unwrap_or(&stand_in)), '+', 0);
        self.text.extend(rack.is_none().then_some(UNSEEN_RACK));
    }

    fn end(&mut self, racks: &[String]) {
        if let Some(out) = racks.iter().position(String::is_empty) {
            self.line(out, &format!("({})", racks.concat()), '+', self.record.adjustment(out));
        }
        for (player, rack) in racks.iter().enumerate().filter(|(player, _)| self.record.adjustment(*player) < 0) {
            self.line(player, &format!("{rack} ({rack})"), '-', -self.record.adjustment(player));
        }
    }
}

/// One word for each player, and no two alike.
fn nicks(names: &[String]) -> Vec<String> {
    let words = Vec::from_iter(names.iter().map(|name| name.replace(|letter: char| !letter.is_alphanumeric(), "_")));
    let all_differ = words.iter().enumerate().all(|(index, word)| !word.is_empty() && !words[..index].contains(word));
    (1..).zip(words).map(|(number, word)| if all_differ { word } else { format!("{word}_{number}") }).collect()
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::games::scrabble::rules;
    use crate::games::scrabble::rules::language::Language;

    /// Replays a GCG, holds each play's score and each total to what the file says, and counts the plays.
    pub fn rescored(gcg: &str, language: &Language) -> usize {
        let (mut boards, mut totals, mut plays) = (vec![Board::default()], std::collections::HashMap::new(), 0);
        for line in gcg.lines().filter(|line| line.starts_with('>')) {
            let fields: Vec<&str> = line.split_whitespace().collect();
            let [total, points] = [1, 2].map(|back| fields[fields.len() - back].parse::<i32>().unwrap());
            assert_eq!(*totals.entry(fields[0]).and_modify(|sum| *sum += points).or_insert(points), total, "{line}");
            match fields[..] {
                [_, _, "--", ..] => drop(boards.pop()),
                [_, _, heading, word, _, _] => {
                    let board = boards.last().unwrap();
                    let play = Play::new(board, rules::laid(board, heading, word).unwrap()).unwrap();
                    assert_eq!(play.score(language), points, "{line}");
                    boards.push(play.after);
                    plays += 1;
                }
                _ => {}
            }
        }
        plays
    }

    #[test]
    #[ignore = "needs a folder of real records, named by GCG_FOLDER"]
    fn real_records_score_the_same() {
        let files = std::fs::read_dir(std::env::var("GCG_FOLDER").unwrap()).unwrap().map(|entry| entry.unwrap().path());
        let check = |path| {
            let text = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
            rescored(&text, &Language::named(if text.contains(['Ł', 'Ę']) { "pl" } else { "en" }.as_ref()).unwrap())
        };
        let plays: usize =
            files.filter(|path| path.extension().is_some_and(|extension| extension == "gcg")).map(check).sum();
        println!("{plays} plays agree");
        assert!(plays > 0);
    }
}
