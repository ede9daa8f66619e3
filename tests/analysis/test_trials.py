import shutil

import pandas as pd
import pytest
from sessions import sit
from studies import edit, tiny_study

from cubelab.analysis import load_trials, summarise, with_power
from cubelab.analysis.esec import event_chain
from cubelab.analysis.simulation import simulate
from cubelab.stimuli import UserError


@pytest.fixture
def study(tmp_path):
    return tiny_study(tmp_path, duration=3.0)


def test_a_study_without_sessions_gives_an_empty_table_with_its_columns(study):
    trials = load_trials(study.folder)
    assert trials.empty and trials.response_time.dtype == float and trials.correct.dtype == bool


def test_one_kind_of_display_is_taken_and_the_rest_is_reported(study, caplog):
    simulate(study, 2)
    assert set(load_trials(study.folder).participant) == {"sim001", "sim002"} and not caplog.text
    sit(study, "D1", "desktop")
    assert set(load_trials(study.folder).participant) == {"D1"}
    for participant in ("007", "NA", "1e3", "X"):
        sit(study, participant)
    sit(study, "pilot", pilot=True)
    edit(study.folder / "study.yaml", "\nexclusions:", "\nexclusions:\n  x: fell asleep")
    trials = load_trials(str(study.folder))
    assert list(trials.participant.unique()) == ["007", "1e3", "NA"]
    assert trials.attrs["left_out"] == {
        "of pilots": 4,
        "of X (excluded: fell asleep)": 4,
        "with the display desktop": 4,
        "with the display simulated": 8,
    }
    assert "4 of X (excluded: fell asleep)" in caplog.text
    assert len(load_trials(study.folder, display="all", pilots=True, excluded=True)) == 32


def test_the_table_for_people_says_the_same_as_the_journal(study):
    sit(study, "P1")
    trials = load_trials(study.folder)
    table = pd.read_csv(study.folder / "sessions/P1/1/trials.csv")
    assert list(table.columns) == list(trials.columns)
    same = ["participant", "trial", "scenario", "choice", "correct", "response_time", "choice_time", "timed_out"]
    pd.testing.assert_frame_equal(table[same], trials[same])


def test_a_mistyped_exclusion_and_a_copied_session_are_refused(study):
    sit(study, "P1")
    shutil.copytree(study.folder / "sessions/P1", study.folder / "sessions/P1 - Copy")
    with pytest.raises(UserError, match="it is a copy or was renamed"):
        load_trials(study.folder)
    shutil.rmtree(study.folder / "sessions/P1 - Copy")
    edit(study.folder / "study.yaml", "\nexclusions:", "\nexclusions:\n  P01: ill")
    with pytest.raises(UserError, match="no participant has the ID p01"):
        load_trials(study.folder)


def test_power_is_equation_1_for_correct_trials_in_time(study):
    sit(study, "P1", answers=[(1.9, True), (0.3, True), (1.9, False), (3.5, True)])
    trials = with_power(load_trials(study.folder), study.folder)
    times = event_chain(study.load(trials.scenario[0])).times
    seen = sum(time <= 1.9 for time in times)
    assert 1 < seen < len(times)
    assert list(trials.power[:2]) == pytest.approx([100 * (1 - seen / len(times)), 100 * (1 - 1 / len(times))])
    assert trials.spared[1] == pytest.approx(90) and trials.power[2:].isna().all()
    summary = summarise(trials.assign(action="all")).loc["all"]
    assert (summary.trials, summary.timed_out) == (4, 1)
    assert (summary.accuracy, summary.response_time) == pytest.approx((200 / 3, 1.1))


def test_a_scenario_that_was_swapped_after_the_session_is_not_analysed(study):
    sit(study, "P1")
    shutil.copy(study.scenario_path("lay1"), study.scenario_path("push1"))
    with pytest.raises(UserError, match=r"push1\.parquet: this is not the file that participants were shown"):
        with_power(load_trials(study.folder), study.folder)


def test_simulating_goes_on_until_that_many_are_complete_and_is_repeatable(study):
    assert simulate(study, 2) == 2
    first = load_trials(study.folder)
    journal = study.folder / "sessions/sim002/1/journal.jsonl"
    journal.write_bytes(journal.read_bytes()[:-1500])
    assert simulate(study, 3) == 2
    again = load_trials(study.folder)
    assert list(again.groupby("participant").size()) == [4, 4, 4] and not list(study.folder.rglob("poses"))
    assert list(again.scenario[:8]) == list(first.scenario)
    shutil.rmtree(study.folder / "sessions")
    simulate(study, 2)
    assert list(load_trials(study.folder).response_time) == list(first.response_time)
