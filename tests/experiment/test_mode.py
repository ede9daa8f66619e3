import random

import pytest
from driving import Driver

from cubelab.experiment.journal import line, read_journal
from cubelab.stimuli.frame import Command, Recentre, Shown
from cubelab.stimuli.poses import pose


@pytest.fixture
def test_phase():
    return Driver().reach_the_test()


def test_each_action_has_one_example_with_its_name_in_green():
    driver = Driver()
    assert driver.step().board.message.startswith("Welcome") and "the trigger" in driver.view.board.message
    driver.press()
    assert Recentre() in driver.effects
    driver.press()
    driver.press()
    for index in range(2):
        assert driver.begin_trial().board.marked == index
        assert driver.press(1.0).stimulus, "an example is watched to its end"
        assert driver.press(1.5).board.marked == index
        driver.press(aim=index)
    assert driver.view.board.names == ("Start the test", "See the examples again")
    assert driver.press(0.4, aim=1).board.names == ("Start the test", "See the examples again"), "a slip is no answer"
    driver.press(1.0, aim=0)
    assert driver.begin_trial().board.marked is None


def test_the_examples_can_be_seen_again():
    driver = Driver().reach_the_examples()
    for _ in range(2):
        driver.trial(2.5)
        driver.trial(2.5)
        driver.press(1.0, aim=1)
    assert [event["scenario"] for event in driver.events if event["event"] == "trial"] == ["push0", "lay0"] * 2


def test_the_press_takes_the_cubes_away_and_brings_the_pointer(test_phase):
    before = test_phase.begin_trial()
    assert len(before.cubes.boxes) == 3 and before.pointer is None
    after = test_phase.press(0.7)
    assert len(after.cubes.boxes) == 1 and after.pointer > 0 and after.board.hovered is None
    assert test_phase.step(aim=1).board.hovered == 1


def test_every_test_scenario_comes_once_in_the_planned_order(test_phase):
    for number in range(6):
        test_phase.trial(0.5 + number / 10, number % 2)
    rows = test_phase.rows
    assert [row["scenario"] for row in rows] == test_phase.plan.order
    assert sorted(test_phase.plan.order) == ["lay1", "lay2", "lay3", "push1", "push2", "push3"]
    assert [row["response_time"] for row in rows] == pytest.approx([0.5, 0.6, 0.7, 0.8, 0.9, 1.0])
    assert [row["correct"] for row in rows] == [row["scenario"][:-1] == row["choice"] for row in rows]
    assert "Thank you" in test_phase.view.board.message and not test_phase.mode.over
    test_phase.step(4.1)
    assert test_phase.mode.over and test_phase.events[-1]["finished"]


def test_one_press_never_counts_twice(test_phase):
    driver = test_phase
    driver.begin_trial()
    bounce = [driver.edge(driver.now + 0.49 + n * 0.002, down=n % 2 == 0) for n in range(3)]
    driver.step(0.5, aim=0, edges=tuple(bounce))
    driver.press(0.05, aim=0)
    driver.step(0.5, aim=0, edges=(driver.edge(driver.now + 0.5, down=False),))
    assert not driver.rows
    driver.press(aim=1)
    driver.press(0.05, aim=1)
    driver.begin_trial()
    assert [(row["response_time"], row["choice"]) for row in driver.rows] == [(0.49, "lay")]


def test_a_press_beside_the_names_chooses_nothing(test_phase):
    test_phase.begin_trial()
    test_phase.press()
    assert test_phase.press().pointer and not test_phase.rows


def test_the_name_that_was_lit_counts_though_the_press_jerks_the_hand(test_phase):
    test_phase.begin_trial()
    test_phase.press()
    test_phase.step(0.4, aim=0)
    test_phase.press(0.011, aim=1)
    assert test_phase.rows[0]["choice"] == "push"


@pytest.mark.parametrize(("response_time", "timed_out"), [(1.999, False), (2.001, True)])
def test_a_response_after_the_end_is_a_time_out(test_phase, response_time, timed_out):
    test_phase.trial(response_time)
    assert (test_phase.rows[0]["timed_out"], test_phase.rows[0]["response_time"]) == (timed_out, response_time)


def test_a_press_from_before_the_onset_is_no_response(test_phase):
    test_phase.begin_trial()
    assert test_phase.step(edges=(test_phase.edge(test_phase.now - 0.005),)).stimulus


def test_a_press_before_a_late_first_frame_spoils_the_trial(test_phase):
    test_phase.begin_trial()
    first, expected = test_phase.frame, test_phase.now
    test_phase.press(0.005)
    test_phase.step(shown=(Shown(first, expected + 0.011),))
    assert test_phase.rows[0]["interruption"] == "press_before_onset"


def test_the_next_trial_waits_until_the_last_is_on_disk(test_phase):
    test_phase.trial()
    assert not any(test_phase.step(1.0, saved=False).stimulus for _ in range(5))
    assert test_phase.step().stimulus


def test_a_participant_can_rest_between_trials(test_phase):
    test_phase.begin_trial()
    test_phase.press()
    assert "A rest follows" in test_phase.step(press="menu").board.message
    assert "You have done 1 of 6" in test_phase.press(aim=0).board.message
    assert not test_phase.step(600).stimulus
    test_phase.press()
    test_phase.trial()
    assert [row["choice_time"] for row in test_phase.rows] == [0.51, 0.5]


def test_rests_can_be_scheduled():
    driver, rested_after = Driver(order={"rest_every": 2}).reach_the_test(), []
    for number in range(1, 7):
        driver.trial()
        if driver.mode.state == "rest":
            rested_after.append(number)
            driver.press()
    assert rested_after == [2, 4]


def test_sparse_and_dense_stepping_give_the_same_rows():
    rows = []
    for period in (None, 1 / 90):
        driver = Driver().reach_the_test()
        for response_time in (0.4321, 1.2345, 2.5):
            driver.begin_trial()
            for moment, aim in ((driver.now + response_time, None), (driver.now + response_time + 0.77, 1)):
                while period and driver.now + period < moment:
                    driver.step(period, aim=aim)
                driver.step(period or moment - driver.now, aim=aim, edges=(driver.edge(moment),))
        same = ("trial", "scenario", "choice", "correct", "response_time", "choice_time", "timed_out", "seen")
        rows.append([[row[key] for key in same] for row in driver.rows])
    assert rows[0] == rows[1] and len(rows[0]) == 3


def test_an_interrupted_trial_comes_again_at_the_end_as_a_repeat(test_phase):
    test_phase.begin_trial()
    test_phase.step(0.6)
    assert len(test_phase.step(interruption="dashboard").cubes.boxes) == 1
    assert not test_phase.step(5.0).stimulus, "it goes on only when the participant is ready"
    test_phase.press()
    for _ in range(6):
        test_phase.trial()
    broken, *rows = test_phase.rows
    order = test_phase.plan.order
    assert (broken["status"], broken["seen"], broken["choice"]) == ("interrupted", 0.6, None)
    assert [(row["scenario"], row["repeat"]) for row in rows] == [*((s, False) for s in order[1:]), (order[0], True)]


def test_a_pause_after_the_press_keeps_the_response(test_phase):
    test_phase.begin_trial()
    test_phase.press(0.8)
    test_phase.step(interruption="controller")
    test_phase.press(3.0, aim=0)
    test_phase.press(aim=1)
    (row,) = test_phase.rows
    assert (row["response_time"], row["choice"], row["choice_paused"]) == (0.8, "lay", True)


def test_the_experimenter_can_take_back_the_last_trial(test_phase):
    test_phase.trial()
    test_phase.step(commands=(Command("redo"),) * 2)
    test_phase.press()
    for _ in range(6):
        test_phase.trial()
    order = test_phase.plan.order
    assert [(row["trial"], row["scenario"]) for row in test_phase.rows[1:]] == list(
        enumerate([*order[1:], order[0]], 1)
    )
    assert test_phase.rows[-1]["repeat"]


@pytest.mark.parametrize(("ending", "repeat"), [([{"event": "started"}], True), ([{"event": "stopped"}], False)])
def test_a_trial_that_a_crash_may_have_shown_is_marked_as_a_repeat(test_phase, ending, repeat):
    test_phase.trial()
    test_phase.step()
    resumed = Driver([*test_phase.events, *ending])
    resumed.press()
    resumed.press()
    resumed.trial()
    assert [(row["scenario"], row["repeat"]) for row in resumed.rows] == list(
        zip(resumed.plan.order, [False, repeat], strict=False)
    )


def test_redo_never_reaches_past_the_latest_trial(test_phase):
    test_phase.trial()
    test_phase.begin_trial()
    test_phase.step(interruption="dashboard")
    test_phase.step(commands=(Command("redo"),))
    assert len(test_phase.mode.schedule.completed) == 1


def test_the_table_follows_the_head_at_first_even_while_the_controller_sleeps():
    driver = Driver()
    driver.step(head=pose((0, 0.7, 1.25), yaw=2.0), interruption="controller")
    assert Recentre() in driver.effects


@pytest.mark.parametrize("seed", range(20))
def test_whatever_happens_the_journal_that_results_is_taken_for_sound(seed, tmp_path):
    rng, driver = random.Random(seed), Driver()
    started = {"event": "started", "format": 1, "utc": "", "trials": 6, "devices": {}}
    started |= {name: getattr(driver.plan, name) for name in ("participant", "session", "display", "pilot")}
    driver.events.append(started := started | {"version": "1"})
    for _ in range(600):
        if driver.mode.over or rng.random() < 0.01:  # a stop or a crash
            if driver.mode.schedule.finished:
                break
            driver = Driver([*driver.events, started])
        commands = [Command(name) for name in ("pause", "redo", "recentre", "stop") if rng.random() < 0.01]
        driver.step(
            rng.choice([0.01, 0.3, 1.1, 2.5]),
            rng.choice([None, None, "trigger", "trigger", "trigger", "menu"]),
            rng.choice([None, 0, 0, 1]),
            commands=tuple(commands) + (Command("pause"),) * (driver.mode.held == "experimenter"),
            interruption=rng.choice([None] * 30 + ["dashboard", "stall"]),
            shown=(Shown(driver.frame, rng.choice([None, driver.now, driver.now + 0.02])),),
        )
    (path := tmp_path / "journal.jsonl").write_bytes(b"".join(map(line, driver.events)))
    assert driver.rows and read_journal(path) == driver.events
