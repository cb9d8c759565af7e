"""A random set of tiles."""

import cv2
import numpy as np
from numpy.random import Generator

from ..colours import ANY, LUMA, WOOD_HUE, colour, noise, pick
from .glyphs import any_font, has, inked, write
from .logos import makers_mark

PLAIN = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
MARKED = "ÄÖÜ" * 4 + "ĄĆĘŁŃÓŚŹŻ" * 3 + "ÑÅÆØÁÉÍÚÝČĚŘŠŽÂÊÎÀÈĂĞÇŞİÕ"
# Of the sets. Tournament tiles bear their maker's name or logo on the blanks.
PRINTED_BLANK_SHARE = 0.3
ENGLISH_VALUES = [1, 3, 3, 2, 1, 4, 2, 4, 1, 8, 5, 1, 3, 1, 1, 3, 10, 1, 1, 1, 1, 4, 4, 8, 4, 10]


def blended(under: np.ndarray, over: np.ndarray, mask: np.ndarray) -> np.ndarray:
    return under + mask[..., None] * (over.astype(np.float32) - under)


def nudged(mask: np.ndarray, by: np.ndarray) -> np.ndarray:
    return cv2.warpAffine(mask, np.column_stack([np.eye(2), by]), mask.shape[::-1])


class Tiles:
    """Faces are `pixels` wide, with values from 0 to 1. `light` is the way that shadows fall."""

    def __init__(self, rng: Generator, pixels: int, light: np.ndarray, ordinary: bool = False) -> None:
        self.rng, self.pixels, self.light = rng, pixels, light
        self.size = rng.uniform(0.84, 0.99) * np.exp(rng.normal(0, 0.015, 2))
        self.height = rng.choice([rng.uniform(0.15, 0.26), rng.uniform(0.06, 0.42)])
        kind = rng.choice(
            ["wood", "cream", "pastel", "dark"], p=[0.5, 0.5, 0, 0] if ordinary else [0.4, 0.3, 0.12, 0.18]
        )
        self.base = {
            "wood": pick(rng, [(4, (0.06, 0.12), (0.15, 0.55), (0.65, 0.95)), (1, WOOD_HUE, (0.4, 0.8), (0.45, 0.7))]),
            "cream": colour(rng, (0.05, 0.17), (0, 0.35), (0.85, 1)),
            "pastel": colour(rng, ANY, (0.1, 0.8), (0.75, 1)),
            "dark": pick(rng, [(1, (0, 0.07), (0.5, 0.8), (0.25, 0.55)), (1, ANY, (0, 1), (0.05, 0.6))]),
        }[kind]
        dark_ink = pick(rng, [(5, ANY, (0, 0.4), (0.02, 0.2)), (1, ANY, (0.5, 1), (0.15, 0.45))])
        self.ink = colour(rng, (0.08, 0.16), (0, 0.55), (0.8, 1)) if kind == "dark" else dark_ink
        self.ink = self.ink if abs((self.ink - self.base) @ LUMA) > 0.25 else np.full(3, float(kind == "dark"))
        self.is_wood = kind == "wood" or (kind == "dark" and rng.random() < 0.4)
        self.grain = (
            rng.uniform(0.01, 0.09) * self.is_wood * (noise(rng, 3 * pixels, 4, 50) + noise(rng, 3 * pixels, 5, 9))
        )
        self.variety = rng.uniform(0.02, 0.11) if self.is_wood else rng.uniform(0, 0.025)
        self.font, self.stretch = any_font(rng), np.exp(rng.normal(0, 0.1))
        self.capital = rng.choice([rng.uniform(0.42, 0.58), rng.uniform(0.36, 0.7)])
        self.at = np.array([0.47, 0.47]) + rng.normal(0, 0.025, 2)
        self.weight = rng.choice([-1, 0, 1, 2], p=[0.12, 0.6, 0.2, 0.08])
        self.value_at = np.array([0.83, 0.81]) + rng.normal(0, 0.025, 2)
        if not ordinary and rng.random() < 0.05:
            self.value_at[1] = 0.2
        self.value_height = rng.uniform(0.13, 0.24) * (ordinary or rng.random() < 0.94)
        values = ENGLISH_VALUES if ordinary or rng.random() < 0.5 else rng.choice([*ENGLISH_VALUES, 6, 7, 9], 26)
        self.values = dict(zip(PLAIN, values, strict=True))
        self.blank_style = rng.choice(6, p=[0.62, 0.07, 0.09, 0.08, 0.07, 0.07])
        self.has_printed_blanks = not ordinary and rng.random() < PRINTED_BLANK_SHARE
        self.emboss, self.dimpled = rng.uniform(0, 0.5) * (rng.random() < 0.5), rng.random() < 0.05
        self.outline, self.shading = self.shaped()
        self.side = rng.uniform(0.5, 0.95)

    def shaped(self) -> tuple[np.ndarray, np.ndarray]:
        """The top's alpha, and the light on its bevel."""
        rng, steps = self.rng, np.abs((np.arange(self.pixels, dtype=np.float32) + 0.5) / self.pixels - 0.5)
        radius, bevel = rng.uniform(0.02, 0.15), rng.uniform(0.03, 0.12)
        beyond = np.maximum(steps - (0.5 - radius), 0)
        depth = radius - np.hypot(beyond, beyond[:, None])
        depth = np.where(depth >= radius, 0.5 - np.maximum(steps, steps[:, None]), depth)
        down, across = np.gradient(np.minimum(depth, bevel) * self.pixels)
        shading = 1 + rng.uniform(0, 0.25) * (across * self.light[0] + down * self.light[1])
        shading -= rng.uniform(0, 0.35) * np.clip(1 - depth / bevel, 0, 1) ** 2
        shading -= (rng.random() < 0.06) * 0.5 * (np.abs(depth - 0.08) < 0.02)
        return np.clip(depth * self.pixels + 0.5, 0, 1).astype(np.float32), shading.astype(np.float32)

    def any_letter(self) -> str:
        pool = MARKED if self.rng.random() < 0.2 else PLAIN + "AEIIOOLNSZCU"
        letter = pool[self.rng.integers(len(pool))]
        return letter if has(self.font, letter) else self.any_letter()

    def lettering(self, letter: str) -> np.ndarray:
        rng, mask = self.rng, np.zeros((self.pixels, self.pixels), np.float32)
        ink = inked(self.font, letter)
        if self.weight:
            ink = (cv2.dilate if self.weight > 0 else cv2.erode)(ink, np.ones((abs(self.weight) + 1,) * 2, np.uint8))
        # A marked letter is often set smaller, to leave room.
        room = 1 if letter in PLAIN else min(rng.uniform(0.85, 1), 0.58 / self.capital)
        stretch = min(self.stretch, 0.72 * len(ink) / 2 / (self.capital * ink.shape[1]))
        write(mask, ink, tuple(self.at + rng.normal(0, 0.012, 2)), self.capital * room, stretch)
        if self.value_height:
            value = str(self.values.get(letter) or rng.integers(2, 10))
            at = (self.value_at[0] - 0.05 * (len(value) - 1), self.value_at[1])
            write(mask, inked(self.font, value), at, self.value_height, self.stretch * 0.9)
        return mask

    def blank(self) -> np.ndarray:
        if self.has_printed_blanks:
            return cv2.resize(makers_mark(self.rng), (self.pixels,) * 2, interpolation=cv2.INTER_AREA)
        rng, mask = self.rng, np.zeros((96, 96), np.uint8)
        reach, pen = int(rng.integers(12, 32)), int(rng.integers(2, 6))
        if self.blank_style == 1:
            cv2.circle(mask, (48, 48), int(rng.integers(3, 10)), (255,), -1)
        elif self.blank_style == 2:
            cv2.rectangle(mask, (48 - reach, 48 - reach), (48 + reach, 48 + reach), (255,), int(rng.choice([pen, -1])))
        elif self.blank_style == 3:
            cv2.drawMarker(
                mask, (48, 48), (255,), int(rng.choice([cv2.MARKER_STAR, cv2.MARKER_DIAMOND])), 2 * reach, pen
            )
        elif self.blank_style == 4:
            cv2.ellipse(mask, (48, 52), (reach // 2 + 8, reach // 2 + 5), 0, 10, 170, (255,), pen)
            for x in (36, 60):
                cv2.circle(mask, (x, 42), pen, (255,), -1)
            cv2.polylines(mask, [rng.integers([14, 10], [82, 36], (int(rng.integers(2, 8)), 2))], True, (255,), pen)
            cv2.circle(mask, (48, 50), int(rng.choice([2, 34])), (255,), pen)
        elif self.blank_style == 5:
            cv2.polylines(mask, [rng.integers(48 - reach, 48 + reach, (14, 2))], False, (255,), pen)
        return cv2.resize(mask, (self.pixels,) * 2, interpolation=cv2.INTER_AREA) / np.float32(255)

    def face(self, letter: str) -> np.ndarray:
        """BGRA. A question mark is a blank."""
        rng, pixels = self.rng, self.pixels
        left, top = rng.integers(0, 2 * pixels, 2)
        patch = self.grain[top : top + pixels, left : left + pixels]
        grain = np.rot90(patch, int(rng.integers(2))) * rng.uniform(0.3, 1.5)
        base = self.base ** np.exp(rng.normal(0, 2 * self.variety)) * np.exp(rng.normal(0, self.variety / 2))
        mask = self.blank() if letter == "?" else self.lettering(letter)
        shade = self.shading * (1 + grain) + self.emboss * np.maximum(nudged(mask, pixels / 40 * self.light) - mask, 0)
        if self.dimpled:
            dots = np.zeros_like(mask)
            for x in (0.3, 0.5, 0.7)[: rng.integers(1, 4)]:
                cv2.circle(dots, (int(x * pixels), pixels // 8), pixels // 14, (0.3,), -1)
            shade = shade + dots - nudged(dots, pixels / 25 * self.light)
        face = blended(base.astype(np.float32) * shade[..., None], self.ink, mask * rng.uniform(0.8, 1))
        return np.dstack([face, self.outline]).astype(np.float32)
