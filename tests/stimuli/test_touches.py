import numpy as np
import pytest
from esec_oracle import staged

from cubelab.stimuli import UserError
from cubelab.stimuli.thresholds import Thresholds
from cubelab.stimuli.touches import find_touches, touch_events

CUBE = 0.1, {0: (0, 0.05, 0)}
HALVES = {name: ((0.05, 0.1, 0.1), {0: (x, 0.05, 0)}) for name, x in (("right", 0.025), ("left", -0.025))}


def hand_over_cube(*gaps):
    return 0.06, {second: (0, 0.13 + gap, 0) for second, gap in enumerate(gaps)}


def test_a_touch_begins_at_4_mm_and_ends_past_8_mm():
    hand = hand_over_cube(0.02, 0.005, 0.004, 0.008, 0.009, 0.005)
    assert touch_events(staged(5, rate=1, hand=hand, cube=CUBE)) == [
        (2.0, "touch", "hand", "cube"),
        (4.0, "untouch", "hand", "cube"),
    ]


def test_the_thresholds_are_used():
    scene = staged(2, rate=1, hand=hand_over_cube(0.05, 0.015, 0.025), cube=CUBE)
    assert touch_events(scene) == []
    assert touch_events(scene, Thresholds(touch=0.02, release=0.03)) == [(1.0, "touch", "hand", "cube")]


def test_a_cube_first_seen_just_above_the_table_already_stands_on_it():
    assert touch_events(staged(1, cube=(0.1, {0: (0, 0.056, 0), 1: (0, 0.05, 0)}))) == []


@pytest.mark.parametrize("tracked_from", [0.0, 0.5])
def test_a_hand_that_is_first_seen_on_a_cube_touches_it_then(tracked_from):
    scene = staged(1, hand=hand_over_cube(0), cube=CUBE, absent={"hand": (0, tracked_from)})
    assert touch_events(scene) == [(tracked_from, "touch", "hand", "cube")]


@pytest.mark.parametrize("lost", ["hand", "cube"])
def test_a_dropout_is_no_event(lost):
    scene = staged(3, rate=2, hand=hand_over_cube(0.1, 0), cube=CUBE, absent={lost: (1.5, 2.5)})
    assert touch_events(scene) == [(1.0, "touch", "hand", "cube")]


def test_a_release_during_a_dropout_is_dated_when_it_is_seen():
    scene = staged(3, rate=2, hand=hand_over_cube(0.1, 0, 0.1), cube=CUBE, absent={"hand": (1.5, 2.5)})
    assert touch_events(scene)[-1] == (2.5, "untouch", "hand", "cube")


def test_a_split_names_the_tool_and_the_pieces_inherit_their_touches():
    knife = (0.01, 0.1, 0.2), {0: (0, 0.3, 0), 1: (0, 0.15, 0), 2: (0, 0.08, 0), 3: (0, 0.3, 0)}
    absent = {"cube": (2, 9), "left": (0, 2), "right": (0, 2)}
    assert touch_events(staged(3, rate=1, knife=knife, cube=CUBE, **HALVES, absent=absent)) == [
        (1.0, "touch", "cube", "knife"),
        (2.0, "split", "knife", "cube"),
        (3.0, "untouch", "left", "knife"),
        (3.0, "untouch", "right", "knife"),
    ]


def test_cubes_that_appear_elsewhere_are_no_pieces():
    absent = {"cube": (1, 9), "left": (0, 1), "right": (0, 1)}
    assert touch_events(staged(2, cube=(0.1, {0: (0.5, 0.05, 0)}), **HALVES, absent=absent)) == []


def test_a_cube_is_hidden_until_its_cover_rises():
    cover = 0.2, {0: (0, 0.1, 0), 1: (0, 0.11, 0), 2: (0, 0.12, 0), 3: (0, 0.11, 0), 4: (0, 0.108, 0)}
    scene = staged(4, rate=1, cube=CUBE, cover=cover)
    touches, cube = find_touches(scene), scene.names.index("cube")
    assert touches.seen[cube].tolist() == [False, False, True, True, False]
    assert touches.emerged == [(2, cube)]


def test_a_cover_that_drops_out_shows_the_cube_without_an_event():
    scene = staged(2, rate=1, cube=CUBE, cover=(0.2, {0: (0, 0.1, 0)}), absent={"cover": (1, 2)})
    touches = find_touches(scene)
    assert touches.seen[scene.names.index("cube")].tolist() == [False, True, False]
    assert touches.emerged == touches.events() == []


def test_the_hand_and_equal_cubes_are_never_hidden():
    assert find_touches(staged(1, hand=(0.06, CUBE[1]), one=CUBE, other=CUBE)).seen.all()


@pytest.mark.parametrize(
    ("field", "value"),
    [("touch", -0.001), ("window", np.inf), ("hold", np.nan), ("far", "0.1"), ("release", 0.001)],
)
def test_a_senseless_threshold_is_refused_by_name(field, value):
    with pytest.raises(UserError, match=f"The threshold '{field}'"):
        Thresholds(**{field: value})
