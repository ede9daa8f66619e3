"""Small scenes whose chains can be worked out on paper."""

import subprocess
import sys
import tracemalloc
from itertools import groupby

import pytest
from esec_oracle import staged

from cubelab.analysis.esec import KINDS, ROWS, Thresholds, event_chain

CUBE = 0.1, {0: (0, 0.05, 0)}
HAND_ON_CUBE = 0.06, {0: (0, 0.13, 0)}


def story(chain, kind, row):
    """A row's symbols, without repeats."""
    return " ".join(symbol for symbol, _ in groupby(chain.symbols[:, KINDS.index(kind), ROWS.index(row)]))


def carrying(size, path, **others):
    """The hand comes down on a cube at second 1, follows its path until second 5, and leaves."""
    grip = {time: (x, y + size / 2 + 0.03, z) for time, (x, y, z) in path.items()}
    hand = {0: (grip[1][0], 0.9, 0), **grip, 6: (grip[5][0], 0.9, 0)}
    return staged(7, hand=(0.06, hand), tool=(size, path), **others)


def lowering(size, height, **others):
    """A cube is carried from the side and lowered over the middle of the table."""
    path = (0.4, size / 2, 0), (0.4, 0.5, 0), (0, 0.5, 0), (0, height, 0), (0, height, 0)
    return carrying(size, dict(enumerate(path, start=1)), **others)


def test_put_on_top():
    chain = event_chain(lowering(0.06, 0.13, target=CUBE, bystander=(0.1, {0: (-0.5, 0.05, 0)})))
    assert chain.roles == {"1": "tool", "2": "target"}
    assert story(chain, "tnr", "H-1") == "U T N"
    assert story(chain, "ssr", "H-1") == "U To O"
    assert story(chain, "dsr", "H-1") == "U MT HT Q"
    assert story(chain, "tnr", "1-G") == "U N"  # It left the table before the touch had held.
    assert story(chain, "ssr", "1-2") == "U To"
    assert story(chain, "tnr", "1-3") == "U"
    assert chain.times[:2] == pytest.approx([0, 1.2])


def test_push():
    chain = event_chain(carrying(0.06, {1: (0, 0.03, 0), 2: (0, 0.03, 0), 3: (0.3, 0.03, 0), 5: (0.3, 0.03, 0)}))
    assert story(chain, "dsr", "1-G") == "U HT FMT HT"
    assert story(chain, "dsr", "H-G") == "Q GC S Q"  # Sliding does not change its height.


def test_a_tool_sunk_into_a_bowl_is_inside():
    assert story(event_chain(lowering(0.06, 0.1, bowl=CUBE)), "ssr", "1-2") == "U In"


def test_a_covered_cube_is_absent_in_all_three_rows():
    chain = event_chain(lowering(0.2, 0.1, target=CUBE))
    assert story(chain, "tnr", "1-2") == "U T A"
    assert story(chain, "ssr", "1-2") == "U Sa A"
    assert story(chain, "dsr", "2-G") == "U HT A"


def test_moving_a_hidden_cube_changes_nothing():
    path = {1: (0, 0.1, 0), 4: (0, 0.1, 0), 5: (0, 0.4, 0)}
    restless = 0.05, {0: (0.07, 0.15, 0), 1.5: (0, 0.175, 0), 3: (-0.07, 0.025, 0.07), 4: (0, 0.025, 0)}
    chain = event_chain(carrying(0.2, path, hidden=(0.05, {0: (0, 0.025, 0)})))
    assert chain.roles == {"1": "tool", "2": "hidden"}
    assert event_chain(carrying(0.2, path, hidden=restless)) == chain


def test_a_divided_cube_is_x_and_its_larger_piece_is_object_3():
    pieces = {"a": ((0.04, 0.1, 0.1), {0: (-0.03, 0.05, 0)}), "b": ((0.06, 0.1, 0.1), {0: (0.02, 0.05, 0)})}
    absent = {"target": (4.5, 9), "a": (0, 4.5), "b": (0, 4.5)}
    chain = event_chain(lowering(0.06, 0.11, target=CUBE, **pieces, absent=absent))
    assert chain.roles == {"1": "tool", "2": "target", "3": "b"}
    assert story(chain, "tnr", "1-2") == "U T X"
    assert story(chain, "dsr", "2-3") == "U X"
    assert story(chain, "tnr", "3-G") == "U T"


@pytest.mark.parametrize("lost", ["hand", "cube"])
@pytest.mark.parametrize(("back_at", "expected"), [(1.1, "T"), (1.5, "T A T"), (9, "T A")])
def test_a_dropout_is_absence_once_it_has_held(lost, back_at, expected):
    scene = staged(2, hand=HAND_ON_CUBE, cube=CUBE, absent={lost: (1, back_at)})
    assert story(event_chain(scene), "tnr", "H-1") == expected


def test_only_the_first_three_cubes_get_roles():
    row = {name: (0.1, {0: (0.2 * i, 0.05, 0)}) for i, name in enumerate("edcba")}
    scene = staged(4, hand=(0.06, {0: (-0.2, 0.13, 0), 4: (1, 0.13, 0)}), **row)
    assert event_chain(scene).roles == {"1": "e", "2": "d", "3": "c"}


def test_no_touch_gives_no_role():
    chain = event_chain(staged(2, cube=CUBE))
    assert chain.roles == {}
    assert chain.columns == [
        {"time": 0.0, **{kind: [*"UUU", cell, *"UUUUUU"] for kind, cell in zip(KINDS, "NOQ", strict=True)}}
    ]
    assert "nothing is touched" in str(chain)


def test_one_frame_gives_one_column():
    chain = event_chain(staged(0, hand=HAND_ON_CUBE, cube=CUBE))
    assert (len(chain), chain.duration, chain.roles) == (1, 0, {"1": "cube"})


@pytest.mark.parametrize(("hold", "times"), [(0.0, [0, 1, 1.15]), (0.1, [0, 1.1, 1.25]), (0.2, [0])])
def test_a_column_needs_its_change_to_hold(hold, times):
    scene = staged(2, absent={"hand": (1, 1.15)})
    assert event_chain(scene, Thresholds(hold=hold)).times == pytest.approx(times)


def test_memory_grows_no_faster_than_the_frames():
    def peak(seconds):
        heap = {f"c{i}": (0.05, {0: (0.05 * i, 0.025, 0), 999: (0.05 * i, 0.025, 0.5)}) for i in range(14)}
        scene = staged(seconds, rate=90, hand=(0.06, {0: (0, 0.08, 0), 9: (1, 0.08, 0)}), **heap)
        tracemalloc.start()
        event_chain(scene)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used / scene.boxes.nbytes

    assert peak(400) <= peak(100) < 4


def test_importing_the_engine_loads_neither_pandas_nor_scipy():
    code = "import sys, cubelab.analysis.esec; print(sorted({'pandas', 'scipy'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
