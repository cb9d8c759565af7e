//! Keeps two Kibitzes from writing one file.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

/// It locks a file beside the one that it guards. On Windows a lock on the file itself would keep out readers too,
/// and a file that is replaced whole would lose it.
pub struct Lock {
    path: PathBuf,
    _locked: Handle,
}

impl Lock {
    /// None if another process has it.
    pub fn beside(guarded: &Path) -> io::Result<Option<Self>> {
        let path = guarded.canonicalize().unwrap_or(guarded.into()).with_added_extension("lock");
        loop {
            let file = File::options().write(true).create(true).truncate(false).open(&path)?;
            // Some network drives have no locks, and recording matters more than the guard.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Ok(None);
            }
            // Its last holder may have removed it after we opened it.
            let locked = Handle::from_file(file)?;
            if Handle::from_path(&path).is_ok_and(|present| present == locked) {
                return Ok(Some(Self { path, _locked: locked }));
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // One that is left behind, as after a kill, does no harm.
        let _ = fs::remove_file(&self.path);
    }
}
