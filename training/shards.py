"""Training examples on disk, in files that appear whole or not at all."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.random import Generator

Examples = tuple[np.ndarray, np.ndarray]  # pictures and their labels
SCENES_PER_SHARD = 200


def save(path: Path, examples: list[Examples]) -> None:
    if examples:
        with (partial := path.with_suffix(".partial")).open("wb") as file:
            pictures, labels = (np.concatenate(part) for part in zip(*examples, strict=True))
            np.savez(file, crops=pictures, labels=labels)
        partial.rename(path)
        print(path, len(labels), flush=True)


def shard_numbers(scenes: int) -> range:
    """At least two, as the first is held aside."""
    return range(max(2, scenes // SCENES_PER_SHARD))


def make_shard(folder: Path, name: str, number: int, render: Callable[[Generator], Examples], seed: int) -> None:
    """A shard that is already there is kept, so an interrupted run resumes."""
    if not (path := folder / f"{name}-{number:03}.npz").exists():
        rng = np.random.default_rng([seed, number, *name.encode()])
        save(path, [render(rng) for _ in range(SCENES_PER_SHARD)])


def fill(folder: Path, scenes: int, render: Callable[[Generator], Examples], name: str = "render") -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number in shard_numbers(scenes):
        make_shard(folder, name, number, render, seed=1)
