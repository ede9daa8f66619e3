"""How a simulated participant decides. It is a toy for trying out a study, and no model of people."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..experiment.plan import Plan
from .esec import Chain


class Answer(NamedTuple):
    response_time: float
    choice: str
    choice_time: float


class Observer:
    """Presses a motor delay after a column in the middle of the chain, and now and then guesses."""

    def __init__(self, plan: Plan, chains: Mapping[str, Chain], rng: np.random.Generator) -> None:
        self._plan, self._chains, self._rng = plan, chains, rng
        self._actions = list(plan.settings.actions)
        self._patience = rng.uniform(0.5, 0.7)
        self._motor_delay = rng.uniform(0.25, 0.45)
        self._lapses = rng.uniform(0.005, 0.05)

    def answer(self, scenario: str, testing: bool) -> Answer:
        rng, chain, action = self._rng, self._chains[scenario], self._plan.scenarios[scenario].action
        delay, pointing = self._motor_delay * rng.lognormal(0, 0.25), rng.lognormal(0, 0.3)
        if not testing:
            return Answer(chain.duration + delay, action, pointing)
        column = min(max(int(rng.normal(self._patience, 0.1) * len(chain)), 0), len(chain) - 1)
        choice = self._actions[rng.integers(len(self._actions))] if rng.random() < self._lapses else action
        return Answer(float(chain.times[column]) + delay, choice, pointing)
