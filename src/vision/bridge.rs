//! The calls that differ between OpenCV 4 and 5, each as OpenCV 4 has it.

use opencv::core::{Mat, Scalar, Size, ToInputArray};
use opencv::imgproc;

opencv::opencv_branch_5! {
    pub use opencv::geometry::{RANSAC, approx_poly_dp, arc_length, convex_hull_def, find_homography_1 as find_homography};
}
opencv::not_opencv_branch_5! {
    pub use opencv::calib3d::{RANSAC, find_homography};
    pub use opencv::imgproc::{approx_poly_dp, arc_length, convex_hull_def};
}

/// OpenCV 5 also wants to be told whether it may trade accuracy for speed.
pub fn warp_perspective(
    picture: &impl ToInputArray,
    warped: &mut Mat,
    map: &impl ToInputArray,
    size: Size,
    flags: i32,
    border: i32,
    beyond: Scalar,
) -> opencv::Result<()> {
    opencv::opencv_branch_5! {
        {
            let hint = opencv::core::AlgorithmHint::ALGO_HINT_DEFAULT;
            imgproc::warp_perspective(picture, warped, map, size, flags, border, beyond, hint)
        } else {
            imgproc::warp_perspective(picture, warped, map, size, flags, border, beyond)
        }
    }
}
