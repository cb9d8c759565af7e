"""Cuts the nets' examples from labelled photos."""

import cv2
import numpy as np
from numpy.random import Generator

from ..sensor import degrade
from ..shards import Examples
from .geometry import EXAMPLE, SQUARE, cut, square_crops
from .photos import Photo
from .studio import shaken, worth_keeping

# In squares. A piece that stands further than this from a place is on another square.
CLEAR_OF_A_FOOT = 0.65
# In squares: how far to the side of a piece, and up the picture, it is likely to hide a place.
HIDDEN_ASIDE, HIDDEN_BEHIND = 0.25, 1.3


def places_behind(rng: Generator, feet: np.ndarray, squares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Empty places that a piece may hide, and the size of a square at each."""
    aside, behind = rng.normal(0, HIDDEN_ASIDE, len(feet)), rng.uniform(CLEAR_OF_A_FOOT, HIDDEN_BEHIND, len(feet))
    places = feet + np.column_stack([aside, -behind]) * squares[:, None]
    is_clear = np.linalg.norm(places[:, None] - feet, axis=2).min(1) > CLEAR_OF_A_FOOT * squares
    return places[is_clear], squares[is_clear]


def box_examples(rng: Generator, picture: np.ndarray, boxes: np.ndarray, labels: np.ndarray) -> Examples:
    """Without a grid, a square's size follows from the widths of the bases near by."""
    widths, bottoms = boxes[:, 2] - boxes[:, 0], boxes[:, 3]
    bases = widths / np.array([0.56, 0.7, 0.64, 0.64, 0.72, 0.74])[(labels - 1) % 6]
    near = np.exp(-(((bottoms - bottoms[:, None]) / (2 * np.median(bases))) ** 2))
    squares = near @ np.minimum(bases, 1.3 * np.median(bases)) / near.sum(1)
    feet = np.column_stack([boxes[:, 0] + widths / 2, bottoms - 0.25 * squares])
    empty, sizes = places_behind(rng, feet, squares)
    feet, squares = np.concatenate([feet, empty]), np.concatenate([squares, sizes])
    scales = squares * rng.uniform(0.85, 1.05) / EXAMPLE.pixels_per_square
    feet += rng.normal(0, 0.04, feet.shape) * squares[:, None]
    axes = scales[:, None, None] * np.eye(2)
    crops = cut(EXAMPLE, picture, np.concatenate([axes, (feet - axes @ EXAMPLE.foot)[..., None]], axis=2))
    light = np.percentile(crops.reshape(-1, 3)[::7], 85, axis=0)
    balanced = np.minimum(crops * (200 / np.maximum(light, max(16, light.max() / 2))), 255).astype(np.uint8)
    return balanced, np.pad(labels, (0, len(empty)))


def photo_examples(rng: Generator, net: str, photo: Photo, copies: int) -> list[Examples]:
    original = np.asarray(cv2.imread(str(photo.path)))
    scale = min(1, (1400 if net == "pieces" else 800) / max(original.shape))
    original = cv2.resize(original, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    examples = []
    for copy in range(copies):
        picture = degrade(rng, original, 0.5) if copy else original
        if photo.boxes and net == "pieces":
            examples.append(box_examples(rng, picture, np.array(photo.boxes) * scale, photo.labels))
        elif photo.corners is not None:
            corners = shaken(rng, photo.corners * scale)
            worth = worth_keeping(photo.labels, corners, picture.shape[1::-1])
            keep = rng.random(64) < (worth if net == "pieces" else np.where(photo.labels, 1, 0.3))
            crops = square_crops(EXAMPLE if net == "pieces" else SQUARE, picture, corners)
            examples.append((crops[keep], photo.labels[keep]))
    return examples
