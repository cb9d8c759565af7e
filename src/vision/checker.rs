//! Measures how well a chequered pattern lies under a homography. Cell (0, 0) is dark.

use glam::{DVec2, IVec2};

use super::{Grey, Homography};

/// In grey levels. A junction with less contrast than this is noise.
pub const LEAST_CONTRAST: f32 = 2.0;
/// A junction with less than this share of the contrast of those around it is hidden, or is none.
pub const LEAST_SHARE_OF_USUAL: f32 = 0.35;
/// Where each cell is sampled, in cells from the node: clear of the blurred edges, and of what stands in the middle.
const SPOTS: [DVec2; 3] = [DVec2::new(0.13, 0.13), DVec2::new(0.1, 0.27), DVec2::new(0.27, 0.1)];

/// In grey levels, by how much the darker light cell at a node beats the lighter dark one.
/// It is negative for anything but a junction, and zero outside the picture.
pub fn contrast(grey: &Grey, plane: &Homography, node: IVec2) -> f32 {
    let shade_towards = |x: f64, y: f64| {
        let shades = SPOTS.map(|spot| grey.at(plane.map(node.as_dvec2() + spot * DVec2::new(x, y))));
        Some(shades.into_iter().sum::<Option<f32>>()? / SPOTS.len() as f32)
    };
    let sign = if (node.x + node.y) % 2 == 0 { 1.0 } else { -1.0 };
    let measure = || {
        let dark = shade_towards(1.0, sign)?.max(shade_towards(-1.0, -sign)?);
        let light = shade_towards(-1.0, sign)?.min(shade_towards(1.0, -sign)?);
        Some(light - dark)
    };
    measure().unwrap_or(0.0)
}

/// The nodes at which four cells of a board meet.
pub fn inner_nodes(cells: i32) -> impl Iterator<Item = IVec2> {
    (1..cells).flat_map(move |y| (1..cells).map(move |x| IVec2::new(x, y)))
}
