"""The calculi as a network's input: one flag for each symbol, with the authors' thresholds in metres and radians."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...stimuli.geometry import Flags, Floats
from . import calculi
from .calculi import Codes

Inputs = NDArray[np.float32 | np.bool_]

RATE = 24
MOVED = 0.005
BINS = tuple(step / 20 for step in range(1, 21))
QTC_MOVED, ANGLE = 0.001, np.pi / 5
_BOX = 0.1  # the edge of the box that stands for a point's object, as the middle voxel


def qualitative_codes(points: Floats, pairs: Sequence[tuple[int, int]]) -> tuple[Codes, Codes, Codes, Codes]:
    """The pairs' direction, distance and QTC, and whether each point moves, for points (frames, ..., P, 2 or 3).

    Each row depends on its frame and the two before.
    """
    points = points.take(np.arange(-2, len(points)).clip(0), axis=0)  # All stands still before the first frame.
    a, b = (points.take(side, axis=-2) for side in zip(*pairs, strict=True))
    if points.shape[-1] == 2:
        direction, qtc = calculi.cardinal_direction(a[2:], b[2:]), calculi.qtc_c(a[1:], b[1:], QTC_MOVED, ANGLE)
    else:
        direction, qtc = calculi.voxel_direction(a[2:], b[2:], _BOX), calculi.qtc_3d(a, b, QTC_MOVED, ANGLE)
    return direction, calculi.qualitative_distance(a[2:], b[2:], BINS), qtc, calculi.moving_or_static(points[1:], MOVED)


def qualitative_flags(points: Floats, pairs: Sequence[tuple[int, int]]) -> Flags:
    """The same as (frames, ..., flags)."""
    directions, signs = (len(calculi.DIRECTIONS), 3) if points.shape[-1] == 2 else (len(calculi.VOXELS), 4)
    counted = zip(qualitative_codes(points, pairs), (directions, len(BINS), signs, 2), strict=True)
    flags = [codes[..., None] == np.arange(count) for codes, count in counted]
    return np.concatenate([part.reshape(*points.shape[:-2], -1) for part in flags], axis=-1)
