"""An evaluation's tables. Accuracy, predictive power (eq. 1) and time spared are in percent."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from ..esec import predictive_power
from .evaluation import Answer, Evaluation

Form = TypeVar("Form")

OVERALL = "all actions"
SHARES_SEEN = np.arange(0, 101, 5)


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]


class Tables(NamedTuple, Generic[Form]):
    """answers: a row for each scenario.

    summary: a row for each action, and a last for all. `power` and `spared` are means over all takes, in which a
        wrong answer counts as 0; `power_if_correct` and `spared_if_correct` are means over the correct ones.
    confusion: how often each action (row) was taken for each (column).
    curve: the accuracy of the best belief once a share of the time, or of the columns, has been `seen`.
    """

    answers: Form
    summary: Form
    confusion: Form
    curve: Form


def tabulate(evaluation: Evaluation) -> Tables[Table]:
    answers = evaluation.answers()
    return Tables(Table(Answer._fields, answers), _summary(answers), _confusion(answers), _curve(evaluation))


def _summary(answers: list[Answer]) -> Table:
    actions = sorted({answer.action for answer in answers})
    groups = [(action, [answer for answer in answers if answer.action == action]) for action in actions]
    rows = []
    for name, group in [*groups, (OVERALL, answers)]:
        correct = [answer for answer in group if answer.predicted == answer.action]
        power = float(predictive_power([a.column for a in correct], [a.columns for a in correct]).sum())
        spared = sum(100 * (1 - answer.time / answer.duration) for answer in correct if answer.duration)
        means = [total / (count or np.nan) for count in (len(group), len(correct)) for total in (power, spared)]
        undecided = sum(not answer.decided for answer in group)
        rows.append((name, len(group), 100 * len(correct) / len(group), *means, undecided))
    header = "action", "takes", "accuracy", "power", "spared", "power_if_correct", "spared_if_correct", "undecided"
    return Table(header, rows)


def _confusion(answers: list[Answer]) -> Table:
    counts = Counter((answer.action, answer.predicted) for answer in answers)
    shown, named = sorted({action for action, _ in counts}), sorted({name for pair in counts for name in pair})
    return Table(("action", *named), [(action, *(counts[action, name] for name in named)) for action in shown])


def _curve(evaluation: Evaluation) -> Table:
    correct = np.zeros((2, len(SHARES_SEEN)))
    for take, forecast in zip(evaluation.takes, evaluation.forecasts, strict=True):
        chain = take.chain
        by_time = forecast.times.searchsorted(SHARES_SEEN / 100 * chain.duration, side="right")
        ends = np.append(chain.times, np.inf)  # k columns are all that is known until column k + 1 comes
        by_columns = forecast.times.searchsorted(ends[SHARES_SEEN * len(chain) // 100])
        best = np.array(forecast.actions)[forecast.beliefs.argmax(axis=1)]
        right = np.append((take.action in forecast.actions) / len(forecast.actions), best == take.action)
        correct += right[[by_time, by_columns]]  # Before the first belief, a guess.
    accuracy = 100 * correct / len(evaluation.takes)
    rows = list(zip(SHARES_SEEN.tolist(), *accuracy.tolist(), strict=True))
    return Table(("seen", "accuracy_by_time", "accuracy_by_columns"), rows)
