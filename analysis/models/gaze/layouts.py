"""The paper's stimuli, built from real reaches for one object.

A reach is stretched to the second that the paper's videos took, and to a length of 1 along x. Two targets stand side by
side at its end. The hand keeps its real course towards the point between them, and only late is it bent to one.
"""

from collections.abc import Sequence

import numpy as np

from ....stimuli.geometry import Floats
from .echo import EchoStateGp
from .forward import STEP, PreshapeRun
from .observer import Reach
from .recordings import SIZES, Recording

DURATION = 1.0
LAYOUTS = 4
BEND_FROM = 0.6  # of the time

_APART = 0.3
_SHARES = (np.arange(int(DURATION / STEP) + 3) * STEP / DURATION).clip(0, 1)


def stimulus(recording: Recording, layout: int, aperture: Floats | None = None) -> Reach:
    """Layouts have the large target on either side, and the course mirrored or not. Without `aperture`, its own."""
    way = np.interp(_SHARES, recording.shares, recording.wrist @ (1, 1j))
    way = (way - way[0]) / (way[-1] - way[0])
    goals = np.array([(1, 0, -_APART / 2), (1, 0, _APART / 2)])[:: (-1) ** layout]
    target, late = SIZES.index(recording.size), ((_SHARES - BEND_FROM) / (1 - BEND_FROM)).clip(0)
    across = way.imag * (-1) ** (layout // 2) + goals[target, 2] * late**2 * (3 - 2 * late)
    hand = np.column_stack([way.real, 0 * across, across])
    return Reach(hand, real_aperture(recording) if aperture is None else aperture, goals, target, DURATION)


def real_aperture(recording: Recording) -> Floats:
    return np.column_stack([np.interp(_SHARES, recording.shares, own) for own in recording.aperture.T])


def uninformative_aperture(recordings: Sequence[Recording], models: Sequence[EchoStateGp]) -> Floats:
    """At each step, the blend of the mean small and the mean large aperture that both models find equally likely.

    A closed fist, or one that is simply midway, would pass for a small grip.
    """
    small, large = (np.mean([real_aperture(r) for r in recordings if r.size == size], axis=0) for size in SIZES)
    course = [(small[0] + large[0]) / 2]
    run = PreshapeRun(models, course[0])
    for blends in np.linspace(small[1:], large[1:], 201, axis=1):
        course.append(blends[np.ptp(run.expected.evidence(blends[:, None]), axis=1).argmin()])
        run.see(np.tile(course[-1], (len(models), 1)))
    return np.array(course)
