"""Responses on the scale of event chains: predictive power (eq. 1), and the time spared."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from ..experiment.study import open_study
from ..stimuli.errors import UserError
from .chains import chains_as_shown
from .esec import Chain, predictive_power


def with_power(trials: pd.DataFrame, study: str | Path, chains: Mapping[str, Chain] | None = None) -> pd.DataFrame:
    """The trials with `column` (at the press), `columns`, and `power` and `spared` in percent.

    Power and time spared are NaN unless the trial was correct, in time and a first exposure, so that
    fast guessing earns nothing.
    """
    groups = trials.groupby("scenario", sort=False).indices
    if chains is None:
        logged = trials["scenario_hash"].to_numpy()
        chains = chains_as_shown(open_study(study), {str(name): set(logged[rows]) for name, rows in groups.items()})
    times = trials["response_time"].to_numpy()
    column, columns = np.ones((2, len(trials)), dtype=np.int64)
    for name, rows in groups.items():
        column[rows], columns[rows] = chains[str(name)].column_at(times[rows]), len(chains[str(name)])
    counts = trials["correct"] & ~trials["timed_out"] & ~trials["repeat"] & (trials["status"] == "completed")
    counts &= trials.get("left_out", "") == ""  # from `mark_trials`, which also knows of earlier sessions
    return trials.assign(
        column=column,
        columns=columns,
        power=np.where(counts, predictive_power(column, columns), np.nan),
        spared=np.where(counts, 100 * (1 - times / trials["duration"]), np.nan),
    )


def summarise(trials: pd.DataFrame) -> pd.DataFrame:
    """For each action, means over participants of the trials from `with_power`. Time-outs are left out."""
    if "power" not in trials:
        raise UserError("These trials have no power yet. Pass them through with_power(trials, study) first.")
    in_time = trials[~trials["timed_out"]]
    measures = in_time.assign(
        accuracy=100.0 * in_time["correct"],
        response_time=in_time["response_time"].where(in_time["power"].notna()),
    )
    by_person = measures.groupby(["action", "participant"])[["accuracy", "response_time", "power", "spared"]].mean()
    counts = trials.groupby("action").agg(trials=("trial", "size"), timed_out=("timed_out", "sum"))
    return counts.join(by_person.groupby("action").mean())
