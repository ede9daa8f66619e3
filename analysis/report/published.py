"""The figures that the paper's text gives, beside this study's."""

from typing import Any

import pandas as pd

from ..pipeline import Results
from ..statistics.inference import ALL
from .cells import cell, p_is

_COLUMNS_SEEN = {"put_on_top": 88, "take_down": 72, "uncover": 52, "stir": 51, "cut": 48}
_LEARNING = {"power": (0.96, 1e-4), "errors": (-0.72, 1e-4)}
_ANOVA = ((427.96, 3.37, 161.78, 0.899), (43.07, 1.71, 82.16, 0.473), (2.95, 14.49, 695.46, 0.058))
_MISSING = cell(None)


def beside_the_paper(results: Results) -> pd.DataFrame:
    """A row for each `measure`, with the `published` value and that of `this_study`, as text."""
    tables, labels = results.tables, results.study.settings.actions
    actions, trials = tables["actions"].set_index("action"), tables["trials"]
    overall, each = actions.loc[ALL].to_dict(), actions.drop(ALL)["power"]
    rows = [
        ("Participants", "49", cell(overall["participants"])),
        ("Left out for their errors", "1", cell(int(tables["participants"]["outlier"].sum()))),
        ("Time-outs", "13 of 14,700", f"{trials['timed_out'].sum():,} of {len(trials):,}"),
        ("People's accuracy, % (SD)", "97.6 (1.8)", f"{cell(overall['accuracy'])} ({cell(overall['accuracy_sd'])})"),
        ("People's power, % (SD)", "37.0 (3.4)", f"{cell(overall['power'])} ({cell(overall['power_sd'])})"),
        ("People's power over actions", "6.2 to 58.3", _range(each)),
    ]
    if "machine_tests" in tables:
        tests = tables["machine_tests"]
        machine = tests[tests["predictor"] == results.study.settings.analysis.machine].set_index("action")["machine"]
        rows += [("Machine's power, %", "45.6", cell(machine[ALL]))]
        rows += [("Machine's power over actions", "14.3 to 62.5", _range(machine.drop(ALL)))]
    rows += [
        (f"Columns seen, %: {labels.get(action, action)}", str(seen), cell(100 - each[action]))
        for action, seen in _COLUMNS_SEEN.items()
        if action in each
    ]
    learning = tables["learning"].set_index(["measure", "action"])
    for measure, published in _LEARNING.items():
        ours = _correlation(learning["rho"][measure, ALL], learning["p"][measure, ALL])
        rows.append((f"Learning: {measure}", _correlation(*published), ours))
    effects: Any = tables["anova"].itertuples()
    for published, row in zip(_ANOVA, effects, strict=True):
        ours = _effect(row.F, row.df1 * row.epsilon, row.df2 * row.epsilon, row.partial_eta_squared)
        rows.append((f"ANOVA: {row.effect}", _effect(*published), ours))
    return pd.DataFrame(rows, columns=["measure", "published", "this_study"])


def _range(values: pd.Series) -> str:
    return f"{cell(values.min())} to {cell(values.max())}" if values.notna().any() else _MISSING


def _correlation(rho: float, p: float) -> str:
    return _MISSING if pd.isna(rho) else f"r = {cell(rho, 'rho')}, {p_is(p)}"


def _effect(ratio: float, df1: float, df2: float, eta: float) -> str:
    return _MISSING if pd.isna(ratio) else f"F({df1:.2f}, {df2:.2f}) = {ratio:.2f}, ηp² = {eta:.3f}"
