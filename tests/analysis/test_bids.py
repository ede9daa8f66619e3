import json
import re
import shutil
import subprocess
from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest
from sessions import sit
from studies import COMMAND, contents, cubelab, edit, tiny_scenario, tiny_study

from cubelab.analysis import load_trials
from cubelab.analysis.bids import export_bids
from cubelab.analysis.bids.labels import labels_of
from cubelab.analysis.form import demographics
from cubelab.experiment.admission import admitted
from cubelab.experiment.mode import Experiment
from cubelab.experiment.session_log import SessionLog
from cubelab.experiment.study import NewScenario, open_study
from cubelab.stimuli.board import cell_centre
from cubelab.stimuli.errors import UserError
from cubelab.stimuli.frame import Command, Edge, Input, Load, Save
from cubelab.stimuli.poses import aimed, pose
from cubelab.stimuli.scenario_file import scenario_bytes
from cubelab.vr_app.cli import main

NOON = datetime(2031, 5, 17, 12, tzinfo=UTC).timestamp()
DEVICES = {"headset": "Vive MV", "runtime": "2.12.1", "refresh_rate": 100.0, "serial": "LHR-5ECRE7"}
STEM = "sub-P01/ses-1/{}/sub-P01_ses-1_task-prediction"
MOTION = STEM.format("motion") + "_tracksys-headset"


class Visit:
    """A sitting at 100 Hz through the real mode and log. The head's x tells the time: a millimetre a second."""

    def __init__(self, study, participant, begins=0.0, session=1, clock_error=0.0, display="headset"):
        with admitted(study, participant, session, display, False) as admission:
            self.log = SessionLog(study, admission.plan, DEVICES)
        table = study.load("push0").table()
        self.mode = Experiment(admission.plan, self.log.journal.events, table, NOON + clock_error)
        self.frame, self.loaded, self.onsets = round(begins * 100) - 1, (), []

    def step(self, press=False, aim=None, **fields):
        self.frame += 1
        now = self.frame / 100
        edges = (Edge("trigger", True, now, now - 0.01, now, "timestamp", hand="right"),) * press
        controller = None if aim is None else aimed((0.2, 0.3, 1), cell_centre(2, aim))
        head = pose((now / 1000, 0.7, 1.25), yaw=0.5)
        given = Input(self.frame, now, "compositor", None, head, controller, edges, loaded=self.loaded, **fields)
        self.loaded = ()
        for effect in self.mode.step(given)[1]:
            if isinstance(effect, Save):
                self.log.save(effect.item)
            elif isinstance(effect, Load):
                self.loaded = ((effect.scenario, self.log.load(effect.scenario)),)

    def wait(self, seconds, **fields):
        for _ in range(round(seconds * 100)):
            self.step(**fields)

    def press(self, after=0.2, aim=None):
        self.wait(after - 0.01, aim=aim)
        self.step(True, aim)

    def begin_trial(self):
        assert self.mode.state == "gap" and not self.mode.awaits_go_on
        while self.mode.state != "watch":
            self.step()
        self.onsets.append(self.frame / 100)

    def trial(self, response_time=0.4, choice=0):
        self.begin_trial()
        self.press(response_time)
        self.press(0.3, choice)

    def reach_the_test(self):
        for _ in range(3):
            self.press()
        self.trial(1.1, 0)
        self.trial(1.1, 1)
        self.press(1.0, aim=0)
        return self

    def tell(self, *command, **more):
        self.step(commands=(Command(*command, **more),))


def table(path, **options):
    return pd.read_csv(path, sep="\t", keep_default_na=False, na_values=["n/a"], encoding="utf-8", **options)


def sidecar(path):
    return json.loads(path.read_text(encoding="utf-8"))


def motion_of(out):
    path = min(out.glob("sub-P01/**/*_motion.tsv"))
    return table(path, names=list(table(str(path).replace("motion.tsv", "channels.tsv"))["name"]))


def issues(out):
    command = [COMMAND.with_name("bids-validator-deno"), out, "--format", "json", "--max-rows", "-1"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    found = json.loads(done.stdout)["issues"]["issues"]
    assert done.returncode == 0 and not [issue for issue in found if issue["severity"] == "error"], found
    return {issue.get("subCode") or issue["code"] for issue in found}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """P01 is interrupted, pauses, rests, redoes a trial, and resumes an hour after a crash."""
    folder = tmp_path_factory.mktemp("lab")
    actions = {"push": '=Drücken\t"fest"', "lay": "Lay"}
    study = tiny_study(folder / "study", actions=actions, order={"rest_every": 2})
    first = Visit(study, "P01", begins=5.0).reach_the_test()
    first.tell("form", answers={"age": "42", "sex": "W", "handedness": "Right-handed", "phone": "0551-392"})
    first.tell("form", answers={"age": "24 Jahre"})
    first.tell("note", "Has a migraine")
    first.trial(0.4)
    first.begin_trial()
    first.wait(0.25)
    first.wait(3.0, interruption="dashboard")
    first.press()
    first.trial(0.5)
    first.press(2.0)
    first.trial(0.6)
    first.tell("redo")
    first.press()
    first.begin_trial()
    second = Visit(study, "P01", begins=3605.0)
    second.press()
    second.press()
    second.trial(0.7, 1)
    second.trial(1.2, 1)
    Visit(study, "P01", session=2).reach_the_test().trial()
    for name in ("P_01", "p-01", "Jürgen", "007"):
        Visit(study, name).reach_the_test().trial()
    Visit(study, "Early").reach_the_test()
    sit(study, "Tryout", pilot=True)
    sit(study, "Sleepy")
    sit(study, "Mouse", "desktop")
    edit(study.folder / "study.yaml", r"(?m)^exclusions:.*", "exclusions:\n  sleepy: dozed off")
    before = contents(study.folder)
    done = cubelab("export", study.folder, folder / "out", "--format", "bids")
    assert contents(study.folder) == before
    return study, folder / "out", np.array(first.onsets[:-1] + second.onsets), done


def test_the_validator_misses_only_what_the_lab_alone_knows(lab):
    assert issues(lab[1]) <= {
        *("Authors", "NO_AUTHORS", "TOO_FEW_AUTHORS", "License", "SourceDatasets", "HEDVersion", "CogAtlasID"),
        *("CogPOID", "InstitutionName", "InstitutionAddress", "InstitutionalDepartmentName", "Manufacturer"),
        *("DeviceSerialNumber", "SubjectArtefactDescription"),
    }


def test_the_faults_that_the_validator_passes(lab):
    files = contents(lab[1])
    for path, content in files.items():
        assert not content.decode("utf-8").startswith("\ufeff") and b"\r" not in content, path
    motions = [path for path in files if path.name.endswith("_motion.tsv")]
    assert len(motions) == 6
    for path in motions:
        channels = table(str(path).replace("motion.tsv", "channels.tsv"))
        about = sidecar(path.with_suffix(".json"))
        assert list(channels["type"]) == ["LATENCY", *(["POS"] * 3 + ["ORNT"] * 4) * 2]
        assert list(channels["component"][1:8]) == ["x", "y", "z", "quat_x", "quat_y", "quat_z", "quat_w"]
        counts = [about[f"{kind}ChannelCount"] for kind in ("Motion", "LATENCY", "POS", "ORNT")]
        assert counts == [15, 1, 6, 8]
        for line in files[path].decode("ascii").splitlines():
            assert re.fullmatch(r"\d+(\.\d{1,6})?(\t(n/a|-?\d+(\.\d{1,6})?)){14}", line), line


def test_events_mark_what_is_no_completed_test_trial(lab):
    events = table(lab[1] / f"{STEM.format('beh')}_events.tsv")
    assert list(events.columns[:4]) == ["onset", "duration", "trial_type", "response_time"]
    kinds = events["trial_type"].replace({"push": "action", "lay": "action"})
    assert " ".join(kinds) == "training training action interrupted action redone action action"
    np.testing.assert_allclose(events["response_time"], [1.1, 1.1, 0.4, np.nan, 0.5, 0.6, 0.7, 1.2])
    np.testing.assert_allclose(events["duration"], [1, 1, 0.4, 0.25, 0.5, 0.6, 0.7, 1])
    assert list(events["sitting"]) == [1] * 6 + [2] * 2
    assert events["interruption"][3] == "dashboard" and pd.isna(events["correct"][3])
    shared = ["scenario", "action", "choice", "correct", "repeat", "timed_out"]
    trials = load_trials(lab[0].folder).query("participant == 'P01' and session == 1")
    assert events[kinds == "action"][shared].to_numpy().tolist() == trials[shared].to_numpy().tolist()


def test_events_and_motion_share_a_time_line_across_a_pause_a_rest_and_a_crash(lab):
    _, out, onsets, _ = lab
    events, motion = table(out / f"{STEM.format('beh')}_events.tsv"), motion_of(out)
    assert table(out / f"{MOTION}_events.tsv").equals(events)
    np.testing.assert_allclose(events["onset"], onsets - 5.0, atol=2e-6)
    np.testing.assert_allclose(motion["time"], motion["head_x"] * 1000 - 5.0, atol=1e-3)
    np.testing.assert_allclose(motion["time"][events["motion_row"]], events["onset"], atol=2e-6)
    steps = np.diff(motion["time"])
    pause, crash = steps[~np.isclose(steps, 0.01, atol=2e-6)]
    assert motion["time"][0] == 0 and pause == pytest.approx(3.01) and crash > 3580


def test_poses_keep_their_values_and_untracked_ones_are_missing(lab):
    motion = motion_of(lab[1])
    head = motion[["head_y", "head_z", "head_qx", "head_qy", "head_qz", "head_qw"]].drop_duplicates()
    assert head.to_numpy().tolist() == [[0.7, 1.25, 0, 0.247404, 0, 0.968912]]
    controller = motion.filter(like="controller")
    assert set(controller.isna().sum(axis=1)) == {0, 7}
    assert controller.dropna().iloc[0, :3].tolist() == [0.2, 0.3, 1.0]


def test_sidecars_describe_the_columns_the_frame_and_the_devices(lab):
    out = lab[1]
    for stem in ("participants", f"{STEM.format('beh')}_events"):
        about = sidecar(out / f"{stem}.json")
        assert all(about[column]["Description"] for column in table(out / f"{stem}.tsv"))
    assert about["action"]["Levels"]["push"] == '=Drücken\t"fest"'
    assert "press the trigger" in about["Instructions"] and about["SessionFinished"]
    assert not sidecar(next(out.glob("sub-P01/ses-2/beh/*.json")))["SessionFinished"]
    about = sidecar(out / f"{MOTION}_motion.json")
    assert (about["SamplingFrequency"], about["SamplingFrequencyEffective"]) == (100, 100)
    assert about["ManufacturersModelName"] == "Vive MV" and len(about["DevicesBySitting"]) == 2
    assert sidecar(out / f"{MOTION}_channels.json")["reference_frame"]["Levels"]["table"]["SpatialAxes"] == "RSP"


def test_the_participants_are_those_of_load_trials(lab):
    study, out, _, done = lab
    assert (out / "participants.tsv").read_text(encoding="utf-8").splitlines()[1:] == [
        "sub-007\t007\tfalse\tn/a\tn/a\tn/a",
        "sub-Jurgen\tJürgen\tfalse\tn/a\tn/a\tn/a",
        "sub-P01\tP01\tfalse\t24\tfemale\tright",
        "sub-P01x2\tP_01\tfalse\tn/a\tn/a\tn/a",
        "sub-p01x3\tp-01\tfalse\tn/a\tn/a\tn/a",
    ]
    assert set(table(out / "participants.tsv")["original_id"]) == set(load_trials(study.folder)["participant"])
    assert "Wrote 6 sessions of 5 participants" in done.stdout
    readme = " ".join((out / "README").read_text(encoding="utf-8").split())
    for reason in ("of pilots", "excluded", "with the display desktop", "1 without a completed test trial"):
        assert reason in done.stderr and reason in readme


def test_nothing_private_is_written(lab):
    everything = b"".join(contents(lab[1]).values()).decode("utf-8")
    today = datetime.now(UTC).date().isoformat()
    for private in ("migraine", "0551-392", "dozed", "Sleepy", "Tryout", "LHR-", "2031-", today, lab[1].parent.name):
        assert private not in everything


def test_simulated_participants_and_generated_scenarios_are_called_so(tmp_path, capsys):
    study = tiny_study(tmp_path / "study", tests=-1)
    names = [(f"{action}{n}", action) for action in ("push", "lay") for n in range(2)]
    study.add([NewScenario(*name, scenario_bytes(tiny_scenario(origin="generated"))) for name in names])
    sit(study, "sim001", "simulated")
    with pytest.raises(SystemExit, match="0"):
        main(["export", str(study.folder), str(out := tmp_path / "out"), "--format", "bids"])
    assert "1 session of 1 simulated participant" in capsys.readouterr().out
    assert "simulated participants, generated scenarios" in sidecar(out / "dataset_description.json")["Name"]
    assert table(out / "participants.tsv")["simulated"].all() and not list(out.rglob("motion"))
    events = table(out / "sub-sim001/beh/sub-sim001_task-prediction_events.tsv")
    assert events["onset"][0] == 0 and set(events["scenario_origin"]) == {"generated"}
    issues(out)


def test_the_desktop_is_not_passed_off_as_tracking(tmp_path):
    study = tiny_study(tmp_path / "study")
    Visit(study, "P01", display="desktop").reach_the_test().trial()
    export_bids(study, out := tmp_path / "out")
    stem = "sub-P01/motion/sub-P01_task-prediction_tracksys-desktop"
    assert set(table(out / f"{stem}_channels.tsv")["tracked_point"].dropna()) == {"viewpoint", "mouse"}
    assert "Nothing was tracked" in sidecar(out / f"{stem}_motion.json")["TaskDescription"]
    issues(out)


def test_time_goes_on_when_the_clock_was_set_back_or_poses_are_lost(tmp_path, caplog):
    study = tiny_study(tmp_path / "study")
    first = Visit(study, "P01").reach_the_test()
    first.trial()
    second = Visit(study, "P01", begins=60.0, clock_error=-3600.0)
    second.press()
    second.press()
    second.trial()
    (first.log.folder / "poses/0001.parquet").unlink()
    export_bids(study, out := tmp_path / "out")
    assert "clock was set back" in caplog.text and "1 of 4 attempts have no poses" in caplog.text
    events, motion = table(next(out.rglob("beh/*_events.tsv"))), motion_of(out)
    assert events["onset"][0] == pytest.approx(-1.4) and pd.isna(events["motion_row"][0])
    assert np.diff(motion["time"]).min() > 0 and np.diff(motion["time"]).max() == pytest.approx(1.0, abs=0.02)
    at_onsets = motion.set_index(motion["time"].round(3))["head_x"][events["onset"][1:].round(3)]
    np.testing.assert_allclose(at_onsets * 1000, first.onsets[1:] + second.onsets, atol=1e-3)


def test_odd_text_in_a_journal_stays_one_cell_of_text(tmp_path):
    study = tiny_study(tmp_path / "study")
    Visit(study, "P01").reach_the_test().trial()
    edit(study.folder / "sessions/P01/1/journal.jsonl", '"hand":"right"', r'"hand":"=1\\t\\"a\\nb"')
    export_bids(study, tmp_path / "out")
    assert list(table(next(tmp_path.rglob("beh/*_events.tsv")))["hand"]) == ["'=1 'a b", "right", "right"]


def test_a_refused_or_failed_export_changes_nothing(lab, tmp_path):
    before = contents(lab[1])
    with pytest.raises(UserError, match="nothing is overwritten"):
        export_bids(lab[0], lab[1])
    assert contents(lab[1]) == before

    out, study = tmp_path / "out", tiny_study(tmp_path / "new")
    with pytest.raises(UserError, match=r"no session to export\. .*cubelab simulate"):
        export_bids(study, out)
    sit(study, "P1", pilot=True)
    with pytest.raises(UserError, match=r"no session to export \(left out: 1 of pilots\)"):
        export_bids(study, out)

    copy = shutil.copytree(lab[0].folder, tmp_path / "copy")
    (copy / "sessions/P01/2/poses/0002.parquet").write_bytes(b"PAR1")
    with pytest.raises(UserError, match=r"0002\.parquet: the file is damaged"):
        export_bids(open_study(copy), out)
    edit(copy / "study.yaml", "sleepy:", "slepy:")
    with pytest.raises(UserError, match="no participant has the ID slepy"):
        export_bids(open_study(copy), out)
    assert not out.exists()


def test_labels_never_collide():
    expected = {"P01": "P01", "P-01": "P01x3", "p_01": "p01x4", "P01X2": "P01X2", "李": "x", "王": "xx2", "é_1": "e1"}
    assert labels_of(expected) == labels_of(reversed(expected)) == expected


@pytest.mark.parametrize(
    ("column", "field", "expected"),
    [
        ("age", "Age (years)", {"24": "24", "24,5": "24.5", "31 y/o": "31", "19 years old": "19", "93": "93"}),
        ("age", "Alter", {"24 J.": "24", "1999": None, "20-25": None, "3.5.99": None, "18 months": None, "0": None}),
        ("age", "age (months)", {"24": None}),
        ("sex", "Geschlecht", {"Männlich": "male", "w": "female", "F.": "female", "divers": "other"}),
        ("sex", "sex", {"m/f": None, "m?": None, "1": None, "n/a": None, "": None, "=A1": None}),
        ("handedness", "Händigkeit", {"R": "right", "left handed": "left", "beidhändig": "ambidextrous"}),
        ("handedness", "handedness", {"left, writes right": None, "n/a": None, "N.A.": None, "80": None}),
    ],
)
def test_form_answers_as_people_type_them(column, field, expected):
    assert {typed: demographics("P1", [{field: typed}])[column] for typed in expected} == expected


def test_sessions_that_disagree_leave_a_doubt(caplog):
    forms = [{"age": "24", "sex": "f", "handedness": "l"}, {"age": "25", "sex": "female", "handedness": "r"}]
    assert demographics("P1", forms) == {"age": "24", "sex": "female", "handedness": None}
    assert "P1: the handedness 'l' and 'r' is unclear" in caplog.text
