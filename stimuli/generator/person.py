"""Who acts: the hand's size, its side of the table, its pace and its tremor.

All of this is drawn without knowing the action.
"""

from dataclasses import dataclass

import numpy as np

from ..geometry import Floats
from .layout import WORK_AREA, above, heading

_OFF_TABLE = np.array([0.85, 0.65])  # The half axes of the ellipse where the hand starts and ends.
_PARTICIPANT = np.radians(40)  # The hand keeps this far to either side of the participant.

# Slow drift and physiological tremor: the band in Hz, and the size of each wave in metres.
_WAVES = np.array([(0.15, 0.4, 16e-4), (0.4, 0.9, 9e-4), (1, 2.5, 3e-4), (6, 8, 8e-5), (8, 11, 6e-5)])
_RADIANS_A_METRE = 9.0


@dataclass(frozen=True, eq=False)
class Person:
    """size: the hand's edge.
    side: the direction from the middle of the table, in radians from the participant's.
    start, start_turn: the hand's first position, and its yaw, pitch and roll.
    wait: seconds before it moves.
    entry: where it makes for first.
    slowness: multiplies the time of every movement.
    waves: frequency, phase and size (3, waves, 6) of the sway in position and turn.
    """

    size: float
    side: float
    start: Floats
    start_turn: Floats
    wait: float
    entry: Floats
    slowness: float
    waves: Floats

    def seconds(self, way: Floats) -> float:
        """The natural time for a movement: longer ones take longer, but are faster."""
        return self.slowness * (0.5 + 1.15 * float(way @ way) ** 0.25)

    def sway(self, times: Floats) -> Floats:
        """The drift and tremor of the unsupported hand: (F, 6), in position and in turn."""
        frequency, phase, size = self.waves
        return (size * np.sin(2 * np.pi * frequency * times[:, None, None] + phase)).sum(axis=1)


def draw_person(rng: np.random.Generator) -> Person:
    side = rng.uniform(_PARTICIPANT, 2 * np.pi - _PARTICIPANT)
    start = off_table(side, rng)
    aim = above(rng.uniform(-0.5, 0.5, 2) * WORK_AREA, rng.uniform(0.24, 0.34))
    shape = (len(_WAVES), 6)
    size = _WAVES[:, 2:] * rng.uniform(0.6, 1.4) * np.repeat([1, _RADIANS_A_METRE], 3)
    frequency = rng.uniform(_WAVES[:, :1], _WAVES[:, 1:2], shape)
    return Person(
        size=rng.uniform(0.045, 0.06),
        side=side,
        start=start,
        start_turn=rng.uniform(-1, 1, 3) * (np.pi, 0.3, 0.3),
        wait=rng.uniform(0.15, 0.4),
        entry=start + (aim - start) * rng.uniform(0.25, 0.5),
        slowness=rng.uniform(0.85, 1.15),
        waves=np.array([frequency, rng.uniform(0, 2 * np.pi, shape), size]),
    )


def off_table(side: float, rng: np.random.Generator) -> Floats:
    """A point in the air on that side of the table, away from the participant's head."""
    side = min(max(side, _PARTICIPANT), 2 * np.pi - _PARTICIPANT)
    return above(heading(side) * _OFF_TABLE, rng.uniform(0.2, 0.4))
