"""Renders training examples for the card finder and the card reader."""

import argparse
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ..sensor import degrade
from ..shards import Examples, fill
from ..tabletop import UNIT_SQUARE, Hand, Scene, backdrop, between, camera, lit, load_backdrops, mapped, rectangle
from .cards import DECK, Card, Edition, inked_points, not_a_card, photographed_faces
from .decoys import decoys
from .geometry import CARD_IN_CROP, CROP, CROP_CORNERS, MOST_CARDS, cut, whitened

LENGTH = 1.55  # of a card, in widths
# The shares of a card's symbols in view above which it can be read, and below which it cannot.
READABLE, HIDDEN = 0.65, 0.4
MOST_CROPS_A_SCENE = 5
# The share of editions that an app drew, and the share of those that no camera came between.
APP_SHARE, SCREENSHOT_SHARE = 0.25, 0.3
Place = tuple[np.ndarray, float]  # a centre and an angle


@dataclass
class Seen:
    card: Card | None
    corners: np.ndarray
    shown: float


def layout(rng: Generator, reach: float) -> list[Place]:
    """Places for cards within `reach` of the middle: in rows, scattered, or heaped."""
    if rng.random() < 0.6:
        gaps = rng.choice([0.01, 0.1, 0.25, 0.7]) * rng.uniform(0.5, 1.5, 2)
        counts, untidiness = rng.integers([2, 1], [8, 5]), rng.uniform(0, 0.05 + gaps.min() / 6)
        nodes = np.indices(counts.tolist()).reshape(2, -1).T - (counts - 1) / 2 + rng.uniform(-0.5, 0.5, 2)
        places = [(node * (gaps + np.array([1, LENGTH])), 0.0) for node in nodes if rng.random() < 0.93]
        places = [(at + rng.normal(0, untidiness, 2), rng.normal(0, untidiness)) for at, _ in places]
    else:
        places, apart = [], rng.choice([0.8, 1.3, 1.7])
        for at in rng.uniform(-reach, reach, (rng.integers(1, 30), 2)):
            if all(np.linalg.norm(at - other) > apart for other, _ in places):
                places.append((at, rng.uniform(0, 6.3)))
    near = [place for place in places if np.linalg.norm(place[0]) < 1.5 * reach + 0.7]
    return [near[index] for index in rng.permutation(len(near))[:MOST_CARDS]]


class Studio:
    """Renders a different edition, table, light and view each time."""

    def __init__(self, faces: dict[Card, list[np.ndarray]], backdrops: list[np.ndarray]) -> None:
        self.faces, self.backdrops = faces, backdrops

    def table(self, rng: Generator, side: int, card_width: float) -> tuple[np.ndarray, list[Seen]]:
        reach, tilt = side / card_width / 2, np.radians(rng.choice([20, 40, 62]) * rng.random() ** 0.7)
        azimuth, roll = (
            rng.uniform(0, 6.3) if rng.random() < 0.4 else np.pi / 2 * rng.integers(4) + rng.normal(0, 0.07)
            for _ in "ar"
        )
        view = camera(side, card_width, tilt, rng.uniform(1, 3) * (2 * reach + 5), azimuth, roll)
        ground = backdrop(rng, side, self.backdrops)
        scene = Scene(ground, view, rng.uniform(0.03, 0.45), rng.normal(0, 0.3 + card_width / 80, 2))
        is_app = rng.random() < APP_SHARE
        edition, photographed, things = Edition(rng, is_app), not is_app and rng.random() < 0.3, []

        def lay(card: Card | None, face: np.ndarray, corners: np.ndarray) -> None:
            things.append((card, corners, scene.lay(face, corners)))

        def litter(most: int) -> None:
            for _ in range(rng.integers(most + 1)):
                size = np.exp(rng.normal(0, 0.4, 2)) * [1, LENGTH]
                corners = rectangle(rng.uniform(-reach, reach, 2), (size[0], size[1]), rng.uniform(0, 6.3))
                lay(None, not_a_card(rng, edition, self.backdrops), corners)

        litter(4 if rng.random() < 0.4 else 0)
        length, face_down = LENGTH * rng.uniform(0.92, 1.05), rng.choice([0, 0.1, 0.6], p=[0.55, 0.38, 0.07])
        for centre, angle in layout(rng, reach) if rng.random() < 0.93 else []:
            card, corners = DECK[rng.integers(81)], rectangle(centre, (1, length), angle)
            if rng.random() < face_down:
                lay(None, not_a_card(rng, edition, self.backdrops), corners)
            elif photographed and card in self.faces:
                lay(card, self.faces[card][rng.integers(len(self.faces[card]))], corners)
            else:
                lay(card, edition.face(card), corners)
        litter(2 if rng.random() < 0.1 else 0)
        if rng.random() < 0.12:
            scene.reach(Hand(rng, rng.uniform(1.2, 1.7)), rng.uniform(-reach, reach, 2), rng.uniform(0, 6.3))
        seen = []
        for thing, corners, number in things:
            points = mapped(between(UNIT_SQUARE, corners), inked_points(thing or DECK[-1]))
            seen.append(Seen(thing, mapped(view, corners), scene.shown(number, points)))
        if is_app and rng.random() < SCREENSHOT_SHARE:
            return cv2.convertScaleAbs(scene.picture, alpha=255), seen
        return degrade(rng, lit(rng, scene.picture), 0.45, least_saturation=0.55), seen

    def for_finder(self, rng: Generator) -> Examples:
        """Each row of the label is a card's corners, then 1 if it must be found, or -1 if it may be."""
        picture, seen = self.table(rng, 320, 1.25 * np.exp(rng.triangular(np.log(15), np.log(45), np.log(130))))
        picture = cv2.resize(picture, (256, 256), interpolation=cv2.INTER_AREA)
        picture = whitened(picture, np.percentile(picture[::4, ::4], 97, axis=(0, 1)))
        if rng.random() < 0.15:
            edge = int(rng.integers(100, 256))
            picture[edge:] = 0
            seen = [thing for thing in seen if thing.corners[:, 1].mean() < 1.25 * edge]
        labels = np.zeros((MOST_CARDS, 9), np.float32)
        for row, thing in zip(labels, (thing for thing in seen if thing.card and thing.shown > 0.2), strict=False):
            row[:] = *((thing.corners + 0.5) / 1.25 - 0.5).ravel(), 1 if thing.shown > 0.5 else -1
        return picture[None], labels[None]

    def for_reader(self, rng: Generator) -> Examples:
        """A label is 1 for a card, its four properties, and how far each corner lies from its place in the crop."""
        width = np.exp(rng.triangular(np.log(26), np.log(90), np.log(150)))
        picture, seen = self.table(rng, int(np.clip(3.6 * width, 200, 400)), width)
        near = [thing for thing in seen if thing.shown > READABLE or 0.25 < thing.shown < HIDDEN]
        crops, labels = [], []
        for thing in near[-MOST_CROPS_A_SCENE:]:
            corners = np.roll(thing.corners, int(rng.choice(4, p=[0.47, 0.03, 0.47, 0.03])), axis=0)
            found = roughly(rng, corners)
            offsets = (mapped(between(found, CROP_CORNERS), corners) - CROP_CORNERS) / CARD_IN_CROP
            crops.append(cut(picture, found))
            labels.append([1, *thing.card, *offsets.ravel()] if thing.card and thing.shown > READABLE else [0] * 13)
        stray = rectangle(rng.uniform(0.2, 0.8, 2) * len(picture), (width, width * LENGTH), rng.uniform(0, 6.3))
        stray = stray.mean(0) + (stray - stray.mean(0)) * np.exp(rng.normal(0, 0.3))
        if all(np.linalg.norm(stray.mean(0) - thing.corners.mean(0)) > 0.6 * width for thing in seen if thing.card):
            crops.append(cut(picture, stray))
            labels.append([0] * 13)
        return np.array(crops, np.uint8).reshape(-1, CROP[1], CROP[0], 3), np.array(labels, np.float32).reshape(-1, 13)


def roughly(rng: Generator, corners: np.ndarray) -> np.ndarray:
    """Corners as the finder would give them."""
    spread = rng.choice([0.015, 0.04, 0.07])
    off = UNIT_SQUARE @ (np.eye(2) + rng.normal(0, 1.3 * spread, (2, 2))) + rng.normal(0, [spread, 0.7 * spread])
    return mapped(between(UNIT_SQUARE, corners), off + rng.normal(0, spread / 3, (4, 2)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("net", choices=["set-finder", "set-reader"])
    parser.add_argument("out", type=Path, help="shards already there are kept")
    parser.add_argument("--scenes", type=int, required=True)
    parser.add_argument(
        "--photos", type=Path, nargs="*", default=[], help="folders of labelled pictures of single cards"
    )
    parser.add_argument("--backdrops", type=Path, nargs="*", default=[], help="folders of photos with no Set cards")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    studio = Studio(photographed_faces(arguments.photos), load_backdrops(arguments.backdrops))
    if arguments.net == "set-reader":
        fill(arguments.out, arguments.scenes // 4, lambda rng: decoys(rng, studio.backdrops), "decoy")
    fill(arguments.out, arguments.scenes, studio.for_finder if arguments.net == "set-finder" else studio.for_reader)


if __name__ == "__main__":
    main()
