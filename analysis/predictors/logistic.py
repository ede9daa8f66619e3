"""Multinomial logistic regression on principal components, with a ridge penalty.

Steps are Nesterov's, scaled by Böhning's bound on the curvature ("Multinomial logistic regression algorithm", 1992),
which is diagonal on principal components. The fits of a cross-validation take less time than loading scikit-learn.
"""

import numpy as np
from numpy.typing import NDArray

from ...stimuli.contact import Indices
from ...stimuli.geometry import Floats

Features = NDArray[np.float32]

COMPONENTS = 80
PENALTY = 1.0
STEPS = 30
MOMENTUM = 0.9


class Components:
    """The main axes of these features, which are rows x features. No label is used."""

    def __init__(self, features: Features) -> None:
        mean = features.mean(axis=0)
        centred = features - mean
        spreads, axes = np.linalg.eigh(centred.T @ centred)
        self._axes = np.ascontiguousarray(axes[:, -COMPONENTS:])
        self._origin = mean @ self._axes
        self.sums_of_squares = np.append(spreads[-COMPONENTS:].clip(0), np.float32(len(features)))

    def of(self, features: Features) -> Features:
        """Rows x (components + 1). The last is always 1."""
        along = features @ self._axes - self._origin
        return np.hstack([along, np.ones((len(along), 1), np.float32)])


def fit_logistic(components: Components, rows: Features, labels: Indices, classes: int) -> Floats:
    """Weights such that `rows @ weights` are log odds. `rows` are any of those that the components came from."""
    across = np.ascontiguousarray(rows.T)
    truth = (np.arange(classes)[:, None] == labels).astype(np.float32)
    curvature = components.sums_of_squares / 2 + PENALTY
    weights, velocity = np.zeros((2, classes, rows.shape[1]), np.float32)
    for _ in range(STEPS):
        ahead = weights + MOMENTUM * velocity
        scores = ahead @ across
        odds = np.exp(np.maximum(scores - scores.max(axis=0), -30))  # Smaller numbers only slow the arithmetic.
        gradient = (odds / odds.sum(axis=0) - truth) @ rows + PENALTY * ahead
        velocity = MOMENTUM * velocity - gradient / curvature
        weights += velocity
    return weights.T.astype(float)
