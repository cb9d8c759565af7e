"""Writes samples of training crops, for the Rust test that the product cuts the same ones."""

import json
import sys
from pathlib import Path

import numpy as np

from .geometry import PIECE, SQUARE, TALL_PIECE, square_crops

VIEWS = [
    [[40, 430], [610, 445], [470, 290], [190, 285]],
    [[900, 130], [180, 90], [130, 700], [930, 720]],
    [[500, 700], [930, 380], [520, 190], [90, 390]],
]


def pattern() -> np.ndarray:
    """The test makes this picture too."""
    y, x = np.mgrid[:768, :1024]
    waves = np.stack([x, y, x + y], axis=2) * 2 % 400
    return np.abs(waves - 200).astype(np.uint8)


def main() -> None:
    views = []
    for corners in VIEWS:
        crops = [square_crops(framing, pattern(), np.array(corners, float)) for framing in (SQUARE, PIECE, TALL_PIECE)]
        views.append({"corners": corners, "bgr": [some[::9, 5:80:34, 4::39].ravel().tolist() for some in crops]})
    Path(sys.argv[1]).write_text(json.dumps(views, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
