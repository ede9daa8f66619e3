"""A take's touch events in words, and where they depart from its action's usual ones."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from ..stimuli.colours import COLOUR_NAMES
from ..stimuli.geometry import CENTRE
from ..stimuli.scenario import GROUND, HAND, Scenario
from ..stimuli.thresholds import Thresholds
from ..stimuli.touches import TouchEvent, touch_events

Step = tuple[str, str, str]  # the kind of event, and the parts that its two objects play

_CUBE, _PARTNER, _BYSTANDER, _PIECE = "the cube", "a second cube", "a bystander", "a piece"
_GRASP = [("touch", HAND, _CUBE), ("untouch", HAND, _CUBE)]
_LIFT, _LAND = ("untouch", _CUBE, GROUND), ("touch", _CUBE, GROUND)
_MEET, _PART = ("touch", _CUBE, _PARTNER), ("untouch", _CUBE, _PARTNER)
_DIVIDE = [_LIFT, _MEET, ("split", _CUBE, _PARTNER), _LAND]

# Section 5.3 of the eSEC paper, besides the grasp and the release that all have.
_PAPER: dict[str, list[Step]] = {
    "chop": _DIVIDE,
    "cut": _DIVIDE,
    "hide": [_LIFT, _MEET, _LAND],
    "uncover": [_LIFT, _PART, _LAND],
    "put_on_top": [_LIFT, _MEET],
    "take_down": [_PART, _LAND],
    "lay": [],
    "push": [],
    "shake": [_LIFT, _LAND],
    "stir": [_LIFT, _MEET, _PART, _LAND],
}
_VERBS = {"touch": "touches", "untouch": "leaves", "split": "divides"}
_TAKES_TO_LEARN_FROM = 3


class UsualTouches:
    """For the paper's actions these are its own; for a lab's, those of most of the takes so far."""

    def __init__(self, thresholds: Thresholds) -> None:
        self._thresholds = thresholds
        self._seen: dict[str, Counter[tuple[Step, ...]]] = defaultdict(Counter)

    @staticmethod
    def must_learn(action: str) -> bool:
        return action not in _PAPER

    def learn(self, action: str, take: Scenario) -> None:
        if self.must_learn(action):
            steps = _steps(take, touch_events(take, self._thresholds))
            self._seen[action][tuple(sorted(step for step, _ in steps))] += 1

    def describe(self, action: str, take: Scenario) -> tuple[list[str], list[str]]:
        """The take's events, and the warnings about them."""
        events = touch_events(take, self._thresholds)
        listed = [_in_words(take, event) for event in events]
        if not events:
            return listed, ["The hand touched nothing."]
        seen = self._seen[action]
        if self.must_learn(action) and seen.total() < _TAKES_TO_LEARN_FROM:
            return [*listed, f"(What is usual is learnt from {_TAKES_TO_LEARN_FROM} takes.)"], []
        missing = Counter(seen.most_common(1)[0][0] if self.must_learn(action) else _GRASP + _PAPER[action])
        extra = []
        for step, event in _steps(take, events):
            missing[step] -= 1
            if missing[step] < 0:
                extra.append(f"Unusual: {_in_words(take, event)}.")
        lacking = [f"Missing: {a} {_VERBS[kind]} {b}.".replace(GROUND, "table") for kind, a, b in +missing]
        return listed, extra + lacking


def _steps(take: Scenario, events: Sequence[TouchEvent]) -> list[tuple[Step, TouchEvent]]:
    """The events by the parts played. Strokes into a target count once, and those at its pieces not at all."""
    if not take.cubes:
        return []
    parts = {name: _BYSTANDER if there else _PIECE for name, there in zip(take.names, take.present[0], strict=True)}
    paths = np.linalg.norm(np.diff(take.boxes[:, take.cubes, CENTRE], axis=0), axis=2).sum(axis=0)
    cube = take.names[take.cubes[paths.argmax()]]
    met = [e for e in events if cube in e[2:] and parts[e.first] == parts[e.second] and not {HAND, GROUND} & {*e[2:]}]
    if met:
        # The partner is the cube that was divided, or met for good, or else for the longest.
        def weight(name: str) -> tuple[bool, bool, float]:
            own = [event for event in met if name in event[2:]]
            return any(event.kind == "split" for event in own), len(own) % 2 == 1, own[-1].time - own[0].time

        parts[max(dict.fromkeys(name for event in met for name in event[2:] if name != cube), key=weight)] = _PARTNER
    parts |= {HAND: HAND, GROUND: GROUND, cube: _CUBE}
    order = (HAND, _CUBE, _PARTNER, _PIECE, _BYSTANDER, GROUND)
    divided, steps = any(event.kind == "split" for event in events), []
    for event in events:
        first, second = sorted((parts[event.first], parts[event.second]), key=order.index)
        step = (event.kind, first, second)
        stroke = divided and (step == _PART or (step == _MEET and any(before == _MEET for before, _ in steps)))
        if not stroke and (first, second) != (_CUBE, _PIECE):
            steps.append((step, event))
    return steps


def _in_words(take: Scenario, event: TouchEvent) -> str:
    def called(name: str) -> str:
        colour = tuple(take.colours[take.names.index(name)].tolist())
        return {HAND: "hand", GROUND: "table"}.get(name) or COLOUR_NAMES.get(colour, name)

    return f"{event.time:.1f} s {called(event.first)} {_VERBS[event.kind]} {called(event.second)}"
