import random
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from studies import tiny_scenario

from cubelab.stimuli import UserError, load_scenario
from cubelab.stimuli.colours import HAND_COLOUR
from cubelab.stimuli.generator import generate
from cubelab.stimuli.geometry import SIZE
from cubelab.stimuli.tracks import track_bytes

SCENARIO = tiny_scenario()
CLEAN = track_bytes(SCENARIO).decode()
HEADER, *ROWS = CLEAN.splitlines()


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tracks") / "take.csv"

    def read(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_scenario(path)

    return read


def lines(*rows):
    return "\n".join(rows) + "\n"


def changed(change):
    boxes = SCENARIO.boxes.copy()
    change(boxes)
    return track_bytes(replace(SCENARIO, boxes=boxes))


VARIANTS = {
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "German Excel": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "title and blank rows": lines("Take 1, by A", "", HEADER, "", *ROWS[:5], "," * 11, "  ", *ROWS[5:], ""),
    "case and spaces": lines(HEADER.upper().replace("_", " "), *ROWS).replace(",", ", ").replace("hand", "Hand"),
    "quoted": lines(*(",".join(f'"{cell}"' for cell in row.split(",")) for row in (HEADER, *ROWS))),
    "other columns, reversed": lines(*(",".join(["x0", *row.split(",")[::-1], ""]) for row in (HEADER, *ROWS))),
    "shuffled and doubled rows": lines(HEADER, *random.Random(1).sample(ROWS, len(ROWS)), ROWS[0]),
    "the ground only once": lines(HEADER, *ROWS[:3], *(row for row in ROWS[3:] if "ground" not in row)),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_file_as_people_save_it_gives_the_same_scenario(read, variant):
    found = read(VARIANTS[variant])
    assert found.names == SCENARIO.names and found.present.all()
    assert np.array_equal(found.times, SCENARIO.times) and np.array_equal(found.boxes, SCENARIO.boxes)


def z_up(boxes):
    boxes[:] = boxes[..., [0, 2, 1, 3, 5, 4, 6, 7, 9, 8]]


FAULTS = {
    "there are no rows": HEADER,
    "the header has no column time, object": "",
    "column x occurs twice": lines(HEADER + ",X", *(row + ",1" for row in ROWS)),
    "not UTF-8": CLEAN.encode("utf-16"),
    "not UTF-8 text. Save": (CLEAN * 9).encode() + ROWS[0].replace("c1", "Würfel").encode("cp1252"),
    "this is not UTF-8": (CLEAN * 9 + "Würfel\n").encode("cp1252"),
    "line 5: 3 cells, but the header has 12": lines(HEADER, "", " ", ROWS[0], "1,2,3"),
    "line 5, column x: the cell is empty": lines(HEADER, "", " ", ROWS[0], ROWS[1].replace("ground,0", "ground,")),
    "has a comma, but": CLEAN.replace(",", ";").replace("0.44", "1,234"),
    "no object is named 'ground'": CLEAN.replace("ground", "table"),
    "cannot name an object": CLEAN.replace("c1", "=c1"),
    "line 2, column object: 'cl' exists in one frame only": CLEAN.replace("c1", "cl", 1),
    "two different rows": lines(HEADER, *ROWS, ROWS[0].replace("0.25", "0.26")),
    "quaternion's length is 0": CLEAN.replace(",0,0,0,1,", ",0,0,0,0,"),
    "limit of 64": lines(HEADER, *ROWS, *(ROWS[0].replace("c1", f"d{n}") for n in range(62))),
    "limit of 30 minutes": track_bytes(replace(SCENARIO, times=SCENARIO.times * 1801)),
    "frame numbers": lines(HEADER, *(f"{n}{row[1:]}" for n in range(40) for row in ROWS[:3])),
    "do not share their times": lines(HEADER, *(f"{n / 100},{row.split(',', 1)[1]}" for n, row in enumerate(ROWS))),
    "lengths seem to be in centimetres": changed(lambda boxes: boxes[..., SIZE].__imul__(100)),
    "seem to be in millimetres or centimetres": changed(lambda boxes: boxes[..., :3].__imul__(1000)),
    "c1 is 250 m across": changed(lambda boxes: boxes[:, 0, SIZE].__imul__(1000)),
    "at 0.5 s c1 is 100 m from the ground": changed(lambda boxes: boxes[10:, :, :3].__imul__(1000)),
    "scalar first": CLEAN.replace(",0,0,0,1,", ",1,0,0,0,"),
    "y pointing up": changed(z_up),
    "if z were up": lines(
        HEADER,
        "0,ground,0,0,0.78,0,0,0,1,2,0.04,1.3",
        "0,hand,0,0.5,1.2,0,0,0,1,0.07,0.07,0.07",
        *(f"0,c{n},0,0.{n},0.84,0,0,0,1,0.08,0.08,0.08" for n in (2, 3, 4)),
    ),
    "column object: '.x00' cannot name": CLEAN.replace("c1", "\0"),
    "line 3: a quotation mark is not closed": lines(
        HEADER + ",note", ROWS[0] + ",", ROWS[1] + ',"oh', *(row + "," for row in ROWS[2:])
    ),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named(read, message):
    with pytest.raises(UserError, match=f"take.csv.*{message}"):
        read(FAULTS[message])


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(500_000_001)
    with pytest.raises(UserError, match="limit of 500 MB"):
        load_scenario(tmp_path / "huge.csv")


def test_frames_times_objects_are_limited_before_they_take_memory(read, monkeypatch):
    monkeypatch.setattr("cubelab.stimuli.tracks._MOST_BOXES", 62)
    with pytest.raises(UserError, match="21 different times for 3 objects are over the limit"):
        read(CLEAN)


def test_only_the_hand_is_red_and_pieces_keep_their_wholes_colour(read):
    found = read(track_bytes(generate("cut", np.random.default_rng(3))))
    red, green, blue = found.colours.astype(int).T
    assert list(np.flatnonzero((red > green + 60) & (red > blue + 60))) == [found.hand]
    assert tuple(found.colours[found.hand]) == HAND_COLOUR
    (whole,), pieces = np.flatnonzero(~found.present[-1]), np.flatnonzero(~found.present[0])
    assert len(pieces) == 2 and (found.colours[pieces] == found.colours[whole]).all()


@given(
    st.integers(0, len(CLEAN)),
    st.integers(0, 60),
    st.binary(max_size=5) | st.text(',;"\n\r.e-9', max_size=5).map(str.encode),
)
def test_a_damaged_file_gives_a_sound_scenario_or_a_message(read, start, length, noise):
    content = bytearray(CLEAN.encode())
    content[start : start + length] = noise
    with suppress(UserError):
        found = read(bytes(content))
        assert np.isfinite(found.boxes).all() and (np.diff(found.times) > 0).all()
