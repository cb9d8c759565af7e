//! Pairings as spreadsheets and pairing programs export them: a CSV, or a PGN of tags.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::games::chess::record::typed;
use crate::text;

/// Far above the PGN of any real event, moves included.
const MOST_MEGABYTES: u64 = 20;
const ROUNDS_AND_BOARDS: std::ops::Range<u32> = 1..10_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pairing {
    pub white: Option<String>,
    pub black: Option<String>,
    pub white_elo: Option<u16>,
    pub black_elo: Option<u16>,
    /// For a game that the camera gives none.
    pub result: Option<String>,
    /// The game was not played, whatever is done on its board.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forfeit: bool,
}

impl Pairing {
    pub fn of(white: &str, black: &str) -> Result<Self> {
        Ok(Self { white: typed::name(white)?, black: typed::name(black)?, ..Self::default() })
    }
}

/// By round and board.
pub type Pairings = BTreeMap<(u32, usize), Pairing>;
/// A game's line in its file, and its fields under their plain names.
type Row = (u64, BTreeMap<String, String>);

/// Games that name no round are of `round`.
pub fn read(path: &Path, round: u32) -> Result<Pairings> {
    parse(&text::read(path, MOST_MEGABYTES)?, round).with_context(|| path.display().to_string())
}

pub fn parse(file: &str, round: u32) -> Result<Pairings> {
    let file = file.replace("\r\n", "\n").replace('\r', "\n");
    let is_pgn = file.lines().any(|line| line.trim_start().to_lowercase().starts_with("[white"));
    let mut pairings = Pairings::new();
    for (line, fields) in if is_pgn { tags(&file)? } else { table(&file)? } {
        add(&mut pairings, &fields, round).with_context(|| format!("line {line}"))?;
    }
    ensure!(!pairings.is_empty(), "it holds no pairings: give each game a line with White and Black");
    Ok(pairings)
}

fn add(pairings: &mut Pairings, fields: &BTreeMap<String, String>, round: u32) -> Result<()> {
    let field =
        |name: &str| fields.get(name).map(|text| text.trim()).filter(|text| !["", "?", "-", "*"].contains(text));
    let number = |text: &str| {
        let number = text
            .trim_end_matches(".0")
            .trim_end_matches('.')
            .parse()
            .ok()
            .filter(|number| ROUNDS_AND_BOARDS.contains(number));
        number.with_context(|| format!("{text} is no round or board: give a whole number from 1"))
    };
    let (round, within) = match field("round").map(|text| (text, text.split_once('.'))) {
        Some((_, Some((round, board)))) if !["", "0"].contains(&board) => (number(round)?, Some(board)),
        Some((text, _)) => (number(text)?, None),
        None => (round, None),
    };
    let earlier = pairings.keys().filter(|key| key.0 == round).map(|key| key.1).max().unwrap_or(0);
    let board = field("board").or(within).map(number).transpose()?.map_or(earlier + 1, |board| board as usize);
    let (white, black) = (field("white").unwrap_or_default(), field("black").unwrap_or_default());
    if ["bye", "spielfrei", "not paired"].contains(&black.to_lowercase().as_str()) {
        return Ok(());
    }
    let elo = |name| field(name).and_then(rating);
    let result = field("result").map(result).transpose()?.flatten().map(String::from);
    let is_unplayed = |text: &str| ["forfeit", "unplayed"].contains(&text.to_lowercase().as_str());
    let forfeit =
        result.is_some() && (field("result").is_some_and(is_forfeit) || field("termination").is_some_and(is_unplayed));
    let pairing = Pairing {
        forfeit,
        white_elo: elo("whiteelo"),
        black_elo: elo("blackelo"),
        result,
        ..Pairing::of(white, black)?
    };
    ensure!(
        pairings.insert((round, board), pairing).is_none(),
        "round {round} has board {board} twice: number its boards from 1"
    );
    Ok(())
}

/// A spreadsheet may give it decimals, or part its thousands.
fn rating(text: &str) -> Option<u16> {
    let whole = text.rsplit_once(['.', ',']).filter(|(_, rest)| rest.len() < 3).map_or(text, |(whole, _)| whole);
    let digits = whole.replace(|sign: char| sign.is_whitespace() || ",.'".contains(sign), "");
    digits.parse().ok().filter(|&rating| rating > 0)
}

fn result(text: &str) -> Result<Option<&'static str>> {
    Ok(match text.to_lowercase().replace([' ', 'f'], "").replace([':', '–'], "-").as_str() {
        "1-0" | "+-" | "+--" | "+/-" => Some("1-0"),
        "0-1" | "-+" | "--+" | "-/+" => Some("0-1"),
        "1/2-1/2" | "½-½" | "½" | "1/2" | "0.5-0.5" | "0,5-0,5" | "=" => Some("1/2-1/2"),
        "0-0" | "--" | "---" | "-" | "vs" | "v" => None,
        _ => bail!("{text} is no result: give 1-0, 0-1 or 1/2-1/2, or leave it empty"),
    })
}

/// As in `+ -` and `1F-0F`.
fn is_forfeit(result: &str) -> bool {
    result.contains(['+', 'f', 'F'])
}

fn plain(name: &str) -> String {
    let name = String::from_iter(name.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()));
    let name = name.replace("player", "").replace("name", "").replace("number", "").replace("rating", "elo");
    match name.as_str() {
        "bo" | "bd" | "table" | "boardno" => "board".into(),
        "rd" | "rnd" | "roundno" => "round".into(),
        "res" => "result".into(),
        _ => name,
    }
}

/// The header is the first row that names White and Black, under whichever separator makes it so.
fn table(file: &str) -> Result<Vec<Row>> {
    for delimiter in *b",;\t|" {
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(file.as_bytes());
        let mut records = reader.records().flatten();
        let names = |record: &csv::StringRecord| Vec::from_iter(record.iter().map(plain));
        let is_header =
            |names: &Vec<String>| ["white", "black"].iter().all(|side| names.iter().any(|name| name == side));
        let Some(header) = records.by_ref().map(|record| names(&record)).find(is_header) else { continue };
        let row = |record: csv::StringRecord| {
            let start = record.position().map_or(0, |position| position.byte() as usize);
            let skipped = file[start..].bytes().take_while(|&byte| byte == b'\n').count() as u64;
            let line = record.position().map_or(0, csv::Position::line) + skipped;
            let fits = record.iter().skip(header.len()).all(|field| field.trim().is_empty());
            ensure!(
                fits,
                "line {line}: it has more columns than the header: put a name that has a comma in double quotes"
            );
            Ok((line, header.iter().cloned().zip(record.iter().map(String::from)).collect()))
        };
        let is_game = |record: &csv::StringRecord| {
            let has_player = header
                .iter()
                .zip(record)
                .any(|(name, field)| ["white", "black"].contains(&name.as_str()) && !field.trim().is_empty());
            has_player && !is_header(&names(record))
        };
        return records.filter(is_game).map(row).collect();
    }
    bail!("line 1: no row names the columns: add one such as Round,Board,White,Black")
}

/// A game ends where its moves begin, or where one of its tags comes again.
fn tags(file: &str) -> Result<Vec<Row>> {
    let mut games = Vec::<Row>::new();
    let mut has_ended = true;
    for (number, mut line) in (1..).zip(file.lines().map(str::trim)) {
        while let Some(tag) = line.strip_prefix('[').filter(|tag| !tag.starts_with('%')) {
            let parts = tag.split_once('"').and_then(|(name, rest)| Some((plain(name), quoted(rest)?)));
            let (name, (value, rest)) =
                parts.with_context(|| format!("line {number}: write a tag as [White \"Name\"]"))?;
            let mut game =
                games.pop_if(|game| !has_ended && !game.1.contains_key(&name)).unwrap_or((number, BTreeMap::new()));
            game.1.insert(name, value);
            games.push(game);
            line = rest.trim_start();
            has_ended = false;
        }
        has_ended |= !line.is_empty() && !line.starts_with([';', '%']);
    }
    Ok(games)
}

/// A tag's value, and what follows its bracket. Some programs leave quotes in a name unescaped.
fn quoted(text: &str) -> Option<(String, &str)> {
    let mut value = String::new();
    let mut letters = text.chars();
    loop {
        match letters.next()? {
            '\\' if letters.as_str().starts_with(['\\', '"']) => value.extend(letters.next()),
            '"' if let Some(rest) = letters.as_str().trim_start().strip_prefix(']') => return Some((value, rest)),
            letter => value.push(letter),
        }
    }
}
