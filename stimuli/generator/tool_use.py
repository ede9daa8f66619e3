"""The actions in which one cube works on another: chop, cut and stir."""

import numpy as np

from ..geometry import ROTATION, Floats, box
from .actor import QUARTER, Actor, nearest
from .grasps import HAND_MARGIN, UP
from .layout import FLAT, Layout, above, heading
from .motion import Pace
from .sight import EYES

_WIDEST_CUT = 0.025  # The gap between the pieces. The tool is always wider, and touches both.
_FIRM = 0.003  # How far a tool presses into a cube that it rests on.
_LEAST_CIRCLE = 0.014


def chop(actor: Actor) -> None:
    rng = actor.rng
    depth, along = _set_tool_on_target(actor)
    motion, top = actor.motion, actor.motion["foot"]
    rise, fall = rng.uniform(0.45, 0.7), rng.uniform(0.22, 0.34)
    height, level = rng.uniform(0.045, 0.11), motion["turn"]
    cocked = level + rng.normal(0, 0.06, 3)
    strokes = max(3, round(actor.duration * rng.uniform(0.18, 0.3) / (rise + fall)))
    for stroke in range(1, strokes + 1):
        raised = top + UP * height * rng.uniform(0.85, 1.2) + rng.normal(0, 0.003, 3)
        motion.move(rise * rng.uniform(0.85, 1.15), 0, Pace.STROKE, foot=raised, turn=cocked, sway=0.7)
        struck = top - UP * depth * stroke / strokes + along * rng.uniform(-0.1, 0.1)
        motion.move(fall * rng.uniform(0.9, 1.1), 0.1, Pace.STROKE, foot=struck, turn=level, sway=0.2)
        motion.pause(rng.uniform(0.04, 0.15), Pace.STROKE)
    motion.mark("divide")
    _put_tool_away(actor)


def cut(actor: Actor) -> None:
    depth, along = _set_tool_on_target(actor)
    seconds = actor.duration * actor.rng.uniform(0.22, 0.36)
    if actor.rng.random() < 0.65:
        _saw(actor, depth, along, seconds)
    else:
        _press(actor, depth, along, seconds)
    actor.motion.mark("divide")
    _put_tool_away(actor)


def stir(actor: Actor) -> None:
    layout, rng = actor.layout, actor.rng

    def room(tool: int, target: int) -> float:
        return layout.sizes[target, FLAT].min() / 2 - layout.radii[tool] - 0.004

    tool, target = actor.pick([(a, b) for a in layout.free for b in layout.free if room(a, b) > _LEAST_CIRCLE])
    depth = _deepest(actor, tool, target) * rng.uniform(0.75, 1)
    actor.take(tool, sunk=depth)
    actor.bring_to(target, layout.places[target], actor.sometimes(actor.square_with(target)))
    actor.land(layout.tops[target] - depth, sway=0.3)
    motion, radius = actor.motion, room(tool, target) * rng.uniform(0.8, 1)
    half_turn, sense = rng.uniform(0.4, 0.75), rng.choice([-np.pi, np.pi])
    motion.move(rng.uniform(0.15, 0.4), angle=rng.uniform(0, 2 * np.pi))
    for _ in range(round(actor.duration * rng.uniform(0.26, 0.4) / half_turn)):
        # Steps that overlap by half add up to an almost even pace.
        angle = motion["angle"] + sense * rng.uniform(0.9, 1.1)
        motion.move(2 * half_turn, 0.5, Pace.STROKE, angle=angle, radius=radius * rng.uniform(0.8, 1))
    motion.move(2 * half_turn, 0.5, Pace.STROKE, angle=motion["angle"] + sense / 2, radius=0)
    _put_tool_away(actor)


def _saw(actor: Actor, depth: float, along: Floats, seconds: float) -> None:
    rng, top = actor.rng, actor.motion["foot"]
    stroke, reach = rng.uniform(0.4, 0.75), rng.uniform(0.5, 0.85)
    strokes = max(4, round(seconds / (0.85 * stroke)))
    for i in range(1, strokes + 1):
        extent = (-1) ** i * reach * rng.uniform(0.8, 1) * (0.3 if i == strokes else 1)
        foot = top + along * extent - UP * depth * i / strokes
        actor.motion.move(stroke * rng.uniform(0.9, 1.1), 0.15, Pace.STROKE, foot=foot)


def _press(actor: Actor, depth: float, along: Floats, seconds: float) -> None:
    rng, top, level = actor.rng, actor.motion["foot"], actor.motion["turn"]
    pushes = int(rng.integers(2, 5))
    for i in range(1, pushes + 1):
        foot = top + along * rng.uniform(-0.12, 0.12) - UP * depth * i / pushes
        turn = level + rng.normal(0, 0.02, 3) * (i < pushes)
        actor.motion.move(0.8 * seconds / pushes, rng.uniform(0, 0.3), Pace.BRISK, foot=foot, turn=turn)


def _set_tool_on_target(actor: Actor) -> tuple[float, Floats]:
    """Lay a tool across a target, and plan the pieces.

    Returns how much deeper the tool is to sink, and how far it can slide along the cut either way.
    """
    layout, rng, sizes = actor.layout, actor.rng, actor.layout.sizes
    cuts = [(target, edge) for target in layout.free for edge in FLAT if _cut_shows(layout, target, edge)]
    tool, target, edge = actor.pick([(tool, *cut) for tool in layout.free for cut in cuts if tool != cut[0]])
    depth = _deepest(actor, tool, target) * rng.uniform(0.8, 1)

    course = layout.yaws[target] + QUARTER * (edge == 2)
    across, length = heading(course + QUARTER), sizes[target, edge]
    share = rng.uniform(0.42, 0.58)
    kerf = min(_WIDEST_CUT, 0.27 * length, sizes[tool, FLAT].min() - 0.012)
    lengths = np.array([share, 1 - share]) * length - kerf / 2
    piece_sizes = np.tile(sizes[target], (2, 1))
    piece_sizes[:, edge] = lengths
    places = layout.places[target] + np.outer((length - lengths) / 2 * (-1, 1), across)
    actor.pieces = box(above(places, layout.boxes[target, 1]), piece_sizes, layout.boxes[target, ROTATION])

    actor.take(tool, sunk=depth)
    yaw = nearest(layout.yaws[tool], course + QUARTER * (sizes[tool, 0] > sizes[tool, 2]), np.pi)
    actor.bring_to(target, layout.places[target] + across * length * (share - 0.5), actor.sometimes(yaw))
    actor.land(layout.tops[target] - _FIRM, sway=0.2)
    actor.rest()
    slide = min(0.05, max(sizes[target, 2 - edge], sizes[tool, FLAT].max()) / 2)
    return depth - _FIRM, above(heading(course) * slide, 0)


def _cut_shows(layout: Layout, target: int, edge: int) -> bool:
    """Whether that edge is long enough to divide, and the participant could look into the gap."""
    view = layout.places[target] - EYES[FLAT]
    direction = heading(layout.yaws[target] + QUARTER * (edge == 0))
    return bool(layout.sizes[target, edge] > 0.05 and abs(direction @ view) < 0.75 * np.linalg.norm(view))


def _deepest(actor: Actor, tool: int, target: int) -> float:
    """How far a tool can sink and still be seen, with the hand clear and the table untouched."""
    heights = actor.layout.sizes[[tool, target], 1]
    return float(min(0.65 * heights[0], heights.min() - HAND_MARGIN))


def _put_tool_away(actor: Actor) -> None:
    assert actor.partner is not None
    actor.rest()
    actor.lift_off(actor.partner)
    home = actor.layout.places[actor.cube] + actor.rng.normal(0, 0.01, 2)
    actor.put_down(home if actor.rng.random() < 0.5 else None)
