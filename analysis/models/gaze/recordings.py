"""The reaches of Dagioglou, Soulounias and Giannakopoulos: wrist and fingertips in pixels, as one table."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ....stimuli.errors import UserError
from ....stimuli.geometry import Floats
from ....stimuli.tables import Table, read_table

SIZES = ("S", "L")

_NAME = "reaches.csv"
_KEYS = ("participant", "size", "trial")
_JOINTS = ("rwrist", "rthumb4fingertip", "rindex4fingertip", "rmiddle4fingertip")
_POINTS = [f"{joint}.{part}" for joint in _JOINTS for part in ("x", "y", "prob")]
_FEWEST_FRAMES = 6
_MEDIAN_OF = 5  # frames, of which none lies ahead


class Recording(NamedTuple):
    """One reach, without gaps or spikes: at `shares` of its time, the `wrist` (F, 2) and the `aperture` (F, 2).

    That is the distance from the thumb to the index and to the middle finger, as log(1 + pixels).
    """

    participant: str
    size: str
    trial: int
    shares: Floats
    wrist: Floats
    aperture: Floats


def read_recordings(data: str | Path) -> tuple[list[Recording], list[str]]:
    """The small and large reaches in a table, or a folder's reaches.csv, and the names of those too poor to use."""
    path = Path(data) / _NAME if Path(data).is_dir() else Path(data)
    table = read_table(path, [*_KEYS, "time", "in_reach", *_POINTS])
    numbers = table.numbers(measured := ["trial", "time", "in_reach", *_POINTS])
    for column, values in zip(measured, numbers.T, strict=True):
        _refuse_any(table, np.abs(values) > 1e15, column, "what was measured")
    sizes = np.array([text.upper() for text in table.texts("size")])
    _refuse_any(table, ~np.isin(sizes, (*SIZES, "M")), "size", "S, M or L")
    _refuse_any(table, np.array(table.texts("participant")) == "", "participant", "a name")
    _refuse_any(table, numbers[:, 0] % 1 != 0, "trial", "a whole number")
    _refuse_any(table, ~np.isin(numbers[:, 2], (0, 1)), "in_reach", "0 or 1")
    keys = pd.DataFrame({"participant": table.texts("participant"), "size": sizes, "trial": numbers[:, 0]})
    _refuse_any(table, keys.assign(time=numbers[:, 1]).duplicated().to_numpy(), "time", "each time of a trial once")

    recordings, poor = [], []
    for _, own in keys[sizes != "M"].groupby(list(_KEYS), sort=False):
        (participant, size, trial), rows = own.iloc[0], numbers[own.index]
        if measures := _measures(rows[rows[:, 1].argsort()]):
            recordings.append(Recording(participant, str(size), int(trial), *measures))
        else:
            poor.append(f"{participant} {size} {int(trial)}")
    if not recordings:
        raise UserError(f"{path}: no reach of size S or L has {_FEWEST_FRAMES} tracked frames with in_reach 1.")
    return recordings, poor


def _measures(rows: Floats) -> tuple[Floats, Floats, Floats] | None:
    times, within, joints = rows[:, 1], rows[:, 2] == 1, rows[:, 3:].reshape(len(rows), len(_JOINTS), 3)
    tracked = (joints[..., 2] > 0).all(axis=1)
    if (within & tracked).sum() < _FEWEST_FRAMES:
        return None
    apertures = np.linalg.norm(joints[:, 2:, :2] - joints[:, 1:2, :2], axis=2)
    values = np.hstack([joints[:, 0, :2], np.log1p(apertures)])[tracked]
    recent = (np.arange(len(values))[:, None] - np.arange(_MEDIAN_OF)).clip(0)
    values, times = np.median(values[recent], axis=1)[within[tracked]], times[within & tracked]
    if (values[0, :2] == values[-1, :2]).all():
        return None
    return (times - times[0]) / (times[-1] - times[0]), values[:, :2], values[:, 2:]


def _refuse_any(table: Table, wrong: np.ndarray, column: str, wanted: str) -> None:
    if wrong.any():
        row = int(wrong.argmax())
        raise UserError(f"{table.place(row, column)}: {table.texts(column)[row][:40]!r} does not fit. Give {wanted}.")
