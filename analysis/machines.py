"""The predictors that people are compared with, each aiming at the people's accuracy."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from ..experiment.study import Study
from ..stimuli.errors import UserError
from ..stimuli.progress import Track, untracked
from .predictors.evaluation import Answer, cross_validate
from .predictors.models import make_model
from .predictors.takes import Take, observe_takes, require_enough

_LEAST_AIM = 2.0


class Machines(NamedTuple):
    """`answers` has a row for each `predictor` and scenario. `failed` says why a predictor has none."""

    takes: list[Take]
    answers: pd.DataFrame
    failed: dict[str, str]


def run_machines(study: Study, actions: Mapping[str, str], accuracy: float, track: Track = untracked) -> Machines:
    """Cross-validate the study's machines on these scenarios, with margins set in the training folds."""
    settings, models, failed = study.settings, {}, {}
    for name in dict.fromkeys([settings.analysis.machine, *settings.analysis.other_machines]):
        try:
            models[name] = make_model(name, settings.esec, accuracy=max(accuracy, _LEAST_AIM))
        except UserError as error:
            failed[name] = str(error)
    takes = observe_takes(
        study, actions, lambda *seen: {name: m.observe(*seen) for name, m in models.items()}, settings.esec, track
    )
    try:
        require_enough(takes, "The study", layouts=3)
    except UserError as error:
        failed, models = dict.fromkeys(models, str(error).splitlines()[0]) | failed, {}
    rows = []
    for name, model in models.items():
        own = [take._replace(observed=take.observed[name]) for take in takes]
        rows += [(name, *answer) for answer in cross_validate(model, own, track).answers()]
    return Machines(takes, pd.DataFrame(rows, columns=["predictor", *Answer._fields]), failed)
