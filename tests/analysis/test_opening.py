from dataclasses import replace

import numpy as np
import pytest

from cubelab.analysis.opening import opening_accuracy, opening_features
from cubelab.stimuli import UserError
from cubelab.stimuli.generator import ACTIONS, generate
from cubelab.stimuli.geometry import protrusion


@pytest.fixture(scope="module")
def study():
    rng = np.random.default_rng(2)
    actions = [action for action in ACTIONS for _ in range(31)]
    return [generate(action, rng).between(0, 0) for action in actions], actions


def without(scenario, gone):
    present = scenario.present.copy()
    present[:, gone] = False
    return replace(scenario, present=present)


def no_stack(scenario):
    bottoms = scenario.boxes[0, :, 1] - scenario.boxes[0, :, 8] / 2
    return without(scenario, [i for i in scenario.cubes if bottoms[i] > 0.01])


def nothing_hidden(scenario):
    boxes = scenario.boxes[0]
    return without(scenario, (protrusion(boxes[:, None], boxes) < 1e-6).sum(axis=1) > 1)


def hand_starts_higher(scenario):
    boxes = scenario.boxes.copy()
    boxes[:, scenario.hand, 1] += 0.25
    return replace(scenario, boxes=boxes)


def one_orange_cube(scenario):
    colours = scenario.colours.copy()
    colours[scenario.cubes[0]] = (250, 130, 0)
    return replace(scenario, colours=colours)


def test_a_generated_study_does_not_give_its_actions_away(study):
    assert opening_accuracy(*study) <= 0.16


@pytest.mark.parametrize("leak", [no_stack, nothing_hidden, hand_starts_higher, one_orange_cube])
def test_a_planted_leak_is_found(study, leak):
    scenarios = study[0][:60]
    planted = [leak(scenario) for scenario in scenarios[:30]] + scenarios[30:]
    assert opening_accuracy(planted, ["marked"] * 30 + ["plain"] * 30) > 0.85


def test_leaks_in_two_of_ten_actions_break_the_limit(study):
    leaks = {"take_down": no_stack, "uncover": nothing_hidden}
    planted = [leaks[a](s) if a in leaks else s for s, a in zip(*study, strict=True)]
    assert opening_accuracy(planted, study[1]) > 0.2


def test_takes_of_one_layout_share_a_fold(study):
    scenarios, actions = study[0][:20] * 4, ["a", "b"] * 40
    assert opening_accuracy(scenarios, actions, by_layout=False) > 0.95
    assert opening_accuracy(scenarios, actions) < 0.8


def test_features_ignore_order_and_where_the_table_stands(study):
    scenario = study[0][0]
    turned_round = replace(
        scenario,
        names=scenario.names[::-1],
        boxes=scenario.boxes[:, ::-1],
        present=scenario.present[:, ::-1],
        colours=scenario.colours[::-1],
    ).shifted(np.array([1.0, 0.75, -2.0]))
    assert opening_features(turned_round) == pytest.approx(opening_features(scenario))


@pytest.mark.parametrize("kept", [0, 1])
def test_a_bare_table_has_as_many_features_as_a_full_one(study, kept):
    scenario = study[0][0]
    features = opening_features(without(scenario, scenario.cubes[kept:]))
    assert features.shape == opening_features(scenario).shape
    assert np.isfinite(features).all()


@pytest.mark.parametrize(
    ("actions", "message"), [(["a"] * 6 + ["b"] * 4, "b has 4"), (["a"] * 10, "at most one action")]
)
def test_too_few_scenarios_are_refused(study, actions, message):
    with pytest.raises(UserError, match=message):
        opening_accuracy(study[0][:10], actions)
