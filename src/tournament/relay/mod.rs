//! Carries boards' logs from the machines beside the cameras to the one that publishes, through an MQTT broker.
//! The publisher keeps saying how much of each log it has, and is sent the rest. So the broker need keep nothing,
//! and any message may be lost or come twice.

mod gather;
mod link;
mod messages;
mod send;

pub use self::gather::open_copies;
pub use self::send::send;
