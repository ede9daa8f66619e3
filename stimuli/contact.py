"""Contact and enclosure of all pairs, with hysteresis, over a stretch of frames: the sums behind `touches`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .geometry import SIDES, SLACK, Flags, Floats, Solids, overlaps
from .scenario import Scenario
from .thresholds import Thresholds

Indices = NDArray[np.intp]
Verdicts = NDArray[np.int8]

UNKNOWN, ON, BETWEEN, OFF = range(4)


class Change(NamedTuple):
    """From this frame on, two objects touch or do not. No `event` if that is how they were first seen."""

    frame: int
    a: int
    b: int
    touching: bool
    event: bool


class Stretch:
    """Some frames, in which only boxes that are near each other and have moved are measured.

    It fills in the `walls` that it is given. A `state` is (N, N), and is brought up to the stretch's end.
    """

    def __init__(self, scenario: Scenario, part: slice, present: Flags, walls: Floats, limits: Thresholds) -> None:
        self.scenario, self.present, self.walls, self.limits = scenario, present, walls, limits
        numbers = scenario.boxes[part].T.astype(np.float64, order="C")
        for index in _places(~present.all(axis=1)):
            numbers[:, index, ~present[index]] = np.nan
        self.level_ground = not numbers[3:6, scenario.ground].any()
        self.moved = np.ones(present.shape, dtype=bool)
        self.moved[:, 1:] = (numbers[..., 1:] != numbers[..., :-1]).any(axis=0)
        self.solids = Solids.of(numbers)
        self.volume, reach = self.solids.half.prod(axis=0), self.solids.reach()
        np.subtract(reach, self.solids.centre, out=walls[:, :3].swapaxes(0, 1))
        np.add(reach, self.solids.centre, out=walls[:, 3:].swapaxes(0, 1))
        self.swept = np.fmax.reduce(walls, axis=2)

    def follow_covers(self, state: Verdicts) -> dict[tuple[int, int], Flags]:
        """For each cube that is ever in a larger cube, in which frames."""
        leave = self.limits.enclosed + self.limits.release - self.limits.touch
        wanted = np.fmin.reduce(self.volume, axis=1)[:, None] < np.fmax.reduce(self.volume, axis=1)
        wanted &= (np.fmin.reduce(self.walls, axis=2)[:, None] <= self.swept + _widened(leave)).all(axis=2)
        for index in (self.scenario.hand, self.scenario.ground):
            wanted[index] = wanted[:, index] = False
        inner, outer = _pairs(state, wanted, self.present)
        if not len(inner):
            return {}
        near = (self.walls[inner] <= self.walls[outer] + _widened(leave)).all(axis=1)
        near &= self.volume[inner] < self.volume[outer] * (1 - SLACK)
        verdicts, asked, a, b = self._sift(inner, outer, near, self.present, np.zeros_like(near))
        out = self.solids.take(a).protrusion(self.solids.take(b))
        verdicts.put(asked, _judge(out, self.limits.enclosed, leave))
        pairs = zip(inner.tolist(), outer.tolist(), strict=True)
        within = {pair: np.full(near.shape[1], state[pair] == ON) for pair in pairs}
        for change in _latch(state, inner, outer, verdicts):
            within[change.a, change.b][change.frame :] = change.touching
        return within

    def follow_contacts(self, state: Verdicts, seen: Flags) -> list[Change]:
        """The changes of touch, with frames counted from the stretch's start."""
        touch, release, ground = self.limits.touch, self.limits.release, self.scenario.ground
        wanted = (self.swept[:, None, :3] + self.swept[:, 3:] >= -_widened(release)).all(axis=2)
        order = np.arange(len(state))
        first, second = _pairs(state, wanted & wanted.T & (order[:, None] < order), seen)
        shared = overlaps(self.walls[first], self.walls[second])
        near = shared.min(axis=1) >= -_widened(release)

        # A level ground is its own bounds, so over the table the bounds alone tell what stands on it.
        standing = np.zeros(near.shape, dtype=bool)
        if self.level_ground:
            rows = _places((first == ground) | (second == ground))
            over = np.logical_and.reduce(self.walls[:, SIDES] <= self.walls[ground, SIDES], axis=1)
            standing[rows] = over[first[rows] + second[rows] - ground] & (shared[rows, 1] >= -touch)

        verdicts, asked, a, b = self._sift(first, second, near, seen, standing)
        swap = self.volume.take(a) > self.volume.take(b)
        small, large = self.solids.take(np.where(swap, b, a)), self.solids.take(np.where(swap, a, b))
        gaps = small.gap_at_most(large)
        if len(unsure := _places(gaps > touch)):
            gaps[unsure] = small.take(unsure).gap(large.take(unsure))
        verdicts.put(asked, _judge(gaps, touch, release))
        return _latch(state, first, second, verdicts)

    def _sift(
        self, a: Indices, b: Indices, near: Flags, there: Flags, certain: Flags
    ) -> tuple[Verdicts, Indices, Indices, Indices]:
        """The verdicts (P, F) that need no measuring; the cells that do; and their places in the solids."""
        fresh = self.moved.copy()
        fresh[:, 1:] |= ~there[:, :-1]
        both, frames = there[a] & there[b], there.shape[1]
        verdicts = (both & ~near).view(np.int8) * OFF + (both & certain).view(np.int8) * ON
        asked = _places(both & near & ~certain & (fresh[a] | fresh[b]))
        pair = asked // frames
        frame = asked - pair * frames
        return verdicts, asked, a[pair] * frames + frame, b[pair] * frames + frame


def _places(flags: Flags | np.bool_) -> Indices:
    """`np.flatnonzero`, without the overhead that counts in short scenarios."""
    return flags.ravel().nonzero()[0]


def _widened(distance: float) -> float:
    """Bounds can differ by up to the root of 3 times a distance that is measured along a box's own axes."""
    return 1.75 * (distance + SLACK)


def _pairs(state: Verdicts, wanted: Flags, there: Flags) -> tuple[Indices, ...]:
    """The pairs that are wanted or on. Any other pair that is ever there together is known to be off."""
    wanted, bits = wanted | (state == ON), np.packbits(there, axis=1)
    state[(bits[:, None] & bits).any(axis=2) & ~wanted] = OFF
    return wanted.nonzero()


def _judge(distances: Floats, enter: float, leave: float) -> Verdicts:
    return ON + (distances > enter + SLACK).view(np.int8) + (distances > leave + SLACK).view(np.int8)


def _latch(state: Verdicts, a: Indices, b: Indices, verdicts: Verdicts) -> list[Change]:
    """Where pairs go on or off. One first seen between the two is on, or jitter would invent an event."""
    new, frames = verdicts != UNKNOWN, verdicts.shape[1]
    new[:, 1:] &= verdicts[:, 1:] != verdicts[:, :-1]
    places = _places(new)

    # Keep each pair's first verdict and its turns between on and off, so that the loop is over events.
    pair, verdict = places // frames, verdicts.take(places)
    opens = pair != np.concatenate(([-1], pair[:-1]))
    clear = opens | (verdict != BETWEEN)
    places, verdict = places[clear], verdict[clear]
    news = opens[clear] | (verdict != np.concatenate((verdict[:1], verdict[:-1])))

    changes = []
    pairs = list(zip(a.tolist(), b.tolist(), strict=True))
    for place, now in zip(places[news].tolist(), verdict[news].tolist(), strict=True):
        objects = pairs[place // frames]
        before = state.item(objects)
        if now == BETWEEN:
            now = ON if before == UNKNOWN else before
        state[objects] = now
        if (now == ON) != (before == ON):
            changes.append(Change(place % frames, objects[0], objects[1], now == ON, before != UNKNOWN))
    return changes
