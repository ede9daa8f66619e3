"""A damaged file gives a message that names it, or is read; it never gives a traceback."""

import io
import json
import re
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cubelab.analysis import load_poses, load_sessions, load_trials
from cubelab.analysis.models.gaze.recordings import read_recordings
from cubelab.analysis.models.resonance.examples import read_gesture
from cubelab.analysis.models.resonance.knowledge_file import load_knowledge
from cubelab.experiment.admission import admitted
from cubelab.experiment.exchange import import_tracks, restore_bundle
from cubelab.experiment.pose_log import read_poses
from cubelab.experiment.status import status_lines
from cubelab.experiment.study import open_study
from cubelab.stimuli import UserError, load_scenario
from cubelab.stimuli.tracks import track_bytes

STORED = Path(__file__).parent / "stored"
JOURNAL, PLAN, POSES = (f"sessions/P1/1/{name}" for name in ("journal.jsonl", "session.yaml", "poses/0003.parquet"))
SCENARIO = "scenarios/push1.parquet"
ODD = [b"", b"null", b"true", b"-1", b"1.5", b"1e308", b"NaN", b"9" * 30, b'"', b'"x"', b"[]", b"{}", b"2020-13-45"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The stored study, with a small file for each other reader in it."""
    folder = shutil.copytree(STORED / "format-1", tmp_path_factory.mktemp("damaged") / "study")
    shutil.copy(STORED / "format-1.zip", folder / "bundle.zip")
    (folder / "take.csv").write_bytes(track_bytes(load_scenario(folder / SCENARIO)))
    joints = ("rwrist", "rthumb4fingertip", "rindex4fingertip", "rmiddle4fingertip")
    points = ",".join(f"{joint}.{part}" for joint in joints for part in ("x", "y", "prob"))
    command = {"start": 0, "end": 1, "form": "straight", "controls": [[0.3, 0, 0], [0.6, 0, 0], [1, 0, 0]]}
    knowledge = {
        "format": 1,
        "nodes": [[0, 0, 0], [1, 0, 0]],
        "commands": [command | {"duration": 1, "pace": [n / 8 for n in range(9)]}],
        "programs": [{"schema": "wave", "hands": [[0]], "seen": 1}],
    }
    for name, text in {
        "labels.csv": "file,action\ntake.csv,push\n",
        "gesture.csv": "".join(f"{n}.5 2.5 3.5 {20 * n}\n" for n in range(9)),
        "reaches.csv": f"participant,size,trial,time,in_reach,{points}\n"
        + "".join(f"P1,S,1,0.{n},1,{n},5,0.9,6,7,0.9,8,9,0.9,10,11,0.9\n" for n in range(9)),
        "knowledge.json": json.dumps(knowledge),
    }.items():
        (folder / name).write_bytes(text.encode())
    return folder


@contextmanager
def changed(path, change):
    whole = path.read_bytes()
    path.write_bytes(change(whole))
    try:
        yield
    finally:
        path.write_bytes(whole)


def resume(folder):
    with admitted(open_study(folder), "P1", 1, "headset", False) as admission:
        return status_lines(admission.plan, admission.resumed, "gap", "")


def restore(folder):
    with tempfile.TemporaryDirectory() as new:
        restore_bundle(folder / "bundle.zip", Path(new))


READERS = {
    JOURNAL: lambda folder: (
        load_trials(folder),
        load_sessions(folder),
        load_poses(folder, "P1", 1, 3),
        resume(folder),
    ),
    PLAN: resume,
    POSES: lambda folder: read_poses(folder / POSES),
    "catalog.csv": lambda folder: open_study(folder).catalog(),
    "bundle.zip": restore,
    "labels.csv": lambda folder: import_tracks(open_study(folder), [folder / "take.csv"], folder / "labels.csv"),
    "gesture.csv": lambda folder: read_gesture(folder / "gesture.csv"),
    "reaches.csv": lambda folder: read_recordings(folder / "reaches.csv"),
    "knowledge.json": lambda folder: load_knowledge(folder / "knowledge.json"),
}


def damaged(content, random):
    start = random.randrange(len(content))
    end = start + random.choice([1, 3, 40, 300])
    word = random.choice(list(re.finditer(rb'"[^",]*"|[\w.-]+', content)))
    return random.choice(
        [
            content[:start],
            content[:start] + content[end:],
            content[:end] + content[start:],
            content[:start] + bytes([content[start] ^ 1 << random.randrange(8)]) + content[start + 1 :],
            *(content[: word.start()] + odd + content[word.end() :] for odd in random.sample(ODD, 3)),
        ]
    )


@pytest.mark.parametrize("name", READERS)
def test_the_whole_file_is_read(folder, name):
    READERS[name](folder)


@pytest.mark.parametrize("name", READERS)
@settings(max_examples=30)
@given(st.randoms(use_true_random=True))
def test_any_damage_gives_a_result_or_a_message(folder, name, random):
    with changed(folder / name, lambda content: damaged(content, random)):
        try:
            READERS[name](folder)
        except UserError as error:
            assert str(folder) in str(error)


@pytest.mark.parametrize(
    ("name", "pattern", "replacement", "message"),
    [
        (JOURNAL, rb'"attempt":3', b'"attempt":"3"', "line 7: this line is damaged at attempt"),
        (JOURNAL, rb'"choice_time":0.257475', b'"choice_time":NaN', "line 8: this line is damaged at choice_time"),
        (JOURNAL, rb'"event":"trial"', b'"event":"trjal"', "line 3: this line is damaged"),
        (JOURNAL, rb'\n(?=\{"event":"stopped")', b"", "line 12: this line is damaged"),
        (JOURNAL, rb'.*"phase":"test".*\n', rb"\g<0>\g<0>", "line 9: its attempt does not fit"),
        (JOURNAL, rb'.*"phase":"test".*\n', b"", "line 9: its trial does not fit"),
        (JOURNAL, rb'"response_time":0.5', b'"response_time":0.7', "line 8: its response_time does not fit"),
        (JOURNAL, rb'"correct":true', b'"correct":false', "line 3: its correct does not fit"),
        (JOURNAL, rb'"finished":false', b'"finished":true', "line 13: its finished does not fit"),
        (JOURNAL, rb'"format":1', b'"format":2', "Update cubelab"),
        (PLAN, rb"- push1\n", b"- push1\n- push1\n", "order and scenarios: the file is missing or damaged"),
        (PLAN, rb"action: lay", b"action: lax", "order and scenarios: the file is missing or damaged"),
        (PLAN, rb"gap: 0.2", b"gap: soon", "settings.timing.gap: the file is missing or damaged"),
        (PLAN, rb"seed: 1", b"seed: 2020-13-45", "missing or damaged"),
        (PLAN, rb"format: 1", b"format: 2", "Update cubelab"),
        ("reaches.csv", rb"6,7", b"1e308,7", "line 2, column rthumb4fingertip.x"),
        ("bundle.zip", rb"(?s)(?<=.{999}).{300}", b"", "no bundle, or it is damaged"),
    ],
)
def test_damage_that_looks_well_formed_is_named(folder, name, pattern, replacement, message):
    with (
        changed(folder / name, lambda content: re.sub(pattern, replacement, content, count=1)),
        pytest.raises(UserError, match=f"{Path(name).name}.*{message}"),
    ):
        READERS[name](folder)


def about(**values):
    def change(table):
        found = json.loads(table.schema.metadata[b"cubelab"])
        return table.replace_schema_metadata({"cubelab": json.dumps(found | values)})

    return change


@pytest.mark.parametrize(
    ("name", "change"),
    [
        (SCENARIO, about(origin="elsewhere")),
        (SCENARIO, about(demonstrator=None)),
        (POSES, about(format="1")),
        (POSES, lambda table: table.drop_columns("head_x").slice(0, 15)),
        (POSES, lambda table: table.set_column(1, "head_x", pa.array(["x"] * len(table)))),
        (POSES, lambda table: table.set_column(0, "time", pa.array(np.full(len(table), np.nan)))),
    ],
)
def test_parquet_that_another_program_rewrote_is_refused(folder, name, change):
    pq.write_table(change(pq.read_table(folder / name)), content := io.BytesIO())
    with changed(folder / name, lambda _: content.getvalue()), pytest.raises(UserError, match="damaged"):
        (read_poses if name == POSES else load_scenario)(folder / name)
