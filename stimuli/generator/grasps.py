"""Where the hand takes hold of a cube."""

from typing import NamedTuple

import numpy as np

from ..geometry import Floats

UP = np.array([0.0, 1.0, 0.0])
SIDES = np.array([(0.0, 0, 1), (1, 0, 0), (0, 0, -1), (-1, 0, 0)])  # In the order of `room.open_sides`.
HAND_MARGIN = 0.022  # The hand stays this far from whatever the cube stands on or sinks into.

_FIRM = 0.002  # How far the hand presses into the cube.
_LEAST_HOLD = 0.012  # How much of a face it needs.


class Grasp(NamedTuple):
    """In the cube's own frame: the face, the hand's centre, and the hand's turn about the vertical."""

    face: Floats
    centre: Floats
    twist: float


def draw_grasp(
    size: Floats,
    hand: float,
    face: Floats,
    rng: np.random.Generator,
    sunk: float = 0.0,
    falls_on: Floats | None = None,
) -> Grasp:
    """A grasp on that face, or from above where the cube is too low for that.

    sunk: how deep the cube will sink into another.
    falls_on: the face that it will be laid on.
    """
    lowest = sunk + HAND_MARGIN + (hand - size[1]) / 2
    highest = (size[1] + hand) / 2 - _LEAST_HOLD
    if lowest > highest:
        face = UP
    centre = rng.uniform(-0.15, 0.15, 3) * size
    centre[1] = max(lowest, size[1] * rng.uniform(0.05, 0.4))
    centre += face * (np.abs(face) @ (size + hand) / 2 - _FIRM - centre @ face)
    if falls_on is not None:
        furthest = (np.abs(falls_on) @ size - hand) / 2 - HAND_MARGIN + 0.004
        centre -= falls_on * max(centre @ falls_on - furthest, 0)
    twist = rng.uniform(-0.5, 0.5) if face[1] and falls_on is None else 0.0
    return Grasp(face, centre, twist)
