"""Muon, by Keller Jordan and others: a layer's step has the same length in every direction of its gradient.

PyTorch's own takes no convolutions, and works in 16-bit arithmetic, which many processors do very slowly.
"""

import torch
from torch import Tensor, nn

MOMENTUM, WEIGHT_DECAY = 0.9, 0.05
# With this, a step is about as long as AdamW's at the same rate.
STEP_SIZE = 0.2
# Directions that are weaker than this share of the strongest are mostly noise, and are not raised to full length.
WEAKEST_DIRECTION = 0.003
# A smaller layer has too few directions to gain, and is left to AdamW.
FEWEST_OUTPUTS = 16
# Jordan's polynomial, and how often it is applied. It brings singular values near to one by products alone.
POLYNOMIAL, ROUNDS = (3.4445, -4.775, 2.0315), 5


def evened(step: Tensor) -> Tensor:
    """The nearest matrix whose singular values are all one."""
    squares, directions = torch.linalg.eigh(step @ step.T)
    lengths = (squares.clamp(0) + WEAKEST_DIRECTION**2 * squares[-1] + 1e-30).sqrt()
    return (directions / lengths) @ directions.T @ step


def roughly_evened(step: Tensor) -> Tensor:
    """For a GPU, which is quick at 16-bit products and slow to find eigenvectors."""
    first, third, fifth = POLYNOMIAL
    step = (step / (step.norm() + 1e-12)).bfloat16()
    for _ in range(ROUNDS):
        square = step @ step.T
        step = step.addmm(square.addmm(square, square, beta=third, alpha=fifth), step, beta=first)
    return step.float()


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: list[nn.Parameter]) -> None:
        super().__init__(weights, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        rate = self.param_groups[0]["lr"]
        for weights in self.param_groups[0]["params"]:
            gradient = weights.grad.flatten(1)
            momentum = self.state[weights].setdefault("momentum", torch.zeros_like(gradient))
            step = gradient.lerp(momentum.lerp_(gradient, 1 - MOMENTUM), MOMENTUM)
            step = roughly_evened(step) if step.is_cuda else evened(step)
            weights.mul_(1 - rate * WEIGHT_DECAY)
            weights.sub_(step.reshape(weights.shape), alpha=rate * STEP_SIZE * max(step.shape) ** 0.5)


def optimisers(net: nn.Module, with_muon: bool) -> list[torch.optim.Optimizer]:
    def suits_muon(weights: Tensor) -> bool:
        return with_muon and weights.requires_grad and weights.dim() > 1 and len(weights) >= FEWEST_OUTPUTS

    others = [weights for weights in net.parameters() if not suits_muon(weights)]
    adam = torch.optim.AdamW(others, weight_decay=WEIGHT_DECAY, fused=True)
    return [adam, Muon(list(filter(suits_muon, net.parameters())))] if with_muon else [adam]
