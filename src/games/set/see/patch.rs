//! What the tracker remembers of one place on the table.

use anyhow::Result;
use glam::Vec3;

use super::ink::Ink;
use super::placed::PlacedCard;
use super::thumbnail::Thumbnail;
use crate::games::set::rules::card::{COLOUR, Card};
use crate::vision::{Pyramid, Quad};

/// Something that the finder pointed at, and how it looked when it was read.
pub struct Patch {
    pub quad: Quad,
    pub thumbnail: Thumbnail,
    /// None if it is not a card. Such a patch is kept so that it need not be read again.
    pub card: Option<Card>,
    pub confidence: f32,
    /// When it was first seen here.
    pub since: f64,
    /// It has lain still for long enough to be reported.
    pub is_confirmed: bool,
    pub missing_since: Option<f64>,
    /// The colours on a ring round it, from when it was last seen.
    pub surroundings: Vec<Vec3>,
    /// It is missing, and the table shows in its place.
    pub is_bare: bool,
}

impl Patch {
    /// It is no card until it is given one.
    pub fn new(pyramid: &mut Pyramid, quad: Quad, at: f64) -> Result<Self> {
        Ok(Self {
            quad,
            thumbnail: Thumbnail::new(pyramid, &quad)?,
            card: None,
            confidence: 0.0,
            since: at,
            is_confirmed: false,
            missing_since: None,
            surroundings: Vec::new(),
            is_bare: false,
        })
    }

    pub fn placed(&self) -> Option<PlacedCard> {
        self.card.map(|card| PlacedCard { card, quad: self.quad, confidence: self.confidence })
    }

    /// Unless it may be misread.
    pub fn ink(&self) -> Option<Ink> {
        let placed = self.placed().filter(|placed| self.is_confirmed && !placed.is_doubtful())?;
        Some(Ink { colour: placed.card.0[COLOUR], hue: self.thumbnail.hue() })
    }

    pub fn is(&self, card: Card) -> bool {
        self.card == Some(card)
    }

    pub fn is_seen(&self) -> bool {
        self.missing_since.is_none()
    }

    pub fn is_seen_card(&self) -> bool {
        self.card.is_some() && self.is_seen()
    }
}
