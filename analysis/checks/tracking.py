"""Tracking that pauses, loses an object, or makes one jump."""

from collections.abc import Iterator

import numpy as np

from ...stimuli.geometry import CENTRE, SIZE, protrusion
from ...stimuli.scenario import Scenario
from ...stimuli.touches import Touches
from .spells import spells

LONGEST_PAUSE = 0.15  # seconds between frames
PAUSE_IN_FRAMES = 3  # A tracker that is slow throughout does not pause.
FASTEST = 5.0  # metres a second
SHORTEST_JUMP = 0.05  # metres; jitter between two frames that are close in time is no jump

_REMEDY = "Record the take again, or mend its track file."


def tracking_faults(touches: Touches) -> Iterator[str]:
    scenario = touches.scenario
    yield from _pauses(scenario)
    for index in (scenario.hand, *scenario.cubes):
        yield from _dropouts(touches, index)
        yield from _jumps(scenario, index)


def _pauses(scenario: Scenario) -> Iterator[str]:
    steps = np.diff(scenario.times)
    if not len(steps):
        return
    if count := int(np.sum(steps > max(LONGEST_PAUSE, PAUSE_IN_FRAMES * np.median(steps)))):
        start, end = scenario.times[steps.argmax() :][:2]
        yield f"There is no frame from {start:.2f} to {end:.2f} s{_one_of(count)}. {_REMEDY}"


def _dropouts(touches: Touches, index: int) -> Iterator[str]:
    """The hand may come late and leave early. A cube may come and go by division, or under a cover."""
    scenario, lost = touches.scenario, []
    frames = len(scenario.times)
    for start, end in spells(~scenario.present[:, index]):
        if index == scenario.hand:
            explained = start == 0 or end == frames
        else:
            divided = any(
                (start == 0 and index in pieces) or (end == frames and index == whole)
                for _, whole, pieces in touches.divisions
            )
            edges = [frame for frame in (start - 1, end) if 0 <= frame < frames]
            explained = divided or all(_is_covered(scenario, index, frame) for frame in edges)
        if not explained:
            lost.append(scenario.times[[start, min(end, frames - 1)]])
    if lost:
        start, end = max(lost, key=np.ptp)
        yield f"{scenario.names[index]} is missing from {start:.2f} to {end:.2f} s{_one_of(len(lost))}. {_REMEDY}"


def _is_covered(scenario: Scenario, index: int, frame: int) -> bool:
    """Whether the cube's centre is in a larger cube, where a camera loses it."""
    others = scenario.boxes[frame, [cube for cube in scenario.cubes if scenario.present[frame, cube]]]
    centre = scenario.boxes[frame, index].copy()
    larger = others[others[:, SIZE].prod(axis=1) > centre[SIZE].prod()]
    centre[SIZE] = 0
    return bool((protrusion(centre, larger) <= 0).any())


def _jumps(scenario: Scenario, index: int) -> Iterator[str]:
    there, steps = scenario.present[:, index], np.diff(scenario.times)
    moved = np.linalg.norm(np.diff(scenario.boxes[:, index, CENTRE], axis=0), axis=1)
    jumps = moved * (there[1:] & there[:-1] & (moved > np.maximum(FASTEST * steps, SHORTEST_JUMP)))
    if jumps.any():
        frame = jumps.argmax()
        yield (
            f"{scenario.names[index]} jumps {100 * moved[frame]:.0f} cm in {1000 * steps[frame]:.0f} ms at "
            f"{scenario.times[frame + 1]:.2f} s{_one_of(int(np.count_nonzero(jumps)))}. {_REMEDY}"
        )


def _one_of(count: int) -> str:
    return f", the worst of {count} times" if count > 1 else ""
