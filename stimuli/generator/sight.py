"""What the participant can see."""

import numpy as np
from numpy.typing import ArrayLike

from ..geometry import Flags, Floats, box, gap

EYES = np.array([0.0, 0.7, 1.25])  # as in the default study.yaml
_BEAM = 0.01  # The width of a line of sight, so that a view that grazes a cube counts as blocked.


def blocks(boxes: Floats, points: Floats, eyes: ArrayLike = EYES, beam: float = _BEAM) -> Flags:
    """Whether each of the boxes (n, 10) stands between the eyes and each of the points (m, 3): (m, n)."""
    line = np.subtract(eyes, points)
    length = np.linalg.norm(line, axis=-1)
    # The shortest turn from the z axis to the line.
    turn = np.stack([-line[:, 1], line[:, 0], np.zeros_like(length), length + line[:, 2]], axis=-1)
    turn /= np.linalg.norm(turn, axis=-1, keepdims=True)
    size = np.full(points.shape, beam)
    size[:, 2] = length
    return gap(box(points + line / 2, size, turn)[:, None], boxes) < 0
