"""Dividing a cube where a tool is in it."""

import numpy as np

from ..stimuli.geometry import CENTRE, SIZE, Floats, axes
from .clinging import CLEAR

SMALLEST = 0.035  # the narrowest cube that leaves two pieces worth seeing


def pieces_of(target: Floats, tool: Floats) -> Floats | None:
    """Two pieces (2, 10) with an upright gap between them, or None if the target is too narrow.

    The gap runs along a blade. For a tool that is as wide as it is deep, it opens towards the participant.
    """
    edges = axes(target)
    sides = [side for side in range(3) if abs(edges[1, side]) < 0.7 and target[SIZE][side] >= SMALLEST]
    if not sides:
        return None
    thickness = np.abs(edges.T @ axes(tool)) @ tool[SIZE]
    side = min(sides, key=lambda side: thickness[side] - 0.03 * abs(edges[0, side]))
    half = target[SIZE][side] / 2
    cut = np.clip(edges[:, side] @ (tool[CENTRE] - target[CENTRE]), -half + CLEAR * 1.2, half - CLEAR * 1.2)
    pieces = np.tile(target, (2, 1))
    for piece, (start, end) in zip(pieces, ((-half, cut - CLEAR / 2), (cut + CLEAR / 2, half)), strict=True):
        piece[CENTRE] += edges[:, side] * (start + end) / 2
        piece[SIZE][side] = end - start
    return pieces
