"""Makes the diagram net's examples: squares of drawn boards, and of real ones that it must not take for drawn."""

import argparse
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from ..chess.geometry import BOARD_CORNERS, homography, white_balance
from ..chess.meshes import load_family
from ..chess.photos import read_folder
from ..chess.studio import Studio, shaken
from ..colours import LUMA, WOOD_HUE, colour, noise
from ..sensor import degrade, photographed_well
from ..shards import Examples, fill, save
from ..tabletop import load_backdrops
from .artwork import SPRITE_SIDE, PieceSet, load_set
from .boards import (
    CELL,
    SIDE,
    SQUARES,
    cell_of,
    draw_over,
    highlight,
    page_of_text,
    printed_squares,
    rule,
    screen_squares,
)
from .classes import COORDINATES, CROP_SIDE, NOT_DRAWN, PIXELS_PER_SQUARE
from .icons import icon_set
from .pieces import Style, draughtsmen

# Of the boards.
PRINT_SHARE, DRAUGHTS_SHARE, TEXT_SHARE, REAL_SHARE = 0.42, 0.015, 0.04, 0.08
# Of the screens. Random icons stand for the many apps whose own pieces are not free to train on.
ICON_SHARE = 0.3
# More photos of one real set would teach no more.
PHOTOS_A_FOLDER = 30
LABEL_FONTS = ["Liberation", "DejaVuS", "Roboto-", "OpenSans-"]
# Of the squares. Empty ones are easy, so they are fewer than on a real board.
EMPTY_SHARE, HIGHLIGHTED_SHARE, LABELLED_SHARE = 0.2, 0.1, 0.2


def flat_crops(picture: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """The 64 squares as if seen from straight above, row by row. Twin of src/games/chess/see/diagram/cells.rs."""
    margin = (CROP_SIDE - PIXELS_PER_SQUARE) // 2
    to_board = np.array([[1, 0, 0.5 - margin], [0, 1, 0.5 - margin], [0, 0, PIXELS_PER_SQUARE]])
    side = 8 * PIXELS_PER_SQUARE + 2 * margin
    flags, warp = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, homography(corners) @ to_board
    flat = cv2.warpPerspective(picture, warp, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    flat = cv2.transform(flat, np.diag(white_balance(picture, corners)))
    starts = range(0, 8 * PIXELS_PER_SQUARE, PIXELS_PER_SQUARE)
    return np.stack([flat[y : y + CROP_SIDE, x : x + CROP_SIDE] for y in starts for x in starts])


def not_drawn(rng: Generator, picture: np.ndarray, corners: np.ndarray, labels: np.ndarray) -> Examples:
    """The squares whose labels say that something is there."""
    crops = flat_crops(picture, shaken(rng, corners))[labels > 0]
    crops = np.rot90(crops[:, ::-1], int(rng.integers(4)), (1, 2))
    return crops, np.tile(np.array([NOT_DRAWN, 0], np.uint8), (len(crops), 1))


def stamp(rng: Generator, piece: np.ndarray, scale: np.ndarray, foot: float, halo: int) -> np.ndarray:
    """A piece in its square. `foot` is where it stands, and pieces with none are centred."""
    size = np.clip(np.round(piece.shape[1::-1] * scale), 4, 1.15 * CELL).astype(int)
    small = cv2.resize(piece, size.tolist(), interpolation=cv2.INTER_AREA)
    at = np.array([(CELL - size[0]) / 2, foot * CELL - size[1] if foot else (CELL - size[1]) / 2])
    laid = cv2.warpAffine(small, np.column_stack([np.eye(2), at + rng.normal(0, 0.6, 2)]), (CELL, CELL))
    if halo:
        around = cv2.dilate(laid[..., 3], cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (halo, halo)))
        laid += np.maximum(around - laid[..., 3], 0)[..., None]
    return laid


def as_printed(rng: Generator, picture: np.ndarray) -> np.ndarray:
    """Ink that spreads or fails, on paper."""
    if rng.random() < 0.45:
        soft = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.3, 0.8))
        soft += rng.uniform(0, 0.14) * noise(rng, SIDE, 190, 190)[..., None]
        picture = np.clip(0.5 + rng.uniform(2, 8) * (soft - rng.uniform(0.52, 0.74)), 0, 1)
    paper = colour(rng, WOOD_HUE, (0, 0.25), (0.75, 1)) if rng.random() < 0.6 else np.ones(3)
    ink = rng.choice([0, 0.1, 0.25, 0.4])
    show_through = rng.choice([0, 0.04, 0.1]) * (1 - cv2.blur(picture[::-1], (5, 5)))
    return (ink + (1 - ink) * (picture - show_through)) * paper


def as_captured(rng: Generator, picture: np.ndarray) -> np.ndarray:
    """By a screenshot or a scan, or by a camera, which adds glare and the moiré of a screen. It may be small."""
    is_photo = rng.random() < 0.5
    if is_photo and rng.random() < 0.5:
        phase = np.arange(SIDE, dtype=np.float32) * rng.uniform(0.3, 2.5) + rng.uniform(2, 25) * noise(rng, SIDE, 3, 3)
        bands = np.sin(phase if rng.random() < 0.5 else phase.T)[..., None]
        picture = picture * (1 + bands * rng.uniform(0.02, 0.16) * rng.uniform(0.3, 1, 3).astype(np.float32))
    if is_photo and rng.random() < 0.5:
        picture = picture + rng.uniform(0, 0.4) * noise(rng, SIDE, 3, 3).clip(0, 1.3)[..., None] * (1 - picture)
    side = SQUARES * int(rng.choice([CELL, *rng.integers([26, 15], [CELL, 26])], p=[0.5, 0.33, 0.17]))
    small = cv2.resize(cv2.convertScaleAbs(picture.clip(0, 1), alpha=255), (side, side), interpolation=cv2.INTER_AREA)
    if is_photo:
        return degrade(rng, small, 0.5) if side > SIDE * 0.7 and rng.random() < 0.6 else photographed_well(rng, small)
    _, packed = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 101))])
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))


class Printer:
    """Draws a different diagram each time."""

    def __init__(self, sets: list[PieceSet], textures: list[np.ndarray], fonts: list[Path]) -> None:
        self.sets, self.textures, self.fonts = sets, textures, fonts

    def label(self, rng: Generator, cell: np.ndarray, font: Path, is_margin: bool) -> int:
        """Prints a file's letter or a rank's number: small in a corner, or larger in a margin beside the board."""
        index = int(rng.integers(1, len(COORDINATES)))
        text = COORDINATES[index].upper() if rng.random() < 0.2 else COORDINATES[index]
        size = CELL * (rng.uniform(0.22, 0.6) if is_margin else rng.uniform(0.19, 0.32))
        reach = CELL / 2 - 0.5 * size - rng.uniform(0, 2, 2)
        at = CELL / 2 + reach * (rng.uniform(-1, 1, 2) if is_margin else rng.choice([-1.1, 1.1], 2))
        ink = Image.new("L", (CELL, CELL))
        ImageDraw.Draw(ink).text(tuple(at), text, 255, ImageFont.truetype(font, size), anchor="mm")
        contrast = rng.uniform(0.5 if is_margin else 0.35, 1) * np.asarray(ink)[..., None] / 255
        is_light = cell.mean((0, 1)) @ LUMA > rng.uniform(0.5, 0.7)
        cell += contrast * ((0 if is_light else 1) - cell)
        return index

    def draw(self, rng: Generator) -> Examples:
        is_print, is_draughts = rng.random() < PRINT_SHARE, rng.random() < DRAUGHTS_SHARE
        if is_draughts:
            pieces = draughtsmen(rng)
        elif not is_print and rng.random() < ICON_SHARE:
            pieces = icon_set(rng)
        else:
            pieces = self.sets[rng.integers(len(self.sets))]
        style = Style(rng, is_print)
        styled = [style.piece(rng, sprite, index // 6) for index, sprite in enumerate(pieces)]
        scale = CELL / SPRITE_SIDE * rng.uniform(0.68, 0.98) * np.exp(rng.normal(0, (0.07, 0.03)))
        scales = scale * np.exp(np.tile(rng.normal(0, 0.04, (6, 2)), (2, 1)))
        foot = rng.uniform(0.88, 0.99) if rng.random() < 0.7 else 0
        halo = int(rng.choice([0, 3, 5, 7])) if is_print or rng.random() < 0.1 else 0
        shadow = 0 if is_print else rng.choice([0, 0, 0.3, 0.6])

        picture = printed_squares(rng) if is_print else screen_squares(rng, self.textures)
        if rng.random() < 0.6:
            rule(rng, picture)
        labels = np.zeros((SQUARES**2, 2), np.uint8)
        labels[:, 0] = rng.integers(1, 13, len(labels)) * (rng.random(len(labels)) > EMPTY_SHARE)
        font = self.fonts[rng.integers(len(self.fonts))]
        for index, label in enumerate(labels):
            cell = cell_of(picture, index)
            is_margin = not label[0] and rng.random() < 0.35
            if is_margin:
                cell[:] = 1 if is_print else rng.choice([0.15, 0.95, rng.random()])
            elif not is_print and rng.random() < HIGHLIGHTED_SHARE:
                highlight(rng, cell)
            if rng.random() < (0.85 if is_margin else LABELLED_SHARE * (not is_print)):
                label[1] = self.label(rng, cell, font, is_margin)
            if label[0]:
                laid = stamp(rng, styled[label[0] - 1], scales[label[0] - 1], foot, halo)
                cell *= 1 - shadow * cv2.blur(laid[..., 3], (5, 5), anchor=(3, 3))[..., None]
                cell[:] = cell * (1 - laid[..., 3:]) + laid[..., :3]
        if is_draughts:
            labels[labels[:, 0] > 0, 0] = NOT_DRAWN
        picture = draw_over(rng, picture) if rng.random() < (0.08 if is_print else 0.4) else picture
        seen = as_captured(rng, (as_printed(rng, picture) if is_print else picture).astype(np.float32))
        return flat_crops(seen, shaken(rng, BOARD_CORNERS * len(seen) / 8 - 0.5)), labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="shards already there are kept")
    parser.add_argument("--boards", type=int, required=True)
    parser.add_argument("--artwork", type=Path, nargs="+", required=True, help="sets of drawn pieces")
    parser.add_argument("--hold-aside", nargs="*", default=[], help="names of sets that only choose the checkpoint")
    parser.add_argument("--textures", type=Path, nargs="*", default=[], help="folders of pictures of wood or stone")
    parser.add_argument("--meshes", type=Path, nargs="*", default=[], help="folders of one piece family each")
    parser.add_argument("--photos", type=Path, nargs="*", default=[], help="folders of labelled photos of real boards")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    arguments.out.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(0)
    for folder in arguments.photos:
        if not (path := arguments.out / f"photos-{folder.name}.npz").exists():
            photos = read_folder(folder)
            chosen = (photos[index] for index in rng.permutation(len(photos))[:PHOTOS_A_FOLDER])
            placed = [
                (np.asarray(cv2.imread(str(one.path))), one.corners, one.labels)
                for one in chosen
                if one.corners is not None
            ]
            save(path, [not_drawn(rng, *photo) for photo in placed])

    families = [load_family(folder) for folder in arguments.meshes]
    sets = {path: load_set(path) for path in arguments.artwork}
    unseen = [sets.pop(path) for path in arguments.artwork if path.stem in arguments.hold_aside]
    fonts = sorted(path for name in LABEL_FONTS for path in Path("/usr/share/fonts").rglob(f"{name}*.ttf"))
    printer = Printer(list(sets.values()), load_backdrops(arguments.textures), fonts)
    studio = Studio(families, ["8/8/8/8/8/8/8/8"])

    def render(rng: Generator) -> Examples:
        if rng.random() < TEXT_SHARE:
            seen = as_captured(rng, as_printed(rng, page_of_text(rng)).astype(np.float32))
            return not_drawn(rng, seen, BOARD_CORNERS * len(seen) / 8, rng.random(64) < 0.5)
        if rng.random() > REAL_SHARE:
            return printer.draw(rng)
        labels = studio.set_up(rng, (640, 480), 90 - 60 * rng.random() ** 1.5, studio.position(rng, 1), varied=True)
        return not_drawn(rng, studio.photograph(rng), studio.rasteriser.camera.corners(), labels)

    if not (path := arguments.out / "unseen.npz").exists():
        printer.sets = unseen or printer.sets
        save(path, [render(rng) for _ in range(100)])
        printer.sets = list(sets.values())
    fill(arguments.out, arguments.boards, render)


if __name__ == "__main__":
    main()
