"""A scenario as an onlooker follows it: ten glances a second at the hand, its cube and that cube's partner.

The *cube* is the one that the hand touches or last touched; until then, the nearest to the hand. Its *partner* is the
cube that it touches; otherwise the one nearest to its course over the table. Only cubes in sight can be either. Arrays
run over T glances, and each row depends on its own frame and earlier ones alone. Metres and seconds; the table is at 0.
"""

from typing import NamedTuple

import numpy as np

from ...stimuli.contact import Indices
from ...stimuli.geometry import LEVEL, SLACK, Flags, Floats, gap
from ...stimuli.scenario import Scenario
from ...stimuli.thresholds import Thresholds
from ...stimuli.touches import find_touches

RATE = 10

_LOOK_AHEAD = 0.25  # seconds along the cube's course


class Scene(NamedTuple):
    """Boxes are (T, 10), and NaN where there is no such cube. The rest is (T,).

    start: the cube's box when it was first seen.
    holding, grounded, meeting: whether the cube touches the hand, the table and its partner.
    appeared, vanished: how many cubes have come into sight since the first frame, and how many have gone from it.
    """

    times: Floats
    hand: Floats
    cube: Floats
    start: Floats
    partner: Floats
    holding: Flags
    grounded: Flags
    meeting: Flags
    appeared: Indices
    vanished: Indices


def glances(times: Floats) -> Indices:
    """The first frame in each tenth of a second."""
    return np.unique(np.floor(times * RATE + SLACK), return_index=True)[1]


def glances_at(scenario: Scenario) -> Indices:
    """From the hand's first frame on. Before it, the hand's box is where it will appear, which is the future."""
    first = scenario.present[:, scenario.hand].argmax()
    return first + glances(scenario.times[first:])


def ago(values: Floats, times: Floats, seconds: float) -> Floats:
    """The values (T, K) that long before each time, which lie between two earlier glances or are the first."""
    return np.column_stack([np.interp(times - seconds, times, column) for column in values.T])


def step(values: Floats, times: Floats, seconds: float) -> Floats:
    """How much the values (T, K) have changed in that long."""
    return values - ago(values, times, seconds)


def level(vectors: Floats) -> Floats:
    """The lengths of vectors (T, 3) as seen from above."""
    return np.linalg.norm(vectors[:, LEVEL], axis=1)


def latest(flags: Flags) -> Indices:
    """For each glance, the last one so far at which the flag was set; otherwise the first."""
    return np.maximum.accumulate(np.where(flags, np.arange(len(flags)), 0))


def follow(scenario: Scenario, thresholds: Thresholds) -> Scene:
    touches, frames = find_touches(scenario, thresholds), glances_at(scenario)
    boxes, seen = scenario.boxes[frames], touches.seen[:, frames].T
    boxes[..., 1] -= scenario.table_height
    rows, first = np.arange(len(frames)), seen.argmax(axis=0)
    # Ties go to the cube that was seen first and then by place, so that the order in the file does not matter.
    cubes = sorted((i for i in scenario.cubes if seen[:, i].any()), key=lambda i: (first[i], *boxes[first[i], i]))

    def contacts(other: int) -> Flags:
        return np.column_stack([np.zeros(len(rows), bool), *(touches.touching(other, i)[frames] for i in cubes)])

    # Column 0 stands for no cube. It is never in sight, and is chosen when no other is.
    hand, first = boxes[:, scenario.hand], np.r_[0, first[cubes]]
    boxes, seen = boxes[:, [scenario.ground, *cubes]], seen[:, [scenario.ground, *cubes]]
    seen[:, 0] = False
    boxes[~seen] = np.nan

    held = contacts(scenario.hand) & seen
    chosen = _nearest(gap(hand[:, None], boxes), held)
    holding = held[rows, chosen]
    chosen = np.where(np.maximum.accumulate(holding), chosen[latest(holding)], chosen)
    cube = boxes[rows, chosen]

    met = np.zeros_like(seen)
    for column in np.unique(chosen[chosen > 0]):
        met[chosen == column] = contacts(cubes[column - 1])[chosen == column]
    met &= seen & seen[rows, chosen, None]
    times, way = scenario.times[frames], hand[:, LEVEL]
    ahead = cube[:, LEVEL] + step(way, times, 0.2) * holding[:, None] * _LOOK_AHEAD / 0.2
    apart = np.linalg.norm(boxes[..., LEVEL] - ahead[:, None], axis=-1)
    apart[rows, chosen] = np.nan
    partner = boxes[rows, _nearest(apart, met)]

    known = np.maximum.accumulate(seen)
    return Scene(
        times=times,
        hand=hand,
        cube=cube,
        start=boxes[first[chosen], chosen],
        partner=partner,
        holding=holding,
        grounded=contacts(scenario.ground)[rows, chosen],
        meeting=np.asarray(met.any(axis=1)),
        appeared=(known & ~seen[0]).sum(axis=1),
        vanished=(known & ~seen).sum(axis=1),
    )


def _nearest(distances: Floats, touched: Flags) -> Indices:
    """The nearest in each row (T, N) of those that are touched, or of all if none is."""
    passed_over = np.isnan(distances) | (touched.any(axis=1, keepdims=True) & ~touched)
    return np.where(passed_over, np.inf, distances).argmin(axis=1)
