"""Takes a net's weights back from its ONNX file, so that training can go on from a committed model."""

from pathlib import Path
from typing import TypeVar

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

# The length that each filter is given, which is about that of a freshly trained one.
FILTER_LENGTH = 1.5
# Any few crops serve to rebuild a net that is only run; its answers do not depend on which.
SETTLING_CROPS = 32
Layer = TypeVar("Layer", bound=nn.Module)


def stored_weights(graph: onnx.GraphProto) -> dict[str, Tensor]:
    """By name, and widened again from the 16 or 8 bits that export left them in."""
    tensors = graph.initializer
    stored = {t.name.removesuffix(".half"): torch.tensor(numpy_helper.to_array(t)).float() for t in tensors}
    for name in [name.removesuffix(".bytes") for name in stored if name.endswith(".bytes")]:
        stored[name] = stored.pop(f"{name}.bytes") * stored.pop(f"{name}.step")
    return stored


def read_layers(path: Path, *operations: str) -> list[list[Tensor]]:
    """What is stored for each of these operations, in the order that they run."""
    stored = stored_weights(graph := onnx.load(path).graph)
    return [[stored[name] for name in node.input[1:]] for node in graph.node if node.op_type in operations]


def layers_of(net: nn.Module, kind: type[Layer]) -> list[Layer]:
    return [layer for layer in net.modules() if isinstance(layer, kind)]


@torch.no_grad()
def take_convolutions(net: nn.Module, folded: list[list[Tensor]], pictures: Tensor) -> None:
    """Export folded each normalisation into its convolution; `pictures` give the statistics to part them again."""
    targets = {}
    for convolution, norm, (weights, bias) in zip(
        layers_of(net, nn.Conv2d), layers_of(net, nn.BatchNorm2d), folded, strict=False
    ):
        scale = weights.flatten(1).norm(dim=1).clamp(1e-6) / FILTER_LENGTH
        convolution.weight.copy_(weights / scale[:, None, None, None])
        targets[norm] = scale, bias

    def settle(norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
        (variance, mean), (scale, bias) = torch.var_mean(inputs[0], (0, 2, 3)), targets[norm]
        norm.running_mean, norm.running_var = mean, variance
        norm.weight.copy_((variance + norm.eps).sqrt() * scale)
        norm.bias.copy_(mean * scale + bias)

    hooks = [norm.register_forward_pre_hook(settle) for norm in targets]
    net.eval()(pictures)
    for hook in hooks:
        hook.remove()


@torch.no_grad()
def resumed(net: Layer, model: Path, pictures: Tensor) -> Layer:
    """For a net whose layers are listed as they run, with a normalisation after each convolution."""
    with_bias, without_bias = iter(read_layers(model, "Gemm")), iter(read_layers(model, "MatMul"))
    for layer in layers_of(net, nn.Linear):
        if layer.bias is None:
            layer.weight.copy_(next(without_bias)[0].T)
        else:
            layer.load_state_dict(dict(zip(["weight", "bias"], next(with_bias), strict=True)))
    for norm, stored in zip(layers_of(net, nn.BatchNorm1d), read_layers(model, "BatchNormalization"), strict=True):
        norm.load_state_dict(dict(zip(["weight", "bias", "running_mean", "running_var"], stored, strict=True)), False)
    take_convolutions(net, read_layers(model, "Conv"), pictures)
    return net
