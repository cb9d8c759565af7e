//! Any convolution, tap by tap.

use pulp::{Simd, WithSimd};

use super::sums::{Layer, PLACES, Products, Shape};

pub struct Run<'a>(pub Layer<'a>);

impl WithSimd for Run<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self(mut layer) = self;
        let Shape { padded, inputs, strides, size, .. } = *layer.shape;
        // Where each output pixel's first tap lies in the input.
        let mut starts = Vec::with_capacity(size[0] * size[1]);
        for y in 0..size[0] {
            starts.extend((0..size[1]).map(|x| (y * strides[0] * padded[1] + x * strides[1]) * inputs));
        }
        for first in (0..layer.vectors::<S>()).step_by(2) {
            if first + 1 < layer.vectors::<S>() {
                channels::<S, 2>(simd, &mut layer, &starts, first);
            } else {
                channels::<S, 1>(simd, &mut layer, &starts, first);
            }
        }
    }
}

/// Works out `N` vectors of output channels, from the `first`.
#[inline(always)]
fn channels<S: Simd, const N: usize>(simd: S, layer: &mut Layer, starts: &[usize], first: usize) {
    let Shape { padded, inputs, taps, .. } = *layer.shape;
    let (biases, weights) = layer.filters::<S, N>(first);
    // The taps of one row lie side by side.
    let (rows, length, step) = (taps[0], taps[1] * inputs, padded[1] * inputs);
    let mut sums = [biases; PLACES];
    // The last run of pixels overlaps the one before, rather than be short.
    for pixel in (0..starts.len()).step_by(PLACES).map(|pixel| pixel.min(starts.len() - PLACES)) {
        let starts = std::array::from_fn(|place| starts[pixel + place]);
        Products { sums: &mut sums, weights, values: layer.input, starts, step, rows, length }.work_out(simd);
        for (place, sums) in sums.iter().enumerate() {
            for vector in 0..N {
                layer.store(simd, pixel + place, first + vector, simd.add_f32s(sums[vector], biases[vector]));
            }
        }
    }
}
