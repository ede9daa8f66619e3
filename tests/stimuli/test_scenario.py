from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation, Slerp
from studies import tiny_scenario

from cubelab.stimuli import UserError, load_scenario, scenario_file
from cubelab.stimuli.generator import generate
from cubelab.stimuli.poses import quaternions
from cubelab.stimuli.scenario_file import parse_scenario, scenario_bytes

CUT = replace(generate("cut", np.random.default_rng(0)), demonstrator="Jörg", date="2027-01-02")
TINY = scenario_bytes(tiny_scenario())


def test_a_file_gives_back_everything_and_opens_as_a_plain_table(tmp_path):
    (path := tmp_path / "take.parquet").write_bytes(scenario_bytes(CUT))
    found = load_scenario(str(path))
    assert all(np.array_equal(getattr(found, field.name), getattr(CUT, field.name)) for field in fields(CUT))
    assert np.array_equal(pd.read_parquet(path).query("object == 'hand'").y, CUT.boxes[:, CUT.hand, 1])


def test_a_newer_format_is_refused(monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(scenario_file, "FORMAT", 2)
        content = scenario_bytes(tiny_scenario())
    with pytest.raises(UserError, match=r"has format 2.*Update cubelab"):
        parse_scenario(content, Path("take.parquet"))


@given(st.integers(0, len(TINY) - 1), st.integers(1, 255))
def test_a_damaged_byte_never_changes_the_motion_unnoticed(place, flip):
    content = bytearray(TINY)
    content[place] ^= flip
    with suppress(UserError):
        assert np.array_equal(parse_scenario(bytes(content), Path("take.parquet")).boxes, tiny_scenario().boxes)


@given(st.floats(0, 1), st.integers(0, 1000))
def test_replay_interpolates_between_uneven_frames(share, seed):
    rng, scenario = np.random.default_rng(seed), tiny_scenario()
    times, turns = np.cumsum([0, *rng.uniform(0.005, 0.2, 20)]), Rotation.random(21, rng)
    scenario.boxes[:, 0, :7] = np.hstack([rng.normal(size=(21, 3)), turns.as_quat()])
    found = replace(scenario, times=times).at(time := share * times[-1]).boxes[0]
    assert found[:3] == pytest.approx([np.interp(time, times, scenario.boxes[:, 0, axis]) for axis in range(3)])
    assert Rotation.from_quat(found[3:7]).approx_equal(Slerp(times, turns)(time), atol=1e-6)
    assert np.linalg.norm(found[3:7]) == pytest.approx(1)


def test_objects_come_and_go_at_their_frames_and_the_ends_hold():
    divided = CUT.times[CUT.present[:, -1].argmax()]
    assert len(CUT.at(divided).boxes) == len(CUT.at(divided - 1e-6).boxes) + 1
    assert np.array_equal(CUT.at(-1).boxes, CUT.boxes[0, CUT.present[0]])
    assert np.array_equal(CUT.at(999).boxes, CUT.boxes[-1, CUT.present[-1]])


def test_a_scene_is_brought_to_the_table_from_anywhere():
    assert CUT.shifted(np.array([3, 0.8, -2])).on_table().boxes == pytest.approx(CUT.boxes)
    on_a_floor = tiny_scenario().shifted(np.array([4.0, 0, 4]))
    on_a_floor.boxes[:, 1] = (0, -0.02, 0, 0, 0, 0, 1, 10, 0.04, 10)
    assert on_a_floor.on_table().boxes[0, 0, :3] == pytest.approx((0, 0.1, 0))


def test_quaternions_of_poses_agree_with_scipy():
    turns = Rotation.concatenate([Rotation.random(200, 1), Rotation.from_rotvec(np.pi * np.eye(3))])
    poses = np.tile(np.eye(4), (len(turns), 1, 1))
    poses[:, :3, :3] = turns.as_matrix()
    assert Rotation.from_quat(quaternions(poses)).approx_equal(turns).all()
