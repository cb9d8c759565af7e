"""What stands where: the set, the lights, the camera and the pieces."""

from dataclasses import dataclass, field
from typing import NamedTuple

import chess
import numpy as np
from numpy.random import Generator

from .geometry import BOARD_CORNERS, project
from .meshes import Mesh
from .pieces import random_set
from .surfaces import board_on_table, piece_colours

# The board's corners, and the tops of tall pieces on its corner squares.
BOARD_EXTENT = np.array([[x, y, z] for z, m in ((0, 0), (1.4, 0.5)) for x in (m, 8 - m) for y in (m, 8 - m)])


@dataclass
class Camera:
    eye: np.ndarray
    matrix: np.ndarray  # 3x4, world to pixels
    size: tuple[int, int]

    def corners(self) -> np.ndarray:
        return project(self.matrix[:, [0, 1, 3]], BOARD_CORNERS)


@dataclass
class Standing:
    piece: chess.Piece
    at: np.ndarray
    turn: float
    tilt: float = 0.0


class Carving(NamedTuple):
    """Flutes, rings or a spiral, drawn as shading alone."""

    depth: float = 0
    around: int = 0  # grooves around the piece
    upward: float = 0  # radians of the pattern to a square of height
    top: float = 0


class Bands(NamedTuple):
    """Painted or burnt rings."""

    colour: np.ndarray = np.zeros(3)
    spacing: float = 1
    share: float = 0  # of the surface below `top`
    top: float = 0


@dataclass
class Look:
    meshes: list[Mesh]
    colours: tuple[np.ndarray, np.ndarray]
    ground: np.ndarray
    lights: np.ndarray  # two directions, each as long as the light is strong
    ambient: float
    gloss: float
    shininess: float
    grain: float
    glare: float
    shadow_blur: float
    waxiness: float
    hollows: float
    tips: dict[chess.Piece, np.ndarray]  # colours of painted tops
    tips_from: float = 0.92  # of a piece's height
    carving: Carving = field(default_factory=Carving)
    bands: Bands = field(default_factory=Bands)
    polish: float = 0  # how strongly the board mirrors the pieces


def direction(azimuth: float, elevation: float) -> np.ndarray:
    azimuth, elevation = np.radians([azimuth, elevation])
    return np.array([np.cos(azimuth) * np.cos(elevation), np.sin(azimuth) * np.cos(elevation), np.sin(elevation)])


def random_tips(
    rng: Generator, colours: tuple[np.ndarray, np.ndarray], painted: float = 0.05
) -> dict[chess.Piece, np.ndarray]:
    style, paints = rng.random(), rng.random((7, 3))
    pieces = [chess.Piece(kind, side) for kind in chess.PIECE_TYPES for side in chess.COLORS]
    if style < painted:
        return {piece: paints[piece.piece_type] for piece in pieces}
    # East European sets top these in the other side's colour.
    topped = [kind for kind in (chess.BISHOP, chess.QUEEN, chess.KING) if style < 0.17 and rng.random() < 0.8]
    return {piece: colours[piece.color] for piece in pieces if piece.piece_type in topped}


def random_look(rng: Generator, families: list[list[Mesh]]) -> Look:
    strengths = rng.uniform(0.15, 0.85), rng.uniform(0, 0.4)
    colours = piece_colours(rng)
    return Look(
        meshes=random_set(rng, families),
        colours=colours,
        ground=board_on_table(rng),
        lights=np.array([s * direction(rng.uniform(0, 360), rng.uniform(22, 85)) for s in strengths]),
        ambient=rng.uniform(0.25, 0.75),
        gloss=rng.choice([0.03, 0.12, 0.3, 0.6, 1.0]),
        shininess=8 * 20 ** rng.random(),
        grain=rng.choice([0, 0, 0.04, 0.1]),
        glare=rng.choice([0, 0, 0.08, 0.3]),
        shadow_blur=0.4 * 14 ** rng.random(),
        waxiness=rng.uniform(0, 0.5),
        hollows=rng.uniform(0.02, 0.22),
        tips=random_tips(rng, colours),
    )


def aim_camera(
    rng: Generator, size: tuple[int, int], azimuth: float, elevation: float, fill: float, nearest: float = 10
) -> Camera:
    """A camera in whose picture the board and its pieces span the fraction `fill`. `nearest` is in squares."""
    back = direction(azimuth, elevation)
    eye = np.array([4, 4, 0]) + back * rng.uniform(nearest, 24)
    right = direction(azimuth + 90, 0) + np.array([0, 0, rng.normal(0, 0.025)])
    back = back + rng.normal(0, 0.02, 3)
    back /= np.linalg.norm(back)
    right -= back * (right @ back)
    right /= np.linalg.norm(right)
    rotation = np.array([right, np.cross(right, back), -back])
    pose = np.column_stack([rotation, -rotation @ eye])
    seen = project(pose, BOARD_EXTENT)
    focal = fill * (np.array(size) / np.ptp(seen, axis=0)).min()
    centre = np.array(size) / 2 - focal * (seen.min(0) + seen.max(0)) / 2
    return Camera(eye, np.array([[focal, 0, centre[0]], [0, focal, centre[1]], [0, 0, 1]]) @ pose, size)


def stand(rng: Generator, piece: chess.Piece, square: int, sloppiness: float) -> Standing:
    offset = np.clip(rng.normal(0, sloppiness, 2), -0.27, 0.27)
    at = np.array([square % 8 + 0.5 + offset[0], square // 8 + 0.5 + offset[1], 0])
    return Standing(piece, at, rng.uniform(0, 2 * np.pi))
