"""What the `early` predictor measures at each glance: relations and kinematics, in metres and seconds.

No measure depends on a heading or a place on the table, and none on a later glance. Each is (T,). Ranges are clipped
where more makes no difference to the action, because extra trees draw their cuts evenly over a measure's range.
"""

import numpy as np

from ...stimuli.geometry import CENTRE, SIZE, Flags, Floats, axes, bounds, gap
from .early_scene import Scene, ago, latest, level, root, step

Measures = dict[str, Floats]

_NOISE = 0.003  # A step shorter than this may be the tracker's.


def doings(scene: Scene) -> Measures:
    """What has been done so far."""
    return _hand(scene) | _cube(scene) | _motion(scene) | _meeting(scene)


def looks(scene: Scene) -> Measures:
    """The shapes and the grasp, which hint at what will be done, as a knife hints at cutting."""
    hand, cube, partner = scene.hand, scene.cube, scene.partner
    own, other = _shape(scene.start), _shape(partner)
    offset = hand[:, CENTRE] - cube[:, CENTRE]
    return {
        **{f"cube {name}": own[:, i] for i, name in enumerate(("width", "length", "height"))},
        **{f"partner {name}": other[:, i] for i, name in enumerate(("width", "length", "height"))},
        "oblong": own[:, 1] - own[:, 0],
        "slender": own[:, 2] - own[:, 0],
        "tall": own[:, 2] - own[:, 1],
        "grasp slope": np.arctan2(offset[:, 1], level(offset)),
    }


def _hand(scene: Scene) -> Measures:
    moved = step(scene.hand[:, CENTRE], scene.times, 0.3)
    return {
        "holding": 1.0 * scene.holding,
        "grasped": 1.0 * np.maximum.accumulate(scene.holding),
        "hand gap": gap(scene.hand, scene.cube).clip(0, 0.1),
        "hand speed": np.sqrt(level(moved)),
        "hand rise": root(moved[:, 1]),
    }


def _cube(scene: Scene) -> Measures:
    bottom, stood = bounds(scene.cube)[0][:, 1], bounds(scene.start)[0][:, 1]
    upright = np.vecdot(axes(scene.cube)[:, 1], axes(scene.start)[:, 1])
    tilt, shift = np.arccos(upright.clip(-1, 1)), level(scene.cube[:, CENTRE] - scene.start[:, CENTRE])
    lift = bottom - stood
    return {
        "stood on": stood.clip(0.005, 0.03),
        "grounded": 1.0 * scene.grounded,
        "lift": root(lift),
        "highest lift": np.fmax.accumulate(lift).clip(_NOISE, 0.05),
        "shift": np.sqrt(shift.clip(_NOISE, 0.3)),
        "slide": (shift * scene.grounded).clip(_NOISE, 0.04),
        "tilt": tilt.clip(0.02, 0.6),
        "tilt on the table": (tilt * scene.grounded).clip(0.02, 0.2),
        "appeared": 1.0 * scene.appeared,
        "vanished": 1.0 * scene.vanished,
    }


def _motion(scene: Scene) -> Measures:
    """How what is held moves: to and fro, up and down, or round."""
    times, centre = scene.times, scene.hand[:, CENTRE]
    moved = step(centre, times, 0.2) * scene.holding[:, None]
    before = ago(moved, times, 0.2)
    # Half of each moved, since steps of 0.2 s are taken every 0.1 s.
    travel = np.cumsum(np.column_stack([moved, level(moved), np.abs(moved[:, 1])]) / 2, axis=0)
    swept = np.cumsum(np.cross(moved, before)[:, 1])
    measures = {"jolt": np.sqrt(np.linalg.norm(moved - before, axis=1))}
    for seconds in (1, 2.5):
        way = step(travel, times, seconds)
        measures[f"to and fro in {seconds} s"] = np.sqrt((way[:, 3] - level(way)).clip(_NOISE, 0.1))
        measures[f"up and down in {seconds} s"] = np.sqrt((way[:, 4] - np.abs(way[:, 1])).clip(_NOISE, 0.1))
    measures["circling"] = np.sqrt(np.abs(step(swept[:, None], times, 1)[:, 0])).clip(_NOISE, 0.05)
    return measures


def _meeting(scene: Scene) -> Measures:
    """The cube against its partner, now and since they met."""
    cube, partner, meeting, times = scene.cube, scene.partner, scene.meeting, scene.times
    own, other = _shape(cube), _shape(partner)
    clearance = bounds(cube)[0][:, 1] - bounds(partner)[1][:, 1]
    depth = np.where(meeting, -clearance, 0)
    # A cube that the hand has brought to another, not one that stood on it or came out of it.
    arrives = meeting & np.r_[False, (scene.holding & ~meeting)[:-1] & (np.diff(scene.appeared) == 0)]
    since = _since(arrives, np.column_stack([times, cube[:, CENTRE]]))
    apart = level(cube[:, CENTRE] - partner[:, CENTRE])
    return {
        "meeting": 1.0 * meeting,
        "arrivals": np.cumsum(arrives).clip(0, 3) * 1.0,
        "apart": np.sqrt(apart.clip(0.005, 0.2)),
        "clearance": root(clearance.clip(-0.05, 0.1)),
        "depth": depth.clip(_NOISE, 0.04),
        "deepest": np.maximum.accumulate(depth).clip(_NOISE, 0.04),
        "since arrival": since[:, 0].clip(0, 3),
        "rise since arrival": since[:, 2].clip(-0.03, 0.03),
        "furthest since arrival": np.fmax.accumulate(level(since[:, 1:]) * meeting).clip(_NOISE, 0.03),
        "would cover": np.minimum(own[:, 0] - other[:, 1], own[:, 2] - other[:, 2]).clip(-0.5, 0.5),
        "would go in": (other[:, 0] - own[:, 1]).clip(-1, 1),
    }


def _shape(boxes: Floats) -> Floats:
    """The logarithms of width, length and height (T, 3), the height being the edge that is nearest to upright."""
    upright = np.abs(axes(boxes)[:, 1]).argmax(axis=1)
    order = np.argsort(np.where(np.arange(3) == upright[:, None], np.inf, boxes[:, SIZE]), axis=1)
    return np.log(np.take_along_axis(boxes[:, SIZE], order, axis=1))


def _since(flags: Flags, values: Floats) -> Floats:
    """The change in values (T, K) since the flag was last set; 0 until it first is."""
    return np.where(np.maximum.accumulate(flags)[:, None], values - values[latest(flags)], 0)
