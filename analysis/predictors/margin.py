"""When to decide (the paper's section 2.4): once the best action leads the second by more than a margin.

Scores are arrays of moments x actions, in any unit; the margin has the same. The paper gives no margin, so it is
the smallest that reaches a wanted accuracy on training takes that were held out.
"""

from collections.abc import Sequence

import numpy as np

from ...stimuli.errors import UserError
from ...stimuli.geometry import Floats
from .interface import Forecast

PEOPLES_ACCURACY = 97.6
_MARGINS_TRIED = 400


def checked_accuracy(accuracy: float) -> float:
    if not 1 < accuracy <= 100:
        raise UserError(f"Cannot aim at an accuracy of {accuracy}. Give it in percent, such as {PEOPLES_ACCURACY}.")
    return accuracy


def choose_margin(held_out: Sequence[Floats], truths: Sequence[int], accuracy: float) -> float:
    """The smallest margin with that accuracy in percent, or within a standard error of the best if that is less.

    Some takes are wrong however long one waits, and mending the last few would cost all the others their earliness.
    Without takes, the margin is never reached.
    """
    if not held_out:
        return np.inf
    records = [np.maximum.accumulate(_leads(scores)) for scores in held_out]
    margins = np.quantile(np.unique(np.concatenate(records)), np.linspace(0, 1, _MARGINS_TRIED))
    correct = np.zeros(len(margins))
    for scores, record, truth in zip(held_out, records, truths, strict=True):
        correct += scores.argmax(axis=1).take(record.searchsorted(margins, side="right"), mode="clip") == truth
    reached = correct / len(held_out)
    best = reached.max()
    wanted = min(accuracy / 100, best - np.sqrt(best * (1 - best) / len(held_out)))
    return float(margins[np.argmax(reached >= wanted)])


def forecast_from(actions: tuple[str, ...], times: Floats, scores: Floats, margin: float) -> Forecast:
    """The beliefs grow by a factor of e for each unit of score."""
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    sure = _leads(scores) > margin
    decided = int(sure.argmax()) if sure.any() else None
    return Forecast(actions, times, weights / weights.sum(axis=1, keepdims=True), decided)


def _leads(scores: Floats) -> Floats:
    """Rounded, so that actions which tie but for rounding errors have no lead."""
    best = np.sort(scores, axis=1)[:, -2:]
    return (best[:, -1] - best[:, 0]).round(9)
