"""What holds for every model, and for the folds and the scores that judge them."""

from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from cubelab.analysis.esec import Chain, Thresholds, event_chain
from cubelab.analysis.predictors.evaluation import Evaluation, cross_validate
from cubelab.analysis.predictors.folds import folds
from cubelab.analysis.predictors.interface import Forecast
from cubelab.analysis.predictors.models import MODELS, make_model
from cubelab.analysis.predictors.tables import tabulate
from cubelab.analysis.predictors.takes import Take, fit_on, observe_take
from cubelab.stimuli.generator import generate
from cubelab.stimuli.geometry import CENTRE, SIZE
from cubelab.stimuli.scenario import hold_absent
from cubelab.stimuli.touches import find_touches

ACTIONS = ("uncover", "push", "shake")


@cache
def scene(action, number):
    return generate(action, np.random.default_rng([ACTIONS.index(action), number]))


def takes_of(model, numbers):
    return [observe_take(f"{a}{n}", a, scene(a, n), model.observe, Thresholds()) for a in ACTIONS for n in numbers]


@pytest.fixture(scope="module", params=MODELS)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def model(name):
    model = make_model(name, Thresholds())
    fit_on(model, takes_of(model, range(8)))
    if name == "qsr":
        model.margin = 2.0  # From so few takes, its own is often too wide for the decisions that these tests need.
    return model


def forecast(model, scenario):
    return model.forecast([model.observe(scenario, event_chain(scenario))])[0]


def accuracy(evaluation):
    return np.mean([answer.predicted == answer.action for answer in evaluation.answers()])


def test_new_takes_are_recognised(model):
    takes = takes_of(model, range(8, 12))
    forecasts = model.forecast([take.observed for take in takes])
    assert accuracy(Evaluation(takes, forecasts, "")) > 0.5
    assert accuracy(Evaluation(takes, [replace(each, decided=None) for each in forecasts], "")) >= 0.75
    for each in forecasts:
        assert each.beliefs.shape == (len(each.times), len(ACTIONS))
        np.testing.assert_allclose(each.beliefs.sum(axis=1), 1)


def test_cutting_a_scenario_off_after_the_decision_does_not_change_it(model):
    cut_short = 0
    for scenario in (scene(action, number) for action in ACTIONS for number in (8, 9)):
        whole = forecast(model, scenario)
        if whole.decided is None:
            continue
        time = whole.times[whole.decided]
        cut_short += time < scenario.duration - 1
        for end in (time, time + 0.37):
            start = forecast(model, scenario.between(0, end))
            assert (start.decided, start.predicted) == (whole.decided, whole.predicted)
            np.testing.assert_array_equal(start.times, whole.times[: len(start.times)])
            np.testing.assert_allclose(start.beliefs, whole.beliefs[: len(start.times)], atol=1e-4)
    assert cut_short >= 3


def test_moving_a_still_hidden_cube_changes_no_belief(model):
    scenario = scene("uncover", 8)
    seen = find_touches(scenario, Thresholds()).seen
    (cube,) = np.flatnonzero(~seen[:, 0] & seen[:, -1])
    emerges = seen[cube].argmax()
    boxes = scenario.boxes.copy()
    boxes[:emerges, cube, SIZE] /= 3
    reach = boxes[0, cube, SIZE].min() / 2
    boxes[:emerges, cube, CENTRE] += reach * np.sin(np.outer(scenario.times[:emerges], [2, 3, 5]))
    moved = replace(scenario, boxes=boxes)
    assert not find_touches(moved, Thresholds()).seen[cube, :emerges].any()

    first, second = forecast(model, scenario), forecast(model, moved)
    hidden = first.times.searchsorted(scenario.times[emerges])
    assert hidden >= 2
    np.testing.assert_array_equal(first.times[:hidden], second.times[:hidden])
    np.testing.assert_allclose(first.beliefs[:hidden], second.beliefs[:hidden], atol=1e-6)


def test_where_a_late_hand_will_appear_changes_no_belief_before_it_does(model):
    scenario, early = scene("push", 8), []
    present = scenario.present.copy()
    present[:60, scenario.hand] = False
    for rise in (0.0, 0.3):
        boxes = scenario.boxes.copy()
        boxes[60:, scenario.hand, 1] += rise
        found = forecast(model, replace(scenario, boxes=hold_absent(boxes, present), present=present))
        early.append(found.beliefs[found.times < scenario.times[60]])
    np.testing.assert_allclose(*early, atol=1e-6)


@pytest.mark.parametrize("action", ACTIONS)
def test_renaming_and_reordering_objects_changes_nothing(model, action):
    scenario = scene(action, 8)
    names = [name if name in ("hand", "ground") else f"stir {99 - i}" for i, name in enumerate(scenario.names)]
    arrays = {"boxes": scenario.boxes[:, ::-1], "present": scenario.present[:, ::-1], "colours": scenario.colours[::-1]}
    first, second = forecast(model, scenario), forecast(model, replace(scenario, names=tuple(names[::-1]), **arrays))
    assert first.decided == second.decided
    np.testing.assert_allclose(first.beliefs, second.beliefs, atol=1e-6)


def test_shuffled_labels_give_chance(name):
    """Chance is a third, and 18 of 30 would come by luck once in 400 times."""
    model = make_model(name, Thresholds())
    takes = takes_of(model, range(10))
    labels = np.random.default_rng(0).permutation([take.action for take in takes]).tolist()
    shuffled = [take._replace(action=label) for take, label in zip(takes, labels, strict=True)]
    evaluation = cross_validate(model, shuffled)
    assert accuracy(evaluation) < 0.6
    # A model that had learned the tested takes would know them by their ends, even if it decided at once.
    assert accuracy(replace(evaluation, forecasts=[replace(f, decided=None) for f in evaluation.forecasts])) < 0.5


def test_folds_spread_each_action_evenly_and_test_each_take_once():
    actions = np.repeat(["a", "b", "c"], [10, 5, 20])
    splits = folds(actions.tolist(), [""] * 35)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(35))
    assert [Counter(actions[test].tolist()) for _, test in splits] == [{"a": 2, "b": 1, "c": 4}] * 5


@pytest.mark.parametrize(("layouts", "count"), [("", 0), ("x", 0), ("xxx", 0), ("xxy", 2), ("xyzxyz", 3)])
def test_there_are_no_more_folds_than_layouts(layouts, count):
    assert len(folds(["a"] * len(layouts), list(layouts))) == count


def test_no_take_is_forecast_by_a_model_that_learned_its_layout():
    class Spy:
        def fit(self, observed, actions, layouts):
            self.layouts = set(layouts)

        def forecast(self, observed):
            return [(layout, self.layouts) for layout in observed]

    layouts = [str(layout) for layout in np.random.default_rng(0).integers(12, size=40)]
    takes = [Take("", "ab"[n % 2], layout, False, None, None, layout) for n, layout in enumerate(layouts)]
    results = cross_validate(Spy(), takes).forecasts
    assert [layout for layout, _ in results] == layouts
    assert not any(layout in learned for layout, learned in results)


def test_scores_worked_out_by_hand_in_which_a_wrong_fast_guess_earns_nothing():
    chain = Chain({}, np.array([0.0, 2, 4, 6]), np.zeros((4, 3, 10), np.uint8), 10.0)
    b_then_a = np.array([[0.4, 0.6], [0.9, 0.1], [0.9, 0.1], [0.9, 0.1]])
    takes = [Take(str(n), action, "", False, None, chain, None) for n, action in enumerate("aaab")]
    forecasts = [Forecast(("a", "b"), chain.times, b_then_a, decided) for decided in (1, 0, None, 2)]
    tables = tabulate(Evaluation(takes, forecasts, ""))

    assert [row[2:7] for row in tables.answers.rows[:3]] == [
        ("a", 2, 10, 2, 4),
        ("b", 0, 10, 1, 4),
        ("a", 10, 10, 4, 4),
    ]
    a, b, overall = (row[1:] for row in tables.summary.rows)
    assert a == pytest.approx((3, 200 / 3, 50 / 3, 80 / 3, 25, 40, 1))
    assert b == pytest.approx((1, 0, 0, 0, np.nan, np.nan, 0), nan_ok=True)
    assert overall == pytest.approx((4, 50, 12.5, 20, 25, 40, 1))
    assert tables.confusion.rows == [("a", 2, 1), ("b", 1, 0)]
    curve = {seen: tuple(accuracies) for seen, *accuracies in tables.curve.rows}
    assert [curve[seen] for seen in (15, 20, 25, 50, 100)] == [(25, 50), (75, 50), (75, 25), (75, 75), (75, 75)]
