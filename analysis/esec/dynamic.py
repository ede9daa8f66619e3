"""Dynamic spatial relations (the paper's section 5.5, eq. 10-12), looking back in time.

Centres are (3, objects, frames), with the ground last; `a` and `b` pick P pairs of objects; other arrays
are (P, F). Metres and seconds.
"""

import numpy as np

from ...stimuli.contact import Indices
from ...stimuli.geometry import SLACK, Flags, Floats, length
from ...stimuli.thresholds import Thresholds
from .columns import runs
from .symbols import CODE, Codes


def dynamic_relations(
    times: Floats, centres: Floats, a: Indices, b: Indices, tnr: Codes, far: Flags, thresholds: Thresholds
) -> Codes:
    """How a and b have moved within the window, which starts no earlier than their present `tnr` did."""
    starts, ends = runs(tnr)
    window_start = times.searchsorted(times - thresholds.window + SLACK, side="right") - 1
    window_start = np.minimum(window_start, np.arange(len(times))) + np.arange(len(a))[:, None] * len(times)
    earlier = np.maximum(window_start, starts.repeat(ends - starts).reshape(tnr.shape))

    first, second = centres.take(a, axis=1), centres.take(b, axis=1)
    between = first - second
    between[::2, b == centres.shape[1] - 1] = 0  # Only height counts towards the ground.
    distance = length(between)
    growth = distance - distance.take(earlier)

    codes = np.full(tnr.shape, CODE["S"])
    codes[growth > thresholds.distance_change + SLACK] = CODE["MA"]
    codes[growth < -thresholds.distance_change - SLACK] = CODE["GC"]
    codes[far] = CODE["Q"]

    touching = np.flatnonzero(tnr == CODE["T"])
    then = earlier.take(touching)
    moved = [
        length(path.take(touching, axis=1) - path.take(then, axis=1)) > thresholds.moved + SLACK
        for path in (first.reshape(3, -1), second.reshape(3, -1))
    ]
    codes.put(touching, CODE["HT"] + moved[0] + moved[1])  # HT, FMT and MT are consecutive codes.
    return codes
