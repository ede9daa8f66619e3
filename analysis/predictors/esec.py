"""Prediction from a chain's columns alone (the paper's section 2.4), by logistic regression on their history.

The paper compares column k with column k, so one extra column puts a chain out of step for good. Here each column
is described without its number: for every cell and symbol, whether the cell holds it now, how often it has taken
it, and for how many seconds it has held it. Scores are log odds, columns x actions.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ...stimuli.contact import Indices
from ...stimuli.geometry import Floats
from ...stimuli.scenario import Scenario
from ..esec import KINDS, SYMBOLS, Chain
from ..esec.measures import chosen_kinds
from .folds import folds
from .interface import Forecast
from .logistic import Components, Features, fit_logistic
from .margin import checked_accuracy, choose_margin, forecast_from

# Above the people's, because the smallest margin that passes on training takes does a little worse on new ones.
ACCURACY = 98.0
INNER_FOLDS = 3


class History(NamedTuple):
    """C columns in which S pairs of a cell and a symbol occur.

    times: (C,) seconds.
    pairs: (S,) a number for each pair, the same in every chain.
    values: (S, 3, C), whether the cell holds the symbol, and log(1 + x) of how often and for how many seconds.
    """

    times: Floats
    pairs: Indices
    values: Features


class Esec:
    """`kinds` are the relations read. The margin aims at `accuracy` percent."""

    def __init__(self, kinds: str | Iterable[str] = KINDS, accuracy: float = ACCURACY) -> None:
        self._kinds, self._accuracy = chosen_kinds(kinds), checked_accuracy(accuracy)

    def observe(self, scenario: Scenario, chain: Chain) -> History:
        codes = chain.codes[:, self._kinds].reshape(len(chain), -1)
        codes = codes + len(SYMBOLS) * np.arange(codes.shape[1])
        pairs = np.flatnonzero(np.bincount(codes.ravel()))
        holds = codes.T[pairs // len(SYMBOLS)] == pairs[:, None]
        taken, seconds = holds.copy(), np.zeros(holds.shape)
        taken[:, 1:] &= ~holds[:, :-1]
        seconds[:, 1:] = holds[:, :-1] * np.diff(chain.times)
        values = holds, np.log1p(taken.cumsum(axis=1)), np.log1p(seconds.cumsum(axis=1))
        return History(chain.times, pairs, np.stack(values, axis=1, dtype=np.float32))

    def fit(self, observed: Sequence[History], actions: Sequence[str], layouts: Sequence[str]) -> None:
        names, labels = np.unique(actions, return_inverse=True)
        self._known = np.unique(np.concatenate([history.pairs for history in observed]))
        features = self._features(observed)
        self._components = Components(features)
        lengths = [len(history.times) for history in observed]
        rows = np.split(self._components.of(features), np.cumsum(lengths)[:-1])

        def weights_from(takes: Indices) -> Floats:
            own, truths = np.concatenate([rows[take] for take in takes]), labels[takes].repeat(np.take(lengths, takes))
            return fit_logistic(self._components, own, truths, len(names))

        held_out, truths = [], []
        for train, test in folds(actions, layouts, INNER_FOLDS):
            weights = weights_from(train)
            held_out += [rows[take] @ weights for take in test]
            truths += labels[test].tolist()
        self.actions = tuple(names.tolist())
        self.margin = choose_margin(held_out, truths, self._accuracy)
        self._weights = weights_from(np.arange(len(observed)))

    def forecast(self, observed: Sequence[History]) -> list[Forecast]:
        return [forecast_from(self.actions, history.times, self._scores(history), self.margin) for history in observed]

    def _scores(self, history: History) -> Floats:
        return self._components.of(self._features([history])) @ self._weights

    def _features(self, observed: Sequence[History]) -> Features:
        """All their columns x features. A pair that no training take had is left out."""
        ends = np.cumsum([len(history.times) for history in observed])
        features = np.zeros((len(self._known), 3, ends[-1]), np.float32)
        for (times, pairs, values), end in zip(observed, ends, strict=True):
            places = self._known.searchsorted(pairs)
            known = self._known.take(places, mode="clip") == pairs
            features[places[known], :, end - len(times) : end] = values[known]
        return features.reshape(-1, ends[-1]).T
