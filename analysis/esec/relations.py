"""The 30 relations in every frame (the paper's section 5.4.1), as codes of shape (3, 10, frames).

A pair is U until both its roles are born; else X if either is divided; else A if either is hidden or absent.
"""

import numpy as np

from ...stimuli.thresholds import Thresholds
from ...stimuli.touches import Touches
from .dynamic import dynamic_relations
from .roles import Role
from .static import static_relations
from .symbols import CODE, KINDS, PAIRS, ROLES, Codes


def frame_relations(touches: Touches, roles: list[Role], thresholds: Thresholds) -> Codes:
    """TNR, SSR and DSR for each row and frame."""
    scenario = touches.scenario
    objects = [scenario.hand, *(role.cube for role in roles), scenario.ground]
    born = [0, *(role.born for role in roles), 0]
    places = [*range(len(roles) + 1), len(ROLES) - 1]
    rows = [row for row, (a, b) in enumerate(PAIRS) if a in places and b in places]
    pairs = [(places.index(PAIRS[row][0]), places.index(PAIRS[row][1])) for row in rows]
    a, b = np.array(pairs).T

    seen = touches.seen[objects]
    divided = np.zeros_like(seen)
    for frame, whole, _ in touches.divisions:
        if whole in objects:
            divided[objects.index(whole), frame:] = ~scenario.present[frame:, whole]
    both = seen[a] & seen[b]
    touching = both & np.array([touches.touching(objects[i], objects[j]) for i, j in pairs])
    tnr = np.full(both.shape, CODE["A"])
    tnr[both], tnr[touching], tnr[divided[a] | divided[b]] = CODE["N"], CODE["T"], CODE["X"]

    first, second = np.take(objects, (a, b))
    ssr, far = static_relations(touches, first, second, touching, thresholds)
    walls = touches.walls[objects]
    centres = (walls[:, 3:] - walls[:, :3]).swapaxes(0, 1) / 2
    dsr = dynamic_relations(scenario.times, centres, a, b, tnr, far, thresholds)
    unseen = ~both
    ssr[unseen] = dsr[unseen] = tnr[unseen]

    codes = np.full((len(KINDS), len(PAIRS), len(scenario.times)), CODE["U"])
    codes[:, rows] = tnr, ssr, dsr
    for row, (i, j) in zip(rows, pairs, strict=True):
        codes[:, row, : max(born[i], born[j])] = CODE["U"]
    return codes
