"""Motion as a sum of minimum-jerk steps.

Steps that overlap in time blend into one curved movement, as a person's do. They are planned at a
natural pace, and then stretched or hurried to fill the scenario's duration.
"""

from enum import Enum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..geometry import Floats

_HURRIED = 0.65  # The stretch below which a reach is hurried too.


class Pace(Enum):
    """How a step answers to a stretch: the power of the stretch that its time is multiplied by.

    A `REACH` is never slowed, and hurried only in the shortest takes, so that it does not tell how long
    the action will be.
    """

    FIXED = 0.0
    STROKE = 0.25
    BRISK = 0.5
    EASY = 1.0
    PAUSE = 1.3
    REACH = 0.8


class _Step(NamedTuple):
    seconds: float
    overlap: float
    pace: Pace
    change: Floats
    bow: Floats


class Played(NamedTuple):
    """Each channel's values (F, width), and the frame of each mark."""

    channels: dict[str, Floats]
    marks: dict[str, int]


class Motion:
    """Named channels, such as a position or an angle, and the steps that change them."""

    def __init__(self, **start: ArrayLike) -> None:
        self._start = np.concatenate([np.ravel(value) for value in start.values()]).astype(float)
        edges = np.cumsum([0, *(np.size(value) for value in start.values())])
        self._columns = {name: slice(edges[i], edges[i + 1]) for i, name in enumerate(start)}
        self._goal = self._start.copy()
        self._steps: list[_Step] = []
        self._marks: dict[str, int] = {}

    def __getitem__(self, channel: str) -> Floats:
        """Where the steps so far leave that channel."""
        return self._goal[self._columns[channel]].copy()

    def move(
        self,
        seconds: float,
        overlap: float = 0.0,
        pace: Pace = Pace.EASY,
        bow: ArrayLike | None = None,
        **goals: ArrayLike,
    ) -> None:
        """Take channels to new values.

        overlap: how early the step starts, as a share of the shorter of it and the step before.
        bow: how far the first of the channels is from the straight line, halfway.
        """
        before, bowed = self._goal.copy(), np.zeros_like(self._goal)
        for channel, goal in goals.items():
            self._goal[self._columns[channel]] = goal
        if bow is not None:
            bowed[self._columns[next(iter(goals))]] = bow
        self._steps.append(_Step(seconds, overlap, pace, self._goal - before, bowed))

    def pause(self, seconds: float, pace: Pace = Pace.PAUSE) -> None:
        self.move(seconds, pace=pace)

    def mark(self, name: str) -> None:
        """Name the moment when the last step ends."""
        self._marks[name] = len(self._steps) - 1

    def play(self, times: Floats) -> Played:
        """The motion at those times, paced so that it ends with them."""
        seconds, ends = self._fit(float(times[-1]))
        firsts = times.searchsorted(ends - seconds)
        frames = np.minimum(times.searchsorted(ends), len(times) - 1)
        values = np.tile(self._start, (len(times), 1))
        for step, first, last, end, length in zip(self._steps, firsts, frames, ends, seconds, strict=True):
            share = (times[first:last, None] - end) / length + 1
            done = share**3 * (10 + share * (6 * share - 15))
            values[first:last] += done * (step.change + 4 * (1 - done) * step.bow)
            values[last:] += step.change
        return Played(
            {name: values[:, columns] for name, columns in self._columns.items()},
            {name: int(frames[step]) for name, step in self._marks.items()},
        )

    def _fit(self, duration: float) -> tuple[Floats, Floats]:
        """How long each step takes and when it ends, at the stretch that fills the duration."""
        natural = np.array([step.seconds for step in self._steps])
        overlaps = np.array([step.overlap for step in self._steps])
        powers = np.array([step.pace.value for step in self._steps])
        reaches = np.array([step.pace is Pace.REACH for step in self._steps])

        def timing(stretch: Floats) -> tuple[Floats, Floats]:
            stretch = np.where(reaches, np.minimum(stretch[..., None] / _HURRIED, 1), stretch[..., None])
            seconds = natural * stretch**powers
            early = overlaps * np.minimum(seconds, np.roll(seconds, 1, axis=-1))
            return seconds, np.cumsum(seconds - early, axis=-1)

        stretches = np.geomspace(0.2, 8, 64)
        return timing(np.asarray(np.interp(duration, timing(stretches)[1][:, -1], stretches)))
