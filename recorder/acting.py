"""Two-cube mode: the controller is the red hand, and the cube that it holds moves with it."""

import math

import numpy as np

from ..stimuli.colours import HAND_COLOUR
from ..stimuli.generator.layout import TABLE
from ..stimuli.geometry import CENTRE, Floats, blend, gap, protrusion
from ..stimuli.poses import CONTROLLER_FROM_HAND, box_at
from ..stimuli.scenario import MOST_OBJECTS, Cubes
from ..stimuli.thresholds import Thresholds
from .clinging import CLEAR, Hold, onto, towards
from .dividing import pieces_of
from .settling import bottom, carries, hidden, moved, resting

HAND_SIZE = (0.06, 0.06, 0.06)

_TURN_SECONDS = 0.04


class Acting:
    """`boxes`, `colours` and `present` grow by two at each division."""

    def __init__(self, scene: Cubes, cling: float, thresholds: Thresholds) -> None:
        self.boxes, self.colours = scene.boxes.copy(), scene.colours.copy()
        self.present = np.ones(len(self.boxes), dtype=bool)
        self.hand: Floats | None = None
        self.held: int | None = None
        self._cling, self._thresholds = cling, thresholds
        self._hold: Hold | None = None
        self._squeezed = False
        self._controller, self._time = np.eye(4), 0.0
        self._offset = np.zeros(3)  # from where the controller puts the hand to where it is shown
        self._against: int | None = None
        self._falls: dict[int, tuple[float, float, Floats, Floats]] = {}
        self._contacts: set[tuple[int, int]] = set()

    def cubes(self) -> Cubes:
        boxes, colours = self.boxes[self.present], self.colours[self.present]
        if self.hand is None:
            return Cubes(boxes, colours)
        return Cubes(np.vstack([boxes, self.hand]), np.vstack([colours, HAND_COLOUR]).astype(np.uint8))

    @property
    def near_a_cube(self) -> bool:
        return self.held is not None or self._nearest(max(self._cling, CLEAR)) is not None

    @property
    def falling(self) -> bool:
        return bool(self._falls)

    def follow(self, controller: Floats, time: float) -> bool:
        """Move on to that time, and say whether a new contact has been made."""
        seconds, self._time, self._controller = min(max(time - self._time, 0.0), 0.1), time, controller
        for index, (start, length, released, rests) in list(self._falls.items()):
            share = (time - start) / length
            self.boxes[index] = rests if share >= 1 else blend(released, rests, share * share)
            if share >= 1:
                del self._falls[index]
        free = box_at(controller @ CONTROLLER_FROM_HAND, HAND_SIZE)
        if self._hold and self.held is not None:
            self.boxes[self.held], hand = self._hold.follow(controller, self._others(self.held), seconds)
        else:
            hand = self._free_hand(free, seconds)
        self.hand = moved(hand, (0, max(CLEAR - float(bottom(hand)), 0), 0))
        self._offset = self.hand[CENTRE] - free[CENTRE]
        if self._squeezed and self.held is None and self._against is not None:
            self._take_hold(self._thresholds.release)
        return self._feel()

    def squeeze(self, down: bool) -> str:
        """Take hold, now or at the next touch, or let go. Gives the reason if a cube cannot be taken."""
        self._squeezed = down
        if down:
            return self._take_hold(max(self._cling, self._thresholds.release))
        self._let_go()
        return ""

    def _take_hold(self, within: float) -> str:
        if self.hand is None or (index := self._nearest(within)) is None:
            return ""
        if carries(self.boxes[index], self._others(index)):
            return "Another cube stands on this one. Take that off first."
        self._falls.pop(index, None)
        self.held = self._against = index
        self._hold = Hold(self._controller, self.boxes[index], self.hand, self._cling)
        return ""

    def _let_go(self) -> None:
        if self.held is not None:
            cube = self.boxes[self.held].copy()
            rests = resting(cube, self._others(self.held))
            length = 0.12 + math.sqrt(np.linalg.norm(rests[CENTRE] - cube[CENTRE]) / 3)
            self._falls[self.held] = (self._time, length, cube, rests)
        self.held = self._hold = None

    def divide(self) -> str:
        """Divide the cube that the held one is deepest in. Gives the reason if it cannot."""
        if self.held is None:
            return "To divide a cube, hold another one against it."
        gaps = np.where(self._seen(), gap(self.boxes[self.held], self.boxes), np.inf)
        gaps[self.held] = np.inf
        if gaps[index := int(gaps.argmin())] > self._thresholds.release:
            return "The cube that you hold touches nothing to divide."
        target, others = self.boxes[index], self._others(index, self.held)
        if carries(target, others) or (protrusion(others, target) < self._thresholds.enclosed).any():
            return "This cube carries or hides another, so it cannot be divided."
        if (pieces := pieces_of(target, self.boxes[self.held])) is None or len(self.boxes) + 4 > MOST_OBJECTS:
            return "This cube cannot be divided any further."
        self.present[index] = False
        self.boxes, self.present = np.vstack([self.boxes, pieces]), np.append(self.present, [True, True])
        self.colours = np.vstack([self.colours, self.colours[[index, index]]])
        return ""

    def _free_hand(self, free: Floats, seconds: float) -> Floats:
        """Once the hand has touched a cube, it keeps to it until the controller is well away."""
        gaps = np.where(self.present, gap(free, self.boxes), np.inf)
        if self._against is not None and gaps[self._against] > self._cling:
            self._against = None
        if self._against is None and gaps.min(initial=np.inf) <= self._thresholds.touch:
            self._against = int(np.where(self._seen(), gaps, np.inf).argmin())
        hand = free.copy()
        if self.hand is not None:
            hand = blend(self.hand, free, 1 - math.exp(-seconds / _TURN_SECONDS))
            hand[CENTRE] = free[CENTRE]
        wanted = np.zeros(3) if self._against is None else onto(hand, self.boxes[self._against])
        return moved(hand, towards(self._offset, wanted, seconds))

    def _feel(self) -> bool:
        assert self.hand is not None
        movers = [-1] if self.held is None else [-1, self.held]
        things = np.vstack([self.boxes, TABLE, self.hand])
        gaps = gap(things[movers][:, None], things[:-1])
        gaps[:, :-1][:, ~self.present] = np.inf
        contacts = {
            (mover, other)
            for mover, row in zip(movers, gaps, strict=True)
            for other in np.flatnonzero(row <= self._thresholds.release).tolist()
            if other != mover and (row[other] <= self._thresholds.touch or (mover, other) in self._contacts)
        }
        new, self._contacts = contacts - self._contacts, contacts
        return bool(new)

    def _nearest(self, within: float) -> int | None:
        if self.hand is None or not len(self.boxes):
            return None
        gaps = np.where(self.present, gap(self.hand, self.boxes), np.inf)
        if gaps.min() > within:
            return None
        return int(np.where(self._seen(), gaps, np.inf).argmin())

    def _seen(self) -> np.ndarray:
        seen = self.present.copy()
        seen[seen] = ~hidden(self.boxes[seen])
        return seen

    def _others(self, *indices: int) -> Floats:
        there = self.present.copy()
        there[list(indices)] = False
        return self.boxes[there]
