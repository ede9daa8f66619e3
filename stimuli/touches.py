"""Which objects touch, which are hidden and which are divided (the paper's section 5.4.1 and eq. 3).

Arrays are (objects, frames) or (pairs, frames). Metres and seconds. Each frame's answer depends on that
frame and earlier ones alone. While an object is absent or hidden, its touches stay as they were last seen.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .geometry import CENTRE, SIDES, SIZE, SLACK, Flags, Floats, Solids, gap, overlaps, protrusion
from .scenario import Scenario
from .thresholds import DEFAULTS, Thresholds

Indices = NDArray[np.intp]
Verdicts = NDArray[np.int8]

FRAMES_AT_ONCE = 2048
_UNKNOWN, _ON, _BETWEEN, _OFF = range(4)

# Once it has freed one large block, glibc keeps small ones for reuse instead of mapping them afresh for
# every scenario, which took a third of the time. The block is never touched, so it costs no memory.
np.empty(2**24, dtype=np.uint8)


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
    """What happens between N objects in F frames.

    walls: (N, 6, F), their bounds as in `geometry.overlaps`; NaN where absent.
    seen: (N, F), present and not hidden.
    emerged: the frame and the cube, each time that one comes out of its cover.
    """

    scenario: Scenario
    walls: Floats
    seen: Flags
    emerged: list[tuple[int, int]]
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
    covers, contacts = np.full((2, count, count), _UNKNOWN, dtype=np.int8)
    contacts[scenario.hand] = contacts[:, scenario.hand] = _OFF  # Table 1: it starts by touching nothing.
    present = np.ascontiguousarray(scenario.present.T)
    seen, covered, walls = present.copy(), np.zeros_like(present), np.empty((count, 6, frames))
    changes: dict[frozenset[int], list[Change]] = {}
    for start in range(0, frames, FRAMES_AT_ONCE):
        part = slice(start, start + FRAMES_AT_ONCE)
        stretch = _Stretch(scenario, part, present[:, part], walls[..., part], thresholds)
        for (inner, outer), within in stretch.follow_covers(covers).items():
            covered[inner, part] |= within
            seen[inner, part] &= ~(within & present[outer, part])  # An absent cover hides nothing.
        for frame, a, b, touching, event in stretch.follow_contacts(contacts, seen[:, part]):
            changes.setdefault(frozenset((a, b)), []).append(Change(start + frame, a, b, touching, event))
    emerging = [divmod(place, frames - 1) for place in _places(covered[:, :-1] > covered[:, 1:]).tolist()]
    emerged = [(frame + 1, cube) for cube, frame in emerging]
    return Touches(scenario, walls, seen, emerged, changes, _divisions(scenario, thresholds))


class _Stretch:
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
        within = {pair: np.full(near.shape[1], state[pair] == _ON) for pair in pairs}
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
        verdicts = (both & ~near).view(np.int8) * _OFF + (both & certain).view(np.int8) * _ON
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
    wanted, bits = wanted | (state == _ON), np.packbits(there, axis=1)
    state[(bits[:, None] & bits).any(axis=2) & ~wanted] = _OFF
    return wanted.nonzero()


def _judge(distances: Floats, enter: float, leave: float) -> Verdicts:
    return _ON + (distances > enter + SLACK).view(np.int8) + (distances > leave + SLACK).view(np.int8)


def _latch(state: Verdicts, a: Indices, b: Indices, verdicts: Verdicts) -> list[Change]:
    """Where pairs go on or off. One first seen between the two is on, or jitter would invent an event."""
    new, frames = verdicts != _UNKNOWN, verdicts.shape[1]
    new[:, 1:] &= verdicts[:, 1:] != verdicts[:, :-1]
    places = _places(new)

    # Keep each pair's first verdict and its turns between on and off, so that the loop is over events.
    pair, verdict = places // frames, verdicts.take(places)
    opens = pair != np.concatenate(([-1], pair[:-1]))
    clear = opens | (verdict != _BETWEEN)
    places, verdict = places[clear], verdict[clear]
    news = opens[clear] | (verdict != np.concatenate((verdict[:1], verdict[:-1])))

    changes = []
    pairs = list(zip(a.tolist(), b.tolist(), strict=True))
    for place, now in zip(places[news].tolist(), verdict[news].tolist(), strict=True):
        objects = pairs[place // frames]
        before = state.item(objects)
        if now == _BETWEEN:
            now = _ON if before == _UNKNOWN else before
        state[objects] = now
        if (now == _ON) != (before == _ON):
            changes.append(Change(place % frames, objects[0], objects[1], now == _ON, before != _UNKNOWN))
    return changes


def _divisions(scenario: Scenario, thresholds: Thresholds) -> list[Division]:
    """A cube is divided when it is gone and two or more new cubes appear with their centres in its place."""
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
