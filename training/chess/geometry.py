"""Upright crops of squares. Twin of src/vision/pose.rs and src/games/chess/see/crop.rs."""

from typing import NamedTuple

import cv2
import numpy as np


class Framing(NamedTuple):
    size: tuple[int, int]
    pixels_per_square: float
    foot: tuple[float, float]


SQUARE = Framing((48, 80), 32, (24, 58))
PIECE = Framing((64, 112), 46, (32, 86))
# For the transformer, in whole patches. It takes in the head of a king that is tall for its board.
TALL_PIECE = Framing((56, 140), 46, (28, 108))
# What is stored for both those nets, and the rows of it that the slow net reads.
EXAMPLE = Framing((64, 140), 46, (32, 108))
PIECE_ROWS = slice(22, 134)
OF_A_KIND = 4  # pieces on each board of a kin shard, which lists them from pawns to kings
BOARD_CORNERS = np.array([[0, 0], [8, 0], [8, 8], [0, 8]], np.float32)
CLASSES = ".PNBRQKpnbrqk#"
COVERED = CLASSES.index("#")


def homography(corners: np.ndarray) -> np.ndarray:
    return cv2.getPerspectiveTransform(BOARD_CORNERS, corners.astype(np.float32))


def project(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    projected = points @ matrix[:, :-1].T + matrix[:, -1]
    return projected[..., :2] / projected[..., 2:]


def camera_matrix(plane: np.ndarray, width: int, height: int) -> np.ndarray:
    """The 3x4 projection that extends a plane's homography to points above it."""
    zooms = np.arange(-16, 33) / 16
    lenses = np.array([[[f, 0, width / 2], [0, f, height / 2], [0, 0, 1]] for f in max(width, height) * 2**zooms])
    across, along, origin = (np.linalg.inv(lenses) @ plane).transpose(2, 0, 1)
    lengths = np.linalg.norm(across, axis=1), np.linalg.norm(along, axis=1)
    skew = (across * along).sum(1) / (lengths[0] * lengths[1])
    # An overhead view says nothing about the lens, so a usual one is preferred.
    best = np.argmin(skew**2 + np.log(lengths[0] / lengths[1]) ** 2 + 0.002 * zooms**2)
    up = np.cross(across[best], along[best])
    up *= np.sqrt(lengths[0][best] * lengths[1][best]) / np.linalg.norm(up)
    vertical = lenses[best] @ (-up if up @ origin[best] > 0 else up)
    return np.column_stack([plane[:, 0], plane[:, 1], vertical, plane[:, 2]])


def crop_transforms(framing: Framing, corners: np.ndarray, width: int, height: int) -> np.ndarray:
    """For each square, the 2x3 map from crop pixels to picture pixels."""
    camera = camera_matrix(homography(corners), width, height)
    centres = np.array([[square % 8 + 0.5, square // 8 + 0.5, 0.0] for square in range(64)])
    feet = project(camera, centres)
    steps = (project(camera, centres[:, None] + 0.01 * np.eye(3)) - feet[:, None]) / 0.01
    scales = np.linalg.norm(steps[:, :2], 2, axis=(1, 2)) / framing.pixels_per_square
    up = steps[:, 2] + [0, -1e-3]  # straight below the camera, any direction will do
    up /= np.linalg.norm(up, axis=1, keepdims=True)
    axes = scales[:, None, None] * np.stack([up[:, ::-1] * [-1, 1], -up], axis=2)
    return np.concatenate([axes, (feet - axes @ framing.foot)[..., None]], axis=2)


def white_balance(picture: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """Gains that bring the light squares to the same grey in any light."""
    steps = (np.arange(32) + 0.5) / 4
    spots = project(homography(corners), np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2))
    x = np.clip(np.round(spots[:, 0]), 0, picture.shape[1] - 1).astype(int)
    y = np.clip(np.round(spots[:, 1]), 0, picture.shape[0] - 1).astype(int)
    light = np.sort(picture[y, x], axis=0)[len(x) * 85 // 100].astype(float)
    return 200 / np.maximum(light, max(16.0, 0.5 * light.max()))


def cut(framing: Framing, picture: np.ndarray, transforms: np.ndarray) -> np.ndarray:
    pyramid = [picture]
    crops = []
    for transform in transforms:
        level = max(0, int(np.floor(np.log2(np.hypot(*transform[:, 0])) + 0.3)))
        while len(pyramid) <= level:
            pyramid.append(cv2.pyrDown(pyramid[-1]))
        crops.append(
            cv2.warpAffine(
                pyramid[level],
                transform / 2**level,
                framing.size,
                flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            )
        )
    return np.stack(crops)


def square_crops(framing: Framing, picture: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """The classifier's 64 inputs, as BGR bytes, from a1 to h8."""
    crops = cut(framing, picture, crop_transforms(framing, corners, picture.shape[1], picture.shape[0]))
    gains = white_balance(picture, corners).astype(np.float32)
    balanced = np.minimum(np.arange(256, dtype=np.float32)[:, None, None] * gains + 0.5, 255).astype(np.uint8)
    return cv2.LUT(np.concatenate(crops), balanced).reshape(crops.shape)
