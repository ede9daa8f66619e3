"""The imitation game of the paper's Results, as a mode. The numbers in the comments are the paper's steps."""

import math
from collections.abc import Sequence
from itertools import count
from typing import Literal, Protocol

import numpy as np

from ....stimuli.board import Board
from ....stimuli.frame import Effect, Input, Pulse, Save, View
from ....stimuli.tables import plain_name
from .agent import Agent
from .demonstration import LONGEST_GESTURE, Showing, Watching
from .movement import Movement
from .stage import HOME, hand_of, scene

State = Literal["greet", "wait", "watch", "confirm", "label", "repeat", "quiz", "result", "goodbye"]

_LONGEST_NAME = 30
_PAGE = 10
_GOODBYE_SECONDS = 1.5
_BUTTONS: dict[State, list[str]] = {
    "greet": ["Play", "End the game"],
    "confirm": ["Yes", "No"],
    "label": ["Forget it"],
    "repeat": ["Go on", "Show again"],
    "quiz": ["Show again"],
    "result": ["Play on", "End the game"],
}


class Controls(Protocol):
    """The buttons and the pointer, which the game shares with the recorder's modes."""

    on_desktop: bool
    stopped: bool
    pointer: float | None

    def help(self, **meanings: str) -> str: ...

    def attend(self, given: Input) -> list[Effect]: ...

    def point(self, given: Input, names: Sequence[str], free: bool = True) -> int | None: ...

    def board(self, lines: Sequence[str], names: Sequence[str], marked: int | None = None) -> Board: ...


class ImitationGame:
    def __init__(self, agent: Agent, controls: Controls, rng: np.random.Generator) -> None:
        self.agent, self._controls, self._rng = agent, controls, rng
        self.state: State = "greet"
        self.learned = self.rounds = self.points = 0
        self._says = "Hello! Show me a gesture, and I will name it and imitate it. Then you name one of mine."  # (1)
        self._now = self._entered = 0.0
        self._page, self._schema, self._recognised = 0, "", 0
        self._offered: list[str] = []
        self._watching: Watching | None = None
        self._showing: Showing | None = None
        self._gesture: Movement | None = None
        self._cubes, self._trail = HOME[None], np.empty((0, 1, 3))
        self._effects: list[Effect] = []

    @property
    def over(self) -> bool:
        return self._controls.stopped or (self.state == "goodbye" and self._now > self._entered + _GOODBYE_SECONDS)

    def status(self) -> list[str]:
        known = self.agent.knowledge
        return [
            f"Schemas: {len(known.schemas)}, programs: {len(known.programs)}",
            f"Named: {self.points} of {self.rounds}",
        ]

    def step(self, given: Input) -> tuple[View, list[Effect]]:
        controls, self._now = self._controls, given.seen_at
        self._effects = controls.attend(given)
        picked = controls.point(given, [*self._names(), *self._buttons()])
        typed = [command.text for command in given.commands if command.name == "answer"]
        if self.state in ("wait", "watch"):
            self._watch(given)
        elif typed and self._offered:
            self._name(typed[0])
        elif picked is not None:
            self._effects.append(Pulse())
            names = self._names()
            self._name(names[picked]) if picked < len(names) else self._press(self._buttons()[picked - len(names)])
        if self._showing:
            self._cubes, self._trail = self._showing.at(self._now)
        hint = controls.help(trigger="hold it while you gesture") if self.state == "wait" else ""
        board = controls.board([self._says, hint, given.save_problem[-110:]], [*self._names(), *self._buttons()])
        cubes, prompt = scene(self._cubes, self._trail, not self._showing), "Name" * bool(self._offered)
        return View(cubes, board, controls.pointer, controller=not controls.on_desktop, prompt=prompt), self._effects

    def _watch(self, given: Input) -> None:  # (2)
        lost = given.controller is None or given.interruption not in (None, "stall")
        if self.state == "wait" and given.press() and given.head is not None and not lost:
            self._watching = Watching(self.agent, self._now, given.head)
            self._enter("watch", "I am watching.")
        if not (self.state == "watch" and (watching := self._watching)):
            return
        if lost or given.controller is None:
            self._enter("wait", "I lost sight of your hand. Please show me again.")
            return
        watching.see(self._now, hand_of(given.controller, self._controls.on_desktop))
        self._trail = watching.trail
        released = any(edge.button == "trigger" and not edge.down for edge in given.edges)
        if not released and self._now < watching.began + LONGEST_GESTURE:
            return
        self._gesture, verdict = watching.movement(), watching.resonance.verdict(finished=True)
        if self._gesture is None:
            self._enter("wait", "I saw no movement. Please show me again.")
        elif verdict.schema is None or verdict.program is None:
            self._enter("label", "That is new to me. What is it called? Point at a name, or type one.")  # (4.1, 4.2)
        else:
            self._recognised = verdict.program
            self._perform(verdict.schema)
            self._enter("confirm", f"That is “{verdict.schema}”. I do it like this. Am I right?")  # (3.1, 3.2)

    def _name(self, text: str) -> None:
        """A known name is the same however it is typed."""
        known = {plain_name(schema): schema for schema in self.agent.knowledge.schemas}
        name = known.get(plain_name(text), " ".join(text.split()))
        if self.state == "quiz":  # (6, 7)
            self.rounds, self.points = self.rounds + 1, self.points + (right := name == self._schema)
            self._enter("result", f"{'Yes' if right else 'No'}, that was “{self._schema}”.")
        elif not name or (len(name) > _LONGEST_NAME and name not in known.values()):
            self._says = f"Please give a name of 1 to {_LONGEST_NAME} characters."
        elif self._gesture:  # (4.3 to 4.5)
            self._show(self.agent.learn(self._gesture, name))
            self.learned += 1
            self._effects.append(Save(self.agent.knowledge.copy()))
            self._enter("repeat", f"I have learned “{name}”. It goes like this.")

    def _press(self, button: str) -> None:
        if button == "Yes":  # (3.4)
            self.agent.knowledge.count(self._recognised)
            self._effects.append(Save(self.agent.knowledge.copy()))
        match button:
            case "More names":
                self._page += 1
            case "Show again" if self._showing:
                self._show(self._showing.performance.program)
            case "No":  # (3.3)
                self._enter("label", "What is it called, then? Point at a name, or type one.")
            case "Yes" | "Go on":  # (5)
                schemas = self.agent.knowledge.schemas
                self._perform(schemas[self._rng.integers(len(schemas))])
                self._enter("quiz", "My turn. What is this called? Point at a name, or type one.")
            case "End the game":  # (9)
                self._enter("goodbye", f"Goodbye! You named {self.points} of {self.rounds}.")
            case _:  # (8)
                self._showing, self._trail = None, self._trail[:0]
                self._enter("wait", "Your turn. Show me a gesture.")

    def _perform(self, schema: str) -> None:
        self._schema = schema
        self._show(self.agent.choose(schema, self._now))

    def _show(self, program: int) -> None:
        self._showing = Showing(self.agent, program, self._now, self._cubes)

    def _enter(self, state: State, says: str) -> None:
        self.state, self._says, self._entered, self._page = state, says, self._now, 0
        known = sorted(self.agent.knowledge.schemas, key=str.casefold)
        self._offered = {"label": known + _suggestions(known), "quiz": known}.get(state, [])

    def _names(self) -> list[str]:
        first = self._page % max(math.ceil(len(self._offered) / _PAGE), 1) * _PAGE
        return self._offered[first : first + _PAGE]

    def _buttons(self) -> list[str]:
        return ["More names"] * (len(self._offered) > _PAGE) + _BUTTONS.get(self.state, [])


def _suggestions(known: list[str]) -> list[str]:
    """New names for a player who has no keyboard: the paper's three, and one with a number."""
    taken = set(map(plain_name, known))
    numbered = next(name for number in count(1) if plain_name(name := f"gesture {number}") not in taken)
    return [*(name for name in ("waving", "circle", "surface") if name not in taken), numbered]
