"""Whether the opening scene gives the action away."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..stimuli.errors import UserError
from ..stimuli.geometry import CENTRE, SIZE, SLACK, Floats, bounds, gap, protrusion
from ..stimuli.scenario import Scenario

FOLDS = 5

_TOUCH = 0.008
_RANKED = 8  # How many cubes are described one by one.
_ABSENT = -1.0  # Stands for the features of cubes that a scene does not have.
_COLOUR_LEVELS = 3
_SELECTED = 10
_SHUFFLES = 4999


class Cue(NamedTuple):
    """The action that stands out most, in what, and how often shuffled actions stand out as much."""

    action: str
    feature: str
    p: float


def strongest_cue(scenarios: Sequence[Scenario], actions: Sequence[str], seed: int = 0) -> Cue:
    """A permutation test of whether the first frame is independent of the action.

    The statistic is the largest standardised rank sum over all actions and features, so `p` allows for
    having tried them all (Westfall and Young's max-T). Takes of one action in one layout count once.
    """
    from scipy.stats import rankdata

    groups = _groups(scenarios, by_layout=True)
    _require_enough(actions, groups)
    distinct = dict(zip(zip(actions, groups, strict=True), scenarios, strict=True))
    names, labels, counts = np.unique([action for action, _ in distinct], return_inverse=True, return_counts=True)
    ranks = rankdata(np.round([opening_features(scenario) for scenario in distinct.values()], 3), axis=0)
    ranks = (ranks - ranks.mean(axis=0)) / np.maximum(ranks.std(axis=0), 1e-12)
    members = (labels == np.arange(len(names))[:, None]) / np.sqrt(counts * (1 - counts / len(labels)))[:, None]

    sums, rng = np.abs(members @ ranks), np.random.default_rng(seed)
    by_chance = np.array([np.abs(rng.permutation(members, axis=1) @ ranks).max() for _ in range(_SHUFFLES)])
    action, feature = np.unravel_index(sums.argmax(), sums.shape)
    about = [name for name, part in _described(scenarios[0]) for _ in range(np.size(part))]
    p = (1 + np.sum(by_chance >= sums.max() - SLACK)) / (1 + _SHUFFLES)
    return Cue(str(names[action]), about[feature], float(p))


def opening_accuracy(
    scenarios: Sequence[Scenario], actions: Sequence[str], *, by_layout: bool = True, seed: int = 0
) -> float:
    """The share of scenarios whose action a classifier tells from the first frame, cross-validated.

    With equal counts, chance is one over the number of actions. The classifier is the mean belief of
    extra trees on all features, which add up faint cues, and a random forest on the few that differ most
    between actions in the training folds, which finds a single strong cue that the rest would drown.

    by_layout: scenarios that share a `layout` share a fold.
    """
    from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier, VotingClassifier
    from sklearn.feature_selection import SelectKBest
    from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
    from sklearn.pipeline import make_pipeline

    groups = _groups(scenarios, by_layout)
    _require_enough(actions, groups)
    broad = ExtraTreesClassifier(80, min_samples_leaf=2, random_state=seed).set_params(max_features=0.2)
    forest = RandomForestClassifier(50, min_samples_leaf=3, random_state=seed).set_params(max_features=0.5)
    narrow = make_pipeline(SelectKBest(_explained, k=_SELECTED), forest)
    predicted = cross_val_predict(
        VotingClassifier([("broad", broad), ("narrow", narrow)], voting="soft"),
        np.array([opening_features(scenario) for scenario in scenarios]),
        np.array(actions),
        groups=groups,
        cv=StratifiedGroupKFold(FOLDS, shuffle=True, random_state=seed),
    )
    return float(np.mean(predicted == np.array(actions)))


def opening_features(scenario: Scenario) -> Floats:
    """The first frame in table coordinates, as a fixed number of figures that ignore names and order."""
    return np.concatenate([np.ravel(part) for _, part in _described(scenario)])


def _described(scenario: Scenario) -> list[tuple[str, ArrayLike]]:
    """The features in parts, each with what it is about."""
    first = scenario.between(0, 0).on_table()
    hand, boxes, colours = first.boxes[0, first.hand], first.boxes[0, first.cubes], first.colours[first.cubes]
    low, high = bounds(boxes)
    volumes = boxes[:, SIZE].prod(axis=-1)
    to_hand = np.linalg.norm(boxes[:, CENTRE] - hand[CENTRE], axis=-1)
    other = ~np.eye(len(boxes), dtype=bool)
    nearest = gap(boxes[:, None], boxes).min(axis=-1, where=other, initial=1.0)
    inside = (protrusion(boxes[:, None], boxes) < _TOUCH) & other
    hidden, covers, stacked = inside.any(axis=1), inside.any(axis=0), low[:, 1] > _TOUCH
    slenderness = (high - low)[:, 1] / boxes[:, SIZE].min(axis=-1)
    cubes = np.column_stack(
        [boxes[:, CENTRE], np.sort(boxes[:, SIZE]), high - low, slenderness, to_hand, nearest, colours / 255]
    )

    hues = np.ravel_multi_index(tuple(colours.T // (256 // _COLOUR_LEVELS + 1)), (_COLOUR_LEVELS,) * 3)
    summarised = cubes if len(cubes) else _ranked(cubes, volumes, 1)
    kinds = {"stacked cube": stacked, "hidden cube": hidden, "cover": covers}
    return [
        ("how the hand starts", [*hand, first.present[0, first.hand]]),
        ("the number of cubes", len(boxes)),
        ("the number of stacked cubes", stacked.sum()),
        ("the number of hidden cubes", hidden.sum()),
        ("the colours", np.bincount(hues, minlength=_COLOUR_LEVELS**3)),
        ("a cube's place, shape or colour", _ranked(cubes, -volumes, _RANKED)),
        ("the cube nearest to the hand", _ranked(cubes, to_hand, 1)),
        ("the most slender cube", _ranked(cubes, -slenderness, 1)),
        *((f"the largest {name}", _ranked(cubes[kind], -volumes[kind], 1)) for name, kind in kinds.items()),
        ("the cubes' places, shapes or colours", [f(summarised, axis=0) for f in (np.min, np.max, np.mean, np.std)]),
    ]


def _groups(scenarios: Sequence[Scenario], by_layout: bool) -> list[str]:
    return [(by_layout and scenario.layout) or f"#{i}" for i, scenario in enumerate(scenarios)]


def _ranked(cubes: Floats, keys: Floats, count: int) -> Floats:
    """The rows with the lowest keys, padded to that count."""
    rows = np.full((count, cubes.shape[1]), _ABSENT)
    rows[: len(cubes)] = cubes[np.argsort(keys)[:count]]
    return rows


def _explained(features: Floats, actions: np.ndarray) -> Floats:
    """The share of each feature's variance that lies between actions.

    It ranks as the F statistic does, but is finite for a constant and for a perfect cue.
    """
    centred = features - features.mean(axis=0)
    between = sum(centred[actions == a].sum(axis=0) ** 2 / np.sum(actions == a) for a in np.unique(actions))
    return between / ((centred**2).sum(axis=0) + 1e-12)


def _require_enough(actions: Sequence[str], groups: Sequence[str]) -> None:
    openings = defaultdict(set)
    for action, group in zip(actions, groups, strict=True):
        openings[action].add(group)
    few = [f"{action} has {len(seen)}" for action, seen in openings.items() if len(seen) < FOLDS]
    if few or len(openings) < 2:
        raise UserError(
            f"Too few scenarios to judge the opening scenes. It takes two actions or more, each with {FOLDS} "
            f"different layouts, but {', '.join(few) or 'there is at most one action'}. Add scenarios."
        )
