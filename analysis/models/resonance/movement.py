"""A movement of one hand or two, and the paper's body correspondence solver."""

from typing import NamedTuple

import numpy as np

from ....stimuli.errors import UserError
from ....stimuli.geometry import CENTRE, Floats
from ....stimuli.poses import heading, inverse, pose
from ....stimuli.scenario import Scenario

ARM = 0.65  # the agent's, in metres


class Movement(NamedTuple):
    """times: (T,) seconds that never fall. positions: (T, hands, 3) egocentric metres, the right hand first."""

    times: Floats
    positions: Floats

    @property
    def duration(self) -> float:
        return float(self.times[-1] - self.times[0])

    def at(self, times: Floats) -> Floats:
        """The positions at those times, (len(times), hands, 3). Past either end, that end's."""
        columns = self.positions.reshape(len(self.times), -1).T
        return np.stack([np.interp(times, self.times, column) for column in columns], axis=1).reshape(len(times), -1, 3)


def egocentric(positions: Floats, body: Floats, arm: float = ARM) -> Floats:
    """Positions (..., 3) as if the agent's arm had reached them: x to its right, y up and z behind it.

    body: the pose of the demonstrator's head or chest, of which only place and heading count.
    arm: the length of the demonstrator's arm.
    """
    own = inverse(pose(body[:3, 3], heading(body)))
    return (positions @ own[:3, :3].T + own[:3, 3]) * (ARM / arm)


def hand_path(scenario: Scenario) -> Movement:
    """The red hand while it is in the scenario, in table coordinates, which face the way a demonstrator does."""
    there = scenario.present[:, scenario.hand]
    if there.sum() < 2:
        raise UserError("the hand is in fewer than two frames, so it makes no movement. Retire the scenario.")
    return Movement(scenario.times[there], scenario.on_table().boxes[there, scenario.hand, None, CENTRE])
