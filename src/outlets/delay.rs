//! Holds things back, in order, by the steady clock.

use std::collections::VecDeque;

/// In seconds: a day.
pub const LONGEST: u32 = 86_400;

/// Each item is held with the time at which this computer learnt of it.
pub struct Delayed<Item>(VecDeque<(Item, f64)>);

impl<Item> Default for Delayed<Item> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<Item> Delayed<Item> {
    pub fn hold(&mut self, item: Item, learnt: f64) {
        self.0.push_back((item, learnt));
    }

    pub fn retain(&mut self, is_kept: impl Fn(&Item) -> bool) {
        self.0.retain(|(item, _)| is_kept(item));
    }

    /// All that was learnt by then.
    pub fn release(&mut self, until: f64) -> Vec<Item> {
        std::iter::from_fn(|| self.0.pop_front_if(|(_, learnt)| *learnt <= until)).map(|(item, _)| item).collect()
    }
}
