//! Widens weights that are stored in 16 or 8 bits, as training/export.py writes them. Left to itself, Tract widens
//! each tensor several times while it works out the shapes, and compares the results value by value.

use tract_onnx::tract_core::ops::konst::Const;
use tract_onnx::tract_hir::internal::*;

/// Puts a constant in the place of each cast of weights, and of its product with their steps. Any other form is left
/// to Tract, as is the refusal of a faulty one.
pub fn widen(model: &mut InferenceModel) -> TractResult<()> {
    for id in 0..model.nodes.len() {
        let Some(stored) = cast_weights(model, model.node(id)) else { continue };
        let mut weights = stored.cast_to::<f32>()?.into_owned();
        let product = steps_after(model, model.node(id), weights.shape());
        if let Some((_, steps)) = &product {
            scale(&mut weights, steps)?;
        }
        // Only the product takes such a cast, but Tract would still work it out if it stayed.
        let weights = Const::new(weights.into())?;
        for id in product.map(|(product, _)| product).into_iter().chain([id]) {
            make_constant(model, id, weights.clone());
        }
    }
    Ok(())
}

fn constant(model: &InferenceModel, outlet: OutletId) -> Option<Arc<Tensor>> {
    Some(model.node(outlet.node).op_as::<Const>()?.val().clone())
}

/// What a node casts to 32-bit floats, if that is a narrow constant.
fn cast_weights(model: &InferenceModel, node: &InferenceNode) -> Option<Arc<Tensor>> {
    let (&[input], [_]) = (&node.inputs[..], &node.outputs[..]) else { return None };
    let is_narrow = |stored: &Arc<Tensor>| matches!(stored.datum_type(), DatumType::F16 | DatumType::I8);
    let stored = constant(model, input).filter(is_narrow).filter(|_| node.op.name() == "onnx.Cast")?;
    // The operator keeps its type to itself, and tells it only by inference.
    let unknown = InferenceFact::default();
    let (_, outputs, _) = node.op.clone().infer_facts(tvec!(&unknown), tvec!(&unknown), tvec!()).ok()?;
    (outputs[0].datum_type() == Some(DatumType::F32)).then_some(stored)
}

/// The node that alone takes a cast's weights, if it multiplies each output's by a step, and those steps.
fn steps_after(model: &InferenceModel, cast: &InferenceNode, shape: &[usize]) -> Option<(usize, Arc<Tensor>)> {
    let [next] = cast.outputs[0].successors[..] else { return None };
    if model.outputs.contains(&cast.id.into()) {
        return None;
    }
    let product = model.node(next.node);
    let (&[_, steps], [_]) = (&product.inputs[..], &product.outputs[..]) else { return None };
    let steps = constant(model, steps).filter(|_| product.op.name() == "Mul")?;
    let is_one_an_output = steps.rank() == shape.len()
        && steps.shape().first() == shape.first()
        && steps.shape().iter().skip(1).all(|&length| length == 1);
    (is_one_an_output && steps.datum_type() == DatumType::F32 && !shape.contains(&0)).then_some((product.id, steps))
}

fn scale(weights: &mut Tensor, steps: &Tensor) -> TractResult<()> {
    let length = weights.len() / steps.len();
    let mut weights = weights.try_as_plain_ram_mut()?;
    let rows = weights.as_slice_mut::<f32>()?.chunks_exact_mut(length);
    for (row, step) in rows.zip(steps.try_as_plain_ram()?.as_slice::<f32>()?) {
        row.iter_mut().for_each(|weight| *weight *= step);
    }
    Ok(())
}

fn make_constant(model: &mut InferenceModel, id: usize, weights: Const) {
    for input in std::mem::take(&mut model.node_mut(id).inputs) {
        model.node_mut(input.node).outputs[input.slot].successors.retain(|next| next.node != id);
    }
    model.node_mut(id).op = Box::new(weights);
}

#[cfg(test)]
mod tests {
    use tract_onnx::pb::attribute_proto::AttributeType;
    use tract_onnx::pb::tensor_proto::DataType;
    use tract_onnx::pb::{AttributeProto, GraphProto, ModelProto, NodeProto, TensorProto, ValueInfoProto};

    use super::*;

    /// Casts 2×2 weights and multiplies them by steps of that shape.
    fn net(stored: DataType, to: DataType, steps: &[i64], outputs: &[&str]) -> TractResult<InferenceModel> {
        let tensor = |name: &str, kind: DataType, dims: &[i64]| TensorProto {
            name: name.into(),
            data_type: kind as i32,
            dims: dims.into(),
            int32_data: vec![3, 50, 7, 127],
            float_data: (0..dims.iter().product()).map(|index| 0.3 + index as f32).collect(),
            ..Default::default()
        };
        let node = |operator: &str, inputs: &[&str], output: &str| NodeProto {
            op_type: operator.into(),
            input: inputs.iter().map(|&input| input.into()).collect(),
            output: vec![output.into()],
            ..Default::default()
        };
        let to =
            AttributeProto { name: "to".into(), r#type: AttributeType::Int as i32, i: to as i64, ..Default::default() };
        let graph = GraphProto {
            initializer: vec![tensor("stored", stored, &[2, 2]), tensor("steps", DataType::Float, steps)],
            node: vec![
                NodeProto { attribute: vec![to], ..node("Cast", &["stored"], "cast") },
                node("Mul", &["cast", "steps"], "product"),
            ],
            output: outputs.iter().map(|&name| ValueInfoProto { name: name.into(), ..Default::default() }).collect(),
            ..Default::default()
        };
        tract_onnx::onnx().model_for_proto_model(&ModelProto { graph: Some(graph), ..Default::default() })
    }

    #[test]
    fn any_cast_and_product_gives_what_tract_gives_or_is_refused_alike() -> TractResult<()> {
        let run = |model: InferenceModel| model.into_typed().ok()?.into_runnable().ok()?.run(tvec!()).ok();
        for stored in [DataType::Int8, DataType::Float16, DataType::Int32] {
            for to in [DataType::Float, DataType::Double] {
                for steps in [&[2, 1][..], &[1, 2], &[2], &[2, 2], &[2, 1, 1], &[], &[3, 1], &[0, 1]] {
                    for outputs in [&["product"][..], &["product", "cast"]] {
                        let given = net(stored, to, steps, outputs)?;
                        let mut ours = given.clone();
                        widen(&mut ours)?;
                        assert_eq!(run(ours), run(given), "{stored:?} {to:?} {steps:?} {outputs:?}");
                    }
                }
            }
        }
        Ok(())
    }

    #[test]
    fn narrow_weights_leave_tract_nothing_to_work_out() -> TractResult<()> {
        for stored in [DataType::Int8, DataType::Float16] {
            let mut model = net(stored, DataType::Float, &[2, 1], &["product"])?;
            widen(&mut model)?;
            assert!(model.nodes().iter().all(|node| node.op_is::<Const>()));
        }
        Ok(())
    }
}
