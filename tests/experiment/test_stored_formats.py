"""Studies that released versions wrote must open whole for ever. Never write these folders again; add new ones.

In `format-1` a scripted participant ran against the stand-in runtime: P1 pressed after 0.5 s and chose Push each time,
and was stopped during the third of four test trials. `format-1.zip` is that study's bundle.

In `0.1.0`, the scripted 007 pressed after 0.4 s and chose the first name, and two participants are simulated. Its motor
knowledge is that of the generated `LESSONS`.
"""

import shutil
from pathlib import Path

import numpy as np
import pytest
from gesturing import LESSONS
from sessions import sit

from cubelab.analysis import load_poses, load_sessions, load_trials, with_power
from cubelab.analysis.models import Agent, load_knowledge
from cubelab.experiment.exchange import restore_bundle
from cubelab.experiment.study import open_study

STORED = Path(__file__).parents[1] / "stored"


def test_a_study_of_format_1_opens_and_resumes(tmp_path):
    study = open_study(shutil.copytree(STORED / "format-1", tmp_path / "study"))
    assert len(study.catalog()) == 6 and study.settings.actions == {"push": "Push", "lay": "Lay"}
    scenario = study.load("lay1")
    assert scenario.at(0.25).boxes[scenario.hand, :3] == pytest.approx((-0.05, 0.34, 0))
    trials = load_trials(study.folder)
    assert list(trials.response_time) == pytest.approx([0.5, 0.5], abs=1e-4) and set(trials.choice) == {"push"}
    assert np.allclose(load_poses(study.folder, "P1").query("stage == 'scenario'").head_y, 0.7, atol=1e-5)
    sit(study, "P1")
    sit(study, "P2")
    assert len(load_trials(study.folder)) == 8


def test_a_bundle_of_format_1_is_restored(tmp_path):
    study = restore_bundle(STORED / "format-1.zip", tmp_path / "study")
    assert study.catalog() == open_study(STORED / "format-1").catalog()


def test_what_the_first_release_wrote_opens_whole():
    study = open_study(folder := STORED / "0.1.0" / "study")
    assert study.settings.actions == {"push": "Stoßen", "rühren": "Umrühren"}
    assert (study.settings.texts.goodbye, study.settings.analysis.motor_lag) == ("Danke!", 0.3)
    assert [study.load(entry.scenario).origin for entry in study.catalog()] == ["imported"] * 4 + ["generated"]
    trials = with_power(load_trials(folder), folder)
    assert list(trials.response_time) == pytest.approx([0.4, 0.4], abs=1e-4)
    assert set(trials.participant) == {"007"} and list(trials.action[trials.correct]) == ["push"]
    assert list(load_trials(folder, display="simulated").participant) == ["sim001"] * 2
    assert load_sessions(folder).iloc[0][["finished", "notes", "form_age"]].tolist() == [True, "müde", "24"]
    assert set(load_poses(folder, "007").attempt) == {1, 2, 3, 4}
    agent = Agent(load_knowledge(STORED / "0.1.0" / "knowledge.json"))
    assert all(agent.observe(movement).verdict().schema == name for name, movement in LESSONS)
