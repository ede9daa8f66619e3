"""An account of what was left out, and of what could not be computed."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

_PLACES = ("predictor", "measure", "effect", "unit", "action", "model")


def left_out(trials: pd.DataFrame, before: Mapping[str, int]) -> pd.DataFrame:
    """How many trials are missing `from` what, by reason, from marked trials and those that were never loaded.

    Each trial is counted once, so the rows add up to all test trials in the logs.
    """
    outlier = "of " + trials["participant"] + " (errors over 3 SD above the mean)"
    reasons = pd.Series(np.where(trials["outlier"], outlier, trials["left_out"]))
    wrong = int(((reasons == "") & ~trials["correct"].to_numpy()).sum())
    rows = [(reason, "everything", count) for reason, count in before.items()]
    rows += [(reason, "everything", count) for reason, count in reasons[reasons != ""].value_counts().items()]
    rows += [("wrong answer", "power and the regressions", wrong), ("none", "nothing", (reasons == "").sum() - wrong)]
    return pd.DataFrame(rows, columns=["reason", "from", "trials"])


def not_computed(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Every note in these tables once, with the rows that it concerns."""
    rows = []
    for name, table in tables.items():
        if "note" in table:
            for why, noted in table[table["note"] != ""].groupby("note", sort=False):
                some = [
                    place for place in _PLACES if place in table and noted[place].nunique() < table[place].nunique()
                ]
                rows.append((name, "; ".join(", ".join(noted[place].unique()) for place in some) or "all", why))
    return pd.DataFrame(rows, columns=["table", "rows", "why"])
