"""The observer of Donnarumma and colleagues: each saccade is an experiment, and landing on a target is the decision."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import entr, softmax

from ....stimuli.geometry import Floats
from .echo import EchoStateGp
from .forward import SACCADE, SAMPLES, STEP, PositionRun, PreshapeRun
from .salience import Picture, SalienceMap

FOVEA = 2.0  # cells; the standard deviation of its Gaussian window
NEAR = 0.13  # of the picture's width; that of the Gaussian on the distance between hand and target
TRUST = 0.45  # in the evidence of position, whose errors are alike from one sample to the next
KEEP_POSITION, KEEP_PRESHAPE = 0.6, 0.85  # of the evidence, at each sample: a hand changes course sooner than grip
_CLOSE = 1.5  # cells. A hand about so close to a target speaks for it, whichever way it moves.
_CONTACT = 7.0  # the log-likelihood ratio for a target that the hand is seen to touch
_LATE_SACCADES = 5


class Reach(NamedTuple):
    """The `hand` (T, 3) and any `aperture` (T, K), every `STEP` seconds. At `arrival`, it touches `goals[target]`."""

    hand: Floats
    aperture: Floats | None
    goals: Floats
    target: int
    arrival: float


class Knowledge(NamedTuple):
    """The forward models. Without any, the observer can only follow."""

    position: EchoStateGp | None = None
    preshapes: Sequence[EchoStateGp] = ()


class Watched(NamedTuple):
    """Arrays over the samples up to the decision, and a map for each saccade. `chosen` is None if there was none."""

    picture: Picture
    eye: Floats
    acuity: Floats
    beliefs: Floats
    maps: Floats
    chosen: int | None
    arrival_ms: int | None  # the eye's landing less the hand's


def watch(reach: Reach, knowledge: Knowledge) -> Watched:
    """The eye starts on the hand. The hand stays where its path ends."""
    picture = Picture.around(np.vstack([reach.hand[:1], reach.goals]))
    mind, salience = _Mind(reach, knowledge, picture), SalienceMap(picture)
    eye, acuity, beliefs, maps, target = [reach.hand[0]], [1.0], [mind.beliefs], [], -1
    while target < 0 and len(maps) < reach.arrival / SACCADE + _LATE_SACCADES:
        doubt = entr(mind.beliefs).sum() / np.log(max(len(reach.goals), 2))
        nearness = _window(reach.goals - mind.ahead, NEAR * picture.width) + 1e-12
        maps.append(salience.add(mind.ahead, mind.beliefs * doubt, reach.goals, mind.beliefs * nearness))
        fixation, target = salience.peak()
        for place in np.linspace(eye[-1], fixation, SAMPLES + 1)[1:]:
            acuity.append(mind.sample(len(eye), place))
            eye.append(place)
            beliefs.append(mind.beliefs)
    decision = (target, round(1000 * (len(maps) * SACCADE - reach.arrival))) if target >= 0 else (None, None)
    return Watched(picture, np.array(eye), np.array(acuity), np.array(beliefs), np.array(maps), *decision)


def preshape_beliefs(aperture: Floats, models: Sequence[EchoStateGp]) -> Floats:
    """The beliefs (T, H) of an observer who has the fovea on the hand throughout, and heeds only its shape."""
    run, evidence = PreshapeRun(models, aperture[0]), [np.zeros(len(models))]
    for value in aperture[1:]:
        evidence.append(KEEP_PRESHAPE * evidence[-1] + run.expected.evidence(value))
        run.see(np.tile(value, (len(models), 1)))
    return softmax(evidence, axis=1)


class _Mind:
    """Beliefs, and the hand as it is perceived and expected."""

    def __init__(self, reach: Reach, knowledge: Knowledge, picture: Picture) -> None:
        self._reach, self._cell = reach, picture.cell
        self._by_position, self._by_grip = np.zeros((2, len(reach.goals)))
        self.hand, self.beliefs = reach.hand[0], softmax(self._by_grip)
        self._position = knowledge.position and PositionRun(knowledge.position, reach.goals, self.hand)
        shaped = knowledge.preshapes and reach.aperture is not None
        self._preshape = PreshapeRun(knowledge.preshapes, reach.aperture[0]) if shaped else None  # type: ignore[index]

    @property
    def ahead(self) -> Floats:
        return self._position.ahead if self._position else np.broadcast_to(self.hand, self._reach.goals.shape)

    def sample(self, step: int, eye: Floats) -> float:
        """Evidence counts as far as the fovea covers the hand. Elsewhere, one sees only which cell the hand is in."""
        reach, last = self._reach, min(step, len(self._reach.hand) - 1)
        hand = reach.hand[last]
        acuity = float(_window(hand - eye, FOVEA * self._cell))
        guess = self.beliefs @ self._position.next if self._position else self.hand
        self.hand = acuity * hand + (1 - acuity) * guess.clip(hand - self._cell / 2, hand + self._cell / 2)
        if self._position:
            evidence = TRUST * self._position.evidence(hand) + _window(reach.goals - hand, _CLOSE * self._cell)
            self._by_position = KEEP_POSITION**acuity * self._by_position + acuity * evidence
            self._position.see(self.hand)
        if self._preshape and reach.aperture is not None:
            evidence = self._preshape.expected.evidence(reach.aperture[last])
            self._by_grip = KEEP_PRESHAPE**acuity * self._by_grip + acuity * evidence
            self._preshape.see(acuity * reach.aperture[last] + (1 - acuity) * self._preshape.expected.mean)
        self._by_grip[reach.target] += acuity * _CONTACT * (step * STEP >= reach.arrival)
        self.beliefs = softmax(self._by_position + self._by_grip)
        return acuity


def _window(offsets: Floats, spread: float) -> Floats:
    return np.exp(-0.5 * np.vecdot(offsets, offsets) / spread**2)
