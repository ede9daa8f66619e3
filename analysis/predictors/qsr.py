"""Qualitative spatial relations, read by the LSTM of Do and Pustejovsky's event classifier.

The hand stands for their rig, and its cube and that cube's partner for their two objects. The calculi are the 3D ones,
since the 2D ones need the axes of the whole event, which lie in the future. The CRF has one slot, the action.
As in `early`, each network learns from all folds but one, which gives the margin, and new takes get their mean.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...stimuli.contact import Indices
from ...stimuli.geometry import CENTRE, SIZE, Flags, Floats, axes
from ...stimuli.scenario import Scenario
from ..esec import Chain, Thresholds
from ..models.crf import Tensor
from ..models.network import Network, trained
from ..models.pytorch import torch
from ..models.qualitative import BINS, qualitative_codes
from ..models.training import Training
from .early_scene import follow
from .folds import folds
from .interface import Forecast
from .margin import PEOPLES_ACCURACY, checked_accuracy, choose_margin, forecast_from

TRAINING = Training(hidden=64, epochs=24, batch=8, learning_rate=0.003, decay=0.98, dropout=0.2, noise=0.3, members=3)

# Points: 0 the hand; 1 and 2 the middles of cube and partner; 3 and 4 opposite corners of the cube; 5 the table.
_PAIRS = ((0, 1), (0, 2), (1, 2), (3, 4), (5, 1), (5, 0))
# For each voxel: 0 to 2 if it is below, level or above and to a side, and 3 to 5 if it is in the middle column.
_LEVELS = (np.arange(3)[:, None] + 3 * np.outer([0, 1, 0], [0, 1, 0])[:, None]).ravel()
_FEWEST_STEPS = 150


class Relations(NamedTuple):
    times: Floats
    flags: Flags


class Qsr:
    """Touches, which tell the hand's cube, follow `thresholds`. The margin aims at `accuracy` percent."""

    def __init__(
        self, thresholds: Thresholds, accuracy: float = PEOPLES_ACCURACY, training: Training = TRAINING
    ) -> None:
        self._thresholds, self._accuracy, self._training = thresholds, checked_accuracy(accuracy), training

    def observe(self, scenario: Scenario, chain: Chain) -> Relations:
        scene = follow(scenario, self._thresholds)
        middle, corner = scene.cube[:, CENTRE], np.vecdot(axes(scene.cube), scene.cube[:, None, SIZE] / 2)
        points = [scene.hand[:, CENTRE], middle, scene.partner[:, CENTRE], middle - corner, middle + corner]
        return Relations(scene.times, _flags(np.stack([*points, middle * (1, 0, 1)], axis=1)))

    def fit(self, observed: Sequence[Relations], actions: Sequence[str], layouts: Sequence[str]) -> None:
        names, labels = np.unique(actions, return_inverse=True)
        self.actions, self._networks = tuple(names.tolist()), []
        held_out, truths, everything = [], [], np.arange(len(labels))
        for seed, (train, test) in enumerate(
            folds(actions, layouts, self._training.members) or [(everything, everything[:0])]
        ):
            self._networks.append(self._learn([observed[take].flags for take in train.tolist()], labels[train], seed))
            held_out += [_scores(self._networks[-1:], observed[take]) for take in test.tolist()]
            truths += labels[test].tolist()
        self.margin = choose_margin(held_out, truths, self._accuracy)

    def forecast(self, observed: Sequence[Relations]) -> list[Forecast]:
        return [forecast_from(self.actions, o.times, _scores(self._networks, o), self.margin) for o in observed]

    def _learn(self, takes: list[Flags], labels: Indices, seed: int) -> Network:
        def cost(network: Network, batch: Indices) -> Tensor:
            """Every glance of a take is taught its action, and takes weigh the same."""
            frames = torch.nn.utils.rnn.pad_sequence([torch.from_numpy(takes[i]) for i in batch], batch_first=True)
            lengths, truths = torch.tensor([[len(takes[i])] for i in batch]), torch.from_numpy(labels[batch])
            costs = network.cost(network(frames), truths[:, None, None].expand(*frames.shape[:2], 1))
            return (costs * (torch.arange(frames.shape[1]) < lengths) / lengths).sum() / len(batch)

        training, firsts = self._training, np.array([take[:1] for take in takes])
        batch = int(np.clip(len(takes) * training.epochs // _FEWEST_STEPS, 2, training.batch))
        network = trained(firsts, [len(self.actions)], [None], cost, training.model_copy(update={"batch": batch}), seed)
        return network.double()  # so that a glance's scores do not depend on how many follow it


def _flags(points: Floats) -> Flags:
    """A study has few takes, set out in any direction. So voxels count by level, and a distance sets all bins above."""
    voxels, distances, qtc, moving = qualitative_codes(points, _PAIRS)
    levels = np.where(voxels < 0, -1, _LEVELS[voxels])
    flags = [codes[..., None] == np.arange(count) for codes, count in ((levels, 6), (qtc, 4), (moving, 2))]
    flags.append((distances[..., None] >= 0) & (distances[..., None] <= np.arange(len(BINS))))
    return np.hstack([part.reshape(len(points), -1) for part in flags])


def _scores(networks: Sequence[Network], take: Relations) -> Floats:
    flags = torch.from_numpy(take.flags)[None]
    return np.mean([(network(flags)[0] + network.crf.edges[0]).log_softmax(-1).numpy() for network in networks], axis=0)
