"""What a real table adds to a picture of a board: things around it, and light thrown back by it."""

import chess
import cv2
import numpy as np
from numpy.random import Generator

from ..colours import ANY, colour, noise
from .arms import Arm, Limb
from .scene import Camera, Standing, direction
from .surfaces import MARGIN, TEXELS

CENTRE = np.array([4.0, 4.0, 0.0])
# From the centre, in squares. Nothing nearer than this stands clear of the board's corners.
CLEAR_OF_THE_BOARD = 6.6


def clutter(rng: Generator, camera: Camera) -> list[Limb]:
    """Cups, pens and resting arms. They lie beyond the board, where a low camera sees them behind the pieces."""
    ahead = CENTRE - camera.eye
    limbs = []
    for _ in range(rng.integers(3, 10)):
        bearing = np.degrees(np.arctan2(ahead[1], ahead[0])) + rng.uniform(-60, 60)
        spot = CENTRE + direction(bearing, 0) * (CLEAR_OF_THE_BOARD + rng.uniform(0, 3))
        shade, radius, kind = colour(rng, ANY, (0, rng.random()), (0.05, 1)), rng.uniform(0.15, 0.9), rng.random()
        if kind < 0.45:
            limbs.append(Limb(spot, spot + np.array([0, 0, rng.uniform(0.3, 3)]), radius, shade))
        elif kind < 0.8:
            along = direction(bearing + rng.uniform(-90, 90), 0) * rng.uniform(1, 4)
            limbs.append(Limb(spot, spot + along, radius, shade))
        else:
            limbs += Arm(rng).limbs(spot, spot + direction(bearing + rng.uniform(-70, 70), 0))
    return limbs


def lined_up(rng: Generator) -> list[Standing]:
    """Captured pieces in a row close beside the board, which are easily taken for pieces on its edge."""
    outward = 90 * int(rng.integers(4))
    row = CENTRE + direction(outward, 0) * rng.uniform(4.6, 5.4)
    places = rng.permutation(np.arange(-4, 4, 0.8))[: rng.integers(3, 10)]
    return [
        Standing(
            chess.Piece(int(rng.choice([1, 1, 1, 2, 3, 4, 5])), bool(rng.random() < 0.5)),
            row + direction(outward + 90, 0) * place + direction(outward, 0) * rng.uniform(0, 0.4),
            rng.uniform(0, 2 * np.pi),
        )
        for place in places
    ]


def patterned(rng: Generator, ground: np.ndarray) -> np.ndarray:
    """Blots and stripes of many sizes on the table, beyond the widest rim that a board has."""
    size, table = len(ground), ground.copy()
    for _ in range(rng.integers(1, 4)):
        across, down = (4 * 30 ** rng.random(2)).astype(int).tolist()
        blots = (noise(rng, size, across, down) > rng.uniform(0, 1.2)).astype(np.uint8)
        ink = np.full_like(ground, 255 * colour(rng, ANY, (0, rng.random()), (0.05, 1)))
        strength = rng.uniform(0.2, 1)
        cv2.copyTo(cv2.addWeighted(ink, strength, table, 1 - strength, 0), blots, table)
    board = slice((MARGIN - 1) * TEXELS, (MARGIN + 9) * TEXELS)
    table[board, board] = ground[board, board]
    return table


def glaring(rng: Generator, ground: np.ndarray) -> np.ndarray:
    """A window or lamp mirrored in varnish, which washes out some squares and not the pieces on them."""
    size = len(ground)
    patch = np.zeros((size // 8, size // 8), np.float32)
    for _ in range(rng.integers(1, 4)):
        box = (rng.uniform(0.25, 0.75, 2) * len(patch)).tolist(), (rng.uniform(0.03, 0.3, 2) * len(patch)).tolist()
        corners = cv2.boxPoints((*box, rng.uniform(0, 180)))
        cv2.fillConvexPoly(patch, corners.astype(np.int32), (rng.uniform(0.35, 0.95),))
    soft = cv2.resize(cv2.GaussianBlur(patch, (0, 0), 0.4 * 12 ** rng.random()), (size, size))
    strength = np.clip(soft * (1 + rng.uniform(0, 0.15) * noise(rng, size, 150, 150)), 0, 1)
    return (ground + strength[..., None] * (255 - ground)).astype(np.uint8)
