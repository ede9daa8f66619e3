"""An echo-state Gaussian process (Chatzis and Demiris): a fixed random reservoir, and a Gaussian process on its state.

The kernel is linear, so the posterior is that of a Bayesian ridge regression, whatever the number of frames.
"""

from collections.abc import Sequence

import numpy as np

from ....stimuli.geometry import Floats

UNITS = 100

_ECHO = 0.3  # the reservoir's spectral radius
_LEAST_SPREAD = 1e-4


class EchoStateGp:
    """Learns from sequences of inputs (T, I), and of the outputs (T, O) that follow each.

    `ridge` is the variance of the noise over that of the prior on a weight.
    """

    def __init__(self, inputs: Sequence[Floats], outputs: Sequence[Floats], ridge: float = 1.0) -> None:
        every, rng = np.concatenate(inputs), np.random.default_rng(0)
        self._mean, self._spread = every.mean(axis=0), every.std(axis=0) + _LEAST_SPREAD
        self._into = rng.normal(0, 0.7 / np.sqrt(every.shape[1]), (every.shape[1], UNITS))
        self._bias, within = rng.normal(0, 0.5, UNITS), rng.normal(size=(UNITS, UNITS))
        self._within = within * _ECHO / np.abs(np.linalg.eigvals(within)).max()

        states, wanted = np.concatenate([self.states(own) for own in inputs]), np.concatenate(outputs)
        self._covariance = np.linalg.inv(states.T @ states + ridge * np.eye(states.shape[1]))
        self._weights = self._covariance @ states.T @ wanted
        self._noise = np.mean((wanted - states @ self._weights) ** 2, axis=0) + _LEAST_SPREAD**2

    def step(self, state: Floats | None, inputs: Floats) -> Floats:
        """The state after inputs (..., I): the reservoir's units, the inputs themselves, and a 1."""
        inputs = (inputs - self._mean) / self._spread
        echo = 0.0 if state is None else state[..., :UNITS] @ self._within
        return np.concatenate([np.tanh(inputs @ self._into + echo + self._bias), inputs, inputs[..., :1] * 0 + 1], -1)

    def states(self, inputs: Floats) -> Floats:
        state = None
        return np.array([state := self.step(state, row) for row in inputs])

    def predict(self, state: Floats) -> tuple[Floats, Floats]:
        """The outputs' means and variances."""
        return state @ self._weights, self._noise * (1 + np.vecdot(state @ self._covariance, state))[..., None]
