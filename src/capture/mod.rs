//! Frames from cameras, phones, videos, streams and folders of photos.

pub mod camera;
mod feed;
mod frames;
mod gif;
mod mjpeg;
mod network;
pub mod phone;
mod photos;
mod planes;
pub mod pump;
mod source;
mod stopping;
mod video;

pub use self::frames::{Capture, Captured, LOGGED_TIME_STEP};
pub use self::source::Source;
pub use self::stopping::stop_pipeline;
