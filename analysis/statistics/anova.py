"""The repeated-measures ANOVA of predictive power, by action and block (the paper's section 3)."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np
import pandas as pd
import pingouin

from .inference import table_of

_COLUMNS = ["effect", "n", "F", "df1", "df2", "p", "epsilon", "p_corrected", "partial_eta_squared"]
_COLUMNS += ["mauchly_w", "mauchly_chi2", "mauchly_df", "mauchly_p"]
_MOST_NAMED = 5


def power_anova(trials: pd.DataFrame) -> pd.DataFrame:
    """Power by action and block, from counted trials. An action that nobody got right is left out."""
    right = trials.dropna(subset="power")
    actions = trials["action"].isin(right["action"])
    table = repeated_anova(trials[actions], "power", ["action", "block"], "participant")
    if lost := sorted(trials.loc[~actions, "action"].unique()):
        table["note"] = (f"Without {', '.join(lost)}, which nobody got right. " + table["note"]).str.strip()
    return table


def repeated_anova(data: pd.DataFrame, value: str, within: Sequence[str], subject: str) -> pd.DataFrame:
    """Two factors within subjects, on each cell's mean. `p_corrected` is Greenhouse and Geisser's, by `epsilon`.

    A subject with an empty cell is left out, as in R and SPSS.
    """
    means = data.groupby([subject, *within])[value].mean().unstack(list(within))
    levels = {factor: sorted(data[factor].unique()) for factor in within}
    cells = pd.DataFrame(means).reindex(columns=pd.MultiIndex.from_product(list(levels.values()), names=list(within)))
    whole = cells.dropna()
    notes = [_empty_cells(cells)] if len(whole) < len(cells) else []
    effects = [[within[0]], [within[1]], list(within)]
    rows: list[dict[str, Any]] = [{"effect": " x ".join(effect), "n": len(whole)} for effect in effects]
    if single := [factor for factor in within if len(levels[factor]) < 2]:
        notes.append(f"The ANOVA needs two levels of {single[0]} or more.")
    elif len(whole) < 3:
        notes.append("The ANOVA needs at least three participants with a value in every cell.")
    else:
        long = whole.melt(ignore_index=False, value_name=value).reset_index()
        with np.errstate(all="ignore"):
            found: Any = pingouin.rm_anova(long, value, list(within), subject, effsize="np2")
        for row, effect, result in zip(rows, effects, found.itertuples(), strict=True):
            row |= _effect(result, len(whole), prod(len(levels[factor]) - 1 for factor in effect))
    for row in rows:
        row["note"] = " ".join([*notes, row.get("note", "")]).strip()
    return table_of(rows, _COLUMNS)


def _effect(result: Any, subjects: int, contrasts: int) -> dict[str, Any]:
    if not 0 <= result.F < 1e12:
        return {"note": "Participants do not differ in this effect, so there is no error to test it against."}
    row = {"F": result.F, "df1": result.ddof1, "df2": result.ddof2, "p": result.p_unc, "epsilon": result.eps}
    row |= {"p_corrected": result.p_GG_corr, "partial_eta_squared": result.np2}
    if contrasts == 1:  # Two levels are always spherical.
        return row
    if subjects <= contrasts or not result.W_spher > 0:
        return row | {"note": f"Mauchly's test needs at least {contrasts + 1} participants whose values differ."}
    chi2 = -(subjects - 1 - (2 * contrasts**2 + contrasts + 2) / (6 * contrasts)) * np.log(result.W_spher)
    df = contrasts * (contrasts + 1) // 2 - 1
    return row | {"mauchly_w": result.W_spher, "mauchly_chi2": chi2, "mauchly_df": df, "mauchly_p": result.p_spher}


def _empty_cells(cells: pd.DataFrame) -> str:
    empty = cells.isna()
    first: Any = empty[empty.any(axis=1)].idxmax(axis=1)
    named = [
        f"{subject} ({', '.join(f'{factor} {level}' for factor, level in zip(cells.columns.names, cell, strict=True))})"
        for subject, cell in first.head(_MOST_NAMED).items()
    ]
    more = f", and {len(first) - _MOST_NAMED} more" if len(first) > _MOST_NAMED else ""
    return f"Left out for an empty cell: {'; '.join(named)}{more}."
