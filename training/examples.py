"""Draws training batches from a folder of shards, favouring what the net has not yet learnt."""

import random
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

LEAST_NEED = 0.12


def load(path: Path) -> tuple[Tensor, Tensor]:
    shard = np.load(path)
    return torch.from_numpy(shard["crops"]), torch.from_numpy(shard["labels"])


def as_input(pictures: Tensor) -> Tensor:
    return pictures.flip(3).permute(0, 3, 1, 2).float()


class Pool:
    def __init__(self, folder: Path, held_aside: list[Path], photo_share: float) -> None:
        self.folder, self.held_aside, self.photo_share = folder, held_aside, photo_share
        self.shards: dict[Path, tuple[Tensor, Tensor]] = {}
        self.needs: dict[Path, Tensor] = {}
        self.drawn: list[tuple[Path, int]] = []
        self.rescan()

    def rescan(self) -> None:
        """Takes in new shards, so that rendering can go on beside training."""
        for path in sorted(set(self.folder.glob("*.npz")) - {*self.shards, *self.held_aside}):
            self.shards[path] = load(path)
            self.needs[path] = torch.ones(len(self.shards[path][1]))

    def draw(self, count: int) -> tuple[Tensor, Tensor]:
        paths = list(self.shards)
        sizes = torch.tensor([float(len(self.needs[path])) for path in paths])
        is_photo = torch.tensor([path.name.startswith("photos-") for path in paths])
        # Many photos of one set teach little more than a few.
        photos, renders = sizes.sqrt() * is_photo, sizes * ~is_photo
        shares = torch.lerp(renders / renders.sum().clamp(1), photos / photos.sum().clamp(1), self.photo_share)
        shares *= torch.stack([self.needs[path].mean() for path in paths]).sqrt()
        chosen = [paths[index] for index in torch.multinomial(shares, count, replacement=True)]
        self.drawn = [(path, int(torch.multinomial(self.needs[path], 1))) for path in chosen]
        pictures, labels = ([self.shards[path][part][index] for path, index in self.drawn] for part in (0, 1))
        return torch.stack(pictures), torch.stack(labels)

    def draw_run(self, name: str, length: int) -> tuple[Tensor, Tensor]:
        """One scene's examples, from the shards of that name, whose scenes all give as many."""
        pictures, labels = random.choice([shard for path, shard in self.shards.items() if path.name.startswith(name)])
        start = random.randrange(0, len(labels), length)
        return pictures[start : start + length], labels[start : start + length]

    def note(self, losses: Tensor) -> None:
        """The loss of each example last drawn. It is capped, as the worst cannot be learnt at all."""
        for (path, index), loss in zip(self.drawn, losses.tolist(), strict=True):
            self.needs[path][index] = min(LEAST_NEED + loss, 0.7)
