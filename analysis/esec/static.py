"""Static spatial relations (the paper's section 5.5, eq. 4-9), on axis-aligned bounds.

`a` and `b` pick P pairs of the scenario's objects; other arrays are (P, F). Metres.
"""

import numpy as np

from ...stimuli.contact import Indices
from ...stimuli.geometry import SIDES, SLACK, Flags, gap, length, overlaps
from ...stimuli.thresholds import Thresholds
from ...stimuli.touches import Touches
from .symbols import CODE, Codes


def static_relations(
    touches: Touches, a: Indices, b: Indices, touching: Flags, thresholds: Thresholds
) -> tuple[Codes, Flags]:
    """Where a is with respect to b, and whether the two are too far apart to have a relation."""
    first, second = touches.walls[a], touches.walls[b]
    shared = overlaps(first, second).swapaxes(0, 1)
    beyond = first - second
    far = (length(np.minimum(shared, 0)) > thresholds.far + SLACK) & ~touching
    x, y, z = shared

    # Eq. 5 asks for an overlap on two axes. A shadow is the product of two overlaps, so the largest one
    # falls along the axis with the least overlap.
    in_x, in_y, in_z = shared >= -SLACK
    facing = ((in_x & in_z) | (in_y & (in_x | in_z))) & ~far
    upright = facing & (y <= np.minimum(x, z) + SLACK)
    rise = beyond[:, 4] - beyond[:, 1]
    above, below = upright & (rise > SLACK), upright & (rise < -SLACK)

    codes = np.full(touching.shape, CODE["O"])
    codes[facing], codes[touching] = CODE["Ar"], CODE["ArT"]
    codes[above], codes[above & touching] = CODE["Ab"], CODE["To"]
    codes[below], codes[below & touching] = CODE["Be"], CODE["Bo"]

    # Eq. 6. The bounds of a tilted box hold much empty space, so the boxes themselves must overlap too.
    deep = touching & (y > thresholds.inside + SLACK)
    if deep.any():
        sides = beyond[:, SIDES]
        inside, surrounds = sides.max(axis=1) <= SLACK, sides.min(axis=1) >= -SLACK
        pair, frame = np.nonzero(deep & (inside != surrounds))
        if len(pair):
            boxes = touches.scenario.boxes
            sunk = gap(boxes[frame, a[pair]], boxes[frame, b[pair]]) < -thresholds.inside - SLACK
            cells = pair[sunk], frame[sunk]
            codes[cells] = np.where(inside[cells], CODE["In"], CODE["Sa"])
    return codes, far
