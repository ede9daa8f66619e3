"""Which objects touch, which are hidden and which are divided (the paper's section 5.4.1 and eq. 3).

Arrays are (objects, frames) or (pairs, frames). Metres and seconds. Each frame's answer depends on that
frame and earlier ones alone. While an object is absent or hidden, its touches stay as they were last seen.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from .contact import OFF, UNKNOWN, Change, Stretch
from .geometry import CENTRE, SIZE, SLACK, Flags, Floats, gap, protrusion
from .scenario import Scenario
from .thresholds import DEFAULTS, Thresholds

FRAMES_AT_ONCE = 2048

# Once it has freed one large block, glibc keeps small ones for reuse instead of mapping them afresh for
# every scenario, which took a third of the time. The block is never touched, so it costs no memory.
np.empty(2**24, dtype=np.uint8)


class TouchEvent(NamedTuple):
    """The hand comes first, then what it holds; the ground comes last. In a split, first divides second."""

    time: float
    kind: Literal["touch", "untouch", "split"]
    first: str
    second: str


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

    def with_hand(self) -> Flags:
        """Whether each object touches the hand, (N, F)."""
        return np.array([self.touching(self.scenario.hand, index) for index in range(len(self.seen))])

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
    covers, contacts = np.full((2, count, count), UNKNOWN, dtype=np.int8)
    contacts[scenario.hand] = contacts[:, scenario.hand] = OFF  # Table 1: it starts by touching nothing.
    present = np.ascontiguousarray(scenario.present.T)
    seen, covered, walls = present.copy(), np.zeros_like(present), np.empty((count, 6, frames))
    changes: dict[frozenset[int], list[Change]] = {}
    for start in range(0, frames, FRAMES_AT_ONCE):
        part = slice(start, start + FRAMES_AT_ONCE)
        stretch = Stretch(scenario, part, present[:, part], walls[..., part], thresholds)
        for (inner, outer), within in stretch.follow_covers(covers).items():
            covered[inner, part] |= within
            seen[inner, part] &= ~(within & present[outer, part])  # An absent cover hides nothing.
        for frame, a, b, touching, event in stretch.follow_contacts(contacts, seen[:, part]):
            changes.setdefault(frozenset((a, b)), []).append(Change(start + frame, a, b, touching, event))
    emerging = [divmod(place, frames - 1) for place in np.flatnonzero(covered[:, :-1] > covered[:, 1:]).tolist()]
    emerged = [(frame + 1, cube) for cube, frame in emerging]
    return Touches(scenario, walls, seen, emerged, changes, _divisions(scenario, thresholds))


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
