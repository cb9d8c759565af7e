//! What a game supplies so that its reader can be measured.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use serde::de::DeserializeOwned;

use super::labels::{Example, labelled};
use super::marks::{Marks, Property};
use crate::vision::Picture;

/// It sees a picture as regions, each with a class for every property.
pub trait Examiner {
    type Label: DeserializeOwned;
    /// What one region is called.
    const REGION: &'static str;

    fn properties(&self) -> Vec<Property>;
    fn examples(&self, folder: &Path, split: Option<&str>) -> Result<Vec<Example<Self::Label>>> {
        labelled(folder, split)
    }
    fn mark(&self, picture: &Arc<Picture>, label: &Self::Label) -> Marks;
    /// Asked only of the worst pictures. An error says why the picture gave no reading.
    fn illustrate(&self, picture: &Arc<Picture>, label: &Self::Label) -> Result<Illustration>;
}

pub struct Illustration {
    pub annotated: Picture,
    /// Saliency maps, each with its caption.
    pub saliency: Vec<(String, Picture)>,
}
