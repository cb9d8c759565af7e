"""Renders boards, and cuts the nets' examples from them."""

from dataclasses import replace

import chess
import cv2
import numpy as np
from numpy.random import Generator

from ..sensor import degrade, photographed_well
from ..shards import Examples
from .arms import Arm, Limb, obstacle
from .games import scattered_position
from .geometry import COVERED, EXAMPLE, OF_A_KIND, PIECE, SQUARE, crop_transforms, cut, square_crops
from .meshes import Mesh
from .positions import labels_of
from .raster import Rasteriser
from .scene import Camera, Look, Standing, aim_camera, direction, random_look, random_tips, stand
from .styles import CROWNED_SHARE, crowned, restyled, stretched
from .surfaces import blemished
from .surroundings import clutter, glaring, lined_up, patterned

Views = dict[tuple[float, float], float]  # ranges of the camera's elevation in degrees, and their shares
# Most users film from low beside the board.
PIECE_VIEWS: Views = {(18, 35): 0.4, (35, 65): 0.43, (65, 89.9): 0.17}
# From above, little but a comparison tells kinds apart, so these keep more high views.
KIN_VIEWS: Views = {(18, 35): 0.3, (35, 65): 0.35, (65, 89.9): 0.35}
# A low camera nearly always sees something behind the board. Glare and reflections need varnish, so they are rarer.
CLUTTERED_SHARE, LINED_UP_SHARE, GLARING_SHARE, POLISHED_SHARE = 0.6, 0.3, 0.2, 0.15
# Cloths, papers and the room itself are seldom plain.
PATTERNED_SHARE = 0.35
# Darkening hollows also draws a thin line round each piece. Photos have none, so a net must not count on it.
NO_HOLLOWS_SHARE = 0.55
# In squares: the spread of how far pieces stand from the middle. Players in a hurry reach the most.
SLOPPINESS = (0.04, 0.17)
# Most photos that are read come from a phone in fair light, and only those show the fine shapes of the pieces.
GOOD_PHOTO_SHARE = 0.55
# In squares from the middle of the board: a phone's wide lens takes it all in from here.
NEAREST_CAMERA = 8
# Of a piece's height. A painted top is anything from a dot to a cap.
PAINTED_FROM = (0.86, 0.96)
# In squares: how far up the picture a tall piece reaches from a low camera, over the empty squares behind it.
TALL_PIECE_REACH = 1.6


def any_elevation(rng: Generator, views: Views) -> float:
    return rng.uniform(*list(views)[rng.choice(len(views), p=list(views.values()))])


def shaken(rng: Generator, corners: np.ndarray) -> np.ndarray:
    """Corners as a board finder would give them, slightly off."""
    square = np.sqrt(cv2.contourArea(corners.astype(np.float32))) / 8
    return corners + rng.normal(0, square * rng.uniform(0.01, 0.06), (4, 2))


def intruders(rng: Generator, camera: Camera) -> tuple[list[Limb], list[Standing]]:
    limbs, carried = [], []
    if rng.random() < 0.35:
        grip = np.array([*rng.uniform(0.5, 7.5, 2), rng.uniform(0.6, 2.2)])
        limbs += Arm(rng).limbs(grip, grip + direction(rng.uniform(0, 360), 0))
        if grip[2] > 1.3:
            carried.append(Standing(any_piece(rng), grip - [0, 0, 0.9], rng.uniform(0, 6), rng.uniform(0, 0.5)))
    if rng.random() < 0.06:
        limbs.append(obstacle(rng, camera.eye))
    return limbs, carried


def any_piece(rng: Generator) -> chess.Piece:
    return chess.Piece(int(rng.integers(1, 6)), bool(rng.random() < 0.5))


def under_one_lamp(rng: Generator, look: Look) -> Look:
    """Hard, dark shadows, which have a piece's outline and are easily taken for one."""
    key = rng.uniform(0.8, 1.3) * direction(rng.uniform(0, 360), rng.uniform(25, 60))
    return replace(look, lights=np.array([key, look.lights[1] / 2]), ambient=rng.uniform(0.1, 0.35))


def captured(rng: Generator) -> list[Standing]:
    spots = rng.uniform(-2, 10, (14, 2))
    return [Standing(any_piece(rng), np.array([*spot, 0]), 0) for spot in spots if np.abs(spot - 4).max() > 4.55]


class Studio:
    """Renders a different set, board, light and view each time."""

    def __init__(self, families: list[list[Mesh]], played: list[str]) -> None:
        self.families, self.played = families, played
        self.rasteriser = Rasteriser((800, 600))

    def position(self, rng: Generator, scattered: float) -> dict[int, chess.Piece]:
        played = chess.BaseBoard(self.played[rng.integers(len(self.played))]).piece_map()
        return scattered_position(rng) if rng.random() < scattered else played

    def set_up(
        self,
        rng: Generator,
        size: tuple[int, int],
        elevation: float,
        position: dict[int, chess.Piece],
        painted: float = 0.05,
        varied: bool = False,
    ) -> np.ndarray:
        azimuth = rng.uniform(0, 360) if rng.random() < 0.45 else 90 * rng.integers(4) + rng.normal(0, 6)
        camera = aim_camera(rng, size, azimuth, elevation, rng.uniform(0.85, 1.06), NEAREST_CAMERA)
        look, sloppiness = random_look(rng, self.families), rng.uniform(*SLOPPINESS)
        beside = []
        if varied:
            look = restyled(rng, look)
            look.ground = glaring(rng, look.ground) if rng.random() < GLARING_SHARE else look.ground
            look.polish = rng.uniform(0.08, 0.3) if rng.random() < POLISHED_SHARE else 0
            look.hollows = 0 if rng.random() < NO_HOLLOWS_SHARE else look.hollows
            look.ground = patterned(rng, look.ground) if rng.random() < PATTERNED_SHARE else look.ground
            beside = lined_up(rng) if rng.random() < LINED_UP_SHARE else []
        look.tips, look.tips_from = random_tips(rng, look.colours, painted), rng.uniform(*PAINTED_FROM)
        if varied and rng.random() < CROWNED_SHARE:
            look = crowned(rng, look)
        if rng.random() < 0.3:
            look.ground = blemished(rng, look.ground)
        if rng.random() < 0.3:
            width, height = rng.uniform(1.05, 1.2), rng.uniform(1, 1.12)
            look.meshes = [stretched(mesh, width, height) for mesh in look.meshes]
        self.rasteriser.dress(under_one_lamp(rng, look) if rng.random() < 0.2 else look, camera)
        pieces = [stand(rng, piece, square, sloppiness) for square, piece in position.items()]
        self.rasteriser.set_still(pieces + (beside or captured(rng)[: rng.integers(8)]))
        return labels_of(position)

    def photograph(self, rng: Generator) -> np.ndarray:
        things = clutter(rng, self.rasteriser.camera) if rng.random() < CLUTTERED_SHARE else []
        picture = self.rasteriser.frame(things, [])[0]
        return photographed_well(rng, picture) if rng.random() < GOOD_PHOTO_SHARE else degrade(rng, picture, 0.5)

    def squares(self, rng: Generator) -> Examples:
        elevation = rng.uniform(*[(14, 28), (28, 60), (60, 89.9)][rng.choice(3, p=[0.36, 0.32, 0.32])])
        size = [(640, 480), (512, 384), (320, 240)][rng.choice(3, p=[0.55, 0.33, 0.12])]
        labels, camera = self.set_up(rng, size, elevation, self.position(rng, 0.5)), self.rasteriser.camera
        picture, mask = self.rasteriser.frame(*intruders(rng, camera))
        corners, top = shaken(rng, camera.corners()), int(52 - 20 * np.cos(np.radians(elevation)))
        masks = cut(SQUARE, np.ascontiguousarray(mask), crop_transforms(SQUARE, corners, *size))
        hidden = masks[:, top:65, 15:33].mean((1, 2)) / 255
        labels[hidden > 0.6] = COVERED
        keep = ((hidden < 0.35) | (hidden > 0.6)) & ((labels > 0) | (hidden > 0.02) | (rng.random(64) < 0.55))
        return square_crops(SQUARE, degrade(rng, picture), corners)[keep], labels[keep]

    def pieces(self, rng: Generator) -> Examples:
        elevation = any_elevation(rng, PIECE_VIEWS)
        size = [(800, 600), (640, 480), (448, 336)][rng.choice(3, p=[0.7, 0.22, 0.08])]
        labels = self.set_up(rng, size, elevation, self.position(rng, 0.6), varied=True)
        picture, corners = self.photograph(rng), shaken(rng, self.rasteriser.camera.corners())
        crops = square_crops(EXAMPLE, picture, corners)
        busy_floor = crops[:, 102:114, 22:42].mean(3).std((1, 2)) > 14
        keep = rng.random(64) < np.maximum(worth_keeping(labels, corners, size), 0.3 * busy_floor)
        return crops[keep], labels[keep]

    def kin(self, rng: Generator, painted: float = 0.35) -> Examples:
        """Several pieces of each kind, to be told apart by comparing them within the set."""
        elevation = any_elevation(rng, KIN_VIEWS)
        size = [(800, 600), (640, 480)][rng.integers(2)]
        squares = rng.choice(64, 6 * OF_A_KIND, replace=False).tolist()
        position = {square: chess.Piece(1 + at // OF_A_KIND, at % 2 == 0) for at, square in enumerate(squares)}
        labels = self.set_up(rng, size, elevation, position, painted, varied=True)
        picture = self.photograph(rng)
        return square_crops(EXAMPLE, picture, shaken(rng, self.rasteriser.camera.corners()))[squares], labels[squares]


def worth_keeping(labels: np.ndarray, corners: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """An empty square teaches most when a piece stands in front of it."""
    transforms = crop_transforms(PIECE, corners, *size)
    feet = transforms @ [*PIECE.foot, 1]
    offsets = np.linalg.inv(transforms[:, :, :2]) @ (feet[labels > 0] - feet[:, None]).transpose(0, 2, 1)
    aside, nearer = offsets.transpose(1, 0, 2) / PIECE.pixels_per_square
    behind = ((np.abs(aside) < 0.5) & (nearer > 0) & (nearer < TALL_PIECE_REACH)).any(1)
    return np.where(labels == 0, np.where(behind, 0.55, 0.04), 1)
