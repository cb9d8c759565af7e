//! The two clocks. Order and waiting go by the steady one, as the time of day can jump.

use std::sync::Arc;
use std::time::Instant;

use jiff::Timestamp;

#[derive(Clone, Copy)]
pub struct Now {
    pub time: Timestamp,
    /// Seconds on a clock that never jumps. It means nothing to another process.
    pub steady: f64,
}

#[derive(Clone)]
pub struct Clock(Arc<dyn Fn() -> Now + Send + Sync>);

impl Clock {
    pub fn system() -> Self {
        let started = Instant::now();
        Self::new(move || Now { time: Timestamp::now(), steady: started.elapsed().as_secs_f64() })
    }

    pub fn new(read: impl Fn() -> Now + Send + Sync + 'static) -> Self {
        Self(Arc::new(read))
    }

    pub fn now(&self) -> Now {
        self.0()
    }
}
