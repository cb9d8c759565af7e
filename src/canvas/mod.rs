//! Smooth shapes and text on a picture. Nothing here knows a game.

pub mod panel;
pub mod sheet;
pub mod stage;
mod text;

use anyhow::{Context, Result};
use glam::DVec2;
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

pub use self::text::Style;
use self::text::Typesetter;
use crate::vision::Picture;

/// Red, green, blue and opacity.
pub type Colour = [u8; 4];

#[derive(Clone, Copy)]
pub struct Area {
    pub origin: DVec2,
    pub size: DVec2,
}

impl Area {
    pub fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { origin: DVec2::new(x, y), size: DVec2::new(width, height) }
    }

    fn corners(&self) -> [DVec2; 4] {
        [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| self.origin + corner * self.size)
    }
}

/// Always opaque, so its bytes need no unmultiplying.
pub struct Canvas {
    pixmap: Pixmap,
    typesetter: Typesetter,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Result<Self> {
        let pixmap = Pixmap::new(width.max(1) as u32, height.max(1) as u32).context("the window is too large")?;
        Ok(Self { pixmap, typesetter: Typesetter::new()? })
    }

    pub fn size(&self) -> (usize, usize) {
        (self.pixmap.width() as usize, self.pixmap.height() as usize)
    }

    pub fn clear(&mut self, [red, green, blue, _]: Colour) {
        self.pixmap.fill(tiny_skia::Color::from_rgba8(red, green, blue, 255));
    }

    pub fn picture(&mut self, picture: &Picture, area: Area) -> Result<()> {
        let scaled = picture.resized(area.size.x as usize, area.size.y as usize)?;
        let stride = self.size().0 * 4;
        let rows = self.pixmap.data_mut().chunks_exact_mut(stride).skip(area.origin.y as usize);
        for (row, source) in rows.zip(scaled.bgr.chunks_exact(scaled.width * 3)) {
            for (pixel, bgr) in row.chunks_exact_mut(4).skip(area.origin.x as usize).zip(source.chunks_exact(3)) {
                pixel.copy_from_slice(&[bgr[2], bgr[1], bgr[0], 255]);
            }
        }
        Ok(())
    }

    pub fn rectangle(&mut self, area: Area, colour: Colour) {
        self.polygon(&area.corners().map(DVec2::round), colour);
    }

    pub fn polygon(&mut self, points: &[DVec2], colour: Colour) {
        self.fill(path(points, true), colour);
    }

    pub fn disc(&mut self, centre: DVec2, radius: f64, colour: Colour) {
        self.fill(PathBuilder::from_circle(centre.x as f32, centre.y as f32, radius as f32), colour);
    }

    /// Through all the points, and back to the first if there are more than two.
    pub fn outline(&mut self, points: &[DVec2], width: f64, colour: Colour) {
        let stroke =
            Stroke { width: width as f32, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
        if let Some(path) = path(points, points.len() > 2) {
            self.pixmap.stroke_path(&path, &paint(colour), &stroke, Transform::identity(), None);
        }
    }

    /// `at` is the left end of the baseline.
    pub fn text(&mut self, text: &str, at: DVec2, style: Style) {
        self.typesetter.draw(&mut self.pixmap, text, at, style);
    }

    pub fn text_width(&self, text: &str, style: Style) -> f64 {
        self.typesetter.width(text, style)
    }

    /// Breaks text into lines no wider than `width`, between words where it can.
    pub fn wrap(&self, text: &str, width: f64, style: Style) -> Vec<String> {
        let mut lines = vec![String::new()];
        for letter in text.chars().filter(|letter| !letter.is_control()) {
            let last = lines.len() - 1;
            let line = &mut lines[last];
            line.push(letter);
            if letter != ' ' && line.chars().count() > 1 && self.text_width(line, style) > width {
                let rest = line.split_off(line.rfind(' ').map_or(line.len() - letter.len_utf8(), |space| space + 1));
                lines.push(rest);
            }
        }
        lines
    }

    /// As minifb wants them: 0RGB.
    pub fn pack(&self, pixels: &mut Vec<u32>) {
        pixels.clear();
        pixels.extend(self.pixmap.data().chunks_exact(4).map(|p| u32::from_be_bytes([0, p[0], p[1], p[2]])));
    }

    pub fn to_picture(&self) -> Picture {
        let (width, height) = self.size();
        Picture { width, height, bgr: self.pixmap.data().chunks_exact(4).flat_map(|p| [p[2], p[1], p[0]]).collect() }
    }

    fn fill(&mut self, path: Option<Path>, colour: Colour) {
        if let Some(path) = path {
            self.pixmap.fill_path(&path, &paint(colour), FillRule::Winding, Transform::identity(), None);
        }
    }
}

fn paint([red, green, blue, opacity]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, opacity);
    paint
}

fn path(points: &[DVec2], closed: bool) -> Option<Path> {
    let (first, rest) = points.split_first()?;
    let mut path = PathBuilder::new();
    path.move_to(first.x as f32, first.y as f32);
    rest.iter().for_each(|point| path.line_to(point.x as f32, point.y as f32));
    if closed {
        path.close();
    }
    path.finish()
}
