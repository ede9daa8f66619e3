"""The hand starts free, touches a cube, and ends free."""

from collections.abc import Iterator

import numpy as np

from ...stimuli.touches import Touches


def hand_faults(touches: Touches) -> Iterator[str]:
    scenario = touches.scenario
    touching = touches.with_hand()
    touching &= touches.seen & touches.seen[scenario.hand]
    if not touching[scenario.cubes].any():
        yield (
            f"The hand touches no cube in all {scenario.duration:.2f} s. Record the take again, or raise esec.touch "
            "in study.yaml if the tracking leaves a gap."
        )
    there = np.flatnonzero(touches.seen[scenario.hand])
    for end, frames in (("start", there[:1]), ("end", there[-1:])):
        if touched := [scenario.names[index] for index in np.flatnonzero(touching[:, frames])]:
            yield (
                f"The hand touches {' and '.join(touched)} at the {end}, at {scenario.times[frames[0]]:.2f} s. "
                f"Record the take again, and {end} it with the hand clear of everything."
            )
