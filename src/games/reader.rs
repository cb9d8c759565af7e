//! The part of a game that reads single photos.

use std::sync::Arc;

use anyhow::Result;

use crate::evaluate::Examiner;
use crate::vision::Picture;

pub trait Reader: Examiner {
    /// An error says why the picture gave no reading.
    fn describe(&mut self, picture: &Arc<Picture>, annotate: bool) -> Result<Description>;

    /// For `bench`: the seconds that parts of its own work take on this picture.
    fn timings(&self, _picture: &Arc<Picture>) -> Result<Vec<(String, f64)>> {
        Ok(Vec::new())
    }
}

/// A reading for people, for scripts, and drawn on its picture.
pub struct Description {
    pub text: String,
    pub json: serde_json::Value,
    pub annotated: Option<Picture>,
}
