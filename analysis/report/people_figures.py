"""People against the machine (Fig. 4), their learning and their confusions."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..pipeline import Results
from ..statistics.inference import ALL
from .cells import cell, p_is
from .drawing import MACHINE, PEOPLE, action_rows, labels, name_actions, width_for


def people_and_machine(results: Results) -> Figure | None:
    if "machine_tests" not in results.tables or (tests := action_rows(results, "machine_tests"))["people"].isna().all():
        return None
    figure, places = Figure((width_for(len(tests)), 4)), np.arange(len(tests))
    axes, error = figure.subplots(), (tests["high"] - tests["low"]).fillna(0) / 2
    axes.bar(places - 0.2, tests["people"].fillna(0), 0.4, yerr=error, color=PEOPLE, label="People")
    name = results.study.settings.analysis.machine
    axes.bar(places + 0.2, tests["machine"].fillna(0), 0.4, color=MACHINE, label=f"Machine ({name})")
    tops = np.nan_to_num(np.fmax(tests["people"] + error, tests["machine"]))
    style: dict[str, Any] = {"fontsize": 7, "rotation": 90} if len(tests) > 12 else {"fontsize": 8}
    for place, top, t, p in zip(places, tops, tests["t"], tests["p_holm"], strict=True):
        text = "no test" if pd.isna(t) else f"t = {cell(t)}\n{p_is(p)}"
        axes.annotate(text, (place, top), (0, 3), textcoords="offset points", ha="center", va="bottom", **style)
    name_actions(axes, labels(results, tests["action"]))
    axes.set(ylabel="Predictive power (%)", ylim=(0, max(tops.max(), 10) * (1.3 if len(tests) > 12 else 1.15)))
    figure.legend(loc="outside upper left", ncols=2)
    return figure


def learning(results: Results) -> Figure | None:
    curves, tests = results.tables["learning_curves"], results.tables["learning"].set_index(["measure", "action"])
    if curves["occurrence"].nunique() < 2:
        return None
    figure = Figure((9.7, 3.3))
    titles = {"power": "Predictive power (%)", "errors": "Errors (%)"}
    for axes, (measure, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        overall = curves[curves["action"] == ALL]
        axes.plot(overall["occurrence"].to_numpy(float), overall[measure], "o-", color=PEOPLE, markersize=3.5)
        axes.set(xlabel="Trial of each action", ylabel=title)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        if pd.notna(rho := tests["rho"][measure, ALL]):
            axes.set_title(f"Spearman's r = {cell(rho, 'rho')}, {p_is(tests['p'][measure, ALL])}", fontsize=9)
    figure.axes[1].set_ylim(bottom=0)
    return figure


def confusions(results: Results) -> Figure:
    table = action_rows(results, "confusions")
    shown = pd.Index(table["action"].unique())
    shares = table.pivot(index="action", columns="choice", values="percent")
    shares = shares.loc[shown, [*shown, *shares.columns.difference(shown)]]
    figure = Figure((2.4 + 0.5 * max(shares.shape[1], 5), 1.6 + 0.36 * len(shown)))
    axes = figure.subplots()
    axes.pcolormesh(np.sqrt(shares.to_numpy()), cmap="Oranges", vmin=0, vmax=11, edgecolor="white")
    for (row, column), share in np.ndenumerate(shares.to_numpy()):
        if share:
            text, colour = cell(share) if share >= 0.05 else "< 0.1", "white" if share > 50 else "black"
            axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", fontsize=8, color=colour)
    names = labels(results, shares.columns)
    axes.set_xticks(np.arange(len(names)) + 0.5, names, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(np.arange(len(shown)) + 0.5, names[: len(shown)])
    axes.set(xlabel="Answer (% of the action's trials)", ylabel="Action shown", ylim=(len(shown), 0), frame_on=False)
    axes.tick_params(length=0)
    return figure
