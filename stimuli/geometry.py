"""Oriented boxes, for the generator, the recorder and the eSEC engine.

A box is ten numbers in the order of a track file: centre, quaternion (scalar last) and full edge
lengths. Metres, y up, right-handed. Functions take arrays of shape (..., 10) and broadcast.
"""

from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

CENTRE = slice(0, 3)
ROTATION = slice(3, 7)
SIZE = slice(7, 10)
UPRIGHT = (0.0, 0.0, 0.0, 1.0)

_CORNER_SIGNS = np.array(list(product((-0.5, 0.5), repeat=3)))
_NEXT, _AFTER = [1, 2, 0], [2, 0, 1]


def box(centre: ArrayLike, size: ArrayLike, rotation: ArrayLike = UPRIGHT) -> Floats:
    """Join centres (..., 3), sizes (..., 3) and quaternions (..., 4) into boxes."""
    shape = np.broadcast_shapes(*(np.shape(part)[:-1] for part in (centre, size, rotation)))
    boxes = np.empty((*shape, 10))
    boxes[..., CENTRE], boxes[..., ROTATION], boxes[..., SIZE] = centre, rotation, size
    return boxes


def axes(boxes: Floats) -> Floats:
    """Rotation matrices (..., 3, 3); column i is the direction of edge i.

    Written out because the frame loop calls it, where SciPy's checks cost more than the sums.
    """
    x, y, z, w = (boxes[..., i] for i in range(3, 7))
    cells = (
        *(0.5 - y * y - z * z, x * y - z * w, x * z + y * w),
        *(x * y + z * w, 0.5 - x * x - z * z, y * z - x * w),
        *(x * z - y * w, y * z + x * w, 0.5 - x * x - y * y),
    )
    return 2 * np.stack(cells, axis=-1).reshape(*boxes.shape[:-1], 3, 3)


def corners(boxes: Floats) -> Floats:
    """The eight corners, (..., 8, 3)."""
    local = _CORNER_SIGNS * boxes[..., None, SIZE]
    return boxes[..., None, CENTRE] + local @ axes(boxes).swapaxes(-1, -2)


def bounds(boxes: Floats) -> tuple[Floats, Floats]:
    """The low and the high corner, each (..., 3), of the axis-aligned bounds."""
    reach = _times(np.abs(axes(boxes)), boxes[..., SIZE]) / 2
    return boxes[..., CENTRE] - reach, boxes[..., CENTRE] + reach


def gap(a: Floats, b: Floats) -> Floats:
    """The widest separation over the 15 separating axes; negative is the depth of the overlap.

    This is the true distance where a face, or a pair of crossing edges, is nearest. From corner to
    corner it is less, by a factor of up to the root of 3 for boxes that are aligned.
    """
    turn, offset = _seen_from(a, b)
    half_a, half_b, spread = a[..., SIZE] / 2, b[..., SIZE] / 2, np.abs(turn)
    faces_a = np.abs(offset) - half_a - _times(spread, half_b)
    faces_b = np.abs(_times(turn.swapaxes(-1, -2), offset)) - half_b - _times(spread.swapaxes(-1, -2), half_a)

    # Cell (i, j) is the axis at right angles to edge i of a and edge j of b.
    apart = np.abs(
        offset[..., _AFTER, None] * turn[..., _NEXT, :] - offset[..., _NEXT, None] * turn[..., _AFTER, :]
    )
    apart -= (
        half_a[..., _NEXT, None] * spread[..., _AFTER, :] + half_a[..., _AFTER, None] * spread[..., _NEXT, :]
    )
    apart -= half_b[..., None, _NEXT] * spread[..., _AFTER] + half_b[..., None, _AFTER] * spread[..., _NEXT]
    length = np.hypot(turn[..., _NEXT, :], turn[..., _AFTER, :])
    edges = np.divide(apart, length, out=np.full(apart.shape, -np.inf), where=length > 1e-6)
    return np.maximum(np.maximum(faces_a, faces_b).max(axis=-1), edges.max(axis=(-1, -2)))


def protrusion(inner: Floats, outer: Floats) -> Floats:
    """How far `inner` sticks out past a face of `outer`; zero or less where it is wholly enclosed."""
    turn, offset = _seen_from(outer, inner)
    return (np.abs(offset) + (_times(np.abs(turn), inner[..., SIZE]) - outer[..., SIZE]) / 2).max(axis=-1)


def blend(a: Floats, b: Floats, share: float | Floats) -> Floats:
    """The boxes `share` of the way from a to b, turning the short way at an even pace.

    `share` is a number, or an array of shape (..., 1).
    """
    mixed = a + (b - a) * share
    start, end = a[..., ROTATION], b[..., ROTATION]
    cosine = (start * end).sum(axis=-1, keepdims=True)
    angle = np.arccos(np.minimum(np.abs(cosine), 1 - 1e-15))
    turned = start * np.sin(angle * (1 - share)) + end * np.copysign(np.sin(angle * share), cosine)
    mixed[..., ROTATION] = turned / np.sin(angle)
    return mixed


def _seen_from(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """The axes and the centre of b, in the frame of a."""
    to_a = axes(a).swapaxes(-1, -2)
    return to_a @ axes(b), _times(to_a, b[..., CENTRE] - a[..., CENTRE])


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return np.einsum("...ij,...j->...i", matrices, vectors)
