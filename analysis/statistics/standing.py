"""How the predictors stand beside people, and whether it matters which of them is the machine."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .comparison import machine_power
from .inference import table_of
from .people import by_participant

PEOPLE = "people"
_MATCHED_WITHIN = 3.0  # points of accuracy


def predictors_table(trials: pd.DataFrame, answers: pd.DataFrame, failed: Mapping[str, str]) -> pd.DataFrame:
    """Accuracy, and power and time spared when correct, for people and each predictor on the scenarios shown.

    `undecided` is the percentage answered only at the end, with power 0. `failed` says why a predictor is missing.
    """
    people = by_participant(trials)[["accuracy", "power", "spared"]].mean()
    rows: list[dict[Any, Any]] = [{"predictor": PEOPLE, **people.to_dict()}]
    for name, own in answers[answers["scenario"].isin(trials["scenario"].unique())].groupby("predictor", sort=False):
        right = machine_power(own)
        row = {"predictor": name, "accuracy": 100 * len(right) / len(own), "undecided": 100 * (~own["decided"]).mean()}
        if abs(row["accuracy"] - people["accuracy"]) > _MATCHED_WITHIN:
            side = "below" if row["accuracy"] < people["accuracy"] else "above"
            row["note"] = f"Its accuracy could not be matched, and is {side} the people's. Power is not like for like."
        if lacking := sorted(set(own["action"]) - set(right["action"])):
            without = f"Its power leaves out {', '.join(lacking)}, of which it got none right."
            row["note"] = f"{row.get('note', '')} {without}".strip()
        rows.append({**row, **right.groupby("action")[["power", "spared"]].mean().mean().to_dict()})
    rows += [{"predictor": name, "note": why} for name, why in failed.items()]
    return table_of(rows, ["predictor", "accuracy", "power", "spared", "undecided"])


def who_is_ahead(tests: pd.DataFrame) -> pd.DataFrame:
    """For each action, people's lead over each `predictor` of `compare_with_machine`, and whether its sign `holds`."""
    leads = tests.pivot(index="action", columns="predictor", values="difference")
    leads = leads.reindex(index=tests["action"].unique(), columns=tests["predictor"].unique())
    signs = leads.round(9).apply(np.sign)
    holds = np.select([signs.count(axis=1) < 2, signs.nunique(axis=1) == 1], ["", "yes"], "no")
    return leads.assign(holds=holds).rename_axis(columns=None).reset_index()
