//! Reads single squares. Twin of training/scrabble/geometry.py.

use anyhow::Result;
use glam::{DMat3, DVec2};
use unicode_normalization::UnicodeNormalization;

use crate::games::scrabble::rules::board::{BLANK, Square};
use crate::games::scrabble::rules::language::Language;
use crate::vision::model::Model;
use crate::vision::pose::Pose;
use crate::vision::{Homography, Pyramid, softmax};

pub const CROP: usize = 48;
const CROP_SPAN: f64 = 1.6;
const BASES: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZÆ";
const MARKS: &str = " \u{308}\u{301}\u{328}\u{307}\u{338}\u{303}\u{30a}\u{30c}\u{302}\u{300}\u{306}\u{327}";
/// Where the outputs for turns, bases, marks and the offset begin. Those for the kind come first.
const HEADS: [usize; 4] = [4, 8, 8 + 27, 8 + 27 + 13];
pub const OUTPUTS: usize = HEADS[3] + 2;
/// How much likelier a tile is to lie as the others do than any one other way.
const UPRIGHT: f32 = 25.0;
/// A reading below this is flagged.
pub const SURE: f32 = 0.9;
const NO_SECOND_LOOK: f32 = 0.985;

/// A letter's base and mark, if the net knows them.
pub fn parts(letter: char) -> Option<(char, char)> {
    let parts: Vec<char> = match letter {
        'Ł' => vec!['L', '\u{338}'],
        'Ø' => vec!['O', '\u{338}'],
        // The comma below looks like a cedilla. The dotted I has no small letter of its own to write a blank with.
        'Ș' => vec!['S', '\u{327}'],
        'Ț' => vec!['T', '\u{327}'],
        'İ' => return None,
        _ => std::iter::once(letter).nfd().collect(),
    };
    let (base, mark) = (parts[0], parts.get(1).copied().unwrap_or(' '));
    (parts.len() < 3 && BASES.contains(base) && MARKS.contains(mark)).then_some((base, mark))
}

/// What a square seems to hold.
#[derive(Clone, Default, PartialEq)]
pub struct Glance {
    pub is_covered: bool,
    /// The chance of a tile, if it is not covered.
    pub tile: f32,
    /// The chance of each face, if there is a tile. The likeliest comes first.
    pub faces: Vec<(char, f32)>,
    /// The chance of a letter that lies turned clockwise by each number of quarters.
    pub turns: [f32; 4],
    /// From where the tile's top was sought to where it is, in squares.
    pub offset: DVec2,
    /// The net's own odds of a blank against an empty square, as their logarithm.
    pub seen_blank: f32,
}

impl Glance {
    pub fn covered() -> Self {
        Self { is_covered: true, ..Self::default() }
    }

    pub fn face(&self) -> Option<char> {
        self.faces.first().filter(|_| !self.is_covered && self.tile > 0.5).map(|face| face.0)
    }

    pub fn chance(&self, face: Option<char>) -> f32 {
        let among_tiles = |face| self.faces.iter().find(|known| known.0 == face).map_or(0.0, |known| known.1);
        face.map_or(1.0 - self.tile, |face| self.tile * among_tiles(face)) * f32::from(!self.is_covered)
    }

    pub fn confidence(&self) -> f32 {
        self.chance(self.face())
    }

    /// Raises the odds of a blank, and of a letter, against an empty square, by their logarithms.
    pub fn favour(&mut self, blank: f32, letter: f32) {
        let (tile, empty) = (self.tile, (1.0 - self.tile).max(1e-6));
        // Having a tile's colour is no sign of having no letter, so a blank never gains on the letters.
        let [favoured, among_tiles] = [blank, blank.min(letter)].map(|by| (self.seen_blank + by).exp());
        for (face, chance) in &mut self.faces {
            *chance = if *face == BLANK { among_tiles } else { *chance * tile / empty * letter.exp() };
        }
        let total = self.faces.iter().map(|face| face.1).sum::<f32>().max(1e-20);
        self.faces.iter_mut().for_each(|face| face.1 /= total);
        self.faces.sort_by(|a, b| b.1.total_cmp(&a.1));
        let odds = total - among_tiles + favoured;
        self.tile = odds / (1.0 + odds);
    }

    /// Whether a second look would add nothing.
    pub fn is_plain(&self) -> bool {
        self.confidence() >= NO_SECOND_LOOK && !(1..4).any(|quarters| self.may_be_turned(quarters))
    }

    fn may_be_turned(&self, quarters: usize) -> bool {
        self.turns[quarters] > (0.05 * UPRIGHT * self.turns[0]).max(0.1)
    }
}

/// Cuts crops round the tops of tiles, which stand `height` squares off the board.
pub struct Cutter {
    pub pose: Pose,
    pub height: f64,
}

impl Cutter {
    /// Where on the board the top of a tile on this square seems to lie.
    pub fn top(&self, square: Square) -> DVec2 {
        self.pose.plane.inverse().map(self.pose.map(square.centre(), self.height))
    }

    /// A tile that lies turned by `quarters` is upright in the crop.
    pub fn cut(&self, pyramid: &mut Pyramid, centre: DVec2, quarters: usize) -> Result<Vec<f32>> {
        let (scale, angle) = (DVec2::splat(CROP_SPAN / CROP as f64), std::f64::consts::FRAC_PI_2 * quarters as f64);
        let from_middle = DMat3::from_translation(DVec2::splat(-(CROP as f64 - 1.0) / 2.0));
        let view: Homography =
            self.pose.plane.after(DMat3::from_scale_angle_translation(scale, angle, centre) * from_middle);
        pyramid.planes(&view, CROP, CROP)
    }
}

/// The net's answer for one crop.
struct Answer {
    quarters: usize,
    outputs: Vec<f32>,
}

impl Answer {
    /// Empty, covered, blank and lettered.
    fn kinds(&self) -> Vec<f32> {
        softmax(&self.outputs[..HEADS[0]])
    }

    fn turns(&self) -> [f32; 4] {
        let seen = softmax(&self.outputs[HEADS[0]..HEADS[1]]);
        // The net was shown upright tiles ten times as often, and that must not count.
        let fair = |turn: usize| seen[turn] * if turn == 0 { 0.1 } else { 1.0 };
        let total: f32 = (0..4).map(fair).sum();
        std::array::from_fn(|turn| fair((turn + 4 - self.quarters) % 4) / total)
    }

    /// The chance of each letter, if the crop is upright. They need not add up to one.
    fn letters(&self, classes: &[(char, usize, usize)]) -> Vec<f32> {
        let [bases, marks] = [1, 2].map(|head| softmax(&self.outputs[HEADS[head]..HEADS[head + 1]]));
        classes.iter().map(|&(_, base, mark)| bases[base] * marks[mark] + 1e-9).collect()
    }

    fn offset(&self) -> DVec2 {
        DVec2::new(self.outputs[HEADS[3]].into(), self.outputs[HEADS[3] + 1].into()).clamp_length_max(0.4)
    }
}

/// The letters of a language, each with its base's and its mark's place among the outputs.
fn classes(language: &Language) -> Vec<(char, usize, usize)> {
    let place = |known: &str, wanted: char| known.chars().position(|other| other == wanted);
    let class =
        |letter| parts(letter).and_then(|(base, mark)| Some((letter, place(BASES, base)?, place(MARKS, mark)?)));
    language.letters().filter_map(class).collect()
}

/// The first answer is for the crop as it lies.
fn combined(answers: &[Answer], classes: &[(char, usize, usize)]) -> Glance {
    let mean = |of: &dyn Fn(&Answer) -> f32| answers.iter().map(of).sum::<f32>() / answers.len() as f32;
    let [empty, covered, blank, lettered] = std::array::from_fn(|kind| mean(&|answer| answer.kinds()[kind]));
    let turns: [f32; 4] = std::array::from_fn(|turn| mean(&|answer| answer.turns()[turn]));
    let mut letters = vec![0.0; classes.len()];
    for answer in answers {
        let alike = answers.iter().filter(|other| other.quarters == answer.quarters).count() as f32;
        let weight = turns[answer.quarters] * if answer.quarters == 0 { UPRIGHT } else { 1.0 } / alike;
        letters.iter_mut().zip(answer.letters(classes)).for_each(|(sum, chance)| *sum += weight * chance);
    }
    let (tile, total) = (blank + lettered + 1e-9, letters.iter().sum::<f32>() + 1e-20);
    let letters = classes.iter().zip(letters).map(|(class, chance)| (class.0, chance / total * lettered / tile));
    let mut faces: Vec<(char, f32)> = letters.chain([(BLANK, blank / tile)]).collect();
    faces.sort_by(|a, b| b.1.total_cmp(&a.1));
    let seen_blank = (blank / empty.max(1e-6 * tile)).ln();
    let (turns, offset) = (turns.map(|chance| chance * lettered), answers[0].offset());
    Glance { is_covered: covered > 0.5, tile: tile / (tile + empty), faces, turns, offset, seen_blank }
}

/// Gives each square's glance, and the number of crops that took. A `thorough` reading looks again at a square that
/// is unsure or lies turned, this time squarely at its tile.
pub fn squares(
    reader: &Model,
    pyramid: &mut Pyramid,
    cutter: &Cutter,
    squares: &[Square],
    language: &Language,
    thorough: bool,
) -> Result<(Vec<Glance>, usize)> {
    let (classes, mut crops) = (classes(language), 0);
    let mut answers: Vec<Vec<Answer>> = squares.iter().map(|_| Vec::new()).collect();
    let tops = squares.iter().enumerate().map(|(index, &square)| (index, cutter.top(square), 0));
    let mut wanted = Vec::from_iter(tops.filter(|top| pyramid.full().contains(cutter.pose.plane.map(top.1))));
    for _ in 0..=usize::from(thorough) {
        let cuts = wanted.iter().map(|&(_, centre, quarters)| cutter.cut(pyramid, centre, quarters));
        for (&(index, _, quarters), mut outputs) in
            wanted.iter().zip(reader.run_all(&cuts.collect::<Result<Vec<_>>>()?)?)
        {
            answers[index].push(Answer { quarters, outputs: outputs.swap_remove(0) });
        }
        crops += wanted.len();
        let again = |(index, centre, _): (usize, DVec2, usize)| {
            let glance = combined(&answers[index], &classes);
            let centre = centre + glance.offset * f64::from(glance.tile);
            let is_wanted = move |&quarters: &usize| match quarters {
                0 => !glance.is_covered && glance.confidence() < NO_SECOND_LOOK,
                _ => glance.may_be_turned(quarters),
            };
            (0..4).filter(is_wanted).map(move |quarters| (index, centre, quarters))
        };
        wanted = wanted.into_iter().flat_map(again).collect();
    }
    let glance =
        |answers: &Vec<Answer>| if answers.is_empty() { Glance::covered() } else { combined(answers, &classes) };
    Ok((answers.iter().map(glance).collect(), crops))
}

/// The log-odds of a face, or of an empty square, from the outputs for an upright crop.
pub fn odds(outputs: &[f32], face: Option<char>, language: &Language) -> f32 {
    let chance = combined(&[Answer { quarters: 0, outputs: outputs.into() }], &classes(language)).chance(face);
    (chance + 1e-7).ln() - (1.0 - chance + 1e-7).ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn weighed(empty: f32, blank: f32, letter: f32, by: f32) -> Option<char> {
        let tile = blank + letter;
        let faces = vec![('A', letter / tile), (BLANK, blank / tile)];
        let mut glance = Glance { tile, faces, seen_blank: (blank / empty).ln(), ..Glance::default() };
        glance.favour(by, 0.0);
        glance.face()
    }

    #[test]
    fn a_tiles_colour_makes_a_blank_of_an_empty_square_but_not_of_a_faint_letter() {
        assert_eq!(weighed(0.8, 0.19, 0.01, 0.0), None);
        assert_eq!(weighed(0.8, 0.19, 0.01, 5.0), Some(BLANK));
        assert_eq!(weighed(0.01, 0.09, 0.9, 5.0), Some('A'));
    }
}
