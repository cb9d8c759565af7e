"""Films a short game of Scrabble: a slow word, a blank, a word challenged off, a spin of the board and a bingo."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from ..film import FRAME_RATE, film
from ..tabletop import Hand, Scene, backdrop, field
from .boards import MARGIN, Edition, Laid
from .geometry import SIDE
from .scenes import HAND, on_table, shifted, viewpoint

SIZE = (1280, 720)
PIXELS = 44
MIDDLE = np.full(2, SIDE / 2)


class Table:
    def __init__(self, seed: int) -> None:
        self.rng = rng = np.random.default_rng(seed)
        self.edition, self.hands = Edition(rng, PIXELS, ordinary=True), [Hand(rng, HAND), Hand(rng, HAND)]
        self.ground = backdrop(rng, SIZE[0], [])[: SIZE[1]]
        self.light = (0.88 * np.exp(0.06 * field(rng, SIZE[0], 3, 3)[: SIZE[1]])).astype(np.float32)
        self.tilt, self.azimuth, self.player = np.radians(rng.uniform(15, 40)), rng.normal(0, 0.08), 0
        self.laid: dict[tuple[int, int], Laid] = {}
        self.redraw()

    def redraw(self) -> None:
        view, eye = viewpoint(SIZE[0], 37, MIDDLE, self.tilt, 30, self.azimuth, 0)
        self.view = shifted(0, (SIZE[1] - SIZE[0]) / 2 - 25) @ view
        flat = self.edition.drawn(list(self.laid.values()), eye, np.full(2, -MARGIN), SIDE + 2 * MARGIN)
        self.picture = on_table(flat, PIXELS, self.view, self.ground, np.full(4, 0.9))
        self.still = self.exposed(self.picture)

    def exposed(self, albedo: np.ndarray) -> np.ndarray:
        return cv2.GaussianBlur(cv2.convertScaleAbs(albedo * self.light, alpha=255), (0, 0), 0.7)

    def rest(self, seconds: float) -> Iterator[np.ndarray]:
        for _ in range(round(seconds * FRAME_RATE)):
            yield self.still

    def move_hand(self, start: np.ndarray, end: np.ndarray, seconds: float) -> Iterator[np.ndarray]:
        for share in np.linspace(0, 1, round(seconds * FRAME_RATE)):
            scene = Scene(self.picture, self.view, 0.3, np.array([1.5, 1.0]))
            scene.reach(self.hands[self.player], start + (end - start) * share, self.bearing())
            yield self.exposed(scene.picture)

    def bearing(self) -> float:
        return float([0.5, 2.8][self.player] - self.azimuth)

    def touch(self, changes: dict[tuple[int, int], str]) -> Iterator[np.ndarray]:
        """One reach of the hand, which lays a tile on each square, or lifts it where the letter is empty."""
        tip = away = MIDDLE + 17 * np.array([np.cos(self.bearing()), np.sin(self.bearing())])
        for square, letter in changes.items():
            target = np.array(square) + 0.5 - (away - MIDDLE) / 12
            yield from self.move_hand(tip, target, 0.5 if tip is away else 0.3)
            self.laid.pop(square, None)
            self.laid |= {square: self.edition.lay("?" if letter.islower() else letter, *square)} if letter else {}
            self.redraw()
            tip = target
        yield from self.move_hand(tip, away, 0.45)

    def spin(self, angle: float, seconds: float) -> Iterator[np.ndarray]:
        start = self.azimuth
        for share in np.linspace(0, 1, round(seconds * FRAME_RATE)):
            self.azimuth = start + angle * (1 - np.cos(np.pi * share)) / 2
            self.redraw()
            yield self.still


def word(heading: str, letters: str) -> dict[tuple[int, int], str]:
    is_across = heading[0].isdigit()
    column, row = ord(heading.strip("0123456789")) - ord("A"), int(heading.strip("ABCDEFGHIJKLMNO")) - 1
    places = ((column + step * is_across, row + step * (not is_across)) for step in range(len(letters)))
    return {place: letter for place, letter in zip(places, letters, strict=True) if letter != "."}


def game(table: Table) -> Iterator[np.ndarray]:
    def turn(*reaches: dict[tuple[int, int], str], rest: float = 3.2) -> Iterator[np.ndarray]:
        for reach in reaches:
            yield from table.touch(reach)
            yield from table.rest(rest)
        table.player = 1 - table.player

    yield from table.rest(1)
    yield from turn(word("8D", "WATCH"))
    yield from turn(word("F5", "TAS.E"), word("F10", "D"), rest=3.6)
    yield from turn(phony := word("H7", "Z.EQ"), rest=7)
    yield from table.touch(dict.fromkeys(phony, ""))
    yield from table.rest(3)
    yield from turn(word("H8", ".OuND"))
    yield from table.spin(np.pi / 2, 2.5)
    yield from table.rest(1)
    yield from turn(word("12C", "REMIN.ER"))
    yield from turn(word("5C", "KIT.Y"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, required=True)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    film(game(Table(arguments.seed)), SIZE, arguments.out, 27)


if __name__ == "__main__":
    main()
