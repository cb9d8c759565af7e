//! Everything that leaves the machine: pages, files, Lichess, MQTT and video.

pub mod delay;
pub mod plan;
pub mod review;
pub mod show;
pub mod single;
pub mod tournament;
pub mod video;
pub mod web;
