"""From an action's name to a scenario."""

import numpy as np

from ..colours import GROUND_COLOUR, HAND_COLOUR
from ..errors import UserError
from ..geometry import Floats
from ..scenario import GROUND, HAND, Scenario
from . import handling, tool_use
from .actor import Actor
from .durations import draw_duration
from .layout import TABLE, deal_layout
from .person import draw_person
from .takes import Take, find_fault, is_blocked, play

FRAME_RATE = 60

_PLANS = {
    "chop": tool_use.chop,
    "cut": tool_use.cut,
    "hide": handling.hide,
    "uncover": handling.uncover,
    "put_on_top": handling.put_on_top,
    "take_down": handling.take_down,
    "lay": handling.lay,
    "push": handling.push,
    "shake": handling.shake,
    "stir": tool_use.stir,
}
ACTIONS = tuple(_PLANS)

_TAKES_FOR_A_CLEAR_VIEW = 60
_MOST_TAKES = 1000


def generate(action: str, rng: np.random.Generator) -> Scenario:
    """One take of one of `ACTIONS`, in table coordinates.

    The layout and the hand's entry are drawn first, and kept however many takes are spoilt. So equal
    generators give all ten actions the same opening, and a study needs a different state for each scenario.
    """
    if action not in _PLANS:
        raise UserError(f"Cannot generate {action!r}. Record it, or choose one of: {', '.join(ACTIONS)}.")
    layout, person = deal_layout(rng), draw_person(rng)
    duration = draw_duration(action, rng)
    times = np.arange(round(duration * FRAME_RATE) + 1) / FRAME_RATE
    sway, fault = person.sway(times), None
    for attempt in range(_MOST_TAKES):
        actor = Actor(layout, person, duration, rng)
        _PLANS[action](actor)
        actor.leave()
        take = play(actor, times, sway)
        if attempt < _TAKES_FOR_A_CLEAR_VIEW and is_blocked(actor, take):
            continue
        fault = find_fault(actor, take, times)
        if fault is None:
            return _assemble(actor, take, times)
    raise RuntimeError(f"No take of {action} in layout {layout.name}: {fault}.")


def _assemble(actor: Actor, take: Take, times: Floats) -> Scenario:
    layout = actor.layout
    opening = np.vstack([take.hand[0], TABLE, layout.boxes])
    colours = np.vstack([HAND_COLOUR, GROUND_COLOUR, layout.colours]).astype(np.uint8)
    first_cube = 2
    present = np.ones((len(times), len(opening)), dtype=bool)
    if actor.pieces is not None and actor.partner is not None:
        target = first_cube + actor.partner
        opening, colours = np.vstack([opening, actor.pieces]), np.vstack([colours, colours[[target, target]]])
        present[take.marks["divide"] :, target] = False
        present = np.hstack([present, ~present[:, [target, target]]])
    boxes = np.tile(opening, (len(times), 1, 1))
    boxes[:, 0], boxes[:, first_cube + actor.cube] = take.hand, take.cube
    names = (HAND, GROUND, *(f"c{i + 1}" for i in range(len(opening) - first_cube)))
    return Scenario(times, names, boxes, present, colours, "generated", layout=layout.name)
