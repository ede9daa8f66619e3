"""Free space in a layout: where a cube can be carried, slid, tipped and put down."""

import numpy as np

from ..geometry import Flags, Floats, box, gap
from .layout import WORK_AREA, Layout, above, heading, turned
from .sight import blocks

_HAND_ROOM = 0.07


def highest_on_way(layout: Layout, cube: int, start: Floats, end: Floats) -> float:
    """The highest top of the other cubes near the line from one place to another; 0 if there is none."""
    way = end - start
    along = np.clip((layout.places - start) @ way / max(way @ way, 1e-9), 0, 1)
    apart = np.linalg.norm(layout.places - start - along[:, None] * way, axis=-1)
    near = apart < layout.radii + layout.radii[cube] + _HAND_ROOM
    near[cube] = False
    return float(layout.tops[near].max(initial=0.0))


def free_place(layout: Layout, cube: int, rng: np.random.Generator) -> Floats:
    """A place where the cube can be put down in the participant's sight. The nearer, the likelier."""
    others = np.arange(len(layout.boxes)) != cube
    places = rng.uniform(-1, 1, (24, 2)) * (WORK_AREA - layout.radii[cube])
    apart = np.linalg.norm(places[:, None] - layout.places[others], axis=-1)
    places = places[(apart > layout.radii[others] + layout.radii[cube] + 0.04).all(axis=-1)]
    places = places[~blocks(layout.boxes[others], above(places, 0.02)).any(axis=-1)]
    places = np.vstack([places, layout.clearing])
    distances = np.linalg.norm(places - layout.places[cube], axis=-1)
    return places[(distances * rng.uniform(0.3, 1, len(places))).argmin()]


def open_sides(layout: Layout, cube: int, length: float) -> Flags:
    """For the four sides of a cube, whether a lane of that length lies free before it.

    Side k faces `heading(yaw + k * pi / 2)`.
    """
    width, height, depth = layout.sizes[cube]
    yaws = layout.yaws[cube] + np.arange(4) * np.pi / 2
    faces = layout.places[cube] + heading(yaws) * np.array([depth, width] * 2)[:, None] / 2
    sizes = [(across, height, length) for across in (width, depth) * 2]
    lanes = box(above(faces + heading(yaws) * length / 2, height / 2), sizes, turned(yaws))
    clear = gap(lanes[:, None], np.delete(layout.boxes, cube, axis=0)) > 0.025
    return clear.all(axis=-1) & (np.abs(faces + heading(yaws) * length) < WORK_AREA).all(axis=-1)
