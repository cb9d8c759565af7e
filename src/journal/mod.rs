//! The event log, which is the one source of truth, and the game record that is derived from it.

mod entry;
mod lock;
mod log;
mod log_clock;
mod read;
mod record_file;
mod storage;
#[cfg(test)]
mod tests;

pub use self::entry::{Common, Entry, Logged};
pub use self::lock::Lock;
pub use self::log::{Log, claim_name};
pub use self::log_clock::LogClock;
#[cfg(test)]
pub use self::read::entries;
pub use self::read::{FORMAT, LogKind, game_in_first_line, game_of, parse_line, read};
pub use self::record_file::{RecordFile, replace};
#[cfg(test)]
pub use self::storage::memory::Memory;
pub use self::storage::{LockedFile, Storage};
