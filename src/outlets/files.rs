//! games.pgn and game-K.pgn, as DGT LiveChess lays them out.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::show::{Round, Show};
use crate::journal;

/// Each round has a folder. The latest is also in the event's own, so that one path serves all day.
pub struct Files {
    folder: PathBuf,
    written: BTreeMap<PathBuf, String>,
}

impl Files {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), written: BTreeMap::new() }
    }

    pub fn update(&mut self, show: &Show) -> Result<()> {
        for (number, round) in &show.rounds {
            self.write(&self.folder.join(format!("round-{number}")), round)?;
        }
        let Some((_, latest)) = show.rounds.last_key_value() else { return Ok(()) };
        let rested = show.rounds.values().flat_map(Round::keys).filter(|board| !latest.contains_key(board));
        for path in rested.map(|board| self.folder.join(format!("game-{board}.pgn"))) {
            // It is in its own round's folder still, and may have gone from here already.
            let _ = std::fs::remove_file(&path);
            self.written.remove(&path);
        }
        self.write(&self.folder.clone(), latest)
    }

    fn write(&mut self, folder: &Path, round: &Round) -> Result<()> {
        let games = round.iter().map(|(number, board)| (format!("game-{number}.pgn"), board.record.clone()));
        for (name, text) in
            games.chain([("games.pgn".into(), round.values().map(|board| board.record.as_str()).collect())])
        {
            let path = folder.join(name);
            if self.written.get(&path) != Some(&text) {
                let outcome = std::fs::create_dir_all(folder).and_then(|()| journal::replace(&path, &text));
                outcome.map_err(|cause| {
                    anyhow!("Cannot write {} ({cause}): free some space, or close what has it open", path.display())
                })?;
                self.written.insert(path, text);
            }
        }
        Ok(())
    }
}
