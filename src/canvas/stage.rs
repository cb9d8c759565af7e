//! The layout of the window, which video shares: the camera's picture, and a panel to its right.

use anyhow::Result;
use glam::{DMat3, DVec2};

use super::panel::{HEIGHT, PANEL, Panel, WIDTH};
use super::{Area, Canvas};
use crate::vision::{Homography, Picture};

/// The part left of the panel, and the panel's scale.
pub fn stage(canvas: &Canvas) -> (Area, f64) {
    let (width, height) = (canvas.size().0 as f64, canvas.size().1 as f64);
    let scale = (height / HEIGHT).min(width / 2.5 / WIDTH);
    (Area::new(0.0, 0.0, (width - WIDTH * scale).round(), height), scale)
}

/// Returns the map from the picture's pixels to the window's, if there is a picture.
pub fn picture(canvas: &mut Canvas, picture: Option<&Picture>) -> Result<Option<Homography>> {
    canvas.clear([16, 18, 22, 255]);
    let (Some(picture), (stage, _)) = (picture, stage(canvas)) else { return Ok(None) };
    let zoom = (stage.size / picture.size()).min_element();
    let area = Area { origin: ((stage.size - picture.size() * zoom) / 2.0).floor(), size: picture.size() * zoom };
    canvas.picture(picture, area)?;
    Ok(Some(Homography(DMat3::from_scale_angle_translation(DVec2::splat(zoom), 0.0, area.origin))))
}

/// An empty panel, and how far down it reaches.
pub fn panel(canvas: &mut Canvas) -> (Panel<'_>, f64) {
    let (stage, scale) = stage(canvas);
    let area = Area::new(stage.size.x, 0.0, canvas.size().0 as f64 - stage.size.x, stage.size.y);
    canvas.rectangle(area, PANEL);
    (Panel { canvas, area, scale }, area.size.y / scale)
}
