//! Options that several commands share.

use std::path::PathBuf;

use anyhow::Result;
use clap::CommandFactory;
use glam::DVec2;
use indicatif::{ProgressBar, ProgressStyle};

use crate::games::{Edge, Game, Kind, Method, Settings};
use crate::vision::Homography;

#[derive(clap::Args)]
pub struct Models {
    /// The game on the table
    #[arg(long, default_value = "chess", ignore_case = true)]
    pub game: Kind,
    /// A net of your own, in place of the built-in one of its kind; may be given twice
    #[arg(long, value_name = "FILE")]
    model: Vec<PathBuf>,
    /// A set that `calibrate` has learnt
    #[arg(long, value_name = "FILE", help_heading = "Chess")]
    calibration: Option<PathBuf>,
}

impl Models {
    pub fn settings(&self) -> Settings {
        Settings { models: self.model.clone(), calibration: self.calibration.clone(), ..Settings::default() }
    }
}

#[derive(clap::Args)]
pub struct Reading {
    #[command(flatten)]
    pub models: Models,
    /// How to read [default: squares]
    #[arg(long, ignore_case = true, requires_if("end-to-end", "model"), help_heading = "Chess")]
    method: Option<Method>,
}

impl Reading {
    pub fn settings(&self) -> Settings {
        Settings { method: self.method, ..self.models.settings() }
    }
}

#[derive(clap::Args)]
pub struct Hints {
    /// Start no engine and suggest nothing
    #[arg(long)]
    pub no_hints: bool,
    /// The UCI engine that gives hints [default: Stockfish]
    #[arg(long, value_name = "PATH", help_heading = "Chess")]
    pub engine: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::Args)]
pub struct Known {
    /// The edge of the picture at which White sits [default: worked out]
    #[arg(long, value_name = "EDGE", ignore_case = true, help_heading = "Chess")]
    pub white_side: Option<Edge>,
    /// The board's four outer corners in pixels, going round, instead of finding it
    #[arg(long, value_name = "X,Y,X,Y,X,Y,X,Y", value_parser = corners, allow_hyphen_values = true)]
    pub corners: Option<[DVec2; 4]>,
}

/// Exits as for any wrong usage if a flag belongs to another game.
pub fn refuse_other_flags<G: Game>(settings: &Settings) {
    if let Some(flag) = settings.own_flags().find(|flag| !G::FLAGS.contains(flag)) {
        let message = format!("--{flag} is not for {}: leave it out, or name another game with --game", G::NAME);
        super::Command::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit();
    }
}

/// Shown on a terminal only, and not for a single picture.
pub fn progress(pictures: usize) -> Result<ProgressBar> {
    let bar = if pictures > 1 { ProgressBar::new(pictures as u64) } else { ProgressBar::hidden() };
    Ok(bar.with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left")?))
}

pub fn corners(text: &str) -> Result<[DVec2; 4], String> {
    let numbers = text.split(|c: char| ",;()[]".contains(c) || c.is_whitespace()).filter(|part| !part.is_empty());
    let numbers: Option<Vec<f64>> = numbers.map(|part| part.parse().ok().filter(|n: &f64| n.abs() < 1e5)).collect();
    let numbers = numbers.filter(|numbers| numbers.len() == 8).ok_or("give eight numbers: x and y of each corner")?;
    let corners = [0, 2, 4, 6].map(|index| DVec2::from_slice(&numbers[index..]));
    Homography::from_corners(corners, 8).map(|_| corners).ok_or("the corners must go round the board in order".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_corners_break_it() {
        crate::fuzz::mutants(&["10,10,500,20,510,400,5,390"], |text| corners(text).is_ok());
    }
}
