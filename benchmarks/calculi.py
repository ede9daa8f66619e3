"""The calculi's pair-frames a second on one core, beside plain Python in the same run: python benchmarks/calculi.py

QSRlib's rates were measured apart, on one core of the same kind of machine, for 8 objects and 1,300 frames.
"""

import math
import timeit

import numpy as np

from cubelab.analysis.models import calculi
from cubelab.analysis.models.qualitative import ANGLE, BINS, QTC_MOVED

CASES = {
    "cardir": (2, calculi.cardinal_direction, 56_000),
    "argd": (2, lambda a, b: calculi.qualitative_distance(a, b, BINS), 92_000),
    "qtccs": (2, lambda a, b: calculi.qtc_c(a, b, QTC_MOVED, ANGLE), 5_200),
    "27 voxels": (3, lambda a, b: calculi.voxel_direction(a, b, 0.1), None),
    "QTC-3D": (3, lambda a, b: calculi.qtc_3d(a, b, QTC_MOVED, ANGLE), None),
}


def rate(work, points):
    seconds = min(timeit.repeat(lambda: work(*calculi.all_pairs(points)[1:]), number=1, repeat=7))
    return len(points) * points.shape[1] * (points.shape[1] - 1) / seconds


def plain_distances(a, b):
    return [math.dist(p, q) for p, q in zip(a.reshape(-1, 2).tolist(), b.reshape(-1, 2).tolist(), strict=True)]


walks = np.random.default_rng().normal(0, 0.01, (26_000, 8, 3)).cumsum(axis=0)
plain = rate(plain_distances, walks[:1300, :, :2])
for name, (dimensions, calculus, qsrlib) in CASES.items():
    short, long = (rate(calculus, np.ascontiguousarray(walks[:frames, :, :dimensions])) for frames in (1300, None))
    beside = f", {short / qsrlib:.0f} times QSRlib" if qsrlib else ""
    print(f"{name}: {short / 1e6:.1f} million{beside}, {short / plain:.1f} times a bare loop; {long / 1e6:.1f} if long")
