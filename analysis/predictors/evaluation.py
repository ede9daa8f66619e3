"""A predictor's answers to a study's scenarios, by cross-validation or after training on another study."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...experiment.study import Study
from ...stimuli.errors import UserError
from ...stimuli.progress import Track, untracked
from ...stimuli.scenario_file import load_scenario
from .folds import folds
from .interface import Forecast, Predictor
from .takes import Take, copies_of, fit_on, observe_study, observe_take, require_enough


class Answer(NamedTuple):
    """`time` and `column` are the decision's. Without a decision they are `duration` and `columns`."""

    scenario: str
    action: str
    predicted: str
    time: float
    duration: float
    column: int
    columns: int
    decided: bool
    generated: bool


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A forecast for each take. `method` says in words how they were made, and `cautions` what flatters them."""

    takes: list[Take]
    forecasts: list[Forecast]
    method: str
    cautions: tuple[str, ...] = ()

    def answers(self) -> list[Answer]:
        return list(map(answer_to, self.takes, self.forecasts))


def answer_to(take: Take, forecast: Forecast) -> Answer:
    chain, decided = take.chain, forecast.decided
    time = chain.duration if decided is None else float(forecast.times[decided])
    moment = time, chain.duration, int(chain.column_at(time)), len(chain), decided is not None
    return Answer(take.scenario, take.action, forecast.predicted, *moment, take.generated)


def evaluate(study: Study, model: Predictor[Any], train: Study | None = None, track: Track = untracked) -> Evaluation:
    """Cross-validated unless there is a study to `train` on. Both studies are read with the first's thresholds."""
    if train is not None:
        _require_actions(study, train)
    takes = observe_study(study, model, study.settings.esec, track)
    if train is None:
        require_enough(takes, study.folder, layouts=3)
        return cross_validate(model, takes, track)
    training = observe_study(train, model, study.settings.esec, track)
    require_enough(training, train.folder)
    return transfer(model, training, takes)


def cross_validate(model: Predictor[Any], takes: list[Take], track: Track = untracked, seed: int = 0) -> Evaluation:
    splits = folds([take.action for take in takes], [take.layout for take in takes], seed=seed)
    forecasts: dict[int, Forecast] = {}
    for train, test in track(splits, "Cross-validating"):
        fit_on(model, [takes[place] for place in train])
        forecasts.update(zip(test.tolist(), model.forecast([takes[place].observed for place in test]), strict=True))
    method = f"{_described(takes)}, cross-validated in {len(splits)} folds"
    return Evaluation(takes, [forecasts[place] for place in range(len(takes))], method)


def transfer(model: Predictor[Any], training: list[Take], takes: list[Take]) -> Evaluation:
    fit_on(model, training)
    layouts, outlines = {take.layout for take in training} - {""}, np.array([take.outline for take in training])
    known = sum(take.layout in layouts or bool(copies_of(take, outlines).any()) for take in takes)
    caution = f"The training study has the take itself or its layout for {known} of {len(takes)} scenarios."
    method = f"{_described(takes)}, after training on {_described(training)} of another study"
    return Evaluation(takes, model.forecast([take.observed for take in takes]), method, (caution,) if known else ())


def forecast_file(
    file: Path, study: Study, model: Predictor[Any], track: Track = untracked
) -> tuple[Take, Forecast, str]:
    """A scenario or track file as a take, its forecast, and what the model learned from, in words.

    It learns from the study's takes, but not from one with the file's name or motion, nor from their layouts.
    """
    shown = observe_take(file.stem, "", load_scenario(file), model.observe, study.settings.esec)
    takes = observe_study(study, model, study.settings.esec, track)
    itself = copies_of(shown, np.array([take.outline for take in takes]))
    itself |= [take.scenario.casefold() == shown.scenario.casefold() for take in takes]
    layouts = {shown.layout, *(takes[place].layout for place in np.flatnonzero(itself))} - {""}
    others = [take for take, same in zip(takes, itself, strict=True) if not same and take.layout not in layouts]
    require_enough(others, study.folder)
    fit_on(model, others)
    return shown, model.forecast([shown.observed])[0], f"It is trained on {_described(others)}"


def _require_actions(study: Study, train: Study) -> None:
    if lacking := {entry.action for entry in study.in_use()} - {entry.action for entry in train.in_use()}:
        raise UserError(
            f"{train.folder}: there are no takes of {', '.join(sorted(lacking))} to learn from, and {study.folder} "
            "has some. Add takes here, or retire them there."
        )


def _described(takes: Sequence[Take]) -> str:
    generated = sum(take.generated for take in takes)
    scenarios = "scenario" if len(takes) == 1 else "scenarios"
    if generated == len(takes):
        return f"{len(takes)} generated {scenarios}"
    return f"{len(takes)} {scenarios}" + (f" ({generated} generated)" if generated else "")
