//! Trying again after a failure, a panic included.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

/// The first failure is tried again at once. After the second the pause is this long, and then it doubles.
const FIRST_PAUSE: Duration = Duration::from_secs(1);
/// Short enough that nobody waits long once the cause is mended.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Backoff {
    failures: u32,
    pause: Duration,
    failed_at: Option<Instant>,
}

impl Backoff {
    pub fn is_due(&self) -> bool {
        self.failed_at.is_none_or(|failed_at| failed_at.elapsed() >= self.pause)
    }

    /// In a row.
    pub fn failures(&self) -> u32 {
        self.failures
    }

    pub fn note<T>(&mut self, outcome: &Result<T>) {
        if outcome.is_ok() {
            *self = Self::default();
            return;
        }
        if self.failures > 0 {
            self.pause = (2 * self.pause).clamp(FIRST_PAUSE, LONGEST_PAUSE);
        }
        self.failures = self.failures.saturating_add(1);
        self.failed_at = Some(Instant::now());
    }
}

/// Turns a panic into an error. The caller must not trust what `work` was changing.
pub fn caught<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!("Kibitz failed inside")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_grow_to_a_limit_and_end_with_a_success() {
        let mut backoff = Backoff::default();
        let pauses = [(); 8].map(|()| {
            backoff.note(&caught::<()>(|| Err(anyhow!("no"))));
            backoff.pause.as_secs()
        });
        assert_eq!(pauses, [0, 1, 2, 4, 8, 16, 30, 30]);
        assert!(!backoff.is_due());
        backoff.note(&Ok(()));
        assert!(backoff.is_due());
    }
}
