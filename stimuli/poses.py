"""Poses of heads and controllers: 4 x 4 matrices from the device to the table. A device looks along -z."""

import math

import numpy as np
from numpy.typing import ArrayLike

from .geometry import CENTRE, Floats, axes, box


def pose(position: ArrayLike, yaw: float = 0.0, pitch: float = 0.0) -> Floats:
    """A device at `position`, turned left by `yaw` and then up by `pitch`, in radians."""
    cy, sy, cp, sp = math.cos(yaw), math.sin(yaw), math.cos(pitch), math.sin(pitch)
    matrix = np.array([[cy, sy * sp, sy * cp, 0], [0, cp, -sp, 0], [-sy, cy * sp, cy * cp, 0], [0, 0, 0, 1.0]])
    matrix[:3, 3] = position
    return matrix


# The red hand sits just ahead of the controller, and is level when that is held sloping down, as people do.
CONTROLLER_FROM_HAND = pose((0, 0, -0.075), pitch=math.pi / 4)


def aimed(position: ArrayLike, target: ArrayLike) -> Floats:
    """A device at `position` that points at `target`."""
    x, y, z = np.subtract(target, position)
    return pose(position, math.atan2(-x, -z), math.atan2(y, math.hypot(x, z)))


def heading(device: Floats) -> float:
    """The yaw of a device. Its right-hand axis gives it, which also holds when it looks straight down."""
    return math.atan2(-device[2, 0], device[0, 0])


def inverse(device: Floats) -> Floats:
    (a, b, c, x), (d, e, f, y), (g, h, i, z), _ = device.tolist()
    back = (-a * x - d * y - g * z, -b * x - e * y - h * z, -c * x - f * y - i * z)
    return np.array((a, d, g, back[0], b, e, h, back[1], c, f, i, back[2], 0.0, 0.0, 0.0, 1.0)).reshape(4, 4)


def strays(head: Floats | None, eyes: ArrayLike) -> bool:
    """Whether the head is far from its place, or turned well away from the board."""
    return head is not None and bool(np.linalg.norm(np.subtract(head[:3, 3], eyes)) > 0.3 or abs(heading(head)) > 0.7)


def pose_of(cube: Floats) -> Floats:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = axes(cube), cube[CENTRE]
    return matrix


def box_at(places: Floats, size: ArrayLike) -> Floats:
    """Boxes of that size at poses (..., 4, 4)."""
    return box(places[..., :3, 3], size, quaternions(places))


def quaternions(devices: Floats) -> Floats:
    """The rotations of poses (..., 4, 4) as quaternions (..., 4), scalar last and not negative.

    Written out so that a session need not load SciPy. Row i of `outer` is the quaternion times four
    of its component i, and the row with the largest such component is the exact one.
    """
    turn = devices[..., :3, :3]
    trace = np.trace(turn, axis1=-2, axis2=-1)
    outer = np.empty((*turn.shape[:-2], 4, 4))
    outer[..., :3, :3] = turn + turn.swapaxes(-1, -2) + (1 - trace)[..., None, None] * np.eye(3)
    outer[..., 3, :3] = outer[..., :3, 3] = turn[..., [2, 0, 1], [1, 2, 0]] - turn[..., [1, 2, 0], [2, 0, 1]]
    outer[..., 3, 3] = 1 + trace
    best = np.diagonal(outer, axis1=-2, axis2=-1).argmax(axis=-1)
    rows = np.take_along_axis(outer, best[..., None, None], axis=-2)[..., 0, :]
    return rows / np.copysign(np.linalg.norm(rows, axis=-1, keepdims=True), rows[..., 3:])
