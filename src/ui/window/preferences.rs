//! Choices that are remembered between runs.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    format: u32,
    /// The names of the games in which hints are off.
    pub hints_off: BTreeSet<String>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { format: 1, hints_off: BTreeSet::new() }
    }
}

impl Preferences {
    pub fn load() -> Self {
        let Some((text, path)) = path().and_then(|path| Some((fs::read(&path).ok()?, path))) else {
            return Self::default();
        };
        serde_json::from_slice(&text).unwrap_or_else(|_| {
            tracing::warn!("{} is damaged, so the defaults apply: delete it", path.display());
            Self::default()
        })
    }

    pub fn save(&self) -> Result<()> {
        let path = path().context("there is no folder for settings")?;
        fs::create_dir_all(path.with_file_name(""))?;
        Ok(fs::write(path, serde_json::to_string_pretty(self)?)?)
    }
}

fn path() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("kibitz/preferences.json"))
}
