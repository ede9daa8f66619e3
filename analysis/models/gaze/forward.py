"""Forward models: where the hand will be, and how it will be shaped, if it is going for a given target."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....stimuli.geometry import Floats
from .echo import EchoStateGp

SACCADE = 0.192  # seconds
SAMPLES = 2  # that the eye takes during one
STEP = SACCADE / SAMPLES

_PRESHAPE_RIDGE = 30.0  # so that it does not learn each of a few people by heart
_TAILS = 4  # Student's degrees of freedom, so that one slip of a tracker or a hand decides nothing


class Expected(NamedTuple):
    """What each of H hypotheses expects of the next sample: means and variances, (H, K)."""

    mean: Floats
    variance: Floats

    def evidence(self, found: Floats) -> Floats:
        """The log-likelihoods (H,), less a constant."""
        misfit = np.log1p((found - self.mean) ** 2 / self.variance / _TAILS)
        return -0.5 * (np.log(self.variance) + (_TAILS + 1) * misfit).sum(axis=-1)


def learn_position(paths: Sequence[Floats], goals: Sequence[Floats]) -> EchoStateGp:
    """From paths (T, 3) in steps of `STEP`, each to its goal. It is relative to the goal, so serves any hypothesis."""
    inputs, outputs = [], []
    for path, goal in zip(paths, goals, strict=True):
        before, after, landing = (path.take(np.arange(len(path)) + k, axis=0, mode="clip") for k in (-1, 1, SAMPLES))
        axes = _towards(goal - path)
        inputs.append(np.hstack([np.matvec(axes, goal - path)[:, :2], np.matvec(axes, path - before)]))
        outputs.append(np.hstack([np.matvec(axes, after - path), np.matvec(axes, landing - path)]))
    return EchoStateGp(inputs, outputs)


def learn_preshape(apertures: Sequence[Floats]) -> EchoStateGp:
    """From the apertures (T, K) of reaches for one kind of target."""
    return EchoStateGp([own[:-1] for own in apertures], [own[1:] for own in apertures], _PRESHAPE_RIDGE)


class PositionRun:
    """Follows one hand under each of the goals (H, 3). `ahead` is where each expects it a saccade from now."""

    def __init__(self, model: EchoStateGp, goals: Floats, hand: Floats) -> None:
        self._model, self._goals, self._hand, self._state = model, goals, hand, None
        self.see(hand)

    def evidence(self, hand: Floats) -> Floats:
        return self._expected.evidence(self._axes @ (hand - self._hand))

    def see(self, hand: Floats) -> None:
        self._axes = axes = _towards(self._goals - hand)
        inputs = np.hstack([np.matvec(axes, self._goals - hand)[:, :2], axes @ (hand - self._hand)])
        self._state, self._hand = self._model.step(self._state, inputs), hand
        mean, variance = self._model.predict(self._state)
        self._expected = Expected(mean[:, :3], variance[:, :3])
        self.next, self.ahead = hand + np.vecmat(mean[:, :3], axes), hand + np.vecmat(mean[:, 3:], axes)


class PreshapeRun:
    """Follows one hand's aperture under a model for each hypothesis."""

    def __init__(self, models: Sequence[EchoStateGp], aperture: Floats) -> None:
        self._models, self._states = models, [None] * len(models)
        self.see(np.tile(aperture, (len(models), 1)))

    def see(self, apertures: Floats) -> None:
        """An aperture for each hypothesis, since each fills in what the fovea missed in its own way."""
        runs = zip(self._models, self._states, apertures, strict=True)
        self._states = [model.step(state, aperture) for model, state, aperture in runs]
        self.expected = Expected(*np.stack(list(map(EchoStateGp.predict, self._models, self._states)), axis=1))


def _towards(ways: Floats) -> Floats:
    """Axes as rows (..., 3, 3): along each way as seen from above, up, and across."""
    heading = np.arctan2(ways[..., 2], ways[..., 0])
    cos, sin, zero = np.cos(heading), np.sin(heading), np.zeros_like(heading)
    return np.stack([cos, zero, sin, zero, zero + 1, zero, -sin, zero, cos], axis=-1).reshape(*heading.shape, 3, 3)
