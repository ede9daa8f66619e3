"""Our predictor: relations and kinematics, read by a committee that decides once one action leads by a margin.

The training takes are split into folds, and a judge learns from all but each. A judge is a small neural network, which
is quick to become sure, with extra trees, which stay in doubt about motion unlike any they know. Its scores are the
mean of their log-probabilities, so a lead needs both. The margin comes from each judge's scores on the takes that it
has not met. New takes get the mean of all judges, which is steadier than one, so the margin errs towards waiting.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from ...stimuli.contact import Indices
from ...stimuli.geometry import Floats
from ...stimuli.scenario import Scenario
from ..esec import Chain, Thresholds
from .early_features import measure
from .early_scene import follow
from .folds import folds
from .interface import Forecast
from .margin import checked_accuracy, choose_margin, forecast_from

Rows = NDArray[np.float32]

# Above the people's 97.6%, since a margin that only just reaches that on training takes often misses it on new ones.
ACCURACY = 98.5

_JUDGES = 4
_TREES = 10
_TREE_ROWS = 30  # for each take
_NETWORK_ROWS = 600
_MOST_TAKES = 500  # Past this many, a judge draws no more rows, though it draws them from all.
_NOISE = 0.12  # on measures that run from 0 to 1, so that no take is learned by heart
_DOUBT = 1e-3  # No action's probability counts as less.
# How often training draws a glance, by its place in the take: little is decided at the start, or left to the end.
_PLACES, _EMPHASIS = (0.1, 0.25, 0.55, 0.85), (1, 7, 7, 1)


class Glances(NamedTuple):
    """Times (T,) in seconds, and the measures (T, K) of `early_features`."""

    times: Floats
    measures: Rows


class Early:
    """Touches follow `thresholds`. The margin aims at `accuracy` percent."""

    def __init__(self, thresholds: Thresholds, accuracy: float = ACCURACY) -> None:
        self._thresholds, self._accuracy = thresholds, checked_accuracy(accuracy)

    def observe(self, scenario: Scenario, chain: Chain) -> Glances:
        scene = follow(scenario, self._thresholds)
        return Glances(scene.times, np.nan_to_num(np.column_stack(list(measure(scene).values()))).astype(np.float32))

    def fit(self, observed: Sequence[Glances], actions: Sequence[str], layouts: Sequence[str]) -> None:
        names, labels = np.unique(actions, return_inverse=True)
        self.actions, self._judges = tuple(names.tolist()), []
        held_out, truths, everything = [], [], np.arange(len(labels))
        for seed, (train, test) in enumerate(folds(actions, layouts, _JUDGES) or [(everything, everything[:0])]):
            with threadpool_limits(1):  # Threads only slow such small products down.
                self._judges.append(Judge([observed[take] for take in train.tolist()], labels[train], len(names), seed))
                held_out += _scores(self._judges[-1:], [observed[take] for take in test.tolist()])
            truths += labels[test].tolist()
        self.margin = choose_margin(held_out, truths, self._accuracy)

    def forecast(self, observed: Sequence[Glances]) -> list[Forecast]:
        scored = zip(observed, _scores(self._judges, observed), strict=True)
        return [forecast_from(self.actions, take.times, scores, self.margin) for take, scores in scored]


class Judge:
    """It learns from takes with labels from 0 to `actions` - 1, of which some may be missing."""

    def __init__(self, takes: Sequence[Glances], labels: Indices, actions: int, seed: int) -> None:
        rng, lengths = np.random.default_rng(seed), [len(take.times) for take in takes]
        rows, truths = np.vstack([take.measures for take in takes]), np.repeat(labels, lengths)
        chances = np.concatenate([np.interp(np.arange(n) / n, _PLACES, _EMPHASIS) / n for n in lengths])
        chances /= np.bincount(truths, chances)[truths]  # A common action is no likelier.

        def draw(count: int) -> tuple[Rows, Indices]:
            drawn = rng.choice(len(rows), count, p=chances / chances.sum())
            noisy = rows[drawn]
            noisy += _NOISE * rng.standard_normal(noisy.shape, np.float32)
            return noisy, truths[drawn]

        size = int(np.clip(len(takes), 40, _MOST_TAKES))
        self._trees = ExtraTreesClassifier(_TREES, min_samples_leaf=3, random_state=seed)
        self._trees.set_params(max_features=0.3).fit(*draw(size * _TREE_ROWS))
        self._network = MLPClassifier((64,), alpha=0.01, learning_rate_init=0.01, shuffle=False, random_state=seed)
        self._network.set_params(batch_size=size).partial_fit(*draw(size * _NETWORK_ROWS), classes=np.arange(actions))

    def scores(self, rows: Rows) -> Floats:
        """Rows x actions. In double precision, so that a row's scores do not depend on how many come with it."""
        network = np.asarray(self._network.predict_proba(rows.astype(np.float64)))
        trees = np.zeros_like(network)
        trees[:, self._trees.classes_] = self._trees.predict_proba(rows)
        return (np.log(network + _DOUBT) + np.log(trees + _DOUBT)) / 2


def _scores(judges: Sequence[Judge], takes: Sequence[Glances]) -> list[Floats]:
    """The judges' mean scores, (T, actions) for each take."""
    scores = []
    for start in range(0, len(takes), _MOST_TAKES):
        some = [take.measures for take in takes[start : start + _MOST_TAKES]]
        mean = np.mean([judge.scores(np.vstack(some)) for judge in judges], axis=0)
        scores += np.split(mean, np.cumsum([len(rows) for rows in some])[:-1])
    return scores
