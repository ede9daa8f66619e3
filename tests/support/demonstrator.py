"""A scripted experimenter, who moves one controller with tracking noise and a drifting hand.

It works in table coordinates, and needs a stage with `clock`, `hold(pose)` and `button(name, down)`.
"""

import numpy as np
from standin.runtime import placed

from cubelab.stimuli.board import cell_centre

HAND_AHEAD = placed((0, 0, -0.075), pitch=np.pi / 4)  # the red hand, in the controller's frame
HOME = np.array([0.0, 0.36, 0.42])
HALF_HAND = 0.03

# Each cube's x, z and size. The order is that of building, and so of the names c1, c2 and so on.
CUBES = {
    "tool": (-0.3, 0.15, (0.04, 0.14, 0.04)),
    "target": (0.0, -0.1, (0.13, 0.11, 0.13)),
    "small": (0.33, 0.2, (0.045, 0.045, 0.045)),
    "cover": (0.33, -0.15, (0.13, 0.1, 0.13)),
    "base": (-0.35, -0.2, (0.08, 0.08, 0.08)),
    "top": (-0.35, -0.2, (0.06, 0.06, 0.06)),
}


class Demonstrator:
    def __init__(self, stage, seed=0, drift=0.015, noise=0.0005, names=14):
        self.stage, self.names, self.drift, self.noise = stage, names, drift, noise
        self.rng = np.random.default_rng(seed)
        self.place, self.roll = HOME.copy(), 0.0
        self.presses = 0
        self._phases, self._paces = self.rng.uniform(0, 7, 6), self.rng.uniform(0.8, 2.0, 6)
        self._steady = 1.0

    def _send(self):
        """The hand wanders by up to `drift` in all, and by up to 3 degrees about each axis."""
        wander = np.sin(self._phases + self._paces * self.stage.clock()) * self._steady
        drift = wander[:3] * self.drift / max(np.linalg.norm(wander[:3]), 1)
        place = self.place + drift + self.rng.normal(0, self.noise, 3)
        turn = np.radians(3) * wander[3:] * bool(self.drift) + self.rng.normal(0, 2 * self.noise, 3)
        self.stage.hold(placed(place, turn[0], turn[1], turn[2] + self.roll) @ np.linalg.inv(HAND_AHEAD))

    def follow(self, path, seconds):
        start = self.stage.clock()
        while True:
            share = min((self.stage.clock() - start) / seconds, 1.0)
            path(share)
            self._send()
            yield
            if share == 1:
                return

    def go(self, *target, seconds=None):
        start, target = self.place.copy(), np.array(target, dtype=float).reshape(3)

        def path(share):
            self.place = start + (target - start) * (10 * share**3 - 15 * share**4 + 6 * share**5)

        yield from self.follow(path, seconds or 0.3 + 1.2 * np.linalg.norm(target - start))

    def by(self, *offset, seconds=None):
        yield from self.go(self.place + offset, seconds=seconds)

    def wait(self, seconds):
        yield from self.by(0, 0, 0, seconds=seconds)

    def press(self, button, down=True):
        self.presses += down
        self.stage.button(button, down)
        yield from self.wait(0.08)

    def click(self, button):
        yield from self.press(button)
        yield from self.press(button, False)

    def pick(self, index, names=None):
        x, y, z = cell_centre(names or self.names, index) - (start := np.array([0.1, 0.45, 0.45]))
        for down in (None, None, True, True, False, False):
            self.stage.hold(placed(start, np.arctan2(-x, -z), np.arctan2(y, np.hypot(x, z))))
            if down is not None:
                self.stage.button("trigger", down)
            yield
        self.presses += 1
        yield from self.wait(0.05)

    def make(self, x, z, size, stack=0.0):
        """Make a cube in the air, drop it, and pull it to size by its top corner. One looks closely for that."""
        self._steady = 0.0
        yield from self.go(x, 0.3, z, seconds=0.1)
        yield from self.click("trigger")
        yield from self.go(x + 0.03, stack + 0.085, z + 0.03, seconds=0.1)
        yield from self.press("grip")
        yield from self.by(*(np.subtract(size, 0.08) * (0.5, 1, 0.5)), seconds=0.1)
        yield from self.wait(0.05)
        yield from self.press("grip", False)
        self._steady = 1.0

    def build(self):
        for name, (x, z, size) in CUBES.items():
            yield from self.make(x, z, size, 0.08 * (name == "top"))
        yield from self.go(HOME)

    def cover_the_small_cube(self):
        (x, z, size), small = CUBES["cover"], CUBES["small"]
        yield from self.go(x, size[1] - 0.02, z)
        yield from self.press("trigger")
        yield from self.go(small[0], 0.3, small[1])
        yield from self.press("trigger", False)
        yield from self.go(HOME)

    def take(self, action):
        """From the press that starts a take to the one that stops it."""
        yield from self.wait(0.1)
        yield from self.click("menu")
        yield from self.wait(1.2)
        yield from getattr(self, f"_{action}")()
        yield from self.wait(0.25)
        yield from self.press("trigger", False)
        yield from self.wait(0.15)
        yield from self.by(-0.09 * (action == "lay" and np.sign(self.roll)), 0.14, 0)
        self.roll = 0.0
        yield from self.go(HOME)
        yield from self.wait(1.2)
        yield from self.click("menu")

    def _grasp(self, name, stack=0.0, at=None):
        x, z, size = CUBES[at or name][:2] + CUBES[name][2:]
        yield from self.go(x, 0.34, z)
        yield from self.go(x, stack + size[1] + HALF_HAND, z)
        yield from self.wait(0.2)
        yield from self.press("trigger")
        yield from self.wait(0.2)
        self._held_at = self.place.copy()

    def _carry(self, x, z, height, lift=0.17):
        """To above that place, and down until the cube's underside is meant to be at that height."""
        level = self._held_at[1] - self._raised
        yield from self.go(self.place[0], level + lift, self.place[2])
        yield from self.go(x, level + lift, z)
        yield from self.go(x, level + height, z, seconds=0.7)

    _raised = 0.0

    def _tool_to_target(self, height):
        yield from self._grasp("tool")
        yield from self._carry(*CUBES["target"][:2], height)

    def _tool_back(self):
        yield from self._carry(*CUBES["tool"][:2], 0.0)

    def _chop(self):
        yield from self._tool_to_target(0.09)
        for depth in (0.02, 0.03):
            yield from self.by(0, 0.11, 0, seconds=0.35)
            yield from self.by(0, -0.11 - depth, 0, seconds=0.35)
        yield from self.click("grip")
        yield from self._tool_back()

    def _cut(self):
        yield from self._tool_to_target(0.1)
        for stroke in range(4):
            yield from self.by(0, -0.024, 0.03 * (-1) ** stroke, seconds=0.35)
        yield from self.click("grip")
        yield from self._tool_back()

    def _stir(self):
        yield from self._tool_to_target(0.05)
        middle = self.place.copy()

        def path(share):
            self.place = middle + 0.025 * np.array([np.sin(4 * np.pi * share), 0, 1 - np.cos(4 * np.pi * share)])

        yield from self.follow(path, 2.0)
        yield from self._tool_back()

    def _put_on_top(self):
        yield from self._tool_to_target(0.11)

    def _hide(self):
        yield from self._grasp("cover")
        yield from self._carry(*CUBES["small"][:2], 0.0)

    def _uncover(self):
        yield from self._grasp("cover", at="small")
        yield from self._carry(*CUBES["cover"][:2], 0.0)

    def _take_down(self):
        yield from self._grasp("top", 0.08)
        self._raised = 0.08
        yield from self._carry(-0.05, 0.2, 0.0, lift=0.22)
        self._raised = 0.0

    def _push(self):
        yield from self._grasp("small")
        yield from self.by(-0.3, 0, 0, seconds=1.6)

    def _shake(self):
        yield from self._grasp("small")
        yield from self.by(0, 0.2, 0)
        for stroke in range(6):
            yield from self.by(0.07 * (-1) ** stroke, 0, 0, seconds=0.2)
        yield from self._carry(*CUBES["small"][:2], 0.0)

    def _lay(self):
        yield from self._grasp("tool")
        edge = np.array([CUBES["tool"][0] + 0.02, 0, CUBES["tool"][1]])
        arm = self.place - edge

        def path(share):
            self.roll = -np.pi / 2 * (3 * share**2 - 2 * share**3)
            self.place = edge + placed((0, 0, 0), roll=self.roll)[:3, :3] @ arm

        yield from self.follow(path, 1.6)
