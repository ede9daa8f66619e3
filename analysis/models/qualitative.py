"""The calculi as a network's input: one flag for each symbol, with the authors' thresholds in metres and radians."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...stimuli.geometry import Flags, Floats
from . import calculi

Inputs = NDArray[np.float32 | np.bool_]

RATE = 24
MOVED = 0.005
BINS = tuple(step / 20 for step in range(1, 21))
QTC_MOVED, ANGLE = 0.001, np.pi / 5
_BOX = 0.1  # the edge of the box that stands for a point's object, as the middle voxel


def qualitative_flags(points: Floats, pairs: Sequence[tuple[int, int]]) -> Flags:
    """(frames, ..., flags) for points (frames, ..., P, 2 or 3). Each row depends on its frame and the two before."""
    points = points.take(np.arange(-2, len(points)).clip(0), axis=0)  # All stands still before the first frame.
    a, b = (points.take(side, axis=-2) for side in zip(*pairs, strict=True))
    if points.shape[-1] == 2:
        direction = calculi.cardinal_direction(a[2:], b[2:]), len(calculi.DIRECTIONS)
        motion = calculi.qtc_c(a[1:], b[1:], QTC_MOVED, ANGLE), 3
    else:
        direction = calculi.voxel_direction(a[2:], b[2:], _BOX), len(calculi.VOXELS)
        motion = calculi.qtc_3d(a, b, QTC_MOVED, ANGLE), 4
    distance = calculi.qualitative_distance(a[2:], b[2:], BINS), len(BINS)
    moving = calculi.moving_or_static(points[1:], MOVED), 2
    flags = [codes[..., None] == np.arange(count) for codes, count in (direction, distance, motion, moving)]
    return np.concatenate([part.reshape(*points[2:].shape[:-2], -1) for part in flags], axis=-1)
