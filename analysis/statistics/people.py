"""People's accuracy, confusions and learning (the paper's sections 2.5 and 3), from counted trials."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from .inference import ALL, table_of, varies, with_holm

_MEASURES = ["accuracy", "response_time", "power", "spared"]
_FEWEST_POINTS = 4


def by_participant(trials: pd.DataFrame) -> pd.DataFrame:
    """Each participant's accuracy over all trials, and response time, power and time spared over the correct ones.

    The last three are means of the actions' means, so that an action with more errors weighs no less.
    """
    people = trials.groupby("participant").agg(
        trials=("correct", "size"), accuracy=("correct", "mean"), outlier=("outlier", "any")
    )
    means = _cell_means(trials).groupby("participant")[_MEASURES[1:]].mean()
    return people.assign(accuracy=100 * people["accuracy"]).join(means).reset_index()


def by_action(trials: pd.DataFrame) -> pd.DataFrame:
    """For each action and for all, the mean and standard deviation over participants of each measure."""
    groups = [*_cell_means(trials).groupby("action"), (ALL, by_participant(trials))]
    rows = []
    for action, people in groups:
        row: dict[str, Any] = {"action": action, "participants": len(people), "trials": people["trials"].sum()}
        for measure in _MEASURES:
            row |= {measure: people[measure].mean(), f"{measure}_sd": people[measure].std()}
        if people["power"].isna().all():
            row["note"] = "Nobody named it correctly in time, so it has no power and no test."
        rows.append(row)
    return table_of(rows, [name for name in rows[-1] if name != "note"])


def confusions(trials: pd.DataFrame) -> pd.DataFrame:
    """How often each `action` was answered with each `choice`, as a count and in percent of the action's trials."""
    names = sorted({*trials["action"].unique(), *trials["choice"].unique()})
    pairs = pd.MultiIndex.from_product([sorted(trials["action"].unique()), names], names=["action", "choice"])
    table = trials.groupby(["action", "choice"]).size().reindex(pairs, fill_value=0).rename("trials").reset_index()
    return table.assign(percent=100 * table["trials"] / table.groupby("action")["trials"].transform("sum"))


def learning_curves(trials: pd.DataFrame) -> pd.DataFrame:
    """Mean `power` and `errors`, in percent, at each occurrence of each action and of all.

    A change in who is there would put a step in a curve. So only participants who reached the last block are used,
    and a curve ends where fewer than half of them are left.
    """
    stayed = trials[trials.groupby("participant")["block"].transform("max") == trials["block"].max()]
    usual = stayed.groupby(["action", "participant"])["occurrence"].max().groupby("action").median()
    stayed = stayed[stayed["occurrence"] <= np.ceil(stayed["action"].map(usual).astype(float))]
    stayed = stayed[["participant", "action", "occurrence", "power"]].assign(errors=100.0 * ~stayed["correct"])
    shared = stayed[stayed["occurrence"] <= stayed.groupby("action")["occurrence"].max().min()]
    groups = pd.concat([stayed, shared.assign(action=ALL)]).groupby(["action", "occurrence"])
    means = groups[["power", "errors"]].mean()
    return means.assign(participants=groups["participant"].nunique(), trials=groups.size()).reset_index()


def learning_tests(curves: pd.DataFrame) -> pd.DataFrame:
    """Spearman's correlation of each curve with the occurrence, as in the paper."""
    tables = []
    for measure in ("power", "errors"):
        rows = []
        for action, curve in curves.groupby("action"):
            curve = curve.dropna(subset=measure)
            row: dict[str, Any] = {"measure": measure, "action": action, "n": len(curve)}
            row["participants"] = curve["participants"].max()
            if len(curve) < _FEWEST_POINTS:
                row["note"] = f"A correlation needs values at {_FEWEST_POINTS} occurrences or more."
            elif not varies(curve[measure]):
                row["note"] = f"The curve of {measure} is flat, so it has no correlation."
            else:
                row["rho"], row["p"] = stats.spearmanr(curve["occurrence"].astype(float), curve[measure].round(9))
            rows.append(row)
        tables.append(with_holm(table_of(rows, ["measure", "action", "participants", "n", "rho", "p"])))
    return pd.concat(tables, ignore_index=True)


def _cell_means(trials: pd.DataFrame) -> pd.DataFrame:
    measures = trials[["action", "participant", "power", "spared"]].assign(
        accuracy=100.0 * trials["correct"], response_time=trials["response_time"].where(trials["correct"])
    )
    groups = measures.groupby(["action", "participant"])
    return groups[_MEASURES].mean().assign(trials=groups.size()).reset_index()
