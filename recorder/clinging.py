"""A wand cannot feel a surface, so what it moves keeps to one that is near.

Every correction changes at a limited pace, so nothing jumps.
"""

import math

import numpy as np

from ..stimuli.geometry import CENTRE, SIZE, Floats, axes, gap
from ..stimuli.poses import box_at, inverse, pose_of
from .settling import bottom, centre_over, in_line_with, moved, nudge_over, tilt, top, turned

PACE = 0.5  # metres a second
CLEAR = 0.012  # well past the gap at which a touch ends

_FIRM = 0.002  # how far the hand presses into its cube
_KEEPS = 1.75  # Once on a surface, a cube keeps to it this much further, as a hand drifts both ways.
_LEVEL_WITHIN = math.radians(12)
_LEVELLING_SECONDS = 0.12


def towards(now: Floats, wanted: Floats, seconds: float) -> Floats:
    way = wanted - now
    return now + way * min(PACE * seconds / max(float(np.linalg.norm(way)), 1e-12), 1.0)


def onto(hand: Floats, cube: Floats) -> Floats:
    """The shift that brings the hand firmly against the cube, from outside or from within."""
    edges, half = axes(cube), cube[SIZE] / 2
    local = edges.T @ (hand[CENTRE] - cube[CENTRE])
    outwards = local - np.clip(local, -half, half)
    if not outwards.any():
        faces_down = edges[1] * np.sign(local) < -0.7
        side = (np.abs(local) - half - faces_down).argmax()
        outwards[side] = np.copysign(1, local[side])
    direction = edges @ outwards / np.linalg.norm(outwards)
    shift = np.zeros(3)
    for _ in range(2):
        shift -= direction * (gap(moved(hand, shift), cube) + _FIRM)
    return shift


def clung(distance: float, within: float) -> float:
    """0 up to `within`, the distance itself from twice that, and a ramp between."""
    return math.copysign(min(max(2 * (abs(distance) - within), 0.0), abs(distance)), distance)


class Hold:
    """A cube and the hand, fixed to the controller as they were when the button went down."""

    def __init__(self, controller: Floats, cube: Floats, hand: Floats, cling: float) -> None:
        self._cling, self._sizes = cling, (cube[SIZE].copy(), hand[SIZE].copy())
        to_cube = inverse(pose_of(cube))
        self._cube_in_controller = inverse(controller) @ pose_of(cube)
        self._hand_in_cube = to_cube @ pose_of(hand)
        self._grasp = (to_cube @ pose_of(moved(hand, onto(hand, cube))))[:3, 3]
        self._offset, self._levelling = np.zeros(3), 1.0
        self._landed = True
        self._floor, self._last_bottom = 0.0, float(bottom(cube))

    def follow(self, controller: Floats, others: Floats, seconds: float) -> tuple[Floats, Floats]:
        """The cube and the hand for this pose of the controller."""
        cube = box_at(controller @ self._cube_in_controller, self._sizes[0])
        turn = tilt(cube)
        level = turned(cube, turn)
        beneath = others[in_line_with(level, others)]
        nudge = self._enter(level, beneath)
        surfaces = np.append(top(beneath), self._floor)

        near = np.abs(surfaces - bottom(level)).min() < 2 * self._cling or bottom(level) < self._floor
        self._levelling += np.clip(near - self._levelling, -seconds / _LEVELLING_SECONDS, seconds / _LEVELLING_SECONDS)
        if angle := float(np.linalg.norm(turn)):
            cube = turned(cube, turn * self._levelling * (1 - clung(angle, _LEVEL_WITHIN) / angle))

        low = float(bottom(cube))
        surface = surfaces[np.abs(surfaces - low).argmin()]
        above = float(low - surface)
        self._landed = above <= self._cling or (self._landed and above < 2 * _KEEPS * self._cling)
        height = max(surface + clung(above, self._cling * (_KEEPS if self._landed and above > 0 else 1)), self._floor)
        self._offset = towards(self._offset, nudge + np.array([0, height - low, 0]), seconds)
        self._offset[1] = max(self._offset[1], -low)
        cube, self._last_bottom = moved(cube, self._offset), low + self._offset[1]

        self._hand_in_cube[:3, 3] = towards(self._hand_in_cube[:3, 3], self._grasp, seconds)
        return cube, box_at(pose_of(cube) @ self._hand_in_cube, self._sizes[1])

    def _enter(self, level: Floats, beneath: Floats) -> Floats:
        """A cover keeps its walls around the cube that it is over. A tool in its target stops short of the table."""
        was_lifted, was_in, self._floor = self._last_bottom > CLEAR / 2, self._floor > 0, 0.0
        for other in beneath[top(beneath) > self._last_bottom + _FIRM]:
            if (nudge := nudge_over(level, other)) is not None:
                return nudge
            if was_in or (was_lifted and centre_over(level, other)):
                self._floor = float(bottom(other)) + CLEAR
        return np.zeros(3)
