"""Upright crops of cards. Twin of src/games/set/see/read.rs."""

import cv2
import numpy as np

from ..tabletop import UNIT_SQUARE, between

CROP = (96, 128)
CARD_IN_CROP = (76, 112)
CROP_CORNERS = UNIT_SQUARE * CARD_IN_CROP + np.array(CROP) / 2 - 0.5
WHITE = 200
# The finder's input when it is exported, and the pixels to each cell of its output.
FINDER_INPUT, CELL = (512, 384), 8
MOST_CARDS = 24


def whitened(picture: np.ndarray, white: np.ndarray) -> np.ndarray:
    return np.minimum(picture * (WHITE / np.maximum(white, max(12, white.max() / 4))), 255).astype(np.uint8)


def cut(picture: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """Colours are taken against the card's own white."""
    level = int(max(0, np.log2(np.linalg.norm(corners[1] - corners[0]) / CARD_IN_CROP[0] + 1e-9)))
    for _ in range(level):
        picture = cv2.pyrDown(picture)
    crop = cv2.warpPerspective(picture, between(corners / 2**level, CROP_CORNERS), CROP)
    return whitened(crop, np.percentile(crop[16:-16:2, 16:-16:2], 80, axis=(0, 1)))
