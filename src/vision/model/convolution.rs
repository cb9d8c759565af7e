//! A convolution for Tract that reads its input where it lies. Tract's own first copies each pixel once for every tap,
//! which costs nets as narrow as ours nearly as much as the arithmetic.

use pulp::{Arch, Simd, WithSimd};
use tract_onnx::tract_core::internal::*;
use tract_onnx::tract_core::ops::cnn::{Conv, KernelFormat};
use tract_onnx::tract_core::ops::nn::DataFormat;

/// Output pixels that are summed together. With two vectors of channels each, they fill 12 of AVX2's 16 registers.
const PIXELS: usize = 6;
/// Values in one of AVX2's vectors. Narrower vectors are left to Tract.
const LEAST_LANES: usize = 8;
/// With this many registers, as AVX-512 has, the sums for up to four vectors of channels fit in them.
const MANY_REGISTERS: usize = 32;
/// In bytes: that of the widest vector.
const ALIGNMENT: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
struct Convolution {
    /// Channels, height and width.
    padded: [usize; 3],
    padding: [usize; 2],
    /// In the padded input: where each output pixel's first tap lies, and how far from there each other does.
    pixels: Vec<usize>,
    taps: Vec<usize>,
    /// For each vector of output channels, its bias and then its weights for each tap.
    weights: Arc<Tensor>,
    output: TypedFact,
}

/// Asks how many values the processor's vectors hold.
struct Lanes;

impl WithSimd for Lanes {
    type Output = usize;

    fn with_simd<S: Simd>(self, _: S) -> usize {
        S::F32_LANES
    }
}

/// Replaces each plain convolution, on a processor with AVX2 or wider vectors. All else is left to Tract.
pub fn speed_up(model: &mut TypedModel) -> TractResult<()> {
    let lanes = Arch::new().dispatch(Lanes);
    if lanes < LEAST_LANES {
        return Ok(());
    }
    model.prop_consts()?;
    for id in model.eval_order()? {
        let node = model.node(id);
        if let Some(faster) = Convolution::instead_of(model, node, lanes) {
            TypedModelPatch::replace_single_op(model, node, &node.inputs[..1], faster)?.apply(model)?;
        }
    }
    model.compact()
}

/// Lays out the weights as `Convolution::weights` has them.
fn interleaved(weights: &Tensor, bias: &Tensor, lanes: usize) -> TractResult<Tensor> {
    let channels = weights.shape()[0];
    let taps = weights.len() / channels;
    let mut packed = Tensor::zero_aligned::<f32>(&[channels.div_ceil(lanes), 1 + taps, lanes], ALIGNMENT)?;
    let bias = bias.broadcast_to_shape(&[channels])?;
    let mut view = packed.try_as_plain_ram_mut()?;
    let rows = weights.try_as_plain_ram()?.as_slice::<f32>()?.chunks_exact(taps);
    for (channel, (row, bias)) in rows.zip(bias.try_as_plain_ram()?.as_slice()?).enumerate() {
        let places = view.as_slice_mut::<f32>()?[channel / lanes * (1 + taps) * lanes + channel % lanes..].iter_mut();
        for (place, weight) in places.step_by(lanes).zip(std::iter::once(bias).chain(row)) {
            *place = *weight;
        }
    }
    Ok(packed)
}

impl Convolution {
    fn instead_of(model: &TypedModel, node: &TypedNode, lanes: usize) -> Option<Self> {
        let Conv { pool_spec: spec, kernel_fmt, group, .. } = node.op_as::<Conv>()?;
        let [input, weights, bias] = model.node_input_facts(node.id).ok()?[..] else { return None };
        let &[1, channels, height, width] = input.shape.as_concrete()? else { return None };
        let is_plain = (spec.data_format, *kernel_fmt, *group) == (DataFormat::NCHW, KernelFormat::OIHW, 1);
        if !is_plain {
            return None;
        }
        let [down, across] = &spec.computed_padding(&[height, width])[..] else { return None };
        let height = down.pad_before + height + down.pad_after;
        let width = across.pad_before + width + across.pad_after;
        let places = |rows: usize, columns: usize, steps: &[usize]| {
            let place = |index| index / columns * steps[0] * width + index % columns * steps[1];
            Vec::from_iter((0..rows * columns).map(place))
        };
        let window = places(spec.kernel_shape[0], spec.kernel_shape[1], &spec.dilations());
        let taps = (0..channels).flat_map(|channel| window.iter().map(move |tap| channel * height * width + tap));
        let pixels = places(down.convoluted, across.convoluted, &spec.strides());
        if pixels.len() < PIXELS {
            return None;
        }
        Some(Self {
            padded: [channels, height, width],
            padding: [down.pad_before, across.pad_before],
            pixels,
            taps: taps.collect(),
            weights: interleaved(weights.konst.as_ref()?, bias.konst.as_ref()?, lanes).ok()?.into(),
            output: node.outputs[0].fact.clone(),
        })
    }

    fn pad<'a>(&self, input: &'a Tensor) -> TractResult<Cow<'a, [f32]>> {
        let [channels, height, width] = self.padded;
        let [top, left] = self.padding;
        let values = input.try_as_plain_ram()?.as_slice()?;
        let rows = input.shape()[2];
        let columns = input.shape()[3];
        if (rows, columns) == (height, width) {
            return Ok(values.into());
        }
        let mut padded = Vec::with_capacity(channels * height * width);
        for (channel, picture) in values.chunks_exact(rows * columns).enumerate() {
            for (row, values) in picture.chunks_exact(columns).enumerate() {
                padded.resize((channel * height + top + row) * width + left, 0.0);
                padded.extend_from_slice(values);
            }
        }
        padded.resize(channels * height * width, 0.0);
        Ok(padded.into())
    }
}

/// Its methods must be inlined to be compiled for the processor's vectors.
struct Run<'a> {
    shape: &'a Convolution,
    weights: &'a [f32],
    input: &'a [f32],
    output: &'a mut [f32],
    /// Vectors of channels that have been worked out.
    done: usize,
}

impl WithSimd for Run<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        if S::REGISTER_COUNT >= MANY_REGISTERS {
            self.channels::<S, 4>(simd);
            self.channels::<S, 3>(simd);
        }
        self.channels::<S, 2>(simd);
        self.channels::<S, 1>(simd);
    }
}

impl Run<'_> {
    /// Works out `N` vectors of channels at a time, until fewer are left.
    #[inline(always)]
    fn channels<S: Simd, const N: usize>(&mut self, simd: S) {
        let count = self.shape.pixels.len();
        let length = 1 + self.shape.taps.len();
        let lanes = S::F32_LANES;
        for weights in S::as_simd_f32s(self.weights).0[self.done * length..].chunks_exact(N * length) {
            let weights: [_; N] = std::array::from_fn(|vector| &weights[vector * length..][..length]);
            // The last run of pixels overlaps the one before, rather than be short.
            for start in (0..count).step_by(PIXELS).map(|start| start.min(count - PIXELS)) {
                let sums = self.sums(simd, weights, &self.shape.pixels[start..][..PIXELS]);
                let sums: &[f32] = bytemuck::cast_slice(sums.as_flattened());
                let planes = self.output[self.done * lanes * count..].chunks_exact_mut(count);
                for (channel, plane) in (0..N * lanes).zip(planes) {
                    for (pixel, value) in plane[start..][..PIXELS].iter_mut().enumerate() {
                        *value = sums[pixel * N * lanes + channel];
                    }
                }
            }
            self.done += N;
        }
    }

    /// Slices of equal lengths let the compiler check bounds only once for each tap.
    #[inline(always)]
    fn sums<S: Simd, const N: usize>(
        &self,
        simd: S,
        weights: [&[S::f32s]; N],
        pixels: &[usize],
    ) -> [[S::f32s; N]; PIXELS] {
        let taps = &self.shape.taps[..];
        let reach = self.input.len() - pixels[PIXELS - 1];
        let mut windows = [self.input; PIXELS];
        let mut rows = weights;
        let mut sums = [[weights[0][0]; N]; PIXELS];
        for pixel in 0..PIXELS {
            windows[pixel] = &self.input[pixels[pixel]..][..reach];
            for vector in 0..N {
                sums[pixel][vector] = weights[vector][0];
                rows[vector] = &weights[vector][1..][..taps.len()];
            }
        }
        for (index, &tap) in taps.iter().enumerate() {
            let weights: [S::f32s; N] = std::array::from_fn(|vector| rows[vector][index]);
            for (sums, window) in sums.iter_mut().zip(&windows) {
                let value = simd.splat_f32s(window[tap]);
                for (sum, weight) in sums.iter_mut().zip(&weights) {
                    *sum = simd.mul_add_f32s(*weight, value, *sum);
                }
            }
        }
        // Returned as they are, they would be stored to memory after every tap.
        std::array::from_fn(|pixel| std::array::from_fn(|vector| sums[pixel][vector]))
    }
}

impl Op for Convolution {
    fn name(&self) -> StaticName {
        "Convolution".into()
    }

    op_as_typed_op!();
}

impl EvalOp for Convolution {
    op_out_of_plan!();

    fn eval(&self, _: &EvalContext, inputs: TVec<TValue>) -> TractResult<TVec<TValue>> {
        let mut output = Tensor::zero::<f32>(self.output.shape.as_concrete().context("no fixed shape")?)?;
        let input = &self.pad(&inputs[0])?;
        let weights = self.weights.try_as_plain_ram()?.as_slice()?;
        let mut view = output.try_as_plain_ram_mut()?;
        Arch::new().dispatch(Run { shape: self, weights, input, output: view.as_slice_mut()?, done: 0 });
        Ok(tvec!(output.into()))
    }
}

impl TypedOp for Convolution {
    fn output_facts(&self, _: &[&TypedFact]) -> TractResult<TVec<TypedFact>> {
        Ok(tvec!(self.output.clone()))
    }

    as_op!();
}

#[cfg(test)]
mod tests {
    use tract_onnx::tract_core::ops::cnn::{PaddingSpec, PoolSpec};

    use super::*;

    #[test]
    fn any_convolution_gives_what_tract_gives() -> TractResult<()> {
        let mut random = fastrand::Rng::with_seed(2);
        let mut replaced = 0;
        for _ in 0..150 {
            let mut pair = |range: std::ops::Range<usize>| tvec!(random.usize(range.clone()), random.usize(range));
            let (size, taps, strides, dilations) = (pair(9..20), pair(1..5), pair(1..4), pair(1..3));
            let (padding, inputs, outputs) =
                (PaddingSpec::Explicit(pair(0..3), pair(0..3)), random.usize(1..9), random.usize(1..150));
            let mut filled = |shape: &[usize]| {
                Tensor::from_shape(
                    shape,
                    &Vec::from_iter((0..shape.iter().product()).map(|_: usize| random.f32() - 0.5)),
                )
            };
            let (picture, mut model) = (filled(&[1, inputs, size[0], size[1]])?, TypedModel::default());
            let wires = [
                model.add_source("picture", f32::fact(picture.shape()))?,
                model.add_const("weights", filled(&[outputs, inputs, taps[0], taps[1]])?)?,
                model.add_const("bias", filled(&[outputs])?)?,
            ];
            let spec = PoolSpec::new(DataFormat::NCHW, taps, padding, Some(dilations), Some(strides), inputs, outputs);
            let output = model.wire_node("convolution", Conv::new(spec, KernelFormat::OIHW, 1, None), &wires)?;
            model.select_output_outlets(&output)?;
            let mut ours = model.clone();
            speed_up(&mut ours)?;
            replaced += ours.nodes().iter().filter(|node| node.op_is::<Convolution>()).count();
            let run = |model: TypedModel| model.into_runnable()?.run(tvec!(picture.clone().into()));
            run(ours)?[0].close_enough(&run(model)?[0], Approximation::Approximate)?;
        }
        assert_eq!(replaced > 100, Arch::new().dispatch(Lanes) >= LEAST_LANES);
        Ok(())
    }
}
