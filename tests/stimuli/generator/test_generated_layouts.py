import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from cubelab.stimuli.generator.layout import TABLE, deal_layout, turned
from cubelab.stimuli.generator.sight import blocks
from cubelab.stimuli.geometry import bounds, box, corners, gap, protrusion


@pytest.fixture(scope="module")
def layouts():
    rng = np.random.default_rng(0)
    return [deal_layout(rng) for _ in range(150)]


def test_the_table_top_is_centred_on_the_origin():
    assert np.array(bounds(TABLE)) == pytest.approx(np.array([(-0.75, -0.04, -0.5), (0.75, 0, 0.5)]))


def test_cubes_are_within_reach_and_well_apart(layouts):
    for layout in layouts:
        assert (np.abs(corners(layout.boxes)[..., [0, 2]]) <= (0.5, 0.33)).all()
        close = np.argwhere(np.triu(gap(layout.boxes[:, None], layout.boxes) < 0.04, 1))
        assert {frozenset(pair) for pair in close} == {frozenset(layout.stack), frozenset(layout.hiding)}


def test_layouts_differ(layouts):
    assert {len(layout.boxes) for layout in layouts} == {7, 8, 9}
    assert len({layout.name for layout in layouts}) == len(layouts)


def test_the_order_of_cubes_tells_nothing(layouts):
    for role in np.array([(*layout.stack, *layout.hiding) for layout in layouts]).T:
        assert set(role) >= set(range(7))


def test_there_is_always_a_stack_and_a_hidden_cube(layouts):
    for layout in layouts:
        base, top = layout.boxes[list(layout.stack)]
        assert top[1] - top[8] / 2 == pytest.approx(base[8])
        cover, hidden = layout.boxes[list(layout.hiding)]
        swollen = box(hidden[:3] + np.array([0, 0.0075, 0]), hidden[7:] + np.array([0.03, 0.015, 0.03]), hidden[3:7])
        assert protrusion(swollen, cover) < 1e-9


def test_a_box_blocks_only_what_lies_behind_it():
    wall = box((0, 0.1, 0), (0.2, 0.2, 0.02))[None]
    # From the eyes, the line over the wall's top comes down to the table at z = -0.6.
    points = np.array([(0, 0, -0.5), (0, 0, -0.7), (0, 0, 0.1), (0.3, 0, -0.1)])
    assert blocks(wall, points)[:, 0].tolist() == [True, False, False, False]


def test_turns_agree_with_scipy():
    angles = np.random.default_rng(0).uniform(-4, 4, (20, 3))
    assert Rotation.from_quat(turned(*angles.T)).approx_equal(Rotation.from_euler("YXZ", angles)).all()
