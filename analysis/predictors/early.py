"""Our predictor: extra trees on causal relations and kinematics, which stop at a margin chosen on held-out takes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier

from ...stimuli.geometry import Floats
from ...stimuli.scenario import Scenario
from ..esec import Chain, Thresholds
from .early_features import doings
from .early_scene import follow
from .folds import folds
from .interface import Forecast
from .margin import checked_accuracy, choose_margin, forecast_from


class Glances(NamedTuple):
    times: Floats
    features: Floats


class Early:
    def __init__(self, thresholds: Thresholds, accuracy: float = 99.0) -> None:
        self._thresholds, self._accuracy = thresholds, checked_accuracy(accuracy)

    def observe(self, scenario: Scenario, chain: Chain) -> Glances:
        scene = follow(scenario, self._thresholds)
        return Glances(scene.times, np.nan_to_num(np.column_stack(list(doings(scene).values()))))

    def fit(self, observed: Sequence[Glances], actions: Sequence[str], layouts: Sequence[str]) -> None:
        names, labels = np.unique(actions, return_inverse=True)
        self.actions, self._forests = tuple(names.tolist()), []
        held_out, truths, everything = [], [], np.arange(len(labels))
        for train, test in folds(actions, layouts) or [(everything, everything[:0])]:
            rows = [observed[take].features[::3] for take in train]
            forest = ExtraTreesClassifier(30, min_samples_leaf=3, max_features=0.3, random_state=0)  # pyright: ignore
            self._forests.append(forest.fit(np.vstack(rows), np.repeat(labels[train], list(map(len, rows)))))
            held_out += [self._scores([forest], observed[take]) for take in test]
            truths += labels[test].tolist()
        self.margin = choose_margin(held_out, truths, self._accuracy)

    def forecast(self, observed: Sequence[Glances]) -> list[Forecast]:
        return [forecast_from(self.actions, o.times, self._scores(self._forests, o), self.margin) for o in observed]

    def _scores(self, forests: list[ExtraTreesClassifier], take: Glances) -> Floats:
        votes = np.zeros((len(take.times), len(self.actions)))
        for forest in forests:
            votes[:, forest.classes_] += forest.predict_proba(take.features)
        return np.log(votes / len(forests) + 0.02)
