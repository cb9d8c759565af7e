"""Letters from the fonts that `.ci/packages fonts` installs."""

import re
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

# Families, with how often tiles use something like them.
FAMILIES = {
    3: "LiberationSans NimbusSans- Roboto- Inter- OpenSans- Lato- URWGothic ClearSans PTS PTC",
    2: "DejaVuSans[-.C] RobotoCondensed NimbusSansNarrow LeagueSpartan Cabin- Carlito Oxygen-Sans Cantarell Quicksand"
    " Gillius Universalis Switzera Go-[RMB][eo][gdl] B612- Karla- Manrope routed-gothic",
    0.7: "Andika- RobotoSlab LiberationSerif DejaVuSerif C059 URWBookman LinBiolinum_R P052 ComicNeue dkg Humor",
}
UNLIKE_TILES = re.compile(r"ital|obl|thin|hair|extralight|ultralight|mono|small|It\.|I\.|56F|76F", re.IGNORECASE)
CAPITAL = 48  # the height in pixels of a cached capital
Font = Path


@cache
def fonts() -> tuple[list[Font], np.ndarray]:
    files = sorted(path for path in Path("/usr/share/fonts").rglob("*.[ot]tf") if not UNLIKE_TILES.search(path.name))
    found, weights = [], []
    for weight, families in FAMILIES.items():
        for family in families.split():
            if not (members := [path for path in files if re.match(family, path.name, re.IGNORECASE)]):
                raise SystemExit(f"no font matches {family}: run .ci/packages fonts")
            found += members
            weights += [weight / len(members)] * len(members)
    return found, np.array(weights) / sum(weights)


def any_font(rng: Generator) -> Font:
    found, chances = fonts()
    return found[rng.choice(len(found), p=chances)]


@cache
def sized(font: Font) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font, 100 * CAPITAL / -ImageFont.truetype(font, 100).getbbox("H", anchor="ls")[1])


@cache
def inked(font: Font, text: str) -> np.ndarray:
    """The text from 0 to 255, cut close at its sides, with a capital filling the middle half of its height."""
    picture = Image.new("L", (int(sized(font).getlength(text)) + CAPITAL, 2 * CAPITAL))
    ImageDraw.Draw(picture).text((CAPITAL // 2, 1.5 * CAPITAL), text, 255, sized(font), anchor="ls")
    left, _, right, _ = picture.getbbox() or (3, 0, 3, 0)
    return np.array(picture)[:, max(left - 3, 0) : right + 3]


@cache
def has(font: Font, letter: str) -> bool:
    return bool(inked(font, letter).any()) and not np.array_equal(inked(font, letter), inked(font, "\U0010fffd"))


def write(mask: np.ndarray, ink: np.ndarray, centre: tuple[float, float], height: float, stretch: float = 1) -> None:
    """Adds `inked` text to a mask from 0 to 1, narrowed to fit. Places and heights are shares of the mask's height."""
    side = len(mask)
    width = min(ink.shape[1] * stretch * height * side / CAPITAL, 0.86 * mask.shape[1])
    small = cv2.resize(ink, (max(round(width), 1), max(round(2 * height * side), 1)), interpolation=cv2.INTER_AREA)
    shift = np.column_stack([np.eye(2), side * np.array(centre) - np.array(small.shape[::-1]) / 2])
    np.maximum(mask, cv2.warpAffine(small, shift, mask.shape[::-1]) / np.float32(255), out=mask)
