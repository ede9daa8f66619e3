"""Regressions of presses on counts, which refuse to give a result where no finite one exists."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import linprog, minimize
from scipy.special import expit

from ...stimuli.geometry import Flags, Floats
from .inference import ALL

TERMS = ("information", "accumulated", "product")
FEWEST_PRESSES = 10


class NoFit(Exception):
    """The message says why, for the report."""


class Fit(NamedTuple):
    """`rates` are a row's chance of a press, or its presses a second. The likelihood is that of the single trials."""

    weights: Floats
    rates: Floats
    log_likelihood: float


def cue_terms(columns: pd.DataFrame, model: str) -> Floats:
    """Rows x `TERMS`."""
    bits, total = columns[model].to_numpy(), columns[f"sum_{model}"].to_numpy()
    return np.column_stack([bits, total, bits * total])


def require_presses(count: int) -> None:
    if count < FEWEST_PRESSES:
        raise NoFit(f"A regression needs at least {FEWEST_PRESSES} correct trials of the action.")


def independent(terms: Floats) -> tuple[Floats, list[int]]:
    """An intercept and the standardised terms that the ones before do not determine, and those terms' places."""
    design, kept = np.ones((len(terms), 1)), []
    for place, term in enumerate(terms.T):
        if term.std() > 1e-9:
            term = (term - term.mean()) / term.std()
            if np.std(term - design @ np.linalg.lstsq(design, term)[0]) > 1e-5:
                design = np.column_stack([design, term])
                kept.append(place)
    return design, kept


def fit_chances(design: Floats, presses: Floats, at_risk: Floats) -> Fit:
    """Logistic regression: each row had that many trials at risk."""
    _refuse_separation(design, never=presses == 0, always=presses == at_risk)
    return _fitted(design, presses, at_risk, lambda x: (np.logaddexp(0, x), expit(x), expit(x) * expit(-x)))


def fit_rates(design: Floats, presses: Floats, seconds: Floats) -> Fit:
    """Poisson regression, with the logarithm of each row's seconds at risk as an offset."""
    _refuse_separation(design, never=presses == 0, always=np.zeros(len(presses), bool))
    return _fitted(design, presses, seconds, lambda x: (np.exp(x.clip(max=100)),) * 3)


def criteria(fit: Fit, null: Fit, observations: float) -> dict[str, float]:
    deviance, parameters = -2 * fit.log_likelihood, len(fit.weights)
    return {
        "mcfadden_r2": 1 - fit.log_likelihood / null.log_likelihood,
        "bic": deviance + parameters * np.log(observations),
        "aic": deviance + 2 * parameters,
    }


def ranked(table: pd.DataFrame) -> pd.DataFrame:
    """With `delta_bic` above the action's lowest, and `best`. Neither is given where one of its models has no fit.

    Rows for all actions are added, with the sums of the criteria over the actions whose models were all fitted.
    """
    whole = table["bic"].notna().groupby(table["action"]).transform("all")
    sums = table[whole].groupby("model", sort=False)[["presses", "bic", "aic"]].sum().reset_index()
    table = pd.concat([table.assign(whole=whole), sums.assign(action=ALL, note="", whole=True)], ignore_index=True)
    delta = (table["bic"] - table.groupby("action")["bic"].transform("min")).where(table.pop("whole").astype(bool))
    return table.drop(columns="note").assign(delta_bic=delta, best=delta < 1e-6, note=table["note"])


def _fitted(design: Floats, presses: Floats, risk: Floats, cumulant: Callable[[Floats], tuple[Floats, ...]]) -> Fit:
    """`cumulant` gives the family's function of the linear predictor, and its two derivatives.

    statsmodels' GLM clips small rates, and so stalls on the early seconds in which nobody presses.
    """

    def cost(weights: Floats) -> tuple[float, Floats]:
        value, rates, _ = cumulant(linear := design @ weights)
        return float(risk @ value - presses @ linear), (risk * rates - presses) @ design

    def curvature(weights: Floats) -> Floats:
        return (design.T * (risk * cumulant(design @ weights)[2])) @ design

    start = np.log(presses.sum() / risk.sum()) * np.eye(design.shape[1])[0]
    found = minimize(cost, start, jac=True, hess=curvature, method="trust-exact")
    if not found.jac @ np.linalg.lstsq(found.hess, found.jac)[0] < 1e-5:  # twice what a further step would gain
        raise NoFit("The fit did not converge.")
    return Fit(found.x, cumulant(design @ found.x)[1], -found.fun)


def _refuse_separation(design: Floats, never: Flags, always: Flags) -> None:
    """The likelihood has no maximum if the weights can move so that sure rows get surer and no other changes."""
    mixed = design[~never & ~always]
    if len(mixed) and np.linalg.matrix_rank(mixed) == design.shape[1]:
        return
    sure = np.vstack([design[never], -design[always]])
    best = linprog(sure.sum(axis=0), sure, np.zeros(len(sure)), mixed, np.zeros(len(mixed)), bounds=(-1, 1))
    if not best.success or best.fun < -1e-6:
        raise NoFit("Separation: the terms tell some columns with and without presses apart perfectly.")
