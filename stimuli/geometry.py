"""Oriented boxes, for the generator, the recorder and the eSEC engine.

A box is ten numbers in the order of a track file: centre, quaternion (scalar last) and full edge
lengths. Metres, y up, right-handed. Functions take arrays of shape (..., 10) and broadcast.
The sums themselves are in `Solids`, for callers that ask many questions about the same boxes.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

CENTRE = slice(0, 3)
LEVEL = [0, 2]  # x and z: a place or a centre as seen from above
ROTATION = slice(3, 7)
SIZE = slice(7, 10)
UPRIGHT = (0.0, 0.0, 0.0, 1.0)
SIDES = np.array([0, 2, 3, 5])  # The upright four of the six walls; see `overlaps`.

# A nanometre, or a nanosecond. Comparisons allow this much, so that rounding never decides a tie.
SLACK = 1e-9

_NEARLY_ALIKE = 0.9998  # turns within 2.3 degrees, which a chord follows to a millionth of a radian
_CORNER_SIGNS = np.array(list(product((-0.5, 0.5), repeat=3)))
_ROUND = np.array([1, 2, 0, 1])
_NEXT, _AFTER = slice(0, 3), slice(1, 4)


def box(centre: ArrayLike, size: ArrayLike, rotation: ArrayLike = UPRIGHT) -> Floats:
    """Join centres (..., 3), sizes (..., 3) and quaternions (..., 4) into boxes."""
    shape = np.broadcast_shapes(*(np.shape(part)[:-1] for part in (centre, size, rotation)))
    boxes = np.empty((*shape, 10))
    boxes[..., CENTRE], boxes[..., ROTATION], boxes[..., SIZE] = centre, rotation, size
    return boxes


def axes(boxes: Floats) -> Floats:
    """Rotation matrices (..., 3, 3); column i is the direction of edge i."""
    return _numbers_last(_numbers_last(_solids(boxes).axes))


def corners(boxes: Floats) -> Floats:
    """The eight corners, (..., 8, 3)."""
    local = _CORNER_SIGNS * boxes[..., None, SIZE]
    return boxes[..., None, CENTRE] + local @ axes(boxes).swapaxes(-1, -2)


def bounds(boxes: Floats) -> tuple[Floats, Floats]:
    """The low and the high corner, each (..., 3), of the axis-aligned bounds."""
    reach = _numbers_last(_solids(boxes).reach())
    return boxes[..., CENTRE] - reach, boxes[..., CENTRE] + reach


def gap(a: Floats, b: Floats) -> Floats:
    """The widest separation over the 15 separating axes; negative is the depth of the overlap.

    This is the true distance where a face, or a pair of crossing edges, is nearest. From corner to
    corner it is less, by a factor of up to the root of 3.
    """
    return _solids(a, b.ndim).gap(_solids(b, a.ndim))


def protrusion(inner: Floats, outer: Floats) -> Floats:
    """How far `inner` sticks out past a face of `outer`; zero or less where it is wholly enclosed."""
    return _solids(inner, outer.ndim).protrusion(_solids(outer, inner.ndim))


def blend(a: Floats, b: Floats, share: float | Floats) -> Floats:
    """The boxes `share` of the way from a to b, turning the short way at an even pace.

    `share` is a number, or an array of shape (..., 1).
    """
    mixed = a + (b - a) * share
    start, end = a[..., ROTATION], b[..., ROTATION]
    cosine = np.vecdot(start, end)[..., None]
    if cosine.min(initial=1.0) > _NEARLY_ALIKE:  # as from one frame to the next, where the chord is the arc
        turned = mixed[..., ROTATION]
        turned /= np.sqrt(np.vecdot(turned, turned))[..., None]
        return mixed
    angle = np.arccos(np.minimum(np.abs(cosine), 1 - 1e-15))
    turned = start * np.sin(angle * (1 - share)) + end * np.copysign(np.sin(angle * share), cosine)
    mixed[..., ROTATION] = turned / np.sin(angle)
    return mixed


class Solids(NamedTuple):
    """Boxes with their rotation worked out: centre (3, ...), half edges (3, ...), axes (3, 3, ...).

    The coordinates come first, so that every sum runs along long rows, where NumPy is fastest.
    """

    centre: Floats
    half: Floats
    axes: Floats

    @classmethod
    def of(cls, numbers: Floats) -> "Solids":
        """From boxes whose ten numbers come first, (10, ...)."""
        x, y, z, w = numbers[ROTATION]
        scale = 2 / (x * x + y * y + z * z + w * w)
        x2, y2, z2 = x * scale, y * scale, z * scale
        turn = np.empty((3, 3, *numbers.shape[1:]))
        xx, yy, zz = x * x2, y * y2, z * z2
        turn[0, 0], turn[1, 1], turn[2, 2] = 1 - yy - zz, 1 - xx - zz, 1 - xx - yy
        for i, j, even, odd in ((1, 0, x * y2, w * z2), (0, 2, x * z2, w * y2), (2, 1, y * z2, w * x2)):
            turn[i, j], turn[j, i] = even + odd, even - odd
        return cls(numbers[CENTRE], numbers[SIZE] * 0.5, turn)

    def take(self, index: NDArray[np.intp]) -> "Solids":
        """Some of the boxes, by their places in the flattened array."""
        return Solids(
            self.centre.reshape(3, -1).take(index, axis=-1),
            self.half.reshape(3, -1).take(index, axis=-1),
            self.axes.reshape(3, 3, -1).take(index, axis=-1),
        )

    def reach(self) -> Floats:
        """From the centre to the high corner of the axis-aligned bounds, (3, ...)."""
        return _times(np.abs(self.axes), self.half)

    def gap(self, other: "Solids") -> Floats:
        turn, offset = other._seen_from(self)
        spread = np.abs(turn)
        own_faces = np.abs(offset) - self.half - _times(spread, other.half)
        other_faces = np.abs(_back(turn, offset)) - other.half - _back(spread, self.half)

        # Cell (i, j) is the axis at right angles to edge i of this box and edge j of the other.
        rows, offset, half = turn[_ROUND], offset[_ROUND, None], self.half[_ROUND, None]
        apart = np.abs(offset[_AFTER] * rows[_NEXT] - offset[_NEXT] * rows[_AFTER])
        rows = np.abs(rows)
        apart -= half[_NEXT] * rows[_AFTER] + half[_AFTER] * rows[_NEXT]
        columns, half = spread[:, _ROUND], other.half[_ROUND]
        apart -= half[_NEXT] * columns[:, _AFTER] + half[_AFTER] * columns[:, _NEXT]
        rows *= rows
        sine = np.sqrt(rows[_NEXT] + rows[_AFTER])
        edges = np.where(sine > 1e-6, apart / np.maximum(sine, 1e-6), -np.inf)
        return np.maximum(np.maximum(own_faces, other_faces).max(axis=0), edges.max(axis=(0, 1)))

    def gap_at_most(self, other: "Solids") -> Floats:
        """A quick upper limit on the gap, which is tight where this box lies flat on the other.

        It is the distance from this box to the point of the other that is nearest to its centre.
        """
        centre = _back(other.axes, self.centre - other.centre)
        step = np.minimum(np.maximum(centre, -other.half), other.half) - centre
        outside = np.maximum(np.abs(_back(self.axes, _times(other.axes, step))) - self.half, 0)
        return length(outside)

    def protrusion(self, outer: "Solids") -> Floats:
        turn, offset = self._seen_from(outer)
        return (np.abs(offset) + _times(np.abs(turn), self.half) - outer.half).max(axis=0)

    def _seen_from(self, other: "Solids") -> tuple[Floats, Floats]:
        """The axes and the centre of this box, in the frame of the other."""
        turn = np.einsum("ki...,kj...->ij...", other.axes, self.axes)
        return turn, _back(other.axes, self.centre - other.centre)


def overlaps(a: Floats, b: Floats) -> Floats:
    """What two sets of walls (n, 6, ...) share along x, y and z, (n, 3, ...); negative where apart.

    Walls are axis-aligned bounds measured outwards: minus the low corner, then the high corner.
    """
    nearer = np.minimum(a, b)
    return nearer[:, :3] + nearer[:, 3:]


def length(vectors: Floats) -> Floats:
    """The lengths of vectors whose coordinates come first, (3, ...)."""
    return np.sqrt(np.einsum("i...,i...->...", vectors, vectors))


def _solids(boxes: Floats, ndim: int = 1) -> Solids:
    """Boxes (..., 10) as solids that broadcast against those of an array with `ndim` dimensions."""
    boxes = boxes[(None,) * (ndim - boxes.ndim)]
    return Solids.of(np.ascontiguousarray(boxes.transpose(-1, *range(boxes.ndim - 1))))


def _numbers_last(array: Floats) -> Floats:
    return array.transpose(*range(1, array.ndim), 0)


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return np.einsum("ij...,j...->i...", matrices, vectors)


def _back(matrices: Floats, vectors: Floats) -> Floats:
    return np.einsum("ji...,j...->i...", matrices, vectors)
