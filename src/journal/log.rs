//! JSON Lines, appended and synced.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::{Common, Entry, FORMAT, Logged};

const LONGEST_LINE: u64 = 4 << 20;

pub struct Log {
    file: File,
    path: PathBuf,
}

/// The part of a log that is whole.
struct Intact {
    bytes: u64,
    entries: usize,
    ends_with_newline: bool,
}

impl Log {
    /// Creates the log, or hands each of its entries to `visit` and goes on from its last whole line.
    pub fn open<E: Serialize + DeserializeOwned>(
        path: &Path,
        game: &str,
        visit: impl FnMut(Entry<E>) -> Result<()>,
    ) -> Result<Self> {
        ensure!(!path.exists() || path.is_file(), "{} is not a file: name another with --log", path.display());
        let file = OpenOptions::new().read(true).append(true).create(true).open(path);
        let file =
            file.map_err(|error| anyhow!("cannot open {} ({error}): name another with --log", path.display()))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("another Kibitz is writing {}: stop it, or name another log with --log", path.display());
        }
        let intact = scan(&file, path, Some(game), visit)?;
        // Windows does not shorten a file through a handle that appends.
        OpenOptions::new().write(true).open(path)?.set_len(intact.bytes)?;
        let mut log = Self { file, path: path.into() };
        if !intact.ends_with_newline {
            log.write(b"\n")?;
        }
        if intact.entries == 0 {
            log.append::<E>(&Entry::batch([Logged::Common(Common::Start { format: FORMAT, game: game.into() })], 0.0))?;
        }
        Ok(log)
    }

    pub fn append<E: Serialize>(&mut self, entries: &[Entry<E>]) -> Result<()> {
        let mut lines = Vec::new();
        for entry in entries {
            serde_json::to_writer(&mut lines, entry)?;
            lines.push(b'\n');
        }
        self.write(&lines)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).and_then(|()| self.file.sync_data()).map_err(|error| {
            anyhow!("cannot write {} ({error}): free some space, then go on with the same --log", self.path.display())
        })
    }
}

pub fn game_of(path: &Path) -> Result<String> {
    let mut name = String::new();
    read_any(path, None, |entry: Entry<IgnoredAny>| {
        if let Logged::Common(Common::Start { game, .. }) = entry.event {
            name = game;
        }
        Ok(())
    })?;
    Ok(name)
}

/// Hands each entry to `visit`, leaving out a torn last line.
pub fn read<E: DeserializeOwned>(path: &Path, game: &str, visit: impl FnMut(Entry<E>) -> Result<()>) -> Result<()> {
    read_any(path, Some(game), visit)
}

pub fn entries<E: DeserializeOwned>(path: &Path, game: &str) -> Result<Vec<Entry<E>>> {
    let mut entries = Vec::new();
    read(path, game, |entry| {
        entries.push(entry);
        Ok(())
    })?;
    Ok(entries)
}

fn read_any<E: DeserializeOwned>(
    path: &Path,
    game: Option<&str>,
    visit: impl FnMut(Entry<E>) -> Result<()>,
) -> Result<()> {
    ensure!(path.is_file(), "there is no log {}: check the path", path.display());
    let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
    ensure!(
        scan(&file, path, game, visit)?.entries > 0,
        "{} is empty: name the .jsonl file that `watch` wrote",
        path.display()
    );
    Ok(())
}

fn scan<E: DeserializeOwned>(
    file: &File,
    path: &Path,
    game: Option<&str>,
    mut visit: impl FnMut(Entry<E>) -> Result<()>,
) -> Result<Intact> {
    let (mut reader, name) = (BufReader::new(file), path.display());
    let mut intact = Intact { bytes: 0, entries: 0, ends_with_newline: true };
    for number in 1.. {
        let mut line = Vec::new();
        let length = reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64;
        let is_last = !line.ends_with(b"\n") && length < LONGEST_LINE;
        // After a power cut, the end of a file may read as zeros.
        while is_last && line.pop_if(|byte| *byte == 0).is_some() {}
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if !text.is_empty() {
            let entry = match serde_json::from_slice::<Entry<E>>(text) {
                Ok(entry) => entry,
                Err(error) if is_last && error.is_eof() && (intact.entries > 0 || begins_as_a_log(text)) => break,
                Err(_) if intact.entries > 0 => bail!("line {number} of {name} is damaged: mend or delete that line"),
                Err(_) => bail!("{name} is not a Kibitz log: name a .jsonl file that `watch` wrote, in UTF-8"),
            };
            match &entry.event {
                Logged::Common(Common::Start { format, game: logged }) => {
                    ensure!(*format <= FORMAT, "{name} has log format {format}: update Kibitz to read it");
                    ensure!(
                        game.is_none_or(|game| game == logged),
                        "{name} is a log of {logged}: name another, or add --game {logged}"
                    );
                }
                _ => ensure!(intact.entries > 0, "{name} has lost its first line: restore it from a copy"),
            }
            visit(entry).map_err(|error| anyhow!("line {number} of {name} is damaged ({error}): mend or delete it"))?;
            intact.entries += 1;
        }
        if line.is_empty() {
            break;
        }
        (intact.bytes, intact.ends_with_newline) = (intact.bytes + line.len() as u64, !is_last);
    }
    Ok(intact)
}

fn begins_as_a_log(text: &[u8]) -> bool {
    text.iter().zip(br#"{"event":"start","#).all(|(given, expected)| given == expected)
}
