//! A 3×3 convolution by Winograd's method, which takes 16 products for a tile of 2×2 pixels where the direct way takes
//! 36. It is F(2×2, 3×3) in Lavin and Gray's "Fast Algorithms for Convolutional Neural Networks".

use pulp::{Simd, WithSimd};

use super::sums::{Layer, PLACES, Products, Shape};

/// A tile's input and the kernel are each turned into 4×4 points, which are multiplied one by one.
pub const POINTS: usize = 16;
/// With fewer tiles, fetching the larger weights takes longer than the products that are saved.
const FEWEST_TILES: usize = 12;
/// Tiles whose points are worked out together. They stay in the cache while all the weights pass by.
const BATCH: usize = 3 * PLACES;

pub fn suits(shape: &Shape, lanes: usize) -> bool {
    (shape.taps, shape.strides) == ([3, 3], [1, 1])
        && shape.inputs.is_multiple_of(lanes)
        && shape.size[0].div_ceil(2) * shape.size[1].div_ceil(2) >= FEWEST_TILES
}

/// The size of input that whole tiles need.
pub fn padded(shape: &Shape) -> [usize; 2] {
    shape.size.map(|side| side.next_multiple_of(2) + 2)
}

/// The points of nine weights.
pub fn kernel(taps: &[f32]) -> [f32; POINTS] {
    let spread = |[a, b, c]: [f32; 3]| [a, (a + b + c) / 2.0, (a - b + c) / 2.0, c];
    let rows = [0, 3, 6].map(|first| spread([taps[first], taps[first + 1], taps[first + 2]]));
    let columns = [0, 1, 2, 3].map(|x| spread(rows.map(|row| row[x])));
    std::array::from_fn(|point| columns[point % 4][point / 4])
}

pub struct Run<'a>(pub Layer<'a>);

impl WithSimd for Run<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self(mut layer) = self;
        let Shape { size: [height, width], inputs, .. } = *layer.shape;
        let corners = (0..height).step_by(2).flat_map(|y| (0..width).step_by(2).map(move |x| [y, x]));
        // For each tile of a batch and each of its points, the input channels.
        let mut points = vec![0.0; BATCH * POINTS * inputs];
        for batch in Vec::from_iter(corners).chunks(BATCH) {
            for (&corner, points) in batch.iter().zip(points.chunks_exact_mut(POINTS * inputs)) {
                spread_tile(simd, &layer, corner, S::as_mut_simd_f32s(points).0);
            }
            for first in (0..layer.vectors::<S>()).step_by(2) {
                for (corners, points) in batch.chunks(PLACES).zip(points.chunks_exact(PLACES * POINTS * inputs)) {
                    if first + 1 < layer.vectors::<S>() {
                        channels::<S, 2>(simd, &mut layer, corners, points, first);
                    } else {
                        channels::<S, 1>(simd, &mut layer, corners, points, first);
                    }
                }
            }
        }
    }
}

/// Works out the points of the 4×4 input pixels from that corner.
#[inline(always)]
fn spread_tile<S: Simd>(simd: S, layer: &Layer, [top, left]: [usize; 2], points: &mut [S::f32s]) {
    let vectors = layer.shape.inputs / S::F32_LANES;
    let input = S::as_simd_f32s(layer.input).0;
    for vector in 0..vectors {
        let mut rows = [[input[0]; 4]; 4];
        for (y, row) in rows.iter_mut().enumerate() {
            let pixels = &input[((top + y) * layer.shape.padded[1] + left) * vectors + vector..];
            *row = spread(simd, [pixels[0], pixels[vectors], pixels[2 * vectors], pixels[3 * vectors]]);
        }
        for x in 0..4 {
            for (y, point) in spread(simd, [rows[0][x], rows[1][x], rows[2][x], rows[3][x]]).into_iter().enumerate() {
                points[(4 * y + x) * vectors + vector] = point;
            }
        }
    }
}

/// Works out `N` vectors of output channels, from the `first`, for the tiles at those corners.
#[inline(always)]
fn channels<S: Simd, const N: usize>(simd: S, layer: &mut Layer, corners: &[[usize; 2]], points: &[f32], first: usize) {
    let Shape { size: [height, width], inputs, .. } = *layer.shape;
    let (biases, weights) = layer.filters::<S, N>(first);
    let starts = std::array::from_fn(|tile| tile * POINTS * inputs);
    let mut products = [[biases; PLACES]; POINTS];
    for (point, sums) in products.iter_mut().enumerate() {
        let (weights, values) = (weights.map(|weights| &weights[point * inputs..]), &points[point * inputs..]);
        Products { sums, weights, values, starts, step: 0, rows: 1, length: inputs }.work_out(simd);
    }
    for (tile, &[top, left]) in corners.iter().enumerate() {
        for (vector, &bias) in biases.iter().enumerate() {
            let mut rows = [[bias; 2]; 4];
            for (y, row) in rows.iter_mut().enumerate() {
                *row = gather(simd, std::array::from_fn(|x| products[4 * y + x][tile][vector]));
            }
            for x in [0, 1] {
                for (y, sum) in gather(simd, [rows[0][x], rows[1][x], rows[2][x], rows[3][x]]).into_iter().enumerate() {
                    if top + y < height && left + x < width {
                        layer.store(simd, (top + y) * width + left + x, first + vector, simd.add_f32s(sum, bias));
                    }
                }
            }
        }
    }
}

/// From four pixels in a line to four points.
#[inline(always)]
fn spread<S: Simd>(simd: S, [a, b, c, d]: [S::f32s; 4]) -> [S::f32s; 4] {
    [simd.sub_f32s(a, c), simd.add_f32s(b, c), simd.sub_f32s(c, b), simd.sub_f32s(b, d)]
}

/// From four points in a line to two pixels.
#[inline(always)]
fn gather<S: Simd>(simd: S, [a, b, c, d]: [S::f32s; 4]) -> [S::f32s; 2] {
    [simd.add_f32s(simd.add_f32s(a, b), c), simd.sub_f32s(simd.sub_f32s(b, c), d)]
}
