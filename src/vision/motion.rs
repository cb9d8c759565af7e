//! Notices change in a video, and works out how the camera moved, on any scene.

use anyhow::Result;
use glam::{DMat3, DVec2};

use super::{Grey, Homography, Pyramid, flow};

/// Pixels along the longer side of the reduced picture, at least. Fewer would hide a small thing being moved.
const LEAST_SIDE: f64 = 240.0;
/// A pixel has changed when it differs by this many grey levels, and the picture when this share of its pixels have.
/// Lower, and noise counts as change; higher, and one thing put down does not.
const LEAST_CHANGE: f32 = 14.0;
const LEAST_SHARE: f32 = 0.001;
/// The swing of exposure that is allowed for. A larger one is a change of light, after which all must be looked at.
const LEAST_GAIN: f32 = 0.8;
const MOST_GAIN: f32 = 1.25;
/// Landmarks needed for the camera's motion: twice the four that fit any motion, so that they check each other.
const ENOUGH_TO_FIT: usize = 8;
/// In pixels of the reduced picture: how far a landmark may stray from the common motion before it is taken for a hand.
const FLOW_TOLERANCE: f64 = 0.7;
/// In the same pixels. Smaller shifts are the noise of the flow.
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
pub struct Motion {
    known: Option<Grey>,
}

impl Motion {
    /// `landmarks` are points on the table that are easy to follow.
    pub fn update(&mut self, pyramid: &mut Pyramid, landmarks: &[DVec2]) -> Result<Change> {
        let new = pyramid.grey(Pyramid::level_for(pyramid.size().max_element(), LEAST_SIDE))?;
        let change = match self.known.as_ref().filter(|old| (old.width, old.height) == (new.width, new.height)) {
            Some(old) if !differs(old, &new) => return Ok(Change::None),
            Some(old) => camera_motion(old, &new, landmarks)?.map_or(Change::Scene, Change::Camera),
            None => Change::Scene,
        };
        self.known = Some(new);
        Ok(change)
    }
}

/// Apart from exposure.
fn differs(old: &Grey, new: &Grey) -> bool {
    let total = |grey: &Grey| grey.pixels.iter().map(|&pixel| u64::from(pixel)).sum::<u64>() as f32 + 1.0;
    let gain = (total(new) / total(old)).clamp(LEAST_GAIN, MOST_GAIN);
    let has_changed =
        |(old, new): &(&u8, &u8)| ((gain * f32::from(**old)).min(255.0) - f32::from(**new)).abs() > LEAST_CHANGE;
    old.pixels.iter().zip(&new.pixels).filter(has_changed).count() as f32 > LEAST_SHARE * new.pixels.len() as f32
}

/// None unless most landmarks moved together.
fn camera_motion(old: &Grey, new: &Grey, landmarks: &[DVec2]) -> Result<Option<Homography>> {
    let visible: Vec<DVec2> = landmarks.iter().copied().filter(|&point| old.at(point).is_some()).collect();
    if visible.len() < ENOUGH_TO_FIT {
        return Ok(None);
    }
    let followed = flow::together(old, new, &visible, FLOW_TOLERANCE)?;
    let pairs = Vec::from_iter(followed.into_iter().map(|(index, point)| (visible[index] * old.scale, point)));
    let moved = pairs.iter().filter(|(from, to)| from.distance(*to) > NEGLIGIBLE_SHIFT).count();
    let is_camera = pairs.len() >= ENOUGH_TO_FIT.max(visible.len() / 2) && 2 * moved > pairs.len();
    if !is_camera {
        return Ok(None);
    }
    let reduce = DMat3::from_scale(DVec2::splat(old.scale));
    Ok(Homography::fit(&pairs).map(|fit| Homography::new(reduce.inverse() * fit.matrix * reduce)))
}
