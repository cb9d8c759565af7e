"""Makes a net's training examples, from renders and from labelled photos."""

import argparse
from multiprocessing import Pool
from pathlib import Path

import cv2
import numpy as np

from ..shards import make_shard, save, shard_numbers
from .meshes import load_family
from .photo_crops import photo_examples
from .photos import read_folder
from .studio import Studio

NETS = ["squares", "pieces"]
# Boards of like pieces teach only the signature, which needs fewer.
RENDERS_TO_A_KIN_BOARD = 2
# The photos of a small set are cut several times, each degraded in another way, to give about this many.
PICTURES_OF_A_SET, MOST_COPIES = 400, 4


def cut_photos(net: str, folder: Path, out: Path) -> None:
    if not (path := out / f"photos-{folder.name}.npz").exists():
        rng, photos = np.random.default_rng(0), read_folder(folder)
        copies = int(np.clip(PICTURES_OF_A_SET / len(photos), 1, MOST_COPIES))
        save(path, [example for photo in photos for example in photo_examples(rng, net, photo, copies)])


def shards_in_order(net: str, boards: int) -> list[tuple[str, int]]:
    """The two kinds take turns, so that training can begin before all are there."""
    renders = [("render", number) for number in shard_numbers(boards)]
    kin = [("kin", number) for number in shard_numbers(boards // RENDERS_TO_A_KIN_BOARD) if net == "pieces"]
    return sorted(renders + kin, key=lambda shard: shard[1] * (RENDERS_TO_A_KIN_BOARD if shard[0] == "kin" else 1))


def work(worker: int, arguments: argparse.Namespace) -> None:
    """Does one worker's part of the photos and of the renders."""
    cv2.setNumThreads(1)
    for folder in arguments.photos[worker :: arguments.workers]:
        cut_photos(arguments.net, folder, arguments.out)
    studio = Studio([load_family(folder) for folder in arguments.meshes], arguments.positions.read_text().split())
    renderers = {"render": studio.pieces if arguments.net == "pieces" else studio.squares, "kin": studio.kin}
    for name, number in shards_in_order(arguments.net, arguments.boards)[worker :: arguments.workers]:
        make_shard(arguments.out, name, number, renderers[name], arguments.seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("net", choices=NETS)
    parser.add_argument("out", type=Path, help="shards already there are kept")
    parser.add_argument("--boards", type=int, required=True)
    parser.add_argument("--positions", type=Path, required=True, help="the list that training.chess.positions wrote")
    parser.add_argument("--meshes", type=Path, nargs="*", default=[], help="folders of one piece family each")
    parser.add_argument("--photos", type=Path, nargs="*", default=[], help="folders of labelled photos")
    parser.add_argument("--seed", type=int, default=1, help="a new one gives boards that the net has not seen")
    parser.add_argument("--workers", type=int, default=1, help="processes to use; the examples are the same")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    with Pool(arguments.workers) as workers:
        workers.starmap(work, [(worker, arguments) for worker in range(arguments.workers)], chunksize=1)


if __name__ == "__main__":
    main()
