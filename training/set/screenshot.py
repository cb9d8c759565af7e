"""Draws a deal as an app does, with thick outlines. The folder gets picture.png, and its cards in truth.json."""

import argparse
import json
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ..tabletop import Scene, rectangle
from .cards import DECK, Card, Edition, name
from .scenes import LENGTH

COLUMNS, ROWS = 4, 3
PIXELS = 110  # across a card
PITCH = np.array([1, LENGTH]) + 0.2
# Most are open, as thick outlines make those the hardest. The rest show that the fills are still told apart.
FILLS = [0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2]


def dealt(rng: Generator) -> list[Card]:
    deck = [DECK[index] for index in rng.permutation(len(DECK))]
    of_fill = [iter([card for card in deck if card[2] == fill]) for fill in range(3)]
    return [next(of_fill[fill]) for fill in rng.permutation(FILLS)]


def screenshot(rng: Generator, cards: list[Card]) -> np.ndarray:
    edition = Edition(rng, is_app=True)
    width, height = (PIXELS * PITCH * [COLUMNS + 1, ROWS + 1]).astype(int)
    ground = np.full((height, width, 3), rng.uniform(0.1, 0.7, 3), np.float32)
    scene = Scene(ground, np.diag([PIXELS, PIXELS, 1.0]), 0, np.zeros(2))
    for card, place in zip(cards, np.ndindex(COLUMNS, ROWS), strict=True):
        scene.lay(edition.face(card), rectangle(PITCH * (np.array(place) + 1), (1, LENGTH), 0))
    return cv2.convertScaleAbs(scene.picture, alpha=255)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, required=True)
    arguments = parser.parse_args()
    rng = np.random.default_rng(arguments.seed)
    cards = dealt(rng)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(arguments.folder / "picture.png"), screenshot(rng, cards), [cv2.IMWRITE_PNG_COMPRESSION, 9])
    (arguments.folder / "truth.json").write_text(json.dumps({"cards": sorted(map(name, cards))}, indent=1) + "\n")


if __name__ == "__main__":
    main()
