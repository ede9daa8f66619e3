"""Which objects touch, which are hidden and which are divided (the paper's section 5.4.1 and eq. 3).

Arrays are (objects, frames) or (pairs, frames). Metres and seconds. Each frame's answer depends on that
frame and earlier ones alone. While an object is absent or hidden, its touches stay as they were last seen.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .geometry import CENTRE, SIZE, SLACK, Flags, Floats, Solids, gap, protrusion
from .scenario import Scenario
from .thresholds import DEFAULTS, Thresholds

Indices = NDArray[np.intp]

FRAMES_AT_ONCE = 1024
_UNMET = -1


class TouchEvent(NamedTuple):
    """The hand comes first, then what it holds; the ground comes last. In a split, first divides second."""

    time: float
    kind: Literal["touch", "untouch", "split"]
    first: str
    second: str


class Change(NamedTuple):
    """From this frame on, two objects touch or do not. No `event` if that is how they were first seen."""

    frame: int
    a: int
    b: int
    touching: bool
    event: bool


class Division(NamedTuple):
    frame: int
    whole: int
    pieces: list[int]


@dataclass(frozen=True, eq=False)
class Touches:
    """seen: (N, F), present and not hidden. emerging: (N, F), the frame where a cube leaves its cover."""

    scenario: Scenario
    seen: Flags
    emerging: Flags
    changes: dict[frozenset[int], list[Change]]
    divisions: list[Division]

    def touching(self, a: int, b: int) -> Flags:
        """Whether two objects touch, (F,)."""
        flags = np.zeros(self.seen.shape[1], dtype=bool)
        changes = self.changes.get(frozenset((a, b)), [])
        ends = [change.frame for change in changes[1:]] + [None]
        for change, end in zip(changes, ends, strict=False):
            flags[change.frame : end] = change.touching
        return flags

    def events(self) -> list[Change]:
        return [change for changes in self.changes.values() for change in changes if change.event]

    def rank(self, frame: int, index: int) -> tuple[float, ...]:
        """Orders objects without their names: hand, held cubes, larger cubes, lower x, z and y, ground."""
        scenario, box = self.scenario, _last_box(self.scenario, frame, index)
        with_hand = self.changes.get(frozenset((scenario.hand, index)), [])
        held = next((change.touching for change in reversed(with_hand) if change.frame <= frame), False)
        x, y, z = (box[CENTRE] - scenario.boxes[frame, scenario.ground, CENTRE]).round(9).tolist()
        volume = round(float(box[SIZE].prod()), 12)
        return index != scenario.hand, index == scenario.ground, not held, -volume, x, z, y


def touch_events(scenario: Scenario, thresholds: Thresholds = DEFAULTS) -> list[TouchEvent]:
    """Every touch, untouch and split, in order of time."""
    touches = find_touches(scenario, thresholds)
    found = []
    for frame, a, b, touching, _ in touches.events():
        first, second = sorted((touches.rank(frame, index), index) for index in (a, b))
        found.append((frame, first, second, "touch" if touching else "untouch"))
    for division in touches.divisions:
        pair = (_divider(touches, division), division.whole)
        found.append((division.frame, *((touches.rank(division.frame, i), i) for i in pair), "split"))
    return [
        TouchEvent(float(scenario.times[frame]), kind, scenario.names[a], scenario.names[b])
        for frame, (_, a), (_, b), kind in sorted(found)
    ]


def find_touches(scenario: Scenario, thresholds: Thresholds = DEFAULTS) -> Touches:
    """Follow all pairs through a scenario, a stretch of frames at a time so that memory stays small."""
    frames, count = scenario.present.shape
    is_cube = np.zeros(count, dtype=bool)
    is_cube[scenario.cubes] = True
    covers, contacts = np.full((2, count, count), _UNMET, dtype=np.int8)
    contacts[scenario.hand] = contacts[:, scenario.hand] = 0  # Table 1: it starts by touching nothing.
    seen, covered = np.empty((2, count, frames), dtype=bool)
    changes: dict[frozenset[int], list[Change]] = {}
    for start in range(0, frames, FRAMES_AT_ONCE):
        part = slice(start, start + FRAMES_AT_ONCE)
        stretch = _Stretch(scenario, part, thresholds)
        covered[:, part], seen[:, part] = stretch.follow_covers(covers, is_cube)
        for frame, a, b, touching, event in stretch.follow_contacts(contacts, seen[:, part]):
            changes.setdefault(frozenset((a, b)), []).append(Change(start + frame, a, b, touching, event))
    emerging = np.zeros_like(seen)
    emerging[:, 1:] = covered[:, :-1] & ~covered[:, 1:]
    return Touches(scenario, seen, emerging, changes, _divisions(scenario, thresholds))


class _Stretch:
    """Some frames, cleared of the pairs that are far apart and of the moments when nothing moves.

    The `state` of a method is (N, N): 1, 0 or `_UNMET` before the stretch. It is updated in place.
    """

    def __init__(self, scenario: Scenario, frames: slice, thresholds: Thresholds) -> None:
        self.thresholds = thresholds
        self.present = np.ascontiguousarray(scenario.present[frames].T)
        numbers = numbers_of(scenario, frames, slice(None))
        self.moved = np.ones_like(self.present)
        self.moved[:, 1:] = (numbers[..., 1:] != numbers[..., :-1]).any(axis=0)
        self.solids = Solids.of(numbers)
        self.volume = self.solids.half.prod(axis=0)
        self.emerged = thresholds.enclosed + thresholds.release - thresholds.touch

        # The bounds of two boxes are at most the root of 3 times their gap apart.
        self.margin = 1.75 * max(thresholds.release, self.emerged) + 2 * SLACK
        self.low, self.high = self.solids.bounds()
        self.high += self.margin
        lowest, highest = np.fmin.reduce(self.low, axis=2), np.fmax.reduce(self.high, axis=2)
        overlap = (lowest[:, :, None] <= highest[:, None]).all(axis=0)
        self.ever_near = overlap & overlap.T

    def follow_covers(self, state: NDArray[np.int8], is_cube: Flags) -> tuple[Flags, Flags]:
        """Which cubes are in a larger cube, and which objects are seen. An absent cover hides nothing."""
        smaller = np.fmin.reduce(self.volume, axis=1)[:, None] < np.fmax.reduce(self.volume, axis=1)
        possible = self.ever_near & smaller & is_cube & is_cube[:, None]
        np.fill_diagonal(possible, False)
        inner, outer = _pairs(state, possible | (state == 1), self.present)
        near = (self.high[:, inner] - self.margin <= self.high[:, outer]).all(axis=0)
        near &= (self.low[:, inner] + self.margin >= self.low[:, outer]).all(axis=0)
        near &= self.volume[inner] < self.volume[outer] * (1 - SLACK)
        out, asked, a, b = self._sift(inner, outer, near, self.present)
        if len(asked):
            out.put(asked, self.solids.take(a).protrusion(self.solids.take(b)))
        within = _latch(state, inner, outer, out, self.thresholds.enclosed, self.emerged)[:, 1:] == 1
        covered, seen = np.zeros_like(self.present), self.present.copy()
        for pair in np.flatnonzero(within.any(axis=1)):
            covered[inner[pair]] |= within[pair]
            seen[inner[pair]] &= ~(within[pair] & self.present[outer[pair]])
        return covered, seen

    def follow_contacts(self, state: NDArray[np.int8], seen: Flags) -> list[Change]:
        """The changes of touch, with frames counted from the stretch's start."""
        order = np.arange(len(state))
        first, second = _pairs(state, (self.ever_near | (state == 1)) & (order[:, None] < order), seen)
        near = (self.low[:, first] <= self.high[:, second]).all(axis=0)
        near &= (self.low[:, second] <= self.high[:, first]).all(axis=0)
        gaps, asked, a, b = self._sift(first, second, near, seen)
        swap = self.volume.take(a) > self.volume.take(b)
        small, large = self.solids.take(np.where(swap, b, a)), self.solids.take(np.where(swap, a, b))
        found = small.gap_at_most(large)
        unsure = np.flatnonzero(found > self.thresholds.touch)
        if len(unsure):
            found[unsure] = small.take(unsure).gap(large.take(unsure))
        gaps.put(asked, found)
        touching = _latch(state, first, second, gaps, self.thresholds.touch, self.thresholds.release)
        now = touching == 1
        pair, frame = np.divmod(np.flatnonzero(now[:, 1:] != now[:, :-1]), seen.shape[1])
        fields = frame, first[pair], second[pair], now[pair, frame + 1], touching[pair, frame] != _UNMET
        return list(map(Change, *(field.tolist() for field in fields)))

    def _sift(self, a: Indices, b: Indices, near: Flags, there: Flags) -> tuple[Floats, *tuple[Indices, ...]]:
        """Distances (P, F), infinite where not near and else NaN; the cells to measure; their two solids."""
        fresh = self.moved.copy()
        fresh[:, 1:] |= ~there[:, :-1]
        both, frames = there[a] & there[b], there.shape[1]
        asked = np.flatnonzero(both & near & (fresh[a] | fresh[b]))
        pair = asked // frames
        frame = asked - pair * frames
        return (
            np.where(both & ~near, np.inf, np.nan),
            asked,
            a[pair] * frames + frame,
            b[pair] * frames + frame,
        )


def numbers_of(scenario: Scenario, frames: slice, objects: slice | Sequence[int]) -> Floats:
    """A copy of some boxes as (10, objects, frames), with NaN wherever an object is absent."""
    numbers = scenario.boxes[frames, objects].T.astype(np.float64, order="C")
    present = scenario.present[frames, objects]
    if not present.all():
        np.copyto(numbers, np.nan, where=~present.T)
    return numbers


def _pairs(state: NDArray[np.int8], wanted: Flags, there: Flags) -> tuple[Indices, ...]:
    """The wanted pairs. Of the others, those that are ever there together have now met, and are apart."""
    bits = np.packbits(there, axis=1)
    state[(bits[:, None] & bits).any(axis=2) & ~wanted] = 0
    return np.nonzero(wanted)


def _latch(
    state: NDArray[np.int8], a: Indices, b: Indices, distances: Floats, enter: float, leave: float
) -> NDArray[np.int8]:
    """The state before and at each frame, (P, 1 + F): on at `enter`, off past `leave`, kept at NaN.

    A pair that is first seen between the two counts as on, or jitter would soon invent an event.
    """
    pairs, frames = distances.shape
    verdicts = np.empty((pairs, 1 + frames), dtype=np.int8)
    verdicts[:, 0], verdicts[:, 1:] = state[a, b], distances <= leave + SLACK
    decided = np.ones(verdicts.shape, dtype=bool)
    decided[:, 1:] = (distances <= enter + SLACK) | (distances > leave + SLACK)
    rows, first = np.arange(pairs), np.isnan(distances).argmin(axis=1)
    decided[rows, first + 1] |= (verdicts[:, 0] == _UNMET) & ~np.isnan(distances[rows, first])
    places = np.flatnonzero(decided)
    latched = verdicts.take(places).repeat(np.diff(places, append=decided.size)).reshape(verdicts.shape)
    state[a, b] = latched[:, -1]
    return latched


def _divisions(scenario: Scenario, thresholds: Thresholds) -> list[Division]:
    """A cube is divided when it is gone and two or more new cubes appear with their centres in its place."""
    if scenario.present[0].all():
        return []
    first = scenario.present.argmax(axis=0).tolist()
    divisions: list[Division] = []
    for frame in sorted({first[cube] for cube in scenario.cubes} - {0}):
        new = [cube for cube in scenario.cubes if first[cube] == frame]
        points = scenario.boxes[frame, new]
        points[:, SIZE] = 0
        for cube in scenario.cubes:
            gone = not scenario.present[frame, cube] and scenario.present[first[cube] : frame, cube].any()
            if gone and all(division.whole != cube for division in divisions):
                within = protrusion(points, _last_box(scenario, frame, cube)) <= thresholds.enclosed + SLACK
                if within.sum() >= 2:
                    divisions.append(Division(frame, cube, np.compress(within, new).tolist()))
    return divisions


def _divider(touches: Touches, division: Division) -> int:
    """What has sunk deepest into the divided cube's place, or is nearest to it."""
    scenario, frame = touches.scenario, division.frame
    others = set(np.flatnonzero(touches.seen[:, frame]).tolist()) - {scenario.ground, *division.pieces}
    ranked = sorted(others, key=lambda index: touches.rank(frame, index))
    gaps = gap(scenario.boxes[frame, ranked], _last_box(scenario, frame, division.whole))
    return ranked[gaps.round(9).argmin()] if ranked else scenario.hand


def _last_box(scenario: Scenario, frame: int, index: int) -> Floats:
    return scenario.boxes[frame - scenario.present[frame::-1, index].argmax(), index]
