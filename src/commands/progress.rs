//! A progress bar over pictures.

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

/// Shown on a terminal only, and not for a single picture.
pub fn bar(pictures: usize) -> Result<ProgressBar> {
    let bar = if pictures > 1 { ProgressBar::new(pictures as u64) } else { ProgressBar::hidden() };
    Ok(bar.with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left")?))
}
