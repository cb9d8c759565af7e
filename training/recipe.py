"""What the trainer must know of a net, and augmentations that recipes share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from .colours import LUMA
from .examples import DEVICE, Pool, as_input
from .optimiser import optimisers
from .resume import resumed

HAS_BFLOAT16 = torch.cuda.is_available() or torch.cpu._is_avx512_bf16_supported()


class Recipe(ABC):
    batch = 64
    rate: float
    with_muon = False  # otherwise AdamW trains every layer
    in_bytes = False  # otherwise weights are stored in 16 bits
    photo_share = 0.25  # of the examples drawn, where there are any photos
    held_aside: tuple[str, ...] = ("render-000",)  # shards that are not trained on, and choose the checkpoint
    input_size: tuple[int, int] | None = None  # width and height, where they differ from those of the examples
    rows = slice(None)  # of an example, that the net reads

    @abstractmethod
    def begin(self, pictures: Tensor) -> nn.Module:
        """The net as training first finds it. A recipe may take statistics from `pictures`."""

    def resume(self, earlier: Path, pictures: Tensor) -> nn.Module:
        """The net of an exported model."""
        return resumed(self.begin(pictures), earlier, pictures)

    def optimisers(self, net: nn.Module) -> list[torch.optim.Optimizer]:
        """A group of weights may have a "share" of the rate."""
        return optimisers(net, self.with_muon)

    @abstractmethod
    def augmented(self, pictures: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]: ...

    @abstractmethod
    def losses(self, outputs: Tensor, labels: Tensor) -> Tensor:
        """One for each example."""

    @abstractmethod
    def wrong(self, outputs: Tensor, labels: Tensor) -> float:
        """The share of wrong answers, which chooses the checkpoint."""

    def draw(self, pool: Pool) -> tuple[Tensor, Tensor]:
        pictures, labels = pool.draw(self.batch)
        return self.augmented(as_input(pictures), labels)

    def loss_of_a_batch(self, net: nn.Module, pool: Pool) -> Tensor:
        pictures, labels = self.draw(pool)
        pool.note(losses := self.losses(in_low_precision(net, pictures)[0], labels))
        return losses.mean()


def in_low_precision(net: Callable[[Tensor], Sequence[Tensor]], pictures: Tensor) -> list[Tensor]:
    with torch.autocast(DEVICE, torch.bfloat16, enabled=HAS_BFLOAT16):
        return [output.float() for output in net(pictures.contiguous(memory_format=torch.channels_last))]


def normal(pictures: Tensor, spread: float, channels: int = 1) -> Tensor:
    return spread * torch.randn(len(pictures), channels, 1, 1, device=pictures.device)


def relit(pictures: Tensor, cast: float = 0.04) -> Tensor:
    grey = pictures.mean(1, keepdim=True)
    saturated = (grey + (pictures - grey) * normal(pictures, 0.3).exp()) / 200
    toned = saturated.clamp(1e-4) ** normal(pictures, 0.18).exp() * 200
    return (toned * (normal(pictures, 0.13) + normal(pictures, cast, 3)).exp()).clamp(0, 255)


def unevenly_lit(pictures: Tensor) -> Tensor:
    """As by the shadows of things that the renderer does not draw."""
    patches = normal(pictures, 0.08) * torch.randn(len(pictures), 1, 5, 3, device=pictures.device)
    return pictures * nn.functional.interpolate(patches.exp(), pictures.shape[2:], mode="bilinear")


def refocused(pictures: Tensor) -> Tensor:
    """Softer, or sharpened as phones do, and with grain. It hides the fine marks by which a render could be known."""
    soft = nn.functional.avg_pool2d(pictures, 3, 1, 1, count_include_pad=False)
    grain = normal(pictures, 2.5) * torch.randn_like(pictures[:, :1])
    return pictures.lerp(soft, normal(pictures, 0.6).clamp(max=1)) + grain


def recoloured(pictures: Tensor, share: float) -> Tensor:
    """Gives that share of the pictures other hues, at the same lightness."""

    def lightness(colours: Tensor) -> Tensor:
        (red, green, blue), (of_blue, of_green, of_red) = colours.split(1, 1), LUMA.tolist()
        return of_red * red + of_green * green + of_blue * blue

    is_chosen, is_forward, how_far = torch.rand(3, len(pictures), 1, 1, 1, device=pictures.device)
    turned = torch.where(is_forward < 0.5, pictures.roll(1, 1), pictures.roll(-1, 1))
    return pictures.lerp(turned + lightness(pictures - turned), how_far * (is_chosen < share))


def jostled(pictures: Tensor, mirror: bool, swelling: float = 0) -> Tensor:
    """`swelling` widens and narrows each picture by its height, which makes new shapes of upright things."""
    count, device = len(pictures), pictures.device
    warps = torch.eye(2, 3, device=device) * (1 + normal(pictures, 0.035)[:, 0])
    warps += 0.018 * torch.randn(count, 2, 3, device=device)
    signs = torch.where(torch.rand(count, device=device) < 0.5 * mirror, -1, 1)
    warps[:, 0, 0] *= signs * (1 + normal(pictures, 0.05).flatten())
    places = nn.functional.affine_grid(warps, list(pictures.shape), align_corners=False)
    if swelling:
        knots = 1 + swelling * torch.randn(count, 1, 6, device=device)
        places[..., 0] *= nn.functional.interpolate(knots, pictures.shape[2], mode="linear").mT
    return nn.functional.grid_sample(pictures, places, "bicubic", "border", align_corners=False)
