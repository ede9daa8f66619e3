"""A participant's trials again, each up to the press, with the head and the controller."""

from pathlib import Path
from typing import Any

import numpy as np

from ..experiment.events import Event
from ..experiment.plan import Plan
from ..experiment.pose_log import pose_file, read_poses
from ..experiment.session_log import load_as_planned
from ..experiment.study import Study
from ..stimuli.frame import Effect, Input, View
from ..stimuli.geometry import CENTRE, ROTATION, UPRIGHT, axes, box
from ..stimuli.scenario import Scenario
from .controls import Controls
from .player import Player, stepped

# Each part's name, its device, its size, how far ahead of the device its centre is, and its colour.
_PARTS: tuple[Any, ...] = (
    ("participant's head", 0, (0.16, 0.12, 0.14), -0.04, (235, 235, 235)),
    ("participant's gaze", 0, (0.006, 0.006, 0.6), 0.33, (255, 255, 255)),
    ("participant's controller", 1, (0.04, 0.035, 0.18), -0.06, (60, 62, 70)),
)


class Replay:
    def __init__(self, plan: Plan, trials: list[Event], controls: Controls) -> None:
        self._plan, self._trials, self._controls = plan, trials, controls
        self._place = next((place for place, trial in enumerate(trials) if trial["phase"] == "test"), 0)
        self.player = Player()

    @property
    def over(self) -> bool:
        return self._controls.stopped

    def status(self) -> list[str]:
        trial, labels = self._trials[self._place], self._plan.settings.actions
        outcome = f"Interrupted ({trial['interruption']}) after {trial['seen']:.2f} s"
        if trial["choice"]:
            outcome = f"Pressed at {trial['response_time']:.3f} s, and chose {labels[trial['choice']]}"
        title = f"{trial['participant']}, {trial['phase']} trial {trial['trial']}: {labels[trial['action']]}"
        return [f"{title} ({trial['scenario']})", outcome + " (redone)" * (trial["status"] == "redone")]

    def step(self, given: Input) -> tuple[View, list[Effect]]:
        effects = self._controls.attend(given)
        self._place = stepped(given, self._place, len(self._trials))
        effects += self.player.show(str(self._place))
        cubes = self.player.step(given, toggles=True)
        lines = [*self.status(), *self.player.lines(self._controls), given.save_problem[-110:]]
        return View(cubes, self._controls.board(lines, ())), effects


class ReplayStore:
    """Loads a trial, by its place in the list, as a scenario. It saves nothing."""

    def __init__(self, study: Study, folder: Path, plan: Plan, trials: list[Event]) -> None:
        self._study, self._folder, self._plan, self._trials = study, folder, plan, trials

    def load(self, scenario: str) -> Scenario:
        trial = self._trials[int(scenario)]
        shown = load_as_planned(self._study, self._plan.scenarios, trial["scenario"])
        end = max(trial["response_time"] or trial["seen"], 0.001)
        if not (path := self._folder / pose_file(trial["attempt"])).exists():
            return shown.resampled(np.append(shown.times[shown.times < end], end))
        logged = read_poses(path)
        logged = logged[logged[:, 0] < end] if logged[0, 0] < end else logged[:1]
        times = np.unique(np.clip([0.0, *logged[:, 0], end], 0.0, end))
        devices = logged[np.maximum(logged[:, 0].searchsorted(times, side="right") - 1, 0), 1:].reshape(-1, 2, 7)
        return _with_devices(shown.resampled(times), devices)

    def save(self, item: Any) -> None:
        raise TypeError("a replay changes nothing")

    def rescue(self, items: list[Any]) -> str:
        return ""


def _with_devices(scenario: Scenario, devices: np.ndarray) -> Scenario:
    names, which, sizes, ahead, colours = zip(*_PARTS, strict=True)
    poses = devices[:, which]
    tracked = np.isfinite(poses[..., 0])
    poses[~tracked] = (0, 0, 0, *UPRIGHT)
    parts = box(poses[..., CENTRE], sizes, poses[..., ROTATION])
    parts[..., CENTRE] -= axes(parts)[..., 2] * np.array(ahead)[:, None]
    return scenario.joined(names, parts, tracked, colours)
