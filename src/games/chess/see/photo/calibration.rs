//! A learnt set, as a file. It holds pictures rather than weights, so it outlives any change of model.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use base64::Engine as _;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::games::chess::see::grid;
use crate::text;
use crate::vision::{Homography, Picture, photo};

const FORMAT: u64 = 1;
/// Each photo is read again at every start, so more would slow that.
pub const MOST_PHOTOS: usize = 4;
/// Far more than those photos take. A larger file is something else, and is not read into memory.
const MOST_MEGABYTES: u64 = 20;
/// The slow net sees no finer than this, even on the far side of the board.
const PIXELS_PER_SQUARE: f64 = 64.0;
/// In pixels. It bounds the file when the board is a small part of the picture.
const LONGEST_SIDE: f64 = 2400.0;
/// High, so that the nets learn the set and not the compression.
const JPEG_QUALITY: i32 = 92;

/// The start position, and where its files and ranks lie.
pub struct StartPhoto {
    pub picture: Arc<Picture>,
    pub grid: Homography,
}

pub struct Calibration {
    pub photos: Vec<StartPhoto>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u64,
    game: String,
    views: Vec<StoredPhoto>,
}

#[derive(Serialize, Deserialize)]
struct StoredPhoto {
    corners: [[f64; 2]; 4],
    jpeg: String,
}

impl Calibration {
    pub fn open(path: &Path) -> Result<Self> {
        let fault = |cause: &dyn std::fmt::Display| {
            anyhow!("{} is not a learnt chess set ({cause}): make one with `kibitz calibrate`", path.display())
        };
        let text = text::read(path, MOST_MEGABYTES)?;
        let json: serde_json::Value = serde_json::from_str(&text).map_err(|cause| fault(&cause))?;
        let is_newer = json["format"].as_u64().is_some_and(|format| format > FORMAT);
        ensure!(!is_newer, "{} was made by a newer Kibitz: update this one, or calibrate again", path.display());
        Stored::deserialize(json).map_err(Into::into).and_then(Self::restore).map_err(|cause| fault(&cause))
    }

    fn restore(stored: Stored) -> Result<Self> {
        ensure!(stored.format == FORMAT && stored.game == "chess", "its format or game is another");
        ensure!((1..=MOST_PHOTOS).contains(&stored.views.len()), "it must hold from 1 to {MOST_PHOTOS} views");
        Ok(Self { photos: stored.views.into_iter().map(StoredPhoto::restore).collect::<Result<_>>()? })
    }

    pub fn json(&self) -> Result<String> {
        let views = self.photos.iter().map(StoredPhoto::of).collect::<Result<_>>()?;
        Ok(serde_json::to_string(&Stored { format: FORMAT, game: "chess".into(), views })? + "\n")
    }
}

impl StoredPhoto {
    fn of(StartPhoto { picture, grid }: &StartPhoto) -> Result<Self> {
        let (square_pixels, _) = grid.cell_size(grid::MIDDLE);
        let scale = (PIXELS_PER_SQUARE / square_pixels).min(LONGEST_SIDE / picture.size().max_element()).min(1.0);
        let small = picture.with_width((picture.size().x * scale) as usize)?;
        // Coordinates count from the middle of the first pixel, and scaling from its corner.
        let in_small = |corner| (grid.map(corner) + 0.5) * small.size() / picture.size() - 0.5;
        let corners = grid::CORNERS.map(|corner| ((in_small(corner) * 10.0).round() / 10.0).into());
        Ok(Self { corners, jpeg: small.base64_jpeg(JPEG_QUALITY)? })
    }

    fn restore(self) -> Result<StartPhoto> {
        let jpeg = base64::engine::general_purpose::STANDARD.decode(self.jpeg)?;
        Ok(StartPhoto {
            picture: Arc::new(photo::decode(&jpeg).ok().context("a picture in it is damaged")?),
            grid: Homography::from_corners(self.corners.map(DVec2::from), 8).context("its corners are wrong")?,
        })
    }
}
