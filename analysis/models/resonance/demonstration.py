"""The two kinds of movement in the imitation game: the player's, which the agent watches, and the agent's own."""

import numpy as np

from ....stimuli.geometry import Floats
from .agent import Agent
from .movement import Movement, egocentric
from .stage import HOME, Placement

LONGEST_GESTURE = 15.0
_SHORTEST, _SMALLEST = 0.2, 0.02  # seconds and metres
_LONGEST_WAIT = 0.5  # seconds that are kept of the time before the hand moves
_APPROACH = 0.5  # seconds in which the cube moves to where it begins


class Watching:
    """The player's gesture, frame by frame. The body is where the head was at its start."""

    def __init__(self, agent: Agent, time: float, head: Floats) -> None:
        self.resonance, self.began, self._head = agent.attend(time), time, head
        self.trail = np.empty((0, 1, 3))
        self._times: list[float] = []

    def see(self, time: float, hand: Floats) -> None:
        time = max([time, *self._times[-1:]])  # A corrected expectation can lie before the last one.
        self._times.append(time)
        self.trail = np.vstack([self.trail, hand[None, None]])
        self.resonance.see(time, egocentric(hand[None], self._head))

    def movement(self) -> Movement | None:
        """None for a mere click."""
        if self._times[-1] - self.began < _SHORTEST or np.ptp(self.trail, axis=0).max() < _SMALLEST:
            return None
        times, moved = np.array(self._times), np.abs(self.trail - self.trail[0]).max(axis=(1, 2)) > _SMALLEST / 2
        first = times.searchsorted(times[moved.argmax()] - _LONGEST_WAIT)
        return Movement(times[first:], egocentric(self.trail[first:], self._head))


class Showing:
    """The red cube goes from where it is to the start of a program, and performs it."""

    def __init__(self, agent: Agent, program: int, time: float, cubes: Floats = HOME[None]) -> None:
        self.performance, self._from = agent.perform(program, time + _APPROACH), cubes[0]
        self._times, positions = self.performance.movement
        self._placed = Placement(positions)
        self._path = self._placed(positions)

    def at(self, time: float) -> tuple[Floats, Floats]:
        """The red cubes' places, and their trail."""
        if (early := (self._times[0] - time) / _APPROACH) > 0:
            return self._path[0] + (self._from - self._path[0]) * np.sin(np.pi / 2 * min(early, 1)) ** 2, self._path[:0]
        return self._placed(self.performance.at(time)), self._path[: self._times.searchsorted(time)]
