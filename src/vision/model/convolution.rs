//! A convolution for Tract that reads its input where it lies. Tract's own first copies each pixel once for every tap,
//! which costs nets as narrow as ours nearly as much as the arithmetic. Ours keeps a pixel's channels together.

use pulp::Arch;
use tract_onnx::tract_core::internal::*;
use tract_onnx::tract_core::ops::cnn::{Conv, KernelFormat};
use tract_onnx::tract_core::ops::nn::DataFormat;

use super::sums::{Layer, PLACES, Shape};
use super::{direct, winograd};

/// In bytes: that of the widest vector.
const ALIGNMENT: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Direct,
    Winograd,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Convolution {
    pub method: Method,
    shape: Shape,
    /// Above the input, and to its left.
    padding: [usize; 2],
    /// As `Layer::weights` has them.
    weights: Arc<Tensor>,
}

impl Convolution {
    pub fn instead_of(model: &TypedModel, node: &TypedNode, lanes: usize, is_rectified: bool) -> Option<Self> {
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
            is_rectified,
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
