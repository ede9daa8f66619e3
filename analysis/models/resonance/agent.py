"""The agent of Sadeghipour and Kopp: it perceives, learns and performs gestures with one motor knowledge."""

import numpy as np

from ....stimuli.contact import Indices
from ....stimuli.geometry import Floats
from .activation import Activations
from .forward import Readings, Rehearsal, rehearse
from .knowledge import Knowledge
from .movement import Movement
from .perception import OURS, Resonance, Tuning
from .strokes import segment

_PERFORMING_RATE = 90


class Performance:
    """A program being carried out. Its `movement` is on the agent's clock."""

    def __init__(
        self, program: int, schema: int, movement: Movement, commands: Indices, activations: Activations
    ) -> None:
        self.program, self.movement = program, movement
        self._schema, self._commands, self._activations = schema, commands, activations

    @property
    def end(self) -> float:
        return float(self.movement.times[-1])

    def at(self, time: float) -> Floats:
        """Where the hands are then, (hands, 3). What moves them there becomes fully active."""
        time = min(time, self.end)
        self._activations.commands.performed(self._commands[self.movement.times.searchsorted(time)], time)
        self._activations.programs.performed(self.program, time)
        self._activations.schemas.performed(self._schema, time)
        return self.movement.at(np.array([time]))[0]


class Agent:
    """All times are seconds on one clock, by which the activations fade."""

    def __init__(self, knowledge: Knowledge | None = None, tuning: Tuning = OURS) -> None:
        self.knowledge, self.tuning = knowledge or Knowledge(), tuning
        self.activations = Activations()
        self._rehearsals: list[Rehearsal] = []
        self._readings: dict[int, Readings] = {}
        self._catch_up()

    def attend(self, time: float, hands: int = 1) -> Resonance:
        """Begin to observe a movement that starts then. Give its frames to the result's `see`."""
        if hands not in self._readings:
            self._readings[hands] = Readings(self._rehearsals, hands, len(self.knowledge.commands))
        return Resonance(self.knowledge, self._readings[hands], self.activations, self.tuning, time)

    def observe(self, movement: Movement) -> Resonance:
        resonance = self.attend(float(movement.times[0]), movement.positions.shape[1])
        for time, hands in zip(movement.times.tolist(), movement.positions, strict=True):
            resonance.see(time, hands)
        return resonance

    def learn(self, movement: Movement, schema: str) -> int:
        """Acquire one labelled performance, and give the number of its program."""
        program = self.knowledge.learn(segment(movement), schema)
        self._catch_up()
        return program

    def choose(self, schema: str, time: float) -> int:
        """The program for a schema, by frequency times activation. With nothing active, that is the prototype."""
        counts = np.array([program.seen * (program.schema == schema) for program in self.knowledge.programs])
        if not counts.any():
            raise ValueError(f"There is no schema {schema!r}. Learn it first.")
        return int((counts * self.activations.programs.prior(time)).argmax())

    def perform(self, program: int, time: float) -> Performance:
        (times, positions), commands = self.knowledge.perform(program, _PERFORMING_RATE)
        schema = int(self.knowledge.schema_numbers()[program])
        return Performance(program, schema, Movement(time + times, positions), commands, self.activations)

    def rest(self) -> None:
        """Let all activation fade at once."""
        self.activations = Activations()
        self._grow_activations()

    def _catch_up(self) -> None:
        new = range(len(self._rehearsals), len(self.knowledge.programs))
        self._rehearsals += [rehearse(self.knowledge, program) for program in new]
        self._readings.clear()
        self._grow_activations()

    def _grow_activations(self) -> None:
        self.activations.commands.grow(len(self.knowledge.commands))
        self.activations.programs.grow(len(self.knowledge.programs))
        self.activations.schemas.grow(len(self.knowledge.schemas))
