//! Cameras on the network.

pub mod address;
mod connection;
mod diagnose;
mod front_page;
mod jitter;
mod stream;

pub use self::connection::is_unreachable;
pub use self::stream::open;
