"""Renders videos of whole games. Each folder gets video.mp4, truth.pgn and the times in truth.json."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import chess
import chess.pgn
import cv2
import numpy as np
from numpy.random import Generator

from ..clock.running import BLITZ, CLASSICAL, Control, RunningClock
from ..film import FRAME_RATE, film
from ..poor_camera import PoorCamera, kept_frames, random_faults
from .acting import RESULT_SQUARES, Table
from .games import random_game
from .geometry import project
from .meshes import load_family
from .raster import Rasteriser
from .scene import BOARD_EXTENT, Camera, aim_camera, random_look

KINDS = [
    "game",
    "poor",
    "evening",
    "blitz",
    "classical",
    "demo",
    "fussy",
    "hand-held",
    "two-games",
    "painted",
    "painted-tops",
    "chess960",
    "online",
    "put-right",
]
# Morphy against the Duke of Brunswick and Count Isouard, Paris 1858.
OPERA_GAME = """e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 Bxb5+ Nbd7
O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#"""
SPECIAL_MOVES = "e4 Nf6 e5 d5 exd6 e6 dxc7 Be7 Nf3 O-O cxb8=N Rxb8 Bc4 b5"
KNIGHTS_TAKEN = "Nf3 Nc6 Ne5 Nxe5 Nc3 Nf6 Nd5 a6 Nxf6+ gxf6"
# Castling there fills the same squares as the rook's move to g1.
CHESS960_START = "rbbqnknr/pppppppp/8/8/8/8/PPPPPPPP/RBBQNKNR w KQkq - 0 1"
CHESS960_GAME = "e4 e5 Ngf3 Ngf6 O-O Rg8 d3 d6"
# Black's first reply is made with another pawn, and the second with a knight that goes where it cannot.
PUT_RIGHT_GAME, SLIPS = "e4 e5 Nf3 Nc6 Bc4 Bc5", {1: "d7d5", 3: "b8b6"}
BISHOPS_AMONG_PAWNS = "e4 d5 Bd3 Be6 b3 g6 Bb2 Bg7"
BISHOPS_SHAPED_AS_PAWNS = (0, 1, 0, 3, 4, 5)
# From pawn to king, in blue, green and red.
TOP_PAINTS = np.array(
    [[0.1, 0.1, 0.8], [0.1, 0.7, 0.1], [0.8, 0.3, 0.1], [0.1, 0.8, 0.8], [0.7, 0.1, 0.7], [0.8, 0.8, 0.1]]
)
GREEN_AND_BLUE = (np.array([0.05, 0.5, 0.1]), np.array([0.55, 0.12, 0.08]))  # blue, green and red


@dataclass
class Script:
    games: list[chess.Board]
    elevation: float
    azimuth: float
    pace: float = 1.0  # 1 is a move of about 1.3 s
    think: float = 0.6  # mean seconds between moves; below zero, the hands overlap
    fussiness: float = 0.15
    size: tuple[int, int] = (640, 480)
    sway: float = 0.0  # pixels by which a hand-held camera wanders
    knocks: list[float] = field(default_factory=list)
    colours: tuple[np.ndarray, np.ndarray] | None = None  # of the pieces
    tips: dict[chess.Piece, np.ndarray] = field(default_factory=dict)  # the paint on their tops
    shapes: tuple[int, ...] = (0, 1, 2, 3, 4, 5)  # which mesh each kind has, from pawn to king
    control: Control | None = None  # of a clock beside the board
    reaches_for_clock: bool = True
    dawdling: float = 0.0  # see `Table`
    slips: dict[int, str] = field(default_factory=dict)  # by ply: a wrong move that is made first, and put back


def game_of(moves: str, start: str = chess.STARTING_FEN) -> chess.Board:
    board = chess.Board(start, chess960=start != chess.STARTING_FEN)
    for san in moves.split():
        board.push_san(san)
    return board


def script_for(kind: str, rng: Generator) -> Script:
    beside = rng.choice([0, 180]) + rng.normal(0, 8)
    if kind == "game":
        game = random_game(rng, int(rng.integers(50, 100)))
        return Script([game], rng.uniform(25, 60), beside if rng.random() < 0.6 else rng.uniform(0, 360), 0.9, 0.4)
    if kind == "poor":
        game = random_game(rng, int(rng.integers(20, 37)))
        return Script([game], rng.uniform(15, 60), beside if rng.random() < 0.6 else rng.uniform(0, 360), 0.9, 0.6)
    if kind == "evening":
        games = [random_game(rng, int(rng.integers(40, 70))) for _ in range(10)]
        return Script(games, 20, beside, pace=0.8, think=-0.1, fussiness=0.03)
    if kind == "demo":
        return Script(
            [game_of(OPERA_GAME)],
            44,
            352,
            think=1.5,
            fussiness=0,
            size=(1280, 720),
            control=BLITZ[2],
            reaches_for_clock=False,
        )
    if kind in ("blitz", "classical"):
        control = (BLITZ if kind == "blitz" else CLASSICAL)[rng.integers(len(BLITZ))]
        think = 0.5 if kind == "blitz" else 2.0
        return Script([random_game(rng, 80)], rng.uniform(28, 52), beside, 0.8, think, 0.05, control=control)
    if kind == "online":
        game, view = random_game(rng, 28, is_hasty=True), beside if rng.random() < 0.6 else rng.uniform(0, 360)
        return Script([game], rng.uniform(30, 65), view, 0.9, 2.0, 0.3, dawdling=rng.uniform(0.7, 2))
    if kind == "put-right":
        return Script([game_of(PUT_RIGHT_GAME)], 48, beside, 0.8, 2.0, 0, slips=SLIPS)
    if kind == "fussy":
        return Script([game_of(SPECIAL_MOVES)], 38, beside, fussiness=1, knocks=[9.0])
    if kind == "painted":
        return Script([game_of(KNIGHTS_TAKEN)], 45, beside, pace=0.8, fussiness=0, colours=GREEN_AND_BLUE)
    if kind == "painted-tops":
        tips = {chess.Piece(role, side): TOP_PAINTS[role - 1] for role in chess.PIECE_TYPES for side in chess.COLORS}
        games = [game_of(BISHOPS_AMONG_PAWNS)]
        return Script(games, 89, beside, pace=0.8, fussiness=0, tips=tips, shapes=BISHOPS_SHAPED_AS_PAWNS)
    if kind == "chess960":
        return Script([game_of(CHESS960_GAME, CHESS960_START)], 52, 290, pace=0.8, fussiness=0, size=(800, 600))
    if kind == "hand-held":
        return Script([random_game(rng, 10)], 50, rng.uniform(0, 360), sway=14)
    return Script([random_game(rng, 12), random_game(rng, 8)], 22, beside, pace=0.8, think=-0.1, fussiness=0)


def perform(
    rng: Generator, table: Table, script: Script, clock: RunningClock | None
) -> tuple[list[chess.pgn.Game], list[list[float]]]:
    """The games as played, and for each move the time at which the hand is back off the board."""
    records, times = [], []
    for number, game in enumerate(script.games):
        if number:
            table.swap_ends()
        table.now += 2
        board, left = game.root(), []
        presses = [table.now]
        for ply, move in enumerate(game.move_stack):
            if ply in script.slips:
                table.blunder(board, chess.Move.from_uci(script.slips[ply]), 3)
            lever = clock.lever(board.turn) if clock and script.reaches_for_clock else None
            table.play(board, move, rng.random() < script.fussiness, lever)
            presses.append(table.let_go_at + (0.4 if lever is None else 0))
            board.push(move)
            left.append(round(table.now - 0.1 * script.pace, 2))
            table.now += script.think * rng.uniform(0.3, 1.7)
        if clock:
            clock.presses = presses
        table.now += 2.5
        records.append(chess.pgn.Game.from_board(game))
        times.append(left)
        if len(script.games) > 1 and number % 2 == 0 and not game.is_game_over():
            records[-1].headers["Result"] = str(rng.choice(list(RESULT_SQUARES)))
            table.signal(records[-1].headers["Result"])
            table.now += 3
    return records, times


def camera_motion(script: Script, time: float) -> np.ndarray:
    knocked = sum(float(np.clip((time - knock) / 0.2, 0, 1)) for knock in script.knocks)
    turn = 4 * knocked + 0.1 * script.sway * np.sin(0.9 * time)
    motion = cv2.getRotationMatrix2D((script.size[0] / 2, script.size[1] / 2), turn, 1)
    motion[:, 2] += knocked * np.array([18, -27]) + script.sway * np.sin(np.array([1.3, 0.7]) * time)
    return motion


def poor_camera(rng: Generator, camera: Camera, seconds: float) -> PoorCamera:
    squares = np.array([[x + 0.5, y + 0.5, 0] for x in range(8) for y in range(8)])
    outline = project(camera.matrix, BOARD_EXTENT)
    return PoorCamera(random_faults(rng, seconds), camera.size, outline, project(camera.matrix, squares))


def render(kind: str, seed: int, families: list[Path], folder: Path, quality: int, hides_clock: bool) -> None:
    rng = np.random.default_rng([2, seed])
    script = script_for(kind, rng)
    look = random_look(rng, [load_family(family) for family in families])
    exposure = rng.uniform(0.8, 1.05) / (look.ambient + look.lights[:, 2].sum())
    look = replace(look, lights=look.lights * exposure, ambient=look.ambient * exposure, tips=script.tips)
    look = replace(look, colours=script.colours or look.colours, meshes=[look.meshes[shape] for shape in script.shapes])
    width, height = script.size
    oversize = 1.5 if kind == "demo" else 1.25
    rasteriser = Rasteriser((int(width * oversize), int(height * oversize)))
    fill = 0.8 if script.sway or script.knocks else rng.uniform(0.85, 0.95)
    fill = 0.72 if script.control and script.reaches_for_clock else fill
    rasteriser.dress(look, aim_camera(rng, script.size, script.azimuth, script.elevation, fill))
    table = Table(rng, rasteriser.heights, script.pace, script.games[0].root())
    table.dawdling = script.dawdling
    clock = RunningClock(np.random.default_rng([5, seed]), script.control, script.azimuth) if script.control else None
    records, times = perform(rng, table, script, clock)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "truth.pgn").write_text("\n\n".join(map(str, records)) + "\n")
    count = int(table.now * FRAME_RATE)
    poor = poor_camera(rng, rasteriser.camera, table.now) if kind == "poor" else None
    kept = kept_frames(rng, poor.faults, count) if poor else np.ones(count, bool)
    truth = {"hand_left": times} | ({"elevation": script.elevation, "faults": asdict(poor.faults)} if poor else {})
    (folder / "truth.json").write_text(json.dumps(truth | (clock.truth() if clock else {})) + "\n")
    speckle = rng.normal(0, 0 if kind == "demo" else 2.5, (7, height, width, 3)).astype(np.int8)

    def frames() -> Iterator[np.ndarray]:
        still, pose = None, np.empty(0)
        faces: object = None
        blank = np.zeros((height, width, 3), np.uint8)
        for index in range(count):
            if not kept[index]:
                yield blank
                continue
            time = index / FRAME_RATE
            limbs, carried = table.moving_at(time)
            last_pose, pose = pose, np.array([limb.end for limb in limbs])
            if still is not table.still_at(time):
                rasteriser.set_still(still := table.still_at(time))
                last_pose = np.empty(0)
            in_view = clock.faces(time) if clock and not hides_clock else ()
            last_faces, faces = faces, in_view
            if not np.array_equal(pose, last_pose) or faces is not last_faces:
                drawn = rasteriser.frame(limbs, carried, in_view)[0]
            picture = poor.show(drawn, time) if poor else drawn
            if script.sway or script.knocks:
                picture = cv2.warpAffine(
                    drawn, camera_motion(script, time), script.size, borderMode=cv2.BORDER_REPLICATE
                )
            drift = 1 if kind == "demo" else 1 + 0.05 * np.sin(time / 3)
            yield cv2.addWeighted(picture, drift, speckle[rng.integers(7)], 1, 0, dtype=cv2.CV_8U)

    film(frames(), script.size, folder, poor.faults.quality if poor else quality, np.flatnonzero(~kept).tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quality", type=int, default=24, help="x264's CRF: higher is smaller")
    parser.add_argument("--meshes", type=Path, nargs="*", default=[])
    parser.add_argument("--hide-clock", action="store_true", help="the players still press it")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    render(arguments.kind, arguments.seed, arguments.meshes, arguments.folder, arguments.quality, arguments.hide_clock)


if __name__ == "__main__":
    main()
