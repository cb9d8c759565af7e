//! Notices change in a video, and works out how the camera moved, on any scene.

use anyhow::Result;
use glam::{DMat3, DVec2};

use super::{Grey, Homography, Pyramid, flow};

const LEAST_WIDTH: f64 = 240.0;
/// A pixel has changed when it differs by this much, and the picture when this share of its pixels have.
const STEP: f32 = 14.0;
const SHARE: f32 = 0.001;
const ENOUGH_TO_FIT: usize = 8;
/// In pixels of the reduced picture.
const NEGLIGIBLE_SHIFT: f64 = 0.15;

pub enum Change {
    None,
    /// Something moved, or the light changed.
    Scene,
    /// The map from the old picture to the new.
    Camera(Homography),
}

/// Each picture is compared with the last that differed, so that slow drift adds up until it is seen.
#[derive(Default)]
pub struct Motion(Option<Grey>);

impl Motion {
    /// `landmarks` are points on the table that are easy to follow.
    pub fn update(&mut self, pyramid: &mut Pyramid, landmarks: &[DVec2]) -> Result<Change> {
        let new = pyramid.grey(Pyramid::level_for(pyramid.full().size().max_element(), LEAST_WIDTH))?;
        let change = match self.0.as_ref().filter(|old| (old.width, old.height) == (new.width, new.height)) {
            Some(old) if !differs(old, &new) => return Ok(Change::None),
            Some(old) => camera_motion(old, &new, landmarks)?.map_or(Change::Scene, Change::Camera),
            None => Change::Scene,
        };
        self.0 = Some(new);
        Ok(change)
    }
}

/// Apart from exposure.
fn differs(old: &Grey, new: &Grey) -> bool {
    let total = |grey: &Grey| grey.pixels.iter().map(|&pixel| u64::from(pixel)).sum::<u64>() as f32 + 1.0;
    let gain = (total(new) / total(old)).clamp(0.8, 1.25);
    let has_changed = |(old, new): &(&u8, &u8)| ((gain * f32::from(**old)).min(255.0) - f32::from(**new)).abs() > STEP;
    old.pixels.iter().zip(&new.pixels).filter(has_changed).count() as f32 > SHARE * new.pixels.len() as f32
}

/// None unless most landmarks moved together.
fn camera_motion(old: &Grey, new: &Grey, landmarks: &[DVec2]) -> Result<Option<Homography>> {
    let visible: Vec<DVec2> = landmarks.iter().copied().filter(|&point| old.at(point).is_some()).collect();
    if visible.len() < ENOUGH_TO_FIT {
        return Ok(None);
    }
    let followed = flow::together(old, new, &visible, 0.7)?;
    let pairs = Vec::from_iter(followed.into_iter().map(|(index, point)| (visible[index] * old.scale, point)));
    let moved = pairs.iter().filter(|(from, to)| from.distance(*to) > NEGLIGIBLE_SHIFT).count();
    let is_camera = pairs.len() >= ENOUGH_TO_FIT.max(visible.len() / 2) && 2 * moved > pairs.len();
    let reduce = DMat3::from_scale(DVec2::splat(old.scale));
    Ok(Homography::fit(&pairs).filter(|_| is_camera).map(|fit| Homography(reduce.inverse() * fit.0 * reduce)))
}
