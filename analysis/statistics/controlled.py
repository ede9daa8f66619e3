"""Which cues do presses follow, beyond what the passing of time explains?

Long and late columns collect presses whatever they show. So this models the rate of deciding, with the time spent in a
column as an offset: the limit of the paper's logistic regression with the column's duration as one. A decision lies a
motor lag before its press. Columns are cut into short pieces, over which the rate follows a broken line in the
logarithm of the elapsed time and another in the share of the scenario that has passed. The cues come on top of that.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import f, norm
from threadpoolctl import threadpool_limits

from ...stimuli.geometry import Floats
from ..information import MODELS
from .inference import table_of, with_holm
from .regression import NoFit, cue_terms, fit_rates, independent, ranked, require_presses

TIME_ALONE = "time alone"
FEWEST_CLUSTERS = 10

_CUTS = 50
_MOST_BENDS, _PRESSES_A_SEGMENT = 7, 20
_COLUMNS = ["action", "model", "presses", "participants", "F", "df1", "df2", "p", "bic", "aic"]


class Pieces(NamedTuple):
    """P pieces of an action's columns, and for G participants the `presses` and `seconds` at risk in each, (G, P)."""

    columns: pd.DataFrame
    elapsed: Floats
    share: Floats
    presses: Floats
    seconds: Floats


@threadpool_limits.wrap(limits=1)  # On a busy machine, threads make these small fits several times slower.
def controlled_cue_models(trials: pd.DataFrame, information: pd.DataFrame, motor_lag: float = 0.25) -> pd.DataFrame:
    """A row for each action and model, and one for time alone, from counted trials. The lag is in seconds.

    A model's three terms enter together. `F` and `p` are Wald's test of them, with errors clustered by participant.
    BIC counts the presses as the observations. `p_holm` is corrected over all actions and models.
    """
    rows = []
    for action, own in trials.groupby("action"):
        own = own.dropna(subset="power")
        counts = {"action": action, "presses": len(own), "participants": own["participant"].nunique()}
        pieces = cut_into_pieces(own, information, motor_lag) if len(own) else None
        for model in (TIME_ALONE, *MODELS):
            try:
                require_presses(len(own))
                assert pieces
                found = _fit(pieces, model)
            except NoFit as reason:
                found = {"note": str(reason)}
            rows.append({"model": model, **counts, **found})
    return ranked(with_holm(table_of(rows, _COLUMNS)))


def cut_into_pieces(trials: pd.DataFrame, information: pd.DataFrame, motor_lag: float) -> Pieces:
    person, people = pd.factorize(trials["participant"])
    decisions = (trials["response_time"].to_numpy() - motor_lag).clip(1e-3)
    chains, starts, ends = information.groupby("scenario").indices, *information[["start", "end"]].to_numpy().T
    parts = []
    for scenario, own in trials.groupby("scenario").indices.items():
        rows, times = chains[scenario], decisions[own, None]
        edges = np.union1d(starts[rows], np.linspace(0, duration := ends[rows[-1]], _CUTS + 1))
        edges = edges[: edges.searchsorted(times.max()) + 1]
        presses, seconds = np.zeros((2, len(people), len(edges) - 1))
        np.add.at(presses, person[own], (edges[:-1] < times) & (times <= edges[1:]))
        np.add.at(seconds, person[own], (times - edges[:-1]).clip(0, np.diff(edges)))
        middles = (edges[:-1] + edges[1:]) / 2
        column = rows[starts[rows].searchsorted(middles, side="right") - 1]
        parts.append((column, middles, middles / duration, presses, seconds))
    column, *others = (np.concatenate(part, axis=-1) for part in zip(*parts, strict=True))
    return Pieces(information.iloc[column], *others)


def time_terms(pieces: Pieces) -> Floats:
    """The two broken lines. They bend at quantiles of the presses, far enough out to follow the tails."""
    counts = pieces.presses.sum(axis=0).astype(int)
    outmost = norm.isf(np.clip(_PRESSES_A_SEGMENT / counts.sum(), 0.02, 0.5))
    quantiles = norm.cdf(np.linspace(-outmost, outmost, min(counts.sum() // (2 * _PRESSES_A_SEGMENT), _MOST_BENDS)))
    terms = []
    for clock in (np.log(pieces.elapsed), pieces.share):
        at_presses = clock.repeat(counts)
        bends = np.unique(np.quantile(at_presses, quantiles))
        terms += [clock, *((clock - bend).clip(0) for bend in bends if at_presses.min() < bend < at_presses.max())]
    return np.column_stack(terms)


def _fit(pieces: Pieces, model: str) -> dict[str, Any]:
    clocks = time_terms(pieces)
    design, kept = independent(clocks if model == TIME_ALONE else np.hstack([clocks, cue_terms(pieces.columns, model)]))
    fit = fit_rates(design, pieces.presses.sum(axis=0), pieces.seconds.sum(axis=0))
    deviance, people, cues = -2 * fit.log_likelihood, len(pieces.presses), sum(i >= clocks.shape[1] for i in kept)
    row: dict[str, Any] = {"bic": deviance + len(fit.weights) * np.log(pieces.presses.sum())}
    row["aic"] = deviance + 2 * len(fit.weights)
    if model == TIME_ALONE:
        return row
    if not cues:
        return row | {"note": "The information does not vary apart from time, so there is no effect to test."}
    if people < FEWEST_CLUSTERS:
        return row | {"note": f"Errors clustered by participant need at least {FEWEST_CLUSTERS} participants."}
    expected = pieces.seconds * fit.rates
    bread = np.linalg.pinv((design.T * expected.sum(axis=0)) @ design, hermitian=True)
    pulls = ((pieces.presses - expected) @ design @ bread)[:, -cues:]  # each participant's pull on the cues' weights
    covariance, weights = pulls.T @ pulls * people / (people - 1), fit.weights[-cues:]
    if np.linalg.matrix_rank(covariance) < cues:
        return row | {"note": "Participants differ too little for errors clustered by participant."}
    # Hotelling's scaling, since the covariance is itself estimated from that many participants.
    ratio = weights @ np.linalg.solve(covariance, weights) * (people - cues) / (cues * (people - 1))
    return row | {"F": ratio, "df1": cues, "df2": people - cues, "p": f.sf(ratio, cues, people - cues)}
