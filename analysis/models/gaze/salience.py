"""The salience map of the paper's Fig. 2: a sum of Gaussian spots that fade, on a grid of 16 by 16 cells."""

from typing import NamedTuple

import numpy as np

from ....stimuli.geometry import LEVEL, Floats

CELLS = 16

_MEMORY = 0.5
_SURROUND = 3  # times as wide as the centre, which is one cell


class Picture(NamedTuple):
    """A square of the table from above: the x and z of its low corner, and its width."""

    corner: Floats
    width: float

    @classmethod
    def around(cls, points: Floats) -> "Picture":
        low, high = points[:, LEVEL].min(axis=0), points[:, LEVEL].max(axis=0)
        width = 1.3 * max(float((high - low).max()), 0.5)
        return cls((low + high - width) / 2, width)

    @property
    def cell(self) -> float:
        return self.width / CELLS

    def place(self, points: Floats) -> Floats:
        """Columns and rows, with the cells' middles at whole numbers. What is outside shows at the edge."""
        return ((points[..., LEVEL] - self.corner) / self.cell - 0.5).clip(0, CELLS - 1)


class SalienceMap:
    def __init__(self, picture: Picture) -> None:
        self._picture = picture
        self._spots, self._points, self._targets = np.empty((0, CELLS, CELLS)), np.empty((0, 3)), np.empty(0, int)

    def add(self, hands: Floats, hand_weights: Floats, goals: Floats, goal_weights: Floats) -> Floats:
        """Each hypothesis brings a spot for the hand and one for its target. Gives the map (rows, columns)."""
        points, weights = np.vstack([hands, goals]), np.r_[hand_weights, goal_weights]
        columns, rows = ((np.arange(CELLS) - place[:, None]) ** 2 for place in self._picture.place(points).T)
        squares = rows[:, :, None] + columns[:, None]
        spots = np.exp(-squares / 2) - np.exp(-squares / 2 / _SURROUND**2) / _SURROUND**2
        spots *= (weights / weights.max())[:, None, None]
        kept = 10 * len(points)  # Older spots have faded to a thousandth.
        self._spots = np.concatenate([spots / spots.sum(axis=0).max(), _MEMORY * self._spots])[:kept]
        self._points = np.vstack([points, self._points])[:kept]
        self._targets = np.r_[[-1] * len(hands), range(len(goals)), self._targets][:kept]
        return self._spots.sum(axis=0)

    def peak(self) -> tuple[Floats, int]:
        """What stands out most in the most salient cell: its place, and which target it is, or -1 for the hand."""
        spots = self._spots.reshape(len(self._spots), -1)
        strongest = spots[:, spots.sum(axis=0).argmax()].argmax()
        return self._points[strongest], int(self._targets[strongest])
