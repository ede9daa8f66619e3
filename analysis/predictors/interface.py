"""What all predictors share.

A predictor first observes each scenario once, keeping only what a person could have seen up to each moment. It is
fitted on such observations, and then forecasts from others. Observations are small, so a study's can all be held.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from ...stimuli.geometry import Floats
from ...stimuli.scenario import Scenario
from ..esec import Chain

Observed = TypeVar("Observed")


@dataclass(frozen=True, eq=False)
class Forecast:
    """Beliefs in A actions at T moments. Each depends only on what came up to its moment.

    times: (T,) seconds, rising.
    beliefs: (T, A), each row summing to 1, in the order of `actions`.
    decided: the moment at which the predictor decides, counted from 0; None if it never becomes sure.
    """

    actions: tuple[str, ...]
    times: Floats
    beliefs: Floats
    decided: int | None

    @property
    def predicted(self) -> str:
        """Without a decision, the best action at the end."""
        return self.actions[int(self.beliefs[-1 if self.decided is None else self.decided].argmax())]


class Predictor(Protocol[Observed]):
    def observe(self, scenario: Scenario, chain: Chain) -> Observed:
        """This learns nothing, so it may be called before `fit`. The chain has the study's thresholds."""
        ...

    def fit(self, observed: Sequence[Observed], actions: Sequence[str], layouts: Sequence[str]) -> None:
        """Learn afresh, margins and thresholds too. Takes with one layout must share any inner fold."""
        ...

    def forecast(self, observed: Sequence[Observed]) -> list[Forecast]: ...
