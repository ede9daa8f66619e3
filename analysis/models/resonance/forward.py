"""Forward models: where each program expects the hands next, and how likely that makes what is seen.

A reading is a program with its hands assigned to the observed ones. Its states are the program's moments, one for each
update. The states of all readings lie in one array, so that an update is a few array operations.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ....stimuli.contact import Indices
from ....stimuli.geometry import Floats
from .knowledge import Knowledge
from .working_memory import RATE, Percepts, WorkingMemory

_ADVANCES = np.array([4, 10, 4, 1]) / 19  # the chances of moving on by 0, 1, 2 or 3 states in an update
_ANYWHERE = 1e-9  # the chance of any other state, by which a gesture is picked up in its middle
_TAILS = 6  # The likelihood falls as this power of the squared distance, so one bad frame rules nothing out.
_COMPLETE = 0.85  # of a program's motion
_MOVING = 0.04  # metres a second
_PLAIN_METRES, _PLAIN_SECONDS = 0.02, 0.3


class Rehearsal(NamedTuple):
    """A program as the agent would perceive it, with the command of each state and hand."""

    offsets: Floats
    shapes: Floats
    commands: Indices


def rehearse(knowledge: Knowledge, program: int) -> Rehearsal:
    movement, commands = knowledge.perform(program, RATE)
    percepts = WorkingMemory(movement.positions[0]).add(movement.positions)
    return Rehearsal(percepts.offsets, percepts.shapes, commands)


class Readings:
    """Every way in which the programs could explain that many observed hands.

    Two hands share their states, which is the paper's AND. A one-handed program is read once for each hand while
    the other rests, which is its OR. A resting hand has the command -1.
    """

    def __init__(self, rehearsals: list[Rehearsal], hands: int, command_count: int) -> None:
        found = [(number, each) for number, whole in enumerate(rehearsals) for each in _assigned(whole, hands)]
        self.programs = np.array([number for number, _ in found], np.intp)
        self.lengths = np.array([len(each.commands) for _, each in found], np.intp)
        self.starts = self.lengths.cumsum() - self.lengths
        states = np.arange(self.lengths.sum())
        self.moments = states - self.spread(self.starts)
        self.lasts = self.spread(self.lengths - 1)
        none = Rehearsal(np.empty((0, hands, 3)), np.empty((0, hands, 7)), np.empty((0, hands), np.intp))
        offsets, shapes, commands = map(np.concatenate, zip(none, *(each for _, each in found), strict=True))
        self.offsets, self.shapes = _Points(offsets), _Points(shapes)
        moving = (np.abs(np.diff(offsets, axis=0, prepend=0)) > _MOVING / RATE).any(axis=(1, 2))
        ends = np.maximum(np.maximum.reduceat(self.moments * moving, self.starts), 1)
        self._shares = np.minimum(self.moments / self.spread(ends), 1).astype(np.float32)
        busy, side = np.nonzero(commands >= 0)
        ones = np.ones(len(busy), np.float32)
        self._commands = csr_array((ones, (commands[busy, side], busy)), shape=(command_count, len(states)))
        ahead = np.minimum(np.arange(len(_ADVANCES))[:, None], self.lasts - self.moments)
        chances = np.repeat(_ADVANCES.astype(np.float32), len(states))
        places = ((states + ahead).ravel(), np.tile(states, len(_ADVANCES)))
        self.advance = csr_array((chances, places), shape=(len(states), len(states)))

    def total(self, of_states: np.ndarray) -> np.ndarray:
        return np.add.reduceat(of_states, self.starts)

    def progress(self, phases: np.ndarray) -> np.ndarray:
        """The share of each reading's motion that has been seen, given the chances of its states."""
        return self.total(phases * self._shares)

    def complete(self, phases: np.ndarray) -> np.ndarray:
        """The chance that each reading is at its end."""
        return self.total(phases * (self._shares >= _COMPLETE))

    def by_command(self, of_states: np.ndarray) -> Floats:
        return (self._commands @ of_states).astype(float)

    def spread(self, of_readings: np.ndarray) -> np.ndarray:
        return np.repeat(of_readings, self.lengths)


class Prediction(NamedTuple):
    """For each state, how much its reading expected it, and how well it fits what came, from 0 to 1."""

    expected: np.ndarray
    fits: np.ndarray


def adaptive(readings: Readings, phases: np.ndarray, percept: Percepts, update: int) -> Prediction:
    """Ours: a program follows the demonstrator's pace, and compares shapes, whatever their size."""
    expected = (readings.advance @ phases if update else phases) + np.float32(_ANYWHERE)
    return Prediction(expected, np.exp(-_TAILS * np.log1p(readings.shapes.squares(percept.shapes) / (2 * _TAILS))))


def plain(readings: Readings, phases: np.ndarray, percept: Percepts, update: int) -> Prediction:
    """The paper's: a Gaussian in x, y, z and t that moves along the program at the program's own pace."""
    late = ((readings.moments - np.minimum(update, readings.lasts)) / (RATE * _PLAIN_SECONDS)).astype(np.float32)
    expected = _gaussian(late**2)
    fits = _gaussian(readings.offsets.squares(percept.offsets) / _PLAIN_METRES**2)
    joint = expected * fits  # The nearest point counts, so that an exact copy has the likelihood 1.
    shares = np.maximum.reduceat(joint, readings.starts) / readings.total(joint)
    return Prediction(expected * readings.spread(shares), fits)


class _Points:
    def __init__(self, values: Floats) -> None:
        self._values = np.ascontiguousarray(values.reshape(len(values), np.prod(values.shape[1:])).T, np.float32)
        self._squares = (self._values**2).sum(axis=0)

    def squares(self, point: Floats) -> np.ndarray:
        """The squared distances from the point."""
        flat = point.ravel().astype(np.float32)
        return np.abs(self._squares - (2 * flat) @ self._values + flat @ flat)


def _gaussian(squares: np.ndarray) -> np.ndarray:
    return np.exp(-np.minimum(squares / 2, 35))  # A product of two is still a normal float32.


def _assigned(rehearsal: Rehearsal, hands: int) -> list[Rehearsal]:
    used = rehearsal.commands.shape[1]
    if used >= hands:
        return [rehearsal] if used == hands else []
    resting = (np.zeros_like(rehearsal.offsets), np.zeros_like(rehearsal.shapes), np.full_like(rehearsal.commands, -1))
    orders = ((rehearsal, resting), (resting, rehearsal))
    return [Rehearsal._make(map(np.hstack, zip(*order, strict=True))) for order in orders]
