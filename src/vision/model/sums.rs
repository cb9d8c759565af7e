//! What both ways of convolving share. Functions must be inlined to be compiled for the processor's vectors.

use pulp::Simd;

/// Places that are summed together. With two vectors of channels each, they fill 12 of AVX2's 16 registers.
pub const PLACES: usize = 6;

/// For each place, `N` vectors of output channels.
pub type Sums<S, const N: usize> = [[<S as Simd>::f32s; N]; PLACES];

/// Pairs are down and across.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The size of the input with its padding, and its channels.
    pub padded: [usize; 2],
    pub inputs: usize,
    pub taps: [usize; 2],
    pub strides: [usize; 2],
    /// The size of the output, and its channels.
    pub size: [usize; 2],
    pub outputs: usize,
    /// Outputs below zero are raised to it.
    pub is_rectified: bool,
}

impl Shape {
    pub fn of_output(&self) -> [usize; 4] {
        [1, self.size[0], self.size[1], self.outputs]
    }
}

/// One convolution of one picture.
pub struct Layer<'a> {
    pub shape: &'a Shape,
    /// For each vector of output channels: its bias, and then for each tap, its weight for each input channel.
    pub weights: &'a [f32],
    pub input: &'a [f32],
    pub output: &'a mut [f32],
}

impl<'a> Layer<'a> {
    #[inline(always)]
    pub fn vectors<S: Simd>(&self) -> usize {
        self.shape.outputs.div_ceil(S::F32_LANES)
    }

    /// The biases and the weights of `N` vectors of output channels, from the `first`.
    #[inline(always)]
    pub fn filters<S: Simd, const N: usize>(&self, first: usize) -> ([S::f32s; N], [&'a [S::f32s]; N]) {
        let all = S::as_simd_f32s(self.weights).0;
        let length = all.len() / self.vectors::<S>();
        let filters: [_; N] = std::array::from_fn(|vector| &all[(first + vector) * length..][..length]);
        (filters.map(|filter| filter[0]), filters.map(|filter| &filter[1..]))
    }

    /// The last vector may reach past the channels that there are.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, simd: S, pixel: usize, vector: usize, values: S::f32s) {
        let values = if self.shape.is_rectified { simd.max_f32s(values, simd.splat_f32s(0.0)) } else { values };
        let channels = &mut self.output[pixel * self.shape.outputs..][vector * S::F32_LANES..self.shape.outputs];
        match S::as_mut_simd_f32s(channels) {
            ([whole, ..], _) => *whole = values,
            (_, rest) => simd.partial_store_f32s(rest, values),
        }
    }
}

/// Sets each place's sums to the products of its values and the weights. Both come in rows of one length.
pub struct Products<'a, S: Simd, const N: usize> {
    pub sums: &'a mut Sums<S, N>,
    /// Their rows follow each other.
    pub weights: [&'a [S::f32s]; N],
    pub values: &'a [f32],
    /// Where each place's first row starts among the values, and how far on each further one does.
    pub starts: [usize; PLACES],
    pub step: usize,
    pub rows: usize,
    pub length: usize,
}

impl<S: Simd, const N: usize> Products<'_, S, N> {
    /// Inside a larger function, the compiler would not keep the sums in registers.
    #[inline(never)]
    pub fn work_out(&mut self, simd: S) {
        simd.vectorize(
            #[inline(always)]
            || self.sum(simd),
        );
    }

    #[inline(always)]
    fn sum(&mut self, simd: S) {
        let mut sums = [[simd.splat_f32s(0.0); N]; PLACES];
        for row in 0..self.rows {
            // Slices of equal lengths let the compiler check no bounds in the loop.
            let mut weights = self.weights;
            let mut windows = [self.values; PLACES];
            for weights in &mut weights {
                *weights = &weights[row * self.length..][..self.length];
            }
            for (window, start) in windows.iter_mut().zip(self.starts) {
                *window = &window[start + row * self.step..][..self.length];
            }
            for index in 0..self.length {
                let weights: [S::f32s; N] = std::array::from_fn(|vector| weights[vector][index]);
                for (sums, window) in sums.iter_mut().zip(&windows) {
                    let value = simd.splat_f32s(window[index]);
                    for (sum, weight) in sums.iter_mut().zip(&weights) {
                        *sum = simd.mul_add_f32s(*weight, value, *sum);
                    }
                }
            }
        }
        // Copied whole, they would be stored to memory after every step.
        *self.sums = std::array::from_fn(|place| std::array::from_fn(|vector| sums[place][vector]));
    }
}
