//! What each kind of piece looks like in one set, from the signatures of pieces that are known.

use anyhow::Result;
use opencv::core::{self, Mat};
use opencv::prelude::*;

use super::scores::{dot, mean};
use crate::games::chess::see::read::KINDS;

// These named the most pieces rightly in rendered games, with each set learnt from its start position.
/// The squared distance that costs a nat, in a direction in which the known pieces of a kind all agree.
const LEAST_SPREAD: f32 = 0.3;
/// Their variance in a direction adds this many times over, as pieces in play are seen from more angles.
const WIDENING: f32 = 4.0;

pub struct Kinds {
    /// From pawn to king.
    means: [Vec<f32>; KINDS],
    /// A square matrix that discounts the ways in which pieces of one kind differ, such as by colour or by square.
    weights: Vec<f32>,
}

impl Kinds {
    /// From the signatures of each kind. None if a kind has none.
    pub fn new(signatures: [Vec<&Vec<f32>>; KINDS]) -> Result<Option<Self>> {
        if signatures.iter().any(Vec::is_empty) {
            return Ok(None);
        }
        let means = signatures.each_ref().map(|of_kind| mean(of_kind));
        let offsets = Vec::from_iter(
            signatures.iter().zip(&means).flat_map(|(of_kind, mean)| of_kind.iter().map(|own| difference(own, mean))),
        );
        let (length, freedom) = (means[0].len(), (offsets.len() - KINDS).max(1) as f32);
        let spread = |row: usize, column: usize| {
            let covariance = offsets.iter().map(|offset| offset[row] * offset[column]).sum::<f32>() / freedom;
            WIDENING * covariance + LEAST_SPREAD * f32::from(row == column)
        };
        let spreads =
            Vec::from_iter((0..length).map(|row| Vec::from_iter((0..length).map(|column| spread(row, column)))));
        let mut weights = Mat::default();
        core::invert(&Mat::from_slice_2d(&spreads)?, &mut weights, core::DECOMP_LU)?;
        Ok(Some(Self { means, weights: weights.data_typed()?.to_vec() }))
    }

    /// In nats: how unlike each kind a piece is.
    pub fn costs(&self, signature: &[f32]) -> [f32; KINDS] {
        self.means.each_ref().map(|mean| {
            let offset = difference(signature, mean);
            self.weights.chunks(offset.len()).zip(&offset).map(|(row, part)| part * dot(row, &offset)).sum()
        })
    }
}

fn difference(one: &[f32], other: &[f32]) -> Vec<f32> {
    one.iter().zip(other).map(|(a, b)| a - b).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Signatures of a height, which varies with the view, and a mark, which does not.
    fn pair_of(kind: usize) -> [Vec<f32>; 2] {
        [-1.0, 1.0].map(|by_view| vec![2.0 * kind as f32 + by_view, 0.5 * kind as f32])
    }

    #[test]
    fn what_is_steady_within_a_kind_outweighs_what_is_not() {
        let pairs: [_; KINDS] = std::array::from_fn(pair_of);
        let kinds = Kinds::new(pairs.each_ref().map(Vec::from_iter)).unwrap().unwrap();
        let [pawn, knight, bishop, ..] = kinds.costs(&[0.0, 1.0]);
        assert!(bishop < pawn, "a bishop that seems as short as a pawn: {bishop} against {pawn}");
        assert!((knight - (4.0 / 8.3 + 0.25 / 0.3)).abs() < 1e-3, "{knight}");
    }

    #[test]
    fn no_kind_is_known_unless_all_are() {
        let pawns = pair_of(0);
        let mut signatures: [Vec<&Vec<f32>>; KINDS] = Default::default();
        signatures[0].extend(&pawns);
        assert!(Kinds::new(signatures).unwrap().is_none());
    }
}
