"""Stretches of frames in which something holds."""

import numpy as np

from ...stimuli.geometry import Flags


def spells(flags: Flags) -> list[tuple[int, int]]:
    """The first frame of each run of true flags, and the frame after its last."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
