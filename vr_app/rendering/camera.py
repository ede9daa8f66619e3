"""Projections, in OpenGL's convention."""

import math

import numpy as np

from ...stimuli.geometry import Floats
from ...stimuli.poses import pose

NEAR, FAR = 0.05, 50.0

_HALF_HEIGHT = math.tan(math.radians(35))
_LOOK_DOWN = math.radians(-14)


def projection(left: float, right: float, bottom: float, top: float) -> Floats:
    """From the tangents of a frustum's sides, which need not be symmetric."""
    return np.array(
        [
            [2 / (right - left), 0, (right + left) / (right - left), 0],
            [0, 2 / (top - bottom), (top + bottom) / (top - bottom), 0],
            [0, 0, (FAR + NEAR) / (NEAR - FAR), 2 * FAR * NEAR / (NEAR - FAR)],
            [0, 0, -1, 0],
        ]
    )


def screen_tangents(width: int, height: int) -> tuple[float, float]:
    """Half the width and height of a flat screen's view, so that table and board fit at any shape."""
    half_height = max(_HALF_HEIGHT, 1.1 * _HALF_HEIGHT * height / width)
    return half_height * width / height, half_height


def screen_projection(width: int, height: int) -> Floats:
    across, up = screen_tangents(width, height)
    return projection(-across, across, -up, up)


def seated_head(eyes: tuple[float, float, float]) -> Floats:
    """A head at the participant's place that sees both the table and the board."""
    return pose(eyes, pitch=_LOOK_DOWN)
