"""Objects 1, 2 and 3: the first three cubes whose touches change (the paper's table 1).

Coming out of a cover is such a change, and so is a division, for the whole and for its pieces. Cubes that
change in the same frame are ordered by `Touches.rank`.
"""

from typing import NamedTuple

from ...stimuli.touches import Touches

MOST_ROLES = 3


class Role(NamedTuple):
    """A cube's place in the scenario's names, and the frame in which it gets its role."""

    cube: int
    born: int


def find_roles(touches: Touches) -> list[Role]:
    """The roles that are born, in order."""
    scenario = touches.scenario
    changed = [(change.frame, index) for change in touches.events() for index in (change.a, change.b)]
    changed += touches.emerged
    for frame, whole, pieces in touches.divisions:
        changed += [(frame, whole), *((frame, piece) for piece in pieces if touches.seen[piece, frame])]

    born: dict[int, list[int]] = {}
    known = {scenario.hand, scenario.ground}
    for frame, index in sorted(changed):
        if index not in known:
            known.add(index)
            born.setdefault(frame, []).append(index)

    roles = []
    for frame, cubes in born.items():
        if len(cubes) > 1:
            cubes.sort(key=lambda cube, frame=frame: touches.rank(frame, cube))
        roles += [Role(cube, frame) for cube in cubes]
    return roles[:MOST_ROLES]
