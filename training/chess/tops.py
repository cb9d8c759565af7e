"""The net that reads the paint on a piece's top, and its examples. It takes RGB from 0 to 255.

From straight above, a bishop has a pawn's outline, so people who film from there give each kind a colour. Colours
mean nothing from one set to the next, and the slow net learns to ignore them.
"""

import argparse
from pathlib import Path

import chess
import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from ..examples import Pool
from ..layers import convolution
from ..recipe import Recipe, in_low_precision, jostled, relit
from ..shards import Examples, fill, save
from .geometry import OF_A_KIND, PIECE_ROWS
from .meshes import load_family
from .nets import centred
from .photo_crops import photo_examples
from .photos import read_folder
from .studio import Studio

# Of the rendered boards. The rest, and all photos, teach that a plain top has no hue, whatever the piece's own colour.
PAINTED_SHARE = 0.6
# Out of 255. A colour nearer to grey than this has too little hue to tell from a cast in the light.
FAINT = 40
# In pixels: the side of the patches among which the top is looked for. The smallest dots are about as wide.
PATCH = 4
# An answer further than this from the true hue, whose length is at most one, might pass for another paint.
TOLERANCE = 0.4
MOST_PHOTOS_OF_A_SET = 40


def hue(colours: Tensor) -> Tensor:
    """Along the second dimension: a colour less its grey, at a length near one unless it is faint."""
    tint = colours - colours.mean(1, keepdim=True)
    return tint / (tint.square().sum(1, keepdim=True) + FAINT**2).sqrt()


class TopNet(nn.Module):
    """It only chooses where to look, and how far to believe it. The hue is the picture's own, so any paint serves."""

    def __init__(self) -> None:
        super().__init__()
        self.near = nn.Sequential(convolution(3, 16, stride=2), convolution(16, 16, stride=2))
        # Wide enough to tell the piece's own top from a neighbour's.
        self.wide = nn.Sequential(
            convolution(16, 24, stride=2),
            convolution(24, 32, stride=2),
            convolution(32, 32),
            convolution(32, 4 * PATCH**2, 1),
            nn.PixelShuffle(PATCH),
        )
        self.both = convolution(16 + 4, 16)
        self.choice = nn.Sequential(nn.Conv2d(16, 2, 1, bias=False), nn.BatchNorm2d(2))

    def forward(self, crops: Tensor) -> tuple[Tensor]:
        near = self.near(centred(crops))
        is_top, is_paint = self.choice(self.both(torch.cat([near, self.wide(near)], 1))).flatten(2).chunk(2, 1)
        hues = hue(nn.functional.avg_pool2d(crops, PATCH)).flatten(2)
        return ((hues * is_paint.sigmoid() * is_top.softmax(2)).sum(2),)


class Tops(Recipe):
    rate, photo_share = 1e-2, 0.1

    def begin(self, pictures: Tensor) -> nn.Module:
        return TopNet()

    def augmented(self, pictures: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
        return relit(jostled(pictures, mirror=True)), labels

    def loss_of_a_batch(self, net: nn.Module, pool: Pool) -> Tensor:
        """Hard examples are not drawn again sooner. Most are hidden tops, and the net would learn to guess."""
        pictures, labels = self.draw(pool)
        return self.losses(in_low_precision(net, pictures)[0], labels).mean()

    def losses(self, outputs: Tensor, labels: Tensor) -> Tensor:
        return (outputs - hue(labels)).square().sum(1)

    def wrong(self, outputs: Tensor, labels: Tensor) -> float:
        return (self.losses(outputs, labels) > TOLERANCE**2).float().mean().item()


RECIPES: dict[str, Recipe] = {"tops": Tops()}


def render(studio: Studio, rng: Generator) -> Examples:
    """Each label is the top's paint in RGB, or black if there is none."""
    crops, _ = studio.kin(rng, PAINTED_SHARE)
    tips = studio.rasteriser.look.tips
    # Pawns have tips only where each kind has a paint. Other tips are in the other side's colour.
    is_painted = chess.Piece(chess.PAWN, chess.WHITE) in tips
    paints = [tips[chess.Piece(kind, chess.WHITE)][::-1] if is_painted else np.zeros(3) for kind in chess.PIECE_TYPES]
    return crops[:, PIECE_ROWS], 255 * np.repeat(np.array(paints, np.float32), OF_A_KIND, axis=0)


def plain_tops(folder: Path) -> list[Examples]:
    rng, photos = np.random.default_rng(0), read_folder(folder)
    some = photos[:: len(photos) // MOST_PHOTOS_OF_A_SET + 1]
    examples = [example for photo in some for example in photo_examples(rng, "pieces", photo, 1)]
    return [(crops[:, PIECE_ROWS], np.zeros((len(crops), 3), np.float32)) for crops, _ in examples]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="shards already there are kept")
    parser.add_argument("--boards", type=int, required=True)
    parser.add_argument("--meshes", type=Path, nargs="*", default=[], help="folders of one piece family each")
    parser.add_argument("--photos", type=Path, nargs="*", default=[], help="folders of labelled photos of plain sets")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    studio = Studio([load_family(folder) for folder in arguments.meshes], [])
    fill(arguments.out, arguments.boards, lambda rng: render(studio, rng))
    for folder in arguments.photos:
        save(arguments.out / f"photos-{folder.name}.npz", plain_tops(folder))


if __name__ == "__main__":
    main()
