"""The trajectory baseline of the paper's section 4: a Gaussian hidden Markov model of the hand for each action.

Ten times a second it takes the hand's height and how it has just moved, without heading or place, and sees no cube.
Each action's states run from left to right. They start as equal parts of every take, and Baum-Welch refines them.
An action's score is the forward log-likelihood of the motion so far, and the margin is chosen on held-out takes.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...stimuli.contact import Indices
from ...stimuli.errors import UserError
from ...stimuli.geometry import CENTRE, Floats
from ...stimuli.scenario import Scenario
from ..esec import Chain, Thresholds
from .early_scene import RATE, ago, glances_at, level, step
from .folds import folds
from .interface import Forecast
from .margin import PEOPLES_ACCURACY, checked_accuracy, choose_margin, forecast_from

if TYPE_CHECKING:
    from hmmlearn.hmm import GaussianHMM

STATES = 32
_INNER_FOLDS = 3
_ROUNDS = 4
_PRIOR_GLANCES = 5  # Each state counts this many imagined glances with the spread of all, so that none collapses.


class Trajectory(NamedTuple):
    """Times (T,) in seconds, and the hand's features (T, K)."""

    times: Floats
    features: Floats


class Hmm:
    """The margin aims at `accuracy` percent. The hand's path needs no `thresholds`."""

    def __init__(self, thresholds: Thresholds, accuracy: float = PEOPLES_ACCURACY) -> None:
        self._accuracy = checked_accuracy(accuracy)
        _gaussian_hmm()  # Refuse before any scenario is read.

    def observe(self, scenario: Scenario, chain: Chain) -> Trajectory:
        frames = glances_at(scenario)
        times, path = scenario.times[frames], scenario.boxes[frames, scenario.hand, CENTRE]
        moved = step(path, times, 0.2)
        before = ago(moved, times, 0.2)
        features = (
            path[:, 1] - scenario.table_height,
            np.sqrt(level(moved)),
            _root(moved[:, 1]),
            np.sqrt(level(moved - before)),
            _root((moved - before)[:, 1]),
            np.abs(np.cross(moved, before)[:, 1]) ** 0.25,
            np.sqrt(level(step(path, times, 1.0))),
        )
        return Trajectory(times, np.column_stack(features))

    def fit(self, observed: Sequence[Trajectory], actions: Sequence[str], layouts: Sequence[str]) -> None:
        names, labels = np.unique(actions, return_inverse=True)
        held_out, truths = [], []
        for train, test in folds(actions, layouts, _INNER_FOLDS):
            models = ActionModels([observed[take].features for take in train], labels[train], len(names))
            held_out += [models.scores(observed[take].features) for take in test]
            truths += labels[test].tolist()
        self.actions = tuple(names.tolist())
        self.margin = choose_margin(held_out, truths, self._accuracy)
        self.models = ActionModels([take.features for take in observed], labels, len(names))

    def forecast(self, observed: Sequence[Trajectory]) -> list[Forecast]:
        return [forecast_from(self.actions, o.times, self.models.scores(o.features), self.margin) for o in observed]


class ActionModels:
    """A model for each label from 0 to `actions` - 1. An action without takes gets a model of them all."""

    def __init__(self, takes: Sequence[Floats], labels: Indices, actions: int) -> None:
        spread = np.concatenate(takes).var(axis=0) + 1e-6
        own = [[takes[i] for i in np.flatnonzero(labels == label).tolist()] for label in range(actions)]
        self.each = [_trained(some or takes, spread) for some in own]
        self._means = np.array([model.means_ for model in self.each])
        self._variances = np.array([model.covars_ for model in self.each]).diagonal(0, 2, 3)
        moves = np.array([model.transmat_ for model in self.each])
        self._stay, self._advance = (np.log(moves.diagonal(offset, 1, 2)) for offset in (0, 1))

    def scores(self, features: Floats) -> Floats:
        """The forward log-likelihood after each glance (T, actions), over `RATE`: glances are far from independent.

        hmmlearn gives only that of a whole sequence, so the forward pass is here.
        """
        precision, means = 1 / self._variances, self._means
        fixed = (means**2 * precision + np.log(2 * np.pi * self._variances)).sum(axis=2)
        powers, weights = np.hstack([features**2, features]), np.dstack([precision, -2 * means * precision])
        forward = -(np.einsum("tk,ask->tas", powers, weights) + fixed) / 2
        forward[0, :, 1:] = -np.inf
        for last, now in pairwise(forward):
            now[:, 0] += last[:, 0] + self._stay[:, 0]
            now[:, 1:] += np.logaddexp(last[:, 1:] + self._stay[:, 1:], last[:, :-1] + self._advance)
        return np.logaddexp.reduce(forward, axis=2) / RATE


def _trained(takes: Sequence[Floats], spread: Floats) -> "GaussianHMM":
    rows, lengths = np.concatenate(takes), [len(take) for take in takes]
    # hmmlearn complains of more parameters than numbers, so very few glances are repeated.
    copies = -(-STATES * (STATES + 2 * len(spread)) // rows.size)
    rows, lengths = np.tile(rows, (copies, 1)), lengths * copies
    parts = np.concatenate([np.arange(length) * STATES // length for length in lengths])
    members = [rows[parts == state] if state in parts else rows for state in range(STATES)]
    allowed = np.eye(STATES) + np.eye(STATES, k=1)
    moves = np.eye(STATES) * np.mean(lengths) / STATES + np.eye(STATES, k=1)
    priors = {
        "transmat_prior": 1 + allowed,
        "means_prior": rows.mean(axis=0),
        "means_weight": 0.01,
        "covars_prior": _PRIOR_GLANCES * spread,
        "covars_weight": 1 + _PRIOR_GLANCES,
    }
    model = _gaussian_hmm()(STATES, "diag", n_iter=1, params="tmc", init_params="", **priors)
    model.startprob_, model.transmat_ = np.eye(STATES)[0], moves / moves.sum(axis=1, keepdims=True)
    model.means_ = np.array([part.mean(axis=0) for part in members])
    model.covars_ = np.array([part.var(axis=0) + 0.1 * spread for part in members])
    # A round at a time: with priors the likelihood alone may fall, which hmmlearn would log as a fault.
    for _ in range(_ROUNDS):
        model.fit(rows, lengths)
    return model


def _root(values: Floats) -> Floats:
    return np.sign(values) * np.sqrt(np.abs(values))


def _gaussian_hmm() -> "type[GaussianHMM]":
    try:
        from hmmlearn.hmm import GaussianHMM
    except ImportError:
        raise UserError('The model hmm needs hmmlearn. In the cubelab checkout, run: pip install ".[hmm]"') from None
    return GaussianHMM
