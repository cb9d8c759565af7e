"""Renders training examples for the grid finder and the tile reader, and cuts more from labelled photos."""

import argparse
import json
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ..sensor import degrade
from ..shards import Examples, fill, save
from ..tabletop import UNIT_SQUARE, Hand, Scene, backdrop, between, camera, lit, load_backdrops, mapped, turned
from .boards import MARGIN, Edition
from .geometry import (
    BLANK,
    COVERED,
    EMPTY,
    LETTERED,
    PREMIUMS,
    SIDE,
    USUAL_HEIGHT,
    cut,
    eye_of,
    lifted,
    parts,
    square_size,
)

FINDER_EXAMPLE = 160
WINDOW = 7  # squares each way in a scene for the reader
HAND = 4  # squares across a palm
KEPT = {".": 0.8, "?": 1, "#": 0.4}  # the share of each kind of square that becomes an example
UNKNOWN = 9  # an offset that is not known


def shifted(x: float, y: float) -> np.ndarray:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])


def viewpoint(
    side: int, scale: float, at: np.ndarray, tilt: float, distance: float, azimuth: float, roll: float
) -> tuple[np.ndarray, np.ndarray]:
    """The map from the board to a square picture with `at` in its middle, and the camera's place."""
    back = distance * np.sin(tilt) * np.array([np.sin(azimuth), np.cos(azimuth)])
    view = camera(side, scale, tilt, distance, azimuth, roll) @ shifted(*-at)
    return view, np.array([*(at + back), distance * np.cos(tilt)])


def any_viewpoint(rng: Generator, side: int, scale: float, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    tilt = np.radians(rng.choice([22, 42, 58]) * rng.random() ** 0.6)
    azimuth, roll = (
        rng.uniform(0, 6.3) if rng.random() < 0.4 else np.pi / 2 * rng.integers(4) + rng.normal(0, 0.06) for _ in "ar"
    )
    return viewpoint(side, scale, at, tilt, rng.uniform(18, 45), azimuth, roll)


def seen(flat: np.ndarray, pixels: int, first: np.ndarray, view: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Puts what `Edition.drawn` gave in perspective."""
    to_board = shifted(*first) @ np.diag([1 / pixels, 1 / pixels, 1]) @ shifted(0.5, 0.5)
    return cv2.warpPerspective(flat, view @ to_board, size, borderMode=cv2.BORDER_REPLICATE)


def on_table(flat: np.ndarray, pixels: int, view: np.ndarray, table: np.ndarray, rims: np.ndarray) -> np.ndarray:
    """`rims` are the widths of the board's margins: left, top, right and bottom."""
    outline = np.array([[-rims[0], -rims[1]], [SIDE + rims[2], -rims[1]], SIDE + rims[2:], [-rims[0], SIDE + rims[3]]])
    mask = np.zeros(table.shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, (16 * mapped(view, outline)).astype(np.int32), (255,), cv2.LINE_AA, 4)
    board = seen(flat, pixels, np.full(2, -MARGIN), view, (table.shape[1], table.shape[0]))
    return table + mask[..., None] / np.float32(255) * (board - table)


def metered(rng: Generator, albedo: np.ndarray) -> np.ndarray:
    """Lit, and exposed as a camera would: a dark board makes no black picture."""
    picture = lit(rng, albedo)
    return cv2.convertScaleAbs(picture, alpha=(175 / max(float(np.percentile(picture[::5, ::5], 92)), 30)) ** 0.7)


def occupied(rng: Generator, share: float) -> np.ndarray:
    """Words across and down, or scattered tiles."""
    taken, longest = np.zeros((SIDE, SIDE), bool), rng.choice([1, 8], p=[0.4, 0.6])
    while taken.mean() < share:
        row, column = rng.integers(SIDE), rng.integers(-2, SIDE)
        (taken if rng.random() < 0.5 else taken.T)[
            row, max(column, 0) : max(column + rng.integers(1, longest + 1), 0)
        ] = True
    return taken


def for_finder(rng: Generator, backdrops: list[np.ndarray]) -> Examples:
    """A label is the map from the picture to the board, then a 1 for each premium square in view."""
    side, scale = FINDER_EXAMPLE * 3 // 2, 1.5 * np.exp(rng.triangular(np.log(7), np.log(15), np.log(29)))
    pixels, picture = int(max(scale, 14)), backdrop(rng, side, backdrops)
    reach = max(SIDE / 2 + 1.5 - side / scale / 4, 3)
    at = SIDE / 2 + rng.uniform(-reach, reach, 2)
    view, eye = any_viewpoint(rng, side, scale, at)
    if rng.random() < 0.3:  # as when the finder looks again at a board that it has straightened
        view = camera(side, scale, rng.normal(0, 0.1), 30, rng.normal(0, 0.03), 0) @ shifted(*-at)
    view = (
        shifted(side / 2, side / 2)
        @ np.diag([*np.exp(rng.normal(0, 0.04, 2)), 1])
        @ shifted(-side / 2, -side / 2)
        @ view
    )
    taken = occupied(rng, rng.uniform(-0.05, 0.48))
    if has_board := rng.random() < 0.9:
        edition = Edition(rng, pixels)
        places = [*np.argwhere(taken), *rng.integers(-MARGIN, 0, (rng.choice([0, 4]), 2)) * [1, -5]]
        faces = [edition.tiles.any_letter() for _ in places]
        laid = [edition.lay(face, column, row) for face, (row, column) in zip(faces, places, strict=True)]
        flat = edition.drawn(laid, eye, np.full(2, -MARGIN), SIDE + 2 * MARGIN)
        picture = on_table(flat, pixels, view, picture, rng.uniform(0.1, rng.choice([1, MARGIN], 4)))
    scene = Scene(picture, view, 0.3, rng.normal(0, 1, 2))
    if rng.random() < 0.12:
        scene.reach(Hand(rng, HAND), at + rng.uniform(-5, 5, 2), rng.uniform(0, 6.3))
    picture = cv2.resize(
        degrade(rng, metered(rng, scene.picture), 0.3), (FINDER_EXAMPLE,) * 2, interpolation=cv2.INTER_AREA
    )
    to_board = np.linalg.inv(view) @ shifted(0.25, 0.25) @ np.diag([1.5, 1.5, 1]) if has_board else shifted(999, 999)
    return picture[None], np.concatenate([to_board.ravel(), ((PREMIUMS > 0) & ~taken).ravel()]).astype(np.float32)[None]


def roughly(rng: Generator, turns: int) -> np.ndarray:
    """The axes of a crop in which upright tiles seem turned clockwise, from a grid that is a little out."""
    return turned(rng.normal(0, 0.015) - turns * np.pi / 2)[:2, :2] * np.exp(
        rng.normal(0, 0.035) + rng.normal(0, 0.02, 2)
    )


def example(
    picture: np.ndarray, view: np.ndarray, rng: Generator, centre: np.ndarray, letter: str, top: np.ndarray | None
) -> tuple[np.ndarray, list[float]]:
    """A label is the kind, the turns, the letter's base and mark, and the step from the middle to the tile's top."""
    kind = {".": EMPTY, "#": COVERED, "?": BLANK}.get(letter, LETTERED)
    turns = int(rng.choice(4, p=[0.76, 0.08, 0.08, 0.08] if kind == LETTERED else None))
    axes = roughly(rng, turns)
    offset = np.full(2, UNKNOWN) if top is None else np.linalg.solve(axes, top - centre)
    return cut(picture, view, centre, axes), [kind, turns, *(parts(letter) if kind == LETTERED else (0, 0)), *offset]


def stacked(examples: list[tuple[np.ndarray, list[float]]]) -> Examples:
    return np.array([crop for crop, _ in examples]), np.array([label for _, label in examples], np.float32)


def for_reader(rng: Generator) -> Examples:
    scale = np.exp(rng.triangular(np.log(19), np.log(42), np.log(50)))
    edition, taken = Edition(rng, int(max(scale, 34))), occupied(rng, rng.uniform(0.2, 0.6))
    examples = [example for _ in range(2) for example in window(rng, edition, taken, scale)]
    return stacked(examples)


def window(rng: Generator, edition: Edition, taken: np.ndarray, scale: float) -> list[tuple[np.ndarray, list[float]]]:
    """Examples from a few squares of a board, under a light and a camera of their own."""
    first = np.clip(rng.integers(-2, SIDE - WINDOW + 3, 2), -1, SIDE - WINDOW + 1)
    side, at = int(WINDOW * scale), first + WINDOW / 2
    view, eye = any_viewpoint(rng, side, scale, at)
    squares = [
        (int(x), int(y))
        for x, y in first + np.argwhere(np.ones((WINDOW, WINDOW)))
        if 0 <= min(x, y) <= max(x, y) < SIDE
    ]
    letters = {(x, y): "?" if rng.random() < 0.13 else edition.tiles.any_letter() for x, y in squares if taken[y, x]}
    laid = {square: edition.lay(letter, *square) for square, letter in letters.items()}
    flat = edition.drawn(list(laid.values()), eye, first, WINDOW)
    scene = Scene(
        seen(flat, edition.pixels, first, view, (side, side)), view, rng.uniform(0.1, 0.5), rng.normal(0, 1.5, 2)
    )
    if rng.random() < 0.13:
        hand = Hand(rng, HAND * rng.uniform(0.8, 1.3))
        hand.skin = hand.skin if rng.random() < 0.7 else rng.random(3) ** 2
        scene.reach(hand, at + rng.uniform(-3, 3, 2), rng.uniform(0, 6.3))
    picture = degrade(rng, metered(rng, scene.picture), 0.4 if scale > 28 else 0.1, least_saturation=0.3)
    slant = lifted(at, eye, 1) - at
    error = rng.normal(0, 0.05, 2) + slant * rng.choice([rng.normal(0, 0.04), USUAL_HEIGHT - edition.tiles.height])
    examples = []
    for square in squares:
        centre = lifted(np.array(square) + 0.5, eye, edition.tiles.height) + np.clip(
            error + rng.normal(0, 0.02, 2), -0.27, 0.27
        )
        hidden = 1 - scene.shown(0, centre + 0.3 * np.vstack([UNIT_SQUARE, 2 * UNIT_SQUARE, [[0, 0]]]))
        in_view = np.abs(mapped(view, centre + 1.4 * UNIT_SQUARE) - side / 2).max() < side / 2
        letter = "#" if hidden > 0.6 else letters.get(square, ".")
        if (
            np.abs(centre - at).max() < WINDOW / 2 - 0.6
            and in_view
            and not 0.12 < hidden <= 0.6
            and rng.random() < KEPT.get(letter, 0.6)
        ):
            top = lifted(laid[square].centre, eye, edition.tiles.height) if letter not in ".#" else None
            examples.append(example(picture, view, rng, centre, letter, top))
    return examples


def from_photos(rng: Generator, folder: Path) -> list[Examples]:
    """Reads `labels.jsonl`, whose lines have `image`, `rows` and `corners`."""
    examples = []
    for label in map(json.loads, (folder / "labels.jsonl").read_text("utf-8").splitlines()):
        photo = np.asarray(cv2.imread(str(folder / label["image"])))
        view = between((UNIT_SQUARE + 0.5) * SIDE, np.array(label["corners"]))
        eye = eye_of(view, (photo.shape[1], photo.shape[0]))
        for wanted in (26, 34, 45):
            zoom = min(wanted / square_size(view, np.full(2, SIDE / 2)), 1)
            small = cv2.resize(photo, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
            for row, column in np.ndindex(SIDE, SIDE):
                if (letter := label["rows"][row][column]) != "." or rng.random() < 0.25:
                    centre = lifted(np.array([column, row]) + 0.5, eye, USUAL_HEIGHT) + rng.normal(0, 0.04, 2)
                    for _ in range(4 if letter == "?" else 1):
                        examples.append(example(small, np.diag([zoom, zoom, 1]) @ view, rng, centre, letter, None))
    return [stacked(examples)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("net", choices=["scrabble-finder", "scrabble-reader"])
    parser.add_argument("out", type=Path, help="shards already there are kept")
    parser.add_argument("--scenes", type=int, required=True)
    parser.add_argument("--photos", type=Path, nargs="*", default=[], help="folders of labelled photos of boards")
    parser.add_argument(
        "--backdrops", type=Path, nargs="*", default=[], help="folders of photos with no Scrabble board"
    )
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    if arguments.net == "scrabble-finder":
        backdrops = load_backdrops(arguments.backdrops)
        fill(arguments.out, arguments.scenes, lambda rng: for_finder(rng, backdrops))
        return
    arguments.out.mkdir(parents=True, exist_ok=True)
    for folder in arguments.photos:
        save(arguments.out / f"photos-{folder.name}.npz", from_photos(np.random.default_rng(1), folder))
    fill(arguments.out, arguments.scenes, for_reader)


if __name__ == "__main__":
    main()
