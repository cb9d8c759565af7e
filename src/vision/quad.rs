//! A rectangle seen in perspective.

use glam::{DMat3, DVec2};

use super::Homography;
use super::pyramid::grid_of;

const UNIT_SQUARE: [DVec2; 4] =
    [DVec2::new(-0.5, -0.5), DVec2::new(0.5, -0.5), DVec2::new(0.5, 0.5), DVec2::new(-0.5, 0.5)];

/// `Homography::fit` damps perspective for planes measured in small units, so the sides are fitted at this length.
const FITTED_SIDE: f64 = 100.0;

/// Where a rectangle appears in a picture. Its own coordinates run from -0.5 to 0.5 along each side.
#[derive(Clone, Copy, Debug)]
pub struct Quad(pub Homography);

impl Quad {
    pub fn parallelogram(centre: DVec2, across: DVec2, down: DVec2) -> Self {
        Self(Homography::new(DMat3::from_cols(across.extend(0.0), down.extend(0.0), centre.extend(1.0))))
    }

    /// The same rectangle with each corner moved by an offset in its own coordinates.
    pub fn adjusted(&self, offsets: [DVec2; 4]) -> Self {
        let pairs =
            [0, 1, 2, 3].map(|index| (FITTED_SIDE * UNIT_SQUARE[index], self.at(UNIT_SQUARE[index] + offsets[index])));
        Homography::fit(&pairs).map_or(*self, |fit| Self(fit.after(DMat3::from_scale(DVec2::splat(FITTED_SIDE)))))
    }

    pub fn moved(&self, motion: &Homography) -> Self {
        Self(self.0.moved(motion))
    }

    pub fn at(&self, place: DVec2) -> DVec2 {
        self.0.map(place)
    }

    pub fn centre(&self) -> DVec2 {
        self.at(DVec2::ZERO)
    }

    /// Of the rectangle grown about its centre.
    pub fn corners(&self, growth: f64) -> [DVec2; 4] {
        UNIT_SQUARE.map(|corner| self.at(corner * growth))
    }

    /// Round its corners, and back to the first.
    pub fn outline(&self) -> Vec<DVec2> {
        let corners = self.corners(1.0);
        [&corners[..], &corners[..1]].concat()
    }

    pub fn pixel_corners(&self) -> [[i32; 2]; 4] {
        self.corners(1.0).map(|corner| corner.round().as_ivec2().into())
    }

    pub fn width(&self) -> f64 {
        self.at(-DVec2::X / 2.0).distance(self.at(DVec2::X / 2.0))
    }

    /// Whether a point is inside the rectangle grown about its centre.
    pub fn holds(&self, point: DVec2, growth: f64) -> bool {
        self.0.inverse().map(point).abs().max_element() < growth / 2.0
    }

    /// The centres of a grid of cells, row by row, over `span` times the rectangle.
    pub fn grid(&self, columns: usize, rows: usize, span: DVec2) -> Vec<DVec2> {
        let size = DVec2::new(columns as f64, rows as f64);
        let step = span / size;
        grid_of(columns, rows, |cell| self.at((cell + 0.5) * step - span / 2.0))
    }
}
