"""The paper's rule (sections 2.4 and 5.6): the mean similarity to each action's chains, column by column.

After k columns, a chain is compared with the first k of each training chain by eq. 13-15, in percent. The mean
over an action's chains needs only how often each cell holds each value, so no two chains are ever compared.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from ...stimuli.contact import Indices
from ...stimuli.geometry import Floats
from ...stimuli.scenario import Scenario
from ..esec import KINDS, ROWS, SYMBOLS, Chain
from ..esec.measures import chosen_kinds, difference
from .folds import folds
from .interface import Forecast
from .margin import PEOPLES_ACCURACY, checked_accuracy, choose_margin, forecast_from


class ClassMeans:
    """Chains with labels from 0 to `actions` - 1. An action without chains has a similarity of 0."""

    def __init__(self, chains: Sequence[Chain], labels: Indices, actions: int, kinds: list[int]) -> None:
        self._kinds = kinds
        shape = (len(SYMBOLS),) * len(kinds)
        cells = [np.ravel_multi_index(tuple(chain.codes[:, kinds].swapaxes(0, 1)), shape) for chain in chains]
        values = np.unique(np.concatenate(cells))
        self._values = np.array(np.unravel_index(values, shape), dtype=np.uint8)  # kinds x values

        columns, rows = np.arange(max(map(len, chains))), np.arange(len(ROWS))
        counts = np.zeros((len(columns), len(rows), len(values), actions))
        for cell, label in zip(cells, labels, strict=True):
            counts[columns[:, None], rows, values.searchsorted(cell).take(columns, axis=0, mode="clip"), label] += 1
        self._shares = counts / np.maximum(np.bincount(labels, minlength=actions), 1)

    def similarities(self, chain: Chain) -> Floats:
        """Columns x actions."""
        columns = np.arange(len(chain))
        alike = 1 - difference(chain.codes[:, self._kinds, :, None], self._values[:, None, :])
        each = np.einsum("crv,crva->ca", alike, self._shares.take(columns, axis=0, mode="clip"))
        return 100 * each.cumsum(axis=0) / (len(ROWS) * (columns[:, None] + 1))


class Paper:
    """`kinds` are the relations compared: "tnr" alone is the older SEC. The margin aims at `accuracy` percent."""

    def __init__(self, kinds: str | Iterable[str] = KINDS, accuracy: float = PEOPLES_ACCURACY) -> None:
        self._kinds, self._accuracy = chosen_kinds(kinds), checked_accuracy(accuracy)

    def observe(self, scenario: Scenario, chain: Chain) -> Chain:
        return chain

    def fit(self, observed: Sequence[Chain], actions: Sequence[str], layouts: Sequence[str]) -> None:
        names, labels = np.unique(actions, return_inverse=True)
        held_out, truths = [], []
        for train, test in folds(actions, layouts):
            means = ClassMeans([observed[take] for take in train], labels[train], len(names), self._kinds)
            held_out += [means.similarities(observed[take]) for take in test]
            truths += labels[test].tolist()
        self.actions = tuple(names.tolist())
        self.margin = choose_margin(held_out, truths, self._accuracy)
        self.means = ClassMeans(observed, labels, len(names), self._kinds)

    def forecast(self, observed: Sequence[Chain]) -> list[Forecast]:
        return [forecast_from(self.actions, c.times, self.means.similarities(c), self.margin) for c in observed]
