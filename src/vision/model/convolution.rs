//! A convolution for Tract that reads its input where it lies. Tract's own first copies each pixel once for every tap,
//! which costs nets as narrow as ours nearly as much as the arithmetic. Ours keeps a pixel's channels together.

use pulp::{Arch, Simd, WithSimd};
use tract_onnx::tract_core::internal::*;
use tract_onnx::tract_core::ops::binary::TypedBinOp;
use tract_onnx::tract_core::ops::cnn::{Conv, KernelFormat};
use tract_onnx::tract_core::ops::math::Max;
use tract_onnx::tract_core::ops::nn::DataFormat;

use super::sums::{Layer, PLACES, Shape};
use super::{direct, winograd};

/// Values in one of AVX2's vectors. Narrower vectors are left to Tract.
const LEAST_LANES: usize = 8;
/// In bytes: that of the widest vector.
const ALIGNMENT: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Method {
    Direct,
    Winograd,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Convolution {
    method: Method,
    shape: Shape,
    /// Above the input, and to its left.
    padding: [usize; 2],
    /// As `Layer::weights` has them.
    weights: Arc<Tensor>,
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
        let Some(mut faster) = Convolution::instead_of(model, node, lanes) else { continue };
        let rectifier = rectifier_after(model, node);
        faster.shape.is_rectified = rectifier.is_some();
        // Between two convolutions, Tract finds that the moves undo each other.
        let mut patch = TypedModelPatch::default();
        let input = patch.tap_model(model, node.inputs[0])?;
        let channels_last = patch.wire_node(format!("{}.before", node.name), AxisOp::Move(1, 3), &[input])?;
        let convolved = patch.wire_node(&node.name, faster, &channels_last)?;
        let output = patch.wire_node(format!("{}.after", node.name), AxisOp::Move(3, 1), &convolved)?;
        patch.shunt_outside(model, rectifier.unwrap_or(id).into(), output[0])?;
        patch.apply(model)?;
    }
    model.compact()
}

/// The ReLU that alone takes a node's output, if there is one.
fn rectifier_after(model: &TypedModel, node: &TypedNode) -> Option<usize> {
    let next = model.single_succ(node.id).ok()??;
    let is_zero = |fact: &&TypedFact| fact.uniform.as_ref().is_some_and(|value| value.is_all_zero().unwrap_or(false));
    let is_rectifier = next.op_as::<TypedBinOp>()?.0.is::<Max>()
        && model.node_input_facts(next.id).ok()?.iter().any(is_zero)
        && next.outputs[0].fact.shape == node.outputs[0].fact.shape;
    (is_rectifier && !model.outputs.contains(&node.id.into())).then_some(next.id)
}

impl Convolution {
    fn instead_of(model: &TypedModel, node: &TypedNode, lanes: usize) -> Option<Self> {
        let Conv { pool_spec: spec, kernel_fmt, group, .. } = node.op_as::<Conv>()?;
        let [input, weights, bias] = model.node_input_facts(node.id).ok()?[..] else { return None };
        let &[1, inputs, height, width] = input.shape.as_concrete()? else { return None };
        let [down, across] = &spec.computed_padding(&[height, width])[..] else { return None };
        let is_plain = (spec.data_format, *kernel_fmt, *group) == (DataFormat::NCHW, KernelFormat::OIHW, 1)
            && spec.dilations()[..] == [1, 1];
        if !is_plain || down.convoluted * across.convoluted < PLACES {
            return None;
        }
        let mut shape = Shape {
            padded: [down.pad_before + height + down.pad_after, across.pad_before + width + across.pad_after],
            inputs,
            taps: spec.kernel_shape[..].try_into().ok()?,
            strides: spec.strides()[..].try_into().ok()?,
            size: [down.convoluted, across.convoluted],
            outputs: spec.output_channels,
            is_rectified: false,
        };
        let method = if winograd::suits(&shape, lanes) { Method::Winograd } else { Method::Direct };
        if method == Method::Winograd {
            shape.padded = winograd::padded(&shape);
        }
        let weights = method.laid_out(&shape, weights.konst.as_ref()?, bias.konst.as_ref()?, lanes).ok()?;
        Some(Self { method, shape, padding: [down.pad_before, across.pad_before], weights: weights.into() })
    }

    fn pad<'a>(&self, input: &'a Tensor) -> TractResult<Cow<'a, [f32]>> {
        let Shape { padded: [height, width], inputs, .. } = self.shape;
        let [top, left] = self.padding;
        let values = input.try_as_plain_ram()?.as_slice()?;
        if input.shape()[1..3] == [height, width] {
            return Ok(values.into());
        }
        let mut padded = Vec::with_capacity(height * width * inputs);
        for (row, values) in values.chunks_exact(input.shape()[2] * inputs).enumerate() {
            padded.resize(((top + row) * width + left) * inputs, 0.0);
            padded.extend_from_slice(values);
        }
        padded.resize(height * width * inputs, 0.0);
        Ok(padded.into())
    }
}

impl Method {
    /// As `Layer::weights` has them.
    fn laid_out(self, shape: &Shape, weights: &Tensor, bias: &Tensor, lanes: usize) -> TractResult<Tensor> {
        let given_taps = shape.taps[0] * shape.taps[1];
        let taps = if self == Self::Winograd { winograd::POINTS } else { given_taps };
        let length = 1 + taps * shape.inputs;
        let mut packed = Tensor::zero_aligned::<f32>(&[shape.outputs.div_ceil(lanes), length, lanes], ALIGNMENT)?;
        let bias = bias.broadcast_to_shape(&[shape.outputs])?;
        let mut view = packed.try_as_plain_ram_mut()?;
        let filters = weights.try_as_plain_ram()?.as_slice::<f32>()?.chunks_exact(given_taps * shape.inputs);
        for (output, (filter, bias)) in filters.zip(bias.try_as_plain_ram()?.as_slice()?).enumerate() {
            let places = &mut view.as_slice_mut::<f32>()?[output / lanes * length * lanes + output % lanes..];
            places[0] = *bias;
            for (input, given) in filter.chunks_exact(given_taps).enumerate() {
                let kernel = if self == Self::Winograd { &winograd::kernel(given) } else { given };
                for (tap, weight) in kernel.iter().enumerate() {
                    places[(1 + tap * shape.inputs + input) * lanes] = *weight;
                }
            }
        }
        Ok(packed)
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
        // SAFETY: both methods write every value, and read none.
        let mut output = unsafe { Tensor::uninitialized::<f32>(&self.shape.of_output())? };
        let mut view = output.try_as_plain_ram_mut()?;
        let layer = Layer {
            shape: &self.shape,
            weights: self.weights.try_as_plain_ram()?.as_slice()?,
            input: &self.pad(&inputs[0])?,
            output: view.as_slice_mut()?,
        };
        match self.method {
            Method::Direct => Arch::new().dispatch(direct::Run(layer)),
            Method::Winograd => Arch::new().dispatch(winograd::Run(layer)),
        }
        Ok(tvec!(output.into()))
    }
}

impl TypedOp for Convolution {
    fn output_facts(&self, _: &[&TypedFact]) -> TractResult<TVec<TypedFact>> {
        Ok(tvec!(f32::fact(self.shape.of_output())))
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
        let mut replaced = Vec::new();
        for round in 0..150 {
            let mut pair = |range: std::ops::Range<usize>| tvec!(random.usize(range.clone()), random.usize(range));
            let (size, padding) = (pair(9..20), PaddingSpec::Explicit(pair(0..3), pair(0..3)));
            let (taps, strides, inputs, outputs) = match round % 3 {
                0 => (tvec!(3, 3), tvec!(1, 1), 16 * random.usize(1..3), 16 * random.usize(1..6)),
                _ => (pair(1..5), pair(1..4), random.usize(1..9), random.usize(1..150)),
            };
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
            let spec = PoolSpec::new(DataFormat::NCHW, taps, padding, None, Some(strides), inputs, outputs);
            let mut output = model.wire_node("convolution", Conv::new(spec, KernelFormat::OIHW, 1, None), &wires)?;
            if let Some(floor) = [None, Some(0.0f32), Some(0.5), Some(0.0)][round % 4] {
                let floor = model.add_const("floor", tensor4(&[[[[floor]]]]))?;
                output = model.wire_node("rectifier", tract_onnx::tract_core::ops::math::max(), &[output[0], floor])?;
            }
            model.select_output_outlets(&output)?;
            let mut ours = model.clone();
            speed_up(&mut ours)?;
            replaced.extend(ours.nodes().iter().filter_map(|node| Some(node.op_as::<Convolution>()?.method)));
            let run = |model: TypedModel| model.into_runnable()?.run(tvec!(picture.clone().into()));
            run(ours)?[0].close_enough(&run(model)?[0], Approximation::Approximate)?;
        }
        for method in [Method::Direct, Method::Winograd] {
            let count = replaced.iter().filter(|&&used| used == method).count();
            assert_eq!(count > 30, Arch::new().dispatch(Lanes) >= LEAST_LANES);
        }
        Ok(())
    }
}
