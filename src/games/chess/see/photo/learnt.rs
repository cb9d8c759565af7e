//! Corrects the nets for one set. A piece's kind is that of the start position's pieces with the nearest signature.
//! For occupancy and colour, each calibration crop pulls crops that look like it towards its own class.

use anyhow::Result;
use glam::DVec2;
use shakmaty::{Board, Piece, Role, Square};

use super::calibration::{Calibration, View};
use super::look::{Look, Scores, Viewer, likeness, normalised, split, squared_distance, with_kinds};
use crate::games::chess::see::nets::Nets;
use crate::games::chess::see::read::{COVERED, Reading, class_of, piece_of};
use crate::vision::Pyramid;
use crate::vision::pose::Pose;

/// How fast an example's pull fades with unlikeness, and how far it can move a score.
const REACH: f32 = 0.25;
const PLIANCY: f32 = 30.0;
/// Examples are taught as if the nets were this much less sure, so that they pull even where the nets are right.
const HUMILITY: f32 = 0.3;
/// The weight of the nets' own word on kind, beside the signatures. Training assumes the same.
const TRUST_IN_NET: f32 = 0.4;
/// Pieces are seldom in the middle of their squares, so a lone view is also cut this far off it.
const SHIFT: DVec2 = DVec2::new(0.08, 0.05);

struct Example {
    look: Look,
    class: usize,
    pull: Scores,
}

pub struct LearntSet {
    examples: Vec<Example>,
    /// The mean signature of each kind, from pawn to king.
    kinds: [Vec<f32>; 6],
    /// The nets take the lighter pieces for White's, and here they are Black's.
    pub inverted: bool,
}

impl LearntSet {
    pub fn new(nets: &Nets, calibration: &Calibration) -> Result<Self> {
        let mut examples = Vec::new();
        let shifts = if calibration.views.len() == 1 { &[DVec2::ZERO, SHIFT][..] } else { &[DVec2::ZERO] };
        for (View { picture, grid }, &shift) in
            calibration.views.iter().flat_map(|v| shifts.iter().map(move |s| (v, s)))
        {
            let pose = Pose::new(grid.after(glam::DMat3::from_translation(shift)), picture.size());
            let mut viewer = Viewer { nets, pyramid: &mut Pyramid::new(picture.clone()), pose, crops_classified: 0 };
            let mut looks = viewer.glance()?;
            viewer.look_closer(&mut looks)?;
            let classes = Square::ALL.map(|square| class_of(Board::new().piece_at(square)));
            examples.extend(looks.into_iter().zip(classes).map(|(look, class)| Example {
                look,
                class,
                pull: [0.0; COVERED],
            }));
        }
        let side = |example: &Example, class: usize| split(&example.look.scores, class).0;
        let is_inverted = |e: &&Example| e.class > 0 && side(e, (e.class + 5) % 12 + 1) > side(e, e.class);
        let inverted = 4 * examples.iter().filter(is_inverted).count() > examples.len();
        let mut set = Self { inverted, kinds: Role::ALL.map(|role| mean_signature(&examples, role)), examples };
        set.fit();
        Ok(set)
    }

    /// Kernel logistic regression, by dual coordinate ascent.
    fn fit(&mut self) {
        let kinships: Vec<Vec<f32>> = self.examples.iter().map(|example| self.kinships(&example.look)).collect();
        for (index, kinships) in (0..40).flat_map(|_| kinships.iter().enumerate()) {
            let Example { look, class, pull } = &self.examples[index];
            let scores = self.pulled(self.as_played(look.scores).map(|score| HUMILITY * score), kinships);
            let error = |other: usize| f32::from(other == *class) - scores[other].exp();
            let next = std::array::from_fn(|other| pull[other] + (error(other) - pull[other]) * 2.0 / (2.0 + PLIANCY));
            self.examples[index].pull = next;
        }
    }

    pub fn correct(&self, looks: &mut [Look]) {
        for look in looks {
            let seen = self.as_played(look.scores);
            look.scores = self.pulled(seen, &self.kinships(look));
            if !look.signature.is_empty() && self.kinds.iter().all(|kind| !kind.is_empty()) {
                let distance = |class: usize| squared_distance(&look.signature, &self.kinds[(class - 1) % 6]);
                look.scores = with_kinds(&look.scores, |class| TRUST_IN_NET * split(&seen, class).1 - distance(class));
            }
        }
    }

    /// What the quick net made of each piece.
    pub fn lessons(&self) -> impl Iterator<Item = (Reading, Piece)> {
        self.examples.iter().filter_map(|example| Some((example.look.quick.clone(), piece_of(example.class)?)))
    }

    fn as_played(&self, mut scores: Scores) -> Scores {
        scores[1..].rotate_left(if self.inverted { 6 } else { 0 });
        scores
    }

    fn kinships(&self, look: &Look) -> Vec<f32> {
        let near = |one: &[f32], other: &[f32]| ((likeness(one, other) - 1.0) / REACH).exp();
        let kinship = |Example { look: other, .. }: &Example| {
            let slow = look.embedding.as_ref().zip(other.embedding.as_ref()).map_or(0.0, |(a, b)| near(a, b));
            0.7 * slow + 0.3 * near(&look.quick.embedding, &other.quick.embedding)
        };
        self.examples.iter().map(kinship).collect()
    }

    fn pulled(&self, mut scores: Scores, kinships: &[f32]) -> Scores {
        for (example, kinship) in self.examples.iter().zip(kinships) {
            scores.iter_mut().zip(example.pull).for_each(|(score, pull)| *score += PLIANCY * kinship * pull);
        }
        normalised(&scores)
    }
}

/// Empty if there is none to go by.
fn mean_signature(examples: &[Example], role: Role) -> Vec<f32> {
    let of_kind = examples.iter().filter(|example| piece_of(example.class).is_some_and(|piece| piece.role == role));
    let signatures: Vec<_> = of_kind.map(|example| &example.look.signature).filter(|own| !own.is_empty()).collect();
    let mean = |index: usize| signatures.iter().map(|own| own[index]).sum::<f32>() / signatures.len() as f32;
    (0..signatures.first().map_or(0, |first| first.len())).map(mean).collect()
}
