//! A learnt set, as a file. It holds pictures rather than weights, so it outlives any change of model.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine as _;
use glam::DVec2;
use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Board, Square};

use super::look::{Look, split};
use super::{BoardReader, Given, ways};
use crate::games::chess::see::grid::{self, Orientation};
use crate::games::chess::see::read::{COVERED, class_of, piece_of};
use crate::games::chess::show::describe::names;
use crate::text;
use crate::vision::{Homography, Picture, Pyramid, photo};

const FORMAT: u64 = 1;
pub const MOST_VIEWS: usize = 4;
const MOST_MEGABYTES: u64 = 20;
/// The slow net sees no finer than this, even on the far side of the board.
const PIXELS_PER_SQUARE: f64 = 64.0;
const LONGEST_SIDE: f64 = 2400.0;
/// Log-chances below which a square is surely not empty, not full, or not of a kind.
const NOT_EMPTY: f32 = -2.5;
const NOT_FULL: f32 = -4.5;
const NOT_THAT_KIND: f32 = -4.0;

/// The start position, and where its files and ranks lie.
pub struct View {
    pub picture: Arc<Picture>,
    pub grid: Homography,
}

pub struct Calibration {
    pub views: Vec<View>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u64,
    game: String,
    views: Vec<StoredView>,
}

#[derive(Serialize, Deserialize)]
struct StoredView {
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
        ensure!((1..=MOST_VIEWS).contains(&stored.views.len()), "it must hold from 1 to {MOST_VIEWS} views");
        let view = |view: StoredView| {
            let jpeg = base64::engine::general_purpose::STANDARD.decode(view.jpeg)?;
            let picture = Arc::new(photo::decode(&jpeg).ok().context("a picture in it is damaged")?);
            Ok(View {
                picture,
                grid: Homography::from_corners(view.corners.map(DVec2::from), 8).context("its corners are wrong")?,
            })
        };
        Ok(Self { views: stored.views.into_iter().map(view).collect::<Result<_>>()? })
    }

    pub fn json(&self) -> Result<String> {
        let stored = |View { picture, grid }: &View| {
            let scale =
                (PIXELS_PER_SQUARE / grid.cell_size(grid::MIDDLE).0).min(LONGEST_SIDE / picture.size().max_element());
            let small = picture.with_width((picture.size().x * scale.min(1.0)) as usize)?;
            let place = |corner| (grid.map(corner) + 0.5) * small.size() / picture.size() - 0.5;
            let corners = grid::CORNERS.map(|corner| ((place(corner) * 10.0).round() / 10.0).into());
            Ok(StoredView { corners, jpeg: small.base64_jpeg(92)? })
        };
        let views = self.views.iter().map(stored).collect::<Result<_>>()?;
        Ok(serde_json::to_string(&Stored { format: FORMAT, game: "chess".into(), views })? + "\n")
    }
}

impl BoardReader {
    /// Refuses any picture but one of the start position.
    pub fn start_view(&self, picture: Arc<Picture>, given: Given) -> Result<View> {
        let mut pyramid = Pyramid::new(picture.clone());
        let (viewer, looks) = self.look(&mut pyramid, given.corners)?;
        let cost = |&(cost, way): &(f32, Orientation)| {
            let seen = |square| looks[way.cell(square)].scores[class_of(Board::new().piece_at(square))].max(-12.0);
            cost - Square::ALL.into_iter().map(seen).sum::<f32>()
        };
        let ways = ways(&viewer.pose.plane, given.white_side, true);
        let (_, way) = ways.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or_default();
        let wrong = unlike_the_start(|square| &looks[way.cell(square)]);
        match wrong.count() {
            0 => Ok(View { picture, grid: way.apply(viewer.pose.plane) }),
            1..=6 => bail!("this is not the start position: check {}", names(wrong).join(", ")),
            _ => bail!("this is not the start position: set up the pieces for a new game"),
        }
    }
}

/// An unknown set is often misread, so of its kinds only two pieces that have surely changed places count.
fn unlike_the_start<'a>(look: impl Fn(Square) -> &'a Look) -> Bitboard {
    let start = Board::new();
    let kind = |square: Square, piece| split(&look(square).scores, class_of(piece)).1;
    let is_wrong = |&square: &Square| {
        let (scores, piece) = (&look(square).scores, start.piece_at(square));
        let Some(colour) = start.color_at(square) else { return scores[0] < NOT_EMPTY };
        let changed_with = |other: Square| {
            let theirs = start.piece_at(other);
            let surely = |square, is, is_not| kind(square, is) > -0.1 && kind(square, is_not) < NOT_THAT_KIND;
            surely(square, theirs, piece) && surely(other, piece, theirs)
        };
        let full: f32 = (0..COVERED).filter(|&class| piece_of(class).is_some()).map(|class| scores[class].exp()).sum();
        full.ln() < NOT_FULL || start.by_color(colour).into_iter().any(changed_with)
    };
    Square::ALL.into_iter().filter(is_wrong).collect()
}
