//! Reads the labels of a folder of pictures.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::text;

/// The largest file of labels that is read. It is read whole, so a wrong file must not be able to fill the memory.
pub const MOST_MEGABYTES: u64 = 200;

#[derive(Deserialize)]
pub struct Example<Label> {
    pub image: PathBuf,
    #[serde(flatten)]
    pub label: Label,
}

/// The lines of each labels.jsonl in a folder or below it.
pub fn labelled<Label: DeserializeOwned>(folder: &Path, split: Option<&str>) -> Result<Vec<Example<Label>>> {
    ensure!(split.is_none(), "{} has no splits: leave out --split", folder.display());
    let mut examples = Vec::new();
    for entry in walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|cause| anyhow!("cannot search {} ({cause}): check the path", folder.display()))?;
        if entry.path().file_name().is_some_and(|name| name.eq_ignore_ascii_case("labels.jsonl")) {
            examples.extend(read_file(entry.path())?);
        }
    }
    Ok(examples)
}

fn read_file<Label: DeserializeOwned>(path: &Path) -> Result<Vec<Example<Label>>> {
    let mut examples = Vec::new();
    for (number, line) in (1..).zip(text::read(path, MOST_MEGABYTES)?.lines()) {
        if line.trim().is_empty() {
            continue;
        }
        let Example { image, label } = serde_json::from_str(line)
            .map_err(|cause| anyhow!("{}, line {number}, is not a label ({cause}): correct it", path.display()))?;
        // The labels may have been written on Windows.
        let relative = image.to_string_lossy().replace('\\', "/");
        examples.push(Example { image: path.with_file_name(relative), label });
    }
    Ok(examples)
}
