"""How far a run has got, by the time that it has had."""

import time

import torch


def minutes_worked() -> float:
    """Processor time, so that a busy machine or a pause takes nothing from a run. A GPU's work does not show in it."""
    return (time.time() if torch.cuda.is_available() else time.process_time()) / 60


class Schedule:
    """Goes from 0 to 1 in `total` minutes of work, or faster if it must to end by `deadline`, a Unix time."""

    def __init__(self, total: float, deadline: float, minutes: float, progress: float) -> None:
        self.total, self.deadline, self.minutes, self.progress = total, deadline, minutes, progress
        self.worked, self.now = minutes_worked(), time.time()

    def advance(self) -> None:
        worked, now = minutes_worked(), time.time()
        share_of_time_left = (now - self.now) / (self.deadline - self.now) if now < self.deadline else 1
        step = max((worked - self.worked) / self.total, share_of_time_left * (1 - self.progress))
        self.progress = min(self.progress + step, 1)
        self.minutes += worked - self.worked
        self.worked, self.now = worked, now

    def pace(self) -> float:
        """The share of the full learning rate: a short rise, a plateau, and a long fall."""
        return min(0.05 + self.progress / 0.015, 1, 1.25 * (1.005 - self.progress))
