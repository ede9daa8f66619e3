"""Plays, pauses, slows and scrubs one scenario after another."""

import numpy as np

from ..stimuli.colours import GROUND_COLOUR
from ..stimuli.frame import Effect, Input, Load
from ..stimuli.generator.layout import TABLE
from ..stimuli.scenario import Cubes, Scenario
from .controls import Controls

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0)

_SCRUB_METRES = 0.5  # a sweep this wide runs through the whole scenario
_BARE_TABLE = Cubes(TABLE[None], np.array([GROUND_COLOUR], dtype=np.uint8))


class Player:
    def __init__(self) -> None:
        self.name: str | None = None
        self.scenario: Scenario | None = None
        self.time, self.speed, self.playing = 0.0, 1.0, True
        self._last = 0.0
        self._scrub: tuple[float, float] | None = None  # where the controller and the time were at its start

    def show(self, name: str | None) -> list[Effect]:
        if name == self.name:
            return []
        self.name, self.scenario, self.time, self.playing, self._scrub = name, None, 0.0, True, None
        return [] if name is None else [Load(name)]

    def step(self, given: Input, toggles: bool) -> Cubes:
        """With `toggles`, a press of the trigger plays or pauses."""
        passed, self._last = given.seen_at - self._last, given.seen_at
        for name, scenario in given.loaded:
            if name == self.name:
                self.scenario, passed = scenario, 0.0
        if self.scenario is None:
            return _BARE_TABLE
        duration = self.scenario.duration
        across = None if given.controller is None else given.controller[0, 3] - 0.4 * given.controller[0, 2]
        for edge in given.edges:
            if edge.button == "grip":
                self._scrub = (across, self.time) if edge.down and across is not None else None
                self.playing = False
            elif edge.down and edge.button == "trigger" and toggles:
                self.playing = not self.playing
                self.time *= self.time < duration
            elif edge.down and edge.button in ("up", "down"):
                place = SPEEDS.index(self.speed) + (1 if edge.button == "up" else -1)
                self.speed = SPEEDS[min(max(place, 0), len(SPEEDS) - 1)]
        if self._scrub and across is not None:
            self.time = self._scrub[1] + (across - self._scrub[0]) / _SCRUB_METRES * duration
        elif self.playing:
            self.time += passed * self.speed
        self.time = min(max(self.time, 0.0), duration)
        self.playing &= self.time < duration
        return self.scenario.at(self.time)

    def lines(self, controls: Controls) -> list[str]:
        length = f"{self.time:.1f} of {self.scenario.duration:.1f} s" if self.scenario else "Loading"
        keys = controls.help(
            trigger="play, pause",
            grip="hold and sweep to scrub",
            up="faster",
            down="slower",
            left="previous",
            right="next",
        )
        return [f"{length}, {f'at {self.speed:g} times the speed' if self.playing else 'paused'}", keys]


def stepped(given: Input, place: int, count: int) -> int:
    """The place in a list after this frame's presses of left and right."""
    return (place + bool(given.press("right")) - bool(given.press("left"))) % max(count, 1)
