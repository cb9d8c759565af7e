"""Scores slow nets and transformers side by side on whole shards of examples."""

import argparse
from pathlib import Path

import torch
from torch import Tensor

from ..examples import as_input, load
from ..resume import SETTLING_CROPS, read_layers, resumed
from .geometry import OF_A_KIND, PIECE_ROWS
from .nets import PieceNet
from .recipes import nearness_to_kin
from .transformer import Transformer


def wrong_by_signature(signatures: Tensor) -> Tensor:
    """For three pieces of each kind on each kin board, whether the signature alone names another kind."""
    named = nearness_to_kin(signatures.unflatten(0, (-1, OF_A_KIND))[:, :3].flatten(0, 1)).argmax(1)
    return (named.view(-1, 6, 3) != torch.arange(6)[:, None]).flatten()


@torch.no_grad()
def mistakes(model: Path, shard: Path) -> dict[str, Tensor]:
    pictures, labels = load(shard)
    is_transformer = bool(read_layers(model, "LayerNormalization"))
    pictures = pictures if is_transformer else pictures[:, PIECE_ROWS]
    settling = as_input(pictures[:SETTLING_CROPS])
    net = Transformer().resumed(model) if is_transformer else resumed(PieceNet(), model, settling)
    outputs = [net(as_input(part)) for part in pictures.split(32)]
    logits, _, signatures = (torch.cat(output) for output in zip(*outputs, strict=True))
    wrong = logits.argmax(1) != labels
    if shard.name.startswith("kin"):
        return {"pieces": wrong, "by signature": wrong_by_signature(signatures)}
    return {"all": wrong, "pieces": wrong[labels > 0], "empty": wrong[labels == 0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=Path, nargs="+", required=True)
    parser.add_argument("--shards", type=Path, nargs="+", required=True)
    arguments = parser.parse_args()
    for shard in arguments.shards:
        for model in arguments.models:
            groups = mistakes(model, shard).items()
            shares = [f"{name} {wrong.float().mean():.1%} of {len(wrong)}" for name, wrong in groups if len(wrong)]
            print(f"{shard.stem}, {model.stem}: wrong: {', '.join(shares)}", flush=True)


if __name__ == "__main__":
    main()
