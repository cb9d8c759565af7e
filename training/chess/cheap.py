"""The sets that come inside folding boards: turned from thin dowels, with little cut away."""

import numpy as np
from numpy.random import Generator

from .knights import horse
from .meshes import CUBE, Mesh, ball_profile, lathe, placed, shaded
from .pieces import Profile, TurnedSet


def bead(radius: float, bottom: float, top: float) -> Profile:
    """A ring with a rounded edge."""
    angles = np.linspace(-1.2, 1.2, 5)
    return [(radius - 0.13 * (1 - np.cos(a)), (bottom + top + (top - bottom) * np.sin(a)) / 2) for a in angles]


class CheapSet(TurnedSet):
    """Thick stems under round collars, kings with a flat tab for a cross, and knights that are sawn from the dowel."""

    def __init__(self, rng: Generator) -> None:
        super().__init__(rng)
        self.waist, self.collar = rng.uniform(0.16, 0.26), rng.uniform(0.33, 0.46)
        self.ring = rng.uniform(0.05, 0.09)

    def body(self, top: float, base_scale: float, rings: int) -> Profile:
        base, ring = self.base * base_scale, self.ring * base_scale
        count = max(1, rings) if self.rings else 1
        profile = [(0.46, 0), *bead(0.5, 0.01, 0.6 * base), *bead(0.47 - self.bead, 0.65 * base, base)]
        stem = [(self.waist + (0.36 - self.waist) * (1 - t) ** (self.flare / 2), t) for t in (0.03, 0.3, 0.6, 1)]
        profile += [(radius, base + t * (top - count * ring - base)) for radius, t in stem]
        for below in range(count, 0, -1):
            profile += bead(self.collar - 0.05 * (count - below), top - below * ring, top - (below - 1) * ring)
        return [*profile, (self.waist, top)]

    def pawn(self) -> Mesh:
        head, half = self.rng.uniform(0.3, 0.42), self.rng.uniform(0.14, 0.22)
        return lathe(self.body(1 - 1.85 * half, 1.4, 0) + ball_profile(head, 1 - half, half / head), self.sides)

    def knight(self) -> Mesh:
        base = self.rng.uniform(0.22, 0.42)
        foot = [(0.46, 0), *bead(0.5, 0.01, 0.45 * base), *bead(0.46, 0.55 * base, base), (0, base)]
        points = horse(self.rng, base)[..., :3].reshape(-1, 3)
        half_width, dowel = self.rng.uniform(0.14, 0.32), self.rng.uniform(0.4, 0.52)
        points[:, 1] = np.clip(3 * points[:, 1], -half_width, half_width)
        points[:, 2] = np.minimum(base + (points[:, 2] - base) * self.rng.uniform(1, 1.2), 1)
        points[:, :2] *= np.minimum(1, dowel / np.hypot(points[:, :1], points[:, 1:2]).clip(1e-6))
        head = shaded(points, np.arange(len(points)).reshape(-1, 3), smooth=False)
        return np.concatenate([lathe(foot, self.sides), head])

    def bishop(self) -> Mesh:
        neck, egg, button = self.rng.uniform(0.55, 0.7), self.rng.uniform(0.28, 0.42), self.rng.uniform(0.09, 0.2)
        top = self.rng.uniform(0.9, 0.95)
        head = ball_profile(egg, (neck + top) / 2, (top - neck) / 2 / egg)[:-1]
        tip = ball_profile(button, (1 + top) / 2, (1 - top) / 2 / button)
        return lathe(self.body(neck, 1, int(self.rng.integers(1, 3))) + head + tip, self.sides)

    def crown(self, top: float, base_scale: float) -> Profile:
        """A body under a cup with a domed lid."""
        neck, width = top - self.rng.uniform(0.15, 0.24), self.rng.uniform(0.33, 0.46)
        lid = [(width, top - 0.055), (width, top - 0.04), (0.75 * width, top - 0.015), (0.12, top)]
        return [*self.body(neck, base_scale, 2), (self.waist + 0.03, neck + 0.03), *lid]

    def queen(self) -> Mesh:
        if self.rng.random() < 0.35:
            return placed(super().queen(), (1.1, 1.1, 1), (0, 0, 0))
        top, ball = self.rng.uniform(0.9, 0.96), self.rng.uniform(0.1, 0.22)
        return lathe(self.crown(top, 0.85) + ball_profile(ball, (1 + top) / 2, (1 - top) / 2 / ball), self.sides)

    def king(self) -> Mesh:
        top, span, depth = self.rng.uniform(0.8, 0.9), self.rng.uniform(0.32, 0.6), self.rng.uniform(0.1, 0.26)
        upright = placed(CUBE, (span * self.rng.uniform(0.45, 1), depth, 1.03 - top), (0, 0, (0.97 + top) / 2))
        arms = placed(CUBE, (span, depth, (1 - top) * self.rng.uniform(0.35, 0.6)), (0, 0, (1.02 + top) / 2))
        return np.concatenate([lathe([*self.crown(top, 0.8), (0, top)], self.sides), upright, arms])
