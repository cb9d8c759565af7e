//! Runs the reader's net on single squares, and turns its outputs into readings.

use std::ops::Range;

use anyhow::Result;
use glam::DVec2;

use super::crop::Cropper;
use super::reading::{LEAST_EMPTY_CHANCE, LEAST_TOTAL, SURE_WITHOUT_REREADING, SquareReading, UPRIGHT_PRIOR};
use crate::games::scrabble::rules::language::Language;
use crate::games::scrabble::rules::letters::{self, BASES, MARKS};
use crate::games::scrabble::rules::square::Square;
use crate::games::scrabble::rules::tile::BLANK;
use crate::vision::model::Model;
use crate::vision::{Pyramid, softmax};

/// The net's outputs, in order. The kinds are empty, covered, blank and lettered.
const KIND_OUTPUTS: Range<usize> = 0..4;
const TURN_OUTPUTS: Range<usize> = KIND_OUTPUTS.end..KIND_OUTPUTS.end + 4;
const BASE_OUTPUTS: Range<usize> = TURN_OUTPUTS.end..TURN_OUTPUTS.end + 27;
const MARK_OUTPUTS: Range<usize> = BASE_OUTPUTS.end..BASE_OUTPUTS.end + 13;
const OFFSET_OUTPUT: usize = MARK_OUTPUTS.end;
pub const OUTPUTS: usize = OFFSET_OUTPUT + 2;
/// The net was shown upright tiles ten times as often as any other turn, and this takes that back out.
const UPRIGHT_CORRECTION: f32 = 0.1;
/// The furthest that the net may move a crop, in squares. More could land on a neighbour.
const MOST_OFFSET: f64 = 0.4;
/// Added to a chance so that nothing is impossible, and so that certainty has finite log-odds.
const TINY_CHANCE: f32 = 1e-9;
const TINY_CHANCE_IN_ODDS: f32 = 1e-7;

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// One crop a square.
    Quick,
    /// A square that is unsure, or whose tile lies turned, gets more crops that are centred on its tile.
    Thorough,
}

/// What it takes to read the squares of one picture.
pub struct SquareReader<'a> {
    pub net: &'a Model,
    pub pyramid: &'a mut Pyramid,
    pub language: &'a Language,
}

/// A crop to be read.
struct Crop {
    /// Of its square, among those asked for.
    index: usize,
    centre: DVec2,
    quarters: usize,
}

impl SquareReader<'_> {
    pub fn picture_size(&mut self) -> DVec2 {
        self.pyramid.size()
    }

    /// A reading of each square, and the number of crops that took. A square outside the picture counts as covered.
    pub fn read(
        &mut self,
        cropper: &Cropper,
        squares: &[Square],
        effort: Effort,
    ) -> Result<(Vec<SquareReading>, usize)> {
        let letters = letter_outputs(self.language);
        let mut answers: Vec<Vec<Answer>> = vec![Vec::new(); squares.len()];

        let mut first = Vec::new();
        for (index, &square) in squares.iter().enumerate() {
            let centre = cropper.top(square);
            if self.pyramid.contains(cropper.pose.plane.map(centre)) {
                first.push(Crop { index, centre, quarters: 0 });
            }
        }
        self.run(cropper, &first, &mut answers)?;

        let mut second = Vec::new();
        if effort == Effort::Thorough {
            for crop in &first {
                second.extend(further_crops(crop, &combined(&answers[crop.index], &letters)));
            }
            self.run(cropper, &second, &mut answers)?;
        }
        let readings = answers.iter().map(|answers| combined(answers, &letters)).collect();
        Ok((readings, first.len() + second.len()))
    }

    /// Adds each crop's answer to those of its square.
    fn run(&mut self, cropper: &Cropper, crops: &[Crop], answers: &mut [Vec<Answer>]) -> Result<()> {
        let inputs = crops.iter().map(|crop| cropper.crop(self.pyramid, crop.centre, crop.quarters));
        let inputs: Vec<Vec<f32>> = inputs.collect::<Result<_>>()?;
        for (crop, mut outputs) in crops.iter().zip(self.net.run_all(&inputs)?) {
            answers[crop.index].push(Answer { quarters: crop.quarters, outputs: outputs.swap_remove(0) });
        }
        Ok(())
    }
}

fn further_crops(first: &Crop, reading: &SquareReading) -> Vec<Crop> {
    let centre = first.centre + reading.offset * f64::from(reading.tile);
    let is_wanted = |&quarters: &usize| match quarters {
        0 => !reading.is_covered && reading.confidence() < SURE_WITHOUT_REREADING,
        _ => reading.may_be_turned(quarters),
    };
    (0..4).filter(is_wanted).map(|quarters| Crop { index: first.index, centre, quarters }).collect()
}

/// The net's answer for one crop.
#[derive(Clone)]
struct Answer {
    quarters: usize,
    outputs: Vec<f32>,
}

impl Answer {
    fn kinds(&self) -> Vec<f32> {
        softmax(&self.outputs[KIND_OUTPUTS])
    }

    /// As the tile lies on the board, however the crop was turned.
    fn turns(&self) -> [f32; 4] {
        let mut in_crop = softmax(&self.outputs[TURN_OUTPUTS]);
        in_crop[0] *= UPRIGHT_CORRECTION;
        let total: f32 = in_crop.iter().sum();
        std::array::from_fn(|turn| in_crop[(turn + 4 - self.quarters) % 4] / total)
    }

    /// The chance of each letter, if the crop is upright. They need not add up to one.
    fn letters(&self, letters: &[LetterOutputs]) -> Vec<f32> {
        let bases = softmax(&self.outputs[BASE_OUTPUTS]);
        let marks = softmax(&self.outputs[MARK_OUTPUTS]);
        letters.iter().map(|letter| bases[letter.base] * marks[letter.mark] + TINY_CHANCE).collect()
    }

    fn offset(&self) -> DVec2 {
        let offset = DVec2::new(self.outputs[OFFSET_OUTPUT].into(), self.outputs[OFFSET_OUTPUT + 1].into());
        offset.clamp_length_max(MOST_OFFSET)
    }
}

/// A letter, with the places of its base and its mark among their outputs.
struct LetterOutputs {
    letter: char,
    base: usize,
    mark: usize,
}

fn letter_outputs(language: &Language) -> Vec<LetterOutputs> {
    let place = |known: &str, wanted: char| known.chars().position(|other| other == wanted);
    let outputs = |letter| {
        let (base, mark) = letters::base_and_mark(letter)?;
        Some(LetterOutputs { letter, base: place(BASES, base)?, mark: place(MARKS, mark)? })
    };
    language.letters().filter_map(outputs).collect()
}

/// One reading from all the answers for a square. The first is for the crop as it lies.
fn combined(answers: &[Answer], letters: &[LetterOutputs]) -> SquareReading {
    let Some(first) = answers.first() else { return SquareReading::covered() };
    let mean = |of: &dyn Fn(&Answer) -> f32| answers.iter().map(of).sum::<f32>() / answers.len() as f32;
    let [empty, covered, blank, lettered] = std::array::from_fn(|kind| mean(&|answer| answer.kinds()[kind]));
    let turns: [f32; 4] = std::array::from_fn(|turn| mean(&|answer| answer.turns()[turn]));

    // A crop's letters count as far as the tile is likely to be upright in it.
    let mut sums = vec![0.0; letters.len()];
    for answer in answers {
        let turned_alike = answers.iter().filter(|other| other.quarters == answer.quarters).count() as f32;
        let prior = if answer.quarters == 0 { UPRIGHT_PRIOR } else { 1.0 };
        let weight = turns[answer.quarters] * prior / turned_alike;
        for (sum, chance) in sums.iter_mut().zip(answer.letters(letters)) {
            *sum += weight * chance;
        }
    }
    let total = sums.iter().sum::<f32>() + LEAST_TOTAL;
    let tile = blank + lettered + TINY_CHANCE;
    let mut faces: Vec<(char, f32)> =
        letters.iter().zip(sums).map(|(outputs, sum)| (outputs.letter, sum / total * lettered / tile)).collect();
    faces.push((BLANK, blank / tile));
    faces.sort_by(|a, b| b.1.total_cmp(&a.1));

    SquareReading {
        is_covered: covered > 0.5,
        tile: tile / (tile + empty),
        faces,
        turns: turns.map(|chance| chance * lettered),
        offset: first.offset(),
        blank_log_odds: (blank / empty.max(LEAST_EMPTY_CHANCE * tile)).ln(),
    }
}

/// The log-odds of a face, or of an empty square, from the outputs for an upright crop.
pub fn log_odds(outputs: &[f32], face: Option<char>, language: &Language) -> f32 {
    let answer = Answer { quarters: 0, outputs: outputs.into() };
    let chance = combined(&[answer], &letter_outputs(language)).chance(face);
    (chance + TINY_CHANCE_IN_ODDS).ln() - (1.0 - chance + TINY_CHANCE_IN_ODDS).ln()
}
