"""The participant can see where the hand meets a cube, and where two cubes meet."""

from collections.abc import Iterator

import numpy as np

from ...stimuli.contact import Change
from ...stimuli.generator.sight import blocks
from ...stimuli.geometry import Floats, bounds, box, corners
from ...stimuli.touches import Touches

BLOCKED = 2 / 3  # of the points of a contact


def view_faults(touches: Touches, eyes: tuple[float, float, float]) -> Iterator[str]:
    """For a scenario in table coordinates. Only its first blocked contact is reported."""
    scenario = touches.scenario
    for frame, a, b, touching, _ in key_contacts(touches):
        others = [cube for cube in scenario.cubes if cube not in (a, b) and touches.seen[cube, frame]]
        hidden = blocks(scenario.boxes[frame, others], _between(scenario.boxes[frame, [a, b]]), eyes, beam=0)
        if hidden.any(axis=1).mean() >= BLOCKED:
            first, second = (scenario.names[i] for i in sorted((a, b), key=lambda i: touches.rank(frame, i)))
            yield (
                f"At {scenario.times[frame]:.2f} s, {scenario.names[others[hidden.sum(axis=0).argmax()]]} blocks the "
                f"participant's view of where {first} {'touches' if touching else 'leaves'} {second}. "
                "Record the take again with that cube out of the way."
            )
            return


def key_contacts(touches: Touches) -> list[Change]:
    """The first and the last touch event of each pair without the table, in order of time."""
    found = set()
    for pair, changes in touches.changes.items():
        if touches.scenario.ground not in pair:
            events = [change for change in changes if change.event]
            found.update(events[:1] + events[-1:])
    return sorted(found)


def _between(pair: Floats) -> Floats:
    """Nine points of the place where the bounds of two boxes meet: its middle, and halfway to each corner."""
    low, high = bounds(pair)
    low, high = low.max(axis=0), high.min(axis=0)
    middle = (low + high) / 2
    return np.vstack([middle, corners(box(middle, np.abs(high - low) / 2))])
