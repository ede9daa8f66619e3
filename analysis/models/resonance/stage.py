"""What the imitation game shows on the table, and where it takes the player's hand to be."""

import numpy as np

from ....stimuli.board import BOARD_Z
from ....stimuli.colours import GROUND_COLOUR, HAND_COLOUR
from ....stimuli.generator.layout import TABLE
from ....stimuli.geometry import Floats, box
from ....stimuli.scenario import Cubes

EYES = (0.0, 0.7, 1.25)
HOME = np.array([0.0, 0.27, 0.3])  # Seen from the eyes, this is below the board.

_ROOM = np.array([1.1, 0.42, 0.5])  # A larger gesture is performed smaller.
_CUBE, _DOT, _DOTS = (0.06,) * 3, (0.012,) * 3, 35
_CUBES_TRAIL, _PLAYERS_TRAIL = (240, 205, 50), (60, 195, 215)
_CURSOR_DEPTH = 0.3  # as a share of the way from the eyes to the board


def hand_of(controller: Floats, on_desktop: bool) -> Floats:
    """A mouse only aims its controller, so there the hand is under the cursor, on an upright plane within reach."""
    place, back = controller[:3, 3], controller[:3, 2]
    if not on_desktop:
        return place.copy()
    on_board = place - back * (place[2] - BOARD_Z) / max(back[2], 0.01)
    return EYES + _CURSOR_DEPTH * (on_board - EYES)


class Placement:
    """Puts a performance above the table, the way round in which the player would make it."""

    def __init__(self, positions: Floats) -> None:
        low, high = positions.min(axis=(0, 1)), positions.max(axis=(0, 1))
        self._middle, self._scale = (low + high) / 2, 1 / max(((high - low) / _ROOM).max(), 1)

    def __call__(self, positions: Floats) -> Floats:
        return HOME + self._scale * (positions - self._middle)


def scene(cubes: Floats, trail: Floats, of_player: bool) -> Cubes:
    """The table, a red cube for each of the agent's hands (hands, 3), and dots along a path (frames, hands, 3)."""
    dots = np.empty((0, 3))
    if len(trail):
        travelled = np.append(0, np.linalg.norm(np.diff(trail, axis=0), axis=2).max(axis=1).cumsum())
        spacing = 0.02 * 2 ** np.ceil(np.log2(max(travelled[-1] / (0.02 * (_DOTS - 1)), 1)))
        marks = np.arange(0, travelled[-1], spacing)
        columns = trail.reshape(len(trail), -1).T
        dots = np.column_stack([np.interp(marks, travelled, column) for column in columns]).reshape(-1, 3)
    colours = [GROUND_COLOUR, *[HAND_COLOUR] * len(cubes), *[_PLAYERS_TRAIL if of_player else _CUBES_TRAIL] * len(dots)]
    return Cubes(np.vstack([TABLE, box(cubes, _CUBE), box(dots, _DOT)]), np.array(colours, np.uint8))
