//! The files that a command is given.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

/// Refuses to give one file two jobs, as writing the one would destroy the other.
pub fn ensure_distinct(paths: &[Option<&Path>]) -> Result<()> {
    let resolve = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path));
    let paths: Vec<PathBuf> = paths.iter().flatten().map(|path| resolve(path)).collect::<Result<_, _>>()?;
    for (index, path) in paths.iter().enumerate() {
        ensure!(!paths[..index].contains(path), "{} is named for two purposes: give each its own file", path.display());
    }
    Ok(())
}

/// Creates a log of this name or the next free one, so that watchers started in the same second each get their own.
pub fn claim(log: &Path) -> PathBuf {
    let numbered = (2..).map(|number| format!("{}-{number}.jsonl", log.with_extension("").display()).into());
    let is_taken =
        |path: &PathBuf| std::fs::File::create_new(path).is_err_and(|cause| cause.kind() == ErrorKind::AlreadyExists);
    std::iter::once(log.into()).chain(numbered).find(|path| !is_taken(path)).unwrap_or_default()
}
