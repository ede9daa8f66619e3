"""Track files: the CSV exchange format, with a row for each object in each frame."""

import io
import zlib
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from .colours import GROUND_COLOUR, HAND_COLOUR, deal_colours
from .errors import UserError, refuse
from .geometry import CENTRE, ROTATION, SIZE, Flags, Floats, axes
from .scenario import GROUND, HAND, LONGEST_SECONDS, MOST_OBJECTS, Colours, Scenario, hold_absent
from .tables import Table, csv_bytes, read_table

BOX_COLUMNS = ("x", "y", "z", "qx", "qy", "qz", "qw", "size_x", "size_y", "size_z")
COLUMNS = ("time", "object", *BOX_COLUMNS)
_MOST_BOXES = 20_000_000  # frames times objects, as absent objects take memory too; no full track file has more


def read_tracks(path: Path) -> Scenario:
    """Read a track file. Positions stay as they are; time is counted from the first frame."""
    table = read_table(path, COLUMNS)
    if not len(table.lines):
        raise UserError(f"{path}: there are no rows beneath the header. Export the recording again.")
    numbers = table.numbers(("time", *BOX_COLUMNS))
    rows = numbers[:, 1:]
    names, objects = _objects(table)
    times, frames = np.unique(numbers[:, 0], return_inverse=True)
    times -= times[0]
    refuse([*_name_problems(table, names, objects), *_row_problems(table, rows), *_time_problems(path, times)])
    if len(times) * len(names) > _MOST_BOXES:
        raise UserError(
            f"{path}: {len(times)} different times for {len(names)} objects are over the limit of 20 million boxes. "
            "Thin out the frames, and give the rows of each frame one time."
        )

    present = np.zeros((len(times), len(names)), dtype=bool)
    present[frames, objects] = True
    _refuse_staggered_rows(path, present)
    boxes = np.zeros((*present.shape, 10))
    boxes[frames, objects] = rows
    if len(rows) > present.sum() and (clash := (boxes[frames, objects] != rows).any(axis=1)).any():
        row = int(clash.argmax())
        raise UserError(
            f"{table.place(row, 'time')}: {names[objects[row]]} has two different rows for this time. "
            "Keep one, or give the times more decimals."
        )
    boxes = hold_absent(boxes, present)
    boxes[..., ROTATION] /= np.linalg.norm(boxes[..., ROTATION], axis=-1, keepdims=True)
    present[:, names.index(GROUND)] = True
    scenario = Scenario(times, names, boxes, present, _colours(times, names, boxes, present), "imported")
    _refuse_impossible_scene(path, scenario)
    return scenario


def track_bytes(scenario: Scenario) -> bytes:
    """The scenario as a track file, with every digit kept."""
    frames, objects = np.nonzero(scenario.present)
    names = pa.array(scenario.names).take(objects)
    table = pa.table([scenario.times[frames], names, *scenario.boxes[frames, objects].T], names=COLUMNS)
    quoting = "needed" if any(set(name) & set(',"\r\n') for name in scenario.names) else "none"
    body = io.BytesIO()
    pyarrow.csv.write_csv(table, body, pyarrow.csv.WriteOptions(include_header=False, quoting_style=quoting))
    return csv_bytes([COLUMNS]) + body.getvalue()


def _objects(table: Table) -> tuple[tuple[str, ...], NDArray[np.intp]]:
    """The objects' names, sorted, and each row's object. Letter case tells no objects apart."""
    spellings, rows = table.distinct("object")
    name_of = {text.casefold(): text for text in reversed(spellings)} | {HAND: HAND, GROUND: GROUND}
    keys, objects = np.unique(np.array([text.casefold() for text in spellings], object), return_inverse=True)
    return tuple(name_of[key] for key in keys), objects[rows]


def _name_problems(table: Table, names: tuple[str, ...], objects: NDArray[np.intp]) -> list[str]:
    if len(names) > MOST_OBJECTS:
        return [f"{table.path}: {len(names)} objects are over the limit of {MOST_OBJECTS}. Leave some out."]
    problems = [
        f"{table.path}: no object is named {needed!r} (found: {', '.join(names)}). Give that name to {what}."
        for needed, what in ((HAND, "the cube that acts"), (GROUND, "a box whose top is the table"))
        if needed not in names
    ]
    rows = np.bincount(objects)
    for index, name in enumerate(names):
        if not name or name[0] in "=+-@" or not name.isprintable():
            place = table.place(int((objects == index).argmax()), "object")
            problems.append(f"{place}: {name[:40]!r} cannot name an object. Use letters, digits and spaces.")
        elif rows[index] == 1 and rows.max() > 20 and name != GROUND:
            place = table.place(int((objects == index).argmax()), "object")
            problems.append(f"{place}: {name[:40]!r} exists in one frame only. Correct the name, or give it more rows.")
    return problems


def _row_problems(table: Table, rows: Floats) -> list[str]:
    problems = []
    if (flat := rows[:, SIZE] <= 0).any():
        row, side = np.argwhere(flat)[0]
        place = table.place(row, BOX_COLUMNS[SIZE][side])
        problems.append(f"{place}: the size is {rows[row, SIZE][side]:g}. Give an edge length above zero.")
    if (huge := np.abs(rows) > 1e9).any():
        row, column = np.argwhere(huge)[0]
        place = table.place(row, BOX_COLUMNS[column])
        return [
            *problems,
            f"{place}: {rows[row, column]:g} cannot be a measurement. Correct or remove the row.",
        ]
    lengths = np.linalg.norm(rows[:, ROTATION], axis=1)
    if (off := np.abs(lengths - 1) > 0.1).any():
        row = int(off.argmax())
        problems.append(
            f"{table.place(row, 'qx to qw')}: the quaternion's length is {lengths[row]:.3g}, not 1. "
            "Give a unit quaternion; 0,0,0,1 is no rotation."
        )
    return problems


def _time_problems(path: Path, times: Floats) -> list[str]:
    if times[-1] > LONGEST_SECONDS:
        return [
            f"{path}, column time: {times[-1]:g} s is over the limit of {LONGEST_SECONDS // 60} minutes. "
            "If these are milliseconds, convert them to seconds; otherwise split the recording."
        ]
    if len(times) > 30 and (step := np.median(np.diff(times))) >= 1:
        return [
            f"{path}, column time: frames are {step:g} s apart, too far to show a movement. "
            "If these are frame numbers or milliseconds, convert them to seconds."
        ]
    return []


def _refuse_staggered_rows(path: Path, present: Flags) -> None:
    """Objects stamped one after another, not frame by frame, would flicker in and out of being."""
    returns = (present[1:] & ~present[:-1]).sum(axis=0)
    if ((returns > 10) & (returns > present.sum(axis=0) / 2)).any():
        raise UserError(
            f"{path}, column time: the objects' rows do not share their times, so they would flicker. "
            "Give every object a row in each frame, all with the same time."
        )


def _refuse_impossible_scene(path: Path, scenario: Scenario) -> None:
    """Catch other units and another up axis, which would give wrong relations without a sign."""
    first = scenario.boxes[0]
    hand, ground = first[scenario.hand], first[scenario.ground]
    if (edge := hand[SIZE].min()) > 0.5 or (edge := hand[SIZE].max()) < 0.002:
        unit = "millimetres" if edge > 20 else "centimetres" if edge > 2 else "another unit"
        raise UserError(
            f"{path}: the hand is {edge:g} m across, so lengths seem to be in {unit}. "
            "Convert positions and sizes to metres."
        )
    edges = scenario.boxes[:, scenario.cubes, SIZE].max(axis=(0, 2), initial=0)
    if (edges > 5).any():
        raise UserError(
            f"{path}: {scenario.names[scenario.cubes[edges.argmax()]]} is {edges.max():g} m across, so its size "
            "seems to be in millimetres or centimetres. Convert it to metres."
        )
    away = np.abs(scenario.boxes[..., CENTRE] - ground[CENTRE]).max(axis=2)
    if (far := away > 10 + ground[SIZE].max()).any():
        frame, index = np.argwhere(far)[0]
        raise UserError(
            f"{path}: at {scenario.times[frame]:g} s {scenario.names[index]} is {away[frame, index]:.0f} m from the "
            "ground, so positions seem to be in millimetres or centimetres. Convert them to metres."
        )
    if axes(ground)[1, 1] < -0.99:
        raise UserError(
            f"{path}: the ground is upside down, so the quaternions seem to have their scalar first. "
            "Put it in the column qw; 0,0,0,1 is no rotation."
        )
    above = first[scenario.cubes, 1:3] - ground[1:3] - (first[scenario.cubes, 8:9] + ground[8]) / 2
    rest_in_y, rest_in_z = (np.abs(above) < 0.005).sum(axis=0)
    if not rest_in_y and rest_in_z >= 3:
        raise UserError(f"{path}: the cubes would stand on the table if z were up. Give positions with y pointing up.")
    sunk = first[scenario.cubes, 1] < scenario.table_height
    if np.abs(axes(ground)[1]).max() < np.cos(np.radians(5)) or sunk.sum() > len(sunk) / 2:
        raise UserError(
            f"{path}: the top of the ground is not a level table beneath the cubes. "
            "Give positions with y pointing up, and the ground by its centre and full size."
        )


def _colours(times: Floats, names: tuple[str, ...], boxes: Floats, present: Flags) -> Colours:
    """Tracks have no colours. They are dealt by the opening scene, so a name tells nothing of them."""
    opening = np.round(boxes[0][:, [7, 8, 9, 1]], 4)
    order = np.lexsort(opening.T)
    colours = np.empty((len(names), 3), dtype=np.uint8)
    colours[order] = deal_colours(len(names), np.random.default_rng(zlib.crc32(opening[order].tobytes())))
    born, gone = present.argmax(axis=0), len(times) - 1 - present[::-1].argmax(axis=0)
    cubes = np.array([name not in (HAND, GROUND) for name in names])
    for piece in sorted(np.flatnonzero(cubes & (born > 0)), key=lambda index: born[index]):
        # A cube that appears where one has just vanished is a piece of it.
        just_gone = (gone < gone[piece]) & (np.abs(times[gone] - times[born[piece]]) < 0.5)
        away = np.linalg.norm(boxes[born[piece], :, CENTRE] - boxes[born[piece], piece, CENTRE], axis=1)
        wholes = np.flatnonzero(cubes & just_gone & (away < boxes[born[piece], :, SIZE].max(axis=1)))
        if len(wholes):
            colours[piece] = colours[wholes[away[wholes].argmin()]]
    colours[names.index(HAND)], colours[names.index(GROUND)] = HAND_COLOUR, GROUND_COLOUR
    return colours
