//! Text that a user saved or typed.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};

/// In characters: room for any name with its title and club.
const LONGEST_NAME: usize = 120;

pub fn read(path: &Path, most_megabytes: u64) -> Result<String> {
    decoded(&bytes(path, most_megabytes)?, path)
}

pub fn bytes(path: &Path, most_megabytes: u64) -> Result<Vec<u8>> {
    let name = path.display();
    let file = path.metadata().map_err(|cause| anyhow!("cannot open {name} ({cause}): check the path"))?;
    let fits = file.is_file() && file.len() <= most_megabytes * 1_000_000;
    ensure!(fits, "{name} is not a file of at most {most_megabytes} MB: check the path");
    std::fs::read(path).map_err(|cause| anyhow!("cannot read {name} ({cause}): check its permissions"))
}

/// `path` is for the error.
pub fn decoded(bytes: &[u8], path: &Path) -> Result<String> {
    let name = path.display();
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let line = || text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().matches('\n').count() + 1;
    ensure!(
        !is_malformed,
        "{name}, line {}, is not UTF-8 text: save it as UTF-8, which a spreadsheet calls CSV UTF-8",
        line()
    );
    Ok(text.into())
}

/// With commas or semicolons between.
pub fn names(text: &str) -> Result<Vec<String>> {
    text.split([',', ';']).filter(|part| !part.trim().is_empty()).map(name).collect()
}

/// As `names`, for a game that takes from one player to `most`.
pub fn players(text: &str, most: usize) -> Result<Vec<String>> {
    let names = names(text)?;
    ensure!((1..=most).contains(&names.len()), "name from 1 to {most} players, with commas between");
    Ok(names)
}

pub fn name(text: &str) -> Result<String> {
    let name = text.replace(char::is_control, " ").trim().to_string();
    ensure!((1..=LONGEST_NAME).contains(&name.chars().count()), "a name must have from 1 to {LONGEST_NAME} characters");
    Ok(name)
}
