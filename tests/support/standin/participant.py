"""A scripted participant, who knows only what the submitted pictures show."""

from dataclasses import dataclass

import numpy as np

from cubelab.stimuli.board import BOARD_Z, cell_centre

from .runtime import placed

EYES = np.array([0.0, 0.7, 1.25])
NAME_PANEL = (54, 59, 71)


@dataclass
class Showing:
    """The truth about one scenario as it was seen. Times are on the runtime's clock."""

    onset: float
    press: float | None = None
    choice: int | None = None
    chosen_at: float | None = None
    last_seen: float | None = None  # the photons of the last frame with cubes
    dropped: int = 0  # refreshes without a new frame, between the first with cubes and the last


class Participant:
    """Presses `response_time(n)` seconds into showing n, then points at name `choice(n)` and presses.

    If the scenario plays on, as an example does, it presses again every 0.3 s.
    """

    def __init__(self, runtime, names, response_time=lambda n: 0.5, choice=lambda n: 0, hand="right"):
        self.runtime, self.names, self.hand = runtime, names, hand
        self.response_time, self.choice = response_time, choice
        self.showings = []
        self.confirmations = iter(int, 1)
        self.idle = False
        self.sit_down()

    def sit_down(self):
        """The table belongs before the head, level, whatever the head's pitch and roll."""
        head = self.runtime.head
        self.room_from_table = placed(head[:3, 3], np.arctan2(-head[2, 0], head[0, 0])) @ placed(-EYES)
        self.lower_the_hand()

    def lower_the_hand(self):
        self.runtime.hands[self.hand] = self.room_from_table @ placed(EYES + np.array([0.3, -0.7, 0]))

    def in_room(self, point):
        return self.room_from_table[:3, :3] @ point + self.room_from_table[:3, 3]

    def aim(self, target):
        x, y, z = np.subtract(target, start := np.add(EYES, (0.17, -0.2, -0.25)))
        aimed = placed(start, np.arctan2(-x, -z), np.arctan2(y, np.hypot(x, z)))
        self.runtime.hands[self.hand] = self.room_from_table @ aimed

    def sight(self, frame=None):
        """What the last frame showed: cubes, the pointer, names, or a message alone."""
        frame = frame or self.runtime.last_shown
        if frame is None:
            return None
        picture = frame.eyes[0].astype(np.int16)
        red, green, blue = picture.transpose(2, 0, 1)
        below = int(self.runtime.pixel_of(frame, 0, self.in_room((0, 0, BOARD_Z)))[0]) + 3
        coloured = (np.abs(green - blue) > 40) | (green - red > 40)
        if coloured[below:].any():
            return "cubes"
        if (red - green > 70).any():
            return "pointer"
        panel = (red == NAME_PANEL[0]) & (green == NAME_PANEL[1]) & (blue == NAME_PANEL[2])
        return "names" if panel.sum() > 15 else "message"

    def wait(self, seconds):
        until = self.runtime.clock() + seconds
        while self.runtime.clock() < until:
            yield

    def showing(self, number, after=0.0):
        """Until that many seconds into showing `number`, counted from 0."""
        while len(self.showings) <= number:
            yield
        yield from self.wait(after)

    def until(self, sight):
        while self.sight() != sight:
            yield

    def script(self):
        while True:
            sight = None if self.idle else self.sight()
            if sight == "cubes":
                yield from self._watch()
            elif sight == "pointer":
                yield from self._choose()
            elif sight == "message":
                yield from self._go_on()
            yield

    def _watch(self):
        runtime = self.runtime
        self.showings.append(showing := Showing(runtime.last_shown.photons))
        due = showing.onset + self.response_time(len(self.showings) - 1)
        while self.sight() == "cubes":
            if showing.last_seen:
                showing.dropped += round((runtime.last_shown.photons - showing.last_seen) / runtime.period) - 1
            showing.last_seen = runtime.last_shown.photons
            if due < runtime.clock() + runtime.period * (4 + 2 * runtime.throttle) and not self.idle:
                showing.press = max(due, runtime.clock())
                runtime.click(showing.press, hand=self.hand)
                due = showing.press + 0.3
            yield

    def _choose(self):
        showing = self.showings[-1] if self.showings else Showing(0.0)  # A resumed session may open with the question.
        answering = showing.press is not None and showing.chosen_at is None
        index = self.choice(len(self.showings) - 1) if answering else next(self.confirmations)
        self.aim(cell_centre(self.names if answering else 2, index))
        yield from self.wait(0.22)
        if self.sight() == "pointer" and not self.idle:
            self.runtime.click(at := self.runtime.clock() + self.runtime.rng.uniform(0, 0.01), hand=self.hand)
            yield
            yield from self.wait(0.015)
            yield
            self.lower_the_hand()
            if answering:
                showing.choice, showing.chosen_at = index, at

    def _go_on(self):
        yield from self.wait(0.22)
        if self.sight() == "message" and not self.idle:
            self.runtime.click(self.runtime.clock(), hand=self.hand, held=0.03)
            yield from self.wait(0.03)
