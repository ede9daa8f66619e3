"""The observer before a cube scenario. The hypotheses are the cubes in sight, and a cube hand has no preshape."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ....stimuli.errors import UserError
from ....stimuli.generator import ACTIONS, generate
from ....stimuli.geometry import CENTRE, SLACK, Floats, bounds
from ....stimuli.scenario import HAND, Scenario
from ....stimuli.thresholds import DEFAULTS, Thresholds
from ....stimuli.touches import find_touches
from .forward import SACCADE, SAMPLES, STEP, learn_position
from .observer import Knowledge, Reach, watch

_GENERATED = 150  # scenarios to learn from
_PACES = (1, 2, 3)  # A generated reach takes about 3 s, and people are often quicker.
_SHORTEST = 2 * SACCADE  # A hand that is free for less has only changed its grip.


class CubeReach(NamedTuple):
    """A reach that begins at `start` seconds, with the names of the cubes that it might be for."""

    start: float
    cubes: list[str]
    reach: Reach


def reaches_of(scenario: Scenario, thresholds: Thresholds = DEFAULTS) -> list[CubeReach]:
    """Each spell in which the hand is free, and which ends with its touching a cube that was in sight at the start.

    A cube that it has just let go of is no hypothesis: the hand's being there says nothing of where it is going.
    """
    touches, times = find_touches(scenario, thresholds), scenario.times
    touching = touches.with_hand()
    free = scenario.present[:, scenario.hand] & ~touching[scenario.cubes].any(axis=0)
    found = []
    for first, end in np.flatnonzero(np.diff(np.r_[False, free, False])).reshape(-1, 2).tolist():
        cubes = [i for i in scenario.cubes if touches.seen[i, first] and not touching[i, max(first - 1, 0)]]
        cubes.sort(key=lambda index: touches.rank(first, index))
        if end == len(times) or times[end] - times[first] < _SHORTEST or not touching[cubes, end].any():
            continue
        hand = _hand(scenario, np.arange(times[first], times[end] + STEP, STEP).clip(max=times[end]))
        goals = scenario.boxes[first, cubes][:, CENTRE]
        goals[:, 1] = bounds(scenario.boxes[first, cubes])[1][:, 1]  # the middles of their tops
        target = np.where(touching[cubes, end], np.linalg.norm(goals - hand[-1], axis=1), np.inf).argmin()
        reach = Reach(hand, None, goals, int(target), float(times[end] - times[first]))
        found.append(CubeReach(float(times[first]), [scenario.names[index] for index in cubes], reach))
    return found


def learn_reaching(scenarios: Iterable[Scenario], thresholds: Thresholds = DEFAULTS) -> Knowledge:
    """A forward model from these scenarios' reaches."""
    if not (reaches := [own.reach for scenario in scenarios for own in reaches_of(scenario, thresholds)]):
        raise UserError("In none of these scenarios does the hand reach for a cube, so there is nothing to learn from.")
    return _learn(reaches)


@cache
def generated_knowledge() -> Knowledge:
    rng = np.random.default_rng(0)
    scenarios = (generate(ACTIONS[number % len(ACTIONS)], rng) for number in range(_GENERATED))
    return _learn([own.reach for scenario in scenarios for own in reaches_of(scenario)], _PACES)


def _learn(reaches: list[Reach], paces: tuple[int, ...] = (1,)) -> Knowledge:
    """A path is taken backwards from its end, so that it ends there at every pace."""
    paths = [reach.hand[::-pace][::-1] for reach in reaches for pace in paces]
    return Knowledge(learn_position(paths, [reach.goals[reach.target] for reach in reaches for _ in paces]))


def scan_path(
    scenario: Scenario, knowledge: Knowledge | None = None, thresholds: Thresholds = DEFAULTS
) -> pd.DataFrame:
    """A row for each fixation: the `time` at which the eye lands, where (`x`, `y`, `z`), and `on` which object.

    During a reach, `reach` counts from 1, and `favoured` is the cube with the highest `belief`. The eye rests on the
    cube that it chose until the hand is there. At all other times it follows any hand, a saccade behind.
    Without `knowledge`, the forward model is learned from generated scenarios.
    """
    rows, free_from = [], 0.0

    def follow(until: float) -> None:
        times = np.arange(free_from, until, SACCADE)
        frames = (scenario.times.searchsorted(times - SACCADE, side="right") - 1).clip(0)
        times = times[scenario.present[frames, scenario.hand]]
        places = _hand(scenario, times - SACCADE).tolist()
        rows.extend((time, *place, HAND, None, None, np.nan) for time, place in zip(times, places, strict=True))

    for number, (start, cubes, reach) in enumerate(reaches_of(scenario, thresholds), 1):
        follow(start)
        watched = watch(reach, knowledge or generated_knowledge())
        for step in range(0, len(watched.eye), SAMPLES):
            beliefs, landed = watched.beliefs[step], step == len(watched.eye) - 1
            on = cubes[watched.chosen] if landed and watched.chosen is not None else HAND
            rows.append((start + step * STEP, *watched.eye[step], on, number, cubes[beliefs.argmax()], beliefs.max()))
        free_from = max(start + reach.arrival, rows[-1][0]) + SACCADE
    follow(scenario.duration + SLACK)
    table = pd.DataFrame(rows, columns=["time", "x", "y", "z", "on", "reach", "favoured", "belief"])
    overtaken = table["time"] >= table["time"][::-1].cummin()[::-1].shift(-1)  # by the next reach
    return (
        table.loc[~overtaken & (table["time"] <= scenario.duration)].astype({"reach": "Int64"}).reset_index(drop=True)
    )


def landings(scenario: Scenario, thresholds: Thresholds = DEFAULTS) -> list[dict[str, Any]]:
    """For each reach, the `cube` that the hand touched, the one that was `chosen`, and the eye's `arrival_ms`."""
    found = []
    for start, cubes, reach in reaches_of(scenario, thresholds):
        watched = watch(reach, generated_knowledge())
        chosen = None if watched.chosen is None else cubes[watched.chosen]
        found.append({"start": start, "cube": cubes[reach.target], "chosen": chosen, "arrival_ms": watched.arrival_ms})
    return found


def _hand(scenario: Scenario, times: Floats) -> Floats:
    path = scenario.boxes[:, scenario.hand, CENTRE]
    return np.column_stack([np.interp(times, scenario.times, own) for own in path.T])
