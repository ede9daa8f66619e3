import numpy as np
import pandas as pd
import pytest
from crowds import typed

from cubelab.analysis import statistics as steps


def test_each_trial_is_left_out_for_one_reason():
    rows = [{}, {"correct": False}, {"timed_out": True}, {"repeat": True, "timed_out": True}]
    rows += [{"session": 2, "scenario": "s0"}, {"session": 2}, {"participant": "P3"}]
    trials = steps.mark_trials(typed(rows))
    table = steps.left_out(trials, {"of pilots": 7})
    assert dict(zip(table.reason, table.trials, strict=True)) == {
        "of pilots": 7,
        "timed out": 1,
        "shown again after an interruption": 1,
        "seen in an earlier session": 1,
        "of a session that stopped before half way": 1,
        "wrong answer": 1,
        "none": 2,
    }
    assert trials.power.notna().sum() == 2 and len(steps.counted(trials)) == 3


def test_thirty_trials_of_an_action_make_five_blocks_of_six():
    trials = steps.mark_trials(typed([{"action": "ab"[n % 2], "correct": n % 7 > 0} for n in range(60)]))
    own = trials[trials.action == "b"]
    assert list(own.occurrence) == list(range(1, 31)) and list(own.block) == sorted([1, 2, 3, 4, 5] * 6)


@pytest.mark.parametrize(("errors", "outlier"), [(5, False), (6, True)])
def test_an_outlier_is_three_standard_deviations_above_the_mean(errors, outlier):
    counts = [0, 1, 2] * 5 + [errors]
    assert (errors > np.mean(counts) + 3 * np.std(counts, ddof=1)) == outlier
    rows = [{"participant": f"P{p}", "correct": n >= wrong} for p, wrong in enumerate(counts) for n in range(20)]
    trials = steps.mark_trials(typed(rows))
    assert set(trials[trials.outlier].participant) == ({"P15"} if outlier else set())
    assert len(steps.counted(trials)) == 320 - 20 * outlier and len(steps.counted(trials, outliers=True)) == 320


def test_means_are_over_participants_and_confusions_over_trials():
    rows = [{"power": 10.0, "choice": "push"}] * 3 + [{"correct": False, "choice": "lay"}]
    trials = steps.mark_trials(typed(rows + [{"participant": "P2", "power": 30.0, "choice": "push"}] * 4))
    push = steps.by_action(trials).set_index("action").loc["push"]
    assert (push.accuracy, push.power, push.trials) == (87.5, 20, 8)
    assert steps.confusions(trials).set_index("choice").percent.to_dict() == {"lay": 12.5, "push": 87.5}


def test_learning_is_a_rank_correlation_without_those_who_stopped_early():
    rows = [{"power": power} for power in (10.0, 30.0, 20.0, 40.0, 50.0)] + [{"participant": "P2", "power": 99.0}] * 3
    tests = steps.learning_tests(steps.learning_curves(steps.mark_trials(typed(rows)))).set_index(["measure", "action"])
    assert tests.rho["power", "all actions"] == pytest.approx(1 - 6 * 2 / (5 * 24))
    assert "flat" in tests.note["errors", "push"]


def test_one_longer_version_of_the_study_takes_nobody_out_of_the_curves():
    rows = [{"participant": f"P{p}"} for p in range(3) for _ in range(10)]
    trials = steps.mark_trials(typed(rows + [{"participant": "late", "version": "2"}] * 25))
    assert set(trials.groupby("participant").block.max()) == {5}
    assert list(steps.learning_curves(steps.counted(trials)).query("action == 'push'").participants) == [4] * 10


def answers_of(rows):
    columns = ["scenario", "action", "predicted", "column"]
    return pd.DataFrame(rows, columns=columns).assign(columns=100, time=1.0, duration=4.0, decided=True)


def test_the_t_test_is_against_the_machines_correct_answers_to_the_scenarios_shown():
    powers = {"push": [40.0, 44.0, 48.0], "lay": [19.0, 22.0, 22.0], "cut": [1.0, 2.0, 3.0]}
    rows = [
        {"participant": f"P{p}", "action": action, "scenario": f"{action}{n}", "power": power}
        for action, own in powers.items()
        for p, power in enumerate(own)
        for n in range(2)
    ]
    answers = [("push0", "push", "push", 50), ("push1", "push", "lay", 1), ("example", "push", "push", 1)]
    answers += [("lay0", "lay", "lay", 80), ("cut0", "cut", "lay", 5)]
    table = steps.compare_with_machine(typed(rows), answers_of(answers)).set_index("action")
    push, t = table.loc["push"], -6 / (4 / 3**0.5)
    assert (push.machine, push.difference, push.t, push.d) == pytest.approx((50, -6, t, -1.5))
    assert push.p == pytest.approx(1 - abs(t) / (2 + t**2) ** 0.5), "the closed form for two degrees of freedom"
    assert push.p_holm == pytest.approx(2 * push.p) and "got no scenario of it right" in table.note["cut"]
    assert list(table.loc["all actions", ["people", "machine", "difference"]]) == pytest.approx([32.5, 35, -2.5])

    singled = pd.DataFrame({"action": ["push", "lay"], "informationally": ["indifferent", "different"]})
    points = steps.different_against_indifferent(typed(rows), answers_of(answers), singled).iloc[1]
    gaps = np.array([-10, -6, -2]) - [-1, 2, 2]
    assert (points.indifferent, points.different, points.d) == pytest.approx((-6, 1, gaps.mean() / gaps.std(ddof=1)))


def test_the_bootstrap_allows_for_both_participants_and_scenarios():
    rng = np.random.default_rng(0)
    people, scenarios = rng.normal(0, 4, 40), rng.normal(0, 6, 30)
    rows = [
        {"participant": f"P{p}", "scenario": f"s{s}", "power": 50 + a + b}
        for p, a in enumerate(people)
        for s, b in enumerate(scenarios)
    ]
    row = steps.compare_by_scenario(typed(rows), answers_of([(f"s{s}", "push", "push", 50) for s in range(30)])).iloc[0]
    assert row.difference == pytest.approx(people.mean() + scenarios.mean())
    assert (row.high - row.low) / 2 == pytest.approx(1.96 * (people.var() / 40 + scenarios.var() / 30) ** 0.5, rel=0.06)


def test_a_sign_holds_only_if_every_predictor_has_it():
    tests = pd.DataFrame({"predictor": list("xxxyyy"), "action": list("abcabc"), "difference": [1, 1, 1, 2, -2, None]})
    assert list(steps.who_is_ahead(tests).holds) == ["yes", "no", ""]
