"""The frames of a take as they are shown, and the scenario that they become."""

from dataclasses import replace

import numpy as np

from ..stimuli.colours import GROUND_COLOUR, HAND_COLOUR
from ..stimuli.generator.layout import TABLE, layout_name
from ..stimuli.geometry import CENTRE, Flags, Floats
from ..stimuli.scenario import GROUND, HAND, Scenario, hold_absent
from ..stimuli.thresholds import Thresholds
from ..stimuli.touches import touch_events
from .acting import Acting

_IDLE_WITHIN = 0.04  # metres that a waiting hand may drift
_MARGIN = 0.5  # seconds kept before the first movement and after the last


class Take:
    def __init__(self, acting: Acting) -> None:
        self._acting, self._layout = acting, layout_name(acting.boxes)
        self._times: list[float] = []
        self._frames: list[tuple[Floats, Flags]] = []

    @property
    def seconds(self) -> float:
        return self._times[-1] - self._times[0] if self._times else 0.0

    def add(self, time: float) -> None:
        assert self._acting.hand is not None
        if not self._times or time > self._times[-1]:
            self._times.append(time)
            self._frames.append(
                (np.vstack([self._acting.hand, TABLE, self._acting.boxes]), self._acting.present.copy())
            )

    def scenario(self, thresholds: Thresholds, demonstrator: str, date: str) -> Scenario:
        """The take without the idle time at its ends."""
        count = len(self._frames[-1][0])
        boxes, present = np.zeros((len(self._times), count, 10)), np.zeros((len(self._times), count), dtype=bool)
        present[:, :2] = True
        for frame, (shown, there) in enumerate(self._frames):
            boxes[frame, : len(shown)], present[frame, 2 : len(shown)] = shown, there
        names = (HAND, GROUND, *(f"c{number}" for number in range(1, count - 1)))
        colours = np.vstack([HAND_COLOUR, GROUND_COLOUR, self._acting.colours[: count - 2]]).astype(np.uint8)
        times = np.subtract(self._times, self._times[0])
        whole = Scenario(times, names, hold_absent(boxes, present), present, colours, "recorded")
        return replace(_trimmed(whole, thresholds), demonstrator=demonstrator, date=date, layout=self._layout)


def _trimmed(take: Scenario, thresholds: Thresholds) -> Scenario:
    hand = take.boxes[:, take.hand, CENTRE]
    left, not_back = (np.linalg.norm(hand - hand[end], axis=1) > _IDLE_WITHIN for end in (0, -1))
    moments = [event.time for event in touch_events(take, thresholds)]
    first = min([*take.times[left][:1], *moments], default=0.0)
    last = max([*take.times[not_back][-1:], *moments], default=take.duration)
    return take.between(min(first, last) - _MARGIN, max(first, last) + _MARGIN)
