"""Random chess sets: turned on a lathe, or borrowed from mesh families and reproportioned."""

import numpy as np
from numpy.random import Generator

from .knights import horse
from .meshes import CUBE, SPHERE, Mesh, ball_profile, lathe, placed, shaded_by_overhangs, skin, spliced, warped

# Heights against the king's, in a set whose pieces differ most and in one where they differ least.
HEIGHTS = np.array([[0.45, 0.58, 0.67, 0.5, 0.82, 1], [0.6, 0.76, 0.83, 0.67, 0.92, 1]])
WIDTHS = np.array([[0.68, 0.82, 0.8, 0.82, 0.94, 1], [0.86, 0.95, 0.94, 0.96, 1, 1]])
Profile = list[tuple[float, float]]


class TurnedSet:
    """One maker's habits, shared by the six pieces. Each piece is one unit high and wide."""

    def __init__(self, rng: Generator) -> None:
        self.rng = rng
        self.base = rng.uniform(0.13, 0.26)
        self.waist = rng.uniform(0.1, 0.17) if rng.random() < 0.8 else rng.uniform(0.17, 0.25)
        self.flare = rng.uniform(1.2, 3.5)
        self.collar = self.waist + rng.uniform(0.11, 0.2)
        self.bead = rng.uniform(0, 0.09)
        self.belly = rng.choice([0, 0, 0, 0, 0.12])
        self.rings = rng.random() < 0.75
        self.sides = 20 if rng.random() < 0.94 else 8
        self.folk = rng.random() < 0.2  # balls and spikes in place of crowns and crosses

    def foot(self, height: float) -> Profile:
        shape = [(0.48, 0), (0.5, 0.08), (0.5, 0.26), (0.47 - self.bead, 0.34), (0.47, 0.46), (0.43, 0.66)]
        shape += [(0.33, 0.84), (0.31 + self.bead / 2, 0.92), (0.3, 1)]
        return [(radius, z * height) for radius, z in shape]

    def body(self, top: float, base_scale: float, rings: int) -> Profile:
        """Foot, stem, collar and the rings above it."""
        base, rings = self.base * base_scale, rings * self.rings
        collar = top - 0.032 * rings - 0.05
        profile = self.foot(base)
        for t in (0.1, 0.3, 0.6, 1):
            radius = self.waist + (0.27 - self.waist) * (1 - t) ** self.flare + self.belly * np.sin(np.pi * t**0.7)
            profile.append((radius, base + t * (collar - base)))
        profile += [(self.collar, collar + 0.012), (self.collar, collar + 0.028), (self.waist + 0.03, collar + 0.05)]
        for ring in range(rings):
            z = collar + 0.05 + 0.032 * ring
            profile += [(self.waist + 0.1 - 0.02 * ring, z + 0.01), (self.waist + 0.02, z + 0.03)]
        return profile

    def pawn(self) -> Mesh:
        head = self.rng.uniform(0.23, 0.35)
        half = head * self.rng.uniform(0.52, 0.68)
        return lathe(self.body(1 - 1.85 * half, 1.25, 0) + ball_profile(head, 1 - half, half / head), self.sides)

    def knight(self) -> Mesh:
        base = self.rng.uniform(0.2, 0.34)
        foot = lathe([*self.foot(base - 0.03), (0.37, base - 0.015), (0.36, base), (0, base)], self.sides)
        return np.concatenate([foot, horse(self.rng, base)])

    def bishop(self) -> Mesh:
        neck, mitre = self.rng.uniform(0.58, 0.72), self.rng.uniform(0.21, 0.32)
        finial, point = self.rng.uniform(0.05, 0.12), self.rng.uniform(0.8, 1.6)
        steps = np.linspace(0.04, 0.97, 14)
        head = [(mitre * np.sin(np.pi * (0.1 + 0.87 * t) ** 0.8) ** (point if t > 0.3 else 1), t) for t in steps]
        angles = np.linspace(0, 2 * np.pi, 20, endpoint=False)
        rings = np.array([np.column_stack([r * np.cos(angles), r * np.sin(angles), np.full(20, t)]) for r, t in head])
        if not self.folk and self.rng.random() < 0.75:
            across = rings[..., 2] - 0.35 - 1.3 * rings[..., 0]
            rings[(np.abs(across) < 0.06) & (rings[..., 0] > 0), :2] *= 0.35
        rings[..., 2] = neck + rings[..., 2] * (0.95 - neck)
        parts = [self.body(neck + 0.02, 1, int(self.rng.integers(1, 3))), ball_profile(finial, 0.965, 0.035 / finial)]
        return np.concatenate([skin(rings), *(lathe(part, self.sides) for part in parts)])

    def rook(self) -> Mesh:
        top, rim = self.rng.uniform(0.3, 0.42), self.rng.uniform(0.87, 0.94)
        wall, turret = top - self.rng.uniform(0.07, 0.13), self.rng.uniform(0.68, 0.8)
        inside, floor = top - self.rng.uniform(0.08, 0.14), self.rng.uniform(0.8, 0.87)
        count = int(self.rng.choice([0, 4, 4, 5, 6, 6, 8]))
        rim, lower = rim if count else 1, top - self.rng.uniform(0, 0.06)
        tower = [(wall + 0.05, 0.38), (wall, 0.55), (wall, turret - 0.07), (wall + self.bead, turret - 0.05)]
        tower += [(wall + 0.01, turret - 0.02), (lower, turret), (top, rim), (inside, rim), (inside, floor), (0, floor)]
        parts = [lathe([*self.foot(self.base * 1.25), *tower], self.sides)]
        section = [(top, rim), (top, 1), (inside, 1), (inside, rim)]
        angles = np.linspace(0, 2 * np.pi / max(count, 1) * self.rng.uniform(0.6, 0.82), 4)
        arc = np.array([[(r * np.cos(a), r * np.sin(a), z) for r, z in section] for a in angles])
        ends = [np.repeat(arc[end].mean(0)[None, None], 4, 1) for end in (0, -1)]
        merlon = skin(np.concatenate([ends[0], arc, ends[1]])[::-1])
        parts += [placed(merlon, (1, 1, 1), (0, 0, 0), 2 * np.pi * index / count) for index in range(count)]
        return np.concatenate(parts)

    def queen(self) -> Mesh:
        neck, crown = self.rng.uniform(0.66, 0.77), self.rng.uniform(0.26, 0.38)
        rim, finial = self.rng.uniform(0.86, 0.93), self.rng.uniform(0.055, 0.12)
        points = 0 if self.folk or self.rng.random() < 0.15 else int(self.rng.choice([6, 8, 8, 10, 12]))
        cup = [
            (self.waist + 0.01, neck),
            (0.7 * self.waist + 0.35 * crown, (neck + rim) / 2),
            (crown * 0.85, rim - 0.025),
        ]
        cup += [(crown, rim), (crown * 0.7, rim - 0.015)]
        angles = np.linspace(0, 2 * np.pi, 4 * points or 20, endpoint=False)
        rings = np.array([np.column_stack([r * np.cos(angles), r * np.sin(angles), 0 * angles + z]) for r, z in cup])
        if points:
            dip = (1 - np.cos(points * angles)) / 2 * self.rng.uniform(0.5, 1.3)
            rings[3] += dip[:, None] * (rings[2] - rings[3])
        dome = [(crown * 0.72, rim - 0.02), (crown * 0.58, rim + 0.012), (0.1, 0.945)]
        parts = [self.body(neck, 0.85, 2), dome + ball_profile(finial, 1 - 0.42 * finial, 0.42)]
        return np.concatenate([skin(rings), *(lathe(part, self.sides) for part in parts)])

    def king(self) -> Mesh:
        top, crown = self.rng.uniform(0.78, 0.86), self.rng.uniform(0.25, 0.35)
        neck = top - self.rng.uniform(0.12, 0.2)
        head = [(self.waist + 0.02, neck + 0.02), (crown, top - 0.015), (crown, top), (crown * 0.7, top + 0.015)]
        body = self.body(neck, 0.8, 2) + head + [(0.11, top + 0.03), (0.1, top + 0.04)]
        if self.folk or self.rng.random() < 0.08:
            spike = [(0.05, top + 0.05), (self.rng.uniform(0.08, 0.14), top + 0.09), (0.06, 0.96), (0, 1)]
            parts = [lathe(body + spike, self.sides)]
            return np.concatenate([*parts, placed(SPHERE, (0.07, 0.07, 0.03), (0, 0, 0.97))][: self.rng.integers(1, 3)])
        bar, depth, span = self.rng.uniform(0.08, 0.15), self.rng.uniform(0.06, 0.13), self.rng.uniform(0.24, 0.42)
        middle = (top + 1.04) / 2
        upright = placed(CUBE, (bar, depth, 1 - top), (0, 0, (1 + top) / 2))
        arms = placed(CUBE, (span, depth, bar * 0.45), (0, 0, middle))
        return np.concatenate([lathe([*body, (0, top + 0.045)], self.sides), upright, arms])

    def piece(self, kind: int) -> Mesh:
        return [self.pawn, self.knight, self.bishop, self.rook, self.queen, self.king][kind]()


def random_set(rng: Generator, families: list[list[Mesh]]) -> list[Mesh]:
    """Pawn to king, at their size on the board."""
    turned, shapes = TurnedSet(rng), []
    main = families[rng.integers(len(families))] if families and rng.random() < 0.6 else None
    for kind in range(6):
        shape = main[kind] if main else turned.piece(kind)
        if families and rng.random() < 0.2:
            other = families[rng.integers(len(families))][kind]
            shape = other if kind == 1 or rng.random() < 0.5 else spliced(shape, other, 0.4)
        shapes.append(warped(shape, rng.normal(0, 0.07, 3), rng.normal(0, 0.03)))
    return [shaded_by_overhangs(shape) for shape in sized(rng, shapes)]


def sized(rng: Generator, shapes: list[Mesh]) -> list[Mesh]:
    """Gives six pieces, each one unit high and wide, the proportions of a set."""
    tall = rng.uniform(1.15, 1.95)
    heights = tall * (HEIGHTS[0] + rng.random() * np.ptp(HEIGHTS, axis=0)) * rng.uniform(0.96, 1.04, 6)
    wide = np.clip(tall * rng.uniform(0.36, 0.48), 0.52, 0.82)
    widths = wide * (WIDTHS[0] + rng.random() * np.ptp(WIDTHS, axis=0)) * rng.uniform(0.96, 1.04, 6)
    return [placed(shape, (w, w, h), (0, 0, 0)) for shape, w, h in zip(shapes, widths, heights, strict=True)]
