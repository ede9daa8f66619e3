"""The board behind the table: where its message and its names lie, and what a pointer hits.

Rectangles are left, bottom, right, top, in table coordinates on the plane z = BOARD_Z.
"""

import math
from functools import cache
from typing import NamedTuple

from .geometry import Floats

Rectangle = tuple[float, float, float, float]

BOARD_Z = -1.2
BOARD: Rectangle = (-1.5, 0.0, 1.5, 1.5)
_MARGIN = 0.06
_GUTTER = 0.03
_FREE_POINTER = 1.5


class Board(NamedTuple):
    """A message above a grid of names, one of which may be hovered over and one marked in green."""

    message: str = ""
    names: tuple[str, ...] = ()
    hovered: int | None = None
    marked: int | None = None


@cache
def cells(count: int) -> tuple[Rectangle, ...]:
    """A rectangle for each name, in reading order, with a short last row in the middle."""
    if not count:
        return ()
    columns = min(count, 2 if count <= 4 else 3 if count <= 12 else 4)
    rows = math.ceil(count / columns)
    width = (BOARD[2] - BOARD[0] - 2 * _MARGIN + _GUTTER) / columns
    height = min(0.3, 0.96 / rows)
    found = []
    for index in range(count):
        row, column = divmod(index, columns)
        left = (column - min(columns, count - row * columns) / 2) * width + _GUTTER / 2
        bottom = BOARD[1] + _MARGIN + (rows - 1 - row) * height
        found.append((left, bottom, left + width - _GUTTER, bottom + height - _GUTTER))
    return tuple(found)


def message_area(count: int) -> Rectangle:
    """What that many names leave free for the message."""
    bottom = cells(count)[0][3] + _GUTTER if count else BOARD[1] + _MARGIN
    return (BOARD[0] + _MARGIN, bottom, BOARD[2] - _MARGIN, BOARD[3] - _GUTTER)


def cell_centre(count: int, index: int) -> tuple[float, float, float]:
    left, bottom, right, top = cells(count)[index]
    return ((left + right) / 2, (bottom + top) / 2, BOARD_Z)


def point_at(controller: Floats | None, count: int) -> tuple[int | None, float]:
    """The name that the controller points at, if any, and the length of its pointer."""
    if controller is None:
        return None, _FREE_POINTER
    (_, _, back_x, x), (_, _, back_y, y), (_, _, back_z, z), _ = controller.tolist()
    if back_z < 1e-6 or z <= BOARD_Z:
        return None, _FREE_POINTER
    length = (z - BOARD_Z) / back_z
    x, y = x - back_x * length, y - back_y * length
    for index, (left, bottom, right, top) in enumerate(cells(count)):
        if left <= x <= right and bottom <= y <= top:
            return index, length
    return None, min(length, 5.0)
