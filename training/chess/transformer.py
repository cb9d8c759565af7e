"""The transformer, which reads pieces after the slow net. It takes RGB from 0 to 255.

It begins from DINOv2, which has seen far more real things than the slow net has, so the two make different mistakes.
"""

from pathlib import Path
from typing import Self

import onnx
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn

from ..resume import stored_weights
from .geometry import TALL_PIECE
from .nets import SIGNATURE, centred, class_parts

PRETRAINED = "facebook/dinov2-small"
WIDTH, HEADS, PATCH = 384, 6, 14
# Of DINOv2's twelve. More would not fit in the 45 MB that all models may take.
BLOCKS = 9
# The first blocks have little to learn, and training is quicker without them.
FROZEN_BLOCKS = 2
COLUMNS, ROWS = (length // PATCH for length in TALL_PIECE.size)
# One for each patch, and one for the whole crop.
TOKENS = COLUMNS * ROWS + 1
KEPT_OF_A_TOKEN = 24
# Each layer's name here, and in DINOv2.
PRETRAINED_LAYERS = {
    "attention_norm": "norm1",
    "attention_out": "attention.output.dense",
    "mlp_norm": "norm2",
    "mlp_in": "mlp.fc1",
    "mlp_out": "mlp.fc2",
}


class Block(nn.Module):
    """It takes all crops' tokens as the rows of one matrix, as ONNX then keeps the names of the weights."""

    def __init__(self) -> None:
        super().__init__()
        self.attention_norm, self.mlp_norm = nn.LayerNorm(WIDTH, 1e-6), nn.LayerNorm(WIDTH, 1e-6)
        self.attention_in, self.attention_out = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.mlp_in, self.mlp_out = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.attention_gain, self.mlp_gain = nn.Parameter(torch.ones(WIDTH)), nn.Parameter(torch.ones(WIDTH))

    def take(self, weights: dict[str, Tensor], prefix: str) -> None:
        state = {
            "attention_gain": weights[f"{prefix}.layer_scale1.lambda1"],
            "mlp_gain": weights[f"{prefix}.layer_scale2.lambda1"],
        }
        for part in ("weight", "bias"):
            state |= {f"{ours}.{part}": weights[f"{prefix}.{name}.{part}"] for ours, name in PRETRAINED_LAYERS.items()}
            inputs = [weights[f"{prefix}.attention.attention.{name}.{part}"] for name in ("query", "key", "value")]
            state[f"attention_in.{part}"] = torch.cat(inputs)
        self.load_state_dict(state)

    def forward(self, tokens: Tensor) -> Tensor:
        by_head = self.attention_in(self.attention_norm(tokens)).view(-1, TOKENS, 3, HEADS, WIDTH // HEADS)
        queries, keys, values = by_head.permute(2, 0, 3, 1, 4).unbind()
        attention = (queries @ keys.transpose(2, 3) / (WIDTH // HEADS) ** 0.5).softmax(3)
        attended = (attention @ values).transpose(1, 2).reshape(-1, WIDTH)
        tokens = tokens + self.attention_gain * self.attention_out(attended)
        return tokens + self.mlp_gain * self.mlp_out(nn.functional.gelu(self.mlp_in(self.mlp_norm(tokens))))


class Transformer(nn.Module):
    """Its outputs are as the slow net's. Of a wider crop, it reads the middle."""

    def __init__(self) -> None:
        super().__init__()
        self.patches = nn.Conv2d(3, WIDTH, PATCH, PATCH)
        self.places = nn.Parameter(torch.zeros(TOKENS, WIDTH))
        self.blocks = nn.Sequential(*(Block() for _ in range(BLOCKS)))
        self.norm, self.gather = nn.LayerNorm(WIDTH, 1e-6), nn.Linear(WIDTH, KEPT_OF_A_TOKEN)
        self.parts = nn.Buffer(class_parts())
        self.head = nn.Linear(TOKENS * KEPT_OF_A_TOKEN, len(self.parts))
        self.signature = nn.Linear(TOKENS * KEPT_OF_A_TOKEN, SIGNATURE)
        for layer in (self.patches, *list(self.blocks)[:FROZEN_BLOCKS]):
            layer.requires_grad_(False)
        self.places.requires_grad_(False)

    @torch.no_grad()
    def pretrained(self) -> Self:
        weights = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
        self.patches.weight.copy_(weights["embeddings.patch_embeddings.projection.weight"])
        self.patches.bias.copy_(weights["embeddings.patch_embeddings.projection.bias"])  # type: ignore[union-attr]
        places = weights["embeddings.position_embeddings"][0]
        side = round(len(places) ** 0.5)
        grid = nn.functional.interpolate(places[1:].T.reshape(1, WIDTH, side, side), (ROWS, COLUMNS), mode="bicubic")
        self.places.copy_(torch.cat([places[:1] + weights["embeddings.cls_token"][0], grid[0].flatten(1).T]))
        for index, block in enumerate(self.blocks):
            block.take(weights, f"encoder.layer.{index}")  # type: ignore[operator]
        return self

    def resumed(self, model: Path) -> Self:
        self.load_state_dict(stored_weights(onnx.load(model).graph))
        return self

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        margin = (crops.shape[3] - COLUMNS * PATCH) // 2
        patches = self.patches(centred(crops.narrow(3, margin, COLUMNS * PATCH))).flatten(2).transpose(1, 2)
        tokens = torch.cat([torch.zeros_like(patches[:, :1]), patches], 1) + self.places
        embedding = self.gather(self.norm(self.blocks(tokens.flatten(0, 1)))).view(-1, TOKENS * KEPT_OF_A_TOKEN)
        return self.head(embedding) @ self.parts, embedding, self.signature(embedding) / 4
