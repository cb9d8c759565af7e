"""Trains a net on shards of examples for a given time. An interrupted run resumes from its checkpoint."""

import argparse
import copy
import math
from datetime import datetime
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from .blackjack.nets import RECIPES as BLACKJACK_RECIPES
from .chess.recipes import RECIPES as CHESS_RECIPES
from .chess.tops import RECIPES as TOP_RECIPES
from .clock.nets import RECIPES as CLOCK_RECIPES
from .diagram.nets import RECIPES as DIAGRAM_RECIPES
from .examples import DEVICE, Pool, as_input, load
from .export import export
from .plot import Point, plot
from .recipe import Recipe
from .schedule import Schedule
from .scrabble.nets import RECIPES as SCRABBLE_RECIPES
from .set.nets import RECIPES as SET_RECIPES
from .whole.recipes import RECIPES as WHOLE_PICTURE_RECIPES

CHECKS = 16
# A GPU would otherwise learn the first few shards by heart while more are rendered.
STEPS_BETWEEN_SCANS = 200
# Of each shard that is held aside. More would take a processor too long.
MOST_CHECKED = 8000 if DEVICE == "cuda" else 1000
RECIPES: dict[str, Recipe] = (
    BLACKJACK_RECIPES
    | CHESS_RECIPES
    | CLOCK_RECIPES
    | DIAGRAM_RECIPES
    | SET_RECIPES
    | SCRABBLE_RECIPES
    | TOP_RECIPES
    | WHOLE_PICTURE_RECIPES
)


@torch.no_grad()
def check(recipe: Recipe, net: nn.Module, pictures: Tensor, labels: Tensor) -> tuple[float, float]:
    """The loss, and the share of answers that are wrong."""
    device, some = next(net.parameters()).device, slice(None, None, len(labels) // MOST_CHECKED + 1)
    parts = pictures[some, recipe.rows].split(recipe.batch)
    outputs = torch.cat([net.eval()(as_input(part.to(device)))[0].cpu() for part in parts])
    return recipe.losses(outputs, labels[some]).mean().item(), recipe.wrong(outputs, labels[some])


class Run:
    def __init__(self, recipe: Recipe, net: nn.Module, checkpoint: Path) -> None:
        self.recipe, self.checkpoint = recipe, checkpoint
        self.net = net.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.average = AveragedModel(self.net, multi_avg_fn=get_ema_multi_avg_fn(0.97), use_buffers=True)
        self.optimisers = recipe.optimisers(self.net)
        self.parts = [self.net, self.average, *self.optimisers]
        self.points: list[Point] = []
        self.progress = 0.0
        if checkpoint.exists():
            *states, points, self.progress = torch.load(checkpoint, DEVICE)
            self.points = [Point(*point) for point in points]
            for part, state in zip(self.parts, states, strict=True):
                part.load_state_dict(state)

    def save(self) -> None:
        partial = self.checkpoint.with_suffix(".partial")
        states, points = [part.state_dict() for part in self.parts], [tuple(point) for point in self.points]
        torch.save([*states, points, self.progress], partial)
        partial.replace(self.checkpoint)

    def train(self, examples: Pool, schedule: Schedule, rate: float) -> float:
        """Trains until the next check is due, and gives the mean loss."""
        until = (math.floor(schedule.progress * CHECKS) + 1) / CHECKS
        losses: list[Tensor] = []
        while not losses or schedule.progress < until:
            self.net.zero_grad()
            (loss := self.recipe.loss_of_a_batch(self.net.train(), examples)).backward()
            nn.utils.clip_grad_norm_(self.net.parameters(), 2)
            for optimiser in self.optimisers:
                for group in optimiser.param_groups:
                    group["lr"] = rate * schedule.pace() * group.get("share", 1)
                optimiser.step()
            losses.append(loss.detach())
            if len(losses) % 8 == 1:
                self.average.update_parameters(self.net)
            if len(losses) % STEPS_BETWEEN_SCANS == 1:
                examples.rescan()
            schedule.advance()
        self.progress = schedule.progress
        print(f"{len(losses)} steps", end=", ")
        return torch.stack(losses).mean().item()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("net", choices=RECIPES)
    parser.add_argument("shards", type=Path, help="a folder of examples; the checkpoint goes there")
    parser.add_argument("model", type=Path, help="the ONNX file to write; the loss is plotted beside it")
    parser.add_argument("--minutes", type=float, required=True, help="of processor time, or of the clock with a GPU")
    parser.add_argument(
        "--deadline", type=datetime.fromisoformat, help="a date and time to finish by, with fewer minutes"
    )
    parser.add_argument("--rate", type=float, help="the highest learning rate, in place of the net's usual one")
    parser.add_argument("--batch", type=int, help="examples in a step, in place of the usual number; a GPU needs more")
    parser.add_argument("--hold-aside", nargs="*", default=[], help="names of photo folders that choose the checkpoint")
    parser.add_argument("--begin", type=Path, help="a model to go on from; `pieces` has the built-in one by default")
    arguments = parser.parse_args()
    recipe = RECIPES[arguments.net]
    recipe.batch = arguments.batch or recipe.batch
    names = [*recipe.held_aside, *(f"photos-{Path(name).name}" for name in arguments.hold_aside)]
    held_aside = [arguments.shards / f"{name}.npz" for name in names]
    checks, examples = [load(path) for path in held_aside], Pool(arguments.shards, held_aside, recipe.photo_share)
    pictures = as_input(examples.draw(256)[0][:, recipe.rows]).cpu()
    net = recipe.resume(arguments.begin, pictures) if arguments.begin else recipe.begin(pictures)
    run = Run(recipe, net, arguments.shards / f"{arguments.net}.pt")
    deadline = arguments.deadline.timestamp() if arguments.deadline else math.inf
    schedule = Schedule(arguments.minutes, deadline, run.points[-1].minutes if run.points else 0, run.progress)
    width, height = recipe.input_size or (checks[0][0].shape[2], checks[0][0].shape[1])
    while schedule.progress < 1:
        loss = run.train(examples, schedule, arguments.rate or recipe.rate)
        losses, errors = zip(*(check(recipe, run.average.module, *shard) for shard in checks), strict=True)
        run.points.append(point := Point(schedule.minutes, loss, sum(losses) / len(losses), sum(errors) / len(errors)))
        wrong = ", ".join(f"{name} {error:.1%}" for name, error in zip(names, errors, strict=True))
        print(
            f"{point.minutes:.0f} min: loss {loss:.3f}, held aside {point.held_aside:.3f}; wrong: {wrong}", flush=True
        )
        if point.wrong <= min(other.wrong for other in run.points):
            best = copy.deepcopy(run.average.module).cpu()
            export(best, torch.zeros(1, 3, height, width), arguments.model, recipe.in_bytes)
        plot(run.points, arguments.model.with_suffix(".png"))
        run.save()


if __name__ == "__main__":
    main()
