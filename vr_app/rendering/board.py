"""The board as quads: its panels, and its texts at the largest size that fits."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from ...stimuli.board import BOARD, Board, Rectangle, cells, message_area
from .text import LINE_HEIGHT, Colour, Font, Quads, panel

# Ems in metres. From the participant's place LEGIBLE spans 1.6 degrees, or 17 of a Vive's pixels.
# The smaller sizes are for the experimenter, who stands nearer.
LEGIBLE = 0.07
NAME_SIZES = (0.125, 0.115, 0.105, 0.095, 0.085, 0.077, LEGIBLE, 0.063, 0.057, 0.051, 0.045)
MESSAGE_SIZES = NAME_SIZES[2:]

_BACKGROUND = (0.09, 0.10, 0.13)
_PLAIN = (0.21, 0.23, 0.28)
_GREEN = (0.10, 0.58, 0.20)
_LIT = (0.93, 0.93, 0.90)
_WHITE = (1.0, 1.0, 1.0)
_DARK = (0.04, 0.04, 0.06)
_INSET = 0.02


class BoardPainter:
    def __init__(self, font: Font) -> None:
        self.font = font
        self._message = lru_cache(maxsize=64)(self._lay_out_message)
        self._names = lru_cache(maxsize=16)(self._lay_out_names)

    def quads(self, board: Board) -> Quads:
        parts = [panel(BOARD, _BACKGROUND), self._message(board.message, len(board.names))]
        for index, name in enumerate(self._names(board.names)):
            if index in (board.hovered, board.marked):
                name = name.copy()
                lit, green = index == board.hovered, index == board.marked
                name[0, 8:11] = _LIT if lit else _GREEN
                name[1:, 8:11] = (_GREEN if green else _DARK) if lit else _WHITE
            parts.append(name)
        return np.concatenate(parts)

    def problems(self, boards: Iterable[tuple[str, Board]]) -> list[str]:
        """What could not be read on these named boards. This also lays them out ahead of time."""
        found: dict[str, str] = {}
        for key, board in boards:
            areas = [message_area(len(board.names)), *cells(len(board.names))]
            for text, area in zip((board.message, *board.names), areas, strict=True):
                if characters := self.font.unshowable(text):
                    reason = f"the board cannot show {characters[:20]}. It has Latin, Greek and Cyrillic letters."
                    found.setdefault(text, f"{key}: {reason}")
                elif not self._fits(text, area, LEGIBLE):
                    remedy = "Shorten it, or break a long word with a space."
                    found.setdefault(text, f"{key}: {text[:40]!r} is too long to be legible on the board. {remedy}")
            if not found:
                self.quads(board)
        return list(found.values())

    def _lay_out_message(self, text: str, names: int) -> Quads:
        area = message_area(names)
        return self._centred(text, area, self._largest([text], area, MESSAGE_SIZES), _WHITE)

    def _lay_out_names(self, names: tuple[str, ...]) -> list[Quads]:
        """For each name, its panel and then its glyphs. All have one size, so that none stands out."""
        areas = cells(len(names))
        size = self._largest(names, areas[0], NAME_SIZES) if names else 0.0
        return [
            np.concatenate([panel(area, _PLAIN), self._centred(name, area, size, _WHITE)])
            for name, area in zip(names, areas, strict=True)
        ]

    def _largest(self, texts: Sequence[str], area: Rectangle, sizes: Sequence[float]) -> float:
        return next((size for size in sizes if all(self._fits(text, area, size) for text in texts)), sizes[-1])

    def _fits(self, text: str, area: Rectangle, size: float) -> bool:
        lines = self.font.wrapped(text, width := _width_in_ems(area, size))
        high = (len(lines) - 1) * LINE_HEIGHT + 1
        return high * size <= area[3] - area[1] and max(map(self.font.width, lines)) <= width

    def _centred(self, text: str, area: Rectangle, size: float, colour: Colour) -> Quads:
        lines = self.font.wrapped(text, _width_in_ems(area, size))
        x, y = (area[0] + area[2]) / 2, (area[1] + area[3]) / 2
        first = y + size * ((len(lines) - 1) * LINE_HEIGHT / 2 - 0.32)
        return np.concatenate(
            [
                self.font.quads(
                    line, x - size * self.font.width(line) / 2, first - i * size * LINE_HEIGHT, size, colour
                )
                for i, line in enumerate(lines)
            ]
        )


def _width_in_ems(area: Rectangle, size: float) -> float:
    return (area[2] - area[0] - 2 * _INSET) / size
