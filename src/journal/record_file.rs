//! The game record on disk. It is replaced in one step, so a reader always finds it whole.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

pub struct RecordFile {
    path: PathBuf,
    written: Option<String>,
    earlier: usize,
}

pub fn replace(path: &Path, text: &str) -> std::io::Result<()> {
    let draft = path.with_added_extension("part");
    let mut file = File::create(&draft)?;
    file.write_all(text.as_bytes())?;
    file.sync_data()?;
    fs::rename(&draft, path)
}

impl RecordFile {
    /// `text` is what the log holds so far. A file that says anything else is moved aside, never overwritten.
    /// Each `earlier` game gets a numbered file beside it.
    pub fn create(path: &Path, text: String, earlier: &[String]) -> Result<Self> {
        ensure!(!path.exists() || path.is_file(), "{} is not a file: name another with --record", path.display());
        let mut file = Self { path: path.canonicalize().unwrap_or(path.into()), written: None, earlier: 0 };
        if fs::read(path).is_ok_and(|old| !old.is_empty() && old != text.as_bytes()) {
            let extension = path.extension().unwrap_or_default().to_string_lossy();
            let mut names = (1..).map(|number| file.path.with_extension(format!("old{number}.{extension}")));
            let aside = names.find(|name| !name.exists()).unwrap_or_default();
            fs::rename(&file.path, &aside).map_err(|error| file.failure(&error))?;
            eprintln!("The earlier {} is kept as {}", path.display(), aside.display());
        }
        file.update(text, earlier)?;
        Ok(file)
    }

    pub fn update(&mut self, text: String, earlier: &[String]) -> Result<()> {
        for game in earlier.iter().skip(self.earlier) {
            self.earlier += 1;
            let extension = self.path.extension().unwrap_or_default().to_string_lossy();
            Self::create(&self.path.with_extension(format!("game{}.{extension}", self.earlier)), game.clone(), &[])?;
        }
        if self.written.as_ref() != Some(&text) {
            replace(&self.path, &text).map_err(|error| self.failure(&error))?;
            self.written = Some(text);
        }
        Ok(())
    }

    fn failure(&self, error: &std::io::Error) -> anyhow::Error {
        anyhow!("cannot write {} ({error}): free some space, or name another with --record", self.path.display())
    }
}
