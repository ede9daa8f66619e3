"""Qualitative spatial calculi, after Do and Pustejovsky's *Learning event representation* and QSRlib's conventions.

Points are arrays (frames, ..., 2 or 3) in any one unit, and two of them broadcast. Each calculus gives small integers
that index its tuple of symbols, and `MISSING` where a point is NaN. A calculus of motion describes the step into each
frame, so it has a row less than there are frames; QTC-3D has two less.
"""

from collections.abc import Sequence
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

from ...stimuli.errors import UserError
from ...stimuli.geometry import Flags, Floats

Codes = NDArray[np.int8]

MISSING = -1
DIRECTIONS = ("s", "sw", "w", "nw", "n", "ne", "e", "se", "eq")
VOXELS = tuple(z + x + y or "eq" for x, y, z in product(("w", "", "e"), ("b", "", "a"), ("n", "", "s")))
MOTIONS = ("s", "m")
SIGNS = ("-", "0", "+", "?")  # The last is for an angle of QTC-3D where a point's path has no Frenet-Serret frame.
_NO_FRAME = 3


def all_pairs(points: Floats) -> tuple[list[tuple[int, int]], Floats, Floats]:
    """For points (frames, objects, D): the ordered pairs, and their first and second points (frames, pairs, D)."""
    pairs = list(permutations(range(points.shape[1]), 2))
    first, second = np.array(pairs, np.intp).reshape(-1, 2).T
    return pairs, points.take(first, axis=1), points.take(second, axis=1)


def cardinal_direction(a: Floats, b: Floats) -> Codes:
    """Where b lies from a in the plane, in `DIRECTIONS`. As in QSRlib, +y is south and +x is west."""
    x, y = _parts(_apart(a, b), 2)
    eighths = np.floor(np.arctan2(x, y) * (4 / np.pi) + 0.5)
    codes = np.nan_to_num(eighths, copy=False).astype(np.int8) & 7
    codes[(x == 0) & (y == 0)] = DIRECTIONS.index("eq")
    return _unless(np.isnan(x + y), codes)


def voxel_direction(a: Floats, b: Floats, size: Floats | float) -> Codes:
    """Which of the 27 `VOXELS` around a holds b. The middle one is a's bounding box, with these full edges.

    +x is east, +y above and +z south.
    """
    apart = _apart(a, b)
    x, y, z = _parts(_sign(apart, np.divide(size, 2)), 3)
    return _unless(np.isnan(apart).any(axis=-1), 9 * x + 3 * y + z)


def moving_or_static(points: Floats, threshold: float = 0.0) -> Codes:
    """In `MOTIONS`: moving if the step is longer than the threshold."""
    steps = np.diff(np.asarray(points, float), axis=0)
    squares = _dot(steps, steps)
    return _unless(np.isnan(squares), (squares > threshold**2).astype(np.int8))


def qualitative_distance(a: Floats, b: Floats, bounds: Sequence[float] | Floats) -> Codes:
    """The first of the rising bounds that the distance does not exceed, or else the last."""
    if not 0 < len(bounds) <= 127 or bounds[0] < 0 or (np.diff(bounds) <= 0).any():
        raise UserError("Give from 1 to 127 bounds of distance, rising from 0 or more.")
    apart = _apart(a, b)
    distances = np.sqrt(_dot(apart, apart))
    codes = np.zeros(distances.shape, np.int8)
    for bound in bounds[:-1]:
        codes += distances > bound
    return _unless(np.isnan(distances), codes)


def qtc_b(a: Floats, b: Floats, threshold: float = 0.0, angle: float = 0.0) -> Codes:
    """Two `SIGNS`: whether a, and b, moves towards (-) or away from (+) where the other was.

    A sign is 0 if that part of the step is at most `threshold`, or the step is within `angle` radians of having none.
    """
    return _qtc(a, b, threshold, angle, sides=False)


def qtc_c(a: Floats, b: Floats, threshold: float = 0.0, angle: float = 0.0) -> Codes:
    """Four `SIGNS` in 2D: those of QTC-B, then whether a, and b, moves to its left (-) or right (+) of the line."""
    return _qtc(a, b, threshold, angle, sides=True)


def qtc_3d(a: Floats, b: Floats, threshold: float = 0.0, angle: float = 0.0) -> Codes:
    """Five `SIGNS`: those of QTC-B, then the yaw, pitch and roll that take a's Frenet-Serret frame to b's.

    The turns are about a's own binormal, normal and tangent, so no sign depends on the room's axes. A path has no
    frame where it is straight, or where one of its last two steps is at most `threshold`.
    """
    a, b = np.broadcast_arrays(np.asarray(a, float), np.asarray(b, float))
    (first, has_first), (second, has_second) = _frenet(a, threshold), _frenet(b, threshold)
    turn = first @ second.swapaxes(-1, -2)
    yaw, roll = np.arctan2(turn[..., 1, 0], turn[..., 0, 0]), np.arctan2(turn[..., 2, 1], turn[..., 2, 2])
    signs = _sign(np.stack([yaw, -np.arcsin(turn[..., 2, 0].clip(-1, 1)), roll], axis=-1), max(angle, 1e-7))
    signs[~(has_first & has_second)] = _NO_FRAME
    along = qtc_b(a, b, threshold, angle)
    missing = (along[1:, ..., 0] == MISSING) | (along[:-1, ..., 0] == MISSING)
    return _unless(missing, np.concatenate([along[1:], signs], axis=-1))


def _qtc(a: Floats, b: Floats, threshold: float, angle: float, sides: bool) -> Codes:
    if not 0 <= angle <= np.pi / 2:
        raise UserError(f"An angle of {angle} is too wide or negative. Give it in radians, up to pi / 2.")
    a, b = np.broadcast_arrays(np.asarray(a, float), np.asarray(b, float))
    line = b[:-1] - a[:-1]
    length, away, right, missing = np.sqrt(_dot(line, line)), [], [], np.zeros(line.shape[:-1], bool)
    for points, facing in ((a, line), (b, -line)):
        step = np.diff(points, axis=0)
        least = length * np.maximum(threshold, np.sin(angle) * np.sqrt(_dot(step, step)))
        missing |= np.isnan(least)
        away.append(_sign(-_dot(facing, step), least))
        if sides:
            (x, y), (step_x, step_y) = _parts(facing, 2), _parts(step, 2)
            right.append(_sign(y * step_x - x * step_y, least))
    return _unless(missing, np.stack(away + right, axis=-1))


def _frenet(points: Floats, threshold: float) -> tuple[Floats, Flags]:
    """Tangent, normal and binormal as the rows of a matrix, and whether they exist."""
    _parts(points, 3)
    steps = np.diff(points, axis=0)
    lengths = np.sqrt(_dot(steps, steps))
    tangents = steps / np.maximum(lengths, 1e-300)[..., None]
    binormals = np.cross(tangents[:-1], tangents[1:])
    bends = np.sqrt(_dot(binormals, binormals))
    binormals /= np.maximum(bends, 1e-300)[..., None]
    frames = np.stack([tangents[1:], np.cross(binormals, tangents[1:]), binormals], axis=-2)
    return frames, (bends > 1e-7) & (np.minimum(lengths[:-1], lengths[1:]) > threshold)


def _apart(a: Floats, b: Floats) -> Floats:
    return np.asarray(b, float) - np.asarray(a, float)


def _sign(values: Floats, least: Floats | float) -> Codes:
    return 1 + (values > least).astype(np.int8) - (values < -least)


def _dot(a: Floats, b: Floats) -> Floats:
    total = a[..., 0] * b[..., 0]
    for axis in range(1, a.shape[-1]):  # A sum over so short an axis is several times slower.
        total = total + a[..., axis] * b[..., axis]
    return total


def _parts(vectors: NDArray, dimensions: int) -> NDArray:
    if vectors.shape[-1] != dimensions:
        raise UserError(f"This calculus needs points with {dimensions} coordinates, not {vectors.shape[-1]}.")
    return np.moveaxis(np.atleast_2d(vectors), -1, 0)


def _unless(missing: Flags | np.bool_, codes: Codes) -> Codes:
    codes[missing] = MISSING
    return codes
