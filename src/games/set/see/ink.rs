//! Tells a card's colour from the other cards on the table. A dark or thin ink is nearly grey, but a deck has only three.

use glam::Vec3;

/// How far apart the hues of one ink usually are. Those of two inks are about three times as far.
const USUAL_DIFFERENCE: f32 = 0.035;
/// In nats: the most that unlike hues count against a colour. With more, a coloured shadow could overrule the net.
const MOST_DOUBT: f32 = 3.0;

/// Of a card whose colour is clear.
#[derive(Clone, Copy)]
pub struct Ink {
    pub colour: usize,
    pub hue: Vec3,
}

/// In nats, for each colour: how much a hue speaks against it. A colour that is not on the table gets the middle.
pub fn doubts(hue: Vec3, known: &[Ink]) -> [f32; 3] {
    std::array::from_fn(|colour| {
        let distances = known.iter().filter(|ink| ink.colour == colour).map(|ink| ink.hue.distance(hue));
        let doubt = |distance: f32| ((distance / USUAL_DIFFERENCE).powi(2) / 2.0).min(MOST_DOUBT);
        distances.reduce(f32::min).map_or(MOST_DOUBT / 2.0, doubt)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nearly_grey_ink_is_that_of_the_cards_which_share_it() {
        let [purple, green] = [Vec3::new(0.31, 0.37, 0.32), Vec3::new(0.5, 0.15, 0.35)];
        let known = [Ink { colour: 2, hue: purple }, Ink { colour: 1, hue: green }];
        let [red, green, purple] = doubts(Vec3::new(0.32, 0.35, 0.33), &known);
        assert!(purple < red && red < green && green == MOST_DOUBT);
        assert_eq!(doubts(Vec3::ONE / 3.0, &[]), [MOST_DOUBT / 2.0; 3]);
    }
}
