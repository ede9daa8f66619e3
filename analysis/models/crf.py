"""A conditional random field over slots that form a tree (the paper's Fig. 6), by message passing."""

from collections.abc import Sequence

from .pytorch import torch

Tensor = torch.Tensor


class TreeCrf(torch.nn.Module):
    """Slot i has `sizes[i]` values and hangs on `parents[i]`, which comes before it. Slot 0 is the root.

    Scores are (..., sum of sizes), slot after slot. Labels are (..., slots). The root's parent is the paper's START,
    a slot with one value.
    """

    def __init__(self, sizes: Sequence[int], parents: Sequence[int | None]) -> None:
        super().__init__()
        self.sizes, self.parents = list(sizes), list(parents)
        shapes = [(1 if parent is None else sizes[parent], size) for size, parent in zip(sizes, parents, strict=True)]
        self.edges = torch.nn.ParameterList(torch.zeros(shape) for shape in shapes)

    def total(self, scores: Tensor, labels: Tensor) -> Tensor:
        total = torch.zeros(())
        for slot, (own, parent) in enumerate(zip(scores.split(self.sizes, -1), self.parents, strict=True)):
            above, label = 0 if parent is None else labels[..., parent], labels[..., slot]
            total = total + own.gather(-1, label[..., None])[..., 0] + self.edges[slot][above, label]
        return total

    def log_partition(self, scores: Tensor) -> Tensor:
        return self._upwards(scores, best=False)[0].logsumexp(-1)[..., 0]

    def decode(self, scores: Tensor) -> Tensor:
        """The labels with the highest total."""
        labels: list[Tensor] = []
        for table, parent in zip(self._upwards(scores, best=True), self.parents, strict=True):
            choices = table.argmax(-1)
            labels.append(choices if parent is None else choices.gather(-1, labels[parent]))
        return torch.cat(labels, -1)

    def _upwards(self, scores: Tensor, best: bool) -> list[Tensor]:
        """For each slot, (..., its parent's values, its own): the best or the log-sum of all that hangs there."""
        below, tables = list(scores.split(self.sizes, -1)), []
        for slot in reversed(range(len(below))):
            tables.append(table := below[slot][..., None, :] + self.edges[slot])
            if (parent := self.parents[slot]) is not None:
                below[parent] = below[parent] + (table.amax(-1) if best else table.logsumexp(-1))
        return tables[::-1]
