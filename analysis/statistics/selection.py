"""Which trials count, and where each stands in its participant's course."""

import numpy as np
import pandas as pd

from ...experiment.study import participant_key
from ...stimuli.errors import UserError

BLOCKS = 5
OUTLIER_SDS = 3


def mark_trials(trials: pd.DataFrame, seen_before: pd.DataFrame | None = None) -> pd.DataFrame:
    """The trials, with these columns.

    left_out: why the trial counts for nothing; empty for an in-time first exposure. Power is NaN if there is a reason.
    occurrence, block: its place among the session's trials of its action, from 1, and the fifth that this is in.
    outlier: the participant's error rate is more than three standard deviations above the mean of all.

    `seen_before` has the `participant`, `session` and `scenario` of everything shown; by default, these trials.
    """
    table = trials.sort_values(["participant", "session", "attempt"], ignore_index=True)
    shown = table if seen_before is None else seen_before
    first = shown.groupby([_person(shown), shown["scenario"]])["session"].min()
    earlier = first.reindex(pd.MultiIndex.from_arrays([_person(table), table["scenario"]])).to_numpy()
    completed = (table["status"] == "completed") & (table["phase"] == "test")
    done = completed.groupby([table["participant"], table["session"]]).transform("sum")
    reasons = {
        "not a completed test trial": ~completed,
        "seen in an earlier session": earlier < table["session"],
        # Otherwise a handful of trials would weigh as much as a whole session.
        "of a session that stopped before half way": 2 * done < done.groupby(table["version"]).transform("max"),
        "shown again after an interruption": table["repeat"],
        "timed out": table["timed_out"],
    }
    table["left_out"] = np.select(list(reasons.values()), list(reasons), "")
    counts = table["left_out"] == ""
    table.loc[~counts, table.columns.intersection(["power", "spared"])] = np.nan

    occurrence = table[completed].groupby(["participant", "session", "action"]).cumcount() + 1
    most = occurrence.groupby([table["version"], table["action"]]).transform("max")
    blocks = min(BLOCKS, most.min()) if len(most) else 1
    table["occurrence"] = occurrence.astype("Int64")
    table["block"] = ((occurrence - 1) * blocks // most + 1).astype("Int64")

    errors = 1 - table[counts].groupby("participant")["correct"].mean()
    table["outlier"] = table["participant"].isin(errors.index[errors > errors.mean() + OUTLIER_SDS * errors.std()])
    return table


def counted(trials: pd.DataFrame, outliers: bool = False) -> pd.DataFrame:
    """The marked trials that the statistics use: in-time first exposures, right or wrong, without the outliers'."""
    if "left_out" not in trials:
        raise UserError("These trials are not marked yet. Use mark_trials(with_power(trials, study)) first.")
    return trials[(trials["left_out"] == "") & (outliers | ~trials["outlier"])]


def _person(trials: pd.DataFrame) -> pd.Series:
    return trials["participant"].map({name: participant_key(name) for name in trials["participant"].unique()})
