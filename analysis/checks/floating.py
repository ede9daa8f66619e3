"""A cube that can be seen is held, supported, or falling."""

from collections.abc import Iterator

import numpy as np

from ...stimuli.geometry import Flags
from ...stimuli.touches import Touches
from .spells import spells

LONGEST_FALL = 0.5  # seconds, in which a thing falls 1.2 m


def floating_faults(touches: Touches) -> Iterator[str]:
    scenario, borne = touches.scenario, _borne(touches)
    times = scenario.times
    for cube in scenario.cubes:
        for start, end in spells(touches.seen[cube] & ~borne[cube]):
            if times[end - 1] - times[start] > LONGEST_FALL:
                yield (
                    f"{scenario.names[cube]} floats from {times[start]:.2f} to {times[end - 1]:.2f} s, neither held "
                    "nor supported. Record the take again, or correct the heights and sizes in its track file."
                )
                break


def _borne(touches: Touches) -> Flags:
    """Whether touches lead from each object to the hand or the table, (N, F)."""
    scenario = touches.scenario
    borne = np.zeros_like(touches.seen)
    borne[[scenario.hand, scenario.ground]] = True
    links = [(a, b, touches.touching(a, b) & touches.seen[a] & touches.seen[b]) for a, b in touches.changes]
    while True:
        before = borne.sum()
        for a, b, touching in links:
            borne[[a, b]] |= touching & (borne[a] | borne[b])
        if borne.sum() == before:
            return borne
