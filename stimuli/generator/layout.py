"""Opening arrangements. Each affords all ten actions, so none can give its action away."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..colours import deal_colours
from ..geometry import CENTRE, ROTATION, SIZE, Floats, box
from ..scenario import Colours
from .sight import blocks

TABLE = box((0.0, -0.02, 0.0), (1.5, 0.04, 1.0))
WORK_AREA = np.array([0.5, 0.33])  # Cubes stay within this far of the middle, in x and z.
COVER_MARGIN = 0.018  # The least room between a hidden cube and the sides and top of its cover.
FLAT = [0, 2]  # The coordinates along the table.

_SPACING = 0.06  # Between the circles that cubes stand in.
_CLEARING = 0.11  # The radius of the space that is kept free. The largest cube fits in it.

# The least and the greatest width, height and depth.
_SMALL = (0.035, 0.04, 0.035), (0.065, 0.065, 0.065)
_MEDIUM = (0.06, 0.045, 0.06), (0.11, 0.09, 0.11)
_LARGE = (0.11, 0.085, 0.11), (0.15, 0.125, 0.15)
_TALL = (0.032, 0.1, 0.032), (0.05, 0.17, 0.05)
_BLADE = (0.026, 0.055, 0.08), (0.036, 0.1, 0.15)
_DISTRACTORS = (_SMALL, _MEDIUM, _MEDIUM, _TALL, _BLADE, _BLADE)


@dataclass(frozen=True, eq=False)
class Layout:
    """Upright cubes on the table, in random order.

    boxes: (n, 10), as in `geometry`.
    colours: (n, 3) sRGB.
    stack: the index of a cube and of the one that stands on it.
    hiding: the index of a cover and of the cube that is hidden in it.
    clearing: x and z of a place where any of the cubes can be put down.
    """

    boxes: Floats
    colours: Colours
    stack: tuple[int, int]
    hiding: tuple[int, int]
    clearing: Floats

    @property
    def name(self) -> str:
        return layout_name(self.boxes)

    @cached_property
    def free(self) -> list[int]:
        """The cubes that stand on the table, with nothing on, in or over them."""
        return [i for i in range(len(self.boxes)) if i not in (*self.stack, *self.hiding)]

    @cached_property
    def sizes(self) -> Floats:
        return self.boxes[:, SIZE]

    @cached_property
    def places(self) -> Floats:
        """The x and z of each cube."""
        return self.boxes[:, FLAT]

    @cached_property
    def tops(self) -> Floats:
        return self.boxes[:, 1] + self.sizes[:, 1] / 2

    @cached_property
    def radii(self) -> Floats:
        return _radii(self.sizes)

    @cached_property
    def yaws(self) -> Floats:
        """How far each cube is turned about the vertical, in radians."""
        rotations = self.boxes[:, ROTATION]
        return 2 * np.arctan2(rotations[:, 1], rotations[:, 3])


def layout_name(boxes: Floats) -> str:
    """The same for takes that open with the same cubes in the same places."""
    return hashlib.sha256(np.round(boxes * 1e4).astype("<i4").tobytes()).hexdigest()[:10]


def deal_layout(rng: np.random.Generator) -> Layout:
    """Seven to nine cubes, every one in the participant's sight but for the hidden one.

    There is always a stack; two large cubes, of which one hides a cube and the other is empty; a small
    cube with room for the empty one around it; and a tall cube that faces a clearing.
    """
    extras = [_DISTRACTORS[i] for i in rng.integers(len(_DISTRACTORS), size=rng.integers(3))]
    upper = (_SMALL, _MEDIUM)[rng.integers(2)]
    kinds = np.array([_TALL, _LARGE, _LARGE, _MEDIUM, _SMALL, *extras, upper, _SMALL])
    sizes = rng.uniform(kinds[:, 0], kinds[:, 1])
    tall, cover, empty, base, small, top, hidden = 0, 1, 2, 3, 4, len(sizes) - 2, len(sizes) - 1

    room = _radii(sizes[:top])
    room[base] = _radii(sizes[[base, top]]).max() + 0.01
    room[small] = _radii(sizes[empty]) - _SPACING / 2
    shift = rng.uniform(-0.12, 0.12, 2) * sizes[base, FLAT].min()
    slack = (sizes[cover, FLAT].min() - sizes[hidden, FLAT].max()) / 2 - COVER_MARGIN
    astray = rng.uniform(-0.7, 0.7, 2) * slack
    heights = sizes[:, 1] / 2
    heights[top] += sizes[base, 1]

    while True:
        yaws = rng.uniform(-np.pi, np.pi, len(sizes))
        yaws[hidden] = yaws[cover]
        scattered = _scatter(room, yaws[tall], rng)
        if scattered is None:
            continue
        clearing, places = scattered
        places = np.vstack([places, places[base] + shift, places[cover] + astray])
        boxes = box(above(places, heights), sizes, turned(yaws))
        lane = above(np.linspace(places[tall], clearing, 3)[1:], 0.015)
        blocked = blocks(boxes[:hidden], np.vstack([boxes[:, CENTRE], lane]))
        blocked[range(hidden), range(hidden)] = False
        blocked[base, top] = blocked[top, base] = blocked[hidden, cover] = blocked[-2, tall] = False
        if not blocked.any():
            break

    order = rng.permutation(len(sizes))
    index = order.argsort().tolist()
    stack, hiding = (index[base], index[top]), (index[cover], index[hidden])
    return Layout(boxes[order], deal_colours(len(sizes), rng), stack, hiding, clearing)


def above(places: Floats, heights: ArrayLike) -> Floats:
    """Points (..., 3) at those heights over places (..., 2) on the table."""
    points = np.empty((*places.shape[:-1], 3))
    points[..., FLAT], points[..., 1] = places, heights
    return points


def heading(yaws: ArrayLike) -> Floats:
    """The x and z, (..., 2), of the z axis of a cube that is turned by `yaws` about the vertical."""
    return np.stack([np.sin(yaws), np.cos(yaws)], axis=-1)


def turned(yaw: ArrayLike, pitch: ArrayLike = 0.0, roll: ArrayLike = 0.0) -> Floats:
    """The quaternions (..., 4) of turns about y, then the new x, then the new z.

    Written out because SciPy's `from_euler` would take a quarter of the generator's time.
    """
    halves = [np.asarray(angle) / 2 for angle in (yaw, pitch, roll)]
    (cy, cx, cz), (sy, sx, sz) = map(np.cos, halves), map(np.sin, halves)
    x, y = cy * sx * cz + sy * cx * sz, sy * cx * cz - cy * sx * sz
    z, w = cy * cx * sz - sy * sx * cz, cy * cx * cz + sy * sx * sz
    return np.stack([x, y, z, w], axis=-1)


def _radii(sizes: Floats) -> Floats:
    return np.hypot(sizes[..., 0], sizes[..., 2]) / 2


def _scatter(radii: Floats, yaw: float, rng: np.random.Generator) -> tuple[Floats, Floats] | None:
    """A clearing and a place for each circle, or None if they jam. The first faces the clearing."""
    radii = np.append(_CLEARING, radii)
    tries = rng.uniform(-1, 1, (len(radii), 24, 2)) * (WORK_AREA - radii[:, None, None])
    tries[1] = tries[0] - heading(yaw) * (_CLEARING + radii[1])
    on_table = (np.abs(tries[1]) < WORK_AREA - radii[1]).all(axis=-1)
    if not on_table.any():
        return None
    places = tries[:, on_table.argmax()].copy()
    for i in range(2, len(radii)):
        apart = np.linalg.norm(tries[i, :, None] - places[:i], axis=-1)
        fits = (apart > radii[:i] + radii[i] + _SPACING).all(axis=-1)
        if not fits.any():
            return None
        places[i] = tries[i, fits.argmax()]
    return places[0], places[1:]
