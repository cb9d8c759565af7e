"""Faces of Set cards, in a different edition each time, and things that are not Set cards."""

import itertools
import json
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ..colours import ANY, colour, noise, paint
from ..tabletop import doodles, photo_patch, rounded

PROPERTIES = [
    ["1", "2", "3"],
    ["red", "green", "purple"],
    ["solid", "striped", "open"],
    ["oval", "diamond", "squiggle"],
]
Card = tuple[int, ...]  # an index into each of the properties
DECK: list[Card] = list(itertools.product(range(3), repeat=4))
WIDTH, HEIGHT = 160, 248
# Apps often draw smaller symbols than printers do, with far thicker outlines, which leave an open one only a slit.
# Sizes are shares of a printed symbol's, and pens of half its width. A thicker pen would close a squiggle.
APP_SIZES, APP_PENS = (0.62, 1), (0.2, 0.7)
# Half of an outline that looks the same upside down.
SQUIGGLE = np.array([[-1.08, 0], [-1, -0.95], [-0.74, -1.2], [-0.36, -0.42], [0.3, -1.08], [0.85, -0.72]])


def name(card: Card) -> str:
    return " ".join(values[index] for values, index in zip(PROPERTIES, card, strict=True))


def smoothed(points: np.ndarray) -> np.ndarray:
    for _ in range(3):
        following = np.roll(points, -1, axis=0)
        points = np.stack([0.75 * points + 0.25 * following, 0.25 * points + 0.75 * following], 1).reshape(-1, 2)
    return points / np.abs(points).max(0)


class Edition:
    def __init__(self, rng: Generator, is_app: bool = False) -> None:
        self.rng, speckled = rng, rng.random() < 0.25
        self.paper = 255 * colour(rng, (0.05, 0.7), (0, 0.05), (0.9, 1))
        self.inks = [
            255 * colour(rng, (0.95, 1) if rng.random() < 0.55 else (0, 0.05), (0.7, 1), (0.6, 1)),
            255 * colour(rng, (0.28, 0.46), (0.55, 1), (0.28, 0.78)),
            255 * colour(rng, (0.68, 0.83), (0.4, 0.9), (0.2, 0.66)),
        ]
        length = WIDTH * rng.uniform(0.3, 0.39)
        self.reach = np.array([length, length * rng.uniform(*((0.3, 0.46) if speckled else (0.4, 0.52)))])
        self.spacing = min(self.reach[1] * rng.uniform(2.35, 3.2), 0.46 * HEIGHT - self.reach[1])
        self.pen = rng.choice([1, 2, 3, 4, 5], p=[0.12, 0.3, 0.3, 0.2, 0.08])
        if is_app:
            self.reach *= rng.uniform(*APP_SIZES)
            self.pen = round(self.reach[1] * rng.uniform(*APP_PENS))
            self.spacing = min(self.reach[1] * rng.uniform(2.25, 3) + self.pen, 0.46 * HEIGHT - self.reach[1])
        self.outlines = self.shapes(speckled)
        self.shading = self.speckles() if speckled and rng.random() < 0.85 else self.stripes()

    def shapes(self, speckled: bool) -> list[np.ndarray]:
        angles = np.linspace(0, 2 * np.pi, 40, endpoint=False) + 0.01
        oval, roundness = np.column_stack([np.cos(angles), np.sin(angles)]), self.reach[1] / self.reach[0]
        diamond = np.array([[-1, 0], [0, -1], [1, 0], [0, 1]]) * self.rng.uniform(1, 1.1)
        if speckled:
            diamond = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * self.rng.uniform(0.82, 1)
        if self.rng.random() > (0.85 if speckled else 0.08):
            oval[:, 0] = oval[:, 0] * roundness + np.sign(oval[:, 0]) * (1 - roundness)
        half = SQUIGGLE + self.rng.normal(0, [0.04, 0.1], SQUIGGLE.shape)
        return [oval, diamond, smoothed(np.concatenate([half, -half])) * self.rng.uniform([0.9, 0.9], [1, 1.08])]

    def stripes(self) -> np.ndarray:
        x, y = np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))
        across = [x, y, (x + y) * 0.7][self.rng.choice(3, p=[0.9, 0.05, 0.05])]
        period = self.rng.uniform(4, 7.5) if self.rng.random() < 0.75 else self.rng.uniform(7, 13)
        wave = np.abs(across % period - period / 2)
        return np.clip(0.5 + period * self.rng.uniform(0.07, 0.2) - wave, 0, 1) * self.rng.uniform(0.55, 1)

    def speckles(self) -> np.ndarray:
        grain = int(self.rng.integers(50, 130))
        return np.clip(3 * (noise(self.rng, HEIGHT, grain, grain)[:, :WIDTH] - self.rng.uniform(0, 0.7)), 0, 1)

    def face(self, card: Card) -> np.ndarray:
        number, ink, fill, shape = card
        centres = [[WIDTH / 2, HEIGHT / 2 + self.spacing * (index - number / 2)] for index in range(number + 1)]
        outlines = [(16 * (centre + self.outlines[shape] * self.reach)).astype(np.int32) for centre in centres]
        inside = np.zeros((HEIGHT, WIDTH), np.uint8)
        cv2.fillPoly(inside, outlines, (255,), cv2.LINE_AA, 4)
        inked = (inside * (1, self.shading, 0)[fill]).astype(np.uint8)
        cv2.polylines(inked, outlines, True, (255,), int(self.pen), cv2.LINE_AA, 4)
        shades = np.linspace(self.paper, self.inks[ink] * self.rng.uniform(0.92, 1), 256).astype(np.uint8)
        return rounded(shades[inked], 10)


def inked_points(card: Card) -> np.ndarray:
    """Points on a card's symbols, from -0.5 to 0.5 along each side."""
    rows = [0.28 * (index - card[0] / 2) + step for index in range(card[0] + 1) for step in (-0.07, 0, 0.07)]
    return np.array([[x, y] for x in (-0.3, -0.15, 0, 0.15, 0.3) for y in rows])


def photographed_faces(folders: list[Path]) -> dict[Card, list[np.ndarray]]:
    """The pictures of single upright cards that each folder's labels.jsonl marks with `crop`."""
    faces: dict[Card, list[np.ndarray]] = {}
    cards = {name(card): card for card in DECK}
    for folder in folders:
        labels = [json.loads(line) for line in (folder / "labels.jsonl").read_text("utf-8-sig").splitlines() if line]
        for label in filter(lambda label: label.get("crop"), labels):
            photo = np.asarray(cv2.imread(str(folder / label["image"])))
            whitened = photo * (235 / np.percentile(photo, 75, axis=(0, 1)))
            faces.setdefault(cards[label["cards"][0]], []).append(rounded(whitened.clip(0, 255).astype(np.uint8), 6))
    return faces


def playing_card(rng: Generator, face: np.ndarray) -> None:
    ink, radius = paint(255 * colour(rng, (0, 0.02), (0.8, 1), (0.8, 1) if rng.random() < 0.6 else (0, 0.2))), 15
    columns = [[80], [48, 112]][rng.integers(2)]
    for x, y in itertools.product(columns, np.linspace(50, 198, rng.integers(2, 5)).astype(int)):
        pip = np.array([[-1, 0], [0, -1.3], [1, 0], [0, 1.3]]) * radius + [x, y]
        cv2.fillPoly(face, [pip.astype(np.int32)], ink, cv2.LINE_AA)
    for x, y in [(6, 30), (136, 238)]:
        cv2.putText(face, str(rng.integers(2, 10)), (x, y), 2, 0.9, ink, 2)


def card_back(rng: Generator, edition: Edition) -> np.ndarray:
    face = np.full((WIDTH, HEIGHT, 3), edition.paper, np.uint8)
    rim, hue = int(rng.choice([0, 0, 8])), (0.7, 0.85) if rng.random() < 0.75 else ANY
    face[rim : WIDTH - rim, rim : HEIGHT - rim] = 255 * colour(rng, hue, (0.4, 0.9), (0.25, 0.8))
    for index, letter in enumerate("SET"):
        x, ink = 44 + 56 * index, paint(edition.inks[rng.integers(3)])
        cv2.rectangle(face, (x, 42), (x + 48, 118), paint(edition.paper), int(rng.choice([-1, -1, 2])))
        cv2.putText(face, letter, (x + 6, 100), int(rng.choice([0, 2, 3])), 1.8, ink, int(rng.integers(2, 7)))
    return rounded(np.rot90(face), 10)


def not_a_card(rng: Generator, edition: Edition, photos: list[np.ndarray]) -> np.ndarray:
    """A card's back, the box, a sheet of paper or a piece of another game."""
    kind = rng.choice(["back", "paper", "playing card", "picture", "print"], p=[0.35, 0.15, 0.1, 0.2, 0.2])
    if kind == "back":
        return card_back(rng, edition)
    face: np.ndarray = np.full((HEIGHT, WIDTH, 3), edition.paper, np.uint8)
    if kind == "playing card":
        playing_card(rng, face)
    elif kind == "picture" and photos:
        face = cv2.convertScaleAbs(photo_patch(rng, photos, HEIGHT)[:, :WIDTH], alpha=220)
    else:
        face[:] = edition.paper if kind == "paper" or rng.random() < 0.4 else 255 * rng.random(3)
        doodles(rng, face, int(rng.integers(0, 4) if kind == "paper" else rng.integers(4, 25)))
    return rounded(face, int(rng.choice([1, 10])))
