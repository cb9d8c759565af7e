"""SOAP, by Nikhil Vyas and others: Adam, along the main directions of a matrix's gradients.

Only the shorter side is turned, which adds a fifth to the time of a transformer's step.
"""

import torch
from torch import Tensor

from .examples import DEVICE
from .recipe import HAS_BFLOAT16

# The share of each running mean that a step replaces: of the gradient, of its square, and of its covariance.
NEW_MEAN, NEW_SQUARE, NEW_COVARIANCE = 0.1, 0.01, 0.03
# The directions change slowly, and are slow to find.
STEPS_BETWEEN_TURNS = 20


def product(one: Tensor, other: Tensor) -> Tensor:
    with torch.autocast(DEVICE, torch.bfloat16, enabled=HAS_BFLOAT16):
        return (one @ other).float()


def turn(state: dict[str, Tensor]) -> None:
    """Finds the directions again, and carries the running means over to them."""
    directions = torch.linalg.eigh(state["covariance"]).eigenvectors
    change = state["directions"].T @ directions
    state.update(directions=directions, mean=state["mean"] @ change, square=state["square"] @ change.square())


class Soap(torch.optim.Optimizer):
    def __init__(self, groups: list[dict[str, object]]) -> None:
        super().__init__(groups, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weights in group["params"]:
                is_wide = weights.shape[0] < weights.shape[1]
                step = self.step_for(weights, weights.grad.T if is_wide else weights.grad)
                weights.sub_(step.T if is_wide else step, alpha=group["lr"])

    def step_for(self, weights: Tensor, gradient: Tensor) -> Tensor:
        if not (state := self.state[weights]):
            identity = torch.eye(gradient.shape[1], device=gradient.device)
            state.update(mean=torch.zeros_like(gradient), square=torch.zeros_like(gradient))
            state.update(count=0, directions=identity, covariance=torch.zeros_like(identity))
        state["covariance"].lerp_(product(gradient.T, gradient), NEW_COVARIANCE)
        if state["count"] % STEPS_BETWEEN_TURNS == 0:
            turn(state)
        state["count"] += 1
        turned = product(gradient, state["directions"])
        # Both means begin at zero, which is made up for.
        mean = state["mean"].lerp_(turned, NEW_MEAN) / (1 - (1 - NEW_MEAN) ** state["count"])
        square = state["square"].lerp_(turned.square(), NEW_SQUARE) / (1 - (1 - NEW_SQUARE) ** state["count"])
        return product(mean.div_(square.sqrt_().add_(1e-10)), state["directions"].T)
