//! Where the time goes, for `--stats` and `bench`.

use std::collections::BTreeMap;
use std::time::Instant;

use serde::Serialize;

#[derive(Default, Clone, Serialize)]
pub struct Stage {
    pub calls: u64,
    pub seconds: f64,
}

/// The time spent in each named stage.
#[derive(Default, Clone, Serialize)]
pub struct Timings(pub BTreeMap<&'static str, Stage>);

impl Timings {
    pub fn time<T>(&mut self, name: &'static str, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        let stage = self.0.entry(name).or_default();
        stage.calls += 1;
        stage.seconds += started.elapsed().as_secs_f64();
        result
    }
}

pub fn median_seconds<T>(work: impl Fn() -> T) -> f64 {
    /// Enough for a steady median on a busy computer.
    const RUNS: usize = 51;
    let mut times = [(); RUNS].map(|()| {
        let started = Instant::now();
        std::hint::black_box(work());
        started.elapsed()
    });
    times.sort();
    times[RUNS / 2].as_secs_f64()
}
