"""A study's takes as a predictor observes them. Scenarios are read one at a time, and not kept."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...experiment.study import Study
from ...stimuli.errors import UserError, refuse
from ...stimuli.geometry import CENTRE, Flags, Floats
from ...stimuli.progress import Track, untracked
from ...stimuli.scenario import Scenario
from ..esec import Chain, Thresholds, event_chain
from .folds import layout_groups
from .interface import Predictor

Observe = Callable[[Scenario, Chain], Any]

_COPY_TOLERANCE = 0.001  # metres and seconds; track files round their numbers


class Take(NamedTuple):
    """`outline` is the duration and a few places on the hand's path, by which a copy of the take is known."""

    scenario: str
    action: str
    layout: str
    generated: bool
    outline: Floats
    chain: Chain
    observed: Any


def observe_take(name: str, action: str, scenario: Scenario, observe: Observe, thresholds: Thresholds) -> Take:
    chain = event_chain(scenario, thresholds)
    path = scenario.boxes[np.linspace(0, len(scenario.times) - 1, 5).astype(int), scenario.hand, CENTRE]
    outline = np.append(path[1:] - path[0], scenario.duration)
    generated = scenario.origin == "generated"
    return Take(name, action, scenario.layout, generated, outline, chain, observe(scenario, chain))


def observe_study(study: Study, model: Predictor[Any], thresholds: Thresholds, track: Track = untracked) -> list[Take]:
    """Every scenario that is not retired, in the catalog's order."""
    if not (entries := study.in_use()):
        raise UserError(f"{study.folder}: there are no scenarios in use. Record or import some.")
    return observe_takes(study, {entry.scenario: entry.action for entry in entries}, model.observe, thresholds, track)


def observe_takes(
    study: Study, actions: Mapping[str, str], observe: Observe, thresholds: Thresholds, track: Track = untracked
) -> list[Take]:
    """The scenarios that `actions` names."""
    takes = [
        observe_take(name, actions[name], study.load(name), observe, thresholds)
        for name in track(list(actions), "Reading scenarios")
    ]
    # A track that was imported twice has no layout to keep it in one fold with its copy, so it is given one.
    outlines = np.array([take.outline for take in takes])
    for place, take in enumerate(takes):
        if not take.layout and len(copies := np.flatnonzero(copies_of(take, outlines))) > 1:
            layout = next(filter(None, (takes[copy].layout for copy in copies)), f"that of {take.scenario}")
            takes[place] = take._replace(layout=layout)
    return takes


def fit_on(model: Predictor[Any], takes: Sequence[Take]) -> None:
    model.fit([take.observed for take in takes], [take.action for take in takes], [take.layout for take in takes])


def copies_of(take: Take, outlines: Floats) -> Flags:
    return np.abs(outlines - take.outline).max(axis=1) < _COPY_TOLERANCE


def require_enough(takes: Sequence[Take], folder: Path | str, layouts: int = 2) -> None:
    """Two actions to tell apart, and of each a layout to learn, one to set the margin on, and any to be tested."""
    groups: defaultdict[str, list[int]] = defaultdict(list)
    for take, group in zip(takes, layout_groups([take.layout for take in takes]).tolist(), strict=True):
        groups[take.action].append(group)
    if len(groups) < 2:
        raise UserError(f"{folder}: a predictor needs takes of at least two actions to learn from. Add some.")
    if takes[0].layout and len({take.layout for take in takes}) == 1:
        raise UserError(
            f"{folder}: all takes share one layout, so none can be held out from training. "
            f"Record each action in {layouts} layouts or more."
        )
    refuse(
        [
            f"{folder}: {action} has takes in {len(set(own))} layout{'s' * (len(set(own)) > 1)} only, and {layouts} "
            "are needed so that some can be held out. Add takes in other layouts, or retire the action's takes."
            for action, own in groups.items()
            if len(set(own)) < layouts
        ]
    )
