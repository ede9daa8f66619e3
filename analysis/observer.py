"""How a simulated participant decides. It is for trying out a design, and has not been fitted to people.

At each new column the observer may decide, the more likely the more information its cues have gathered. If they never
suffice, an observer who mixes cues answers late in the scenario, and one who keeps to a single kind times out.
The answer is right unless the observer lapses, and then it is a guess.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from ..experiment.plan import Plan
from ..experiment.settings import Section
from ..stimuli.geometry import Floats
from .esec import Chain
from .information import chain_columns, column_information

Strategy = Literal["touch", "static", "dynamic", "mixed", "none"]

_CUES = {"touch": ["T"], "static": ["S"], "dynamic": ["D"], "mixed": ["T", "S", "D"]}
_CAUTION = 3.5  # the evidence at which deciding is as likely as not, in columns that each single the action out
_NOISE = 0.4
_BLIND_SHARE, _LATE_SHARE = (0.55, 0.1), (0.9, 0.035)  # of the scenario's time: mean and standard deviation
_LEARNED_IN = 0.3  # of the session


class Population(Section):
    """strategy: the cues that observers follow. With `none` they press at a random share of the scenario's time.

    motor_delay: the median seconds from the change that decides to the press.
    lapses: the share of trials in which a practised observer guesses.
    learning: how much more cautious observers are at first, as a share. They also lapse more then.
    spread: the standard deviation, between observers, of the logarithms of caution and motor delay.
    """

    strategy: Strategy = "mixed"
    motor_delay: float = Field(default=0.35, ge=0, le=5)
    lapses: float = Field(default=0.02, ge=0, le=1)
    learning: float = Field(default=0.3, ge=0, le=5)
    spread: float = Field(default=0.15, ge=0, le=2)


class Answer(NamedTuple):
    response_time: float
    choice: str
    choice_time: float


def evidence_of(chains: Mapping[str, Chain], actions: Mapping[str, str], strategy: Strategy) -> dict[str, Floats]:
    """For each scenario's columns, the information so far with the newest counted twice, in units of certainty."""
    if strategy == "none":
        return {}
    table = column_information(chain_columns(chains, actions))
    bits = np.mean([table[cue] + table[f"sum_{cue}"] for cue in _CUES[strategy]], axis=0)
    certainty = np.log2(max(table["action"].nunique(), 2))
    return {str(name): bits[rows] / certainty for name, rows in table.groupby("scenario").indices.items()}


class Observer:
    def __init__(
        self,
        plan: Plan,
        chains: Mapping[str, Chain],
        evidence: Mapping[str, Floats],
        population: Population,
        rng: np.random.Generator,
    ) -> None:
        self._plan, self._chains, self._evidence, self._rng = plan, chains, evidence, rng
        self._actions = list(plan.settings.actions)
        self._gives_up = population.strategy == "mixed"
        self._caution, slowness = rng.lognormal(0, population.spread, 2).tolist()
        self._motor_delay = population.motor_delay * slowness
        self._lapses = population.lapses * rng.lognormal(0, 3 * population.spread)
        places = np.arange(len(plan.order)) / len(plan.order)
        self._novice = dict(zip(plan.order, population.learning * np.exp(-places / _LEARNED_IN), strict=True))

    def answer(self, scenario: str, testing: bool) -> Answer:
        rng, chain, action = self._rng, self._chains[scenario], self._plan.scenarios[scenario].action
        delay, pointing = self._motor_delay * rng.lognormal(0, 0.2), rng.lognormal(0, 0.3)
        if not testing:
            return Answer(chain.duration + delay, action, pointing)
        novice = float(self._novice[scenario])
        lapsed = rng.random() < self._lapses * (1 + 6 * novice)
        choice = self._actions[rng.integers(len(self._actions))] if lapsed else action
        return Answer(self._decision(scenario, self._caution * (1 + novice)) + delay, choice, pointing)

    def _decision(self, scenario: str, caution: float) -> float:
        rng, chain = self._rng, self._chains[scenario]
        if scenario not in self._evidence:
            return max(rng.normal(*_BLIND_SHARE) * caution, 0) * chain.duration
        sure = self._evidence[scenario] + rng.logistic(0, _NOISE, len(chain)) > _CAUTION * caution
        if sure.any():
            return max(float(chain.times[sure.argmax()]) - self._plan.settings.esec.hold, 0)
        return chain.duration * (rng.normal(*_LATE_SHARE) if self._gives_up else 1)
