"""Generated gestures, and someone who plays the imitation game with them."""

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from cubelab.analysis.models.resonance.agent import Agent
from cubelab.analysis.models.resonance.movement import Movement
from cubelab.stimuli.board import cell_centre
from cubelab.stimuli.poses import aimed, pose

REST = np.array([0.2, -0.5, -0.3])
RAISED = (0, 0.3, 0)


def through(*points, seconds=0.5):
    """From the rest position to each offset in turn, stopping at every one."""
    knots = np.array([(0, 0, 0), *points], float)
    times = np.linspace(0, seconds * len(points), round(60 * seconds) * len(points) + 1)
    spline = CubicHermiteSpline(seconds * np.arange(len(knots)), knots, np.zeros_like(knots))
    return Movement(times, REST + spline(times)[:, None])


def along(curve, seconds=1.0):
    """A curve of a share from 0 to 1, travelled from rest to rest."""
    shares = np.linspace(0, 1, round(60 * seconds) + 1)
    x, y = curve(3 * shares**2 - 2 * shares**3)
    return Movement(seconds * shares, REST + np.column_stack([x, y, 0 * x])[:, None])


def then(first, second):
    positions = second.positions[1:] - second.positions[0] + first.positions[-1]
    return Movement(np.append(first.times, first.times[-1] + second.times[1:]), np.vstack([first.positions, positions]))


def again(movement, start=0.0, size=1.0, slower=1.0, seed=0):
    """Another performance, with tracking noise."""
    offsets = size * (movement.positions - movement.positions[0])
    noise = np.random.default_rng(seed).normal(0, 0.0002, offsets.shape)
    return Movement(start + slower * movement.times, movement.positions[0] + offsets + noise)


def both(right, left):
    return Movement(right.times, np.hstack([right.positions, left.at(right.times)]))


# The paper's four. As there, the circle begins like the first wave.
RING = along(lambda s: (0.12 * np.sin(2 * np.pi * s), 0.12 * np.cos(2 * np.pi * s) - 0.12), 2.0)
WAVE1 = through(RAISED, (0.15, 0.3, 0), (-0.05, 0.3, 0), (0.15, 0.3, 0), (-0.05, 0.3, 0))
WAVE2 = through((0.2, 0.15, -0.25), (0.0, 0.3, -0.25), (0.3, 0.1, -0.25), (0.0, 0.3, -0.25), (0.3, 0.1, -0.25))
SURFACE = through((-0.25, 0, -0.1), (0.25, 0, -0.1), seconds=1.0)
CIRCLE = then(through(RAISED), RING)
LESSONS = (("waving", WAVE1), ("waving", WAVE2), ("surface", SURFACE), ("circle", CIRCLE))


def taught(lessons=LESSONS, **tuning):
    agent = Agent()
    agent.tuning = agent.tuning._replace(**tuning)
    for name, movement in lessons:
        agent.learn(movement, name)
    return agent


class Player:
    """Works in table coordinates, on a stage with `clock`, `hold(pose)` and `button(name, down)`."""

    def __init__(self, stage):
        self.stage = stage

    def wait(self, seconds):
        end = self.stage.clock() + seconds
        while self.stage.clock() < end:
            yield

    def pick(self, index, count):
        self.stage.hold(aimed((0.2, 0.4, 1.0), cell_centre(count, index)))
        for down in (False, True, False):
            self.stage.button("trigger", down)
            yield from self.wait(0.04)

    def gesture(self, movement, release=True):
        self.stage.hold(pose(movement.positions[0, 0] + (0, 0.7, 1.25)))
        yield from self.wait(0.04)
        self.stage.button("trigger", True)
        start = self.stage.clock()
        while (time := self.stage.clock() - start) < movement.duration + 0.05:
            self.stage.hold(pose(movement.at(np.array([time]))[0, 0] + (0, 0.7, 1.25)))
            yield
        self.stage.button("trigger", not release)
        yield from self.wait(0.04)
