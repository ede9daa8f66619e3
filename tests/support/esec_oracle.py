"""The rules of docs/esec.md, one frame and one pair at a time, and scenes to try them on.

It shares no code with the engine: a box here is its eight corners.
"""

import math
from dataclasses import replace
from itertools import combinations, permutations, product

import numpy as np

from cubelab.stimuli import Scenario

TIE = 1e-9
SIGNS = np.array(list(product((-0.5, 0.5), repeat=3)))


class Box:
    def __init__(self, numbers):
        self.centre, self.volume = numbers[:3], math.prod(numbers[7:])
        *vector, scalar = numbers[3:7] / np.linalg.norm(numbers[3:7])
        local = SIGNS * numbers[7:]
        self.corners = self.centre + local + 2 * cross(vector, cross(vector, local) + scalar * local)
        edges = self.corners[[4, 2, 1]] - self.corners[0]
        self.edges = edges / np.linalg.norm(edges, axis=1, keepdims=True)
        self.low, self.high = self.corners.min(axis=0).tolist(), self.corners.max(axis=0).tolist()

    def shares(self, other):
        return [min(self.high[i], other.high[i]) - max(self.low[i], other.low[i]) for i in range(3)]

    def gap(self, other):
        crossed = np.concatenate([cross(edge, other.edges) for edge in self.edges])
        lengths = np.linalg.norm(crossed, axis=1, keepdims=True)
        usable = lengths[:, 0] > 1e-6
        directions = np.concatenate([self.edges, other.edges, crossed[usable] / lengths[usable]])
        mine, theirs = self.corners @ directions.T, other.corners @ directions.T
        return max((mine.min(axis=0) - theirs.max(axis=0)).max(), (theirs.min(axis=0) - mine.max(axis=0)).max())

    def overhang(self, points):
        """How far the points stick out of this box."""
        mine, theirs = self.corners @ self.edges.T, points @ self.edges.T
        return max((theirs - mine.max(axis=0)).max(), (mine.min(axis=0) - theirs).max())

    def stands_within(self, other):
        return all(self.low[i] >= other.low[i] - TIE and self.high[i] <= other.high[i] + TIE for i in (0, 2))


def cross(vector, rows):
    x, y, z = vector
    return rows @ np.array([[0, z, -y], [-z, 0, x], [y, -x, 0]])


def distant(a, b, limit):
    return math.hypot(*(min(shared, 0) for shared in a.shares(b))) > limit + TIE


def static(a, b, touching, limits):
    if not touching and distant(a, b, limits.far):
        return "O"
    shared = a.shares(b)
    nested = a.stands_within(b) != b.stands_within(a)
    if touching and nested and min(shared[1], -a.gap(b)) > limits.inside + TIE:
        return "In" if a.stands_within(b) else "Sa"
    shadows = []
    for axis in range(3):
        width, depth = (shared[i] for i in range(3) if i != axis)
        rise = a.centre[1] - b.centre[1]
        side = "Ar" if axis != 1 or abs(rise) <= TIE else "Ab" if rise > 0 else "Be"
        if width >= -TIE and depth >= -TIE:
            shadows.append((round(width * depth, 13), -round(shared[axis], 9), axis == 1, side))
    side = max(shadows)[-1] if shadows else "O"
    return {"Ab": "To", "Be": "Bo", "Ar": "ArT", "O": "ArT"}[side] if touching else side


def dynamic(now, then, touching, to_ground, limits):
    if touching:
        moved = [math.dist(a.centre, b.centre) > limits.moved + TIE for a, b in zip(now, then, strict=True)]
        return "MT" if all(moved) else "FMT" if any(moved) else "HT"
    if distant(*now, limits.far):
        return "Q"
    after, before = (
        abs(a.centre[1] - b.centre[1]) if to_ground else math.dist(a.centre, b.centre) for a, b in (now, then)
    )
    return "S" if abs(after - before) <= limits.distance_change + TIE else "MA" if after > before else "GC"


class Oracle:
    """Watches a scenario; then `roles`, `columns` and `events` (without splits) hold what it saw."""

    def __init__(self, scenario, limits):
        self.limits, self.times = limits, scenario.times.tolist()
        self.roles, self.columns, self.events = {}, [], set()
        self.last, self.covers, self.touches, self.covered, self.divided = {}, {}, {}, set(), set()
        self.boxes, self.states, self.since, self.cells = [], [], {}, {}
        for time, boxes, present in zip(self.times, scenario.boxes, scenario.present, strict=True):
            here = {name: Box(boxes[i]) for i, name in enumerate(scenario.names) if present[i]}
            self.boxes.append(here)
            seen, changed = self.look_for_covers(here)
            changed |= self.look_for_touches(time, here, seen) | self.look_for_pieces(here, seen)
            self.last |= here
            for name in sorted(changed - {"hand", "ground", *self.roles.values()}, key=self.order):
                if len(self.roles) < 3:
                    self.roles[str(len(self.roles) + 1)] = name
            self.states.append((seen, self.divided - set(here), dict(self.touches)))
            self.settle(time, self.relations(len(self.states) - 1))

    def look_for_covers(self, here):
        leave = self.limits.enclosed + self.limits.release - self.limits.touch
        for inner, outer in permutations(set(here) - {"hand", "ground"}, 2):
            a, b = here[inner], here[outer]
            limit = leave if self.covers.get((inner, outer), True) else self.limits.enclosed
            smaller = a.volume < b.volume * (1 - TIE) and not distant(a, b, 3 * leave)
            self.covers[inner, outer] = smaller and b.overhang(a.corners) <= limit + TIE
        within = [pair for pair, covers in self.covers.items() if covers]
        before, self.covered = self.covered, {inner for inner, _ in within}
        return set(here) - {inner for inner, outer in within if outer in here}, before - self.covered

    def look_for_touches(self, time, here, seen):
        changed = set()
        for a, b in combinations(seen, 2):
            pair = frozenset((a, b))
            before = self.touches.get(pair, False if "hand" in pair else None)
            limit = self.limits.touch if before is False else self.limits.release
            now = not distant(here[a], here[b], 3 * limit) and bool(here[a].gap(here[b]) <= limit + TIE)
            self.touches[pair] = now
            if before is not None and now != before:
                changed |= pair
                self.events.add((time, "touch" if now else "untouch", pair))
        return changed

    def look_for_pieces(self, here, seen):
        changed, new = set(), set(here) - {"hand", "ground", *self.last}
        for whole in set(self.last) - {"hand", *here, *self.divided}:
            outside = {name: self.last[whole].overhang(here[name].centre) for name in new}
            pieces = {name for name in new if outside[name] <= self.limits.enclosed + TIE}
            if len(pieces) >= 2:
                self.divided.add(whole)
                changed |= {whole} | (pieces & seen)
        return changed

    def order(self, name):
        box = self.last[name]
        x, y, z = (round(value, 9) for value in box.centre - self.last["ground"].centre)
        return not self.touches.get(frozenset(("hand", name))), -round(box.volume, 12), x, z, y

    def touch_symbol(self, frame, a, b):
        seen, divided, touches = self.states[frame]
        if a in divided or b in divided:
            return "X"
        return "A" if a not in seen or b not in seen else "T" if touches[frozenset((a, b))] else "N"

    def relations(self, frame):
        for a, b in combinations(["hand", *map(self.roles.get, "123"), "ground"], 2):
            tnr = "U" if a is None or b is None else self.touch_symbol(frame, a, b)
            if tnr not in "TN":
                yield tnr, tnr, tnr
                continue
            start = frame
            while start and self.times[frame] - self.times[start] < self.limits.window - TIE:
                if self.touch_symbol(start - 1, a, b) != tnr:
                    break
                start -= 1
            now, then = ((self.boxes[i][a], self.boxes[i][b]) for i in (frame, start))
            touching = tnr == "T"
            ssr = static(*now, touching, self.limits)
            yield tnr, ssr, dynamic(now, then, touching, b == "ground", self.limits)

    def settle(self, time, relations):
        before = dict(self.cells)
        for row, symbols in enumerate(relations):
            for kind, symbol in zip(("tnr", "ssr", "dsr"), symbols, strict=True):
                if self.since.get((kind, row), [None])[0] != symbol:
                    self.since[kind, row] = symbol, time
                held = time - self.since[kind, row][1] >= self.limits.hold - TIE
                if held or not before or self.cells["tnr", row] != before["tnr", row]:
                    self.cells[kind, row] = symbol
        if self.cells != before:
            cells = {kind: [self.cells[kind, row] for row in range(10)] for kind in ("tnr", "ssr", "dsr")}
            self.columns.append({"time": time, **cells})


def staged(seconds, rate=20, absent=(), **objects):
    """Upright cubes on a table whose top is at 0, each as (size, {time: centre}), moving in straight lines.

    `absent` maps a name to the times from which, and before which, it is not there; its box is NaN then.
    """
    times = np.arange(round(seconds * rate) + 1) / rate
    objects = {"ground": ((2, 0.04, 2), {0: (0, -0.02, 0)}), "hand": (0.06, {0: (0, 0.6, 0)}), **objects}
    boxes, present = np.zeros((len(times), len(objects), 10)), np.ones((len(times), len(objects)), bool)
    for i, (name, (size, path)) in enumerate(objects.items()):
        boxes[:, i, 6], boxes[:, i, 7:] = 1, size
        for axis in range(3):
            boxes[:, i, axis] = np.interp(times, list(path), [centre[axis] for centre in path.values()])
        if name in absent:
            present[:, i] = (times < absent[name][0]) | (times >= absent[name][1])
    boxes[~present] = np.nan
    return Scenario(times, tuple(objects), boxes, present, np.zeros((len(objects), 3), np.uint8), "generated")


def jittered(scenario, rng, rate=None):
    """With 1 mm of noise on every coordinate of every centre, and thinned to about `rate` frames a second."""
    times = scenario.times
    kept = np.unique(times.searchsorted(np.arange(0, times[-1], 1 / rate))) if rate else np.arange(len(times))
    boxes = scenario.boxes[kept]
    boxes[..., :3] += rng.normal(0, 0.001, boxes[..., :3].shape)
    return replace(scenario, times=times[kept], boxes=boxes, present=scenario.present[kept])
