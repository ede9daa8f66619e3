"""Shared motor knowledge: the graph of motor commands, the programs that walk it, and their schemas."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ....stimuli.contact import Indices
from ....stimuli.geometry import Floats
from .movement import Movement
from .strokes import Stroke, Trace

_SAME_PLACE = 0.02  # metres between two ends that are one node
_SAME_PATH, _SAME_DURATION = 0.004, 0.15  # metres, and a share
_CHECKED = np.linspace(0, 1, 13)


class MotorCommand(NamedTuple):
    """An edge between two nodes."""

    start: int
    end: int
    stroke: Stroke


class Program(NamedTuple):
    """One way to perform a schema: a sequence of commands for each hand, and how often it was seen."""

    schema: str
    hands: tuple[tuple[int, ...], ...]
    seen: int = 1


class Knowledge:
    """Nodes, commands, programs and schemas are only ever added, so their numbers last."""

    def __init__(
        self, nodes: Floats | None = None, commands: Iterable[MotorCommand] = (), programs: Iterable[Program] = ()
    ) -> None:
        self.nodes = np.empty((0, 3)) if nodes is None else nodes
        self.commands, self.programs = list(commands), list(programs)
        self._between: dict[tuple[int, int], list[int]] = defaultdict(list)
        for number, command in enumerate(self.commands):
            self._between[command.start, command.end].append(number)

    @property
    def schemas(self) -> list[str]:
        return list(dict.fromkeys(program.schema for program in self.programs))

    def copy(self) -> "Knowledge":
        return Knowledge(self.nodes, self.commands, self.programs)

    def schema_numbers(self) -> Indices:
        """For each program, the place of its schema in `schemas`."""
        places = {schema: place for place, schema in enumerate(self.schemas)}
        return np.array([places[program.schema] for program in self.programs], np.intp)

    def learn(self, traces: Sequence[Trace], schema: str) -> int:
        """The inverse models: add whatever is new in a segmented movement, and give its program's number."""
        hands = tuple(self._walk(trace) for trace in traces)
        for number, program in enumerate(self.programs):
            if (program.schema, program.hands) == (schema, hands):
                self.count(number)
                return number
        self.programs.append(Program(schema, hands))
        return len(self.programs) - 1

    def count(self, program: int) -> None:
        """The program was seen once more."""
        self.programs[program] = self.programs[program]._replace(seen=self.programs[program].seen + 1)

    def perform(self, program: int, rate: float) -> tuple[Movement, Indices]:
        """The program at that many frames a second, and the command under way in each frame, (frames, hands)."""
        hands = self.programs[program].hands
        strokes = [[self.commands[number].stroke for number in hand] for hand in hands]
        bounds = [np.cumsum([0, *(stroke.duration for stroke in hand)]) for hand in strokes]
        times = np.arange(int(max(each[-1] for each in bounds) * rate) + 2) / rate
        positions, commands = np.empty((len(times), len(hands), 3)), np.empty((len(times), len(hands)), np.intp)
        for side, hand in enumerate(hands):
            place = self.nodes[self.commands[hand[0]].start]
            firsts = [*times.searchsorted(bounds[side][:-1]), len(times)]
            for index, stroke in enumerate(strokes[side]):
                frames = slice(firsts[index], firsts[index + 1])
                positions[frames, side] = place + stroke.at((times[frames] - bounds[side][index]) / stroke.duration)
                commands[frames, side] = hand[index]
                place = place + stroke.controls[-1]
        return Movement(times, positions), commands

    def _walk(self, trace: Trace) -> tuple[int, ...]:
        places = np.cumsum([trace.start, *(stroke.controls[-1] for stroke in trace.strokes)], axis=0)
        nodes = [self._node(place) for place in places]
        return tuple(map(self._command, nodes[:-1], nodes[1:], trace.strokes))

    def _node(self, place: Floats) -> int:
        offsets = self.nodes - place
        squares = np.einsum("ij,ij->i", offsets, offsets)
        if len(squares) and squares.min() <= _SAME_PLACE**2:
            return int(squares.argmin())
        self.nodes = np.vstack([self.nodes, place])
        return len(self.nodes) - 1

    def _command(self, start: int, end: int, stroke: Stroke) -> int:
        for number in self._between[start, end]:
            if _alike(self.commands[number].stroke, stroke):
                return number
        self._between[start, end].append(len(self.commands))
        self.commands.append(MotorCommand(start, end, stroke))
        return len(self.commands) - 1


def _alike(known: Stroke, new: Stroke) -> bool:
    if known.form != new.form or abs(known.duration - new.duration) > _SAME_DURATION * known.duration:
        return False
    tolerance = min(_SAME_PATH, 0.1 * np.abs(known.controls).max())
    return bool(np.abs(known.at(_CHECKED) - new.at(_CHECKED)).max() <= tolerance)
