"""Static spatial relations (the paper's section 5.5, eq. 4-9), on axis-aligned bounds.

Solids are (objects, frames); `a` and `b` pick P pairs of them; other arrays are (P, F). Metres.
"""

import numpy as np

from ...stimuli.geometry import SLACK, Flags, Solids, length
from ...stimuli.thresholds import Thresholds
from ...stimuli.touches import Indices
from .symbols import CODE, Codes


def static_relations(
    solids: Solids, a: Indices, b: Indices, touching: Flags, thresholds: Thresholds
) -> tuple[Codes, Flags]:
    """Where a is with respect to b, and whether the two are too far apart to have a relation."""
    low, high = solids.bounds()
    shared = np.minimum(high[:, a], high[:, b])
    shared -= np.maximum(low[:, a], low[:, b])
    far = (length(np.minimum(shared, 0)) > thresholds.far + SLACK) & ~touching
    x, y, z = shared

    # Eq. 5 asks for an overlap on two axes. A shadow is the product of two overlaps, so the largest one
    # falls along the axis with the least overlap.
    facing = ((shared >= -SLACK).sum(axis=0, dtype=np.uint8) >= 2) & ~far
    upright = facing & (y <= np.minimum(x, z) + SLACK)
    rise = solids.centre[1, a] - solids.centre[1, b]
    above, below = upright & (rise > SLACK), upright & (rise < -SLACK)

    codes = np.full(touching.shape, CODE["O"])
    codes[facing], codes[touching] = CODE["Ar"], CODE["ArT"]
    codes[above], codes[above & touching] = CODE["Ab"], CODE["To"]
    codes[below], codes[below & touching] = CODE["Be"], CODE["Bo"]

    # Eq. 6. The bounds of a tilted box hold much empty space, so the boxes themselves must overlap too.
    pair, frame = np.nonzero(touching & (y > thresholds.inside + SLACK))
    first, second = a[pair] * x.shape[1] + frame, b[pair] * x.shape[1] + frame
    edges = np.concatenate((-low[::2], high[::2])).reshape(4, -1)
    beyond = edges.take(first, axis=1) - edges.take(second, axis=1)
    inside, surrounds = (beyond <= SLACK).all(axis=0), (beyond >= -SLACK).all(axis=0)
    nested = np.flatnonzero(inside != surrounds)
    if len(nested):
        depth = -solids.take(first[nested]).gap(solids.take(second[nested]))
        nested = nested[depth > thresholds.inside + SLACK]
        codes[pair[nested], frame[nested]] = np.where(inside[nested], CODE["In"], CODE["Sa"])
    return codes, far
