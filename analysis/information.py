"""How much each column of a chain says about the action, in bits (the paper's section 2.6).

A column's code is its ten symbols of one kind, or all thirty for `Overall`. The paper has one chain for each action,
and takes -log2 of the share of actions that have this code in this column (eq. 2). Recorded chains nearly all differ,
so here it is log2 of p(action | code) / p(action), with actions weighted equally. With one chain for each action, no
smoothing and nothing left out, the two are the same.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..stimuli.geometry import Floats
from .esec import KINDS, Chain, Thresholds

CUES = {"T": "touch", "S": "static", "D": "dynamic"}
MODELS = ("T", "S", "D", "T+S", "T+D", "S+D", "T+S+D", "Overall")
SINGLED_OUT = 0.9
_SURE = SINGLED_OUT - 1e-12
_ALIKE_WITHIN = 20  # points of a chain, or about two columns of the paper's


def chain_columns(
    chains: Mapping[str, Chain], actions: Mapping[str, str], hold: float = Thresholds.hold
) -> pd.DataFrame:
    """A row for each column of each chain, with its code of each kind as text.

    `start` and `end` are when it shows, in seconds. That is `hold` before the chain dates it.
    """
    rows = []
    for name, chain in chains.items():
        starts = (chain.times - hold).clip(0)
        spans = zip(starts, [*starts[1:], chain.duration], chain.symbols.tolist(), strict=True)
        rows += [
            (name, actions[name], number, len(chain), start, end, *map(" ".join, codes))
            for number, (start, end, codes) in enumerate(spans, start=1)
        ]
    return pd.DataFrame(rows, columns=["scenario", "action", "column", "columns", "start", "end", *KINDS])


def column_information(columns: pd.DataFrame, smoothing: float = 1.0, leave_out: bool = True) -> pd.DataFrame:
    """The columns with each model's bits, such as `T+S`, their running sum `sum_T+S`, and `posterior_T`, `_S`, `_D`.

    `ceiling` is the posterior of a code that all chains of the action have, and no other.
    smoothing: so many imagined chains have every code, and belong to all actions alike.
    leave_out: a scenario is no evidence for itself, or every wobble would single its action out.
    """
    table = columns.sort_values(["scenario", "column"], ignore_index=True)
    codes: dict[str, list[str]] = dict(zip(CUES, ([kind] for kind in KINDS), strict=True))
    codes["Overall"] = list(KINDS)
    posteriors = {name: _posterior(table, kinds, smoothing, leave_out) for name, kinds in codes.items()}
    bits = {name: np.log2(posterior * table["action"].nunique()).round(12) for name, posterior in posteriors.items()}
    table = table.assign(**{model: sum(bits[part] for part in model.split("+")) for model in MODELS})
    sums = table.groupby("scenario")[list(MODELS)].cumsum().add_prefix("sum_")
    chains = table.groupby("action")["scenario"].nunique()
    table["ceiling"] = (chains.mean() + smoothing / len(chains)) / (chains.mean() + smoothing)
    return table.join(sums).assign(**{f"posterior_{cue}": posteriors[cue] for cue in CUES})


def singling_out(information: pd.DataFrame) -> pd.DataFrame:
    """For each action, how much of a chain is seen, in percent, when each kind of relation first singles it out.

    `seen_T` is a mean over scenarios, in which one that is never singled out counts as 100. `column_T` is the mean
    column of the others, and `reached_T` their percentage. An action is informationally `indifferent` if the
    kinds' `spread` is at most 20 points and each reaches at least half as many scenarios as the best. Otherwise it is
    `different`, or `neither` if no kind singles out even half of its scenarios.
    """
    scenarios = information.groupby("scenario").agg(action=("action", "first"), columns=("columns", "first"))
    for cue in CUES:
        sure = information[information[f"posterior_{cue}"] >= _SURE]
        first = sure.groupby("scenario")["column"].min().reindex(scenarios.index)
        scenarios[f"column_{cue}"], scenarios[f"reached_{cue}"] = first, 100.0 * first.notna()
        scenarios[f"seen_{cue}"] = (100 * first / scenarios["columns"]).fillna(100.0)
    table = scenarios.groupby("action").mean()
    seen, reached = table.filter(like="seen_"), table.filter(like="reached_")
    spread, neither = (seen.max(axis=1) - seen.min(axis=1)).round(9), reached.max(axis=1) < 50
    alike = (spread <= _ALIKE_WITHIN) & (2 * reached.min(axis=1) >= reached.max(axis=1))
    kind = np.select([neither, alike], ["neither", "indifferent"], "different")
    beyond = information.groupby("action")["ceiling"].max() < _SURE
    note = np.where(beyond, f"With so few scenarios, not even a unique code gives a probability of {SINGLED_OUT}.", "")
    table[beyond] = np.nan
    return table.assign(spread=spread.mask(beyond), informationally=kind, note=note).reset_index()


def _posterior(table: pd.DataFrame, kinds: list[str], smoothing: float, leave_out: bool) -> Floats:
    """p(its own action | its code in its column), for each row. A chain that has ended matches no code."""
    action = table.groupby("action").ngroup().to_numpy()
    code = table.groupby(["column", *kinds]).ngroup().to_numpy()
    chains = table.groupby("action")["scenario"].nunique().to_numpy()
    counts = np.zeros((code.max() + 1, len(chains)))
    np.add.at(counts, (code, action), 1)
    itself = leave_out * np.eye(len(chains))[action]
    weights = (counts[code] - itself) / np.maximum(chains - itself, 1) * chains.mean() + smoothing / len(chains)
    total = weights.sum(axis=1)
    own = weights[np.arange(len(table)), action]
    return np.divide(own, total, out=np.full(len(table), 1 / len(chains)), where=total > 0)
