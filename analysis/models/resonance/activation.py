"""Neural activations, the bridge between perception and generation: the paper's Eq. 4."""

import numpy as np
from numpy.typing import ArrayLike

from ....stimuli.geometry import Floats

RESTING = 0.1  # added to an activation where it serves as a prior, so that nothing is ruled out
_ACTIVE = 0.01  # A less probable hypothesis is not being observed.


class Activation:
    """Those of one level. Each falls along a half cosine, and is 0 that many seconds after it was last set."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._levels, self._times = np.zeros(0), np.zeros(0)

    def grow(self, count: int) -> None:
        self._levels, self._times = (np.pad(old, (0, count - len(old))) for old in (self._levels, self._times))

    def at(self, time: float) -> Floats:
        return self._levels * (1 + np.cos(np.pi * np.clip((time - self._times) / self._seconds, 0, 1))) / 2

    def prior(self, time: float) -> Floats:
        return RESTING + self.at(time)

    def performed(self, which: ArrayLike, time: float) -> None:
        self._levels[np.asarray(which)], self._times[np.asarray(which)] = 1.0, time

    def observed(self, probabilities: Floats, time: float) -> None:
        active = np.flatnonzero(probabilities >= _ACTIVE)
        self._levels[active], self._times[active] = probabilities[active], time


class Activations:
    def __init__(self) -> None:
        self.commands, self.programs, self.schemas = Activation(2.0), Activation(4.0), Activation(6.0)
