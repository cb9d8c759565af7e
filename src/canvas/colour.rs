//! Colours to draw with.

/// Red, green, blue and opacity.
pub type Colour = [u8; 4];
