"""Single-cube mode: one cube at a time is made, moved, turned, resized, recoloured, copied or deleted."""

import numpy as np

from ..stimuli.colours import CUBE_COLOURS
from ..stimuli.generator.layout import FLAT, WORK_AREA, deal_layout
from ..stimuli.geometry import CENTRE, SIZE, Floats, axes, box, gap
from ..stimuli.poses import CONTROLLER_FROM_HAND, box_at, inverse, pose_of
from ..stimuli.scenario import Cubes
from .settling import all_resting, bottom, hidden, moved, resting

MOST_CUBES = 56  # leaves room in a scenario for the hand, the ground and some pieces
NO_CUBES = Cubes(np.empty((0, 10)), np.empty((0, 3), dtype=np.uint8))

_NEW_SIZE = (0.08, 0.08, 0.08)
_EDGES = (0.02, 0.4)
_WITHIN_REACH = 0.02
_TIP_SIZE = (0.012, 0.012, 0.012)


class Building:
    """`scene` is replaced and never changed in place, so the history is a list of scenes."""

    def __init__(self, scene: Cubes, rng: np.random.Generator) -> None:
        self.scene, self._rng = scene, rng
        self.chosen: int | None = None
        self.busy = ""  # the button that is being held
        self._history: list[Cubes] = []
        self._controller = self._grip = np.eye(4)
        self._before = np.zeros(10)
        self._visible: tuple[Cubes, Floats] | None = None

    @property
    def tip(self) -> Floats:
        return box_at(self._controller @ CONTROLLER_FROM_HAND, _TIP_SIZE)

    @property
    def among_the_cubes(self) -> bool:
        """Low over the work area, where the trigger makes a cube even if a level wand points at the board."""
        tip = self.tip
        return bool(tip[1] < 0.35 and (np.abs(tip[FLAT]) < WORK_AREA).all())

    def follow(self, controller: Floats) -> None:
        self._controller = controller
        if self.chosen is not None and self.busy == "trigger":
            cube = box_at(controller @ self._grip, self._before[SIZE])
            self._put(moved(cube, (0, max(-float(bottom(cube)), 0), 0)))
        elif self.chosen is not None and self.busy == "grip":
            self._put(self._resized())
        else:
            self.chosen = self._touched()

    def take_hold(self) -> str:
        """Hold the chosen cube, or a new one where there is none. Gives the reason if that cannot be."""
        if self.chosen is None:
            if refusal := self._add(box(self.tip[CENTRE], _NEW_SIZE), self._unused_colour()):
                return refusal
        else:
            self._remember()
        assert self.chosen is not None
        self.busy, self._before = "trigger", self.scene.boxes[self.chosen]
        self._grip = inverse(self._controller) @ pose_of(self._before)
        return ""

    def begin_resizing(self) -> None:
        if self.chosen is not None:
            self._remember()
            self.busy, self._before, self._grip = "grip", self.scene.boxes[self.chosen], pose_of(self.tip)

    def let_go(self) -> None:
        if self.busy and self.chosen is not None:
            # What stood on the cube comes down without it, or, after a resizing, onto it again.
            cube, others = self.scene.boxes[self.chosen], np.delete(self.scene.boxes, self.chosen, axis=0)
            if self.busy == "trigger":
                cube = resting(cube, others := all_resting(others), hides_from_above=True)
            else:
                cube = resting(cube, others[bottom(others) < bottom(cube) + 0.01])
            self.scene = self.scene._replace(boxes=all_resting(np.insert(others, self.chosen, cube, axis=0)))
        self.busy = ""

    def recolour(self) -> None:
        if self.chosen is not None:
            self._remember()
            colours = self.scene.colours.copy()
            now = (colours[self.chosen] == CUBE_COLOURS).all(axis=1).argmax()
            colours[self.chosen] = CUBE_COLOURS[(now + 1) % len(CUBE_COLOURS)]
            self.scene = self.scene._replace(colours=colours)

    def copy(self) -> str:
        """Put a copy beside the chosen cube, towards the middle of the table."""
        if self.chosen is None:
            return ""
        cube = self.scene.boxes[self.chosen]
        aside = -np.copysign(np.linalg.norm(cube[SIZE]) + 0.02, cube[0])
        return self._add(resting(moved(cube, (aside, 0, 0)), self.scene.boxes), self.scene.colours[self.chosen])

    def delete(self) -> None:
        if self.chosen is not None:
            rest = np.arange(len(self.scene.boxes)) != self.chosen
            self.replace(Cubes(all_resting(self.scene.boxes[rest]), self.scene.colours[rest]))

    def deal(self) -> None:
        layout = deal_layout(self._rng)
        self.replace(Cubes(layout.boxes, layout.colours))

    def replace(self, scene: Cubes) -> None:
        self._remember()
        self.scene, self.chosen = scene, None

    def undo(self) -> None:
        if self._history:
            self.scene, self.chosen = self._history.pop(), None

    def _remember(self) -> None:
        self._history.append(self.scene)

    def _add(self, cube: Floats, colour: np.ndarray) -> str:
        if len(self.scene.boxes) >= MOST_CUBES:
            return f"A scene holds at most {MOST_CUBES} cubes."
        self.replace(Cubes(np.vstack([self.scene.boxes, cube]), np.vstack([self.scene.colours, colour])))
        self.chosen = len(self.scene.boxes) - 1
        return ""

    def _put(self, cube: Floats) -> None:
        boxes = self.scene.boxes.copy()
        boxes[self.chosen] = cube
        self.scene = self.scene._replace(boxes=boxes)

    def _resized(self) -> Floats:
        """Pulling away from the centre grows the cube along each of its edges. Its underside stays."""
        cube, edges, start = self._before.copy(), axes(self._before), self._grip[:3, 3]
        outwards = np.where(edges.T @ (start - cube[CENTRE]) < 0, -1, 1)
        upright = np.abs(edges[1]).argmax()
        gain = 2.0 * outwards
        gain[upright] = np.sign(edges[1, upright])
        cube[SIZE] = np.clip(cube[SIZE] + gain * (edges.T @ (self.tip[CENTRE] - start)), *_EDGES)
        return moved(cube, (0, float(bottom(self._before) - bottom(cube)), 0))

    def _touched(self) -> int | None:
        if not len(self.scene.boxes):
            return None
        if self._visible is None or self._visible[0] is not self.scene:
            self._visible = (self.scene, np.where(hidden(self.scene.boxes), np.inf, 0.0))
        gaps = gap(self.tip, self.scene.boxes) + self._visible[1]
        return int(gaps.argmin()) if gaps.min() <= _WITHIN_REACH else None

    def _unused_colour(self) -> np.ndarray:
        uses = (CUBE_COLOURS[:, None] == self.scene.colours).all(axis=2).sum(axis=1)
        return CUBE_COLOURS[(uses + self._rng.random(len(uses))).argmin()]
