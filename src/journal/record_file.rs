//! The game record on disk. It is replaced in one step, so a reader always finds it whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::lock::Lock;

pub struct RecordFile {
    path: PathBuf,
    /// None until the first write.
    written: Option<String>,
    earlier_games_written: usize,
    _lock: Lock,
}

pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    let draft = path.with_added_extension("part");
    let mut file = File::create(&draft)?;
    let outcome = file.write_all(text.as_bytes()).and_then(|()| file.sync_data());
    drop(file);
    outcome.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| fs::remove_file(&draft).unwrap_or_default())
}

impl RecordFile {
    /// Takes the file for this process, and writes nothing yet.
    pub fn claim(path: &Path) -> Result<Self> {
        let name = path.display();
        ensure!(!path.exists() || path.is_file(), "{name} is not a file: name another with --record");
        let lock = Lock::beside(path)
            .map_err(|cause| failure(path, &cause))?
            .with_context(|| format!("another Kibitz is writing {name}: stop it, or name another with --record"))?;
        Ok(Self {
            path: path.canonicalize().unwrap_or(path.into()),
            written: None,
            earlier_games_written: 0,
            _lock: lock,
        })
    }

    /// Each `earlier` game gets a numbered file beside it.
    pub fn update(&mut self, text: String, earlier: &[String]) -> Result<()> {
        for (number, game) in (1..).zip(earlier).skip(self.earlier_games_written) {
            write_keeping_another(&numbered(&self.path, "game", number), game)?;
            self.earlier_games_written = number;
        }
        match &self.written {
            Some(written) if *written == text => {}
            Some(_) => replace(&self.path, &text).map_err(|cause| failure(&self.path, &cause))?,
            None => write_keeping_another(&self.path, &text)?,
        }
        self.written = Some(text);
        Ok(())
    }
}

/// A file that says anything else is moved aside, never overwritten.
fn write_keeping_another(path: &Path, text: &str) -> Result<()> {
    match fs::read(path) {
        Ok(old) if old == text.as_bytes() => return Ok(()),
        Ok(old) if !old.is_empty() => {
            let mut names = (1..).map(|number| numbered(path, "old", number));
            let aside = names.find(|name| !name.exists()).unwrap_or_default();
            fs::rename(path, &aside).map_err(|cause| failure(path, &cause))?;
            tracing::info!("The earlier {} is kept as {}", path.display(), aside.display());
        }
        _ => {}
    }
    replace(path, text).map_err(|cause| failure(path, &cause))
}

/// As in `NAME.old1.pgn`.
fn numbered(path: &Path, word: &str, number: usize) -> PathBuf {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    path.with_extension(format!("{word}{number}.{extension}"))
}

fn failure(path: &Path, cause: &io::Error) -> anyhow::Error {
    anyhow!("cannot write {} ({cause}): free some space, or name another with --record", path.display())
}
