"""A scenario: one take of an action, as boxes over time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .geometry import CENTRE, Flags, Floats, blend, bounds

HAND = "hand"
GROUND = "ground"
MOST_OBJECTS = 64
LONGEST_SECONDS = 30 * 60

Colours = NDArray[np.uint8]
Origin = Literal["generated", "recorded", "imported"]


class Cubes(NamedTuple):
    """What is there at one moment: boxes (n, 10) and their sRGB colours (n, 3)."""

    boxes: Floats
    colours: Colours


@dataclass(frozen=True, eq=False)
class Scenario:
    """Arrays over F frames and N objects, two of which are named `hand` and `ground`.

    times: (F,) seconds, rising from 0, not always evenly.
    boxes: (F, N, 10), as in `geometry`. Where an object is absent, its box repeats the last frame that
        had it (before it first appears, the first), so every number is finite.
    present: (F, N), whether the object exists in that frame. The ground always does.
    colours: (N, 3) sRGB.
    layout: names the opening arrangement; takes that share one have the same. Empty if unknown.
    """

    times: Floats
    names: tuple[str, ...]
    boxes: Floats
    present: Flags
    colours: Colours
    origin: Origin
    demonstrator: str = ""
    date: str = ""
    layout: str = ""

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    @cached_property
    def hand(self) -> int:
        return self.names.index(HAND)

    @cached_property
    def ground(self) -> int:
        return self.names.index(GROUND)

    @cached_property
    def cubes(self) -> list[int]:
        """The objects other than the hand and the ground."""
        return [i for i, name in enumerate(self.names) if name not in (HAND, GROUND)]

    @property
    def table_height(self) -> float:
        return float(bounds(self.boxes[0, self.ground])[1][1])

    def table(self) -> Cubes:
        """The ground alone."""
        return Cubes(self.boxes[0, [self.ground]], self.colours[[self.ground]])

    def at(self, time: float) -> Cubes:
        """The objects at any time, interpolated between frames. Past either end, that end's frame."""
        time = min(max(time, 0.0), self.duration)
        frame = int(self.times.searchsorted(time, side="right")) - 1
        boxes = self.boxes[frame]
        if time > self.times[frame]:
            start, end = self.times[frame : frame + 2].tolist()
            boxes = blend(boxes, self.boxes[frame + 1], (time - start) / (end - start))
        there = self.present[frame]
        return Cubes(boxes.compress(there, axis=0), self.colours.compress(there, axis=0))

    def resampled(self, times: Floats) -> "Scenario":
        """The same take with frames at other times, which rise from 0."""
        within = np.minimum(times, self.duration)
        frames = self.times.searchsorted(within, side="right") - 1
        following = np.minimum(frames + 1, len(self.times) - 1)
        shares = (within - self.times[frames]) / np.maximum(self.times[following] - self.times[frames], 1e-12)
        boxes = blend(self.boxes[frames], self.boxes[following], shares[:, None, None])
        return replace(self, times=times, boxes=boxes, present=self.present[frames])

    def between(self, start: float, end: float) -> "Scenario":
        """The frames from `start` to `end` seconds inclusive, without objects that none of them has."""
        frames = slice(self.times.searchsorted(start), self.times.searchsorted(end, side="right"))
        kept = np.asarray(self.present[frames].any(axis=0))
        kept[self.hand] = True
        return replace(
            self,
            times=self.times[frames] - self.times[frames][0],
            names=tuple(name for name, keep in zip(self.names, kept, strict=True) if keep),
            boxes=self.boxes[frames, kept],
            present=self.present[frames, kept],
            colours=self.colours[kept],
        )

    def joined(self, names: Sequence[str], boxes: Floats, present: Flags, colours: ArrayLike) -> "Scenario":
        """With further objects, to be shown and not stored."""
        return replace(
            self,
            names=(*self.names, *names),
            boxes=np.hstack([self.boxes, hold_absent(boxes, present)]),
            present=np.hstack([self.present, present]),
            colours=np.vstack([self.colours, colours]).astype(np.uint8),
        )

    def shifted(self, offset: Floats) -> "Scenario":
        boxes = self.boxes.copy()
        boxes[..., CENTRE] += offset
        return replace(self, boxes=boxes)

    def on_table(self) -> "Scenario":
        """The same take in table coordinates: the origin is the middle of the table top.

        Where the opening cubes stand over half a metre from that middle, as on a floor that serves as
        the ground, the origin is among the cubes instead.
        """
        origin = self.boxes[0, self.ground, CENTRE].copy()
        opening = self.boxes[0, self.cubes, CENTRE][self.present[0, self.cubes]]
        if len(opening):
            middle = (opening.min(axis=0) + opening.max(axis=0)) / 2
            if np.hypot(*(middle - origin)[[0, 2]]) > 0.5:
                origin = middle
        origin[1] = self.table_height
        return self.shifted(-origin)


def hold_absent(boxes: Floats, present: Flags) -> Floats:
    """Fill the boxes of absent objects in the way that `Scenario` asks."""
    frames = np.arange(len(present))[:, None]
    source = np.maximum.accumulate(np.where(present, frames, present.argmax(axis=0)), axis=0)
    return boxes[source, np.arange(present.shape[1])]
