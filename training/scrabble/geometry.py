"""The board and its crops. Twin of src/games/scrabble/see/crop.rs. Lengths are in squares, from the corner of A1."""

import unicodedata

import cv2
import numpy as np

from ..tabletop import mapped

SIDE = 15
CROP, CROP_SPAN = 48, 1.6
USUAL_HEIGHT = 0.2  # of a tile's top above the board
FINDER_INPUT, FINDER_CELL = (384, 384), 2

EMPTY, COVERED, BLANK, LETTERED = range(4)
# A letter is read as a base and a mark, so that languages share what is learnt.
BASES = "ABCDEFGHIJKLMNOPQRSTUVWXYZÆ"
MARKS = " \u0308\u0301\u0328\u0307\u0338\u0303\u030a\u030c\u0302\u0300\u0306\u0327"
STROKED = {"Ł": "L\u0338", "Ø": "O\u0338"}

# 1 and 2 are double and triple letter, 3 and 4 double and triple word, and 5 the star.
QUARTER = ["40010004", "03000200", "00300010", "10030001", "00003000", "02000200", "00100010", "40010005"]
PREMIUMS = np.pad(np.array([[int(kind) for kind in row] for row in QUARTER]), (0, 7), "reflect")


def parts(letter: str) -> tuple[int, int]:
    split = (STROKED.get(letter) or unicodedata.normalize("NFD", letter)).ljust(2)
    return BASES.index(split[0]), MARKS.index(split[1:])


def lifted(points: np.ndarray, eye: np.ndarray, height: float) -> np.ndarray:
    """Where on the board something above it seems to lie, seen from `eye`."""
    return points + (points - eye[:2]) * height / (eye[2] - height)


def eye_of(view: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Where a phone's camera was, given the map from the board to its picture."""
    focal = 0.85 * max(size)
    pose = np.linalg.inv(np.array([[focal, 0, size[0] / 2], [0, focal, size[1] / 2], [0, 0, 1]])) @ view
    across, down, origin = pose.T / np.sqrt(np.linalg.norm(pose[:, :2], axis=0).prod())
    eye = np.linalg.solve(np.column_stack([across, down, np.cross(across, down)]), -origin)
    return np.array([*eye[:2], abs(eye[2])])


def cut(picture: np.ndarray, view: np.ndarray, centre: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """The columns of `axes` are the crop's own right and down on the board."""
    steps = axes * CROP_SPAN / CROP
    to_board = np.vstack([np.column_stack([steps, centre - steps.sum(1) * (CROP - 1) / 2]), [0, 0, 1]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(picture, view @ to_board, (CROP, CROP), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def square_size(view: np.ndarray, at: np.ndarray) -> float:
    steps = mapped(view, at + np.eye(2)) - mapped(view, at)
    return float(np.sqrt(abs(np.linalg.det(steps))))
