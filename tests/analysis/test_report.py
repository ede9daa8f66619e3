"""`analyze` on whole studies, the awkward ones above all."""

import base64
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from sessions import sit
from studies import cubelab, edit, settings_with, tiny_scenario, tiny_study

from cubelab.analysis import analyze, load_trials, predict, save_results
from cubelab.analysis.predictors.paper import Paper
from cubelab.analysis.sample import _timing_cautions
from cubelab.experiment import journal
from cubelab.experiment.study import NewScenario, new_study
from cubelab.stimuli import UserError
from cubelab.stimuli.generator import generate
from cubelab.stimuli.scenario_file import scenario_bytes

QUICK = {"longer_by": 0.01, "analysis": {"other_machines": []}}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data

    def figure_texts(self):
        figures = [base64.b64decode(address.split(",")[1]) for address in self.addresses if address.startswith("data:")]
        return {" ".join(text.split()) for svg in figures for text in ElementTree.fromstring(svg).itertext()}


def reported(study, **options):
    results = analyze(study.folder, **options)
    page = Page(save_results(results))
    assert not re.search(r"\b(nan|None|inf|Undefined)\b", page.text + " ".join(page.figure_texts()))
    assert all(why in page.text for why in results.tables["not_computed"].why)
    return results.tables, page


def answer(study, participant, wrong=(), **options):
    """A session with varied response times, in which these actions are always mistaken."""
    rng = np.random.default_rng(list(participant.encode()))
    return sit(study, participant, decide=lambda action: (rng.uniform(0.3, 0.95), action not in wrong), **options)


def test_a_labs_own_three_actions_from_the_command_line(tmp_path):
    own = {"schieben": "push", "legen": "lay", "stapeln": "put_on_top"}
    labels = {"schieben": "<b>$a_1$", "legen": "=Lägen&", "stapeln": "{{ 7*7 }}"}
    with new_study(tmp_path, settings_with(actions=labels, analysis={"other_machines": ["esec"]})) as study:
        takes = [
            (f"{name}{n}", name, generate(kind, np.random.default_rng(n)))
            for name, kind in own.items()
            for n in range(7)
        ]
        study.add([NewScenario(name, action, scenario_bytes(take)) for name, action, take in takes])
    cubelab("simulate", tmp_path, "--participants", 12, "--strategy", "Mixed", "--lapses", 0.05, "--motor-delay", 0)
    note = {"event": "note", "text": "<script>alert(1)</script>"}
    with (tmp_path / "sessions/sim001/1/journal.jsonl").open("ab") as log:
        log.write(journal.line(note))
    assert "simulated participants and generated scenarios" in cubelab("analyze", tmp_path).stdout

    page, results = Page(tmp_path / "results/report.html"), tmp_path / "results"
    assert "script" not in page.tags and note["text"] in page.text and "a lapse rate of 0.05" in page.text
    assert all(label in page.text and label in page.figure_texts() for label in labels.values())
    assert all(address.startswith(("#", "data:image/svg+xml")) for address in page.addresses)
    assert len(list(results.glob("*.svg"))) == sum(address.startswith("data:") for address in page.addresses) == 7
    assert all(b"From simulated participants" in path.read_bytes() for path in results.glob("*.svg"))
    for path in results.glob("*.csv"):
        table = pd.read_csv(path)
        assert table.data.str.contains("simulated").all()
        assert not table.select_dtypes("str").stack().dropna().str.match(r"[=+@-]").any()

    in_time = load_trials(tmp_path).query("not timed_out")
    accuracy = 100 * in_time.groupby("participant").correct.mean().mean()
    assert pd.read_csv(results / "actions.csv").accuracy.iloc[-1] == pytest.approx(accuracy)
    machine = pd.read_csv(results / "machine_answers.csv").query("predictor == 'paper'")
    assert list(machine["column"]) == list(predict(tmp_path, Paper(accuracy=accuracy)).answers["column"])
    assert list(pd.read_csv(results / "who_is_ahead.csv").columns[1:3]) == ["paper", "esec"]
    refusal = cubelab("simulate", tmp_path, "--participants", 13, "--strategy", "touch", succeeds=False).stderr
    assert "was simulated with strategy mixed" in refusal


def test_one_participant(tmp_path):
    answer(study := tiny_study(tmp_path, tests=5, **QUICK), "007")
    tables, page = reported(study)
    why = tables["not_computed"].groupby("table").why.sum()
    assert "three participants" in why["anova"] and "two participants" in why["machine_tests"]
    assert (
        "10 correct trials" in why["cue_models"]
        and "Figure 5. The paper's stepwise regressions: not drawn" in page.text
    )
    assert "1 participant named 100.0%" in page.text and "simulated participant" not in page.text


def test_an_action_that_nobody_got_right(tmp_path):
    study = tiny_study(tmp_path, tests=5, actions={"push": "Push", "lay": "Lay", "cut": "Cut"}, **QUICK)
    for name in "ABC":
        answer(study, name, wrong={"lay"})
    tables, page = reported(study)
    assert "Lay: Nobody named it correctly" in page.text and "Without lay, which nobody got right" in page.text
    assert tables["actions"].set_index("action").accuracy.to_dict()["lay"] == 0 and tables["anova"].F.notna().any()


def test_nobody_got_anything_right_and_the_machine_has_too_few_takes(tmp_path):
    answer(study := tiny_study(tmp_path, tests=1, **QUICK), "A", wrong={"push", "lay"})
    tables, page = reported(study)
    assert "machine_tests" not in tables and "Add takes in other layouts" in page.text


def test_an_empty_cell_an_outlier_and_an_unfinished_session_are_accounted_for(tmp_path):
    study = tiny_study(tmp_path, tests=5, **QUICK)
    for number in range(12):
        answer(study, f"P{number}")
    answer(study, "early", dies_after=6)
    answer(study, "guesser", wrong={"lay"})
    answer(study, "pilot", pilot=True)
    tables, page = reported(study)
    assert "Left out for an empty cell: early" in page.text and "Sessions that are unfinished: 1 of 14" in page.text
    assert tables["left_out"].trials.sum() == 14 * 10 + 6 and "of guesser (errors over 3 SD" in page.text
    assert tables["actions"].accuracy.iloc[-1] == 100
    assert tables["actions_with_outliers"].accuracy.iloc[-1] == pytest.approx(100 - 50 / 14)
    assert "The main results with these participants" in page.text

    edit(tmp_path / "study.yaml", r"(?m)^exclusions:", "exclusions:\n  guesser: fell asleep")
    assert "fell asleep" in reported(study)[1].text
    assert not list((tmp_path / "results").glob("*outliers*")), "nothing of the earlier analysis is left"


def test_a_second_visit_is_no_first_exposure_unless_it_is_asked_for(tmp_path):
    study = tiny_study(tmp_path, tests=1, **QUICK)
    answer(study, "A", pilot=True)
    answer(study, "A", session=2)
    answer(study, "B")
    assert list(analyze(tmp_path).tables["participants"].participant) == ["B"]
    second = analyze(tmp_path, session=2)
    assert list(second.tables["participants"].participant) == ["A"] and "session 2 alone" in second.cautions[0]


def test_what_is_added_to_the_study_later_changes_no_finished_analysis(tmp_path):
    study = tiny_study(tmp_path, tests=3, **QUICK)
    answer(study, "A")
    before = analyze(tmp_path).tables
    study.add([NewScenario(f"new_{a}", a, scenario_bytes(tiny_scenario(9, 2.0))) for a in ("push", "lay")])
    edit(tmp_path / "study.yaml", "(?m)^version: .*", "version: '2'")
    answer(study, "B")
    after = analyze(tmp_path, version="1").tables
    for name in ("information", "machine_answers", "machine_tests", "actions"):
        pd.testing.assert_frame_equal(after[name], before[name])
    assert "versions 1, 2 of the study are pooled" in analyze(tmp_path).cautions[0]


def test_a_study_without_trials_or_with_a_changed_scenario_is_refused(tmp_path):
    study = tiny_study(tmp_path, tests=1, **QUICK)
    with pytest.raises(UserError, match="no trials to analyse"):
        analyze(tmp_path)
    answer(study, "A")
    study.scenario_path("lay1").write_bytes(study.scenario_path("lay0").read_bytes())
    with pytest.raises(UserError, match="not the file that participants were shown"):
        analyze(tmp_path)


def test_the_desktop_and_dropped_frames_are_cautioned_about():
    trials = pd.DataFrame({"participant": ["A", "B"], "session": 1, "frames": 900, "dropped_frames": [5, 20]})
    assert _timing_cautions(trials.assign(display="headset")) == [
        "Sessions that dropped over 1% of their frames: 1 of 2."
    ]
    assert "on the desktop" in _timing_cautions(trials[:1].assign(display="desktop"))[0]
