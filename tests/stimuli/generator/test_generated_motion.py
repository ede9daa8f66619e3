import numpy as np
import pytest

from cubelab.stimuli.generator import ACTIONS
from cubelab.stimuli.generator.durations import draw_duration
from cubelab.stimuli.generator.motion import Motion, Pace

PAPER = {
    "chop": (17.86, 3.56, 13, 27),
    "cut": (19.50, 3.13, 13, 25),
    "hide": (13.43, 2.40, 9, 20),
    "uncover": (12.66, 3.20, 9, 21),
    "put_on_top": (10.90, 2.006, 8, 16),
    "take_down": (10.60, 3.04, 6, 18),
    "lay": (11.23, 1.79, 8, 15),
    "push": (12.56, 1.73, 9, 17),
    "shake": (12.10, 2.05, 9, 17),
    "stir": (20.23, 4.67, 14, 31),
}


@pytest.mark.parametrize("action", ACTIONS)
def test_durations_have_the_papers_mean_sd_and_range(action):
    rng = np.random.default_rng(0)
    drawn = np.array([draw_duration(action, rng) for _ in range(5000)])
    mean, sd, shortest, longest = PAPER[action]
    assert (drawn.mean(), drawn.std()) == pytest.approx((mean, sd), abs=0.15)
    assert shortest <= drawn.min() < shortest + 0.5
    assert longest - 0.5 < drawn.max() <= longest


def test_a_step_has_the_minimum_jerk_peak_speed_and_its_bow():
    motion = Motion(place=(0, 0))
    motion.move(2.0, bow=(0, 0.1), place=(1, 0))
    times = np.linspace(0, 2, 2001)
    place = motion.play(times).channels["place"]
    assert np.gradient(place[:, 0], times).max() == pytest.approx(15 / 8 / 2, rel=0.01)
    assert place[[0, 1000, -1]] == pytest.approx(np.array([(0, 0), (0.5, 0.1), (1, 0)]), abs=0.002)


def test_a_long_take_slows_the_action_but_not_the_reach():
    motion = Motion(x=0)
    motion.move(1.0, pace=Pace.REACH, x=1)
    motion.mark("reached")
    motion.move(1.0, x=2)
    motion.mark("done")
    assert motion.play(np.linspace(0, 4, 401)).marks == pytest.approx({"reached": 100, "done": 400}, abs=1)
