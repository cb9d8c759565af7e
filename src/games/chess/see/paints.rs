//! Tells the two sides of a coloured set apart. The nets know light from dark, and take both green and blue for Black.

use glam::Vec3;
use shakmaty::Color;

use crate::vision::median;

/// Grey levels added before taking logarithms, so that noise in a dark channel counts for little.
const DARK_FLOOR: f32 = 20.0;
/// Light and shade change a piece's lightness far more than its hue, so this share of the lightness is ignored.
const IGNORED_LIGHTNESS: f32 = 0.6;
/// Paints are needed where the net is unsure of the side of this share of the known pieces...
const UNSURE_SHARE: f32 = 0.2;
const SURE_CHANCE: f32 = 0.8;
/// ...and are used only where they tell this share rightly. A few pieces are always half hidden.
const RIGHT_SHARE: f32 = 0.9;
/// Fewer known pieces of a side say too little about its paint.
const LEAST_EXAMPLES: usize = 4;
/// In nats, for a piece that has one side's very paint. It must outweigh a net that is sure and wrong.
const MOST_LOG_ODDS: f32 = 8.0;
/// Tones this far apart are two paints. One paint in twice the light is about 0.5 from itself.
const PLAINLY_APART: f32 = 0.8;

/// A piece whose side is known.
pub struct Example {
    pub colour: Vec3,
    pub side: Color,
    /// The chance that the net alone gives that side.
    pub nets_chance: f32,
}

impl Example {
    /// By the net alone.
    pub fn chance_of(&self, side: Color) -> f32 {
        if side == self.side { self.nets_chance } else { 1.0 - self.nets_chance }
    }
}

#[derive(Clone, Copy)]
pub struct Paints {
    white: Vec3,
    black: Vec3,
}

impl Paints {
    /// None unless the net needs help with these pieces, and their colours give it.
    pub fn of(examples: &[Example]) -> Option<Self> {
        Self::telling_apart(examples).filter(|_| are_needed(examples))
    }

    /// None unless the pieces' colours tell their sides.
    pub fn telling_apart(examples: &[Example]) -> Option<Self> {
        let paints = Self::usual_for(examples)?;
        let is_right = |piece: &Example| piece.side.fold_wb(1.0, -1.0) * paints.log_odds(piece.colour) > 1.0;
        (share(examples, is_right) >= RIGHT_SHARE).then_some(paints)
    }

    /// The middle colour of each side.
    pub fn usual_for(examples: &[Example]) -> Option<Self> {
        let paint = |side: Color| {
            let own =
                Vec::from_iter(examples.iter().filter(|piece| piece.side == side).map(|piece| tone(piece.colour)));
            let middle = [0, 1, 2].map(|channel| median(own.iter().map(|tone| tone[channel])));
            (own.len() >= LEAST_EXAMPLES).then_some(Vec3::from_array(middle))
        };
        Some(Self { white: paint(Color::White)?, black: paint(Color::Black)? })
    }

    pub fn are_plainly_apart(&self) -> bool {
        self.white.distance(self.black) > PLAINLY_APART
    }

    pub fn side_of(&self, colour: Vec3) -> Color {
        Color::from_white(self.log_odds(colour) > 0.0)
    }

    /// That a piece of this colour is White's.
    pub fn log_odds(&self, colour: Vec3) -> f32 {
        let apart = self.white.distance(self.black).max(f32::EPSILON);
        MOST_LOG_ODDS * (tone(colour).distance(self.black) - tone(colour).distance(self.white)) / apart
    }
}

/// Whether the net is unsure of the side of many of these pieces.
pub fn are_needed(examples: &[Example]) -> bool {
    share(examples, |piece| piece.nets_chance < SURE_CHANCE) >= UNSURE_SHARE
}

fn share(examples: &[Example], is_so: impl Fn(&Example) -> bool) -> f32 {
    examples.iter().filter(|piece| is_so(piece)).count() as f32 / examples.len() as f32
}

fn tone(colour: Vec3) -> Vec3 {
    let logs = (colour + DARK_FLOOR).map(f32::ln);
    logs - IGNORED_LIGHTNESS * logs.element_sum() / 3.0
}
