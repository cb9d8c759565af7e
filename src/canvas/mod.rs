//! Smooth shapes and text on a picture. Nothing here knows a game.

mod area;
mod colour;
pub mod panel;
pub mod sheet;
pub mod stage;
mod surface;
mod text;

pub use self::area::Area;
pub use self::colour::Colour;
pub use self::surface::Canvas;
pub use self::text::Style;
