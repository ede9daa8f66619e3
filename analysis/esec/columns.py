"""From frames to columns (the paper's section 2.3): codes (3, 10, frames) become (columns, 3, 10).

The first column is the first frame. A cell takes a new value once it has kept it for `hold` seconds, and
each frame in which that happens is a column. When a pair's touch cell changes, its other two cells are read
at the same moment, so that no column says "touching" and "getting close" at once.
"""

import numpy as np

from ...stimuli.contact import Indices
from ...stimuli.geometry import SLACK, Floats
from .symbols import Codes


def runs(rows: Codes) -> tuple[Indices, Indices]:
    """Where each run of one value along the last axis starts and ends, as places in the flattened array."""
    new = np.ones(rows.shape, dtype=bool)
    new[..., 1:] = rows[..., 1:] != rows[..., :-1]
    edges = np.concatenate((np.flatnonzero(new), [rows.size]))
    return edges[:-1], edges[1:]


def find_columns(times: Floats, codes: Codes, hold: float) -> tuple[Floats, Codes]:
    """The times and the codes of the columns."""
    starts, ends = runs(codes)
    cell, frame = np.divmod(starts, len(times))
    known = np.maximum(times.searchsorted(times[frame] + hold - SLACK), frame)
    known[frame == 0] = 0
    held = known - frame < ends - starts
    moments = np.bincount(known[held]).nonzero()[0]

    # `read` marks the cells that take their present value at each moment; the others keep their last.
    present = np.ascontiguousarray(codes[..., moments].transpose(2, 0, 1))
    read = np.zeros(present.shape, dtype=bool)
    read.put(moments.searchsorted(known[held]) * read[0].size + cell[held], True)
    tnr = _last_read(present[:, 0], read[:, 0])
    read[1:] |= (tnr[1:] != tnr[:-1])[:, None]
    columns = _last_read(present, read)

    new = np.ones(len(columns), dtype=bool)
    new[1:] = (columns[1:] != columns[:-1]).any(axis=(1, 2))
    return times[moments[new]], columns[new]


def _last_read(values: Codes, read: np.ndarray) -> Codes:
    places = np.arange(values.size).reshape(values.shape)
    return values.take(np.maximum.accumulate(places * read, axis=0))
