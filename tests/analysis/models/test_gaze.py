import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import reaches_table
from PIL import Image
from scipy.interpolate import PchipInterpolator
from scipy.spatial.transform import Rotation
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import DotProduct
from studies import cubelab, tiny_scenario

from cubelab.analysis.models import learn_reaching, scan_path, watch_reaches
from cubelab.analysis.models.gaze import observer
from cubelab.analysis.models.gaze.cubes import landings, reaches_of
from cubelab.analysis.models.gaze.echo import EchoStateGp
from cubelab.analysis.models.gaze.findings import arrivals, contrasts, discrimination
from cubelab.analysis.models.gaze.forward import SACCADE, STEP, PositionRun, learn_position, learn_preshape
from cubelab.analysis.models.gaze.layouts import BEND_FROM, real_aperture, stimulus
from cubelab.analysis.models.gaze.observer import Knowledge, watch
from cubelab.analysis.models.gaze.overlay import with_gaze
from cubelab.analysis.models.gaze.recordings import read_recordings
from cubelab.analysis.models.gaze.salience import Picture, SalienceMap
from cubelab.stimuli import Scenario, UserError, load_scenario
from cubelab.stimuli.generator import generate
from cubelab.stimuli.geometry import box
from cubelab.stimuli.touches import touch_events


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    reaches_table().to_csv((folder := tmp_path_factory.mktemp("grasp")) / "reaches.csv", index=False)
    return folder


@pytest.fixture(scope="module")
def taught(folder):
    recordings, _ = read_recordings(folder)
    reaches = [stimulus(own, own.trial % 4) for own in recordings]
    preshapes = [learn_preshape([real_aperture(own) for own in recordings if own.size == size]) for size in "SL"]
    return reaches, Knowledge(
        learn_position([r.hand for r in reaches], [r.goals[r.target] for r in reaches]), preshapes
    )


def test_the_echo_state_process_is_a_gaussian_process_on_the_reservoirs_states():
    rng = np.random.default_rng(0)
    inputs, new = rng.normal(size=(80, 2)), rng.normal(size=(9, 2))
    outputs = np.sin(inputs[:, :1]) + np.roll(inputs[:, 1:], 1)
    model = EchoStateGp([inputs], [outputs], ridge=2.0)
    oracle = GaussianProcessRegressor(DotProduct(0, "fixed"), alpha=2.0).fit(model.states(inputs), outputs)
    noise = np.mean((oracle.predict(model.states(inputs)) - outputs[:, 0]) ** 2)
    (mean, variance), (wanted, spread) = model.predict(model.states(new)), oracle.predict(model.states(new), True)
    np.testing.assert_allclose(mean[:, 0], wanted, atol=1e-8)
    np.testing.assert_allclose(variance[:, 0], noise * (1 + spread**2 / 2), rtol=1e-5)


@settings(max_examples=10)
@given(st.floats(-3, 3), st.floats(-2, 2))
def test_the_forward_model_does_not_depend_on_where_the_table_stands(taught, turn, shift):
    (reach, *_), knowledge = taught
    aheads = []
    for rotation, offset in ((np.eye(3), 0), (Rotation.from_euler("y", turn).as_matrix(), shift)):
        run = PositionRun(knowledge.position, reach.goals @ rotation + offset, reach.hand[0] @ rotation + offset)
        for hand in reach.hand[1:6]:
            run.see(hand @ rotation + offset)
        aheads.append((run.ahead - offset) @ rotation.T)
    np.testing.assert_allclose(*aheads, atol=1e-8)


def test_the_map_keeps_half_of_what_it_was():
    salience, none = SalienceMap(Picture(np.zeros(2), 16.0)), np.zeros(1)
    hand, goal = np.array([(0.5, 0, 3.5)]), np.array([(15.5, 0, 12.5)])
    first, second = salience.add(hand, none + 0.3, goal, none), salience.add(hand, none, goal, none + 0.2)
    assert first.shape == (16, 16) and (first[3, 0], second[3, 0], second[12, 15]) == pytest.approx((1, 0.5, 1), 1e-4)
    assert first[3, 4] < 0  # the surround
    assert salience.peak()[1] == 0


def test_what_the_fovea_does_not_cover_changes_no_belief(taught, monkeypatch):
    (reach, *_), knowledge = taught
    other = reach._replace(aperture=reach.aperture + np.arange(len(reach.aperture))[:, None] / 5)
    assert (watch(reach, knowledge).chosen, watch(other, knowledge).chosen) == (0, 1)
    monkeypatch.setattr(observer, "FOVEA", 1e-6)
    assert all((watch(own, knowledge).beliefs[:8] == 0.5).all() for own in (reach, other))


def test_the_observer_knows_neither_the_future_nor_the_target(taught):
    reaches, knowledge = taught
    for reach in reaches[::5]:
        hand, aperture = reach.hand.copy(), reach.aperture.copy()
        hand[5:], aperture[5:] = hand[5:] * (1, 1, -1), 0
        first = watch(reach, knowledge)
        second = watch(reach._replace(hand=hand, aperture=aperture, target=1 - reach.target), knowledge)
        np.testing.assert_array_equal(first.beliefs[:5], second.beliefs[:5])
        np.testing.assert_array_equal(first.eye[:7], second.eye[:7])


def test_the_hands_course_does_not_depend_on_its_target_until_late(folder):
    own = read_recordings(folder)[0][0]
    small, large = stimulus(own, 0), stimulus(own._replace(size="L"), 0)
    early = np.arange(len(small.hand)) * STEP <= BEND_FROM
    np.testing.assert_array_equal(small.hand[early], large.hand[early])
    np.testing.assert_allclose([small.hand[-1], large.hand[-1]], small.goals, atol=1e-9)


def test_the_papers_findings_on_real_reaches(outside):
    trials = watch_reaches(outside("grasp"))
    assert len(trials) == 4 * 477
    assert (contrasts(trials)["high"][:4] < 0).all()
    found = arrivals(trials).set_index("condition")
    assert (found.loc["preshape", "high"] < 0).all() and (found.loc["no forward model", "low"] > 0).all()
    assert (found["right"] > 80).all()
    told = discrimination(trials)["mid"]
    assert told["the observer, up to its decision"] > 70 and 43 < told["the same without preshape"] < 57


def test_the_command_gives_json_and_draws_the_figures(folder, tmp_path):
    reaches_table(1).assign(participant="Zoë").to_csv(tmp_path / "new.csv", index=False, sep=";", decimal=",")
    done = cubelab("model", "gaze", folder, "--test", tmp_path / "new.csv", "--json", "--figures", tmp_path / "out")
    rows = pd.DataFrame(map(json.loads, done.stdout.splitlines()))
    assert list(rows) == ["participant", "trial", "size", "preshape", "chosen", "arrival_ms"] and len(rows) == 32
    assert set(rows.participant) == {"Zoë"} and (rows["size"] == rows.chosen)[rows.preshape].all()
    assert set((rows.arrival_ms + 1000) % 192) == {0}
    assert rows.arrival_ms[rows.preshape].mean() < rows.arrival_ms[~rows.preshape].mean() - 100
    assert [np.ptp(Image.open(path)) for path in (tmp_path / "out").glob("fig[3-6]_*.png")] == [255] * 4


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.replace({"size": {"L": "XL"}}), "line 242, column size: 'XL' does not fit"),
        (lambda table: pd.concat([table, table[:1]]), "each time of a trial once"),
        (lambda table: table.assign(in_reach=0), "no reach of size S or L"),
        (lambda table: table[table.participant == "P0"], "by someone who is not being tested"),
    ],
)
def test_a_faulty_table_gives_its_cause(tmp_path, change, message):
    change(reaches_table(2)).to_csv(tmp_path / "reaches.csv", index=False)
    with pytest.raises(UserError, match=message):
        watch_reaches(tmp_path)


def test_a_missed_point_and_the_order_of_rows_change_little(folder, tmp_path):
    table = reaches_table()
    table.loc[10, ["RIndex4FingerTip.x", "RIndex4FingerTip.y", "RIndex4FingerTip.prob"]] = 0
    table[:30][::-1].to_csv(tmp_path / "reaches.csv", index=False)
    np.testing.assert_allclose(*(real_aperture(read_recordings(own)[0][0]) for own in (folder, tmp_path)), atol=0.1)


def test_the_eye_is_on_the_right_cube_before_the_hand_in_nine_of_ten_independent_tracks(dev_tracks):
    truth = pd.read_csv(dev_tracks / "truth.csv").set_index("file")
    early = []
    for file, own in truth.iterrows():
        (first, *_) = landings(load_scenario(dev_tracks / file))
        early.append(first["chosen"] == own["object_1"] and first["arrival_ms"] < 0)
    assert len(early) == 300 and np.mean(early) >= 0.9


def test_a_scan_path_follows_the_hand_but_goes_ahead_of_it_to_its_cube():
    scenario = generate("push", np.random.default_rng(1001))
    path, touch = scan_path(scenario), touch_events(scenario)[0]
    (landing,) = path[path.on != "hand"].itertuples()
    assert (landing.on, landing.favoured, landing.reach) == (
        touch.second,
        touch.second,
        1,
    ) and landing.time < touch.time
    assert path.time.diff().min() == pytest.approx(SACCADE) and path.time.max() > scenario.duration - SACCADE
    last = path.iloc[-1]
    hand = scenario.at(last.time - SACCADE).boxes[scenario.hand, :3]
    np.testing.assert_allclose(last[["x", "y", "z"]].astype(float), hand, atol=1e-9)

    marks = with_gaze(scenario, path).at(landing.time + 0.05).boxes[len(scenario.names) :]
    np.testing.assert_allclose(marks[:3, :3], [(landing.x, landing.y, landing.z)] * 3)

    arrays = {"boxes": scenario.boxes[:, ::-1], "present": scenario.present[:, ::-1], "names": scenario.names[::-1]}
    pd.testing.assert_frame_equal(scan_path(replace(scenario, **arrays)), path)


def test_a_second_reach_is_not_taken_for_one_to_the_cube_just_let_go_and_a_late_hand_is_not_foreseen():
    tops, times = np.array([(-0.3, 0.1, 0), (0.3, 0.1, 0), (0, 0.1, -0.4)]), np.arange(421) / 60
    stops = np.array([(0, 0.4, 0.6), (0, 0.4, 0.6), tops[0], tops[0], (0, 0.3, 0), tops[1]]) + np.array([0, 0.03, 0])
    hand = PchipInterpolator([0, 1.5, 3.5, 4, 5.5, 7], stops)(times)
    centres = np.hstack([hand[:, None], np.tile([(0, -0.05, 0), *(tops - np.array([0, 0.05, 0]))], (421, 1, 1))])
    boxes, present = box(centres, [[0.06] * 3, (2, 0.1, 2), *[[0.1] * 3] * 3]), np.ones((421, 5), bool)
    present[:60, 0] = False
    scenario = Scenario(times, ("hand", "ground", *"abc"), boxes, present, np.zeros((5, 3), np.uint8), "imported")
    assert [(own["cube"], own["chosen"]) for own in landings(scenario)] == [("a", "a"), ("b", "b")]
    assert scan_path(scenario).time.min() == 1


def test_a_scenario_without_a_reach_has_a_scan_path_but_teaches_nothing():
    scenario = tiny_scenario().between(0, 0.2)
    assert not reaches_of(scenario) and set(scan_path(scenario).on) == {"hand"}
    with pytest.raises(UserError, match="nothing to learn"):
        learn_reaching([scenario])
