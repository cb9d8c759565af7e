"""How each chess net is trained."""

from pathlib import Path

import torch
from torch import Tensor, nn

from ..examples import DEVICE, Pool, as_input
from ..optimiser import WEIGHT_DECAY
from ..recipe import Recipe, in_low_precision, jostled, recoloured, refocused, relit, unevenly_lit
from ..soap import Soap
from .geometry import OF_A_KIND, PIECE, PIECE_ROWS, TALL_PIECE
from .nets import SIGNATURE, PieceNet, SquareNet
from .transformer import FROZEN_BLOCKS, Transformer

SIDES = torch.tensor([0] + [1] * 6 + [2] * 6 + [3])  # empty, white, black, covered
SIDE_WEIGHT = 1.7
# Of a piece's width. With more, one kind's shape would pass for another's.
SWELLING = 0.07
# Usual hues do help to tell a piece from the board, so most crops keep theirs.
RECOLOURED_SHARE = 0.25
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
    batch, rate, photo_share = 120, 1e-3, 0.25
    with_muon = True
    held_aside = ("render-000", "kin-000")
    crops_to_a_kin_board = 30
    input_size, rows = PIECE.size, PIECE_ROWS

    def begin(self, pictures: Tensor) -> nn.Module:
        return self.resume(Path("models/pieces.onnx"), pictures)

    def resume(self, earlier: Path, pictures: Tensor) -> nn.Module:
        net = PieceNet()
        net.begin_from(earlier, pictures)
        return net

    def augmented(self, pictures: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
        """There are few real sets, so their shapes and colours are varied, or the net would learn them by heart."""
        reshaped = jostled(pictures, mirror=True, swelling=SWELLING)
        return relit(refocused(unevenly_lit(recoloured(reshaped, RECOLOURED_SHARE))), cast=0.06), labels

    def loss_of_a_batch(self, net: nn.Module, pool: Pool) -> Tensor:
        """Adds kin boards, on which each piece must be named by comparing it with the others."""
        pictures, labels = self.draw(pool)
        kin_pictures, kin_labels = kin_boards(pool, max(1, self.batch // self.crops_to_a_kin_board))
        both = torch.cat([pictures, relit(refocused(kin_pictures))])
        logits, _, signatures = in_low_precision(net, both[:, :, self.rows])
        losses = self.losses(logits, torch.cat([labels, kin_labels]))
        pool.note(losses[: self.batch])
        kinds = logits[self.batch :, 1:13].detach().unflatten(1, (2, 6)).logsumexp(1)
        return (
            losses[: self.batch].mean()
            + KIN_WEIGHT * losses[self.batch :].mean()
            + self.signature_loss(signatures[self.batch :], kinds, (kin_labels - 1) % 6)
        )

    def signature_loss(self, signatures: Tensor, kinds: Tensor, true_kinds: Tensor) -> Tensor:
        loss = SIGNATURE_WEIGHT * self.losses(nearness_to_kin(signatures) + TRUST_IN_NET * kinds, true_kinds).mean()
        if (marks := signatures[:, SIGNATURE:]).numel():
            loss = loss + MARKS_WEIGHT * self.losses(nearness_to_kin(marks), true_kinds).mean()
        return loss


class SecondOpinion(Pieces):
    """The transformer learns from the slow net's examples. Its signature has no marks."""

    batch, rate = 46, 1.6e-4
    crops_to_a_kin_board = 46
    in_bytes, input_size, rows = True, TALL_PIECE.size, slice(None)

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
        if DEVICE == "cuda":
            # There, many quick steps beat SOAP's better ones, as eigenvectors are slow to find.
            return [torch.optim.AdamW(by_adam + by_soap, weight_decay=WEIGHT_DECAY, fused=True)]
        return [torch.optim.AdamW(by_adam, weight_decay=WEIGHT_DECAY, fused=True), Soap(by_soap)]


def kin_boards(pool: Pool, count: int) -> tuple[Tensor, Tensor]:
    """Three pieces of each kind, board after board. A board's are all jostled alike, as their sizes are evidence."""
    by_kind = pool.draw_scenes("kin", count, 6 * OF_A_KIND).view(count, 6, OF_A_KIND)
    rows = by_kind.gather(2, torch.rand(by_kind.shape, device=DEVICE).argsort()[..., :3]).flatten()
    pictures, mirrored = pool.pictures[rows], torch.rand(len(rows), 1, 1, 1, device=DEVICE) < 0.5
    pieces = as_input(torch.where(mirrored, pictures.flip(2), pictures))
    as_one = jostled(pieces.reshape(count, -1, *pieces.shape[2:]), mirror=False, swelling=SWELLING)
    return as_one.reshape(pieces.shape), pool.labels[rows]


def nearness_to_kin(signatures: Tensor) -> Tensor:
    """Minus the squared distance from each piece to the mean of two others of each kind on its board."""
    by_kind = signatures.unflatten(0, (-1, 6, 3))
    others = (by_kind.sum(2, keepdim=True) - by_kind).transpose(1, 2) / 2
    return -(by_kind[:, :, :, None] - others[:, None]).square().sum(-1).flatten(0, 2)


RECIPES: dict[str, Recipe] = {"squares": Squares(), "pieces": Pieces(), "transformer": SecondOpinion()}
