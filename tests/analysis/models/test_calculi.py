import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from studies import tiny_scenario

from cubelab.analysis.models import calculi, qualitative_relations
from cubelab.analysis.models.calculi import DIRECTIONS, MISSING, MOTIONS, SIGNS, VOXELS
from cubelab.stimuli import UserError
from cubelab.stimuli.geometry import box
from cubelab.stimuli.scenario import Scenario

ARGD = {"close": 10, "near": 20, "far": 30, "veryfar": 40}
QSRLIB = {
    "data1_cardir_defaults": ("cardir", DIRECTIONS, calculi.cardinal_direction),
    "data1_mos_defaults": ("mos", MOTIONS, calculi.moving_or_static),
    "data1_mos_q_factor_2p0": ("mos", MOTIONS, lambda points: calculi.moving_or_static(points, 2.0)),
    "data1_qtcbs_novalidate_nocollapse": ("qtcbs", SIGNS, calculi.qtc_b),
    "data1_qtccs_novalidate_nocollapse": ("qtccs", SIGNS, calculi.qtc_c),
    "data2_argd_defaults": ("argd", list(ARGD), lambda a, b: calculi.qualitative_distance(a, b, list(ARGD.values()))),
}


def words(codes):
    return "".join(SIGNS[code] for code in np.ravel(codes))


def test_every_answer_of_qsrlib_is_reproduced(outside):
    folder = outside("qsrlib")
    assert {path.stem for path in folder.glob("data*.txt")} == set(QSRLIB)
    for name, (key, symbols, calculus) in QSRLIB.items():
        table = pd.read_csv(folder / f"{name[:5]}.csv")
        points = np.stack([table.filter(regex=f"^{axis}") for axis in "xy"], axis=-1)
        pairs, *sides = calculi.all_pairs(points)
        objects = [(i,) for i in range(points.shape[1])] if key == "mos" else pairs
        codes = np.atleast_3d(calculus(points) if key == "mos" else calculus(*sides))
        ours = [
            f"{time}.0,{','.join(f'o{i + 1}' for i in which)},{{'{key}': '{','.join(symbols[c] for c in slots)}'}}"
            for time, row in enumerate(codes.tolist(), start=len(points) - len(codes) + 1)
            for which, slots in zip(objects, row, strict=True)
        ]
        assert ours == json.loads((folder / f"{name}.txt").read_text("utf-8")), name


@pytest.mark.parametrize(
    ("degrees", "exact", "tolerant"),
    [(20, "-0-0", "-000"), (-45, "-0+0", "-0+0"), (100, "+0-0", "00-0"), (-170, "+0+0", "+000")],
)
def test_the_angle_tolerance_of_qtc(degrees, exact, tolerant):
    a = np.array([(0, 0), (np.cos(np.radians(degrees)), np.sin(np.radians(degrees)))])
    b = np.array([5.0, 0])
    assert (words(calculi.qtc_c(a, b)), words(calculi.qtc_c(a, b, angle=np.pi / 5))) == (exact, tolerant)
    assert words(calculi.qtc_c(a, b, threshold=1.0)) == "0000"


def test_the_27_voxels():
    places = np.array([(0.4, 0.9, -1.4), (0.6, 0, 0), (0, -1.1, 0), (-1, 2, -2), (0, 0, 1.6)])
    codes = calculi.voxel_direction(np.zeros(3), places, np.array([1.0, 2, 3]))
    assert [VOXELS[code] for code in codes] == ["eq", "e", "b", "nwa", "s"] and len(set(VOXELS)) == 27


BEND = np.array([(-2, 0.5, 0), (-1, 0, 0), (0, 0, 0)])  # It ends along +x, bending to +y: its frame is the axes.


@pytest.mark.parametrize(("axis", "slot"), [("z", 0), ("y", 1), ("x", 2)])
@pytest.mark.parametrize(("degrees", "sign"), [(50, "+"), (-50, "-"), (20, "0")])
def test_qtc_3d_gives_the_turn_from_one_frenet_serret_frame_to_the_other(axis, slot, degrees, sign):
    other = Rotation.from_euler(axis, degrees, degrees=True).apply(BEND) + np.array([9, 0, 0])
    assert words(calculi.qtc_3d(BEND, other, angle=np.pi / 5))[2:] == "000"[:slot] + sign + "000"[slot + 1 :]


def test_a_straight_path_has_no_frame():
    assert words(calculi.qtc_3d(BEND, np.array([(9.0, 0, 0), (8, 0, 0), (7, 0, 0)]))) == "--???"


@given(st.integers(0, 10**6))
def test_qtc_does_not_depend_on_the_rooms_axes_and_swaps_with_its_points(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.normal(size=(2, 6, 3))
    turn, shift = Rotation.random(random_state=seed), rng.normal(size=3)
    assert np.array_equal(
        calculi.qtc_3d(turn.apply(a) + shift, turn.apply(b) + shift, 0.1, 0.3), calculi.qtc_3d(a, b, 0.1, 0.3)
    )
    assert np.array_equal(calculi.qtc_c(a[:, :2], b[:, :2]), calculi.qtc_c(b[:, :2], a[:, :2])[:, [1, 0, 3, 2]])


def test_an_absent_point_has_no_relation():
    a, b = np.random.default_rng(0).normal(size=(2, 6, 3))
    a[2] = np.nan
    for codes, frames in (
        (calculi.cardinal_direction(a[:, :2], b[:, :2]), [2]),
        (calculi.voxel_direction(a, b, 1.0), [2]),
        (calculi.qualitative_distance(a, b, [1, 2]), [2]),
        (calculi.moving_or_static(a), [2, 3]),
        (calculi.qtc_b(b, a), [2, 3]),
        (calculi.qtc_3d(b, a), [2, 3, 4]),
    ):
        missing = (codes.reshape(len(codes), -1) == MISSING).all(axis=1)
        assert list(np.flatnonzero(missing) + 6 - len(codes)) == frames


def test_wrong_shapes_and_bounds_are_refused():
    with pytest.raises(UserError, match="2 coordinates, not 3"):
        calculi.qtc_c(BEND, BEND)
    with pytest.raises(UserError, match="rising"):
        calculi.qualitative_distance(BEND, BEND, [2, 1])


def test_a_scenarios_relations_as_a_table():
    table = qualitative_relations(tiny_scenario(), rate=10).query("first == 'c1'").set_index("time")
    assert len(table) == 11 and set(table.second) == {"hand"} and pd.isna(table.qtcb[0.0])
    assert list(table.loc[0.2, ["voxel", "argd", "mos", "qtcb"]]) == ["a", "0.30", "s", "0,-"]
    assert table.qtcb[0.8] == "0,+" and (table.cardir[0.2], table.cardir[0.8]) == ("e", "w")


def test_a_hand_that_faces_a_cube_and_moves_to_its_own_right_has_a_plus_in_the_table():
    times = np.arange(5) / 24
    centres = [[(0.5 * time, 1, 0), (0, -1, 0), (0, 1, -1)] for time in times]
    boxes, colours = box(centres, np.full((5, 3, 3), 0.1)), np.zeros((3, 3), np.uint8)
    scenario = Scenario(times, ("hand", "ground", "cube"), boxes, np.ones((5, 3), bool), colours, "imported")
    table = qualitative_relations(scenario)
    assert set(table.qtcc[table["first"] == "hand"].dropna()) == {"0,0,+,0"}


def test_pixels_may_be_unsigned_and_an_angle_in_degrees_is_refused():
    a, b = np.array([[5, 5]], np.uint16), np.array([[5, 1]], np.uint16)
    assert calculi.DIRECTIONS[calculi.cardinal_direction(a, b)[0]] == "n"
    with pytest.raises(UserError, match="radians"):
        calculi.qtc_b(a, b, angle=36)
