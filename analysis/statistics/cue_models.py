"""Which cues do presses follow? The paper's stepwise logistic regressions (section 2.6, Fig. 5).

Each column of a correct trial, up to the one with the press, is an observation. Later columns are not at risk.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import chi2

from ...stimuli.geometry import Floats
from ..information import MODELS
from .inference import ALL, table_of
from .regression import TERMS, Fit, NoFit, criteria, cue_terms, fit_chances, independent, ranked, require_presses

ENTER, REMOVE = 0.05, 0.10  # p of the likelihood ratio

_COLUMNS = ["action", "model", "presses", "observations", "terms", "chi2", "p", "mcfadden_r2", "bic", "aic"]


def cue_models(trials: pd.DataFrame, information: pd.DataFrame) -> pd.DataFrame:
    """A row for each action and model, from counted trials. `chi2` and `p` are against the intercept alone."""
    presses = trials.dropna(subset="power").groupby(["scenario", "column"]).size().rename("presses")
    columns = information.join(presses, on=["scenario", "column"]).fillna({"presses": 0})
    columns["at_risk"] = columns.sort_values("column", ascending=False).groupby("scenario")["presses"].cumsum()
    rows = []
    for action in sorted(trials["action"].unique()):
        own = columns[(columns["action"] == action) & (columns["at_risk"] > 0)]
        counts = {"presses": int(own["presses"].sum()), "observations": int(own["at_risk"].sum())}
        for model in MODELS:
            try:
                require_presses(counts["presses"])
                found = _stepwise(cue_terms(own, model), own["presses"].to_numpy(), own["at_risk"].to_numpy())
            except NoFit as reason:
                found = {"note": str(reason)}
            rows.append({"action": action, "model": model, **counts, **found})
    table = ranked(table_of(rows, _COLUMNS))
    # A model into which nothing entered is no winner, in one action or summed over all.
    entered = table["p"].notna()
    table["best"] &= entered | ((table["action"] == ALL) & table["model"].isin(table.loc[entered, "model"]))
    return table


def _stepwise(terms: Floats, presses: Floats, at_risk: Floats) -> dict[str, Any]:
    @cache
    def fit(chosen: frozenset[int]) -> Fit:
        return fit_chances(independent(terms[:, sorted(chosen)])[0], presses, at_risk)

    chosen = _select(lambda some: 2 * fit(some).log_likelihood)
    found, null = fit(chosen), fit(frozenset())
    gain = 2 * (found.log_likelihood - null.log_likelihood)
    row = {"terms": " + ".join(TERMS[term] for term in sorted(chosen)) or "none", "chi2": gain}
    return row | {"p": chi2.sf(gain, len(chosen)) if chosen else np.nan} | criteria(found, null, at_risk.sum())


def _select(score: Callable[[frozenset[int]], float]) -> frozenset[int]:
    """Forward selection: the best term enters, and after each entry any that has become idle leaves."""
    chosen: frozenset[int] = frozenset()
    while len(chosen) < len(TERMS):
        wider = max((chosen | {term} for term in range(len(TERMS)) if term not in chosen), key=score)
        if score(wider) - score(chosen) < chi2.isf(ENTER, 1):
            break
        narrower = max((wider - {term} for term in sorted(wider)), key=score)
        chosen = narrower if score(wider) - score(narrower) < chi2.isf(REMOVE, 1) else wider
    return chosen
