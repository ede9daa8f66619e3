"""Working memory: what the model makes of a trajectory so far. A program's own path is read in the same way."""

from typing import NamedTuple

import numpy as np

from ....stimuli.geometry import Floats

RATE = 20  # updates a second
_SLOW = 0.03  # metres a second, below which a direction means little
_SMALL = 0.05  # metres, below which a shape means little
_SHAPE_WEIGHT, _SIZE_WEIGHT = 6.0, 0.7
_LATELY, _STILL = 6, 0.005  # A hand is coming to rest if it has moved less, in metres, over so many updates.
_JUST_NOW, _HALTING = 3, 0.08  # updates, and metres a second


class Percepts(NamedTuple):
    """For n updates.

    offsets: (n, hands, 3) metres from where each hand began.
    shapes: (n, hands, 7) its direction, its offset as a share of the farthest yet, and the log of its path's
        length. They are scaled so that the likelihood has a width of 1.
    motion: (n,) 1 while a hand moves, and 0 after 0.3 s of rest.
    halt: (n,) 0 while a hand moves, and near 1 as soon as all have stopped.
    """

    offsets: Floats
    shapes: Floats
    motion: Floats
    halt: Floats


class WorkingMemory:
    def __init__(self, start: Floats) -> None:
        self._start = start
        self._recent = np.zeros((_LATELY, *start.shape))
        self._travelled = self._farthest = np.zeros((len(start), 1))

    def add(self, positions: Floats) -> Percepts:
        """Take in the positions (n, hands, 3) at the next n updates."""
        offsets = positions - self._start
        path = np.concatenate([self._recent, offsets])
        steps = offsets - path[_LATELY - 1 : -1]
        strides = _lengths(steps)
        travelled = self._travelled + strides.cumsum(axis=0)
        farthest = np.maximum(self._farthest, np.maximum.accumulate(_lengths(offsets)))
        self._recent, self._travelled, self._farthest = path[-_LATELY:], travelled[-1], farthest[-1]
        shapes = [
            _SHAPE_WEIGHT * steps / (strides + _SLOW / RATE),
            _SHAPE_WEIGHT * offsets / (farthest + _SMALL),
            _SIZE_WEIGHT * np.log1p(travelled / _SMALL),
        ]
        motion = np.minimum(_lengths(offsets - path[:-_LATELY]).max(axis=(1, 2)) / _STILL, 1) ** 2
        speeds = _lengths(offsets - path[_LATELY - _JUST_NOW : -_JUST_NOW]).max(axis=(1, 2)) * RATE / _JUST_NOW
        halt = np.maximum(1 - speeds / _HALTING, 0) ** 2
        return Percepts(offsets, np.concatenate(shapes, axis=-1), motion, halt)


def _lengths(vectors: Floats) -> Floats:
    return np.sqrt((vectors**2).sum(axis=-1, keepdims=True))
