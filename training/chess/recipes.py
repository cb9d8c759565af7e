"""How each chess net is trained."""

from pathlib import Path

import torch
from torch import Tensor, nn

from ..examples import Pool, as_input
from ..optimiser import WEIGHT_DECAY
from ..recipe import DEVICE, Recipe, in_low_precision, jostled, relit
from ..soap import Soap
from .geometry import NARROW_PIECE, OF_A_KIND
from .nets import MARKS, PieceNet, SquareNet
from .transformer import FROZEN_BLOCKS, Transformer

SIDES = torch.tensor([0] + [1] * 6 + [2] * 6 + [3])  # empty, white, black, covered
SIDE_WEIGHT = 1.7
# Of a piece's width. With more, one kind's shape would pass for another's.
SWELLING = 0.07
# Of a kin board's losses: by the net's own answer, by signatures, and by marks alone. Shape names most pieces, so
# without the last the marks would have too few mistakes to learn from.
KIN_WEIGHT, SIGNATURE_WEIGHT, MARKS_WEIGHT = 0.4, 0.7, 0.2
TRUST_IN_NET = 0.4  # as in src/games/chess/see/photo/learnt.rs
# Of the transformer's rate: each block has this share of the next one's, so that what DINOv2 knows is not lost, and the
# new layers have so many times more.
EARLIER_BLOCK_SHARE, NEW_LAYER_SHARE = 0.85, 4


class Classifier(Recipe):
    def augmented(self, pictures: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
        return relit(jostled(pictures, mirror=True)), labels

    def losses(self, outputs: Tensor, labels: Tensor) -> Tensor:
        return nn.functional.cross_entropy(outputs, labels.long(), reduction="none")

    def wrong(self, outputs: Tensor, labels: Tensor) -> float:
        return (outputs.argmax(-1) != labels).float().mean().item()


class Squares(Classifier):
    rate = 1.5e-3

    def begin(self, pictures: Tensor) -> nn.Module:
        return SquareNet().pretrained()

    def losses(self, outputs: Tensor, labels: Tensor) -> Tensor:
        """Following a game rests on occupancy and colour more than on the kind of piece."""
        sides = torch.stack([outputs[:, side == SIDES].logsumexp(1) for side in range(4)], 1)
        side_losses = super().losses(sides, SIDES.to(labels.device)[labels.long()])
        return super().losses(outputs, labels) + SIDE_WEIGHT * side_losses


class Pieces(Classifier):
    batch, rate, photo_share = 120, 1e-3, 0.3
    with_muon = True
    held_aside = ("render-000", "kin-000")
    kin_boards, marks_weight = 4, MARKS_WEIGHT

    def begin(self, pictures: Tensor) -> nn.Module:
        return self.resume(Path("models/pieces.onnx"), pictures)

    def resume(self, earlier: Path, pictures: Tensor) -> nn.Module:
        net = PieceNet().pretrained()
        net.begin_from(earlier, pictures)
        return net

    def augmented(self, pictures: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
        """There are few real sets, so their shapes and colours are varied, or the net would learn them by heart."""
        return relit(jostled(pictures, mirror=True, swelling=SWELLING), cast=0.06), labels

    def loss_of_a_batch(self, net: nn.Module, pool: Pool) -> Tensor:
        """Adds kin boards, on which each piece must be named by comparing it with the others."""
        (pictures, labels), boards = self.draw(pool), [kin_board(pool) for _ in range(self.kin_boards)]
        kin_pictures, kin_labels = (torch.cat(part).to(DEVICE) for part in zip(*boards, strict=True))
        logits, _, signatures = in_low_precision(net, torch.cat([pictures, relit(kin_pictures)]))
        losses = self.losses(logits, torch.cat([labels, kin_labels]))
        pool.note(losses[: self.batch])
        kinds = logits[self.batch :, 1:13].detach().unflatten(1, (2, 6)).logsumexp(1)
        by_board, true_kinds = signatures[self.batch :].chunk(self.kin_boards), (kin_labels - 1) % 6
        nearness = torch.cat([nearness_to_kin(board) for board in by_board])
        nearness_of_marks = torch.cat([nearness_to_kin(board[:, -MARKS:]) for board in by_board])
        return (
            losses[: self.batch].mean()
            + KIN_WEIGHT * losses[self.batch :].mean()
            + SIGNATURE_WEIGHT * self.losses(nearness + TRUST_IN_NET * kinds, true_kinds).mean()
            + self.marks_weight * self.losses(nearness_of_marks, true_kinds).mean()
        )


class SecondOpinion(Pieces):
    """The transformer learns from the slow net's examples. Its signature has no marks, and serves only to teach it."""

    batch, rate = 46, 1.6e-4
    kin_boards, marks_weight = 1, 0
    in_bytes, input_size = True, NARROW_PIECE.size

    def begin(self, pictures: Tensor) -> nn.Module:
        return Transformer().pretrained()

    def resume(self, earlier: Path, pictures: Tensor) -> nn.Module:
        return Transformer().resumed(earlier)

    def optimisers(self, net: nn.Module) -> list[torch.optim.Optimizer]:
        assert isinstance(net, Transformer)
        new_layers = nn.ModuleList([net.norm, net.gather, net.head, net.signature])
        by_adam, by_soap = [{"params": list(new_layers.parameters()), "share": NEW_LAYER_SHARE}], []
        for depth, block in enumerate(reversed(list(net.blocks)[FROZEN_BLOCKS:])):
            share = EARLIER_BLOCK_SHARE**depth
            by_adam.append({"params": [part for part in block.parameters() if part.dim() == 1], "share": share})
            by_soap.append({"params": [part for part in block.parameters() if part.dim() == 2], "share": share})
        return [torch.optim.AdamW(by_adam, weight_decay=WEIGHT_DECAY, fused=True), Soap(by_soap)]


def kin_board(pool: Pool) -> tuple[Tensor, Tensor]:
    """Three pieces of each kind. All are jostled alike, as their sizes are evidence."""
    pictures, labels = pool.draw_run("kin", 6 * OF_A_KIND)
    chosen = (torch.rand(6, OF_A_KIND).argsort()[:, :3] + OF_A_KIND * torch.arange(6)[:, None]).flatten()
    mirrored = torch.rand(len(chosen), 1, 1, 1) < 0.5
    pieces = as_input(torch.where(mirrored, pictures[chosen].flip(2), pictures[chosen]))
    as_one = jostled(pieces.flatten(0, 1)[None], mirror=False, swelling=SWELLING)
    return as_one.view(pieces.shape), labels[chosen]


def nearness_to_kin(signatures: Tensor) -> Tensor:
    """Minus the squared distance from each piece to the mean of two others of each kind."""
    by_kind = signatures.unflatten(0, (6, 3))
    others = (by_kind.sum(1, keepdim=True) - by_kind).transpose(0, 1) / 2
    return -(by_kind[:, :, None] - others).square().sum(-1).flatten(0, 1)


RECIPES: dict[str, Recipe] = {"squares": Squares(), "pieces": Pieces(), "transformer": SecondOpinion()}
