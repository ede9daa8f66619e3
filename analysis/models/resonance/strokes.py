"""The segmenter: a hand's path as straight, curved and s-shaped guiding strokes."""

from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ....stimuli.geometry import Floats
from .movement import Movement

Form = Literal["straight", "curved", "s-shaped"]

PACE_KNOTS = np.linspace(0, 1, 9)
_RATE = 60
_SMOOTHING = 0.02  # seconds
_DROP = 0.4  # A stroke ends where the speed falls to this share of the peaks on both sides.
_SLOWEST_PEAK = 0.04  # metres a second; below it is tremor
_TOLERANCE, _LEAST_TOLERANCE = 0.04, 0.001  # as a share of the stroke's length, and in metres
_FEWEST_SAMPLES = 6


class Stroke(NamedTuple):
    """A cubic Bézier curve from the origin, and how it is travelled.

    controls: (3, 3), the two inner control points and the end.
    pace: the curve's parameter at each of `PACE_KNOTS`, which are shares of the duration.
    """

    form: Form
    controls: Floats
    duration: float
    pace: Floats

    def at(self, shares: Floats) -> Floats:
        """The offsets from the start, at those shares of the duration."""
        return _bernstein(np.interp(shares, PACE_KNOTS, self.pace)) @ self.controls


class Trace(NamedTuple):
    """One hand's part in a movement."""

    start: Floats
    strokes: tuple[Stroke, ...]


def segment(movement: Movement) -> tuple[Trace, ...]:
    """Each hand's path, cut where its speed drops and then wherever one stroke cannot follow it."""
    if not movement.duration > 0:
        raise ValueError("A movement must take some time.")
    times, step = np.linspace(0, movement.duration, round(movement.duration * _RATE) + 2, retstep=True)
    paths = gaussian_filter1d(movement.at(movement.times[0] + times), _SMOOTHING * _RATE, axis=0, mode="nearest")
    traces = []
    for hand in range(movement.positions.shape[1]):
        path = paths[:, hand]
        cuts = [0, *_speed_drops(np.linalg.norm(np.gradient(path, step, axis=0), axis=1)), len(path) - 1]
        strokes = (stroke for start, end in pairwise(cuts) for stroke in _strokes(path[start : end + 1], float(step)))
        traces.append(Trace(path[0], tuple(strokes)))
    return tuple(traces)


def _speed_drops(speeds: Floats) -> list[int]:
    drops, peak, lowest = [], 0, 0
    for index, speed in enumerate(speeds):
        if speeds[lowest] < _DROP * min(speeds[peak], speed) and min(speeds[peak], speed) > _SLOWEST_PEAK:
            drops.append(lowest)
            peak = lowest = index
        elif speed > speeds[peak]:
            peak = lowest = index
        elif speed < speeds[lowest]:
            lowest = index
    return drops


def _strokes(path: Floats, step: float) -> list[Stroke]:
    """The simplest stroke that stays within the tolerance at every moment, or else those of two parts."""
    offsets, shares = path - path[0], np.linspace(0, 1, len(path))
    travelled = np.append(0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum())
    along = travelled / travelled[-1] if travelled[-1] else shares
    line = np.outer([1 / 3, 2 / 3, 1], offsets[-1])
    basis = _bernstein(along)
    aside = offsets - basis @ line
    bends = np.linalg.lstsq(basis[:, :2], aside, rcond=0.01)[0]
    straight = Stroke("straight", line, step * (len(path) - 1), np.interp(PACE_KNOTS, shares, along))
    bent = straight._replace(form=_form(bends, offsets[-1]), controls=line + np.vstack([bends, np.zeros(3)]))
    tolerance = max(_TOLERANCE * travelled[-1], _LEAST_TOLERANCE)
    for stroke in (straight, bent):
        if np.linalg.norm(stroke.at(shares) - offsets, axis=1).max() <= tolerance or len(path) < _FEWEST_SAMPLES:
            return [stroke]
    margin = len(path) // 4
    turn = margin + int(np.linalg.norm(aside[margin:-margin], axis=1).argmax())
    return _strokes(path[: turn + 1], step) + _strokes(path[turn:], step)


def _form(bends: Floats, chord: Floats) -> Form:
    """An s lies on both sides of its chord."""
    first, second = np.cross(bends, chord)
    smaller, larger = sorted([first @ first, second @ second])
    return "s-shaped" if first @ second < 0 and smaller > 0.1 * larger else "curved"


def _bernstein(along: Floats) -> Floats:
    rest = 1 - along
    return np.stack([3 * along * rest**2, 3 * along**2 * rest, along**3], axis=1)
