"""Renders a board whose blanks bear logos and small print. The folder gets picture.jpg, and its rows in truth.json."""

import argparse
import json
from pathlib import Path

import cv2
import numpy as np

from .geometry import SIDE
from .video import Table, word

# More blanks than a bag holds, so that one picture shows several kinds of print.
PLAYS = {"8D": "W?TCH", "F5": "T?S.ED", "H8": ".O?ND", "12C": "R?MIN.E?", "5C": "K?T.Y"}
TILES = {square: letter for heading, letters in PLAYS.items() for square, letter in word(heading, letters).items()}
ROWS = ["".join(TILES.get((column, row), ".") for column in range(SIDE)) for row in range(SIDE)]


def photo(seed: int) -> np.ndarray:
    table = Table(seed)
    table.edition.tiles.has_printed_blanks = True
    table.laid = {square: table.edition.lay(letter, *square) for square, letter in TILES.items()}
    table.redraw()
    return table.still


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, required=True)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(arguments.folder / "picture.jpg"), photo(arguments.seed), [cv2.IMWRITE_JPEG_QUALITY, 75])
    (arguments.folder / "truth.json").write_text(json.dumps({"rows": ROWS}, indent=1) + "\n")


if __name__ == "__main__":
    main()
