"""Recording: build a scene, act in it, watch the take, and keep or discard it.

building <-> ready -> recording -> judging -> ready
"""

from collections import Counter
from typing import Literal, NamedTuple

import numpy as np

from ..experiment.creation import TEST_TRIALS
from ..experiment.settings import Settings
from ..stimuli.colours import GROUND_COLOUR
from ..stimuli.frame import Effect, Input, Pulse, Recentre, Save, View
from ..stimuli.generator.layout import TABLE
from ..stimuli.scenario import LONGEST_SECONDS, Cubes, Scenario
from . import record_board
from .acting import Acting
from .building import NO_CUBES, Building
from .controls import Controls
from .take import Take
from .usual import UsualTouches

EYES = (0.0, 0.6, 0.65)  # near enough to reach the cubes

_FASTEST = 12.0  # metres a second; a controller that seems faster has been mistracked
_SHORTEST_TAKE = 0.5
_SPOILERS = {"dashboard": "The dashboard opened", "recentred": "The table was moved", "stall": "The frames stalled"}


class Kept(NamedTuple):
    action: str
    take: Scenario


class Library(NamedTuple):
    """What the study has so far: the takes of each action that are not generated, and the last layout."""

    counts: Counter[str]
    usual: UsualTouches
    last_layout: Cubes


class Recorder:
    def __init__(
        self, settings: Settings, library: Library, controls: Controls, rng: np.random.Generator, by: str, date: str
    ) -> None:
        self._settings, self._controls, self._provenance = settings, controls, (by, date)
        self.counts, self._usual, self._last_layout = library
        self.kept = 0
        self.state: Literal["building", "ready", "recording", "judging"] = "building"
        self.action = min(settings.actions, key=lambda action: self.counts[action] > TEST_TRIALS)
        self.building = Building(NO_CUBES, rng)
        self.acting = self._fresh_acting()
        self._take: Take | None = None
        self._judged: Kept | None = None  # stays after a discard, which can then be undone
        self._verdict: list[str] = []
        self._since = 0.0
        self._last_seen: tuple[float, np.ndarray] | None = None
        self._news = ""
        self._effects: list[Effect] = []

    @property
    def over(self) -> bool:
        return self._controls.stopped

    def status(self) -> list[str]:
        return [self._title(), f"Kept in this sitting: {self.kept}", *filter(None, [self._news])]

    def step(self, given: Input) -> tuple[View, list[Effect]]:
        self._effects = self._controls.attend(given)
        pressed = [edge.button for edge in given.edges if edge.down]
        if pressed:
            self._news = ""
        if self.state == "judging":
            self._judge(given, pressed)
        elif self.state == "building":
            self._build(given)
        else:
            self._act(given)
        return self._view(given), self._effects

    def _build(self, given: Input) -> None:
        building = self.building
        if given.controller is not None:
            building.follow(given.controller)
        if self._pick(given, free=building.chosen is None and not building.among_the_cubes):
            return
        for edge in given.edges:
            if not edge.down and edge.button == building.busy:
                building.let_go()
            elif edge.down and edge.button == "menu" and not building.busy:
                self._get_ready()
                return
            elif edge.down and not building.busy and given.controller is not None:
                tools = {"trigger": building.take_hold, "grip": building.begin_resizing, "up": building.undo}
                tools |= {"left": building.recolour, "right": building.copy, "down": building.delete}
                self._news = tools[edge.button]() or ""

    def _act(self, given: Input) -> None:
        acting = self.acting
        if self._take and (reason := self._spoiler(given)):
            self._get_ready(f"{reason}, which spoilt the take. Record it again.")
            self._effects.append(Pulse(0.4))
            return
        if given.controller is not None and acting.follow(given.controller, given.seen_at):
            self._effects.append(Pulse(0.015))
        if not self._take and self._pick(given, free=not acting.near_a_cube):
            return
        for edge in given.edges:
            if edge.button == "trigger":
                self._news = acting.squeeze(edge.down) or self._news
            elif edge.down and edge.button == "grip":
                self._news = acting.divide()
            elif edge.down and edge.button == "up" and self._judged and not self._take:
                self.state, self._since = "judging", given.seen_at
        if self._take:
            self._take.add(given.seen_at)
            if (
                given.press("menu") and self._take.seconds > _SHORTEST_TAKE
            ) or self._take.seconds > LONGEST_SECONDS - 1:
                self._stop(self._take, given)
        elif given.press("menu"):
            self._start(given)

    def _start(self, given: Input) -> None:
        acting = self._fresh_acting()
        if given.controller is None:
            self._news = "The controller is not tracked."
        elif not given.saved:
            self._news = "The last take is not on disk yet."
        elif not len(acting.boxes):
            self._news = "There are no cubes. Deal a layout, or build one."
        else:
            acting.follow(given.controller, given.seen_at)
            if acting.near_a_cube:
                self._news = "A take begins with the hand away from the cubes."
                return
            self.state, self.acting, self._take = "recording", acting, Take(acting)
            self._last_layout, self._last_seen = self.building.scene, None
            # Its first frame is the next, by when a mouse has left the board.
            self._effects.append(Pulse(0.08))

    def _spoiler(self, given: Input) -> str:
        if given.interruption in _SPOILERS or Recentre() in self._effects:
            return _SPOILERS[given.interruption if given.interruption in _SPOILERS else "recentred"]
        if given.controller is None or given.interruption not in (None, "headset_off"):
            return "Tracking was lost"
        last, self._last_seen = self._last_seen, (given.seen_at, given.controller[:3, 3])
        jumped = last and np.linalg.norm(given.controller[:3, 3] - last[1]) > _FASTEST * max(
            given.seen_at - last[0], 0.008
        )
        return "Tracking jumped" if jumped else ""

    def _stop(self, take: Take, given: Input) -> None:
        self._judged = Kept(self.action, take.scenario(self._settings.esec, *self._provenance))
        events, warnings = self._usual.describe(*self._judged)
        if self.acting.near_a_cube:
            warnings.insert(0, "The hand has not left at the end.")
        if self.acting.falling:
            warnings.insert(0, "A cube is still falling at the end.")
        self._verdict = record_board.verdict(events, warnings)
        self.state, self._since, self._take = "judging", given.seen_at, None
        self._effects.append(Pulse(0.3 if warnings else 0.08))

    def _judge(self, given: Input, pressed: list[str]) -> None:
        assert self._judged
        picked = self._controls.point(given, self._names())
        if picked == 1 or "right" in pressed:
            self._effects.append(Save(self._judged))
            self._usual.learn(*self._judged)
            self.counts[self._judged.action] += 1
            self.kept, self._judged = self.kept + 1, None
            self._get_ready("Kept.")
            if self.counts[self.action] == TEST_TRIALS + 1:
                self._news = f"Kept. {self._settings.actions[self.action]} is complete; point at the next action."
                self._effects.append(Pulse(0.4))
        elif picked == 0 or "left" in pressed:
            self._get_ready(f"Discarded. {self._controls.help(up='bring it back')}")
        elif "menu" in pressed:
            self._since = given.seen_at

    def _pick(self, given: Input, free: bool) -> bool:
        actions = list(self._settings.actions)
        if (picked := self._controls.point(given, self._names(), free)) is None:
            return False
        self._effects.append(Pulse())
        match picked - len(actions):
            case 0:
                self.building.deal()
                self._get_ready()
            case 1 if not len(self._last_layout.boxes):
                self._news = "There is no last layout until a take has been made."
            case 1:
                self.building.replace(self._last_layout)
                self._get_ready()
            case 2 if self.state == "building":
                self._get_ready()
            case 2:
                self.state = "building"
            case 3:
                self._effects.append(Recentre())
            case _:
                self.action = actions[picked]
        return True

    def _get_ready(self, news: str = "") -> None:
        self.state, self.acting, self._take, self._news = "ready", self._fresh_acting(), None, news

    def _fresh_acting(self) -> Acting:
        return Acting(self.building.scene, self._settings.recording.cling, self._settings.esec)

    def _names(self) -> list[str]:
        return record_board.names(self._settings.actions, self.counts, self.state)

    def _title(self) -> str:
        action = self._judged.action if self._judged and self.state == "judging" else self.action
        return record_board.title(self._settings.actions[action], self.state)

    def _view(self, given: Input) -> View:
        controls, keys = self._controls, record_board.keys(self._controls, self.state)
        if self._judged and self.state == "judging":
            take = self._judged.take
            cubes = take.at((given.seen_at - self._since) % (take.duration + 1))
            return View(cubes, controls.board([self._title(), *self._verdict, keys], self._names()), controls.pointer)
        news = f"{record_board.WARNING} Saving fails: {given.save_problem[-110:]}" if given.save_problem else self._news
        marked = list(self._settings.actions).index(self.action)
        board = controls.board([self._title(), keys, news], self._names(), marked)
        boxes, colours = _with_tip(self.building) if self.state == "building" else self.acting.cubes()
        cubes = Cubes(np.vstack([boxes, TABLE]), np.vstack([colours, GROUND_COLOUR]).astype(np.uint8))
        pointer = None if self._take else controls.pointer
        return View(cubes, board, pointer, controller=self.state == "building" or pointer is not None)


def _with_tip(building: Building) -> Cubes:
    """The scene with a white tip before the controller, and the cube that it touches lit up."""
    colours = np.vstack([building.scene.colours, (255, 255, 255)])
    if building.chosen is not None:
        colours[building.chosen] += (255 - colours[building.chosen]) // 3
    return Cubes(np.vstack([building.scene.boxes, building.tip]), colours.astype(np.uint8))
