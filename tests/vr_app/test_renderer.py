"""The real renderer, offscreen."""

import numpy as np
import pytest
from studies import settings_with

from cubelab.experiment.boards import Boards
from cubelab.stimuli.board import BOARD_Z, Board, cell_centre, cells, point_at
from cubelab.stimuli.frame import View
from cubelab.stimuli.geometry import box
from cubelab.stimuli.poses import aimed, pose
from cubelab.stimuli.scenario import Cubes
from cubelab.vr_app.displays.offscreen import Offscreen, offscreen_context
from cubelab.vr_app.rendering.board import BoardPainter
from cubelab.vr_app.rendering.camera import projection
from cubelab.vr_app.rendering.gl import drain_errors
from cubelab.vr_app.rendering.text import Font

EYES = (0.0, 0.7, 1.25)
TABLE = box((0, -0.02, 0), (1.5, 0.04, 1))
BLUE = (55, 85, 225)
GERMAN = [
    *("Hacken", "Schneiden", "Verstecken", "Aufdecken", "Obenauf stellen"),
    *("Herunternehmen", "Hinlegen", "Stoßen", "Schütteln", "Umrühren"),
]


@pytest.fixture(autouse=True)
def context():
    with offscreen_context():
        yield
        assert drain_errors() == 0


def scene(*boxes):
    colours = np.array([(176, 172, 164), *[BLUE] * len(boxes)], dtype=np.uint8)
    return View(Cubes(np.array([TABLE, *boxes]), colours), Board())


def from_above(screen, view):
    """One metre of table fills the picture."""
    return screen.picture(view, pose((0, 10, 0), pitch=-np.pi / 2), lens=projection(-0.05, 0.05, -0.05, 0.05))


def test_a_shadow_meets_a_cube_that_stands_and_leaves_one_that_is_lifted():
    screen = Offscreen(200, 200, 0)
    empty = from_above(screen, scene()).astype(int)
    gaps = []
    for height in (0.05, 0.65):
        picture = from_above(screen, scene(box((0, height, 0), (0.1, 0.1, 0.1)))).astype(int)
        cube = picture[..., 2] > picture[..., 0] + 40
        shadow = ~cube & (picture[..., 0] < 0.8 * empty[..., 0])
        assert shadow.sum() > 60
        gaps.append(np.nonzero(shadow)[1].min() - np.nonzero(cube)[1].max())
    assert gaps[0] <= 1 and gaps[1] > 8


@pytest.mark.parametrize("samples", [0, 4])
def test_a_hidden_cube_changes_no_pixel(samples):
    screen, head = Offscreen(500, 400, samples), aimed((0.1, 0.3, 0.45), (0, 0, 0))
    cover = box((0, 0.05, 0), (0.14, 0.1, 0.12), (0, np.sin(0.3), 0, np.cos(0.3)))
    hidden = box((0.002, 0.047, 0), (0.128, 0.094, 0.11), cover[3:7])
    assert np.array_equal(screen.picture(scene(cover), head), screen.picture(scene(cover, hidden), head))
    assert not np.array_equal(screen.picture(scene(cover), head), screen.picture(scene(), head))


def test_the_faces_of_a_cube_differ_and_its_outline_is_antialiased():
    view, head = (
        scene(box((0, 0.5, 0), (0.2, 0.2, 0.2), (0, np.sin(0.35), 0, np.cos(0.35)))),
        aimed((0, 0.9, 0.7), (0, 0.5, 0)),
    )
    blends = []
    for samples in (0, 4):
        picture = Offscreen(300, 300, samples).picture(view, head).astype(int)
        blueness = picture[..., 2] / picture[..., 0]
        shades, counts = np.unique(picture[blueness > 3.5][:, 2], return_counts=True)
        assert np.diff(shades[counts > 300]).min() >= 8 and (counts > 300).sum() == 3
        blends.append(((blueness > 1.5) & (blueness < 3.5)).sum())
    assert blends[0] == 0 and blends[1] > 50


def test_all_64_objects_and_the_pointer_are_drawn():
    places = [((n % 9 - 4) / 10, 0.02, (n // 9 - 3) / 10) for n in range(63)]
    view = scene(*(box(place, (0.04, 0.04, 0.04)) for place in places))._replace(pointer=0.5)
    lens = projection(-0.05, 0.05, -0.05, 0.05)
    picture = Offscreen(400, 400, 0).picture(view, pose((0, 10, 0), pitch=-np.pi / 2), pose((0.05, 0.3, 0.2)), lens)
    assert all(picture[round(200 + 400 * z), round(200 + 400 * x), 2] > 180 for x, _, z in places)
    assert (picture[100:250, 215:225] == (255, 20, 20)).all(axis=-1).any(axis=1).all()


def vive_picture(board):
    """A Vive's panel has 1080 x 1200 pixels for about 100 x 110 degrees."""
    across, up = np.tan(np.radians([50, 55]))
    picture = Offscreen(1080, 1200, 4).picture(
        scene()._replace(board=board), pose(EYES), lens=projection(-across, across, -up, up)
    )

    def cell(index):
        left, bottom, right, top = cells(len(board.names))[index]
        columns = 540 + 540 * np.array([left, right]) / (EYES[2] - BOARD_Z) / across
        rows = 600 - 600 * (np.array([top, bottom]) - EYES[1]) / (EYES[2] - BOARD_Z) / up
        return picture[int(rows[0]) + 2 : int(rows[1]) - 1, int(columns[0]) + 2 : int(columns[1]) - 1]

    return [cell(index) for index in range(len(board.names))]


def test_german_labels_are_legible_at_a_vives_resolution():
    names = vive_picture(Board(names=tuple(GERMAN)))
    for cell in names:
        ink = cell.min(axis=-1) > 150
        assert np.ptp(np.nonzero(ink)[0]) >= 10 and cell.max() > 240
        assert not ink[:, [0, -1]].any()
    plain = vive_picture(Board(names=tuple(name.replace("ü", "u") for name in GERMAN)))
    assert [not np.array_equal(a, b) for a, b in zip(names, plain, strict=True)] == ["ü" in name for name in GERMAN]


def test_the_marked_name_is_green_and_the_hovered_one_is_lit():
    corners = [tuple(cell[1, 1].tolist()) for cell in vive_picture(Board(names=tuple(GERMAN), hovered=2, marked=7))]
    assert min(corners[2]) > 220 and corners[7][1] > 2.5 * max(corners[7][0], corners[7][2])
    assert len({corner for index, corner in enumerate(corners) if index not in (2, 7)}) == 1


@pytest.mark.parametrize("count", range(2, 21))
def test_every_name_can_be_pointed_at_and_the_default_texts_fit(count):
    for index in range(count):
        hovered, length = point_at(aimed((0.3, 0.2, 1.0), cell_centre(count, index)), count)
        assert hovered == index and length == pytest.approx(
            np.linalg.norm(np.subtract(cell_centre(count, index), (0.3, 0.2, 1)))
        )
    assert point_at(pose(EYES, yaw=np.pi), count)[0] is None
    settings = settings_with(actions={f"a{n}": f"{GERMAN[n % 10]} {n}" for n in range(count)})
    assert BoardPainter(Font()).problems(Boards(settings, True, 300).every()) == []


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"actions": {"a": "切る", "b": "B"}}, "actions: the board cannot show 切る"),
        ({"actions": {"a": "חתוך", "b": "B"}}, "actions: the board cannot show"),
        ({"actions": {"a": "Donaudampfschifffahrts" * 3, "b": "B"}}, "too long to be legible"),
        ({"texts": {"choose": "Point at it. " * 50}}, "texts.choose: "),
    ],
)
def test_what_could_not_be_read_is_refused(sections, message):
    (problem,) = BoardPainter(Font()).problems(Boards(settings_with(**sections), False, 300).every())
    assert message in problem
