"""The movements that actions are made of: reach, carry, put down and leave.

They are planned in the channels of a `Motion`:

    foot, turn, sway    the held cube: its pivot's position; its yaw, pitch and roll; how freely it sways
    radius, angle       a level circle that the cube runs around its foot
    away, wrist, free   the hand: its offset from the grasp; its turn against the cube; how freely it sways
"""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from scipy.spatial.transform import Rotation

from ..geometry import CENTRE, ROTATION, Floats, axes, box
from .grasps import SIDES, UP, Grasp, draw_grasp
from .layout import FLAT, Layout, above
from .motion import Motion, Pace
from .person import Person, off_table
from .room import free_place, highest_on_way
from .sight import blocks

HOVER = 0.035  # A cube comes straight down from this height, and goes straight up to it.
QUARTER = np.pi / 2

_FROM_THE_SIDE = 0.7  # How often a grasp from the side is tried; not all of them fit.

_Option = TypeVar("_Option")


class Actor:
    """One plan for one action.

    cube: the cube that the hand takes.
    partner: the other cube that this one may touch, between the marks `meet` and `part`.
    pieces: the two boxes that replace the partner at the mark `divide`.
    """

    cube: int
    grasp: Grasp
    pivot: Floats
    motion: Motion

    def __init__(self, layout: Layout, person: Person, duration: float, rng: np.random.Generator) -> None:
        self.layout, self.person, self.duration, self.rng = layout, person, duration, rng
        self.partner: int | None = None
        self.pieces: Floats | None = None

    def pick(self, options: Sequence[_Option]) -> _Option:
        return options[int(self.rng.integers(len(options)))]

    def take(self, cube: int, sides: Floats = SIDES, sunk: float = 0.0, falls_on: Floats | None = None) -> None:
        """Enter and take hold of a cube, from above or by one of those sides.

        `sunk` and `falls_on` are as in `draw_grasp`.
        """
        person, rng = self.person, self.rng
        size, start = self.layout.sizes[cube], self.layout.boxes[cube]
        frame = axes(start)
        # The side that faces the person is the likeliest.
        handy = sides @ frame.T @ (person.start - start[CENTRE]) + rng.normal(0, 0.3, len(sides))
        faces = sides[np.argsort(-handy)[:2]] if rng.random() < _FROM_THE_SIDE else []
        self.cube = cube
        for face in (*faces, UP):
            self.grasp = draw_grasp(size, person.size, face, rng, sunk, falls_on)
            if self.grasp.face[1] or not self._hides(start[CENTRE] + frame @ self.grasp.centre):
                break
        self.pivot = (-UP if falls_on is None else falls_on - UP) * size / 2
        hold, yaw = start[CENTRE] + frame @ self.grasp.centre, self.layout.yaws[cube]
        self.motion = Motion(
            foot=start[CENTRE] + frame @ self.pivot,
            turn=(yaw, 0, 0),
            sway=0,
            radius=0,
            angle=0,
            away=person.start - hold,
            wrist=person.start_turn - (yaw, 0, 0),
            free=1,
        )
        self.motion.pause(person.wait, Pace.FIXED)
        self.motion.move(person.seconds(person.entry - person.start), 0, Pace.FIXED, away=person.entry - hold)
        self._reach(hold, frame @ self.grasp.face)
        self.rest()

    def _hides(self, hold: Floats) -> bool:
        """Whether a hand there would hide the cube from the participant, or the cube the hand."""
        cube = self.layout.boxes[self.cube]
        pair = np.array([box(hold, np.full(3, self.person.size), cube[ROTATION]), cube])
        return bool(blocks(pair, pair[::-1, CENTRE]).diagonal().any())

    def _reach(self, hold: Floats, outward: Floats) -> None:
        rng, motion = self.rng, self.motion
        before = outward * rng.uniform(0.03, 0.045)
        over = before + UP * rng.uniform(0.05, 0.11)
        overlap = rng.uniform(0.35, 0.5)
        if rng.random() < 0.25:  # It makes for another cube first, and thinks again.
            other = self.pick([i for i in self.layout.free if i != self.cube])
            wrong = above(self.layout.places[other], rng.uniform(0.25, 0.3)) - hold
            self._move_hand(wrong + (motion["away"] - wrong) * rng.uniform(0.2, 0.5), overlap, Pace.REACH)
            overlap = rng.uniform(0, 0.3)
        wrist = nearest(motion["wrist"][0], self.grasp.twist, QUARTER)
        self._move_hand(over, overlap, Pace.REACH, wrist=(wrist, 0, 0))
        motion.move(self.person.seconds(over - before), 0.65, Pace.REACH, away=before, free=0.5)
        motion.mark("approach")
        motion.move(self.person.seconds(before), rng.uniform(0.3, 0.5), Pace.REACH, away=0, free=0)
        motion.mark("grasp")

    def rest(self) -> None:
        self.motion.pause(self.rng.uniform(0.15, 0.5))

    def go(self, foot: Floats, overlap: float = 0.0, sway: float = 1.0) -> None:
        """Move the cube in a straight line."""
        self.motion.move(self.person.seconds(foot - self.motion["foot"]), overlap, foot=foot, sway=sway)

    def go_to_height(self, height: float, overlap: float = 0.0, sway: float = 1.0) -> None:
        self.go(above(self.motion["foot"][FLAT], height), overlap, sway)

    def carry(self, place: Floats, height: float, yaw: float | None = None) -> None:
        """Take the cube over whatever is in the way, until it hovers over that place and height."""
        rng, motion = self.rng, self.motion
        start = motion["foot"]
        highest = max(highest_on_way(self.layout, self.cube, start[FLAT], place), height)
        level = max(highest + HOVER + rng.uniform(0.005, 0.05), start[1] + 0.02)
        turn = (motion["turn"][0] + rng.normal(0, 0.4) if yaw is None else yaw, 0, 0)
        self.go_to_height(level, 0.45)
        end, overlap = above(place, level), rng.uniform(0.45, 0.6)
        if rng.random() < (self.duration - 7) / 20:  # Slow takes hesitate on the way.
            short = end + (motion["foot"] - end) * rng.uniform(0.2, 0.6) + UP * rng.uniform(0, 0.03)
            way = short - motion["foot"]
            motion.move(self.person.seconds(way), overlap, bow=self._bow(way), foot=short)
            overlap = rng.uniform(0, 0.3)
        way = end - motion["foot"]
        motion.move(self.person.seconds(way), overlap, bow=self._bow(way), foot=end, turn=turn)
        self.go_to_height(height + HOVER, rng.uniform(0.45, 0.6), sway=0.6)

    def land(self, height: float, sway: float = 0.0) -> None:
        """Come straight down from hovering."""
        self.go_to_height(height, self.rng.uniform(0.2, 0.4), sway)

    def bring_to(self, partner: int, place: Floats, yaw: float | None = None) -> None:
        """Carry the cube until it hovers over a place on another."""
        self.partner = partner
        self.carry(place, self.layout.tops[partner], yaw)
        self.motion.mark("meet")

    def square_with(self, partner: int) -> float:
        """A yaw at which the cube's sides run along another's, lengthwise or crosswise."""
        yaws = self.layout.yaws
        return nearest(yaws[self.cube], yaws[partner] + QUARTER * int(self.rng.integers(2)), np.pi)

    def sometimes(self, yaw: float) -> float | None:
        """Where the turn is not needed, half of the takes do not trouble with it."""
        return yaw if self.rng.random() < 0.5 else None

    def lift_off(self, partner: int) -> None:
        """Go straight up until clear of another cube."""
        self.partner = partner
        self.go_to_height(self.layout.tops[partner] + HOVER, sway=0.5)
        self.motion.mark("part")

    def put_down(self, place: Floats | None = None) -> None:
        """Put the cube on the table: at that place, or at any that is free."""
        self.carry(free_place(self.layout, self.cube, self.rng) if place is None else place, 0.0)
        self.land(0.0)

    def leave(self) -> None:
        """Let go, and leave on about the side that the hand came from."""
        rng, motion, person = self.rng, self.motion, self.person
        self.rest()
        motion.mark("release")
        turn = Rotation.from_euler("YXZ", motion["turn"]).as_matrix()
        hold = motion["foot"] + turn @ (self.grasp.centre - self.pivot)
        back = turn @ self.grasp.face * rng.uniform(0.025, 0.04)
        motion.move(person.seconds(back), away=back, free=0.5)
        motion.mark("clear")
        up = back + UP * max(rng.uniform(0.18, 0.26) - hold[1], 0.04)
        motion.move(person.seconds(up - back), 0.5, away=up, free=1)
        end = off_table(person.side + rng.uniform(-0.6, 0.6), rng)
        self._move_hand(end - hold, 0.55, Pace.BRISK, wrist=motion["wrist"] + rng.normal(0, 0.25, 3))
        motion.pause(rng.uniform(0.1, 0.3), Pace.FIXED)

    def _move_hand(self, away: Floats, overlap: float, pace: Pace, **goals: Floats | tuple) -> None:
        way = away - self.motion["away"]
        self.motion.move(self.person.seconds(way), overlap, pace, self._bow(way), away=away, **goals)

    def _bow(self, way: Floats) -> Floats:
        """An arm swings: paths arch upwards and to one side."""
        across = np.array([way[2], 0, -way[0]])
        return across * self.rng.uniform(-0.12, 0.12) + UP * np.hypot(*way[FLAT]) * self.rng.uniform(0.03, 0.1)


def nearest(angle: float, wanted: float, period: float) -> float:
    """The angle nearest to `angle` that differs from `wanted` by whole periods."""
    return wanted + period * round((angle - wanted) / period)
