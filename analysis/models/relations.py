"""The calculi for all objects of a scenario or track file, as a table of symbols."""

import numpy as np
import pandas as pd

from ...stimuli.errors import UserError
from ...stimuli.geometry import CENTRE, LEVEL, bounds
from ...stimuli.scenario import Scenario
from . import calculi
from .qualitative import ANGLE, BINS, MOVED, QTC_MOVED, RATE


def qualitative_relations(scenario: Scenario, rate: float = RATE) -> pd.DataFrame:
    """A row for each time and each ordered pair of objects, without the ground, with the paper's thresholds.

    The 2D calculi look down on the table, where `cardir` has +z as south. `mos` is the first object's. A cell is empty
    where an object is absent, or where there are not yet enough frames to tell a motion.
    """
    if not 0 < rate <= 1000:
        raise UserError(f"Cannot take {rate} frames a second. Give a rate above 0, up to 1000.")
    scenario = scenario.resampled(np.arange(int(scenario.duration * rate + 1e-9) + 1) / rate)
    objects = [index for index in range(len(scenario.names)) if index != scenario.ground]
    boxes = np.where(scenario.present[..., None], scenario.boxes, np.nan)[:, objects]
    pairs, first, second = calculi.all_pairs(boxes)
    a, b, (low, high) = first[..., CENTRE], second[..., CENTRE], bounds(first)
    found = {
        "cardir": (calculi.cardinal_direction(a[..., LEVEL], b[..., LEVEL]), calculi.DIRECTIONS),
        "voxel": (calculi.voxel_direction(a, b, high - low), calculi.VOXELS),
        "argd": (calculi.qualitative_distance(a, b, BINS), [f"{bound:.2f}" for bound in BINS]),
        "mos": (calculi.moving_or_static(a, MOVED), calculi.MOTIONS),
        "qtcb": (calculi.qtc_b(a, b, QTC_MOVED, ANGLE), calculi.SIGNS),
        "qtcc": (calculi.qtc_c(a[..., LEVEL[::-1]], b[..., LEVEL[::-1]], QTC_MOVED, ANGLE), calculi.SIGNS),
        "qtc3d": (calculi.qtc_3d(a, b, QTC_MOVED, ANGLE), calculi.SIGNS),
    }
    names = np.array(scenario.names)[objects][np.array(pairs, np.intp).reshape(-1, 2)]
    table = {"time": scenario.times.repeat(len(pairs))}
    table |= {column: np.tile(names[:, side], len(a)) for side, column in enumerate(("first", "second"))}
    for name, (codes, symbols) in found.items():
        slots = np.atleast_3d(codes).reshape(-1, np.atleast_3d(codes).shape[2])
        words = [",".join(symbols[i] for i in index) for index in np.ndindex((len(symbols),) * slots.shape[1])]
        word = np.ravel_multi_index(tuple(slots.T), (len(symbols),) * slots.shape[1], mode="clip")
        word = np.r_[np.full(len(table["time"]) - len(word), -1), np.where(slots[:, 0] < 0, -1, word)]
        table[name] = pd.Categorical.from_codes(word, pd.Index(words))  # type: ignore[assignment]
    return pd.DataFrame(table)
