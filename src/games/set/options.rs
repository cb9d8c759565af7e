//! The flags of Set.

use crate::games::options::Players;

#[derive(Clone, Default, clap::Args)]
pub struct WatchOptions {
    #[command(flatten)]
    pub players: Players,
}
