"""Where a cube comes to rest, without a physics engine. `others` is (n, 10), and all of them stand level."""

import numpy as np
from scipy.spatial.transform import Rotation

from ..stimuli.generator.layout import FLAT, TABLE
from ..stimuli.geometry import CENTRE, ROTATION, SIZE, Flags, Floats, axes, bounds, gap, protrusion

_WALL = 0.005  # the least room between a hidden cube and the outside of its cover
_MOST_NUDGE = 0.04
_SLIDE = 0.012
_GRAZE = 0.001
_TABLE_REACH = TABLE[SIZE][FLAT] / 2 - 0.02


def bottom(boxes: Floats) -> Floats:
    return bounds(boxes)[0][..., 1]


def top(boxes: Floats) -> Floats:
    return bounds(boxes)[1][..., 1]


def moved(boxes: Floats, offset: Floats | tuple[float, float, float]) -> Floats:
    boxes = boxes.copy()
    boxes[..., CENTRE] += offset
    return boxes


def tilt(cube: Floats) -> Floats:
    """The least turn, as a rotation vector, that stands the cube on one of its faces."""
    edges = axes(cube)
    steepest = np.abs(edges[1]).argmax()
    x, y, z = edges[:, steepest] * np.sign(edges[1, steepest])
    sine = np.hypot(x, z)
    return np.array([-z, 0, x]) * (np.arctan2(sine, y) / sine if sine else 0)


def turned(cube: Floats, turn: Floats) -> Floats:
    cube = cube.copy()
    cube[ROTATION] = (Rotation.from_rotvec(turn) * Rotation.from_quat(cube[ROTATION])).as_quat()
    return cube


def in_line_with(cube: Floats, others: Floats) -> Flags:
    """Which of the others the cube would meet if it moved straight up or down."""
    return gap(_at_heights_of(cube, others), others) < -_GRAZE


def centre_over(cube: Floats, other: Floats) -> bool:
    point = _at_heights_of(cube, other[None])[0]
    point[SIZE] = 0
    return bool(protrusion(point, other) <= 0)


def hidden(boxes: Floats) -> Flags:
    volumes = boxes[:, SIZE].prod(axis=1)
    return ((protrusion(boxes[:, None], boxes) < _WALL) & (volumes[:, None] < volumes)).any(axis=1)


def carries(cube: Floats, others: Floats) -> bool:
    """Whether any of the others stands on the cube."""
    return bool((in_line_with(cube, others) & (np.abs(bottom(others) - top(cube)) < _WALL)).any())


def nudge_over(cover: Floats, other: Floats) -> Floats | None:
    """The small shift along the table after which the level cover fits over the other cube, if there is one."""
    edges = axes(cover)
    slack = (cover[SIZE] - np.abs(edges.T @ axes(other)) @ other[SIZE]) / 2 - _WALL
    upright = np.abs(edges[1]).argmax()
    slack[upright] += _WALL / 2
    offset = edges.T @ (other[CENTRE] - cover[CENTRE])
    offset[upright] = 0
    if (slack < 0).any():
        return None
    nudge = edges @ (offset - np.clip(offset, -slack, slack))
    return nudge if np.linalg.norm(nudge) <= _MOST_NUDGE else None


def resting(cube: Floats, others: Floats, hides_from_above: bool = False) -> Floats:
    """The released cube, level, on the table or the cube beneath it, or over a smaller one.

    It hides a cube that it has been lowered over and, with `hides_from_above`, one that it is merely above.
    It slides off a cube whose edge it only catches, and out of one that it was pushed into.
    """
    cube = turned(cube, tilt(cube))
    cube[FLAT] = np.clip(cube[FLAT], -_TABLE_REACH, _TABLE_REACH)
    sunk = (bottom(cube) < top(others) - _WALL) | hides_from_above
    beside = (bottom(cube) < bottom(others) + _WALL) & (not hides_from_above)
    for _ in range(40):
        beneath = np.flatnonzero(in_line_with(cube, others))
        base, shift = _support(cube, others[beneath], sunk[beneath], beside[beneath])
        if shift is None:
            break
        cube = moved(cube, shift)
    else:
        base = float(top(others[in_line_with(cube, others)]).max(initial=0.0))  # wedged, so it stays on top
    return moved(cube, (0, base - float(bottom(cube)), 0))


def _support(cube: Floats, beneath: Floats, sunk: Flags, beside: Flags) -> tuple[float, Floats | None]:
    """The height at which the cube rests, or a shift that it must first make along the table."""
    base, ceiling = 0.0, 0.0
    for index in np.argsort(-top(beneath)):
        other = beneath[index]
        nudge = nudge_over(cube, other) if sunk[index] else None
        ceiling = max(ceiling, float(top(other)))
        if nudge is not None and ceiling - bottom(other) < top(cube) - bottom(cube):
            if np.linalg.norm(nudge) > _GRAZE:
                return base, nudge
            base = float(bottom(other))
        elif (centre_over(cube, other) and not beside[index]) or abs(top(other) - base) < _GRAZE:
            return float(top(other)), None
        else:
            away = (cube[CENTRE] - other[CENTRE]) * (1, 0, 1) + (1e-9, 0, 0)
            return base, away / np.linalg.norm(away) * _SLIDE
    return base, None


def all_resting(boxes: Floats) -> Floats:
    """The scene after whatever has lost its support has come down."""
    boxes = boxes.copy()
    order = np.lexsort((boxes[:, SIZE].prod(axis=1), bottom(boxes).round(3)))
    for place, index in enumerate(order):
        if bottom(boxes[index]) > _GRAZE:
            boxes[index] = resting(boxes[index], boxes[order[:place]])
    return boxes


def _at_heights_of(cube: Floats, others: Floats) -> Floats:
    copies = np.tile(cube, (len(others), 1))
    copies[:, 1] = others[:, 1]
    return copies
