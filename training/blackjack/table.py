"""What else is on a card table: printed felt, with pictures of cards on it, and chips."""

import cv2
import numpy as np
from numpy.random import Generator

from ..colours import ANY, colour, paint, pick
from ..scrabble.glyphs import any_font, inked
from ..tabletop import backdrop, field

WORDS = [
    "BLACKJACK",
    "PAYS 3 TO 2",
    "INSURANCE",
    "2 TO 1",
    "Dealer must stand on 17",
    "draw to 16",
    "POKER",
    "A K Q J",
    "10",
]
CHIP_SIDE = 96


def felt(rng: Generator, side: int, photos: list[np.ndarray], pips: list[np.ndarray]) -> np.ndarray:
    if rng.random() < 0.5:
        return backdrop(rng, side, photos)
    base = pick(
        rng,
        [
            (3, (0.3, 0.45), (0.4, 1), (0.12, 0.6)),
            (2, (0.55, 0.68), (0.4, 1), (0.15, 0.7)),
            (3, ANY, (0, 0.9), (0.02, 0.4)),
        ],
    )
    cloth = np.full((side, side, 3), 255 * base, np.uint8)
    for _ in range(rng.choice([0, 4, 10])):
        dye = paint(
            255
            * pick(
                rng, [(2, ANY, (0, 0.1), (0.8, 1)), (2, (0.1, 0.16), (0.3, 0.9), (0.7, 1)), (1, ANY, (0, 1), (0, 1))]
            )
        )
        ink, at, reach = np.zeros((side, side), np.uint8), rng.integers(0, side, 2), int(side * rng.uniform(0.04, 0.15))
        match rng.integers(5):
            case 0:
                cv2.circle(ink, at.tolist(), reach * int(rng.choice([1, 6])), (255,), int(rng.choice([1, 2, 4])))
            case 1:
                cv2.rectangle(
                    ink, at.tolist(), (at + reach * np.array([2, 3])).tolist(), (255,), int(rng.choice([1, 3]))
                )
            case kind:
                sign = pips[rng.integers(4)] if kind == 2 else inked(any_font(rng), str(rng.choice(WORDS)))
                turn = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 1.3 * reach / len(sign))
                turn[:, 2] = at - turn[:, :2] @ sign.shape[::-1] / 2
                cv2.warpAffine(sign, turn, (side, side), ink)
        cloth[ink > 127] = dye
    return cloth * (1 + rng.uniform(0, 0.08) * field(rng, side, side // 3, side // 3)) / np.float32(255)


class Print:
    """How a table's maker draws cards on the cloth: outlined, on toned paper, in faded dyes. They are no cards."""

    def __init__(self, rng: Generator) -> None:
        self.paper = pick(rng, [(3, (0.06, 0.16), (0.08, 0.35), (0.7, 1)), (1, ANY, (0, 0.3), (0.55, 1))])
        self.darkest = colour(rng, ANY if rng.random() < 0.5 else (0.55, 0.7), (0, 0.7), (0.1, 0.55))
        self.outline = rng.uniform(0.025, 0.09)  # as a share of the card's width
        self.outline_dye = colour(rng, ANY, (0, 1), (0.05, 0.9)) if rng.random() < 0.35 else None
        self.has_two_lines, self.opacity = rng.random() < 0.4, rng.uniform(0.85, 1)

    def of(self, face: np.ndarray) -> np.ndarray:
        """Both as 8-bit BGRA. The outline lies round the card, and with no dye of its own takes that of the index."""
        pen = max(3, round(self.outline * face.shape[1]))
        padded = np.pad(face, [(pen, pen), (pen, pen), (0, 0)])
        picture, outside = padded[..., :3] / 255, (padded[..., 3] < 128).astype(np.uint8)
        distance = cv2.distanceTransform(outside, cv2.DIST_L2, 3)
        index = picture[2 * pen : len(face) // 4, 2 * pen : pen + face.shape[1] // 5 + 2].reshape(-1, 3)
        picture[distance > 0] = index[index.sum(1).argmin()] if self.outline_dye is None else self.outline_dye
        if self.has_two_lines:
            picture[np.abs(distance - pen / 2) < pen / 6] = 1
        dyed = self.darkest + picture * (self.paper - self.darkest)
        return np.dstack([255 * dyed.clip(0, 1), 255 * self.opacity * (distance <= pen)]).astype(np.uint8)


def chip(rng: Generator) -> np.ndarray:
    """As 8-bit BGRA."""
    centre, radius = (CHIP_SIDE // 2,) * 2, CHIP_SIDE // 2 - 1
    body, stripes = paint(255 * colour(rng, ANY, (0, 1), (0.05, 1))), (240, 240, 240)
    picture, count = np.full((CHIP_SIDE, CHIP_SIDE, 3), body, np.uint8), int(rng.choice([4, 6, 8]))
    for angle in range(0, 360, 360 // count):
        cv2.ellipse(picture, centre, (radius, radius), angle, 0, 130 // count, stripes, 18)
    cv2.circle(picture, centre, int(radius * rng.uniform(0.4, 0.65)), stripes, int(rng.choice([-1, -1, 2])))
    cv2.putText(picture, str(rng.choice([1, 5, 10, 25, 100])), (32, 58), int(rng.integers(5)), 0.8, (20, 20, 20), 2)
    return np.dstack([picture, cv2.circle(np.zeros(picture.shape[:2], np.uint8), centre, radius, (255,), -1)])
