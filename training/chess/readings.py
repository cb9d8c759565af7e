"""Makes the occlusion net's examples: what the other nets make of whole rendered boards."""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator

from ..examples import as_input
from ..recipe import in_low_precision
from ..resume import SETTLING_CROPS, resumed
from ..shards import Examples, fill
from .geometry import (
    COVERED,
    EXAMPLE,
    PIECE,
    PIECE_ROWS,
    SQUARE,
    camera_matrix,
    crop_transforms,
    homography,
    project,
    square_crops,
)
from .meshes import load_family
from .nets import PieceNet, SquareNet
from .studio import Studio, Views, any_elevation, shaken
from .transformer import Transformer

# From higher up little is hidden, and the net need only learn to leave the scores alone.
VIEWS: Views = {(17, 32): 0.55, (32, 50): 0.3, (50, 89.9): 0.15}
# As in src/games/chess/see/photo/cells.rs.
SURELY_EMPTY, QUICK_SHARE, TRANSFORMER_SHARE = 0.99, 0.15, 0.65


def view_features(corners: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Each square's foot, the way up, its size, and how far a square of height rises there."""
    camera, down = camera_matrix(homography(corners), *size), crop_transforms(PIECE, corners, *size)[:, :, 1]
    centres = np.array([[square % 8 + 0.5, square // 8 + 0.5, 0.0] for square in range(64)])
    feet, lengths = project(camera, centres), np.linalg.norm(down, axis=1, keepdims=True)
    sizes = lengths * PIECE.pixels_per_square
    middle, middle_size = project(camera, np.array([4.0, 4, 0])), sizes[[27, 28, 35, 36]].mean()
    rises = np.linalg.norm(project(camera, centres + np.array([0, 0, 1])) - feet, axis=1, keepdims=True)
    return np.hstack([(feet - middle) / middle_size, -down / lengths, sizes / middle_size, rises / sizes])


class Reader:
    """Reads renders as the program would."""

    def __init__(self, studio: Studio, quick: Path, slow: Path, transformer: Path) -> None:
        small, large = (255 * torch.rand(SETTLING_CROPS, 3, *cut.size[::-1]) for cut in (SQUARE, PIECE))
        self.studio, self.quick, self.slow = (
            studio,
            resumed(SquareNet(), quick, small),
            resumed(PieceNet(), slow, large),
        )
        self.transformer = Transformer().resumed(transformer)
        for net in (self.quick, self.slow):
            net.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    @torch.no_grad()
    def board(self, rng: Generator) -> Examples:
        """Pieces stand anywhere, so that the net learns how they hide each other and nothing of chess."""
        studio, size = self.studio, (800, 600)
        labels = studio.set_up(rng, size, any_elevation(rng, VIEWS), studio.position(rng, 1), varied=True)
        picture, corners = studio.photograph(rng), shaken(rng, studio.rasteriser.camera.corners())
        small, large = (as_input(torch.from_numpy(square_crops(cut, picture, corners))) for cut in (SQUARE, EXAMPLE))
        quick = in_low_precision(self.quick, small)[0][:, :COVERED].log_softmax(1)
        asked = quick[:, 0].exp() < SURELY_EMPTY
        slow = quick.clone()
        slow[asked] = in_low_precision(self.slow, large[asked, :, PIECE_ROWS])[0][:, :COVERED].log_softmax(1)
        if (asked_again := slow[:, 0].exp() < SURELY_EMPTY).any():
            second = in_low_precision(self.transformer, large[asked_again])[0][:, :COVERED]
            slow[asked_again] = slow[asked_again].lerp(second, TRANSFORMER_SHARE).log_softmax(1)
        features = [slow.lerp(quick, QUICK_SHARE).log_softmax(1), quick, asked[:, None], view_features(corners, size)]
        return np.hstack([np.asarray(part, np.float32) for part in features])[None], labels[None]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="shards already there are kept")
    parser.add_argument("--quick", type=Path, default=Path("models/squares.onnx"))
    parser.add_argument("--slow", type=Path, default=Path("models/pieces.onnx"))
    parser.add_argument("--transformer", type=Path, default=Path("models/transformer.onnx"))
    parser.add_argument("--boards", type=int, default=2000)
    parser.add_argument("--meshes", type=Path, nargs="*", default=[], help="folders of one piece family each")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    studio = Studio([load_family(folder) for folder in arguments.meshes], ["8/8/8/8/8/8/8/8"])
    reader = Reader(studio, arguments.quick, arguments.slow, arguments.transformer)
    # Under their own name, these boards have other seeds than those that the slow net learnt from.
    fill(arguments.out, arguments.boards, reader.board, "read")


if __name__ == "__main__":
    main()
