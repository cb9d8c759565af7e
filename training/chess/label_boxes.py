"""Turns a folder's boxes round pieces into positions with corners, by the grids that Kibitz finds.

Crops are then cut exactly as the program cuts them, and empty squares are examples too.
"""

import argparse
import json
import subprocess
from pathlib import Path

import chess
import numpy as np
from PIL import Image

from .geometry import CLASSES, camera_matrix, homography, project
from .photos import Photo, read_folder

# A base's middle lies inside its box by at least this share of the box's shorter side, from any usual height.
BASE_RADIUS = 0.33
# In squares: how high the middle of a tall piece is.
HALF_HEIGHT = 0.75
# In squares. A base further than this from the middle of its square shows a wrong grid, or a box that is cut short.
MOST_OFF_CENTRE = 0.45


def bases(photo: Photo, corners: np.ndarray) -> np.ndarray:
    """In squares. From above, pieces lean away from the camera, so a base need not be at the bottom of its box."""
    plane, boxes = homography(corners), np.array(photo.boxes)
    middles, sizes = (boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2]
    camera, behind = camera_matrix(plane, *Image.open(photo.path).size), project(np.linalg.inv(plane), middles)
    rises = project(camera, np.insert(behind, 2, HALF_HEIGHT, axis=1)) - middles
    room = sizes / 2 - BASE_RADIUS * sizes.min(1, keepdims=True)
    return project(np.linalg.inv(plane), middles - rises.clip(-room, room))


def position(photo: Photo, corners: np.ndarray, read: chess.BaseBoard) -> chess.BaseBoard | None:
    """None unless every piece on the board has a square of its own, and Kibitz saw nearly the same squares full."""
    board = chess.BaseBoard.empty()
    for place, label in zip(bases(photo, corners), photo.labels, strict=True):
        if np.abs(place - 4).max() > 4.15:
            continue
        file, rank = np.clip(place, 0, 7).astype(int).tolist()
        if np.abs(place - [file + 0.5, rank + 0.5]).max() > MOST_OFF_CENTRE or board.piece_at(chess.square(file, rank)):
            return None
        board.set_piece_at(chess.square(file, rank), chess.Piece.from_symbol(CLASSES[label]))
    return board if (board.occupied ^ read.occupied).bit_count() <= board.occupied.bit_count() // 8 else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kibitz", type=Path, help="the program")
    parser.add_argument("folder", type=Path, help="with a boxes.jsonl; a labels.jsonl is written beside it")
    arguments = parser.parse_args()
    photos = {str(photo.path): photo for photo in read_folder(arguments.folder) if photo.boxes}
    command = [arguments.kibitz, "read", "--json", "--no-hints", *photos]
    lines = []
    for reading in map(json.loads, subprocess.run(command, capture_output=True, check=False).stdout.splitlines()):
        if reading.get("corners"):
            photo, corners = photos[reading["image"]], reading["corners"]
            if board := position(photo, np.array(corners), chess.BaseBoard(reading["fen"])):
                line = {"image": photo.path.name, "fen": board.board_fen(), "corners": corners}
                lines.append(json.dumps(line | {"orientation": "assumed"}) + "\n")
    (arguments.folder / "labels.jsonl").write_text("".join(lines))
    print(f"{arguments.folder.name}: {len(lines)} of {len(photos)} photos have a position")


if __name__ == "__main__":
    main()
