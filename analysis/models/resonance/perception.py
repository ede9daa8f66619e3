"""Motor resonance: beliefs about one movement at three levels, updated bottom-up and top-down as it is seen."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....stimuli.geometry import Floats
from . import forward
from .activation import Activations
from .forward import Prediction, Readings
from .knowledge import Knowledge
from .working_memory import RATE, Percepts, WorkingMemory

_NEW_COMMANDS = 0.3  # the share of a command's prior that comes from the graph, and not from its last posterior
_FINISHED = 0.7  # how much of a program a finished gesture must have covered
_TINY = 1e-300


class Tuning(NamedTuple):
    """How the agent weighs what it sees.

    sharpness: the power of each update's likelihood. Successive updates are far from independent.
    memory: the seconds of motion in which evidence falls to 1/e.
    guidance: the power of the higher level's probability in the top-down update. 0 switches that off.
    stopping: how strongly a halt of the hands counts against programs that are far from their end.
    ending: how much more often a verdict is asked for at a gesture's end than at another moment of it.
    threshold: the average likelihood below which a gesture is unfamiliar.
    finished_threshold: the same for a gesture that is known to be over.
    rests: whether a hand at rest gives as much evidence as a moving one.
    """

    likelihood: Callable[[Readings, np.ndarray, Percepts, int], Prediction] = forward.adaptive
    sharpness: float = 0.2
    memory: float = 1.5
    guidance: float = 0.01
    stopping: float = 6.0
    ending: float = 5.0
    threshold: float = 0.4
    finished_threshold: float = 0.5
    rests: bool = False


OURS = Tuning()
PAPERS = Tuning(
    forward.plain,
    sharpness=1.0,
    memory=math.inf,
    stopping=0.0,
    ending=0.0,
    threshold=0.7,
    finished_threshold=0.7,
    rests=True,
)


class Levels(NamedTuple):
    """A probability for each command, program and schema, in the order of the knowledge."""

    commands: Floats
    programs: Floats
    schemas: Floats


class Verdict(NamedTuple):
    """The most probable schema and its best program, or None if there is none or the gesture is unfamiliar."""

    schema: str | None
    program: int | None
    familiarity: float


class Resonance:
    def __init__(
        self, knowledge: Knowledge, readings: Readings, activations: Activations, tuning: Tuning, time: float
    ) -> None:
        self._readings, self._activations, self._tuning = readings, activations, tuning
        self._names, self._schemas = knowledge.schemas, knowledge.schema_numbers()[readings.programs]
        self._began, self._updates, self._moved = time, 0, 0.0
        self._last: tuple[float, Floats, WorkingMemory] | None = None
        self._phases = (readings.moments == 0).astype(np.float32)
        self._command_priors = activations.commands.prior(time)
        shared_by = np.bincount(readings.programs)[readings.programs]
        self._priors = np.log(activations.programs.prior(time)[readings.programs] / shared_by)
        self._priors += np.log(activations.schemas.prior(time)[self._schemas]) * bool(tuning.guidance)
        self._evidence, self._posteriors, self._fit = np.zeros((3, len(readings.programs)))
        sizes = len(knowledge.commands), len(knowledge.programs), len(self._names)
        self.beliefs, self._sums = (Levels(*map(np.zeros, sizes)) for _ in range(2))

    @property
    def confidence(self) -> Levels:
        """The paper's resonances: the means of the beliefs over time."""
        return Levels(*(total / max(self._updates, 1) for total in self._sums))

    def see(self, time: float, hands: Floats) -> None:
        """Take in the positions (hands, 3) of one frame, at any rate, and make the updates that are due."""
        before, were, memory = self._last or (time, hands, WorkingMemory(hands.copy()))
        self._last = time, hands.copy(), memory
        while len(self._evidence) and (due := self._began + self._updates / RATE) <= time:
            share = (due - before) / (time - before) if time > before else 1.0
            self._update(memory.add((were + share * (hands - were))[None]), due)

    def verdict(self, finished: bool = False, without: str | None = None) -> Verdict:
        """What the movement so far is.

        finished: it is known to be over, so it is not the beginning of a longer gesture.
        without: answer as if this schema had never been learned.
        """
        readings = self._readings
        allowed = np.array([name != without for name in self._names], bool)[self._schemas]
        if finished:
            allowed &= readings.progress(self._phases) >= _FINISHED
        if not (allowed.any() and self._moved):
            return Verdict(None, None, 0.0)
        ending = np.log1p(self._tuning.ending * readings.complete(self._phases))
        chances = _normalised(np.where(allowed, self._posteriors + ending, -np.inf))
        schema = int(np.bincount(self._schemas, chances).argmax())
        fits = np.where(allowed & (self._schemas == schema), self._fit / self._moved, -1)
        if fits.max() < (self._tuning.finished_threshold if finished else self._tuning.threshold):
            return Verdict(None, None, float(fits.max()))
        return Verdict(self._names[schema], int(readings.programs[fits.argmax()]), float(fits.max()))

    def _update(self, percept: Percepts, time: float) -> None:
        readings, tuning = self._readings, self._tuning
        expected, fits = tuning.likelihood(readings, self._phases, percept, self._updates)
        joint = expected * fits
        likelihoods = readings.total(joint)
        self._phases = joint / readings.spread(likelihoods)

        weight = 1.0 if tuning.rests else float(percept.motion[0])
        logs = tuning.sharpness * np.log(likelihoods, dtype=float)
        self._evidence = self._evidence * math.exp(-weight / (RATE * tuning.memory)) + weight * logs
        self._fit += weight * np.exp(logs)
        self._moved += weight
        schemas = np.bincount(self._schemas, _normalised(self._priors + self._evidence))
        self._evidence += weight * tuning.guidance * np.log(schemas + _TINY)[self._schemas]

        unfinished = np.log(np.maximum(readings.progress(self._phases), 0.1))
        self._posteriors = self._priors + self._evidence + tuning.stopping * percept.halt[0] * unfinished
        chances = _normalised(self._posteriors)
        self.beliefs = Levels(
            self._commands(expected, joint, chances),
            np.bincount(readings.programs, chances, len(self.beliefs.programs)).astype(float),
            np.bincount(self._schemas, chances, len(self._names)).astype(float),
        )
        self._updates += 1
        activations = self._activations.commands, self._activations.programs, self._activations.schemas
        for belief, total, activation in zip(self.beliefs, self._sums, activations, strict=True):
            total += belief
            activation.observed(belief, time)

    def _commands(self, expected: np.ndarray, joint: np.ndarray, chances: Floats) -> Floats:
        """Eq. 1. The commands that the graph leads to come in as new hypotheses, by their activations."""
        readings = self._readings
        due = readings.by_command(expected) + _TINY
        newcomers = due * self._command_priors
        priors = (1 - _NEW_COMMANDS) * self.beliefs.commands + _NEW_COMMANDS * newcomers / newcomers.sum()
        beliefs = priors * readings.by_command(joint) / due
        if self._tuning.guidance:
            beliefs *= readings.by_command(self._phases * readings.spread(chances))
        return beliefs / max(beliefs.sum(), _TINY)


def _normalised(logs: Floats) -> Floats:
    chances = np.exp(logs - logs.max())
    return chances / chances.sum()
