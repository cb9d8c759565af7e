"""Draws training batches from a folder of shards, favouring what the net has not yet learnt."""

import os
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# An example is drawn in proportion to its loss and this. It is capped, as the worst cannot be learnt at all.
LEAST_NEED, MOST_NEED = 0.12, 0.7
# Of all memory, for examples. A GPU's share leaves room to train two nets at once.
GPU_MEMORY_SHARE, MEMORY_SHARE = 0.35, 0.75


def load(path: Path) -> tuple[Tensor, Tensor]:
    shard = np.load(path)
    return torch.from_numpy(shard["crops"]), torch.from_numpy(shard["labels"])


def as_input(pictures: Tensor) -> Tensor:
    return pictures.flip(3).permute(0, 3, 1, 2).float()


def bytes_for_examples() -> int:
    if DEVICE == "cuda":
        return int(GPU_MEMORY_SHARE * torch.cuda.get_device_properties().total_memory)
    return int(MEMORY_SHARE * os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))


def is_of_photos(shard: Path) -> bool:
    return shard.name.startswith("photos-")


class Pool:
    """Keeps examples where the net is. When that memory is full, new renders take the place of the oldest."""

    def __init__(self, folder: Path, held_aside: list[Path], photo_share: float) -> None:
        self.folder, self.photo_share = folder, photo_share
        picture, label = (part[0] for part in load(held_aside[0]))
        room = bytes_for_examples() // (picture.nbytes + label.nbytes)
        self.pictures = torch.empty(room, *picture.shape, dtype=picture.dtype, device=DEVICE)
        self.labels = torch.empty(room, *label.shape, dtype=label.dtype, device=DEVICE)
        self.needs = torch.ones(room, device=DEVICE)
        self.rows: dict[Path, range] = {}
        self.next_row = 0
        self.passed = set(held_aside)  # shards that are not to be taken in again
        self.rescan()

    def rescan(self) -> None:
        """Takes in new shards, so that rendering can go on beside training."""
        for path in sorted(set(self.folder.glob("*.npz")) - self.passed, key=lambda path: (is_of_photos(path), path)):
            if path not in self.rows:
                self.take_in(path)
        if not self.rows:
            raise SystemExit(f"{self.folder} has no shards but those held aside: render more")
        self.shares = self.shares_of_rows()
        self.scene_starts: dict[str, Tensor] = {}

    def take_in(self, path: Path) -> None:
        pictures, labels = load(path)
        start = self.next_row if self.next_row + len(labels) <= len(self.labels) else 0
        self.next_row = stop = start + len(labels)
        self.rows = {other: rows for other, rows in self.rows.items() if rows.stop <= start or rows.start >= stop}
        self.rows[path] = range(start, stop)
        self.pictures[start:stop], self.labels[start:stop], self.needs[start:stop] = pictures, labels, 1
        # Photos are few, so they come back after they have made way.
        if not is_of_photos(path):
            self.passed.add(path)

    def shares_of_rows(self) -> Tensor:
        """A set of photos counts by the root of its size, as many photos of one set teach little more than a few."""
        photos = sum(len(rows) ** 0.5 for path, rows in self.rows.items() if is_of_photos(path))
        renders = sum(len(rows) for path, rows in self.rows.items() if not is_of_photos(path))
        shares = torch.zeros(max(rows.stop for rows in self.rows.values()))
        for path, rows in self.rows.items():
            if is_of_photos(path):
                shares[rows.start : rows.stop] = self.photo_share / photos / len(rows) ** 0.5
            else:
                shares[rows.start : rows.stop] = (1 - self.photo_share) / renders
        return shares.to(DEVICE)

    def draw(self, count: int) -> tuple[Tensor, Tensor]:
        self.drawn = torch.multinomial(self.shares * self.needs[: len(self.shares)], count, replacement=True)
        return self.pictures[self.drawn], self.labels[self.drawn]

    def draw_scenes(self, name: str, count: int, length: int) -> Tensor:
        """The rows of some scenes, from the shards of that name, whose scenes all give `length` examples."""
        if name not in self.scene_starts:
            starts = [row for path, rows in self.rows.items() if path.name.startswith(name) for row in rows[::length]]
            self.scene_starts[name] = torch.tensor(starts, device=DEVICE)
        chosen = torch.randint(len(self.scene_starts[name]), (count, 1), device=DEVICE)
        return self.scene_starts[name][chosen] + torch.arange(length, device=DEVICE)

    def note(self, losses: Tensor) -> None:
        """The loss of each example last drawn."""
        self.needs[self.drawn] = (LEAST_NEED + losses.detach().float()).clamp(max=MOST_NEED)
