"""The colours of a scene. Only the hand is red, and nothing else is near it."""

import numpy as np

from .scenario import Colours

HAND_COLOUR = (220, 30, 30)
GROUND_COLOUR = (176, 172, 164)
CUBE_COLOURS: Colours = np.array(
    [
        (40, 100, 215),  # blue
        (50, 165, 75),  # green
        (240, 205, 50),  # yellow
        (125, 80, 205),  # violet
        (60, 195, 215),  # cyan
        (240, 240, 235),  # white
        (165, 210, 70),  # lime
        (25, 120, 120),  # teal
        (150, 175, 245),  # light blue
        (70, 75, 90),  # slate
        (40, 50, 135),  # navy
        (150, 225, 185),  # mint
    ],
    dtype=np.uint8,
)


def deal_colours(count: int, rng: np.random.Generator) -> Colours:
    """Colours for that many cubes, in random order, with no repeat until all are used."""
    return np.resize(rng.permutation(CUBE_COLOURS), (count, 3))
