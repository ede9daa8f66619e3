"""What the `early` predictor measures at each glance: relations and kinematics, from metres and seconds.

No measure depends on a heading or a place on the table, and none on a later glance. Each is (T,) and runs from 0 to 1,
or from -1, between a size that may be the tracker's noise and one past which more says nothing of the action. A
measure is 0 while it does not matter, since a learner would otherwise know single takes by their cubes' sizes.
"""

import numpy as np

from ...stimuli.geometry import CENTRE, ROTATION, SIZE, Flags, Floats, axes, bounds, gap
from .early_scene import Scene, ago, latest, level, step

Measures = dict[str, Floats | Flags]


def measure(scene: Scene) -> Measures:
    """Measures of a cube that is not in sight are NaN."""
    return _hand(scene) | _cube(scene) | _motion(scene) | _meeting(scene)


def _hand(scene: Scene) -> Measures:
    hand, cube, times = scene.hand, scene.cube, scene.times
    moved, apart = step(hand[:, CENTRE], times, 0.2), gap(hand, cube)
    grasped = np.maximum.accumulate(scene.holding)
    over, aside = hand[:, 1] - bounds(cube)[1][:, 1], level(hand[:, CENTRE] - cube[:, CENTRE])
    return {
        "holding": scene.holding,
        "released": grasped & ~scene.holding,
        "since grasp": _since(scene.holding & ~np.r_[False, scene.holding[:-1]], times[:, None])[:, 0].clip(0, 3) / 3,
        "hand gap": _scale(apart, 0.005, 0.2),
        "hand speed": _scale(level(moved), 0.003, 0.15),
        "hand rise": _scale(moved[:, 1], 0.002, 0.1),
        "hand over cube": 1 - _scale(aside, 0.02, 0.06),
        "hand beside cube": (over < 0.01) & (apart < 0.1),
        "reach for a stack": _stacked(scene) * (1 - _scale(aside, 0.02, 0.1)),
    }


def _cube(scene: Scene) -> Measures:
    lift = bounds(scene.cube)[0][:, 1] - bounds(scene.start)[0][:, 1]
    tilt = np.arccos(np.vecdot(axes(scene.cube)[:, 1], axes(scene.start)[:, 1]).clip(-1, 1))
    shift = level(scene.cube[:, CENTRE] - scene.start[:, CENTRE])
    highest = np.fmax.accumulate(lift * scene.holding)
    unlifted = highest < 0.008
    turn = 2 * np.arccos(np.abs(np.vecdot(scene.cube[:, ROTATION], scene.start[:, ROTATION])).clip(0, 1))
    turned = _scale((turn - tilt).clip(0), 0.25, 0.8)
    return {
        "stood on a cube": _stacked(scene) & np.maximum.accumulate(scene.holding),
        "grounded": scene.grounded | ~_chosen(scene),
        "lift": _scale(lift, 0.003, 0.3),
        "lifted": _scale(highest, 0.003, 0.02),
        "lowered": _scale(highest - lift, 0.01, 0.2),
        "shift": _scale(shift, 0.004, 0.3),
        "carried": _scale(np.fmax.accumulate(shift * scene.holding), 0.04, 0.15),
        "slide": _scale(shift, 0.003, 0.02) * unlifted,
        "tilt": _scale(tilt, 0.1, 1),
        "tip": _scale(tilt, 0.005, 0.05) * unlifted,
        "turned": turned,
        "bulk turned": turned * np.tanh(np.log(scene.cube[:, SIZE].prod(axis=1) / 1e-3)),
        "appeared": scene.appeared > 0,
        "vanished": scene.vanished > 0,
    }


def _motion(scene: Scene) -> Measures:
    """How the hand moves: to and fro, up and down, or round."""
    times = scene.times
    moved = step(scene.hand[:, CENTRE], times, 0.1) * (scene.holding | ~np.maximum.accumulate(scene.holding))[:, None]
    before = ago(moved, times, 0.1)
    strides = np.column_stack([level(moved), np.abs(moved[:, 1])])
    travel = np.cumsum(np.column_stack([moved, (strides - 0.002).clip(0)]), axis=0)
    measures: Measures = {
        "level jolt": _scale(level(moved - before), 0.005, 0.05),
        "upward jolt": _scale((moved - before)[:, 1], 0.004, 0.05),
        "turning back": _scale(np.maximum(-np.vecdot(moved, before), 0), 1e-5, 1e-3),
    }
    for seconds in (0.6, 2):
        way = step(travel, times, seconds)
        measures[f"to and fro in {seconds} s"] = _scale((way[:, 3] - level(way)).clip(0), 0.005, 0.1)
        measures[f"up and down in {seconds} s"] = _scale((way[:, 4] - np.abs(way[:, 1])).clip(0), 0.005, 0.1)
    swept = step(np.cumsum(np.cross(moved, before)[:, 1:2], axis=0), times, 1)[:, 0]
    return measures | {"circling": _scale(np.abs(swept), 5e-5, 1e-3)}


def _meeting(scene: Scene) -> Measures:
    """The cube against its partner: as it comes near, and since they met."""
    cube, partner, meeting, times = scene.cube, scene.partner, scene.meeting, scene.times
    own, other = _shape(cube), _shape(partner)
    clearance = bounds(cube)[0][:, 1] - bounds(partner)[1][:, 1]
    depth = np.where(meeting, -clearance, 0).clip(0)
    # A cube that the hand has brought to another, not one that stood on it or came out of it.
    arrives = meeting & np.r_[False, (scene.holding & ~meeting)[:-1] & (np.diff(scene.appeared) == 0)]
    since = _since(arrives, np.column_stack([times, cube[:, CENTRE]]))
    apart = level(cube[:, CENTRE] - partner[:, CENTRE])
    over = (1 - _scale(apart, 0.04, 0.12)) * scene.holding
    spare = np.minimum(own[:, 0] - other[:, 0], own[:, 1] - other[:, 1])
    askew = np.arccos(np.abs(axes(cube).swapaxes(1, 2) @ axes(partner)).max(axis=2).min(axis=1).clip(0, 1))
    square = 1 - _scale(askew, 0.06, 0.25)
    covers = _scale(np.minimum(spare, own[:, 2] - other[:, 2]).clip(0), 0.005, 0.03) * over
    enters = _scale((other[:, 0] - own[:, 1]).clip(0), 0.005, 0.03) * over
    return {
        "meeting": meeting & _chosen(scene),
        "arrived": np.maximum.accumulate(arrives),
        "arrived again": np.cumsum(arrives) > 1,
        "over partner": over,
        "clearance": _scale(clearance.clip(0), 0.004, 0.2) * over,
        "depth": _scale(depth, 0.002, 0.04),
        "deepest": _scale(np.maximum.accumulate(depth), 0.003, 0.04),
        "since arrival": since[:, 0].clip(0, 2) / 2,
        "rise since arrival": _scale(since[:, 2].clip(0), 0.002, 0.02),
        "sinking": _scale(step(depth[:, None], times, 0.3)[:, 0], 0.002, 0.03),
        "furthest since arrival": _scale(np.fmax.accumulate(level(since[:, 1:]) * meeting), 0.005, 0.03),
        "would cover": covers,
        "would go in": enters,
        "square to cover": square * covers,
        "square to go in": square * enters,
    }


def _chosen(scene: Scene) -> Flags:
    """Whether the hand has settled on its cube. One that hovers over a cube may yet go on to another."""
    return np.maximum.accumulate(scene.holding) | (gap(scene.hand, scene.cube) < 0.04)


def _stacked(scene: Scene) -> Flags:
    return _chosen(scene) & (bounds(scene.start)[0][:, 1] > 0.015)


def _shape(boxes: Floats) -> Floats:
    """Width, length and height (T, 3), the height being the edge that is nearest to upright."""
    upright = np.abs(axes(boxes)[:, 1]).argmax(axis=1)
    order = np.argsort(np.where(np.arange(3) == upright[:, None], np.inf, boxes[:, SIZE]), axis=1)
    return np.take_along_axis(boxes[:, SIZE], order, axis=1)


def _since(flags: Flags, values: Floats) -> Floats:
    """The change in values (T, K) since the flag was last set; 0 until it first is."""
    return np.where(np.maximum.accumulate(flags)[:, None], values - values[latest(flags)], 0)


def _scale(values: Floats, least: float, most: float) -> Floats:
    """On a logarithmic scale from 0 at `least` to 1 at `most`, with the sign kept."""
    return np.sign(values) * np.log(np.abs(values).clip(least, most) / least) / np.log(most / least)
