"""Whole sessions through `cubelab run`, Valve's loader and the stand-in runtime."""

import csv

import numpy as np
import openvr
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation, Slerp
from standin import Participant, Runtime
from standin.runtime import placed
from studies import attempts_of, cubelab, edit, tiny_study

from cubelab.analysis import load_poses, load_trials
from cubelab.experiment.creation import create_study
from cubelab.experiment.plan import read_plan
from cubelab.experiment.study import open_study

pytestmark = pytest.mark.usefixtures("screen")

SIGNS = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])


@pytest.fixture(params=["generated", "imported"])
def ten_actions(request, tmp_path):
    folder = tmp_path / "study"
    if request.param == "generated":
        create_study(folder, seed=5, each=2)
    else:
        tracks = request.getfixturevalue("dev_tracks")
        files = {}
        with (tracks / "labels.csv").open(encoding="utf-8") as labels:
            for row in csv.DictReader(labels):
                files.setdefault(row["action"], []).append(tracks / row["file"])
        cubelab("init", folder, "--empty", "--seed", 5)
        cubelab("import", folder, *(f for each in files.values() for f in each[:2]), "--labels", tracks / "labels.csv")
    edit(folder / "study.yaml", "antialiasing: 4", "antialiasing: 0")
    return open_study(folder)


def corners_at(scenario, index, time):
    """An object's corners in table coordinates, worked out apart from the product."""
    track, ground = scenario.boxes[:, index], scenario.boxes[0, scenario.ground]
    centre = [np.interp(time, scenario.times, track[:, axis]) for axis in range(3)]
    turn = Slerp(scenario.times, Rotation.from_quat(track[:, 3:7]))(np.clip(time, 0, scenario.duration))
    corners = turn.apply(SIGNS * track[0, 7:]) + centre - ground[:3] - (0, ground[8] / 2, 0)
    return np.maximum(corners, (-np.inf, 0, -np.inf))  # A tracked cube may be sunk a little into the table.


def inside(outline, rows, columns, margin):
    sides = ConvexHull(outline).equations
    return (np.stack([rows, columns], axis=-1) @ sides[:, :2].T + sides[:, 2] < margin).all(axis=-1)


def check_picture(runtime, person, scenario, time):
    """Each cube's colour is inside its projected outline, and fills it where no other cube is in the way."""
    frame, checked = runtime.last_shown, 0
    there = [i for i in (*scenario.cubes, scenario.hand) if scenario.present[scenario.times <= time][-1, i]]
    for eye, picture in frame.eyes.items():
        rows, columns = np.indices(picture.shape[:2]) + 0.5
        outlines = {
            i: [runtime.pixel_of(frame, eye, person.in_room(corner)) for corner in corners_at(scenario, i, time)]
            for i in there
        }
        wide = {i: inside(outline, rows, columns, 0.3) for i, outline in outlines.items()}
        hue = picture / np.maximum(np.linalg.norm(picture, axis=-1, keepdims=True), 1)
        for i, outline in outlines.items():
            coloured = hue @ (scenario.colours[i] / np.linalg.norm(scenario.colours[i])) > 0.9997
            alike = [wide[j] for j in there if (scenario.colours[j] == scenario.colours[i]).all()]
            assert not (coloured & ~np.any(alike, axis=0)).any(), f"{scenario.names[i]} is out of place"
            alone = inside(outline, rows, columns, -0.3) & ~np.any([wide[j] for j in there if j != i], axis=0)
            assert coloured[alone].all(), f"{scenario.names[i]} is missing: {picture[alone & ~coloured]}"
            checked += alone.sum()
    return checked


def test_a_scripted_participant_does_training_and_test(ten_actions):
    study, runtime = ten_actions, Runtime(size=(270, 300))
    times = np.random.default_rng(1).uniform(1.5, 2.5, 20)
    person = Participant(runtime, 10, response_time=lambda n: times[n], choice=lambda n: 3 * n % 10)
    pixels_checked = []

    def inspect():
        runtime.throttle = 17  # The examples take two minutes, so they are watched at five frames a second.
        while len(person.showings) < 10 or person.showings[-1].chosen_at is None:
            yield
        runtime.throttle = 0
        for number, name in enumerate(read_plan(study.folder / "sessions" / "P1" / "1").order, start=10):
            scenario = study.load(name)
            while len(person.showings) <= number:
                yield
            for wait in (0.0, 0.8, 0.6):
                yield from person.wait(wait)
                time = runtime.last_shown.photons - person.showings[number].onset
                pixels_checked.append(check_picture(runtime, person, scenario, time))
                runtime.head = runtime.head @ placed((0.01, 0, 0), yaw=0.02 * (-1) ** number)

    assert runtime.run("run", study.folder, "--participant", "P1", scripts=[person.script(), inspect()]) == 0

    assert len(pixels_checked) == 30 and min(pixels_checked) > 50
    trials, seen, actions = load_trials(study.folder), person.showings[10:], list(study.settings.actions)
    tests = {entry.scenario: entry.action for entry in study.catalog() if entry.use == "test"}
    assert sorted(trials.scenario) == sorted(tests) and list(trials.trial) == list(range(1, 11))
    assert list(trials.action) == [tests[name] for name in trials.scenario]
    assert list(trials.choice) == [actions[3 * n % 10] for n in range(10, 20)]
    assert list(trials.correct) == list(trials.choice == trials.action)
    assert list(trials.response_time) == pytest.approx(times[10:], abs=1e-4)
    assert list(trials.choice_time) == pytest.approx([each.chosen_at - each.press for each in seen], abs=1e-4)
    assert set(trials.display) == {"headset"} and not trials.timed_out.any() and not trials.dropped_frames.any()
    for each in seen:
        # The last frame with cubes was begun, 23.5 ms before it was seen, before the press could be known.
        assert each.last_seen - 0.0235 < each.press + 0.003
    examples = load_trials(study.folder, every_attempt=True).query("phase == 'training'")
    assert list(examples.action) == actions and (examples.seen == examples.duration).all()
    assert runtime.identified and len(runtime.pulses) == 21


@pytest.mark.parametrize(
    ("controller", "headset", "menu", "hand"),
    [
        ("vive_controller", "vive_pro", "application_menu", "left"),
        ("knuckles", "indexhmd", "b", "right"),
        ("oculus_touch", "rift", "y", "left"),
    ],
)
def test_each_kind_of_controller_can_answer_and_ask_for_a_rest(tmp_path, controller, headset, menu, hand):
    study, runtime = tiny_study(tmp_path, tests=1), Runtime(controller_type=controller, headset_type=headset)
    runtime.awake = {"left": True, "right": True}
    person = Participant(runtime, 2, choice=lambda n: 1, hand=hand)

    def ask_for_a_rest():
        while len(person.showings) < 3:
            yield
        runtime.click(runtime.clock(), menu, hand)

    assert runtime.run("run", tmp_path, "--participant", "P1", scripts=[person.script(), ask_for_a_rest()]) == 0
    assert [(row["choice"], row["hand"]) for row in attempts_of(study)] == [("lay", hand)] * 2
    assert (tmp_path / "sessions/P1/1/journal.jsonl").read_text(encoding="utf-8").count('"rested"') == 1


def test_the_table_comes_to_the_participant_and_can_be_recentred(tmp_path):
    study, runtime = tiny_study(tmp_path, tests=1), Runtime(size=(270, 300))
    worn, runtime.head = runtime.head, placed((-1.5, 0.8, 2.0), yaw=-2.0)  # lying on a desk
    person, checked = Participant(runtime, 2), []

    def move():
        person.idle = True
        yield from person.wait(0.2)
        runtime.head, person.idle = worn, False
        person.sit_down()
        for number in range(2):
            while len(person.showings) <= number:
                yield
            checked.append(check_picture(runtime, person, study.load(["push0", "lay0"][number]), 0.0))
            yield from person.until("names")
            runtime.head = placed((2.0, 1.1 + number, 1.0), yaw=-0.7)
            runtime.send(openvr.VREvent_StandingZeroPoseReset)
            person.sit_down()

    assert runtime.run("run", tmp_path, "--participant", "P1", scripts=[person.script(), move()]) == 0
    assert len(checked) == 2 and min(checked) > 200


def test_a_session_on_the_real_clock_logs_poses_in_table_coordinates(tmp_path):
    study, runtime = tiny_study(tmp_path, tests=1, duration=0.6), Runtime(real_time=True, rate=60, size=(108, 120))
    person = Participant(runtime, 2, response_time=lambda n: 0.4)
    assert runtime.run("run", study.folder, "--participant", "P1", scripts=[person.script()]) == 0

    trials = load_trials(study.folder)
    truth = [each.press - each.onset for each in person.showings if each.chosen_at][-2:]
    assert list(trials.response_time) == pytest.approx(truth, abs=0.02)  # a busy machine may cost it a frame
    poses = load_poses(study.folder, "p1", attempt=trials.attempt[0]).query("stage != 'before'")
    assert poses[["head_x", "head_y", "head_z"]].to_numpy() == pytest.approx(
        np.tile([0, 0.7, 1.25], (len(poses), 1)), abs=1e-5
    )
    expected = np.linalg.inv(person.room_from_table) @ runtime.hands["right"]
    logged = poses.filter(like="controller").iloc[1].to_numpy()
    assert logged[:3] == pytest.approx(expected[:3, 3], abs=1e-5)
    assert Rotation.from_quat(logged[3:]).as_matrix() == pytest.approx(expected[:3, :3], abs=1e-5)
