//! Everything that leaves the machine: pages, files, Lichess, MQTT and video.

mod console;
pub mod delay;
mod operator;
mod pieces;
pub mod plan;
pub mod review;
pub mod server;
pub mod show;
pub mod single;
pub mod tournament;
pub mod video;
