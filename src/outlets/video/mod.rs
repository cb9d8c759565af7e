//! The game as video: MJPEG for the pages, and the window's picture for a file or a stream.

mod encoder;
mod output;
mod spool;

pub use self::encoder::{Encoder, SIZE, Target};
pub use self::output::VideoOutput;
