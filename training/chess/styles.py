"""Sets that are not Staunton club sets: folk shapes, carving, painted bands and bright colours."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from ..colours import ANY, LUMA, WOOD_HUE, colour, pick
from .meshes import Mesh, ball_profile, lathe, shaded_by_overhangs
from .pieces import Profile, TurnedSet, sized
from .scene import Bands, Carving, Look

# Most sets are plain Staunton ones, so each departure stays a minority. They are drawn independently.
FOLK_SHARE, CARVED_SHARE, BANDED_SHARE, COLOURED_SHARE = 0.2, 0.14, 0.1, 0.15
# Small folding boards come with pieces that are tall for their squares, so height alone must not name a king.
TALL_SHARE, TALLER_BY = 0.25, (1.08, 1.25)
# Any closer in lightness, and one crop cannot tell the sides apart.
LEAST_CONTRAST = 0.2
# In squares: how high bands reach. Heads mostly stay bare, so that the side is plain. Carving goes twice as high.
DECORATED_HEIGHTS = (0.3, 0.8)


class FolkSet(TurnedSet):
    """Stems of beads, discs or one cone, under plain heads, as in Régence, Soviet and village sets."""

    def __init__(self, rng: Generator) -> None:
        super().__init__(rng)
        self.folk = rng.random() < 0.4
        self.stem = rng.choice(["beads", "discs", "cone", "vase"])
        self.swell = rng.uniform(0.1, 0.22)
        self.plain_heads = rng.random() < 0.6

    def body(self, top: float, base_scale: float, rings: int) -> Profile:
        base, along = self.base * base_scale, np.linspace(0.02, 1, 8 + 8 * rings)
        wave = np.abs(np.sin(np.pi * (rings + 1) * along))
        swelling = {
            "beads": wave * (1 - 0.3 * along),
            "discs": 1.3 * wave**6,
            "cone": 1.5 * (1 - along),
            "vase": 1.2 * np.sin(np.pi * along**0.55) ** 2,
        }[self.stem]
        radii, heights = np.minimum(self.waist + self.swell * swelling, 0.48), base + along * (top - 0.05 - base)
        collar = [(self.collar, top - 0.035), (self.collar, top - 0.02), (self.waist, top)]
        return [*self.foot(base), *zip(radii, heights, strict=True), *collar]

    def bishop(self) -> Mesh:
        if not self.plain_heads:
            return super().bishop()
        neck, width = self.rng.uniform(0.6, 0.76), self.rng.uniform(0.2, 0.3)
        widest = neck + self.rng.uniform(0.03, 0.1)
        drop = [(0.8 * width, (neck + widest) / 2), (width, widest), (0.65 * width, (widest + 0.93) / 2), (0.05, 0.94)]
        # As many rings as a king's at times, or the net learns to count them and takes ringed bishops for kings.
        body = self.body(neck, 1, int(self.rng.integers(1, 3)))
        return lathe(body + drop + ball_profile(self.rng.uniform(0.03, 0.1), 0.97, 0.4), self.sides)

    def rook(self) -> Mesh:
        if not self.plain_heads:
            return super().rook()
        neck, width, floor = self.rng.uniform(0.6, 0.8), self.rng.uniform(0.32, 0.44), self.rng.uniform(0.88, 1)
        drum = [(width * self.rng.uniform(0.75, 1), neck + 0.02), (width, 1), (width - 0.09, 1), (width - 0.1, floor)]
        return lathe([*self.body(neck, 1.25, 0), *drum, (0, floor)], self.sides)

    def queen(self) -> Mesh:
        if not self.plain_heads:
            return super().queen()
        neck, width = self.rng.uniform(0.7, 0.8), self.rng.uniform(0.24, 0.36)
        ball = self.rng.uniform(0.08, 0.17)
        crown = [(0.85 * width, neck + 0.05), (width, neck + 0.09), (0.7 * width, neck + 0.11), (0.08, 1 - 0.8 * ball)]
        return lathe(self.body(neck, 0.85, 2) + crown + ball_profile(ball, 1 - 0.42 * ball, 0.42), self.sides)


def folk_set(rng: Generator) -> list[Mesh]:
    maker = FolkSet(rng)
    return [shaded_by_overhangs(shape) for shape in sized(rng, [maker.piece(kind) for kind in range(6)])]


def taller(mesh: Mesh, stretch: float) -> Mesh:
    """Leaves the normals alone, as their lengths hold the shading under overhangs."""
    return mesh * np.array([1, 1, stretch, 1, 1, 1], np.float32)


def unusual_colours(rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Dyed plastic, metal, stone, and two woods that differ little."""
    while True:
        white = pick(
            rng, [(3, ANY, (0.2, 0.8), (0.75, 1)), (2, ANY, (0, 0.1), (0.6, 1)), (3, WOOD_HUE, (0.4, 0.8), (0.6, 0.9))]
        )
        black = pick(
            rng,
            [
                (3, ANY, (0.6, 1), (0.35, 0.85)),
                (1, ANY, (0, 0.15), (0.25, 0.45)),
                (2, WOOD_HUE, (0.5, 0.9), (0.35, 0.6)),
            ],
        )
        if white @ LUMA > 0.5 and (white - black) @ LUMA > LEAST_CONTRAST:
            return white, black


def restyled(rng: Generator, look: Look) -> Look:
    if rng.random() < FOLK_SHARE:
        look = replace(look, meshes=folk_set(rng))
    if rng.random() < TALL_SHARE:
        stretch = rng.uniform(*TALLER_BY)
        look = replace(look, meshes=[taller(mesh, stretch) for mesh in look.meshes])
    if rng.random() < COLOURED_SHARE:
        look = replace(look, colours=unusual_colours(rng))
    top = rng.uniform(*DECORATED_HEIGHTS)
    if rng.random() < CARVED_SHARE:
        around, upward = int(rng.choice([0, 6, 8, 12])), rng.uniform(15, 50)
        carving = Carving(rng.uniform(0.25, 0.7), around, upward * (not around or rng.random() < 0.6), 2 * top)
        look = replace(look, carving=carving)
    if rng.random() < BANDED_SHARE:
        paint = (
            colour(rng, ANY, ANY, (0.3, 0.9)) if rng.random() < 0.5 else colour(rng, WOOD_HUE, (0.5, 0.9), (0.1, 0.8))
        )
        look = replace(look, bands=Bands(paint, rng.uniform(0.12, 0.4), rng.uniform(0.12, 0.35), top))
    return look
