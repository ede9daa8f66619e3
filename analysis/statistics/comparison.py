"""People against a machine (the paper's sections 2.5 and 3). Every difference is people less machine.

`answers` are a predictor's, as in `predict(study).answers`. Like people's, only its correct ones have a power.
"""

from typing import Any

import numpy as np
import pandas as pd

from ...stimuli.geometry import Floats
from ..esec import predictive_power
from .inference import ALL, T_TEST, t_test, table_of, with_holm

RESAMPLES = 4000
_FEWEST_TO_RESAMPLE = 5
_NO_MACHINE = "The machine got no scenario of it right that counts here, so it has no power to compare with."


def machine_power(answers: pd.DataFrame) -> pd.DataFrame:
    """The correct answers by scenario, with their `action`, `power` and time `spared`."""
    answers = answers if "scenario" in answers else answers.reset_index()
    right = answers[answers["predicted"] == answers["action"]].set_index("scenario")
    power, spared = predictive_power(right["column"], right["columns"]), 100 * (1 - right["time"] / right["duration"])
    return right[["action"]].assign(power=power, spared=spared)


def compare_with_machine(trials: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    """Fig. 4: for each action, participants' mean power against the machine's mean on the scenarios shown.

    The row for all actions tests each participant's mean difference over the actions that both got right.
    """
    people, machine = _means(trials, answers)
    rows = []
    for action in people.columns:
        row = {"action": action, "people": people[action].mean(), "machine": machine[action]}
        row |= t_test(people[action] - machine[action])
        rows.append(row | {"note": _NO_MACHINE} if np.isnan(machine[action]) else row)
    both = people.where(machine.notna().to_numpy() & people.notna())
    means = {"people": both.mean(axis=1).mean(), "machine": (both * 0 + machine).mean(axis=1).mean()}
    rows.append({"action": ALL, **means, **t_test((people - machine).mean(axis=1))})
    return with_holm(table_of(rows, ["action", "people", "machine", *T_TEST]))


def compare_by_scenario(trials: pd.DataFrame, answers: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """Each correct trial less the machine's correct answer to the same scenario, in power and in time spared.

    The 95% interval and `p` come from resampling both the participants and each action's scenarios, so they allow for
    another set of recordings, which the t-test does not. All actions weigh the same in the last row.
    """
    machine, tables = machine_power(answers), []
    for measure in ("power", "spared"):
        rng = np.random.default_rng(seed)
        pairs = trials[["participant", "action", "scenario"]].assign(
            difference=trials[measure] - trials["scenario"].map(machine[measure])
        )
        people = pairs.dropna()["participant"].unique()
        weights, rows, draws = _resampled(len(people), rng), [], []
        for action, own in pairs.groupby("action"):
            cells = own.pivot_table("difference", "participant", "scenario").reindex(people).to_numpy(float)
            known, scenarios = ~np.isnan(cells), _resampled(cells.shape[1], rng)
            total, count = (((weights @ part) * scenarios).sum(axis=1) for part in (np.nan_to_num(cells), known))
            draws.append(total / np.where(count > 0, count, np.nan))
            rows.append({"action": action, **_interval(draws[-1], known.any(axis=1).sum(), cells.shape[1])})
        overall = pd.DataFrame(draws).mean().to_numpy() if draws else np.array([np.nan])
        rows.append({"action": ALL, **_interval(overall, len(people), sum(row["scenarios"] for row in rows))})
        columns = ["action", "participants", "scenarios", "difference", "low", "high", "p"]
        tables.append(with_holm(table_of(rows, columns)))
        tables[-1].insert(0, "measure", measure)
    return pd.concat(tables, ignore_index=True)


def different_against_indifferent(trials: pd.DataFrame, answers: pd.DataFrame, singled: pd.DataFrame) -> pd.DataFrame:
    """The paired test of whether people fare otherwise against the machine where one kind of relation tells first.

    `singled` is from `singling_out`. The test is of indifferent less different actions, on each participant's mean
    difference from the machine: in points of power, and in standard deviations of the people, as in the paper.
    """
    people, machine = _means(trials, answers)
    gaps, spread = (people - machine).dropna(axis=1, how="all"), people.std()
    kind_of = singled.set_index("action")["informationally"]
    rows = []
    for unit, scaled in (("z", gaps / spread.where(spread > 1e-9)), ("points", gaps)):
        row: dict[str, Any] = {"unit": unit}
        groups = {kind: [a for a in gaps if kind_of.get(a) == kind] for kind in ("indifferent", "different")}
        if empty := [kind for kind, actions in groups.items() if not actions]:
            row["note"] = f"No action with a power for people and machine is informationally {' or '.join(empty)}."
        else:
            means = pd.DataFrame({kind: scaled[actions].mean(axis=1) for kind, actions in groups.items()}).dropna()
            row |= {kind: means[kind].mean() for kind in groups} | t_test(means["indifferent"] - means["different"])
        rows.append(row)
    return table_of(rows, ["unit", "indifferent", "different", *T_TEST])


def _means(trials: pd.DataFrame, answers: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """Mean power: participants x actions, and the machine's for each action."""
    people = pd.DataFrame(trials.groupby(["participant", "action"])["power"].mean().unstack())
    machine = machine_power(answers)
    shown = machine[machine.index.isin(trials["scenario"].unique())]
    return people, shown.groupby("action")["power"].mean().reindex(people.columns)


def _resampled(count: int, rng: np.random.Generator) -> Floats:
    """How often each of so many is drawn in each resample. The first row is the sample itself."""
    if not count:
        return np.zeros((1 + RESAMPLES, 0))
    return np.vstack([np.ones(count), rng.multinomial(count, np.full(count, 1 / count), RESAMPLES)], dtype=float)


def _interval(draws: Floats, participants: int, scenarios: int) -> dict[str, Any]:
    row = {"participants": participants, "scenarios": scenarios, "difference": draws[0]}
    if min(participants, scenarios) < _FEWEST_TO_RESAMPLE:
        needs = f"{_FEWEST_TO_RESAMPLE} participants and {_FEWEST_TO_RESAMPLE} scenarios"
        return row | {"note": f"Resampling needs at least {needs} with correct answers from both sides."}
    draws = draws[1:][~np.isnan(draws[1:])]
    low, high = np.percentile(draws, [2.5, 97.5])
    tail = min((draws <= 0).sum(), (draws >= 0).sum())
    return row | {"low": low, "high": high, "p": min(1.0, 2 * (tail + 1) / (len(draws) + 1))}
