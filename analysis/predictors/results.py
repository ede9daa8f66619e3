"""Machine prediction for analysts: tables as DataFrames, and the figure of a scenario's beliefs."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...experiment.study import open_study
from ...stimuli.errors import UserError
from ...stimuli.progress import Track, untracked
from .evaluation import answer_to, evaluate, forecast_file
from .interface import Predictor
from .models import make_model
from .tables import Tables, tabulate

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


def predict(
    study: str | Path,
    model: str | Predictor[Any] = "esec",
    train: str | Path | None = None,
    kinds: str | Iterable[str] | None = None,
) -> "Tables[pd.DataFrame]":
    """What `cubelab predict` shows. `model` is a name, or a predictor such as `Esec(accuracy=95)`.

    Each table has the method, in words, in `attrs["method"]`. Nothing is written.
    """
    import pandas as pd

    tested = open_study(study)
    if isinstance(model, str):
        model = make_model(model, tested.settings.esec, kinds)
    elif kinds is not None:
        raise UserError("`kinds` goes with a model's name. Give the kinds to the predictor's constructor instead.")
    evaluation = evaluate(tested, model, None if train is None else open_study(train))
    for caution in evaluation.cautions:
        warnings.warn(caution, stacklevel=2)
    frames = []
    for header, rows in tabulate(evaluation):
        index = pd.Index([row[0] for row in rows], name=header[0])
        frames.append(pd.DataFrame([row[1:] for row in rows], index, list(header[1:])))
        frames[-1].attrs["method"] = evaluation.method
    return Tables(*frames)


def plot_beliefs(file: str | Path, study: str | Path, model: str = "esec", track: Track = untracked) -> "Figure":
    """A scenario or track file's chain with the beliefs beneath it. The model learns from the study's other takes."""
    from .figures import draw_beliefs

    teacher = open_study(study)
    take, forecast, method = forecast_file(Path(file), teacher, make_model(model, teacher.settings.esec), track)
    answer = answer_to(take, forecast)
    verdict = f"never decides, and ends on {answer.predicted}"
    if answer.decided:
        verdict = f"decides on {answer.predicted} at {answer.time:.2f} s, column {answer.column} of {answer.columns}"
    name = take.scenario + (" (generated)" if take.generated else "")
    return draw_beliefs(take.chain, forecast, f"{name}\nThe model {model} {verdict}. {method}.")
