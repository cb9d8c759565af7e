"""The quick net and the slow one, both built on ResNet-18. They take RGB from 0 to 255."""

from pathlib import Path
from typing import Self

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn

from ..layers import Block, convolution
from ..resume import layers_of, read_layers, resumed, take_convolutions
from .geometry import CLASSES, COVERED, PIECE, SQUARE

PRETRAINED = "timm/resnet18.a1_in1k"
EMBEDDING, SIGNATURE, MARKS = 128, 32, 8


def centred(pictures: Tensor) -> Tensor:
    """By ImageNet's mean and spread, as the pretrained weights expect."""
    return (pictures - 115) / 58


def class_parts() -> Tensor:
    """A class is a side and a kind, so that what is learnt of white bishops serves for black ones."""
    parts = torch.zeros(4 + 6, len(CLASSES))
    for label in range(len(CLASSES)):
        parts[(label + 5) // 6, label] = 1
        parts[4 + (label - 1) % 6, label] = 0 < label < COVERED
    return parts


class Trunk(nn.Module):
    """The first three stages of ResNet-18, with a block or two left out for speed."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64)
        self.layer1 = nn.Sequential(Block(64, 64))
        self.layer2 = nn.Sequential(Block(64, 128), Block(128, 128))
        self.layer3 = nn.Sequential(Block(128, 256))

    def pretrained(self) -> Self:
        self.load_state_dict(load_file(hf_hub_download(PRETRAINED, "model.safetensors")), strict=False)
        return self

    def stem(self, pictures: Tensor) -> Tensor:
        return nn.functional.max_pool2d(self.bn1(self.conv1(centred(pictures))), 3, 2, 1).relu()

    def features(self, pictures: Tensor) -> Tensor:
        return self.layer3(self.layer2(self.layer1(self.stem(pictures))))


class SquareNet(Trunk):
    """The quick classifier. Its head knows where the foot is; it gives logits and the embedding before them."""

    def __init__(self) -> None:
        super().__init__()
        self.gather = nn.Conv2d(256, EMBEDDING, (SQUARE.size[1] // 16, SQUARE.size[0] // 16), bias=False)
        self.gather_norm = nn.BatchNorm2d(EMBEDDING)
        self.head = nn.Linear(EMBEDDING, len(CLASSES))

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        embedding = self.gather_norm(self.gather(self.features(crops))).relu().flatten(1)
        return self.head(embedding), embedding


class Marks(nn.Module):
    """Describes the colours on a piece, such as a painted top. They differ by set, so the trunk learns to ignore them.

    The trunk's features say where to look, as a neighbour's top is often in the crop too.
    """

    def __init__(self, cells: tuple[int, int]) -> None:
        super().__init__()
        self.colours = nn.Sequential(
            convolution(3, 16, stride=2),
            convolution(16, 16, stride=2),
            convolution(16, 32, stride=2),
            convolution(32, 32, stride=2),
        )
        self.gate = nn.Sequential(nn.Conv2d(256, 32, 1, bias=False), nn.BatchNorm2d(32), nn.Sigmoid())
        self.gather, self.gather_norm = nn.Conv2d(32, MARKS, cells, bias=False), nn.BatchNorm2d(MARKS)
        # At first it says little, so that it does not spoil a signature that is already trained.
        nn.init.constant_(self.gather_norm.weight, 0.2)

    def forward(self, crops: Tensor, features: Tensor) -> Tensor:
        return self.gather_norm(self.gather(self.colours(centred(crops)) * self.gate(features))).flatten(1)


class PieceNet(Trunk):
    """The slow classifier: deeper, on larger crops, and begun from a trained quick one.

    Its third output is a signature, which is close for pieces of one kind and one set, whatever their colour or square.
    Its last numbers are those of the marks.
    """

    def __init__(self) -> None:
        super().__init__()
        self.layer3.extend([Block(256, 256), Block(256, 256)])
        rows, columns = PIECE.size[1] // 16, PIECE.size[0] // 16
        self.gather = nn.Conv2d(256, EMBEDDING, (rows, columns), bias=False)
        self.gather_norm = nn.BatchNorm2d(EMBEDDING)
        self.head = nn.Linear(EMBEDDING, 4 + 6)
        self.signature = nn.Linear(256 * rows * columns, SIGNATURE)
        self.marks = Marks((rows, columns))
        self.parts = nn.Buffer(class_parts())
        # The first layers have little left to learn, and would take a third of the time.
        self.frozen: list[nn.Module] = [self.conv1, self.bn1, self.layer1]
        for layer in self.frozen:
            layer.requires_grad_(False)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        for layer in self.frozen:
            layer.eval()
        return self

    @torch.no_grad()
    def begin_from(self, model: Path, crops: Tensor) -> None:
        """Takes the trunk of a quick net, or all of a slow one, with or without marks."""
        if len(read_layers(model, "Gemm")) == len(layers_of(self, nn.Linear)):
            resumed(self, model, crops)
            return
        take_convolutions(self.pretrained(), read_layers(model, "Conv")[:-1], crops)
        for added in layers_of(self.layer3, Block)[1:]:
            added.bn2.weight.fill_(0.05)
            added.bn2.bias.zero_()

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        embedding = self.gather_norm(self.gather(features := self.features(crops))).relu().flatten(1)
        logits, shape = self.head(embedding) @ self.parts, self.signature(features.flatten(1) / 8)
        return logits, embedding, torch.cat([shape, self.marks(crops, features)], 1)
