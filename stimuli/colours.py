"""The colours of a scene. Only the hand is red, and nothing else is near it."""

import numpy as np

from .scenario import Colours

HAND_COLOUR = (220, 30, 30)
GROUND_COLOUR = (176, 172, 164)
COLOUR_NAMES = {
    (55, 85, 225): "blue",
    (50, 165, 75): "green",
    (240, 205, 50): "yellow",
    (125, 80, 205): "violet",
    (60, 195, 215): "cyan",
    (205, 150, 240): "lilac",
    (165, 210, 70): "lime",
    (20, 145, 140): "teal",
    (150, 175, 245): "pale blue",
    (130, 135, 40): "olive",
    (45, 150, 245): "azure",
    (150, 225, 185): "mint",
}
CUBE_COLOURS: Colours = np.array(list(COLOUR_NAMES), dtype=np.uint8)


def deal_colours(count: int, rng: np.random.Generator) -> Colours:
    """Colours for that many cubes, in random order, with no repeat until all are used."""
    return np.resize(rng.permutation(CUBE_COLOURS), (count, 3))
