"""What the frame loop asks of a display."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from ...experiment.settings import Equipment
from ...stimuli.frame import Input, Pulse, Recentre, View

if TYPE_CHECKING:
    from ..desk import Desk
    from ..rendering.board import BoardPainter

Clock = Callable[[], float]

EVERY_BUTTON = ("trigger", "menu", "grip", "up", "down", "left", "right")


class Setup(NamedTuple):
    equipment: Equipment
    eyes: tuple[float, float, float]  # where the head belongs, in table coordinates
    painter: "BoardPainter"
    clock: Clock
    buttons: tuple[str, ...] = ("trigger", "menu")
    reaches: bool = False  # the controller works on the table, and does not only point


class Display(Protocol):
    desk: "Desk"
    devices: dict[str, Any]

    def poll(self) -> Input:
        """Wait until the next frame is due, and say how things stand."""
        ...

    def present(self, view: View, given: Input) -> None: ...

    def perform(self, effect: Pulse | Recentre) -> None: ...


def open_display(kind: str, setup: Setup) -> AbstractContextManager[Display]:
    """The display that was asked for, or an error; never another one."""
    if kind == "headset":
        from .headset import open_headset

        return open_headset(setup)
    from .desktop import open_desktop

    return open_desktop(setup)
