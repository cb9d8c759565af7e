"""Sets that are not Staunton club sets: folk and cheap shapes, carving, painted bands and bright colours."""

from dataclasses import replace

import chess
import numpy as np
from numpy.random import Generator

from ..colours import ANY, LUMA, WOOD_HUE, colour, pick
from .cheap import CheapSet
from .folk import CrownedSet, FolkSet
from .meshes import Mesh, outline, shaded_by_overhangs
from .pieces import TurnedSet, sized
from .scene import Bands, Carving, Look

# Most sets are plain Staunton ones, so each departure stays a minority. They are drawn independently.
FOLK_SHARE, CARVED_SHARE, BANDED_SHARE, COLOURED_SHARE = 0.12, 0.08, 0.06, 0.1
CROWNED_SHARE, CHEAP_SHARE = 0.06, 0.18
# A cheap set is turned from thin wood, so it has this share of the usual width.
CHEAP_WIDTHS = (0.72, 1.0)
# Half of all sets leave the usual proportions, so that no one measure can name a piece.
REPROPORTIONED_SHARE = 0.5
# A piece's radii, as shares of its foot's, are raised to such a power. Below one, its stem and head are stouter.
STOUTNESS = (0.62, 1.12)
# The spread of one piece's height, and of a knight's length, thickness and lean.
HEIGHT_SPREAD, KNIGHT_SPREAD = 0.045, 0.14
# A crown's balls and spike are often of the other side's wood, from this share of the piece's height up.
CROWN_TIPS = (0.8, 0.9)
# Small folding boards come with pieces that are tall for their squares, so height alone must not name a king.
TALL_SHARE, TALLER_BY = 0.25, (1.08, 1.25)
# Any closer in lightness, and one crop cannot tell the sides apart.
LEAST_CONTRAST = 0.2
# In squares: how high bands reach. Heads mostly stay bare, so that the side is plain. Carving goes twice as high.
DECORATED_HEIGHTS = (0.3, 0.8)


def made_by(rng: Generator, maker: TurnedSet) -> list[Mesh]:
    return [shaded_by_overhangs(shape) for shape in sized(rng, [maker.piece(kind) for kind in range(6)])]


def stretched(mesh: Mesh, width: float, height: float) -> Mesh:
    """Leaves the normals alone, as their lengths hold the shading under overhangs."""
    return mesh * np.array([width, width, height, 1, 1, 1], np.float32)


def stouter(mesh: Mesh, power: float) -> Mesh:
    result, foot = mesh.copy(), float(outline(mesh, 8)[:2, 1].max())
    result[..., :2] *= (np.hypot(mesh[..., :1], mesh[..., 1:2]) / foot).clip(0.15) ** (power - 1)
    return result


def with_another_head(rng: Generator, knight: Mesh) -> Mesh:
    """Longer or shorter, thicker or thinner, and leaning, above the same foot."""
    result, heights = knight.copy(), knight[..., 2:3] / knight[..., 2].max()
    above_foot, (sizes, lean) = np.clip(4 * heights - 1, 0, 1), rng.normal(0, KNIGHT_SPREAD, (2, 2))
    result[..., :2] = knight[..., :2] * (1 + above_foot * sizes) + 0.3 * above_foot * (heights - 0.5) * lean
    return result


def reproportioned(rng: Generator, meshes: list[Mesh]) -> list[Mesh]:
    power = rng.uniform(*STOUTNESS)
    pawn, knight, *others = (stretched(stouter(mesh, power), 1, rng.normal(1, HEIGHT_SPREAD)) for mesh in meshes)
    return [pawn, with_another_head(rng, knight), *others]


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
    if (maker := rng.random()) < FOLK_SHARE:
        look = replace(look, meshes=made_by(rng, FolkSet(rng)))
    elif maker < FOLK_SHARE + CHEAP_SHARE:
        width = rng.uniform(*CHEAP_WIDTHS)
        look = replace(look, meshes=[stretched(mesh, width, 1) for mesh in made_by(rng, CheapSet(rng))])
    if rng.random() < REPROPORTIONED_SHARE:
        look = replace(look, meshes=reproportioned(rng, look.meshes))
    if rng.random() < TALL_SHARE:
        stretch = rng.uniform(*TALLER_BY)
        look = replace(look, meshes=[stretched(mesh, 1, stretch) for mesh in look.meshes])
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


def crowned(rng: Generator, look: Look) -> Look:
    royals = [chess.Piece(kind, side) for kind in (chess.QUEEN, chess.KING) for side in chess.COLORS]
    tips = {piece: look.colours[piece.color] for piece in royals} if rng.random() < 0.65 else {}
    return replace(look, meshes=made_by(rng, CrownedSet(rng)), tips=tips, tips_from=rng.uniform(*CROWN_TIPS))
