//! Max pooling with a pixel's channels together, as our convolutions have them. Tract's takes a tenth of a small net's
//! time, with moving the channels there and back.

use tract_onnx::tract_core::internal::*;
use tract_onnx::tract_core::ops::cnn::MaxPool;
use tract_onnx::tract_core::ops::nn::DataFormat;

/// Pairs are down and across.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pooling {
    taps: [usize; 2],
    strides: [usize; 2],
    padding: [usize; 2],
    /// One picture, its rows, its columns and its channels.
    output: [usize; 4],
}

impl Pooling {
    pub fn instead_of(model: &TypedModel, node: &TypedNode) -> Option<Self> {
        let MaxPool { pool_spec: spec, with_index_outputs: None } = node.op_as::<MaxPool>()? else { return None };
        let &[1, channels, height, width] = model.outlet_fact(node.inputs[0]).ok()?.shape.as_concrete()? else {
            return None;
        };
        let [down, across] = &spec.computed_padding(&[height, width])[..] else { return None };
        (spec.data_format == DataFormat::NCHW && spec.dilations()[..] == [1, 1]).then_some(Self {
            taps: spec.kernel_shape[..].try_into().ok()?,
            strides: spec.strides()[..].try_into().ok()?,
            padding: [down.pad_before, across.pad_before],
            output: [1, down.convoluted, across.convoluted, channels],
        })
    }
}

impl Op for Pooling {
    fn name(&self) -> StaticName {
        "Pooling".into()
    }

    op_as_typed_op!();
}

impl EvalOp for Pooling {
    op_out_of_plan!();

    fn eval(&self, _: &EvalContext, inputs: TVec<TValue>) -> TractResult<TVec<TValue>> {
        let (size, values) = (&inputs[0].shape()[1..], inputs[0].try_as_plain_ram()?.as_slice::<f32>()?);
        let [_, rows, columns, channels] = self.output;
        let covered = |axis: usize, place: usize| {
            let first = place * self.strides[axis];
            first.saturating_sub(self.padding[axis])
                ..(first + self.taps[axis]).saturating_sub(self.padding[axis]).min(size[axis])
        };
        let mut output = vec![f32::MIN; rows * columns * channels];
        for (pixel, largest) in output.chunks_exact_mut(channels).enumerate() {
            for y in covered(0, pixel / columns) {
                for x in covered(1, pixel % columns) {
                    for (largest, &value) in largest.iter_mut().zip(&values[(y * size[1] + x) * channels..]) {
                        *largest = if value > *largest { value } else { *largest };
                    }
                }
            }
        }
        Ok(tvec!(Tensor::from_shape(&self.output, &output)?.into()))
    }
}

impl TypedOp for Pooling {
    fn output_facts(&self, _: &[&TypedFact]) -> TractResult<TVec<TypedFact>> {
        Ok(tvec!(f32::fact(self.output)))
    }

    as_op!();
}
