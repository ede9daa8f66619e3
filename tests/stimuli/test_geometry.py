import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation, Slerp

from cubelab.stimuli.geometry import Solids, axes, blend, bounds, box, corners, gap, protrusion

QUARTER_TURNS = Rotation.create_group("O")


@st.composite
def boxes(draw):
    """Any rotation, a turn about the vertical, or none but quarter turns, which makes edges parallel."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    turns = rng.normal(size=4), [0, rng.normal(), 0, 1], QUARTER_TURNS[rng.integers(24)].as_quat()
    turn = np.array(draw(st.sampled_from(turns)))
    return box(rng.uniform(-0.15, 0.15, 3), rng.uniform(0.02, 0.3, 3), turn / np.linalg.norm(turn))


def scipy_corners(one):
    signs = np.array([[x, y, z] for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
    return one[:3] + Rotation.from_quat(one[3:7]).apply(signs * one[7:])


@given(boxes())
def test_axes_corners_and_bounds_agree_with_scipy(one):
    expected = scipy_corners(one)
    assert axes(one) == pytest.approx(Rotation.from_quat(one[3:7]).as_matrix())
    assert corners(one) == pytest.approx(expected)
    assert np.array(bounds(one)) == pytest.approx(np.array([expected.min(axis=0), expected.max(axis=0)]))


@given(boxes(), boxes())
def test_the_gap_is_how_far_the_origin_lies_outside_the_minkowski_difference(a, b):
    hull = ConvexHull((scipy_corners(a)[:, None] - scipy_corners(b)).reshape(-1, 3))
    assert gap(a, b) == pytest.approx(hull.equations[:, 3].max(), abs=1e-9)
    assert gap(b, a) == pytest.approx(gap(a, b), abs=1e-12)


@given(boxes(), boxes())
def test_the_shortcuts_of_the_touch_search_are_safe(a, b):
    (low_a, high_a), (low_b, high_b) = bounds(a), bounds(b)
    assert gap(a, b) <= Solids.of(a).gap_at_most(Solids.of(b)) + 1e-12
    assert max((low_a - high_b).max(), (low_b - high_a).max()) <= 3**0.5 * max(gap(a, b), 0) + 1e-12


@given(boxes(), boxes())
def test_protrusion_is_the_furthest_corner_past_a_face(inner, outer):
    faces = ConvexHull(scipy_corners(outer)).equations
    expected = (scipy_corners(inner) @ faces[:, :3].T + faces[:, 3]).max()
    assert protrusion(inner, outer) == pytest.approx(expected, abs=1e-9)


@given(boxes(), boxes(), st.floats(0, 1))
def test_blend_moves_in_a_line_and_turns_at_an_even_pace(a, b, share):
    mixed, ends = blend(a, b, share), Rotation.from_quat([a[3:7], b[3:7]])
    assert mixed[:3] == pytest.approx((1 - share) * a[:3] + share * b[:3])
    turned, expected = Rotation.from_quat(mixed[3:7]), Slerp([0, 1], ends)(share)
    for end in ends:  # Angles, since a half turn may go either way round.
        assert (turned * end.inv()).magnitude() == pytest.approx((expected * end.inv()).magnitude(), abs=1e-6)


def test_a_rounded_quaternion_does_not_open_a_gap_between_nearly_parallel_boxes():
    turns = Rotation.from_rotvec([[0, 0.7, 0], [1e-5, 0.7, 0]]).as_quat().round(5)
    assert gap(*box([[0, 0, 0], [0, 0.1, 0]], [0.1] * 3, turns)) == pytest.approx(0, abs=1e-5)


def test_boxes_broadcast():
    row = box([[0.2, 0, 0], [0.3, 0, 0], [0.4, 0, 0]], [0.1] * 3)
    one = box([0, 0, 0], [0.1] * 3)
    assert gap(one, row) == pytest.approx([0.1, 0.2, 0.3])
    assert protrusion(row, one) == pytest.approx([0.2, 0.3, 0.4])
    assert gap(row[:, None], row[:2]) == pytest.approx(np.array([[-0.1, 0], [0, -0.1], [0.1, 0]]))
    assert gap(row[:0], one).shape == (0,)
