"""What makers print on the blanks of tournament tiles, as masks from 0 to 1."""

import string

import cv2
import numpy as np
from numpy.random import Generator

from .glyphs import any_font, fonts, inked, write

PIXELS = 96
MIDDLE = PIXELS // 2
# DejaVu Sans has them all, and none could pass for a letter.
PICTOGRAMS = "☀☁☂☃☄★☆☎☕☘☠☢☣☮☯☸☺☻☼♔♕♘♚♛♜♞♠♣♥♦♨♫♻⚐⚑⚒⚓⚔⚖⚘⚙⚛⚜⚠✂✈✉✌✍✎✤✦✪✯✵✺✾✿❀❁❂❄❈❖❦❧➳"


def small_print(rng: Generator, lines: int, middle: float) -> np.ndarray:
    """No letter is alone, or as large as a tile's."""
    mask, font = np.zeros((PIXELS, PIXELS), np.float32), any_font(rng)
    height, case = rng.uniform(0.08, 0.2), [str.upper, str.upper, str.title, str.lower][rng.integers(4)]
    for line in range(lines):
        word = case("".join(rng.choice(list(string.ascii_lowercase), rng.integers(3, 10))))
        write(mask, inked(font, word), (0.5, middle + 1.5 * height * (line - (lines - 1) / 2)), height)
    return mask


def emblem(rng: Generator, middle: float, size: float) -> np.ndarray:
    """A pictogram, a rosette or a crest. `size` is a share of the tile."""
    mask, kind = (
        np.zeros((PIXELS, PIXELS), np.float32),
        rng.choice(["pictogram", "rosette", "crest"], p=[0.6, 0.2, 0.2]),
    )
    if kind == "pictogram":
        font = next(font for font in fonts()[0] if font.name == "DejaVuSans.ttf")
        write(mask, inked(font, PICTOGRAMS[rng.integers(len(PICTOGRAMS))]), (0.5, middle), size)
        return mask
    if kind == "rosette":
        tips = int(rng.integers(5, 13))
        angles, radii = np.arange(2 * tips) * np.pi / tips, np.tile([1, rng.uniform(0.35, 0.75)], tips)
    else:
        half = rng.uniform(0.45, 1, rng.integers(4, 9))
        radii = np.concatenate([half, half[-2:0:-1]])
        angles = np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    outline = [0.5, middle] + size / 2 * radii[:, None] * np.column_stack([np.sin(angles), -np.cos(angles)])
    cv2.fillPoly(mask, [(PIXELS * outline).astype(np.int32)], (1,))
    return mask


def framed(rng: Generator, mask: np.ndarray) -> np.ndarray:
    """In a ring or a box, or left bare on an inked disc or label."""
    frame, pen = np.zeros_like(mask), int(rng.integers(1, 5)) if rng.random() < 0.6 else cv2.FILLED
    reach = rng.integers([32, 20], 44)
    if rng.random() < 0.55:
        cv2.ellipse(frame, (MIDDLE, MIDDLE), (int(reach[0]), int(rng.choice(reach))), 0, 0, 360, (1,), pen)
    else:
        cv2.rectangle(frame, (MIDDLE - reach).tolist(), (MIDDLE + reach).tolist(), (1,), pen)
    return np.abs(frame - mask)


def makers_mark(rng: Generator) -> np.ndarray:
    kind = rng.choice(["print", "emblem", "both"], p=[0.45, 0.3, 0.25])
    if kind == "print":
        lines = int(rng.integers(1, 4))
        mask = small_print(rng, lines, rng.uniform(0.3, 0.8) if lines == 1 else 0.5)
    elif kind == "emblem":
        mask = emblem(rng, 0.5, rng.uniform(0.35, 0.75))
    else:
        mask = np.maximum(emblem(rng, 0.38, rng.uniform(0.3, 0.55)), small_print(rng, 1, 0.8))
    if kind != "both" and rng.random() < 0.4:
        mask = framed(rng, mask)
    return np.rot90(mask, rng.choice(4, p=[0.7, 0.1, 0.1, 0.1]))
