"""A plan played out frame by frame, and whether it is fit to show."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from ..geometry import CENTRE, Floats, bounds, box, gap
from .actor import Actor
from .layout import TABLE, above, heading, turned
from .sight import blocks

CLEARANCE = 0.012  # What is not meant to touch stays this far apart. Event chains let go at 8 mm.
FASTEST = 2.0  # Metres a second.

_GRIP_SWAY = 0.12  # The share of its sway that the hand keeps while it holds on.


class Take(NamedTuple):
    """The boxes (F, 10) of the hand and of the cube that it moves, and the frames of the plan's marks."""

    hand: Floats
    cube: Floats
    marks: dict[str, int]


def play(actor: Actor, times: Floats, sway: Floats) -> Take:
    """The plan at those times, with the person's sway (F, 6) on whatever is in the air."""
    channels, marks = actor.motion.play(times)
    held = sway * channels["sway"]
    free = sway * (_GRIP_SWAY + (1 - _GRIP_SWAY) * channels["free"])

    turn = Rotation.from_quat(turned(*(channels["turn"] + held[:, 3:]).T))
    circle = above(heading(channels["angle"][:, 0]) * channels["radius"], 0)
    foot, frame = channels["foot"] + circle + held[:, :3], turn.as_matrix()
    cube = box(foot - frame @ actor.pivot, actor.layout.sizes[actor.cube], turn.as_quat())

    wrist = turn * Rotation.from_quat(turned(*(channels["wrist"] + free[:, 3:]).T))
    centre = cube[:, CENTRE] + frame @ actor.grasp.centre + channels["away"] + free[:, :3]
    return Take(box(centre, np.full(3, actor.person.size), wrist.as_quat()), cube, marks)


def find_fault(actor: Actor, take: Take, times: Floats) -> str | None:
    """Why the take cannot be used, if it cannot."""
    hand, cube, marks = take
    others = np.delete(np.arange(len(actor.layout.boxes)), actor.cube)
    standing = actor.layout.boxes[others]
    partner = others == actor.partner

    if (np.linalg.norm(np.diff(hand[:, CENTRE], axis=0), axis=-1) > FASTEST * np.diff(times)).any():
        return "the hand is too fast"
    if _near(hand, np.vstack([standing, TABLE]))[0].size:
        return "the hand brushes something"

    first, last = marks["grasp"], marks["release"]
    frames, met = _near(cube[first:last], standing)
    frames += first
    meant = partner[met] & (frames >= marks.get("meet", 0)) & (frames <= marks.get("part", last))
    if not meant.all():
        return "the cube brushes something"
    if _near(hand[: marks["approach"]], cube[:1])[0].size or _near(hand[marks["clear"] :], cube[-1:])[0].size:
        return "the hand brushes its cube"
    return None


def is_blocked(actor: Actor, take: Take) -> bool:
    """Whether a bystander hides the hand or its cube at a key moment."""
    bystanders = np.delete(actor.layout.boxes, [i for i in (actor.cube, actor.partner) if i is not None], 0)
    frames = [take.marks[name] for name in ("grasp", "meet", "divide", "release") if name in take.marks]
    return bool(blocks(bystanders, np.vstack([take.hand[frames, CENTRE], take.cube[frames, CENTRE]])).any())


def _near(moving: Floats, standing: Floats) -> tuple[np.ndarray, np.ndarray]:
    """The frames, and the indices of the standing boxes, at which the two are within the clearance."""
    (low, high), (other_low, other_high) = bounds(moving), bounds(standing)
    close = np.ones((len(moving), len(standing)), dtype=bool)
    for axis in range(3):
        close &= low[:, axis, None] < other_high[:, axis] + CLEARANCE
        close &= high[:, axis, None] > other_low[:, axis] - CLEARANCE
    frames, boxes = np.nonzero(close)
    near = gap(moving[frames], standing[boxes]) < CLEARANCE
    return frames[near], boxes[near]
