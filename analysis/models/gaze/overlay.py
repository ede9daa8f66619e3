"""A scan path as thin white boxes in its scenario: a cross where the eye is, and dots where it has just been."""

import numpy as np
import pandas as pd

from ....stimuli.geometry import box
from ....stimuli.scenario import Scenario

_SIZES = np.vstack([0.005 + 0.16 * np.eye(3), np.outer([0.018, 0.015, 0.012, 0.009], np.ones(3))])
_AGO = np.array([0, 0, 0, 1, 2, 3, 4])  # fixations
_WHITE = (255, 255, 255)


def with_gaze(scenario: Scenario, path: pd.DataFrame) -> Scenario:
    if path.empty:
        return scenario
    fixations = path["time"].to_numpy().searchsorted(scenario.times, side="right")[:, None] - 1 - _AGO
    marks = box(path[["x", "y", "z"]].to_numpy()[fixations.clip(0)], _SIZES)
    names = [f"predicted gaze {part}" for part in range(len(_AGO))]
    return scenario.joined(names, marks, fixations >= 0, [_WHITE] * len(_AGO))
