"""`cubelab predict` and `cubelab esec --figure`, on a lab's own actions."""

import json
import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from studies import contents, cubelab, edit, settings_with

from cubelab.analysis import event_chain, plot_beliefs, predict
from cubelab.analysis.esec import Thresholds
from cubelab.analysis.predictors.models import MODELS
from cubelab.analysis.predictors.paper import Paper
from cubelab.experiment.study import NewScenario, new_study
from cubelab.stimuli.errors import UserError
from cubelab.stimuli.generator import generate
from cubelab.stimuli.scenario_file import scenario_bytes
from cubelab.stimuli.tracks import track_bytes
from cubelab.vr_app.cli import main
from cubelab.vr_app.cli.analyst import ModelName

OWN = {"slide": "push", "rühren": "stir", "rattle": "shake"}


@cache
def scene(action, number):
    return generate(OWN[action], np.random.default_rng([list(OWN).index(action), number]))


def own_study(folder, actions=OWN, numbers=range(4), layout=None, **sections):
    with new_study(folder, settings_with(actions={name: name for name in OWN}, **sections)) as study:
        takes = {(action, n): scene(action, n) for action in actions for n in numbers}
        if layout:
            takes = {key: replace(take, layout=layout(*key)) for key, take in takes.items()}
        study.add([NewScenario(f"{a}{n}", a, scenario_bytes(take)) for (a, n), take in takes.items()])
    return study


def run(*arguments):
    """In this process, for speed. The result is 0, or the message of a refusal."""
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    return stop.value.code


@pytest.fixture
def study(tmp_path):
    return own_study(tmp_path / "study")


def test_every_model_can_be_named():
    assert tuple(ModelName) == MODELS


def test_json_has_every_scenario_in_use_and_loads_no_heavy_library(study, monkeypatch):
    edit(study.folder / "catalog.csv", "slide3,slide,test", "slide3,slide,retired")
    before = contents(study.folder)
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = cubelab("predict", study.folder, "--model", "esec", "--json")
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [answer["scenario"] for answer in answers] == [entry.scenario for entry in study.in_use()]
    assert len(answers) == 11
    for answer in answers:
        chain = event_chain(study.load(answer["scenario"]))
        assert (answer["duration"], answer["columns"]) == (chain.duration, len(chain))
        assert answer["column"] == chain.column_at(answer["time"])
        assert answer["generated"]
    assert sum(answer["predicted"] == answer["action"] for answer in answers) >= 7  # twice chance
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"sklearn", "matplotlib", "scipy", "pandas"}
    assert contents(study.folder) == before


def test_people_get_tables_and_files_that_agree_with_python(study, capsys):
    assert run("predict", study.folder, "--model", "paper", "--kinds", "TNR,ssr") == 0
    printed, folder = capsys.readouterr().out, study.folder / "results" / "predict_paper_tnr_ssr"
    tables = predict(study.folder, Paper(["tnr", "ssr"]))
    for name, table in tables._asdict().items():
        pd.testing.assert_frame_equal(pd.read_csv(folder / f"{name}.csv", index_col=0), table)
    overall = next(line for line in printed.splitlines() if "all actions" in line)
    assert all(f"{tables.summary.loc['all actions', name]:.1f}" in overall for name in ("accuracy", "power", "spared"))
    for words in ("12 generated scenarios", "a wrong answer counts as 0", "Confusion", "earliness", "rühren"):
        assert words in printed
    with Image.open(folder / "curve.png") as picture:
        assert (0, 114, 178) in {colour for _, colour in picture.getcolors(100_000)}


def test_both_studies_are_read_with_the_tested_studys_thresholds(tmp_path):
    tested = own_study(tmp_path / "tested", ["slide", "rattle"], [4], esec={"hold": 0.6})
    same, other = own_study(tmp_path / "same", esec={"hold": 0.6}), own_study(tmp_path / "other", esec={"far": 0.0})
    tables = predict(tested.folder, train=other.folder)
    pd.testing.assert_frame_equal(tables.answers, predict(tested.folder, train=same.folder).answers)
    slow, usual = (len(event_chain(scene("rattle", 4), Thresholds(hold=hold))) for hold in (0.6, 0.2))
    assert tables.answers.loc["rattle4", "columns"] == slow != usual
    assert tables.confusion.loc["slide", "slide"] == 1


def test_training_on_the_tested_takes_is_pointed_out(study, tmp_path, capsys):
    copies = own_study(tmp_path / "copies", numbers=[2, 3, 4], layout=lambda action, number: "")
    assert run("predict", study.folder, "--train", copies.folder, "--json") == 0
    assert "the take itself or its layout for 6 of 12 scenarios" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("made", "message"),
    [
        ({"numbers": []}, "no scenarios in use"),
        ({"actions": ["slide"]}, "at least two actions"),
        ({"numbers": [0, 1]}, "rühren has takes in 2 layouts only"),
        ({"layout": lambda action, number: "same"}, "all takes share one layout"),
        ({"layout": lambda action, number: action}, "slide has takes in 1 layout only"),
    ],
)
def test_a_study_that_cannot_be_cross_validated_is_refused(tmp_path, made, message):
    assert message in run("predict", own_study(tmp_path / "study", **made).folder)


@pytest.mark.parametrize("model", MODELS)
def test_three_takes_of_two_actions_are_enough_for_decisions(tmp_path, model):
    answers = predict(own_study(tmp_path / "study", ["slide", "rattle"], [0, 1, 2]).folder, model).answers
    assert len(answers) == 6 and answers["decided"].any()


def test_a_take_that_is_in_the_study_twice_counts_as_one_layout(tmp_path):
    study = own_study(tmp_path / "study", numbers=[0, 1], layout=lambda action, number: "")
    study.add(
        [
            NewScenario(f"{name}_again", action, study.scenario_path(name).read_bytes())
            for name, action, *_ in study.catalog()
        ]
    )
    assert "slide has takes in 2 layouts only" in run("predict", study.folder)


def test_wrong_requests_name_the_remedy(study, tmp_path, monkeypatch):
    fewer = own_study(tmp_path / "fewer", ["slide", "rattle"])
    assert "no takes of rühren to learn from" in run("predict", study.folder, "--train", fewer.folder)
    assert "Choose from tnr, ssr, dsr" in run("predict", study.folder, "--kinds", "touch")
    assert "takes no kinds" in run("predict", study.folder, "--model", "early", "--kinds", "tnr")
    monkeypatch.setitem(sys.modules, "hmmlearn.hmm", None)
    assert "[hmm]" in run("predict", study.folder, "--model", "hmm")
    with pytest.raises(UserError, match="Choose from paper, esec"):
        predict(study.folder, "oracle")


def test_the_figure_is_drawn_once_and_mistakes_are_refused(study, tmp_path):
    file, out = tmp_path / "$x^{$.csv", tmp_path / "beliefs.png"
    file.write_bytes(track_bytes(scene("slide", 4)))
    assert "--study" in run("esec", file, "--figure", out)
    assert "Give one" in run("esec", file, file, "--figure", out, "--study", study.folder)
    assert ".png, .pdf or .svg" in run("esec", file, "--figure", tmp_path / "beliefs.doc", "--study", study.folder)
    assert "Add --figure" in run("esec", file, "--model", "paper")
    assert run("esec", file, "--figure", out, "--study", study.folder) == 0
    drawn = out.read_bytes()
    assert drawn.startswith(b"\x89PNG")
    assert "nothing is overwritten" in run("esec", study.scenario_path("slide0"), "--figure", out)
    assert out.read_bytes() == drawn


def test_the_figures_model_learns_neither_the_take_nor_its_layout(tmp_path):
    """A track file has no layout, so the copy must be known by its motion."""
    study = own_study(tmp_path / "study", layout=lambda action, number: f"layout {number}")
    (copy := tmp_path / "renamed.csv").write_bytes(track_bytes(scene("slide", 1)))
    (new := tmp_path / "new.csv").write_bytes(track_bytes(scene("slide", 4)))
    for file, learned in ((study.scenario_path("slide1"), 9), (copy, 9), (new, 12)):
        assert f"trained on {learned} generated scenarios" in plot_beliefs(file, study.folder).get_suptitle()
