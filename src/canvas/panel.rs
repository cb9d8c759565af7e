//! Lays out text in the window's side panel.

use glam::DVec2;

use super::area::Area;
use super::colour::Colour;
use super::surface::Canvas;
use super::text::Style;

/// Lengths are in the pixels of a panel that is `HEIGHT` high, and scale with the window.
pub const WIDTH: f64 = 340.0;
pub const HEIGHT: f64 = 720.0;
pub const MARGIN: f64 = 18.0;
/// From one line of text to the next.
pub const ROW: f64 = 22.0;

pub const PANEL: Colour = [30, 33, 40, 255];
pub const INK: Colour = [236, 238, 242, 255];
pub const FAINT: Colour = [150, 157, 170, 255];
pub const GOOD: Colour = [90, 215, 140, 255];
pub const WARNING: Colour = [255, 170, 80, 255];

pub struct Panel<'a> {
    pub canvas: &'a mut Canvas,
    pub area: Area,
    /// Pixels of the canvas to one unit of length.
    pub scale: f64,
}

impl Panel<'_> {
    /// Where a point of the panel is on the canvas.
    pub fn point(&self, x: f64, y: f64) -> DVec2 {
        self.area.origin + DVec2::new(x, y) * self.scale
    }

    /// Where a rectangle of the panel is on the canvas.
    pub fn part(&self, x: f64, y: f64, width: f64, height: f64) -> Area {
        Area { origin: self.point(x, y), size: DVec2::new(width, height) * self.scale }
    }

    pub fn regular(&self, size: f64, colour: Colour) -> Style {
        self.style(size, false, colour)
    }

    pub fn bold(&self, size: f64, colour: Colour) -> Style {
        self.style(size, true, colour)
    }

    pub fn style(&self, size: f64, bold: bool, colour: Colour) -> Style {
        Style { size: size * self.scale, bold, colour }
    }

    pub fn text(&mut self, text: &str, x: f64, y: f64, style: Style) {
        self.canvas.text(text, self.point(x, y), style);
    }

    /// The text ends at the right margin.
    pub fn text_to_right(&mut self, text: &str, y: f64, style: Style) {
        self.text(text, WIDTH - MARGIN - self.canvas.text_width(text, style) / self.scale, y, style);
    }

    /// The text, broken to fit between the margins.
    pub fn lines(&self, text: &str, style: Style) -> Vec<String> {
        self.canvas.wrap(text, (WIDTH - 2.0 * MARGIN) * self.scale, style)
    }

    pub fn paragraph(&mut self, text: &str, y: f64, most_lines: usize, style: Style) {
        for (row, line) in self.lines(text, style).iter().take(most_lines).enumerate() {
            self.text(line, MARGIN, y + ROW * row as f64, style);
        }
    }
}
