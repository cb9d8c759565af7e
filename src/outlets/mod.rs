//! What goes to the public: the delay, what the pages show, files, Lichess and video.

pub mod delay;
pub mod files;
pub mod lichess;
pub mod show;
pub mod single;
pub mod video;
