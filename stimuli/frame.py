"""What passes between a display and a mode in one frame.

    display.poll() -> Input -> mode.step(input) -> View and effects

Times are seconds on the one clock. Poses are in table coordinates, and None while not tracked.
"""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from .board import Board
from .geometry import Floats
from .scenario import Cubes, Scenario

Interruption = Literal["dashboard", "headset_off", "controller", "tracking", "not_shown", "stall", "recentred"]


class Edge(NamedTuple):
    """A button going down or up, noticed at `polled` and not yet at `polled_before`.

    source: `timestamp` if the device gave the time, `poll` if it is the middle of the interval.
    offset: the device's own word on how long before `polled` it was, believed or not.
    """

    button: str
    down: bool
    time: float
    polled_before: float
    polled: float
    source: str
    offset: float | None = None
    hand: str = ""


class Shown(NamedTuple):
    """What became of an earlier frame.

    seen_at: when it reached the eyes, or None if it never did.
    dropped: the refreshes just before it that brought no new frame.
    confirmed: `seen_at` rests on a record of the showing, and is not merely what was expected.
    """

    frame: int
    seen_at: float | None
    dropped: int = 0
    reprojected: bool = False
    confirmed: bool = True


class Command(NamedTuple):
    """From the experimenter. A note or an answer to a prompt comes with its `text`, the form with its `answers`."""

    name: Literal["pause", "redo", "recentre", "note", "form", "answer", "stop"]
    text: str = ""
    answers: dict[str, str] | None = None


@dataclass(slots=True)
class Input:
    frame: int
    seen_at: float  # when this frame is expected to reach the eyes
    timing: str  # what that expectation rests on
    timing_check: float | None = None  # how much later a second source puts it
    head: Floats | None = None
    controller: Floats | None = None
    edges: tuple[Edge, ...] = ()
    interruption: Interruption | None = None
    commands: tuple[Command, ...] = ()
    shown: tuple[Shown, ...] = ()
    saved: bool = True  # everything asked of the writer so far is done
    save_problem: str = ""  # why it is not, if it is failing
    loaded: tuple[tuple[str, Scenario], ...] = ()

    def press(self, button: str = "trigger", after: float = float("-inf")) -> Edge | None:
        """This frame's first press of the button that came after that time."""
        for edge in self.edges:
            if edge.down and edge.button == button and edge.time > after:
                return edge
        return None


class View(NamedTuple):
    cubes: Cubes  # the table among them
    board: Board
    pointer: float | None = None  # the red pointer's length, while it shows
    stimulus: bool = False  # a scenario is playing, for the photodiode's patch
    controller: bool = True  # whether it is drawn; in the recorder the red hand stands for it
    prompt: str = ""  # what the keyboard is asked for, if anything


class Save(NamedTuple):
    item: Any


class Load(NamedTuple):
    scenario: str


class Pulse(NamedTuple):
    seconds: float = 0.02


@dataclass(frozen=True)
class Recentre:
    """Place the table before the head as it is now."""


Effect = Save | Load | Pulse | Recentre


class Mode(Protocol):
    """Plain logic with no clock, window, file or device of its own."""

    @property
    def over(self) -> bool: ...

    def step(self, given: Input) -> tuple[View, list[Effect]]: ...

    def status(self) -> list[str]:
        """Lines for the experimenter's desk."""
        ...
