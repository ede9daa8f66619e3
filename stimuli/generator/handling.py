"""The actions that move a cube: hide, uncover, put on top, take down, lay, push and shake.

Each picks at random among all the cubes that would do, so that the cube says as little as it can.
"""

import numpy as np

from .actor import HOVER, QUARTER, Actor
from .grasps import SIDES, UP
from .layout import COVER_MARGIN, FLAT, above, heading
from .motion import Pace
from .room import highest_on_way, open_sides


def hide(actor: Actor) -> None:
    layout, rng, sizes = actor.layout, actor.rng, actor.layout.sizes

    def slack(cover: int, target: int) -> float:
        return (sizes[cover, FLAT].min() - sizes[target, FLAT].max()) / 2 - COVER_MARGIN

    cover, target = actor.pick(
        [
            (cover, target)
            for cover in layout.free
            for target in layout.free
            if slack(cover, target) >= 0 and sizes[cover, 1] >= sizes[target, 1] + COVER_MARGIN
        ]
    )
    actor.take(cover)
    place = layout.places[target] + rng.uniform(-0.5, 0.5, 2) * slack(cover, target)
    actor.bring_to(target, place, actor.square_with(target))
    if rng.random() < 0.5:
        actor.land(layout.tops[target] * rng.uniform(0.6, 0.95), sway=0.3)
    actor.land(0.0)


def uncover(actor: Actor) -> None:
    cover, hidden = actor.layout.hiding
    actor.take(cover)
    actor.lift_off(hidden)
    actor.put_down()


def put_on_top(actor: Actor) -> None:
    layout, rng = actor.layout, actor.rng
    widths = layout.sizes[:, FLAT]
    cube, base = actor.pick(
        [
            (cube, base)
            for cube in layout.free
            for base in (*layout.free, layout.stack[1], layout.hiding[0])
            if base != cube and widths[base].min() > max(0.045, 0.4 * widths[cube].max())
        ]
    )
    actor.take(cube)
    place = layout.places[base] + rng.uniform(-0.12, 0.12, 2) * widths[base].min()
    actor.bring_to(base, place, actor.sometimes(actor.square_with(base)))
    actor.land(layout.tops[base])


def take_down(actor: Actor) -> None:
    base, top = actor.layout.stack
    actor.take(top)
    actor.lift_off(base)
    actor.put_down()


def lay(actor: Actor) -> None:
    layout, rng, sizes = actor.layout, actor.rng, actor.layout.sizes
    ways: list[tuple[int, int]] = []
    for cube in layout.free:
        slender = sizes[cube, 1] > np.maximum(0.07, 1.5 * np.abs(SIDES) @ sizes[cube])
        if slender.any():
            sides = np.flatnonzero(slender & open_sides(layout, cube, sizes[cube, 1] + 0.03))
            ways += [(cube, side) for side in sides.tolist()]
    cube, side = actor.pick(ways)
    front = SIDES[side]
    actor.take(cube, np.delete(SIDES, side, axis=0), falls_on=front)
    upright = actor.motion["turn"]
    tip = np.array([rng.normal(0, 0.08), front[2] * QUARTER, -front[0] * QUARTER])
    for share in _shares(rng.integers(1, 4), rng):
        turn = upright + tip * share
        left = np.linalg.norm(turn - actor.motion["turn"]) / QUARTER
        actor.motion.move(1.0 + 1.8 * float(left), rng.uniform(0.1, 0.5), turn=turn)


def push(actor: Actor) -> None:
    layout, rng = actor.layout, actor.rng
    lanes = []
    for cube in layout.free:
        for length in (rng.uniform(0.2, 0.36), rng.uniform(0.12, 0.2)):
            lanes += [(cube, side, length) for side in np.flatnonzero(open_sides(layout, cube, length)).tolist()]
    # A long push across the view shows best, and lets the hand be seen behind the cube.
    across = [abs(np.sin(layout.yaws[cube] + side * QUARTER)) for cube, side, _ in lanes]
    merit = np.add(across, [3 * length for _, _, length in lanes]) + rng.normal(0, 0.2, len(lanes))
    cube, side, length = lanes[int(merit.argmax())]
    actor.take(cube, -SIDES[[side]])
    motion = actor.motion
    start, yaw = motion["foot"], float(layout.yaws[cube])
    course = yaw + side * QUARTER + rng.normal(0, 0.05)
    for share in _shares(rng.integers(1, 4), rng):
        foot = start + above(heading(course) * length * share, 0)
        way = foot - motion["foot"]
        bow = np.cross(way, UP) * rng.uniform(-0.05, 0.05)
        turn = (yaw + rng.normal(0, 0.08), 0, 0)
        motion.move(2 * actor.person.seconds(way), rng.uniform(0.1, 0.5), bow=bow, foot=foot, turn=turn)


def shake(actor: Actor) -> None:
    layout, rng = actor.layout, actor.rng
    cube = actor.pick(layout.free)
    actor.take(cube)
    motion, home = actor.motion, layout.places[cube]
    slope = rng.choice([0, rng.uniform(0, QUARTER), QUARTER]) + rng.normal(0, 0.1)
    swing = above(heading(rng.uniform(0, 2 * np.pi)) * np.cos(slope), np.sin(slope)) * rng.uniform(0.025, 0.055)
    rock, upright = rng.uniform(-0.1, 0.1, 3), motion["turn"]
    place = home + rng.normal(0, 0.02, 2)
    highest = highest_on_way(layout, cube, place - swing[FLAT], place + swing[FLAT])
    middle = above(place, highest + HOVER + abs(swing[1]) + rng.uniform(0.02, 0.08))
    actor.go(middle)
    stroke = rng.uniform(0.24, 0.36)
    for i in range(round(actor.duration * rng.uniform(0.18, 0.3) / (0.75 * stroke))):
        extent = (-1) ** i * rng.uniform(0.75, 1.1)
        foot = middle + swing * extent + rng.normal(0, 0.003, 3)
        motion.move(stroke * rng.uniform(0.9, 1.1), 0.25, Pace.STROKE, foot=foot, turn=upright + rock * extent)
    motion.move(1.5 * stroke, 0.25, Pace.STROKE, foot=middle, turn=(rng.normal(upright[0], 0.15), 0, 0))
    actor.go(above(home + rng.normal(0, 0.01, 2), HOVER), 0.3, sway=0.6)
    actor.land(0.0)


def _shares(count: int | np.integer, rng: np.random.Generator) -> list[float]:
    """How much of a movement is done after each of that many uneven stages."""
    done = np.cumsum(rng.uniform(1, 2.5, count))
    return (done / done[-1]).tolist()
