import json
from dataclasses import replace

import numpy as np
import pytest
from sessions import sit
from studies import cubelab, edit, settings_with, tiny_scenario, tiny_study

from cubelab.analysis.checks import check_study
from cubelab.analysis.checks.study import take_faults
from cubelab.experiment.creation import create_study
from cubelab.experiment.study import NewScenario, new_study, open_study
from cubelab.stimuli import load_scenario
from cubelab.stimuli.generator import generate
from cubelab.stimuli.geometry import box
from cubelab.stimuli.scenario_file import scenario_bytes

CUBE, HAND, ADDED = 0, 2, 3
GOOD = tiny_scenario(duration=2.0).resampled(np.arange(121) / 60)  # The hand is on the cube at 1 s.
WALL = box((0, 0.2, 0.35), (0.3, 0.4, 0.05))


def with_cube(cube, scenario=GOOD):
    frames = len(scenario.times)
    return replace(
        scenario,
        names=(*scenario.names, "added"),
        boxes=np.hstack([scenario.boxes, np.tile(cube, (frames, 1, 1))]),
        present=np.hstack([scenario.present, np.ones((frames, 1), bool)]),
        colours=np.vstack([scenario.colours, scenario.colours[CUBE]]),
    )


def moved(index, offset, frames=slice(None), scenario=GOOD):
    boxes = scenario.boxes.copy()
    boxes[frames, index, :3] += offset
    return replace(scenario, boxes=boxes)


def absent(index, frames, scenario=GOOD):
    present = scenario.present.copy()
    present[frames, index] = False
    return replace(scenario, present=present)


def dropped_at(frame):
    fall = np.minimum(4.9 * np.maximum(GOOD.times - GOOD.times[frame], 0) ** 2, 0.3)
    return moved(ADDED, np.outer(fall, (0, -1, 0)), scenario=with_cube(box((0.5, 0.35, 0), (0.1, 0.1, 0.1))))


BESIDE = with_cube(box((0.5, 0.05, 0), (0.1, 0.1, 0.1)))
FAULTY = {
    "starts touching": (GOOD.between(1, 2), "hand", "touches c1 at the start, at 0.00 s"),
    "ends touching": (GOOD.between(0, 1), "hand", "touches c1 at the end, at 1.00 s"),
    "vanishes touching": (absent(HAND, slice(61, None)), "hand", "touches c1 at the end, at 1.00 s"),
    "never touches": (moved(HAND, (0, 0.02, 0)), "hand", "touches no cube"),
    "one frame, no cube": (absent(CUBE, 0).between(0, 0), "hand", "touches no cube"),
    "hangs before it falls": (dropped_at(60), "floating", "added floats from 0.00 to 1.23 s"),
    "pause": (GOOD.resampled(np.delete(GOOD.times, range(13, 30))), "tracking", "no frame from 0.20 to 0.50 s"),
    "hand drops out": (absent(HAND, slice(12, 30)), "tracking", "hand is missing from 0.20 to 0.50 s"),
    "cube vanishes": (absent(ADDED, slice(90, None), BESIDE), "tracking", "added is missing from 1.50 to 2.00 s"),
    "cube appears": (absent(ADDED, slice(30), BESIDE), "tracking", "added is missing from 0.00 to 0.50 s"),
    "jump": (moved(HAND, (0, 0, 0.3), slice(90, None)), "tracking", "hand jumps 30 cm in 17 ms at 1.50 s"),
    "blocked": (with_cube(WALL), "view", "added blocks the participant's view of where hand touches c1"),
    "blocked in another room": (with_cube(WALL).shifted(np.array([2, 0.8, -3])), "view", "At 0.98 s, added blocks"),
}
SOUND = {
    "plain": GOOD,
    "slow tracker": tiny_scenario(duration=6.0),
    "short fall": dropped_at(0),
    "stack": with_cube(box((0.5, 0.15, 0), (0.1, 0.1, 0.1)), replace(BESIDE, names=(*GOOD.names, "base"))),
    "hand comes late and leaves early": absent(HAND, np.r_[:20, 100:121]),
    "untracked under a cover": absent(ADDED, slice(30, 50), with_cube(box((0, 0.02, 0), (0.04, 0.04, 0.04)))),
    "wall behind": with_cube(WALL * [1, 1, -1, 1, 1, 1, 1, 1, 1, 1]),
}


@pytest.mark.parametrize("name", FAULTY)
def test_a_planted_fault_in_a_take_is_named_with_its_time(name):
    scenario, check, message = FAULTY[name]
    [found] = take_faults("take", scenario, settings_with())
    assert (found.check, found.scenario, found.is_fault) == (check, "take", True)
    assert message in found.message


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_take_has_no_fault(name):
    assert take_faults("take", SOUND[name], settings_with()) == []


def test_the_view_is_from_the_place_in_the_settings():
    assert take_faults("take", with_cube(WALL), settings_with(scene={"eye_height": 1.5, "distance": 0.5})) == []


def test_independent_synthetic_takes_have_no_fault(sample_tracks):
    files = sorted(set(sample_tracks.glob("*.csv")) - {sample_tracks / "labels.csv", sample_tracks / "truth.csv"})
    assert [take_faults(file.stem, load_scenario(file), settings_with()) for file in files] == [[]] * 10


@pytest.fixture(scope="module")
def takes():
    rng = np.random.default_rng(5)
    return [(f"{action}{n}", action, generate(action, rng)) for action in ("hide", "push") for n in range(12)]


def study_of(folder, takes):
    with new_study(folder, settings_with(actions={"hide": "Hide", "push": "Push"})) as study:
        study.add([NewScenario(name, action, scenario_bytes(take)) for name, action, take in takes])
    return study


def faults(study):
    return [finding for finding in check_study(study) if finding.is_fault]


@pytest.mark.parametrize(("seed", "each"), [(1, 31), (2, 6), (3, 2)])
def test_a_generated_study_passes(tmp_path, seed, each):
    found = check_study(create_study(tmp_path, seed, each))
    remarks = {31: [], 6: ["counts"], 2: ["counts", "chain", "opening", "demonstrator", "layout"]}
    assert [(finding.check, finding.is_fault) for finding in found] == [(check, False) for check in remarks[each]]
    assert all("Too few scenarios" in finding.message for finding in found[1:])


def test_two_swapped_labels_are_found(tmp_path, takes):
    swapped = {"hide3": "push", "push4": "hide"}
    found = faults(study_of(tmp_path, [(name, swapped.get(name, action), take) for name, action, take in takes]))
    assert [(finding.check, finding.scenario) for finding in found] == [("chain", "hide3"), ("chain", "push4")]
    assert "% like hide" in found[0].message


def test_a_hand_that_starts_higher_for_one_action_gives_it_away(tmp_path, takes):
    def higher(take):
        return moved(take.hand, np.outer(np.maximum(1 - take.times * 2, 0), (0, 0.3, 0)), scenario=take)

    [found] = faults(study_of(tmp_path, [(n, a, higher(take) if a == "push" else take) for n, a, take in takes]))
    assert found.check == "opening"
    assert "how the hand starts" in found.message


@pytest.mark.parametrize(
    ("kind", "names", "messages"),
    [
        ("demonstrator", "A" * 11 + "B" * 12 + "A", ["A goes with hide, in 11 of 12", "B goes with push, in 11 of 12"]),
        ("demonstrator", "AB" * 12, []),
        ("demonstrator", "A" * 24, []),
        ("layout", "aaabcdefghijklmnopqrstuv", ["a goes with hide, in 3 of 3 takes: hide0, hide1, hide2"]),
        ("layout", "aabbccddeeff" * 2, []),
    ],
)
def test_a_demonstrator_or_layout_must_not_go_with_one_action(tmp_path, takes, kind, names, messages):
    marked = [(n, a, replace(take, **{kind: name})) for (n, a, take), name in zip(takes, names, strict=True)]
    found = faults(study_of(tmp_path, marked))
    assert [finding.check for finding in found] == [kind] * len(messages)
    assert all(message in finding.message for finding, message in zip(found, messages, strict=True))


@pytest.mark.parametrize("each", [0, 1])
def test_a_study_without_test_trials_is_at_fault_but_its_takes_are_not(tmp_path, each):
    [found] = faults(create_study(tmp_path, 4, each))
    assert (found.scenario, "no test trials" in found.message) == (None, True)


def test_unequal_counts_are_a_fault_unless_allowed(tmp_path):
    study = tiny_study(tmp_path)
    edit(tmp_path / "catalog.csv", "lay2,lay,test", "lay2,lay,retired")
    assert ["push 2, lay 1" in finding.message for finding in faults(study)] == [True]
    edit(tmp_path / "study.yaml", "unequal_counts: false", "unequal_counts: true")
    assert faults(open_study(tmp_path)) == []


def test_a_change_since_the_first_session_is_a_fault(tmp_path):
    study = tiny_study(tmp_path)
    sit(study, "P1")
    assert faults(study) == []
    edit(tmp_path / "study.yaml", "gap: 0.2", "gap: 0.9")
    assert ["first session, in timing.gap" in finding.message for finding in faults(open_study(tmp_path))] == [True]


def test_damaged_and_unlisted_files_do_not_stop_the_other_checks(tmp_path):
    study = tiny_study(tmp_path)
    study.scenario_path("push1").write_bytes(b"PAR1")
    study.scenario_path("stray").write_bytes(scenario_bytes(GOOD))
    study.scenario_path("lay2").write_bytes(scenario_bytes(GOOD.between(0, 1)))
    assert [finding[:2] for finding in faults(study)] == [("catalog", "stray"), ("file", "push1"), ("hand", "lay2")]


def test_the_command_reports_illegible_texts_beside_a_wrong_catalog(tmp_path):
    tiny_study(tmp_path, texts={"desktop_button": "W" * 200})
    edit(tmp_path / "catalog.csv", "lay2,lay,test", "lay2,lay,exam")
    lines = [json.loads(line) for line in cubelab("check", tmp_path, "--json", succeeds=False).stdout.splitlines()]
    found = {line["check"]: line["message"] for line in lines if line["is_fault"] and line["scenario"] is None}
    assert "too long to be legible" in found["texts"]
    assert "'exam' is not one of" in found["catalog"]


def test_the_command_succeeds_with_remarks_alone(tmp_path):
    tiny_study(tmp_path, tests=1)
    printed = cubelab("check", tmp_path).stdout
    assert "Remark (counts): The paper has 30 test trials of each action, but here push has 1, lay has 1." in printed
    assert "0 faults and 5 remarks" in printed
