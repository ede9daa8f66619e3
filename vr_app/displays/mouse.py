"""The mouse as a controller. It points at the board, or holds the hand above the spot that the cursor covers."""

import math

import numpy as np

from ...stimuli.board import BOARD, BOARD_Z
from ...stimuli.geometry import Floats
from ...stimuli.poses import CONTROLLER_FROM_HAND, aimed, inverse, pose
from ..rendering.camera import screen_tangents

_HELD_FROM_EYES = (0.2, -0.33, -0.3)
_REACH = np.array([0.85, 0.6])
_NOTCH_METRES, _NOTCH_RADIANS = 0.015, math.radians(15)
_AIM_HEIGHT = 0.04  # The cursor is taken to be on a cube's lower part.
_FASTEST = 2.5  # metres a second
_EASING_SECONDS = 0.08  # A wheel moves in notches, and a hand does not.


class Mouse:
    def __init__(self, head: Floats, reaches: bool) -> None:
        self._head, self._reaches = head, reaches
        self.can_point = True
        self._wanted = np.array([0.0, 0.27, 0.0, 0.0, 0.0])  # x, y, z, turn, tip
        self._hand = self._wanted.copy()
        self._time = -math.inf

    def scroll(self, notches: float, turn: bool, tip: bool) -> None:
        if turn or tip:
            self._wanted[3 if turn else 4] += notches * _NOTCH_RADIANS
        else:
            self._wanted[1] = min(max(self._wanted[1] + notches * _NOTCH_METRES, 0.0), 0.7)

    def controller(self, cursor: tuple[float, float], window: tuple[int, int], time: float) -> Floats:
        size = np.maximum(window, 1)
        across, down = np.clip(2 * np.array(cursor) / size - 1, -1, 1) * screen_tangents(*size)
        eyes, ray = self._head[:3, 3], self._head[:3, :3] @ (across, -down, -1)
        on_board = eyes + ray * (BOARD_Z - eyes[2]) / min(ray[2], -0.01)
        on_table = eyes - ray * (eyes[1] - _AIM_HEIGHT) / min(ray[1], -0.01)
        self._wanted[[0, 2]] = np.clip(on_table[[0, 2]], -_REACH, _REACH)
        step = (self._wanted - self._hand) * (1 - math.exp((self._time - time) / _EASING_SECONDS))
        self._hand += step * min(_FASTEST * (time - self._time) / max(float(np.linalg.norm(step[:3])), 1e-9), 1.0)
        self._time = time
        if not self._reaches or (self.can_point and on_board[1] > BOARD[1]):
            return aimed(eyes + _HELD_FROM_EYES, on_board)
        turn, tip = self._hand[3:]
        return pose(self._hand[:3], turn) @ _about_z(tip) @ inverse(CONTROLLER_FROM_HAND)


def _about_z(angle: float) -> Floats:
    matrix = np.eye(4)
    matrix[:2, :2] = [[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]]
    return matrix
