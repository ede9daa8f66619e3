"""`cubelab model gestures`, on the 3cent data, on generated files and on a study."""

import json

import numpy as np
import pytest
from gesturing import LESSONS, again, taught
from made_up import write_gesture
from studies import cubelab, tiny_study

from cubelab.analysis.models.resonance.evaluation import recognise_gestures, scores
from cubelab.analysis.models.resonance.examples import read_examples, read_gesture
from cubelab.analysis.models.resonance.knowledge_file import load_knowledge
from cubelab.analysis.models.resonance.movement import hand_path
from cubelab.stimuli.errors import UserError
from cubelab.stimuli.generator import generate

GOOD = "1.5 2 3 1000\n4 5 -6 1020\n7 8 9 1100\n"


@pytest.fixture
def two_people(tmp_path):
    for seed, person in enumerate(("ann", "bo")):
        for name, movement in LESSONS[1:]:
            write_gesture(tmp_path / "data" / person / f"{name}.csv", again(movement, size=1 + seed / 4, seed=seed))
    return tmp_path / "data"


def test_other_peoples_gestures_are_recognised_whole_and_halfway(outside):
    found = scores(recognise_gestures(outside("3cent")))
    assert found["right"] >= 97 and found["halfway"] >= 80
    assert found["known_rejected"] < 1 and found["untaught_rejected_finished"] > 40


def test_the_command_reads_halves_without_being_told_and_ignores_their_names(two_people, tmp_path):
    for number, (_, movement) in enumerate(LESSONS[1:]):
        write_gesture(tmp_path / "test" / "cy" / f"{number}.csv", again(movement, seed=5), len(movement.times) // 2)
    write_gesture(tmp_path / "test" / "cy" / "circle.csv", again(LESSONS[1][1]))
    write_gesture(tmp_path / "test" / "cy" / "other.csv", again(LESSONS[1][1], size=-1))
    lines = cubelab("model", "gestures", two_people, "--test", tmp_path / "test", "--json").stdout.splitlines()
    assert {answer["file"]: answer["predicted"] for answer in map(json.loads, lines)} == {
        "cy/0.csv": "waving",
        "cy/1.csv": "surface",
        "cy/2.csv": "circle",
        "cy/circle.csv": "waving",
        "cy/other.csv": None,
    }


def test_nothing_is_learned_from_the_person_who_is_left_out(two_people):
    write_gesture(two_people / "bo" / "own.csv", again(LESSONS[1][1], size=-1))
    answers = recognise_gestures(two_people).set_index("file")
    assert answers.loc["bo/own.csv", "predicted"] is None and not answers.loc["bo/own.csv", "known"]
    assert scores(answers)["right"] == 100
    with pytest.raises(UserError, match="two people or more"):
        recognise_gestures(two_people / "bo")


def test_the_table_shows_the_papers_likelihood_and_save_overwrites_nothing(two_people, tmp_path):
    assert "paper's" in cubelab("model", "gestures", two_people).stdout
    cubelab("model", "gestures", two_people, "--save", tmp_path / "k.json")
    assert load_knowledge(tmp_path / "k.json").schemas == ["circle", "surface", "waving"]
    assert (
        "exists already"
        in cubelab("model", "gestures", two_people, "--save", tmp_path / "k.json", succeeds=False).stderr
    )


def test_a_scenarios_hand_path_is_learned_and_recognised():
    takes = {action: generate(action, np.random.default_rng(n)) for n, action in enumerate(("stir", "push", "shake"))}
    agent = taught([(action, hand_path(take)) for action, take in takes.items()])
    moved = takes["stir"].shifted(np.array([2.0, 0.8, -1.0]))
    assert agent.observe(hand_path(moved.resampled(np.arange(0, moved.duration, 1 / 45)))).verdict().schema == "stir"


def test_a_study_gives_its_hand_paths_by_action(tmp_path):
    study = tiny_study(tmp_path)
    examples = read_examples(tmp_path)
    assert [(each.file, each.name) for each in examples] == [entry[:2] for entry in study.in_use()]
    assert np.ptp(examples[0].movement.positions[:, 0, 0]) == pytest.approx(0.2)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffx y z time\r\n" + GOOD.replace("\n", "\r\n\r\n"),
        GOOD.replace(" ", ", ") + ",,,\n",
        GOOD.replace(" ", ";").replace(".", ","),
        GOOD.replace(" ", "\t").replace("-", "\N{MINUS SIGN}"),
    ],
)
def test_a_gesture_file_may_be_saved_in_other_ways(tmp_path, text):
    (path := tmp_path / "g.csv").write_bytes(text.encode("utf-8"))
    times, positions = read_gesture(path)
    assert times == pytest.approx([0, 0.02, 0.1]) and 1000 * positions[:2].ravel() == pytest.approx(
        [1.5, 2, 3, 4, 5, -6]
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GOOD + "1 2", "line 4: '1 2' is no position"),
        (GOOD.replace("-6", "nan"), "line 2: .* is no position"),
        (GOOD.replace("1020", "999"), "line 2: the time goes back"),
        (GOOD.replace("1100", "99000"), "line 3: the time is over 60 s"),
        ("", "line 1: the file ends"),
        ("\xff\xfe", "not UTF-8"),
    ],
)
def test_a_damaged_gesture_file_is_refused_with_its_place(two_people, content, message):
    (two_people / "bo" / "bad.csv").write_bytes(content.encode("latin-1"))
    with pytest.raises(UserError, match=rf"bad\.csv.*{message}"):
        read_examples(two_people)
