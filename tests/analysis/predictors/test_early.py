from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from esec_oracle import jittered, staged
from scipy.spatial.transform import Rotation

from cubelab.analysis.esec import Thresholds, event_chain
from cubelab.analysis.predictors.early import Early
from cubelab.analysis.predictors.early_features import measure
from cubelab.analysis.predictors.early_scene import follow, glances
from cubelab.stimuli.generator import ACTIONS, generate
from cubelab.stimuli.geometry import CENTRE, ROTATION


@cache
def scene(action, number=0):
    return generate(action, np.random.default_rng([ACTIONS.index(action), number]))


def observe(scenario):
    return Early(Thresholds()).observe(scenario, event_chain(scenario))


def fitted(scenarios, actions, layouts=None):
    model = Early(Thresholds())
    model.fit([observe(scenario) for scenario in scenarios], actions, layouts or [""] * len(actions))
    return model


def test_a_glance_is_the_first_frame_in_each_tenth_of_a_second():
    assert glances(np.array([0, 0.04, 0.09, 0.13, 0.17, 0.3, 0.72])).tolist() == [0, 3, 5, 6]


@pytest.mark.parametrize("action", ACTIONS)
@pytest.mark.parametrize("share", [0.2, 0.4, 0.7])
def test_no_measure_depends_on_a_later_frame(action, share):
    scenario = jittered(scene(action), np.random.default_rng(0), 27)
    part = observe(scenario.between(0, share * scenario.duration)).measures
    np.testing.assert_array_equal(part, observe(scenario).measures[: len(part)])


@pytest.mark.parametrize("action", ACTIONS)
def test_no_measure_depends_on_heading_or_place(action):
    scenario, turn = scene(action), Rotation.from_euler("y", 2.0)
    boxes = scenario.boxes.reshape(-1, 10).copy()
    boxes[:, CENTRE] = turn.apply(boxes[:, CENTRE]) + np.array([3, 0.8, -1])
    boxes[:, ROTATION] = (turn * Rotation.from_quat(boxes[:, ROTATION])).as_quat()
    moved = replace(scenario, boxes=boxes.reshape(scenario.boxes.shape))
    np.testing.assert_allclose(observe(moved).measures, observe(scenario).measures, atol=1e-4)


@pytest.mark.parametrize(
    ("name", "actions"),
    [
        ("stood on a cube", {"take_down"}),
        ("tilt", {"lay"}),
        ("appeared", {"uncover", "cut", "chop"}),
        ("vanished", {"hide", "cut", "chop"}),
        ("arrived", {"hide", "put_on_top", "stir", "cut", "chop"}),
        ("arrived again", {"chop"}),
    ],
)
def test_a_measure_marks_the_actions_that_it_describes(name, actions):
    assert {a for a in ACTIONS if np.nanmax(measure(follow(scene(a), Thresholds()))[name]) > 0.9} == actions


def test_ten_actions_are_told_early_from_a_few_takes_even_through_jitter():
    actions = [action for action in ACTIONS for _ in range(8)]
    model = fitted([scene(action, i % 8) for i, action in enumerate(actions)], actions)
    rng = np.random.default_rng(0)
    new = [(action, jittered(scene(action, number), rng, 30)) for action in ACTIONS for number in (8, 9)]
    forecasts = model.forecast([observe(scenario) for _, scenario in new])
    spared = [
        1 - forecast.times[forecast.decided] / scenario.duration
        for (action, scenario), forecast in zip(new, forecasts, strict=True)
        if forecast.decided is not None and forecast.predicted == action
    ]
    assert len(spared) >= 17
    assert np.mean(spared) > 0.45


def test_actions_without_any_cube_are_learned_and_the_same_way_each_time():
    def gesture(end, seconds):
        return staged(seconds, hand=(0.06, {0: (0, 0.4, 0), seconds: end}))

    ends = {"raise": (0, 0.9, 0), "sweep": (0.5, 0.4, 0)}
    scenarios = [gesture(end, seconds) for end in ends.values() for seconds in (2, 3)]
    new = [observe(gesture(end, 2.5)) for end in ends.values()]
    first, again = (fitted(scenarios, ["raise", "raise", "sweep", "sweep"]).forecast(new) for _ in range(2))
    assert [forecast.predicted for forecast in first] == list(ends)
    np.testing.assert_array_equal(first[0].beliefs, again[0].beliefs)


def test_with_no_take_to_hold_out_it_never_decides():
    model = fitted([scene("push"), scene("shake")], ["push", "shake"], ["one", "one"])
    (forecast,) = model.forecast([observe(scene("shake", 1))])
    assert (forecast.decided, forecast.predicted) == (None, "shake")
