"""The small tests that several steps share."""

from typing import Any

import numpy as np
import pandas as pd
import pingouin
from scipy import stats

ALL = "all actions"
T_TEST = ["n", "difference", "low", "high", "t", "df", "p", "d"]

_SAME = 1e-9


def varies(values: pd.Series) -> bool:
    return bool(values.max() - values.min() > _SAME)


def t_test(differences: pd.Series) -> dict[str, Any]:
    """Participants' differences against 0, two-sided, with the 95% interval of their mean and Cohen's d."""
    differences = differences.dropna()
    row = {"n": len(differences), "difference": differences.mean()}
    if len(differences) < 2:
        return row | {"note": "A t-test needs at least two participants with correct trials."}
    if not varies(differences):
        return row | {"note": "All participants have the same value, so there is no t-test."}
    test: Any = stats.ttest_1samp(differences, 0)
    low, high = test.confidence_interval()
    d = differences.mean() / differences.std()
    return row | {"low": low, "high": high, "t": test.statistic, "df": test.df, "p": test.pvalue, "d": d}


def with_holm(table: pd.DataFrame) -> pd.DataFrame:
    """`p_holm` beside `p`, corrected over the single actions that have a test."""
    family, corrected = (table["p"].notna() & (table["action"] != ALL)).to_numpy(), np.full(len(table), np.nan)
    if family.any():
        corrected[family] = pingouin.multicomp(table["p"].to_numpy(float)[family], method="holm")[1]
    table.insert(list(table.columns).index("p") + 1, "p_holm", corrected)
    return table


def table_of(rows: list[dict[str, Any]], columns: list[str]) -> pd.DataFrame:
    """The rows with these columns and a `note`. What a row lacks is NaN."""
    return pd.DataFrame([{"note": ""} | row for row in rows], columns=[*columns, "note"])
