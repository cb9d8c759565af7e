"""Colours of pieces, and the picture of a board on a table. Colours are BGR from 0 to 1."""

import cv2
import numpy as np
from numpy.random import Generator

from ..colours import ANY, LUMA, WOOD_HUE, colour, noise, paint, pick

TEXELS = 48  # to a square
MARGIN = 4  # squares of table around the board


def piece_colours(rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    while True:
        white = pick(
            rng,
            [
                (4, (0.08, 0.17), (0, 0.3), (0.8, 1)),
                (5, (0.07, 0.14), (0.25, 0.65), (0.65, 0.98)),
                (1, (0.08, 0.2), (0.5, 0.9), (0.75, 1)),
                (0.5, ANY, (0, 0.4), (0.7, 1)),
            ],
        )
        black = pick(
            rng,
            [
                (6, ANY, (0, 0.3), (0.07, 0.28)),
                (4, (0, 0.09), (0.4, 0.85), (0.15, 0.55)),
                (1.5, ANY, (0.4, 0.95), (0.2, 0.65)),
            ],
        )
        if (white - black) @ LUMA > 0.27:
            return white, black


def square_colours(rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    while True:
        light = pick(rng, [(5, ANY, (0, 0.12), (0.7, 1)), (5, (0.07, 0.16), (0.1, 0.55), (0.6, 0.98))])
        dark = pick(
            rng,
            [
                (4, (0.01, 0.11), (0.35, 0.85), (0.2, 0.7)),
                (2, (0.28, 0.5), (0.3, 0.9), (0.25, 0.65)),
                (2, ANY, (0, 0.3), (0.05, 0.3)),
                (2, ANY, (0.2, 0.9), (0.2, 0.8)),
            ],
        )
        if (light - dark) @ LUMA > 0.17:
            return light, dark


def table(rng: Generator, size: int) -> np.ndarray:
    top = pick(rng, [(4, WOOD_HUE, (0.2, 0.7), (0.25, 0.9)), (4, ANY, (0, 0.15), (0.05, 1)), (2, ANY, ANY, (0.1, 0.9))])
    picture = np.empty((size, size, 3), np.float32)
    picture[:] = top
    for _ in range(rng.integers(0, 9)):
        start = rng.integers(0, size, 2)
        end = start + rng.integers(-100, 100, 2)
        cv2.line(picture, start.tolist(), end.tolist(), paint(rng.random(3) * rng.random()), int(rng.integers(2, 70)))
    return picture


def label_edges(picture: np.ndarray, ink: np.ndarray, border: float) -> None:
    text = np.zeros(picture.shape[:2], np.uint8)
    for index in range(8):
        middle = (MARGIN + index + 0.4) * TEXELS
        for edge in ((MARGIN - border / 2) * TEXELS, (MARGIN + 8 + border / 2) * TEXELS):
            cv2.putText(text, "abcdefgh"[index], (int(middle), len(text) - int(edge - 4)), 0, 0.45, (255,))
            cv2.putText(text, str(index + 1), (int(edge - 4), len(text) - int(middle)), 0, 0.45, (255,))
    picture[text[::-1] > 100] = ink


def board_on_table(rng: Generator) -> np.ndarray:
    """Row 0 is on White's side."""
    size = (8 + 2 * MARGIN) * TEXELS
    picture = table(rng, size)
    light, dark = square_colours(rng)

    def frame(width: float, value: np.ndarray, thickness: int = -1) -> None:
        low, high = int((MARGIN - width) * TEXELS), int((MARGIN + 8 + width) * TEXELS)
        cv2.rectangle(picture, (low, low), (high, high), paint(value), thickness)

    border = rng.choice([0, 0.15, 0.35, 0.5, 0.7, 0.9])
    edge = [light, light, dark, dark * 0.6, colour(rng, WOOD_HUE, (0.3, 0.8), (0.1, 0.8))][rng.integers(5)]
    frame(border, edge)
    if border > 0.3 and rng.random() < 0.6:
        label_edges(picture, dark if edge @ LUMA > 0.5 else light, border)
    if rng.random() < 0.4:
        frame(rng.uniform(0.02, 0.12), dark if edge @ LUMA > 0.5 else light, 2)
    grain, patchy, lined = (
        rng.choice([0.003, 0.005, 0.02, 0.04, 0.08]),
        rng.choice([0, 0.02, 0.06]),
        rng.random() < 0.15,
    )
    for square in range(64):
        x, y = (MARGIN + square % 8) * TEXELS, (MARGIN + square // 8) * TEXELS
        value = (light if (square + square // 8) % 2 else dark) * (1 + patchy * rng.standard_normal())
        streaks = noise(rng, TEXELS, *((3, 20) if square % 2 else (16, 4)))
        picture[y : y + TEXELS, x : x + TEXELS] = value * (1 + grain * streaks[..., None])
        if lined:
            cv2.rectangle(picture, (x, y), (x + TEXELS, y + TEXELS), paint(dark * 0.4))
    if rng.random() < 0.3:
        low, high = (MARGIN - border) * TEXELS, (MARGIN + 8 + border) * TEXELS
        cv2.line(picture, (int(low), size // 2), (int(high), size // 2), paint(dark * 0.3), int(rng.integers(1, 3)))
    mottle = 1 + rng.uniform(0, 0.05) * noise(rng, size, int(rng.integers(8, 120)), 120)
    return cv2.convertScaleAbs(picture * mottle[..., None], alpha=255)


def emblem(rng: Generator) -> np.ndarray:
    """A maker's mark to fill a square, as ink from 0 to 1."""
    ink, middle = np.zeros((TEXELS, TEXELS), np.uint8), TEXELS // 2
    reach, thickness = int(rng.integers(9, 21)), int(rng.integers(1, 4))
    for style in rng.integers(4, size=rng.integers(1, 4)):
        if style == 0:
            cv2.circle(ink, (middle, middle), reach, (255,), thickness, cv2.LINE_AA)
        elif style == 1:
            letters = "".join(chr(code) for code in rng.integers(65, 91, rng.integers(1, 4)))
            cv2.putText(ink, letters, (middle - reach, middle + 7), 2, reach / 12 / len(letters), (255,), thickness)
        else:
            points = rng.integers(middle - reach, middle + reach, (int(rng.integers(3, 7)), 2), np.int32)
            cv2.polylines(ink, [points], style == 2, (255,), thickness, cv2.LINE_AA)
            ink = np.maximum(ink, ink[:, ::-1])
            ink = np.maximum(ink, ink.T) if rng.random() < 0.5 else ink
    return ink / 255


def blemished(rng: Generator, ground: np.ndarray) -> np.ndarray:
    """Prints and wear, which are easily taken for pieces. Real boards have fewer."""
    size, squares = len(ground), ground[MARGIN * TEXELS :, MARGIN * TEXELS :][: 8 * TEXELS, : 8 * TEXELS]
    dark, light = np.percentile(squares[::7, ::7], [20, 80], axis=(0, 1))
    ink = np.zeros((size, size))
    if rng.random() < 0.6:
        for x, y in (MARGIN + rng.integers(8, size=(20, 2))) * TEXELS:
            ink[y : y + TEXELS, x : x + TEXELS] = emblem(rng)
    else:
        ink = rng.uniform(0.2, 0.7) * np.clip(noise(rng, size, 30, 30) + noise(rng, size, 250, 150) - 1.3, 0, 1)
    is_light = cv2.cvtColor(ground, cv2.COLOR_BGR2GRAY) > (dark + light) @ LUMA / 2
    contrasting = np.array([light, dark * rng.random()], np.uint8).take(is_light.astype(np.uint8), axis=0)
    return cv2.blendLinear(contrasting, ground, share := ink.astype(np.float32), 1 - share)
