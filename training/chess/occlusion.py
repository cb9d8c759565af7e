"""The net that judges each square beside those in front of it, from the other nets' scores and the view alone.

Twin of src/games/chess/see/photo/occlusion.rs. It must be trained again whenever one of those nets changes.
"""

import argparse
from pathlib import Path

import torch
from torch import Tensor, nn

from ..examples import load
from ..export import export
from .geometry import COVERED

# For each cell: all nets' scores, the quick net's, whether the slow one was asked, and six numbers of the view.
FEATURES = 2 * COVERED + 1 + 6
WIDTH = 32
# In squares across and up the picture. Pieces further off than this do not touch.
REACH = (1.0, 2.6)
SIDES = [slice(0, 1), slice(1, 7), slice(7, COVERED)]
BATCH, RATE = 16, 4e-3


def by_side(scores: Tensor) -> Tensor:
    """Empty, white and black."""
    return torch.stack([scores[..., side].exp().sum(-1).log() for side in SIDES], -1)


def for_each_class(sides: Tensor) -> Tensor:
    return sides[..., [0] + [1] * 6 + [2] * 6]


def within_sides(scores: Tensor) -> Tensor:
    return scores - for_each_class(by_side(scores))


def layers(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, WIDTH), nn.ReLU(), nn.Linear(WIDTH, outputs))


class OcclusionNet(nn.Module):
    """It corrects occupancy and colour, and says how far to trust the kind. It never picks a kind itself, as it knows
    only renders. Its input has the shape of a picture, as every net's has: 3 by 64 by 11.
    """

    def __init__(self) -> None:
        super().__init__()
        self.describe, self.place = layers(3 + 3 + 6 + 2, WIDTH), layers(3, WIDTH)
        self.own, self.other, self.gate = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.judge = layers(2 * WIDTH, 5)
        nn.init.zeros_(self.judge[2].weight)  # type: ignore[arg-type]

    def forward(self, features: Tensor) -> tuple[Tensor]:
        parts = features.reshape(-1, 64, FEATURES).split([COVERED, COVERED, 1, 2, 2, 1, 1], 2)
        scores, quick, asked, feet, up, sizes, rises = parts
        scores, quick = scores.clamp(-40), quick.clamp(-40)
        sides, kinds = by_side(scores), scores[..., 1:7].exp() + scores[..., 7:].exp()
        own = [sides.clamp(-12) / 4, by_side(quick).clamp(-12) / 4, kinds, asked, 4 * rises - 3]
        cells = self.describe(torch.cat(own, 2))

        offsets = (feet[:, None] - feet[:, :, None]) / sizes[..., None]
        above = (offsets * up[:, :, None]).sum(3, keepdim=True)
        aside = (offsets[..., :1] * up[:, :, None, 1:] - offsets[..., 1:] * up[:, :, None, :1]).abs()
        places = self.place(torch.cat([3 * aside, above, (4 * above).tanh()], 3))
        nearness = (1 - aside / REACH[0]).relu() * (1 - above.abs() / REACH[1]).relu() * (1 - torch.eye(64))[..., None]
        pairs = (self.own(cells)[:, :, None] + self.other(cells)[:, None] + places).relu()
        neighbours = (pairs * self.gate(places).sigmoid() * nearness).sum(2)

        changes, trust_in_sides, trust_in_kinds = self.judge(torch.cat([cells, neighbours], 2)).split([3, 1, 1], 2)
        sides = sides * 2 * trust_in_sides.sigmoid() + 2 * changes
        return (for_each_class(sides) + within_sides(within_sides(scores) * 2 * trust_in_kinds.sigmoid()),)


def with_colours_swapped(features: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    swap = torch.tensor([0, *range(7, COVERED), *range(1, 7)])
    return features[..., [*swap, *(swap + COVERED), *range(2 * COVERED, FEATURES)]], swap[labels]


def report(name: str, logits: Tensor, labels: Tensor) -> None:
    loss = nn.functional.cross_entropy(logits.mT, labels)
    sides, true_sides = by_side(logits.log_softmax(2)).argmax(2), (labels + 5) // 6
    phantoms, missed = ((sides > 0) & (labels == 0)).float().mean(), ((sides == 0) & (labels > 0)).float().mean()
    wrong = (sides != true_sides).float().mean()
    print(
        f"{name}: loss {loss:.4f}; of all squares, side wrong {wrong:.2%}, phantoms {phantoms:.2%}, missed {missed:.2%}"
    )


def train(shards: list[Path], epochs: int) -> OcclusionNet:
    """The first shard is held aside."""
    loaded = [(features, labels.long()) for features, labels in map(load, shards)]
    features, labels = (torch.cat(part) for part in zip(*loaded[1:], strict=True))
    net, steps = OcclusionNet(), epochs * len(labels) // BATCH
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=steps, pct_start=0.1)
    for step in range(steps):
        chosen = torch.randint(len(labels), (BATCH,))
        batch = (features[chosen], labels[chosen])
        inputs, wanted = with_colours_swapped(*batch) if step % 2 else batch
        optimiser.zero_grad()
        nn.functional.cross_entropy(net(inputs)[0].mT, wanted).backward()
        optimiser.step()
        schedule.step()
    with torch.no_grad():
        report("Each square alone", loaded[0][0][..., :COVERED], loaded[0][1])
        report("With the others", net(loaded[0][0])[0], loaded[0][1])
    return net


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shards", type=Path, help="the folder that training.chess.readings filled")
    parser.add_argument("model", type=Path, help="the ONNX file to write")
    parser.add_argument("--epochs", type=int, default=15)
    arguments = parser.parse_args()
    net = train(sorted(arguments.shards.glob("*.npz")), arguments.epochs)
    export(net, torch.ones(1, 3, 64, FEATURES // 3), arguments.model)


if __name__ == "__main__":
    main()
