"""Nets as ONNX files with 16-bit or 8-bit weights, which Tract widens as it loads them."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

# Fewer weights than this take too little room to be worth any rounding.
FEWEST_FOR_HALVES, FEWEST_FOR_BYTES = 1000, 100_000


def store_as_halves(graph: onnx.GraphProto, weights: onnx.TensorProto) -> None:
    name = weights.name
    weights.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weights).astype(np.float16), f"{name}.half"))
    graph.node.insert(0, helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT))


def store_as_bytes(graph: onnx.GraphProto, weights: onnx.TensorProto) -> None:
    """Each output's weights are rounded to a step of their own."""
    name, values = weights.name, numpy_helper.to_array(weights)
    steps = np.abs(values).max(tuple(range(1, values.ndim)), keepdims=True).clip(1e-12) / np.iinfo(np.int8).max
    weights.CopyFrom(numpy_helper.from_array(np.round(values / steps).astype(np.int8), f"{name}.bytes"))
    graph.initializer.append(numpy_helper.from_array(steps, f"{name}.step"))
    graph.node.insert(0, helper.make_node("Mul", [f"{name}.steps", f"{name}.step"], [name]))
    graph.node.insert(0, helper.make_node("Cast", [weights.name], [f"{name}.steps"], to=onnx.TensorProto.FLOAT))


@torch.no_grad()
def export(net: nn.Module, example: Tensor, path: Path, in_bytes: bool = False) -> None:
    outputs = ["logits", "embedding", "signature"][: len(net.eval()(example))]
    torch.onnx.export(
        net, (example,), path, input_names=["crops"], output_names=outputs, dynamo=False, opset_version=17
    )
    model = onnx.load(path)
    for weights in list(model.graph.initializer):
        if in_bytes and np.prod(weights.dims) > FEWEST_FOR_BYTES:
            store_as_bytes(model.graph, weights)
        elif np.prod(weights.dims) > FEWEST_FOR_HALVES:
            store_as_halves(model.graph, weights)
    onnx.save(model, path)
