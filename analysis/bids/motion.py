"""A session's motion file."""

from pathlib import Path

import numpy as np

from ...stimuli.geometry import Floats
from .files import number_lines

_GAP_SECONDS = 0.25  # Frames further apart than this have a pause between them.


class Motion:
    """A motion file that grows by a trial's poses at a time. Its times count from its first row."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.rows = 0
        self.zero = self.end = 0.0
        self._steps, self._stepped = 0, 0.0

    @property
    def rate(self) -> float | None:
        return round(self._steps / self._stepped, 3) if self._stepped > 0 else None

    def add(self, poses: Floats, onset: float) -> int | None:
        """Append the poses, and give the number of the first row at or after their trial's onset."""
        if not len(poses):
            return None
        if not self.rows:
            self.path.parent.mkdir(parents=True)
            self.zero = onset + float(poses[0, 0])
        onset_row = self.rows + int((poses[:, 0] < -1e-6).sum())
        times = poses[:, 0] + onset - self.zero
        with self.path.open("ab") as file:
            file.write(number_lines([times, *poses.T[1:]]))
        steps = np.diff(times)
        steps = steps[steps < _GAP_SECONDS]
        self._steps, self._stepped = self._steps + len(steps), self._stepped + float(steps.sum())
        self.rows, self.end = self.rows + len(poses), float(times[-1])
        return onset_row
