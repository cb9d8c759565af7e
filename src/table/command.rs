//! What a person can tell a table. It is the same data from a key, a page or another computer.

use serde::{Deserialize, Serialize};

use crate::games::{Game, Record};

pub type RepairOf<G> = <<G as Game>::Record as Record<<G as Game>::Event>>::Repair;

#[derive(Serialize, Deserialize)]
#[serde(bound = "", rename_all = "snake_case")]
pub enum Command<G: Game> {
    /// For the observer, about the game in front of the camera.
    Correct {
        correction: G::Correction,
        /// The table's, as the person saw it. None takes the game as it is, for someone who sits at the table.
        revision: Option<u64>,
    },
    /// For any game in the log.
    Repair(RepairOf<G>),
}
