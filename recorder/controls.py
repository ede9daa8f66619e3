"""What the buttons are called, and what the experimenter's modes have in common."""

from collections.abc import Sequence

from ..stimuli.board import Board, point_at
from ..stimuli.frame import Effect, Input, Recentre
from ..stimuli.poses import strays

Eyes = tuple[float, float, float]

_ARROWS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}
_IN_HEADSET = {"trigger": "Trigger", "grip": "Grip", "menu": "Menu"} | {k: f"Pad {v}" for k, v in _ARROWS.items()}
_ON_DESKTOP = {"trigger": "Left click", "grip": "G", "menu": "Right click"} | _ARROWS


class Controls:
    def __init__(self, on_desktop: bool, eyes: Eyes) -> None:
        self.on_desktop, self._eyes = on_desktop, eyes
        self.stopped = False
        self.hovered: int | None = None
        self.pointer: float | None = None
        self._settled = False

    def help(self, **meanings: str) -> str:
        """One line that says what each button does. It breaks only between buttons."""
        names = _ON_DESKTOP if self.on_desktop else _IN_HEADSET
        return "  ·  ".join(f"{names[b]}: {text}".replace(" ", "\N{NO-BREAK SPACE}") for b, text in meanings.items())

    def attend(self, given: Input) -> list[Effect]:
        """Obey the desk, and keep the table before the head until the first press."""
        names = {command.name for command in given.commands}
        self.stopped |= "stop" in names
        follows = not self._settled and strays(given.head, self._eyes)
        self._settled |= any(edge.down for edge in given.edges)
        return [Recentre()] if follows or "recentre" in names else []

    def point(self, given: Input, names: Sequence[str], free: bool = True) -> int | None:
        """Follow the pointer over the names, and give the one that is picked in this frame, if any."""
        self.hovered, length = point_at(given.controller if free else None, len(names))
        self.pointer = None if self.hovered is None else length
        return self.hovered if given.press() else None

    def board(self, lines: Sequence[str], names: Sequence[str], marked: int | None = None) -> Board:
        hovered = self.hovered if self.hovered is not None and self.hovered < len(names) else None
        return Board("\n".join(filter(None, lines)), tuple(names), hovered, marked)
