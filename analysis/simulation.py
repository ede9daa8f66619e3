"""Simulated participants, passed through the real experiment mode and the real log."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from functools import cache
from itertools import count
from typing import Any

import numpy as np

from ..experiment import journal
from ..experiment.admission import locked
from ..experiment.mode import Experiment
from ..experiment.plan import Plan, Stimulus, differences, make_plan, read_plan, runnable_stimuli
from ..experiment.schedule import Schedule
from ..experiment.session_log import SessionLog, load_as_planned
from ..experiment.study import Study, participant_key
from ..stimuli.board import cell_centre
from ..stimuli.errors import UserError
from ..stimuli.frame import Edge, Input, Load, Save
from ..stimuli.poses import aimed
from ..stimuli.progress import Track, untracked
from ..stimuli.scenario import Scenario
from .chains import chains_as_shown
from .observer import Observer, Population, evidence_of


def simulate(study: Study, participants: int, track: Track = untracked, population: Population | None = None) -> int:
    """Run simulated participants, named sim001 and so on, until that many are complete. Gives how many ran."""
    scenarios = runnable_stimuli(study)
    chains = chains_as_shown(study, {name: {item.sha256} for name, item in scenarios.items()}, track)
    population = population or Population()
    evidence = evidence_of(chains, {name: item.action for name, item in scenarios.items()}, population.strategy)
    devices = {"population": population.model_dump()}
    load = cache(lambda name: load_as_planned(study, scenarios, name))
    real = {
        participant_key(folder.parent.name)
        for folder in study.session_folders()
        if journal.first_event(folder / journal.NAME)["display"] != "simulated"
    }
    numbers = (number for number in count(1) if f"sim{number:03d}" not in real)
    added = 0
    for number in track([next(numbers) for _ in range(participants)], "Simulating participants"):
        with locked(study, name := f"sim{number:03d}"):
            if plan := _unfinished_plan(study, scenarios, name, devices):
                rng = np.random.default_rng([plan.settings.seed, number])
                Sitting(study, plan, load, devices).run(Observer(plan, chains, evidence, population, rng))
                added += 1
    return added


def _unfinished_plan(
    study: Study, scenarios: Mapping[str, Stimulus], name: str, devices: dict[str, Any]
) -> Plan | None:
    folder = study.folder / "sessions" / name / "1"
    if not (folder / journal.NAME).exists():
        return make_plan(study.settings, dict(scenarios), name, 1, "simulated")
    plan = read_plan(folder)
    if changed := differences(plan, study.settings, dict(scenarios)):
        raise UserError(
            f"{folder.parent}: this simulated participant saw the study before it changed in {'; '.join(changed)}. "
            "Delete the folders of the simulated participants, and simulate again."
        )
    if plan.devices and plan.devices != devices:
        traits = ", ".join(f"{trait} {value}" for trait, value in plan.devices["population"].items())
        raise UserError(
            f"{folder.parent}: this participant was simulated with {traits}. Ask for the same again, or delete "
            "the folders of the simulated participants."
        )
    return None if Schedule(plan, journal.read_journal(folder / journal.NAME)).finished else plan


class Sitting:
    """Steps the mode only at the moments when something happens."""

    def __init__(self, study: Study, plan: Plan, load: Callable[[str], Scenario], devices: dict[str, Any]) -> None:
        self._log, self._load = SessionLog(study, plan, devices), load
        self._mode = Experiment(
            plan, self._log.journal.events, load(plan.order[0]).table(), datetime.now(UTC).timestamp()
        )
        self._frame, self._now = 0, 0.0
        self._loaded: tuple[tuple[str, Scenario], ...] = ()

    def run(self, observer: Observer) -> None:
        mode, timing = self._mode, self._mode.plan.settings.timing
        actions = list(mode.plan.settings.actions)
        reading = timing.double_press + 2.0
        while not mode.over:
            if mode.state == "gap":
                self._step(0.0)
                self._step(timing.gap + 1e-6)
            elif mode.state == "watch":
                assert mode.trial and mode.schedule.announced
                answer = observer.answer(mode.schedule.announced, mode.schedule.testing)
                self._step(max(answer.response_time + 1e-6, timing.double_press + 0.01), press=True)
                self._step(
                    answer.choice_time + timing.double_press,
                    True,
                    (len(actions), actions.index(answer.choice)),
                )
            elif mode.state == "goodbye":
                self._step(timing.goodbye + 1e-6)
            else:
                self._step(reading, press=True, aim=(2, 0))

    def _step(self, after: float, press: bool = False, aim: tuple[int, int] | None = None) -> None:
        self._frame, self._now = self._frame + 1, self._now + after
        now, loaded, self._loaded = self._now, self._loaded, ()
        edges = (Edge("trigger", True, now, now, now, "simulated"),) if press else ()
        given = Input(
            self._frame,
            now,
            "simulated",
            head=_HEAD,
            controller=aim and _aim(*aim),
            edges=edges,
            loaded=loaded,
        )
        for effect in self._mode.step(given)[1]:
            if isinstance(effect, Save):
                self._log.save(effect.item)
            elif isinstance(effect, Load):
                self._loaded = ((effect.scenario, self._load(effect.scenario)),)


_HEAD = np.eye(4)


@cache
def _aim(names: int, index: int) -> np.ndarray:
    return aimed((0.2, 0.3, 1.0), cell_centre(names, index))
