//! Benchmarks. Each runs the real commands, and gives its times as ratios to another in the same run.

pub mod chess;
pub mod clip;
mod trial;
pub mod watching;
