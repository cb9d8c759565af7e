"""Renders training examples for the corner finder and the corner reader. Each scene serves both."""

import argparse
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ..sensor import degrade, photographed_well
from ..shards import SCENES_PER_SHARD, Examples, save
from ..tabletop import UNIT_SQUARE, Hand, Scene, between, camera, lit, load_backdrops, mapped, rectangle, turned
from .cards import Edition
from .decks import DECK, Card, Deck, load_deck
from .geometry import INDEX, MOST_CORNERS, TILE, Frame, cut, frame_of, halvings, whitened
from .table import Print, chip, felt

LENGTH = 1.4  # of a poker card, in widths. A bridge card's is 1.56.
SIDE, FINDER_SIDE = 416, 224
# The shares of an index in view above which it can be read, and below which it cannot.
READABLE, HIDDEN = 0.78, 0.3
MOST_CROPS_A_SCENE, FALSE_FINDS_A_SCENE, PRINTED_CROPS_A_SCENE = 9, 10, 5
PRINTED_SHARE = 0.5  # of tables that have pictures of cards on their cloth
Place = tuple[np.ndarray, float]  # a centre and an angle


@dataclass
class Corner:
    card: Card | None  # none on a card that lies face down, or is only printed on the table
    frame: Frame
    shown: float
    is_printed: bool


def hand_of(rng: Generator, length: float) -> list[Place]:
    """Cards round the origin: one alone, in a row, cascaded, fanned, or thrown down."""
    count, untidiness = int(rng.choice([1, 2, 2, 3, 3, 4, 5])), rng.choice([0.02, 0.06, 0.15])
    kind = rng.choice(["row", "cascade", "fan", "heap"], p=[0.27, 0.38, 0.2, 0.15])
    if kind == "fan":
        pivot, spread = np.array([-0.2, length * rng.uniform(0.4, 0.9), 0]), rng.uniform(0.17, 0.5)
        return [((pivot - turned(spread * n) @ pivot)[:2], spread * n) for n in range(count)]
    if kind == "heap":
        return [(rng.normal(0, 0.55, 2), rng.uniform(0, 6.3)) for _ in range(count)]
    step = np.array([rng.uniform(1, 1.4), 0] if kind == "row" else [rng.uniform(0.18, 0.75), rng.uniform(-0.6, 0.6)])
    step = step if kind == "row" or rng.random() < 0.8 else np.array([rng.normal(0, 0.15), rng.uniform(0.4, 0.9)])
    return [
        ((n - (count - 1) / 2) * step + rng.normal(0, untidiness / 2, 2), rng.normal(0, untidiness))
        for n in range(count)
    ]


def layout(rng: Generator, reach: float, length: float) -> list[Place]:
    places: list[Place] = []
    middles: list[np.ndarray] = []
    for middle in rng.uniform(-0.8 * reach, 0.8 * reach, (rng.integers(2, 12), 2)):
        if all(np.linalg.norm(middle - other) > 2 for other in middles) and len(places) < MOST_CORNERS // 2 - 4:
            middles.append(middle)
            turn = rng.uniform(0, 6.3) if rng.random() < 0.5 else rng.normal(0, 0.2)
            places += [(middle + turned(turn)[:2, :2] @ at, angle + turn) for at, angle in hand_of(rng, length)]
    return places


class Studio:
    """Renders a different deck, table, light and view each time."""

    def __init__(self, decks: list[Deck], backdrops: list[np.ndarray]) -> None:
        self.decks, self.backdrops = decks, backdrops

    def emblem(self, rng: Generator, scene: Scene, reach: float) -> list[tuple[Card | None, np.ndarray, int]]:
        """Prints a hand on the cloth, from another deck than is played with."""
        edition, style, size = Edition(rng, self.decks), Print(rng), np.exp(rng.uniform(-0.5, 0.4))
        middle, turn = rng.uniform(-0.7 * reach, 0.7 * reach, 2), rng.uniform(0, 6.3)
        margins = 2 * size * style.outline
        laid: list[tuple[Card | None, np.ndarray, int]] = []
        for at, angle in hand_of(rng, LENGTH):
            corners = rectangle(middle + size * turned(turn)[:2, :2] @ at, (size, size * LENGTH), angle + turn)
            outlined = rectangle(corners.mean(0), (size + margins, size * LENGTH + margins), angle + turn)
            laid.append((None, corners, scene.lay(style.of(edition.face(DECK[rng.integers(52)])), outlined)))
        return laid

    def table(self, rng: Generator) -> tuple[np.ndarray, list[Corner]]:
        width = np.exp(rng.triangular(np.log(44), np.log(85), np.log(150)))
        reach, tilt = SIDE / width / 2, np.radians(rng.choice([25, 45, 64]) * rng.random() ** 0.6)
        azimuth = rng.uniform(0, 6.3) if rng.random() < 0.5 else np.pi / 2 * rng.integers(4)
        view = camera(SIDE, width, tilt, rng.uniform(0.8, 3) * (2 * reach + 4), azimuth, rng.normal(0, 0.1))
        edition, length = Edition(rng, self.decks), LENGTH * rng.uniform(0.98, 1.12)
        ground = felt(rng, SIDE, self.backdrops, edition.pips)
        scene = Scene(ground, view, 0, rng.normal(0, 0.4 + width / 100, 2))
        laid = self.emblem(rng, scene, reach) if rng.random() < PRINTED_SHARE else []
        printed, scene.shadow = scene.laid, rng.uniform(0.05, 0.45)
        for at in rng.uniform(-reach, reach, (rng.choice([0, 2, 6]), 2)):
            scene.lay(chip(rng), rectangle(at, (0.62, 0.62), rng.uniform(0, 6.3)))
        emblem = [corners.mean(0) for _, corners, _ in laid]
        for centre, angle in layout(rng, reach, length) if rng.random() < 0.96 else []:
            # Mostly, nobody plays on the emblem.
            if any(np.linalg.norm(centre - other) < 1.1 for other in emblem) and rng.random() < 0.8:
                continue
            card, corners = (
                DECK[rng.integers(52)] if rng.random() < 0.9 else None,
                rectangle(centre, (1, length), angle),
            )
            laid.append((card, corners, scene.lay(edition.face(card) if card else edition.back, corners)))
        if rng.random() < 0.15:
            scene.reach(Hand(rng, rng.uniform(1.1, 1.5)), rng.uniform(-reach, reach, 2), rng.uniform(0, 6.3))
        points = 0.04 + np.indices((4, 7)).reshape(2, -1).T / [3, 6] * (edition.index_end - 0.05) - 0.5
        seen = [
            Corner(
                card,
                frame_of(mapped(view, quad)),
                scene.shown(number, mapped(between(UNIT_SQUARE, quad), points)),
                number <= printed,
            )
            for card, corners, number in laid
            for quad in (corners, np.roll(corners, 2, axis=0))
        ]
        picture = lit(rng, scene.picture)
        return photographed_well(rng, picture) if rng.random() < 0.3 else degrade(rng, picture, 0.45, 0.55), seen


def for_finder(rng: Generator, picture: np.ndarray, seen: list[Corner]) -> Examples:
    """A row of the label is an index's place and its card's two steps, then 1 if it must be found, else -1."""
    small, scale = cv2.resize(picture, (FINDER_SIDE,) * 2, interpolation=cv2.INTER_AREA), FINDER_SIDE / SIDE
    small = whitened(small, np.percentile(small[::3, ::3], 98, axis=(0, 1)))
    edge = int(rng.integers(100, FINDER_SIDE)) if rng.random() < 0.12 else FINDER_SIDE
    small[edge:] = 0
    labels = np.zeros((MOST_CORNERS, 7), np.float32)
    for row, corner in zip(labels, (corner for corner in seen if corner.card and corner.shown > HIDDEN), strict=False):
        place = (corner.frame[0] + INDEX @ corner.frame[1:] + 0.5) * scale - 0.5
        if place[1] < edge:
            row[:] = *place, *(corner.frame[1:] * scale).ravel(), 1 if corner.shown > READABLE else -1
    return small[None], labels[None]


def roughly(rng: Generator, frame: Frame) -> Frame:
    """As the finder would give it: it places the index well, and the card's size less well."""
    spread = rng.choice([0.3, 0.7, 1.3])
    turn = turned(rng.normal(0, 0.08 * spread))[:2, :2] * np.exp(rng.normal(0, 0.09 * spread))
    steps = (np.eye(2) + rng.normal(0, 0.05 * spread, (2, 2))) @ frame[1:] @ turn
    return np.vstack([frame[0] + (INDEX + rng.normal(0, 0.025 * spread, 2)) @ frame[1:] - INDEX @ steps, steps])


def astray(rng: Generator, seen: list[Corner]) -> Frame:
    """A false find: a card's other corner, a pip or a figure at any scale, or anything on the table."""
    if seen and rng.random() < 0.85:
        corner, across, down = seen[rng.integers(len(seen))].frame
        kind = rng.choice(["turned", "beside", "inside", "small"], p=[0.15, 0.1, 0.2, 0.55])
        if kind == "turned":
            return np.array([corner + across, down / LENGTH, -across * LENGTH])
        if kind == "small":
            turn = np.pi / 2 * rng.integers(4) + rng.normal(0, 0.25)
            steps = rng.uniform(0.35, 0.75) * np.array([across, down]) @ turned(turn)[:2, :2]
            return np.vstack([corner + rng.uniform([0.05, 0.05], [0.95, 0.6]) @ [across, down] - INDEX @ steps, steps])
        place = rng.uniform([0.7, 0], [0.85, 0.02]) if kind == "beside" else rng.uniform([0.12, 0], [0.8, 0.7])
        return np.array([corner + place @ [across, down], across, down])
    return frame_of(
        rectangle(rng.uniform(0, SIDE, 2), (width := rng.uniform(40, 130), LENGTH * width), rng.uniform(0, 6.3))
    )


def for_reader(rng: Generator, picture: np.ndarray, seen: list[Corner]) -> Examples:
    """A label is 1 for an index, its rank and suit, and the true frame in shares of the given one, less that one."""
    levels, crops, labels = halvings(picture), [], []
    readable = [corner for corner in seen if corner.card and corner.shown > READABLE]
    for at in rng.permutation(len(readable))[:MOST_CROPS_A_SCENE]:
        true, given = readable[at].frame, roughly(rng, readable[at].frame)
        offsets = (true - given) @ np.linalg.inv(given[1:])
        crops.append(cut(levels, given))
        labels.append([1, *(readable[at].card or ()), *offsets.ravel()])
    printed = [corner.frame for corner in seen if corner.is_printed and corner.shown > READABLE]
    real = [corner for corner in seen if not corner.is_printed]
    unreadable = [corner.frame for corner in real if (corner.shown > 0.5 if not corner.card else corner.shown < HIDDEN)]
    for frame in [
        *unreadable[:1],
        *printed[-PRINTED_CROPS_A_SCENE:],
        *(astray(rng, seen) for _ in range(FALSE_FINDS_A_SCENE)),
    ]:
        others = [
            (corner.frame - frame) @ np.linalg.inv(frame[1:])
            for corner in seen
            if corner.card and corner.shown > HIDDEN
        ]
        is_in_view = np.abs(frame[0] - SIDE / 2).max() < SIDE / 2
        if is_in_view and all(np.abs(other[0]).max() > 0.17 or np.abs(other[1:]).max() > 0.7 for other in others):
            crops.append(cut(levels, roughly(rng, frame)))
            labels.append([0] * 9)
    return np.array(crops, np.uint8).reshape(-1, TILE[1], 2 * TILE[0], 3), np.array(labels, np.float32).reshape(-1, 9)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="gets a folder for each net; shards already there are kept")
    parser.add_argument("--scenes", type=int, required=True)
    parser.add_argument("--decks", type=Path, nargs="+", required=True, help="folders of 52 pictures, or sheets")
    parser.add_argument("--backdrops", type=Path, nargs="*", default=[], help="folders of photos with no playing cards")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    studio = Studio([load_deck(path) for path in arguments.decks], load_backdrops(arguments.backdrops))
    makers = {arguments.out / "blackjack-finder": for_finder, arguments.out / "blackjack-reader": for_reader}
    for shard in range(max(2, arguments.scenes // SCENES_PER_SHARD)):
        rng, name = np.random.default_rng([7, shard]), f"render-{shard:03}.npz"
        if not all((folder / name).exists() for folder in makers):
            scenes = [studio.table(rng) for _ in range(SCENES_PER_SHARD)]
            for folder, make in makers.items():
                folder.mkdir(parents=True, exist_ok=True)
                save(folder / name, [make(rng, *scene) for scene in scenes])


if __name__ == "__main__":
    main()
